"""The ECB's reference rates, in units of a currency for one euro, as its CSV files give them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_HOLIDAYS = ((1, 1), (5, 1), (12, 25), (12, 26))  # of those with no rate, the ones that never move
_LONGEST_PAUSE = 4  # days with no rate: Good Friday to Easter Monday
_RATE = re.compile(r"(?=.*[1-9])\d{1,9}(?:\.\d{1,12})?", re.ASCII)


class Quote(NamedTuple):
    rate: str
    day: date  # on which the ECB fixed it


def _day_of(cell: str) -> date:
    """The history writes 2026-11-23, and the file of one day 23 November 2026."""
    if " " not in cell:
        return date.fromisoformat(cell)
    day, month, year = cell.split()
    return date(int(year), _MONTHS.index(month) + 1, int(day))


def _has_no_rate(day: date) -> bool:
    return day.weekday() >= 5 or (day.month, day.day) in _HOLIDAYS


class RateTable:
    """One file. Raises ValueError unless it is as the ECB publishes it."""

    def __init__(self, text: str) -> None:
        header, *lines = [line.rstrip(", ") for line in text.splitlines() if line.strip()] or [""]
        first, *self._currencies = (cell.strip() for cell in header.split(","))
        # A download that was cut short ends in half a row, whose last rate may lack digits.
        whole = all(line.count(",") == len(self._currencies) for line in lines)
        if first != "Date" or "USD" not in self._currencies or not lines or not whole:
            raise ValueError("not a table of the ECB's rates")
        # Of some 7,000 rows, only those that are asked for are split.
        self._rows = {_day_of(line[: line.index(",")].strip()): line for line in lines}
        self._days = sorted(self._rows)
        self.last_day = self._days[-1]

    def _day_in_force(self, day: date) -> date | None:
        """The day itself or the last before it, if the ECB can have fixed no rate between."""
        if not (position := bisect_right(self._days, day)):
            return None
        fixed = self._days[position - 1]
        if (pause := (day - fixed).days) > _LONGEST_PAUSE:
            return None
        if day <= self.last_day:
            return fixed
        since = (fixed + timedelta(days) for days in range(1, pause + 1))
        return fixed if all(map(_has_no_rate, since)) else None

    def covers(self, day: date) -> bool:
        return self._day_in_force(day) is not None

    def _quote(self, currency: str, day: date | None) -> Quote | None:
        if not day or currency not in self._currencies:
            return None
        cell = self._rows[day].split(",")[self._currencies.index(currency) + 1].strip()
        return Quote(cell, day) if _RATE.fullmatch(cell) else None

    def in_force(self, currency: str, day: date) -> Quote | None:
        return self._quote(currency, self._day_in_force(day))

    def nearest(self, currency: str, day: date) -> Quote | None:
        return self._quote(currency, self._days[max(0, bisect_right(self._days, day) - 1)])


@dataclass(frozen=True, slots=True)
class RateFiles:
    tables: Sequence[RateTable]  # where two have one day, the first is taken
    unreadable: Sequence[str] = ()  # the names of files that were meant to be the ECB's


class ExchangeRates:
    """All the tables at hand. They are loaded when a rate is first asked for."""

    def __init__(self, load: Callable[[], RateFiles]) -> None:
        self._load = load

    @cached_property
    def files(self) -> RateFiles:
        return self._load()

    @property
    def last_day(self) -> date:
        return max(table.last_day for table in self.files.tables)

    def covers(self, day: date) -> bool:
        return any(table.covers(day) for table in self.files.tables)

    def in_force(self, currency: str, day: date) -> Quote | None:
        """The rate of that day, or the last one before it. Never one from before a gap."""
        return next(filter(None, (t.in_force(currency, day) for t in self.files.tables)), None)

    def nearest(self, currency: str, day: date) -> Quote | None:
        """However old. It tells whether another rate is plausible, and is never booked."""
        quotes = filter(None, (table.nearest(currency, day) for table in self.files.tables))
        return min(quotes, key=lambda quote: abs(quote.day - day), default=None)
