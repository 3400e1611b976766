"""The message for the client. It is always in Spanish, and names no folder and no code."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from facturas.domain.periods import Period
from facturas.inbox.questions.missing.search import Find
from facturas.inbox.questions.missing.words import month_name, period_name, worded
from facturas.inbox.wording import Wording

_SPANISH = Wording("es")
LINES = 10  # under each heading
# The heading under which each code goes, in the message's order.
_HEADINGS = {
    "no_sales": "sales",
    "numbering_gap": "sales",
    "regular_supplier": "purchases",
    "listed_only": "purchases",
    "no_customs": "customs",
    "bank_debit": "debits",
    "ticket": "swaps",
    "unread": "files",
}


def message_for(finds: Sequence[Find], period: Period) -> str:
    by_heading: dict[str, list[Find]] = {heading: [] for heading in _HEADINGS.values()}
    for find in finds:
        if find.asked:
            by_heading[_HEADINGS[find.code]].append(find)
    sections = ["\n".join(_section(heading, own)) for heading, own in by_heading.items() if own]
    opening = worded(
        _SPANISH, "letter", "opening" if sections else "nothing", [period_name(period)]
    )
    closing = [_say("closing")] if sections else []
    return "\n\n".join([_say("greeting"), opening, *sections, *closing, _say("farewell")])


def _say(key: str, *values: object) -> str:
    return _SPANISH.say("letter", key, *values)


def _section(heading: str, finds: list[Find]) -> Iterator[str]:
    """If they do not all fit, those worth most are named."""
    finds = _months_joined(finds)
    by_worth = sorted(range(len(finds)), key=lambda n: -_worth(finds[n]))
    yield _say(heading)
    for n in sorted(by_worth[:LINES]):
        yield "- " + worded(_SPANISH, "asking", finds[n].says, finds[n].values)
    if len(finds) > LINES:
        yield "- " + _say("more", len(finds) - LINES)


def _worth(find: Find) -> float:
    is_whole = find.code in ("no_sales", "regular_supplier")
    return float("inf") if is_whole else find.vat or find.cents or 0


def _months_joined(finds: list[Find]) -> list[Find]:
    """One line for each supplier."""
    absent = [find for find in finds if find.code == "regular_supplier"]
    joined = []
    for _, group in groupby(sorted(absent, key=_supplier), key=_supplier):
        own = list(group)
        months = month_name(*(find.month for find in own))
        joined.append(own[-1]._replace(values=(own[-1].values[0], months)))
    return joined + [find for find in finds if find.code != "regular_supplier"]


def _supplier(find: Find) -> str:
    return find.party or find.name
