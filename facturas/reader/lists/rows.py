"""A table's rows to invoices, once its columns are known."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache

from facturas.domain import legends, places, rates, taxid
from facturas.domain.checks import run_checks
from facturas.domain.content import NO_VALUE, Cell
from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import (
    INVOICE_TYPES,
    Corrects,
    DocumentType,
    Invoice,
    Legend,
    ListKind,
    TaxSystem,
    VatLine,
    compact,
)
from facturas.reader.lists import totals
from facturas.reader.lists.amounts import AmountReader, Amounts, rate_that_fits
from facturas.reader.lists.columns import Columns
from facturas.reader.lists.dates import Dates
from facturas.reader.lists.headings import said_by, words_in
from facturas.reader.lists.tables import Cells, Table, cell_at, letters_of
from facturas.reader.lists.values import (
    TwoWays,
    Unreadable,
    cents_of,
    decimal_mark,
    is_amount,
    rate_of,
    text_of,
)
from facturas.reader.notations import CURRENCIES

CANCELLED = failed("cancelled", "row_cancelled")
_TICKETS_A_DAY = 100  # each is rounded by itself, so a day's IVA strays from base times rate
_NOT_INVOICES: tuple[DocumentType, ...] = ("proforma", "quote", "delivery_note", "order")
_MARK_SAMPLE = 2000


@dataclass(frozen=True, slots=True)
class Row:
    """One document. An invoice may take a row for each of its rates or items."""

    numbers: tuple[int, ...]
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


@dataclass(slots=True)
class _Line:
    """One row of the sheet."""

    number: int
    cells: Cells
    day: date | None
    values: dict[int, int | None]
    doubts: list[Finding] = field(default_factory=list)


class RowReader:
    def __init__(
        self, table: Table, columns: Columns, kind: ListKind, owner: str, file_name: str
    ) -> None:
        self._table, self._columns, self._kind, self._owner = table, columns, kind, owner
        self._date_column = columns.of["issue_date"][0]
        self.dates = Dates(table, self._date_column, columns.date_order, file_name)
        words = {word for text in table.labels for word in words_in(text)}
        self._tax: TaxSystem = "IGIC" if "igic" in words and "iva" not in words else "IVA"
        self._items = _TICKETS_A_DAY if kind == "takings" else None
        self._amounts = AmountReader(columns, self._tax, self._items)
        rows = map(table.row, table.body[:_MARK_SAMPLE])
        self._mark = decimal_mark(cell_at(row, n) for row in rows for n in columns.amounts)
        surcharges = frozenset(s for rate in rates.ever("IVA") for s in rates.surcharges(rate))
        usual = {"vat_rate": frozenset[int](), "irpf_rate": frozenset[int]()}
        usual["surcharge_rate"] = surcharges
        self._rated = {n: usual[name] for name in usual for n in columns.of.get(name, ())}
        self._width = max(map(len, [table.labels, *table.sample]))
        self.doubts: list[Finding] = []  # on the table as a whole

    def _text(self, cells: Cells, name: str) -> str:
        if not (columns := self._columns.of.get(name)):
            return ""
        if len(columns) == 1:
            return text_of(cell_at(cells, columns[0]))
        return " ".join([text_of(cell_at(cells, column)) for column in columns]).strip()

    def _line(self, number: int) -> _Line:
        cells = self._table.row(number)
        line = _Line(number, cells, self.dates.of_row(cell_at(cells, self._date_column)), {})
        for column in (*self._columns.amounts, *self._rated):
            cell, line.values[column] = cell_at(cells, column), None
            try:
                if column in self._rated:
                    line.values[column] = rate_of(cell, self._rated[column])
                else:
                    line.values[column] = cents_of(cell, self._mark)
            except Unreadable as error:
                if "closed" not in said_by(cell):
                    says = "cell_two_ways" if isinstance(error, TwoWays) else "cell_unreadable"
                    line.doubts.append(_on_cell("amounts", says, column, number, cell))
        labels = self._table.labels
        # In a CSV, a separator inside a value pushes the rest of its row to the right.
        if not self._table.sheet.name and 0 < len(labels) < len(cells) and is_amount(cells[-1]):
            line.doubts.append(
                _on_cell("amounts", "cell_beyond", len(cells) - 1, number, cells[-1])
            )
        return line

    def _number(self, cells: Cells) -> str:
        if self._kind == "takings":
            return ""
        number = self._text(cells, "invoice_number")
        number = re.sub(r"^(\d+)[.,]0$", r"\1", number) if number.endswith("0") else number
        return number if number != NO_VALUE and any(map(str.isdigit, number)) else ""

    def read(self, numbers: Iterable[int]) -> list[Row]:
        sums = totals.Sums(self._columns.amounts)
        rows: list[Row] = []
        summing: list[tuple[_Line, int, bool]] = []  # each with its mark, and if it says so
        labelled = sum(any(totals.is_label(c, True) for c in row) for row in self._table.sample)
        all_labelled = 2 * labelled > len(self._table.sample)  # as in `Total del día`
        for line in map(self._line, numbers):
            number = self._number(line.cells)
            is_row = bool(line.day and (number or all_labelled))
            says_total = not is_row and any(totals.is_label(c, bool(line.day)) for c in line.cells)
            if says_total and not line.day and number and not totals.is_label(number):
                says_total = any(totals.is_label(cell, True) for cell in line.cells)
            if not says_total and not self._holds_a_sale(line, number):
                self.dates.pass_title(" ".join(map(text_of, line.cells)) if not line.day else "")
            elif says_total or not (line.day or number or self._text(line.cells, "tax_id")):
                summing.append((line, sums.mark(), says_total))
            else:
                rows.append(self._row(line, number))
                sums.add(line.values, CANCELLED in rows[-1].doubts)
                values = line.values
        sums.mark()
        if rows and not rows[-1].invoice.number and sums.is_last_their_sum(values):
            doubt = failed("amounts", "row_is_sum")
            rows[-1] = replace(rows[-1], doubts=(*rows[-1].doubts, doubt))
        rows += self._check_totals(sums, summing, rows)
        rows.sort(key=lambda row: row.numbers)
        return _with_cancellations_checked(self._merged(rows))

    def _holds_a_sale(self, line: _Line, number: str) -> bool:
        """A day with no takings, a note, and a line of a template that is still empty do not."""
        amounts = [line.values[column] for column in self._columns.amounts]
        if any(amounts) or (line.day and (line.doubts or (number and 0 not in amounts))):
            return True
        cells = [cell_at(line.cells, column) for column in self._columns.amounts]
        with_figures = any(isinstance(c, str) and re.search(r"\d", c) for c in cells)
        return bool(line.doubts and (with_figures or (number and NO_VALUE not in cells))) or bool(
            number and self._is_void(line.cells)
        )

    def _check_totals(
        self, sums: totals.Sums, summing: Sequence[tuple[_Line, int, bool]], rows: Sequence[Row]
    ) -> list[Row]:
        """Returns the undated rows that turn out to be no totals."""
        by_rate: Counter[tuple[str, int | None]] = Counter()
        for each in (v for row in rows for v in row.invoice.vat) if summing else ():
            for rate in {each.rate, None}:
                by_rate["base", rate] += each.base or 0
                by_rate["vat", rate] += each.amount
                by_rate["total", rate] += (each.base or 0) + each.amount
        last, undated = rows[-1].numbers[0] if rows else 0, []
        for line, mark, says_total in summing:
            values = {n: cents for n in self._columns.amounts if (cents := line.values[n])}
            summary = by_rate.values() if line.number > last else ()
            if says_total:
                if not self.doubts:
                    found = totals.disagreement(sums, line.number, mark, values, summary)
                    self.doubts += [found] if found else []
                continue
            # One that repeats a single row is another sale, with its date left blank.
            known = {*summary, *sums.of_whole_columns()} if summary and sums.count > 1 else ()
            if not values or not all(
                cents in known or sums.explains(cents, column, mark, 2, ahead=False)
                for column, cents in values.items()
            ):
                undated.append(self._row(line, ""))
        return undated

    def _is_void(self, cells: Cells) -> bool:
        """A cell that says just that, in any column: `Sustituye a la anulada` does not."""
        if "void" in self._columns.of and "yes" in said_by(self._text(cells, "void")):
            return True
        words = [x for x in cells if isinstance(x, str) and len(x) < 20 and not x[-1:].isdigit()]
        return any(map(_says_only_void, words))

    def _row(self, line: _Line, number: str) -> Row:
        cells, text = line.cells, self._text
        found = self._amounts.read(line.values)
        doubts = line.doubts or found.doubts
        if not line.day and (cell := cell_at(cells, self._date_column)):
            doubts.insert(
                0, _on_cell("issue_date", "cell_no_date", self._date_column, line.number, cell)
            )
        if not number and self._kind == "sales" and "invoice_number" in self._columns.of:
            doubts.append(failed("invoice_number", "number_missing"))
        if series := text(cells, "series") if number else "":
            number = (
                number
                if number.startswith(series) and series[0].isalpha()
                else f"{series}-{number}"
            )
        if self._kind == "takings" and (first := text(cells, "first_ticket")):
            number = f"{first} .. {text(cells, 'last_ticket') or first}"
        description = text(cells, "description")
        invoice = self._invoice(line, number, series, found, description)
        kind = self._type(cells, invoice, description, doubts)
        if self._is_void(cells):
            doubts = [CANCELLED]
        return Row((line.number,), kind, invoice, tuple(doubts), description)

    def _invoice(
        self, line: _Line, number: str, series: str, found: Amounts, description: str
    ) -> Invoice:
        cells, text, buys = line.cells, self._text, self._kind == "purchases"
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
        operated = self.dates.whole(text(cells, "operation_date"))
        corrects = text(cells, "corrects_number")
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
            corrects=Corrects(corrects, "difference") if re.search(r"\d", corrects) else None,
            legends=_legends(description, untaxed) if description else (),
            derived=tuple(sorted(found.derived)),
            item_count=self._items,
            recipient_country=_country(country, province) if country or province else None,
            series=series or None,
            recipient_province=places.province_of(province) if province and not country else None,
        )

    def _type(
        self, cells: Cells, invoice: Invoice, description: str, doubts: list[Finding]
    ) -> DocumentType:
        said = said_by(self._text(cells, "type")) | said_by(self._text(cells, "status"))
        if self._kind == "purchases":
            return "other"
        if other := next((kind for kind in _NOT_INVOICES if kind in said), None):
            return other
        if said & {"unsure", "void", "purchase"}:
            words = f"{self._text(cells, 'type')} {self._text(cells, 'status')}".strip()
            doubts.append(failed("document_type", "row_says", words))
        elif description and "void" in said_by(description):
            doubts.append(failed("document_type", "row_says", description))
        issuer = _tax_id(self._text(cells, "issuer_tax_id"))
        if issuer and issuer != self._owner:
            doubts.append(failed("parties", "row_other_issuer", issuer))
        if (invoice.total or 0) < 0:
            return "credit_note"
        if "correction" in said or invoice.corrects:
            doubts.append(failed("sign", "sign_unclear"))
            return "credit_note"
        named = invoice.recipient_tax_id or (invoice.number and invoice.recipient_name)
        return "invoice" if named else "simplified_invoice"

    def _merged(self, rows: list[Row]) -> list[Row]:
        """Rows with one number, date and party are one invoice."""
        if self._kind == "takings":
            return rows
        groups: dict[object, list[Row]] = {}
        for row in rows:
            i = row.invoice
            party = i.issuer_tax_id, i.recipient_tax_id, i.issuer_name, i.recipient_name
            alike = (i.number, i.issue_date, party, CANCELLED in row.doubts)
            groups.setdefault(alike if i.number else row.numbers, []).append(row)
        return [group[0] if len(group) == 1 else _as_one(group) for group in groups.values()]


def _as_one(rows: Sequence[Row]) -> Row:
    invoices, first = [row.invoice for row in rows], rows[0]
    by_rate: dict[tuple[int | None, int], list[VatLine]] = {}
    for line in (line for invoice in invoices for line in invoice.vat):
        by_rate.setdefault((line.rate, line.surcharge_rate), []).append(line)
    lines = tuple(
        VatLine(
            rate,
            None if any(x.base is None for x in own) else sum(x.base or 0 for x in own),
            sum(x.amount for x in own),
            surcharge_rate,
            sum(x.surcharge for x in own),
        )
        for (rate, surcharge_rate), own in by_rate.items()
    )
    irpf, other = sum(i.irpf for i in invoices), sum(i.other for i in invoices)
    due = sum((x.base or 0) + x.amount + x.surcharge for x in lines) + other - irpf
    # Each row has its own part of the total, or else the invoice's whole total.
    printed = {i.total for i in invoices if "total" not in i.derived}
    derived = {name for i in invoices for name in i.derived}
    is_whole = printed == {due} and "base" not in derived
    total = due if is_whole else sum(i.total or 0 for i in invoices)
    doubts = list(dict.fromkeys(doubt for row in rows for doubt in row.doubts))
    repeated = len({(row.invoice.vat, row.description) for row in rows}) < len(rows)
    if repeated and CANCELLED not in doubts:
        doubts.append(failed("amounts", "row_repeated", first.invoice.number or ""))
    invoice = replace(
        first.invoice,
        vat=lines,
        stated_vat_total=None,
        irpf=irpf,
        irpf_rate=next((i.irpf_rate for i in invoices if i.irpf_rate), None),
        other=other,
        total=total,
        legends=tuple(dict.fromkeys(legend for i in invoices for legend in i.legends)),
        derived=tuple(sorted(derived)),
        item_count=max(len(rows), 8),
    )
    types = [row.type for row in rows if (row.type == "credit_note") == (total < 0)]
    numbers = tuple(number for row in rows for number in row.numbers)
    return Row(numbers, (types or [first.type])[0], invoice, tuple(doubts), first.description)


def _with_cancellations_checked(rows: list[Row]) -> list[Row]:
    """An invoice that a credit note undoes must count, or the sale would be taken off twice."""
    undone = {-(r.invoice.total or 0) for r in rows if r.type == "credit_note" and not r.doubts}
    doubt = failed("document_type", "row_undone_twice")
    return [
        replace(row, doubts=(doubt,))
        if row.doubts and CANCELLED in row.doubts and row.invoice.total in undone
        else row
        for row in rows
    ]


def _on_cell(check: str, says: str, column: int, number: int, cell: Cell) -> Finding:
    place = f"{letters_of(column)}{number}"
    if cell == NO_VALUE:
        return failed(check, "cell_no_value", place)
    return failed(check, says, place, text_of(cell)[:80])


@lru_cache(maxsize=4096)
def _says_only_void(text: str) -> bool:
    return "void" in said_by(text) and len(set(words_in(text)) - {"factura", "fra", "ticket"}) == 1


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
