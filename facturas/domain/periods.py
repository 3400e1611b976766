"""Quarters, months and date ranges."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from facturas.domain.errors import UsageError

_YEAR_FIRST = re.compile(r"(?P<year>\d{4})[-/ ]?(?:[QT](?P<a>[1-4])|(?P<b>[1-4])[QT])")
_YEAR_LAST = re.compile(r"(?:[QT](?P<a>[1-4])|(?P<b>[1-4])[QT])[-/ ]?(?P<year>\d{4}|\d\d)")
_DAY_FIRST = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})")
_MONTHS = (
    re.compile(r"(?P<year>[0-9]{4})[-/](?P<month>0?[1-9]|1[0-2])"),
    re.compile(r"(?P<month>0?[1-9]|1[0-2])[-/](?P<year>[0-9]{4})"),
)
YEARS = range(1986, 2100)  # IVA began in 1986
# From the euro to ten years after these rules. Reading has no clock, or an index would depend on
# the day on which it was built; so a new release moves the end.
LIKELY_YEARS = range(2002, 2037)


@dataclass(frozen=True, slots=True)
class Period:
    """From one day to another, both included."""

    first: date
    last: date


ALL_TIME = Period(date(YEARS[0], 1, 1), date(YEARS[-1], 12, 31))


@dataclass(frozen=True, slots=True, order=True)
class Quarter:
    year: int
    number: int

    @classmethod
    def of(cls, day: date) -> "Quarter":
        return cls(day.year, (day.month + 2) // 3)

    @classmethod
    def of_text(cls, day: str) -> "Quarter":
        return cls.of(date.fromisoformat(day))

    @classmethod
    def within(cls, period: Period) -> "list[Quarter]":
        """Those that share a day with the period."""
        first, last = cls.of(period.first), cls.of(period.last)
        return [
            first.plus(n)
            for n in range(4 * (last.year - first.year) + last.number - first.number + 1)
        ]

    @classmethod
    def parse(cls, text: str) -> "Quarter":
        typed = text.strip().upper()
        found = _YEAR_FIRST.fullmatch(typed) or _YEAR_LAST.fullmatch(typed)
        year = int(found["year"]) + 2000 * (len(found["year"]) == 2) if found else 0
        if not found or year not in YEARS:
            raise UsageError(
                "{text!r} is not a quarter. Write it as 2026-Q3 (or 3T2026).", text=text
            )
        return cls(year, int(found["a"] or found["b"]))

    def plus(self, quarters: int) -> "Quarter":
        year, index = divmod(self.year * 4 + self.number - 1 + quarters, 4)
        return Quarter(year, index + 1)

    @property
    def first(self) -> date:
        return date(self.year, self.number * 3 - 2, 1)

    @property
    def period(self) -> Period:
        return Period(self.first, self.plus(1).first - timedelta(days=1))

    def __str__(self) -> str:
        return f"{self.year}-Q{self.number}"


def parse_day(text: str) -> date:
    """A date typed as 2026-07-03, or day first as in Spain: 3/7/26."""
    try:
        if found := _DAY_FIRST.fullmatch(text.strip()):
            day, month, year = map(int, found.groups())
            parsed = date(year + 2000 if year < 100 else year, month, day)
        else:
            parsed = date.fromisoformat(text.strip())
    except ValueError:
        parsed = None
    if parsed is None or parsed.year not in YEARS:
        raise UsageError(
            "{text!r} is not a date from {first} to {last}. Write it as 2026-07-03 or 3/7/2026.",
            "bad_date",
            text=text,
            first=YEARS[0],
            last=YEARS[-1],
        )
    return parsed


def year_period(year: int) -> Period:
    if year not in YEARS:
        raise UsageError(
            "{year} is not a year from {first} to {last}. Write it as 2026.",
            year=year,
            first=YEARS[0],
            last=YEARS[-1],
        )
    return Period(date(year, 1, 1), date(year, 12, 31))


def month_of(day: date) -> Period:
    return Period(day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1]))


def month_period(text: str) -> Period:
    found = next(filter(None, (shape.fullmatch(text.strip()) for shape in _MONTHS)), None)
    if not found or int(found["year"]) not in YEARS:
        raise UsageError("{text!r} is not a month. Write it as 2026-07.", text=text[:40])
    return month_of(date(int(found["year"]), int(found["month"]), 1))


def is_month(period: Period) -> bool:
    return period == month_of(period.first)


def is_quarter(period: Period) -> bool:
    return period == Quarter.of(period.first).period


def is_year(period: Period) -> bool:
    return period == Period(date(period.first.year, 1, 1), date(period.first.year, 12, 31))


def name_of(period: Period) -> str:
    """As it is typed: 2026-Q3, 2026-07 or 2026."""
    if is_quarter(period):
        return str(Quarter.of(period.first))
    if is_month(period):
        return f"{period.first:%Y-%m}"
    return str(period.first.year) if is_year(period) else f"{period.first}/{period.last}"


def parse_filing_period(text: str) -> Period:
    """A quarter or a month."""
    return Quarter.parse(text).period if re.search("[QTqt]", text) else month_period(text)


def filing_period(day: date, monthly: bool) -> Period:
    return month_of(day) if monthly else Quarter.of(day).period


def filing_periods(year: int, monthly: bool) -> list[Period]:
    return [filing_period(date(year, n, 1), monthly) for n in range(1, 13, 1 if monthly else 3)]


def parse_period(quarter: str | None, first: str | None, last: str | None) -> Period:
    if quarter and not first and not last:
        return Quarter.parse(quarter).period
    if quarter or not first or not last:
        raise UsageError("Give either a quarter (2026-Q3) or both a from and a to date.")
    period = Period(parse_day(first), parse_day(last))
    if period.first > period.last:
        raise UsageError(
            "The from date {first} is after the to date {last}.",
            "bad_order",
            first=period.first,
            last=period.last,
        )
    return period
