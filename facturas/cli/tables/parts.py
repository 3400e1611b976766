"""What several kinds of table share."""

from collections.abc import Callable
from typing import Any

from facturas.cli.language import code, in_spanish, say, when, wording
from facturas.cli.screen import Names, line, table
from facturas.inbox.results import Notice, Result
from facturas.inbox.results.books import Blocker, Dates

ShownBy = dict[type[Result], Callable[[Any], None]]
_RATES = ("rate", "prorrata", "deductible", "share")
_DAYS = ("date", "day", "received", "paid", "from", "to")
_CODES = {
    "type",
    "document_type",
    "status",
    "tax_system",
    "legends",
    "method",
    "corrects_method",
    "nature",
}
_CODES |= {"scheme", "income_tax", "source", "as", "code", "dismiss", "clear", "cleared"}


def as_text(value: object, name: str = "") -> str:
    """Any value of an answer. Its field's name tells a code or a day from a document's own text."""
    if isinstance(value, dict):
        return ", ".join(
            code(key) if each is True else f"{code(key)} {as_text(each, key)}"
            for key, each in value.items()
        )
    if isinstance(value, list):
        return ", ".join(as_text(each, name) for each in value)
    if value is None:
        return ""
    if not in_spanish():
        return str(value)
    if isinstance(value, bool):
        return yes_or_no(value)
    if isinstance(value, float):
        return say("{value:g}", value=value) if name.endswith(_RATES) else wording().amount(value)
    if name.endswith(_DAYS):
        return when(str(value))
    return code(str(value)) if name in _CODES else str(value)


def yes_or_no(value: bool) -> str:
    return say("yes") if value else say("no")


def days_text(days: Dates) -> str:
    return say("{first} to {last}", first=when(days.from_), last=when(days.to))


def counts_text(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {wording().term(name)}" for name, count in counts.items() if count)


def show_notices(title: str, notices: list[Notice], names: Names | None = None) -> None:
    name = names or Names(notice.path for notice in notices)
    table(
        title,
        ["File", "Code", "Reason"],
        [(name(n.path, n.part), code(n.code), n.reason) for n in notices],
    )
    if not names:
        name.explain()


def show_readiness(ready: bool | None, blockers: list[Blocker], heading: str = "") -> None:
    """An answer's first line. A figure that is ready needs no word beyond its heading."""
    if heading and (ready or not blockers):
        line(heading, "bold")
    first = say("{heading} is NOT READY", heading=heading) if heading else say("NOT READY")
    for number, blocker in enumerate(() if ready else blockers):
        line(f"{say('Also') if number else first} ({blocker.code}): {blocker.detail}", "bold red")


def show_fields(result: Result) -> None:
    """A small result, one field a line."""
    rows = [(wording().term(name, capital=True), as_text(value, name)) for name, value in result]
    table("", ["", ""], rows)
