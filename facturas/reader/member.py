"""Everything stored of a file to its documents, checked."""

from collections.abc import Sequence
from dataclasses import replace

from facturas.domain.checks import run_checks
from facturas.domain.content import Member, Page, Statement
from facturas.domain.findings import failed, refusal
from facturas.domain.invoice import INVOICE_TYPES, Reading, compact
from facturas.reader.boundaries import documents_in
from facturas.reader.layers import reconciled, unchecked
from facturas.reader.lexicon import Lexicon
from facturas.reader.lost_ids import with_lost_id_doubted
from facturas.reader.qr import checked_by_codes
from facturas.reader.tokens import is_money, tokenize


class MemberReader:
    """Reads one member, and says which of its pages deserve a second pass."""

    def __init__(self, member: Member, lexicon: Lexicon) -> None:
        self.member = member
        self._texts = {page.number: tokenize(page, lexicon) for page in member.pages}
        self.unread = [
            p.number for p in member.pages if self._is_unread(p) and not member.statements
        ]
        self.layered = [
            p.number for p in member.pages if p.has_unchecked_layer and not member.statements
        ]
        self.readings = self._read(lexicon)

    def _is_unread(self, page: Page) -> bool:
        """A short invoice on a picture of its letterhead has figures; a scanner's stamp has none."""
        amounts = self._texts[page.number].all("amount")
        return page.scanned and sum(map(is_money, amounts)) < 2

    def _read(self, lexicon: Lexicon) -> list[Reading]:
        member = self.member
        if member.problem:
            return [Reading(problem=member.problem)]
        found = self._documents()
        if member.statements:
            return self._with_statements([r for r in found if r.type in INVOICE_TYPES])
        if any(page.layer and page.ocr for page in member.pages):
            found = reconciled(found, MemberReader(_as_scanned(member), lexicon).readings)
        if self.layered:
            found = self._without_trusting_layers(found)
        if self.unread:
            found.append(Reading(pages=tuple(self.unread), problem=refusal("needs_ocr")))
        if not found:
            cause = "illegible" if any(page.ocr for page in member.pages) else "blank"
            found.append(Reading(pages=tuple(self._texts), problem=refusal(cause)))
        return found

    def _documents(self) -> list[Reading]:
        legible = {n: text for n, text in self._texts.items() if text.of and n not in self.unread}
        return [self._completed(reading) for reading in documents_in(legible)] if legible else []

    def _without_trusting_layers(self, readings: list[Reading]) -> list[Reading]:
        """Until OCR has run, a scanner's text can neither pass an invoice nor rule one out."""
        found = []
        for reading in readings:
            if set(reading.pages).isdisjoint(self.layered):
                found.append(reading)
            elif reading.type in INVOICE_TYPES:
                found.append(unchecked(reading))
            else:
                found.append(Reading(pages=reading.pages, problem=refusal("needs_ocr")))
        return found

    def _completed(self, reading: Reading) -> Reading:
        pages = [self.member.pages[number - 1] for number in reading.pages]
        if any(page.words[-1].confidence < 100 or (page.layer and page.ocr) for page in pages):
            reading = replace(reading, origin="ocr")
            if reading.type == "other" and not reading.signals:
                # Nothing was recognised: it may as well be an invoice too blurred to read.
                return replace(reading, problem=refusal("illegible"))
        reading = _checked(
            checked_by_codes(reading, [code for page in pages for code in page.codes])
        )
        if reading.origin == "ocr":
            return with_lost_id_doubted(reading, [word for page in pages for word in page.words])
        return reading

    def _with_statements(self, printed: list[Reading]) -> list[Reading]:
        """An attached e-invoice stands in for its own pages, and for no other invoice's."""
        statements = self.member.statements
        others = [r for r in printed if not any(_prints(r, s) for s in statements)]
        rival = next((r.invoice for r in others if r.invoice and r.status == "ok"), None)
        found = []
        for statement in statements:
            own = [n for r in printed if _prints(r, statement) for n in r.pages]
            pages = own if own and len(printed) > 1 else self._texts
            reading = self._stated(statement, tuple(pages))
            if rival and not own:
                doubt = failed("invoice_number", "other_invoice_on_page", rival.number or "")
                reading = replace(reading, doubts=reading.doubts or (doubt,))
            found.append(reading)
        return found + others if len(printed) > len(statements) else found

    def _stated(self, statement: Statement, pages: tuple[int, ...]) -> Reading:
        invoice, doubts = statement.invoice, statement.doubts
        if invoice and invoice.operation_date == invoice.issue_date:
            invoice = replace(invoice, operation_date=None)
        printed = {abs(t.amount.cents) for text in self._texts.values() for t in text.all("amount")}
        if invoice and invoice.total and printed and abs(invoice.total) not in printed:
            doubts += (failed("total", "total_not_on_page", invoice.total),)
        reading = Reading(
            type=statement.type,
            confidence=1,
            signals=(f"syntax: {statement.syntax}",),
            origin="xml",
            pages=pages,
            invoice=invoice,
            doubts=doubts,
        )
        return _checked(reading)

    @property
    def may_hold_codes(self) -> list[int]:
        """Pages that announce a QR code, and the first of each invoice in doubt."""
        if self.member.statements:
            return []
        announced = [number for number, text in self._texts.items() if text.says("qr")]
        return sorted(
            {*announced, *(r.pages[0] for r in self.readings if r.status == "needs_review")}
        )

    @property
    def lacking_issuer(self) -> list[int]:
        """The first page of each invoice whose issuer's id may be inside a picture."""
        return [
            reading.pages[0]
            for reading in self.readings
            if reading.status == "needs_review"
            and reading.origin == "text"
            and any(f.says in ("id_missing", "one_party") for f in reading.failures)
        ]

    @property
    def unsettled(self) -> list[int]:
        """Pages whose text makes no whole invoice. It may be only a stamp on a scan of one."""
        return [
            number
            for reading in self.readings
            if reading.origin == "text"
            and not self.member.statements
            and (reading.type == "other" or reading.status == "needs_review")
            and not (reading.invoice and reading.invoice.total)
            for number in reading.pages
        ]


