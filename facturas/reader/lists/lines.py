"""One line of a table: its cells as dates, amounts and rates, with any that cannot be read."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache

from facturas.domain import rates
from facturas.domain.content import NO_VALUE
from facturas.domain.findings import Finding, failed
from facturas.reader.lists.columns import Columns
from facturas.reader.lists.dates import Dates
from facturas.reader.lists.headings import said_by, words_in
from facturas.reader.lists.tables import Cells, Table, cell_at, letters_of
from facturas.reader.lists.totals import is_label
from facturas.reader.lists.values import (
    TwoWays,
    Unreadable,
    cents_of,
    decimal_mark,
    is_amount,
    rate_of,
    text_of,
)

_MARK_SAMPLE = 2000
_CALENDAR = re.compile(r"[0-5]?\d|20\d\d")  # a day, a week or a year, and so no amount


@dataclass(slots=True)
class Line:
    position: int  # in its sheet, from 1
    cells: Cells
    day: date | None
    number: str  # of its invoice
    is_void: bool
    continues: bool = False  # it has its date and number from the line above
    operated: date | None = None
    values: dict[int, int | None] = field(default_factory=dict)  # cents and rates, by column
    doubts: list[Finding] = field(default_factory=list)


class LineReader:
    def __init__(self, table: Table, columns: Columns, numbered: bool, file_name: str) -> None:
        self.table, self.columns, self._numbered = table, columns, numbered
        self._date_column = columns.of["issue_date"][0]
        rows = map(table.row, table.body[:_MARK_SAMPLE])
        self._mark = decimal_mark(cell_at(row, n) for row in rows for n in columns.amounts)
        # No program that writes decimal commas under Spanish headings puts the month first.
        heading = words_in(text_of(cell_at(table.labels, self._date_column)))
        is_spanish = self._mark == "," and bool(heading) and {"date", "day"}.isdisjoint(heading)
        self.dates = Dates(table, self._date_column, columns.date_order, file_name, is_spanish)
        surcharges = frozenset(s for rate in rates.ever("IVA") for s in rates.surcharges(rate))
        small = {"vat_rate": frozenset[int](), "irpf_rate": frozenset[int]()}
        small["surcharge_rate"] = surcharges
        self._rated = {n: small[name] for name in small for n in columns.of.get(name, ())}
        names = "vat_rate", "base_amount", "total"
        self._summed_by_rate = [columns.of.get(name, (-1,))[0] for name in names]
        used = {column for found in columns.of.values() for column in found}
        self._other_figures = [
            column
            for column in table.figure_columns
            if column not in used and len({cell_at(row, column) for row in table.sample}) > 1
        ]

    def text(self, cells: Cells, name: str) -> str:
        if not (columns := self.columns.of.get(name)):
            return ""
        if len(columns) == 1:
            return text_of(cells[columns[0]]) if columns[0] < len(cells) else ""
        return " ".join([text_of(cell_at(cells, column)) for column in columns]).strip()

    def line(self, position: int) -> Line:
        cells = self.table.row(position)
        day = self.dates.of_row(cell_at(cells, self._date_column))
        line = Line(position, cells, day, self._number(cells), self._is_void(cells))
        for column in (*self.columns.amounts, *self._rated):
            cell, line.values[column] = cell_at(cells, column), None
            try:
                if column in self._rated:
                    line.values[column] = rate_of(cell, self._rated[column])
                else:
                    line.values[column] = cents_of(cell, self._mark)
            except Unreadable as error:
                if "closed" not in said_by(cell):
                    says = "cell_two_ways" if isinstance(error, TwoWays) else "cell_unreadable"
                    line.doubts.append(_on_cell("amounts", says, line, column))
        # In a CSV, a separator inside a value pushes the rest of its row to the right.
        is_longer = not self.table.sheet.name and 0 < len(self.table.labels) < len(cells)
        if is_longer and is_amount(cells[-1]) and len(cells) - 1 not in line.values:
            line.doubts.append(_on_cell("amounts", "cell_beyond", line, len(cells) - 1))
        for column in self.columns.of.get("operation_date", ()):
            line.operated = self.dates.whole(cell_at(cells, column))
        return line

    def date_doubts(self, line: Line) -> list[Finding]:
        doubts, cell = [], cell_at(line.cells, self._date_column)
        if cell and not line.day:
            says = "cell_no_year" if self.dates.lacks_its_year(cell) else "cell_no_date"
            doubts.append(_on_cell("issue_date", says, line, self._date_column))
        elif cell in self.dates.swapped:
            doubts.append(_on_cell("issue_date", "cell_swapped", line, self._date_column))
        for column in self.columns.of.get("operation_date", ()):
            if not line.operated and cell_at(line.cells, column) not in ("", "-"):
                doubts.append(_on_cell("operation_date", "cell_no_date", line, column))
        return doubts

    def _number(self, cells: Cells) -> str:
        number = self.text(cells, "invoice_number") if self._numbered else ""
        number = re.sub(r"^(\d+)[.,]0$", r"\1", number) if number.endswith("0") else number
        return number if any(map(str.isdigit, number)) else ""

    def _is_void(self, cells: Cells) -> bool:
        """A cell that says just that, in any column: `Sustituye a la anulada` does not."""
        if "void" in self.columns.of and "yes" in said_by(self.text(cells, "void")):
            return True
        words = [x for x in cells if isinstance(x, str) and len(x) < 20 and not x[-1:].isdigit()]
        return any(map(_says_only_void, words))

    def holds_a_sale(self, line: Line) -> bool:
        """A day with no takings, a note, and a template's line that is still empty do not."""
        amounts = [line.values[column] for column in self.columns.amounts]
        if any(amounts) or (line.number and line.is_void):
            return True
        if line.day:  # its amount may not have been filled in
            lacking = 0 not in amounts and (line.number or self._has_other_figures(line))
            return bool(line.doubts or lacking)
        texts = [text_of(cell_at(line.cells, column)) for column in self.columns.amounts]
        with_figures = any(re.search(r"\d", text) for text in texts)
        return bool(line.doubts and (with_figures or (line.number and NO_VALUE not in texts)))

    def _has_other_figures(self, line: Line) -> bool:
        cells = (cell_at(line.cells, column) for column in self._other_figures)
        return any(is_amount(cell) and not _CALENDAR.fullmatch(text_of(cell)) for cell in cells)

    def rate_and_amount(self, line: Line) -> tuple[int | None, int]:
        """Of a table with a column for the rate. The amount is its base, or else its total."""
        rate, base, total = map(line.values.get, self._summed_by_rate)
        return rate, base or total or 0

    def continuing(self, line: Line, last: Line, is_new_rate: bool) -> Line:
        """An invoice's or a day's second rate may have a line with no date and no number.

        Either the total above includes it, or it has another rate than the line above.
        """
        of = self.columns.of
        totals = [
            each.values[column] for each in (last, line) for column in of.get("total", ())[:1]
        ]
        has_rate = any(line.values[column] is not None for column in of.get("vat_rate", ()))
        own = {*line.values, *(n for n in of.get("description", ()) if cell_at(line.cells, n))}
        is_bare = all(
            n in own or x in ("", cell_at(last.cells, n)) for n, x in enumerate(line.cells)
        )
        is_bare = is_bare and not line.number and not any(map(is_label, line.cells))
        follows = (last.number or not self._numbered) and last.position + 1 == line.position
        has_total_above = totals and totals[1] is None and (totals[0] or last.continues)
        belongs = last.number if has_total_above else is_new_rate
        if not (follows and has_rate and is_bare and belongs):
            return line
        cells = tuple(
            cell_at((line if n in own else last).cells, n)
            for n in range(max(len(line.cells), len(last.cells)))
        )
        return replace(
            last,
            position=line.position,
            cells=cells,
            values=line.values,
            doubts=line.doubts,
            continues=True,
        )


def _on_cell(check: str, says: str, line: Line, column: int) -> Finding:
    place, cell = f"{letters_of(column)}{line.position}", cell_at(line.cells, column)
    if cell == NO_VALUE:
        return failed(check, "cell_no_value", place)
    return failed(check, says, place, text_of(cell)[:80])


@lru_cache(maxsize=4096)
def _says_only_void(text: str) -> bool:
    return "void" in said_by(text) and len(set(words_in(text)) - {"factura", "fra", "ticket"}) == 1
