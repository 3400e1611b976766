"""What a person has said of spreadsheets, and which of it holds for one table."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from facturas.books.facts import Fact
from facturas.domain.findings import Finding

FACT = "sheet"  # their kind. Each is named by the signature of a table's headings
SheetKind = Literal["sales", "takings", "purchases", "other"]  # the last is no books at all
SHEET_KINDS = get_args(SheetKind)
_SIDES = {"sales": "sales", "takings": "sales", "purchases": "purchases"}


def meaning_for(facts: Iterable[Fact], path: str, side: str) -> Fact | None:
    """What tables with these headings list. `side` is what this one's own words say.

    A client's sales and purchases may have the same headings, so a doubt gives None.
    """
    newest = {(f.value["path"], f.value["side"]): f for f in facts if "kind" in f.value}
    said = sorted(newest.values(), key=lambda fact: fact.number)
    if own := newest.get((path, side)):
        said = [fact for fact in said if fact.value["kind"] == own.value["kind"]]
    fitting = [fact for fact in said if fact.value["side"] == side] or [
        fact for fact in said if side in ("", _SIDES.get(fact.value["kind"]))
    ]
    return fitting[-1] if len({fact.value["kind"] for fact in fitting}) == 1 else None


def choices_on(facts: Iterable[Fact], path: str, content: str, tab: str) -> list[Fact]:
    """The accepts and exclusions of one table, oldest first. They survive an edit or a move."""
    return [
        fact
        for fact in facts
        if "choice" in fact.value
        and fact.value["tab"] == tab
        and (fact.value["path"] == path or fact.value["content"] == content)
    ]


def tills_in(facts: Iterable[Fact]) -> set[str]:
    """The names of the sheets that were accepted as different tills. Any headings will do."""
    return {name for fact in facts for name in fact.value.get("tills", ())}


def as_seen(doubt: Finding) -> str:
    """An accept holds for the figures that she saw, wherever their row has moved."""
    return json.dumps([doubt.says, *(value for value in doubt.values if isinstance(value, int))])


def unaccepted(doubts: Sequence[Finding], choices: Iterable[Fact]) -> list[Finding]:
    accepted = {seen for fact in choices for seen in fact.value["doubts"]}
    left = [doubt for doubt in doubts if as_seen(doubt) not in accepted]
    # The others only give the first row's cause.
    return left if any(doubt.id == "sheet" for doubt in left) else []