def _as_scanned(member: Member) -> Member:
    """With the scanner's words in the place of OCR's."""
    pages = (replace(p, words=p.layer, layer=()) if p.layer else p for p in member.pages)
    return replace(member, pages=tuple(pages))


def _prints(reading: Reading, statement: Statement) -> bool:
    """The page may leave out the series, or write it in another place."""
    one, other = reading.invoice, statement.invoice
    if not one or not other:
        return False
    shorter, longer = sorted((compact(i.number or "") for i in (one, other)), key=len)
    return shorter == longer or (
        abs(one.total or 0) == abs(other.total or 0)
        and (one.issue_date == other.issue_date or longer.endswith(shorter))
    )


def _checked(reading: Reading) -> Reading:
    if not reading.invoice:
        return reading
    return replace(reading, checks=reading.checks + run_checks(reading.invoice, reading.type))


def with_parts(readers: Sequence[MemberReader]) -> tuple[Reading, ...]:
    """The documents of all members, each with the part that tells it from the others."""
    found = []
    attached = [r for reader in readers if not reader.member.covering for r in reader.readings]
    for index, reader in enumerate(readers):
        for position, reading in enumerate(reader.readings, 1):
            if reader.member.covering and attached and not _stands_alone(reading, attached):
                continue
            within = None
            if len(reader.readings) > 1:
                within = f"invoice {position}" if reading.origin == "xml" else _range(reading.pages)
            part = "#".join(filter(None, (reader.member.name, within))) or None
            found.append(replace(reading, member=index, part=part))
    return tuple(found)


def _stands_alone(reading: Reading, attached: list[Reading]) -> bool:
    """The text of an e-mail speaks of the invoice attached; only a whole invoice is another one."""
    invoice = reading.invoice
    return reading.type in INVOICE_TYPES and bool(
        reading.status == "ok"
        or (invoice and invoice.issuer_tax_id and invoice.vat_total)
        or all(other.status == "not_an_invoice" for other in attached)
    )


def _range(pages: tuple[int, ...]) -> str:
    return f"page {pages[0]}" if len(pages) == 1 else f"pages {pages[0]}-{pages[-1]}"


def read_members(members: Sequence[Member], lexicon: Lexicon) -> tuple[Reading, ...]:
    return with_parts([MemberReader(member, lexicon) for member in members])
