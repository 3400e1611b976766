"""What has been decided and learnt, in plain words, and undoing it."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from starlette.responses import Response

from facturas.domain.errors import FacturasError, UsageError
from facturas.inbox.results.settling import Outcome
from facturas.inbox.wording import Wording, catalogue
from facturas.web import trail
from facturas.web.pages import Screens, Visit, see, spanish_day

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_PERCENTAGES = ("deductible", "share", "prorrata", "_rate")
# Fields whose values are codes. Any other text is hers, and is shown as she typed it.
_CODED = (
    *("type", "nature", "corrects_method", "tax_system", "scheme", "as", "dismiss", "clear"),
    "income_tax",
)
_SHOWN_APART = ("own_tax_id", "headings")
_NAMED_FOR_NOTHING = ("entry", "sheet", "accounts")


def _label(wording: Wording, name: str) -> str:
    if f"field_{name}" in catalogue()["decide"]:
        return wording.say("decide", f"field_{name}")
    return wording.term(name, capital=True)


def _value(wording: Wording, name: str, value: Any) -> str:
    if isinstance(value, bool):
        return wording.say("decide", "yes" if value else "no")
    if isinstance(value, float):
        is_percentage = name.endswith(_PERCENTAGES)
        text = wording.amount(value)
        return re.sub(r"[.,]00$", "", text) + " %" if is_percentage else text
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {_value(wording, key, each)}" for key, each in value.items())
    if isinstance(value, list):
        return ", ".join(_value(wording, name, each) for each in value)
    text = "–" if value in (None, "") else str(value)
    if name == "category":
        return wording.say("category", text).replace("_", " ")
    if name == "columns":
        pairs = (pair.partition("=") for pair in text.split(", "))
        return ", ".join(
            f"{_label(wording, field)}: {_value(wording, field, column)}"
            for field, _, column in pairs
            if column
        )
    if name == "date_order":
        return wording.say("decide", f"order_{text}")
    if (name, text) == ("type", "expense"):
        return wording.say("decide", "entry_expense")
    if name == "exchange_rate" and wording.language == "es":
        return text.replace(".", ",")
    if _DAY.fullmatch(text):
        return spanish_day(text)
    return wording.term(text) if name in _CODED else text


def in_words(wording: Wording, choices: Mapping[str, Any], fact: str = "") -> Iterator[str]:
    """Each thing that a decision says. `fact` is its kind, if it is about no document."""
    for name, value in choices.items():
        if name in ("accept", "exclude"):
            yield wording.say("decide", f"did_{name}")
        elif name == fact:
            named = "" if fact in _NAMED_FOR_NOTHING else _value(wording, name, value)
            yield f"{wording.say('decide', f'fact_{fact}')} {named}".strip()
        elif name == "fields":
            yield from in_words(wording, value)
        elif name not in _SHOWN_APART:
            yield f"{_label(wording, name)}: {_value(wording, name, value)}"


def _number(text: str | None) -> int | None:
    if text and not re.fullmatch(r"[0-9]{1,15}", text):
        raise UsageError("{typed!r} is not the number of a decision.", typed=text[:40])
    return int(text) if text else None


def show(visit: Visit) -> Response:
    settling, lessons = trail.settling(visit), visit.query("show") == "lessons"
    return visit.render(
        "history",
        history=settling.history(_number(visit.query("before")), lessons),
        lessons=lessons,
        clients=settling.client_names(),
        in_words=partial(in_words, visit.wording),
        report=trail.report_of(visit),
    )


def undo(visit: Visit) -> Response:
    try:
        recorded = visit.inbox.undo(_number(visit.form.get("undo")) or 0)
    except FacturasError as error:
        return visit.refuse(error, show)
    kept = {name: visit.query(name) for name in ("client", "show", "before")}
    return see("/history", **kept, moved=trail.remember(visit, Outcome([recorded]), "undone"))


SCREENS: Screens = [("GET", "/history", show), ("POST", "/history", undo)]
