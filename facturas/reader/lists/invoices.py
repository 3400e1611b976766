"""One line of a table as an invoice."""

import re
from dataclasses import dataclass
from functools import lru_cache

from facturas.domain import legends, places, taxid
from facturas.domain.checks import run_checks
from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import (
    INVOICE_TYPES,
    Corrects,
    DocumentType,
    Invoice,
    Legend,
    ListKind,
    TaxSystem,
    compact,
)
from facturas.reader.lists.amounts import AmountReader, Amounts, Values, rate_that_fits
from facturas.reader.lists.headings import said_by, words_in
from facturas.reader.lists.kinds import RowKinds
from facturas.reader.lists.lines import Line, LineReader
from facturas.reader.notations import CURRENCIES

CANCELLED = failed("cancelled", "row_cancelled")
_TICKETS_A_DAY = 100  # each is rounded by itself, so a day's IVA strays from base times rate
_NOT_INVOICES: tuple[DocumentType, ...] = ("proforma", "quote", "delivery_note", "order")


@dataclass(frozen=True, slots=True)
class Row:
    """One document. An invoice may take a row for each of its rates or items."""

    numbers: tuple[int, ...]  # of its lines in the sheet
    type: DocumentType
    invoice: Invoice
    doubts: tuple[Finding, ...] = ()
    description: str = ""

    def checks(self) -> tuple[Finding, ...]:
        """A list need not print the IVA, and a cell that is not read explains the rest."""
        if self.type not in INVOICE_TYPES:
            return ()
        excused = ("vat_not_printed", "number_missing" if not self.invoice.number else "")
        explained = any(doubt.says.startswith(("cell_", "row_c")) for doubt in self.doubts)
        return tuple(
            [
                check
                for check in run_checks(self.invoice, self.type)
                if check.passed or not (explained or check.says in excused)
            ]
        )

    def failures(self) -> list[Finding]:
        found = (*self.doubts, *self.checks())
        return [finding for finding in found if not finding.passed and finding != CANCELLED]


