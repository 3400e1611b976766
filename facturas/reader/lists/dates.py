"""The dates of a table's rows. The order of day and month is decided once for all of them."""

import re
from collections.abc import Iterable, Mapping
from datetime import date

from facturas.domain.content import Cell
from facturas.reader.lists.tables import Table, cell_at
from facturas.reader.lists.values import day_in_column, months, plain, text_of, written_day
from facturas.reader.notations import Day

_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_IN_FIGURES = re.compile(r"(?:[a-z]+[., ]+)?\d\d?\W+\d\d?\W")  # after any weekday
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
# `1`, `lunes 1`, `1/7` or `1-jul`: the rest of the date is in a title.
_PART_OF_A_DAY = re.compile(r"(?:[a-z]+[., ]+)?(\d\d?)(?:[-/](\d\d?)|[-/ ](?:de )?([a-z]+)\.?)?")


def _only(found: Iterable[int]) -> int | None:
    return values.pop() if len(values := set(found)) == 1 else None


def _month_in(text: str) -> int | None:
    """By its full name, or its short one if that is all: `Bar del Mar` names none."""
    words = re.findall(r"[a-z]+", plain(text))
    return _only(months()[w] for w in words if w in months() and (len(w) > 3 or len(words) == 1))


def _is_ambiguous(day: Day) -> bool:
    return bool(day.day_first and day.month_first and day.day_first != day.month_first)


class Dates:
    """Ask for the rows in order, since a title such as `Agosto` dates the days below it."""

    def __init__(
        self, table: Table, column: int, stated: str, file_name: str, is_spanish: bool
    ) -> None:
        cells = {cell_at(table.row(number), column) for number in table.body}
        days = {cell: day for cell in cells if (day := written_day(cell))}
        numeric = [d for c, d in days.items() if _IN_FIGURES.match(plain(text_of(c)))]
        shown = {"dmy" if d.day_first else "mdy" for d in numeric if not all(d)}
        open_to = {text_of(cell): day for cell, day in days.items() if _is_ambiguous(day)}
        self.order = stated or (shown.pop() if len(shown) == 1 else "")
        self.is_assumed = bool(open_to) and not self.order
        # A date to ask about, if the column shows both orders or is likelier month first.
        self.in_doubt = ""
        is_odd = self.is_assumed and bool(shown or _is_likelier_month_first(numeric))
        if is_odd and (shown or not is_spanish):
            self.in_doubt = min(open_to)
        self.is_assumed &= is_odd or not is_spanish
        self.swapped = _swapped(days, numeric)
        above = [table.sheet.name, *table.titles[::-1], file_name.rpartition(".")[0]]
        self._year = next(filter(None, (_only(map(int, _YEAR.findall(x))) for x in above)), None)
        self._month = next(filter(None, map(_month_in, above)), None)
        self._last = 0

    def pass_title(self, text: str) -> None:
        if month := _month_in(text):
            self._month, self._last = month, 0
            self._year = _only(map(int, _YEAR.findall(text))) or self._year

    def whole(self, cell: Cell) -> date | None:
        if not (day := day_in_column(cell)):
            return None
        if self.order == "mdy" and _is_ambiguous(day):
            return day.month_first
        return day.day_first or (day.month_first if self.order != "dmy" else None)

    def lacks_its_year(self, cell: Cell) -> bool:
        found = _PART_OF_A_DAY.fullmatch(plain(text_of(cell)))
        return bool(found and not self._year and (found[2] or found[3] or self._month))

    def of_row(self, cell: Cell) -> date | None:
        if day := self.whole(cell):
            return day
        if not self._year or not (found := _PART_OF_A_DAY.fullmatch(plain(text_of(cell)))):
            return None
        first, month = int(found[1]), int(found[2] or 0) or months().get(found[3] or "")
        if found[2] and self.order == "mdy":
            first, month = int(found[2]), first
        elif not found[2] and not found[3]:
            if first < self._last:  # another month has begun, and no title names it
                self._month = None
            month, self._last = self._month, first
        try:
            return date(self._year, month, first) if month else None
        except ValueError:
            return None


def _is_likelier_month_first(days: list[Day]) -> bool:
    """07/01, 07/02 and 07/03 lie closer together in July. Rents do fall on each month's first."""
    one = [day.day_first for day in days if day.day_first]
    other = [day.month_first for day in days if day.month_first]
    if not one or not other:
        return False
    return max(other) - min(other) < max(one) - min(one) and any(day.day != 1 for day in one)


def _swapped(days: Mapping[Cell, Day], numeric: list[Day]) -> set[Cell]:
    """A program set to the United States takes 02/07 for February, and leaves 13/07 as text."""
    typed = {cell: d.day_first for cell, d in days.items() if _ISO.fullmatch(text_of(cell))}
    months_in_text = {day.day_first.month for day in numeric if day.day_first}
    if any(map(all, numeric)) or not all(d and d.day in months_in_text for d in typed.values()):
        return set()
    return {cell for cell, day in typed.items() if day and day.day != day.month}
