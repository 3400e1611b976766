"""Values as they stand in a sentence. A document's text stays on one short line."""

from collections.abc import Iterable
from datetime import date

from facturas.domain.periods import Period, Quarter, is_month, is_quarter, is_year
from facturas.inbox.questions.missing.search import Value
from facturas.inbox.wording import Wording

_LONGEST = 70


def worded(wording: Wording, section: str, key: str, values: Iterable[Value]) -> str:
    return wording.say(section, key, *(_text(wording, value) for value in values))


def _text(wording: Wording, value: Value) -> str:
    if isinstance(value, str):
        return one_line(value)
    if isinstance(value, int):
        return wording.amount(value / 100)
    if isinstance(value, date):
        return f"{value:%d/%m/%Y}" if wording.language == "es" else str(value)
    return value(wording)


def one_line(text: str) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1].rstrip() + "…"


def month_name(*months: str) -> Value:
    """Several share their year: `julio y agosto de 2026`."""

    def in_words(wording: Wording) -> str:
        *others, last = [wording.say("month", month[5:], month[:4]) for month in months]
        if months[0][:4] == months[-1][:4]:
            others = [text.partition(" ")[0] for text in others]
        return wording.say("missing", "and", ", ".join(others), last) if others else last

    return in_words


def period_name(period: Period) -> Value:
    """With its preposition, which in Spanish depends on it."""
    year = str(period.first.year)
    named: tuple[str, tuple[Value, ...]] = "days", (period.first, period.last)
    if is_quarter(period):
        named = f"quarter_{Quarter.of(period.first).number}", (year,)
    elif is_month(period):
        named = "whole", (month_name(f"{period.first:%Y-%m}"),)
    elif is_year(period):
        named = "whole", (year,)
    return lambda wording: worded(wording, "of_period", *named)
