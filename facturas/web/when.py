"""The month, quarter or year that a screen is about, and how an address names it."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal

from facturas.domain.errors import UsageError
from facturas.domain.periods import (
    ALL_TIME,
    Period,
    Quarter,
    is_quarter,
    is_year,
    month_of,
    name_of,
    parse_filing_period,
    year_period,
)
from facturas.inbox.wording import Wording

Span = Literal["month", "quarter", "year"]
SPANS: tuple[Span, ...] = ("month", "quarter", "year")


@dataclass(frozen=True, slots=True)
class When:
    period: Period

    @classmethod
    def named(cls, text: str) -> "When":
        """From 2026-07, 2026-Q3 or 2026."""
        text = text.strip()
        if len(text) == 4 and text.isdecimal():
            return cls(year_period(int(text)))
        return cls(parse_filing_period(text))

    @classmethod
    def asked(cls, span: Span, text: str) -> "When":
        if span == "quarter":
            return cls(Quarter.parse(text).period)
        if span == "year" and not (len(text) == 4 and text.isdecimal()):
            raise UsageError("{typed!r} is not a year. Write it as 2026.", typed=text[:40])
        return cls.named(text)

    @classmethod
    def around(cls, day: date, span: Span) -> "When":
        periods = month_of(day), Quarter.of(day).period, year_period(day.year)
        return cls(periods[SPANS.index(span)])

    @property
    def span(self) -> Span:
        return "year" if is_year(self.period) else "quarter" if is_quarter(self.period) else "month"

    @property
    def year(self) -> int:
        return self.period.last.year

    @property
    def quarter(self) -> Quarter:
        """The one in which it ends."""
        return Quarter.of(self.period.last)

    @property
    def query(self) -> dict[str, Any]:
        """For an address, or as the arguments of an `Inbox` method."""
        return {self.span: self.year if self.span == "year" else str(self)}

    def as_a(self, span: Span) -> "When":
        """The one that holds it, or its last part."""
        return When.around(self.period.last, span)

    def next_to(self, step: Literal[-1, 1]) -> "When | None":
        day = (self.period.last if step > 0 else self.period.first) + timedelta(step)
        return When.around(day, self.span) if ALL_TIME.first <= day <= ALL_TIME.last else None

    def in_words(self, wording: Wording) -> str:
        if self.span == "month":
            return wording.say("month", f"{self.period.last:%m}", self.year)
        return wording.say("client", self.span + "_name", self.year, self.quarter.number)

    def __str__(self) -> str:
        return name_of(self.period)
