"""Everything stored of a file to its documents, checked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from facturas.domain.checks import run_checks
from facturas.domain.content import Member, Page
from facturas.domain.findings import refusal
from facturas.domain.invoice import INVOICE_TYPES, Reading
from facturas.reader.automatic_dates import with_automatic_date_doubted
from facturas.reader.bank import bank_reading
from facturas.reader.boundaries import documents_in
from facturas.reader.hybrids import beside_pages, is_unread, with_unread_said
from facturas.reader.layers import reconciled, unchecked
from facturas.reader.lexicon import Lexicon
from facturas.reader.lost_ids import with_lost_id_doubted
from facturas.reader.qr import checked_by_codes
from facturas.reader.sketch import letters_of
from facturas.reader.tokens import is_money, tokenize


class MemberReader:
    """Reads one member, and says which of its pages deserve a second pass."""

    def __init__(self, member: Member, lexicon: Lexicon) -> None:
        self.member = member
        self._statements = [s for s in member.statements if not is_unread(s)]
        self._texts = {page.number: tokenize(page, lexicon) for page in member.pages}
        self._seen = [text.seen for text in self._texts.values()]
        self.unread = [
            p.number for p in member.pages if self._is_unread(p) and not self._statements
        ]
        self.layered = [
            p.number for p in member.pages if p.has_unchecked_layer and not self._statements
        ]
        self.readings = with_unread_said(self._read(lexicon), member.statements)

    def _is_unread(self, page: Page) -> bool:
        """A short invoice on a picture of its letterhead has figures; a scanner's stamp has none."""
        amounts = self._texts[page.number].all("amount")
        return page.scanned and sum(map(is_money, amounts)) < 2

    def _read(self, lexicon: Lexicon) -> list[Reading]:
        member = self.member
        if of_bank := bank_reading(member):
            return [of_bank]
        if member.problem:
            return [Reading(problem=member.problem)]
        found = self._documents()
        if self._statements:
            printed = [r for r in found if r.type in INVOICE_TYPES]
            stated, others = beside_pages(self._statements, printed, self._texts)
            return [*map(_checked, stated), *others]
        if any(page.layer and page.ocr for page in member.pages):
            as_scanned = MemberReader(_as_scanned(member), lexicon)
            self._seen += as_scanned._seen
            found = reconciled(found, as_scanned.readings)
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
        return with_automatic_date_doubted(reading, pages)

    @property
    def letters(self) -> bytes:
        """Those of every text in which a wording was looked for."""
        return letters_of([printed for seen in self._seen for printed in seen])

    @property
    def may_hold_codes(self) -> list[int]:
        """Pages that announce a QR code, and the first of each invoice in doubt."""
        if self._statements:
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
            and not self._statements
            and (reading.type == "other" or reading.status == "needs_review")
            and not (reading.invoice and reading.invoice.total)
            for number in reading.pages
        ]


def _as_scanned(member: Member) -> Member:
    """With the scanner's words in the place of OCR's."""
    pages = (replace(p, words=p.layer, layer=()) if p.layer else p for p in member.pages)
    return replace(member, pages=tuple(pages))


def _checked(reading: Reading) -> Reading:
    if not reading.invoice:
        return reading
    return replace(reading, checks=reading.checks + run_checks(reading.invoice, reading.type))


class Read(Protocol):
    @property
    def member(self) -> Member: ...

    @property
    def readings(self) -> list[Reading]: ...


def with_parts(readers: Sequence[Read]) -> tuple[Reading, ...]:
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
            is_placed = (reading.member, reading.part) == (index, part)
            found.append(reading if is_placed else replace(reading, member=index, part=part))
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
    if not pages:  # a workbook may have an invoice on one tab and a list on another
        return "table"
    return f"page {pages[0]}" if len(pages) == 1 else f"pages {pages[0]}-{pages[-1]}"


def read_members(members: Sequence[Member], lexicon: Lexicon) -> tuple[Reading, ...]:
    return with_parts([MemberReader(member, lexicon) for member in members])