class InvoiceReader:
    def __init__(self, lines: LineReader, kinds: RowKinds, kind: ListKind, owner: str) -> None:
        self._lines, self._kinds, self._kind, self._owner = lines, kinds, kind, owner
        words = {word for text in lines.table.labels for word in words_in(text)}
        self._tax: TaxSystem = "IGIC" if "igic" in words and "iva" not in words else "IVA"
        self._items = _TICKETS_A_DAY if kind == "takings" else None
        self._amounts = AmountReader(lines.columns, self._tax, self._items)

    def row(self, line: Line) -> Row:
        cells, text, number = line.cells, self._lines.text, line.number
        series = text(cells, "series") if number else ""
        if series and not (number.startswith(series) and series[0].isalpha()):
            number = f"{series}-{number}"
        if self._kind == "takings" and (first := text(cells, "first_ticket")):
            number = f"{first} .. {text(cells, 'last_ticket') or first}"
        description = text(cells, "description")
        correction = self._kinds.correction(line, number, description)
        correction = correction or _number_in(text(cells, "corrects_number"))
        found = self._amounts.read(self._signed(line) if correction else line.values)
        doubts = self._lines.date_doubts(line) + (line.doubts or found.doubts)
        if not number and self._kind == "sales" and "invoice_number" in self._lines.columns.of:
            doubts.append(failed("invoice_number", "number_missing"))
        invoice = self._invoice(line, number, series, found, description)
        kind = self._type(line, invoice, description, correction, doubts)
        doubts = [CANCELLED] if line.is_void else doubts
        return Row((line.position,), kind, invoice, tuple(doubts), description)

    def _signed(self, line: Line) -> Values:
        """A credit note's, negative if a person has said that those in positive subtract."""
        columns, values = self._lines.columns, line.values
        is_positive = sum(values[column] or 0 for column in columns.amounts) > 0
        if columns.credit_notes != "subtract" or not is_positive:
            return values
        return values | {n: -cents for n in columns.amounts if (cents := values[n])}

    def _invoice(
        self, line: Line, number: str, series: str, found: Amounts, description: str
    ) -> Invoice:
        cells, text, buys = line.cells, self._lines.text, self._kind == "purchases"
        tax_id = _tax_id(text(cells, "tax_id") or (text(cells, "issuer_tax_id") if buys else ""))
        name = text(cells, "name")[:200] or None
        if self._kind == "takings":
            tax_id = name = None
        base = sum([each.base or 0 for each in found.lines])
        charged = base + sum([each.amount + each.surcharge for each in found.lines]) + found.other
        total = found.total
        # Many lists give the total before the withholding, which the invoice prints after it.
        if found.lines and (total is None or (found.irpf and total == charged)):
            total = charged - found.irpf
            found.derived.add("total")
        operated = line.operated
        corrects = _number_in(text(cells, "corrects_number"))
        currency = text(cells, "currency").lower()
        country, province = text(cells, "country"), text(cells, "province")
        irpf_rate = found.irpf and (found.irpf_rate or rate_that_fits(base, found.irpf, "IRPF", 1))
        untaxed = not all(each.amount for each in found.lines)
        return Invoice(
            number=number[:200] or None,
            issue_date=line.day,
            operation_date=operated if operated != line.day else None,
            issuer_tax_id=tax_id if buys else self._owner or None,
            issuer_name=name if buys else None,
            recipient_tax_id=self._owner or None if buys else tax_id,
            recipient_name=None if buys else name,
            currency=CURRENCIES.get(currency, currency.upper()[:10]) or "EUR",
            tax_system=self._tax,
            vat=tuple(found.lines),
            stated_vat_total=found.stated_vat,
            irpf_rate=irpf_rate or None,
            irpf=found.irpf,
            other=found.other,
            total=total,
            corrects=Corrects(corrects, "difference") if corrects else None,
            legends=_legends(description, untaxed) if description else (),
            derived=tuple(sorted(found.derived)),
            item_count=self._items,
            recipient_country=_country(country, province) if country or province else None,
            series=series or None,
            recipient_province=places.province_of(province) if province and not country else None,
        )

    def _type(
        self, line: Line, invoice: Invoice, description: str, correction: str, doubts: list[Finding]
    ) -> DocumentType:
        cells, total = line.cells, invoice.total or 0
        said = said_by(self._lines.text(cells, "type")) | said_by(self._lines.text(cells, "status"))
        if self._kind == "purchases":
            return "other"
        if other := next((kind for kind in _NOT_INVOICES if kind in said), None):
            return other
        if self._kind == "takings":
            only_moves, doubt = self._kinds.movement(line, total)
            if only_moves:
                return "other"
            if total < 0 and not doubt and not correction:
                doubt = failed("document_type", "row_negative")
            doubts += [doubt] if doubt else []
        if said & {"unsure", "void", "purchase"}:
            words = f"{self._lines.text(cells, 'type')} {self._lines.text(cells, 'status')}".strip()
            doubts.append(failed("document_type", "row_says", words))
        elif description and "void" in said_by(description):
            doubts.append(failed("document_type", "row_says", description))
        issuer = _tax_id(self._lines.text(cells, "issuer_tax_id"))
        if issuer and issuer != self._owner:
            doubts.append(failed("parties", "row_other_issuer", issuer))
        if total < 0:
            return "credit_note"
        if correction and not self._lines.columns.credit_notes:
            doubts.append(failed("sign", "row_sign", correction[:80]))
            return "credit_note"
        if invoice.corrects or "correction" in said_by(correction):
            return "credit_note"
        named = invoice.recipient_tax_id or (invoice.number and invoice.recipient_name)
        return "invoice" if named else "simplified_invoice"


def _number_in(text: str) -> str:
    return text if text and re.search(r"\d", text) else ""


@lru_cache(maxsize=4096)
def _tax_id(text: str) -> str | None:
    """`-`, `VARIOS` and `00000000T` stand for none."""
    return taxid.normalize(text[:40]) if re.search("[1-9]", text) else None


@lru_cache(maxsize=1024)
def _legends(description: str, untaxed: bool) -> tuple[Legend, ...]:
    texts = [description[:300]]
    found = legends.schemes_in(texts) | (legends.of_items(texts) - {"asset"})
    return tuple(sorted(found | (legends.reasons_in(texts) if untaxed else set())))


@lru_cache(maxsize=256)
def _country(country: str, province: str) -> str | None:
    place = places.of_code(country) if len(compact(country)) in (2, 3) else places.named(country)
    code = places.province_of(province) if place == "ES" or not country else None
    return places.of_code("ES", f"{code}001") if code else place
