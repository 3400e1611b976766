"""A table's lines to its documents: without totals and blanks, and each invoice in one piece."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import ListKind, VatLine
from facturas.reader.lists import totals
from facturas.reader.lists.columns import Columns
from facturas.reader.lists.invoices import CANCELLED, InvoiceReader, Row
from facturas.reader.lists.kinds import RowKinds
from facturas.reader.lists.lines import Line, LineReader
from facturas.reader.lists.tables import Table
from facturas.reader.lists.values import text_of


class _Summing(NamedTuple):
    """A line with amounts that is labelled as a total, or that names no sale."""

    line: Line
    mark: int
    is_labelled: bool


class RowReader:
    def __init__(
        self, table: Table, columns: Columns, kind: ListKind, owner: str, file_name: str
    ) -> None:
        self._table, self._kind = table, kind
        self._lines = LineReader(table, columns, kind != "takings", file_name)
        self._kinds = RowKinds(self._lines, kind, file_name)
        self._invoices = InvoiceReader(self._lines, self._kinds, kind, owner)
        self._sums = totals.Sums(columns.amounts)
        labelled = sum(any(totals.is_label(cell, True) for cell in row) for row in table.sample)
        self._all_labelled = 2 * labelled > len(table.sample)  # as in `Total del día`
        self.dates = self._lines.dates
        self.doubts: list[Finding] = []  # on the table as a whole

    def read(self) -> list[Row]:
        rows: list[Row] = []
        summing: list[_Summing] = []
        last: Line | None = None
        rated = totals.ByRate()
        for line in map(self._lines.line, self._table.body):
            rate, cents = self._lines.rate_and_amount(line)
            if last and not line.day:
                is_new = rate != self._lines.rate_and_amount(last)[0]
                line = self._lines.continuing(line, last, is_new and not rated.is_sum(rate, cents))
            says_total = self._says_total(line)
            if not says_total and not self._lines.holds_a_sale(line):
                title = "" if line.day else " ".join(map(text_of, line.cells))
                self.dates.pass_title(title)
                self._kinds.pass_title(title)
            elif says_total or not (
                line.day or line.number or self._lines.text(line.cells, "tax_id")
            ):
                summing.append(_Summing(line, self._sums.mark(), says_total))
                rated.mark()
            else:
                rows.append(self._invoices.row(last := line))
                self._sums.add(line.values, line.is_void)
                rated.add(rate, cents)
        self._sums.mark()
        if last and not last.number and self._sums.is_last_their_sum(last.values):
            rows[-1] = _as_a_sum(rows[-1])
        elif last and not last.number:
            rows = _with_month_totals_doubted(rows)
        if summing:
            rows = sorted(rows + self._check_totals(summing, rows), key=lambda row: row.numbers)
        return _with_cancellations_checked(rows if self._kind == "takings" else _merged(rows))

    def _says_total(self, line: Line) -> bool:
        if line.day and (line.number or self._all_labelled):
            return False
        names_a_sale = bool(line.day or (line.number and not totals.is_label(line.number)))
        return any(totals.is_label(cell, strictly=names_a_sale) for cell in line.cells)

    def _check_totals(self, summing: Sequence[_Summing], rows: Sequence[Row]) -> list[Row]:
        """Returns the undated rows that turn out to be no totals."""
        by_rate, sums, undated = _sums_by_rate(rows), self._sums, []
        for line, mark, is_labelled in summing:
            values = {n: cents for n in self._lines.columns.amounts if (cents := line.values[n])}
            summary = by_rate if rows and line.position > rows[-1].numbers[0] else []
            if is_labelled:
                if not self.doubts:
                    found = totals.disagreement(sums, line.position, mark, values, summary)
                    self.doubts += [found] if found else []
                continue
            # One that repeats a single row is another sale, with its date left blank.
            known = {*summary, *sums.of_whole_columns()} if summary and sums.count > 1 else ()
            if not values or not all(
                cents in known or sums.explains(cents, column, mark, 2, ahead=False)
                for column, cents in values.items()
            ):
                undated.append(self._invoices.row(line))
        return undated


def _as_a_sum(row: Row) -> Row:
    return replace(row, doubts=(*row.doubts, failed("amounts", "row_is_sum")))


def _with_month_totals_doubted(rows: list[Row]) -> list[Row]:
    """A month's last row that equals all its others may be their total, with no label."""
    months: dict[object, list[int]] = {}
    for index, row in enumerate(rows):
        if (day := row.invoice.issue_date) and not row.invoice.number:
            months.setdefault((day.year, day.month), []).append(index)
    for *others, last in months.values():
        total = sum(rows[index].invoice.total or 0 for index in others)
        if len(others) > 2 and total and total == rows[last].invoice.total:
            rows[last] = _as_a_sum(rows[last])
    return rows


def _sums_by_rate(rows: Sequence[Row]) -> list[int]:
    """What a summary below the table may show: the bases, IVA and totals of each rate and of all."""
    sums: Counter[tuple[str, int | None]] = Counter()
    for line in (line for row in rows for line in row.invoice.vat):
        for rate in {line.rate, None}:
            sums["base", rate] += line.base or 0
            sums["vat", rate] += line.amount
            sums["total", rate] += (line.base or 0) + line.amount
    return list(sums.values())


def _merged(rows: list[Row]) -> list[Row]:
    """Rows with one number, date and party are one invoice."""
    groups: dict[object, list[Row]] = {}
    for row in rows:
        i = row.invoice
        party = i.issuer_tax_id, i.recipient_tax_id, i.issuer_name, i.recipient_name
        alike = i.number, i.issue_date, party, CANCELLED in row.doubts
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
