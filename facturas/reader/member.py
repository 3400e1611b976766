"""Everything stored of a file to its documents, checked."""

from collections.abc import Sequence
from dataclasses import replace

from facturas.domain.checks import run_checks
from facturas.domain.content import Member, Page, Statement
from facturas.domain.findings import failed, refusal
from facturas.domain.invoice import INVOICE_TYPES, Reading
from facturas.reader.boundaries import documents_in
from facturas.reader.captions import is_money
from facturas.reader.lexicon import Lexicon
from facturas.reader.tokens import Text, tokenize
from facturas.reader.witness import witnessed


class MemberReader:
    """Reads one member, and says which of its pages deserve a second pass."""

    def __init__(self, member: Member, lexicon: Lexicon) -> None:
        self.member = member
        self._texts = {page.number: tokenize(page, lexicon) for page in member.pages}
        self.unread = [
            p.number for p in member.pages if self._is_unread(p) and not member.statements
        ]
        self.readings = self._read()

    def _is_unread(self, page: Page) -> bool:
        """A short invoice on a picture of its letterhead has figures; a scanner's stamp has none."""
        amounts = self._texts[page.number].all("amount")
        return page.scanned and sum(map(is_money, amounts)) < 2

    def _read(self) -> list[Reading]:
        member = self.member
        if member.problem:
            return [Reading(problem=member.problem)]
        if member.statements:
            return [self._stated(statement) for statement in member.statements]
        legible = {n: text for n, text in self._texts.items() if text.of and n not in self.unread}
        found = [self._completed(reading) for reading in documents_in(legible)] if legible else []
        if self.unread:
            found.append(Reading(pages=tuple(self.unread), problem=refusal("needs_ocr")))
        if not found:
            cause = "illegible" if any(page.ocr for page in member.pages) else "blank"
            found.append(Reading(pages=tuple(self._texts), problem=refusal(cause)))
        return found

    def _completed(self, reading: Reading) -> Reading:
        pages = [self.member.pages[number - 1] for number in reading.pages]
        if any(page.words[-1].confidence < 100 for page in pages):
            reading = replace(reading, origin="ocr")
            if reading.type == "other" and not reading.signals:
                # Nothing was recognised: it may as well be an invoice too blurred to read.
                return replace(reading, problem=refusal("illegible"))
        return _checked(witnessed(reading, [code for page in pages for code in page.codes]))

    def _stated(self, statement: Statement) -> Reading:
        invoice, doubts = statement.invoice, statement.doubts
        if invoice and invoice.operation_date == invoice.issue_date:
            invoice = replace(invoice, operation_date=None)
        printed = {
            abs(t.value.cents) for t in Text.joining(list(self._texts.values())).all("amount")
        }
        if invoice and invoice.total and printed and abs(invoice.total) not in printed:
            doubts += (failed("total", "total_not_on_page", invoice.total),)
        reading = Reading(
            type=statement.type,
            confidence=1,
            signals=(f"syntax: {statement.syntax}",),
            origin="xml",
            pages=tuple(self._texts),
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


def _checked(reading: Reading) -> Reading:
    if not reading.invoice:
        return reading
    return replace(reading, checks=reading.checks + run_checks(reading.invoice, reading.type))


def with_parts(readers: Sequence[MemberReader]) -> tuple[Reading, ...]:
    """The documents of all members, each with the part that tells it from the others."""
    found = []
    for index, reader in enumerate(readers):
        for position, reading in enumerate(reader.readings, 1):
            if reader.member.covering and len(readers) > 1 and not _stands_alone(reading):
                continue
            within = None
            if len(reader.readings) > 1:
                within = f"invoice {position}" if reading.origin == "xml" else _range(reading.pages)
            part = "#".join(filter(None, (reader.member.name, within))) or None
            found.append(replace(reading, member=index, part=part))
    return tuple(found)


def _stands_alone(reading: Reading) -> bool:
    """The text of an e-mail speaks of the invoice attached; only a whole invoice is another one."""
    invoice = reading.invoice
    return reading.type in INVOICE_TYPES and bool(
        invoice and invoice.issuer_tax_id and invoice.vat_total
    )


def _range(pages: tuple[int, ...]) -> str:
    return f"page {pages[0]}" if len(pages) == 1 else f"pages {pages[0]}-{pages[-1]}"


def read_members(members: Sequence[Member], lexicon: Lexicon) -> tuple[Reading, ...]:
    return with_parts([MemberReader(member, lexicon) for member in members])
