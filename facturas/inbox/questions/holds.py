"""The holds and remarks of the books or of a draft, in words."""

from collections.abc import Iterable

from facturas.books.remarks import Hold, Remark, Values
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.causes import Cause, Trigger
from facturas.inbox.results.books import Assumption
from facturas.inbox.wording import Wording

_WORDED = 10  # holds of one kind; the others are only counted


def worded(wording: Wording, section: str, says: str, values: Values) -> str:
    shown = (wording.amount(v / 100) if isinstance(v, int) else v for v in values)
    return wording.say(section, says, *shown)


def remarks(wording: Wording, found: Iterable[Remark]) -> list[Assumption]:
    return [
        Assumption(code=says, documents=0, detail=worded(wording, "assumption", says, values))
        for says, values in dict.fromkeys(found)
    ]


def causes(account: Account) -> list[Cause]:
    """One for each hold that can be dismissed, and one for each kind of those that cannot."""
    groups: dict[tuple[str, str, str], list[Hold]] = {}
    for hold in dict.fromkeys(account.books.holds):
        groups.setdefault((hold.code, hold.says, hold.id), []).append(hold)
    return [_cause(account.view.wording, group) for group in groups.values()]


def _cause(wording: Wording, group: list[Hold]) -> Cause:
    words = [worded(wording, "hold", hold.says, hold.values) for hold in group[:_WORDED]]
    if len(group) > _WORDED:
        words.append(wording.say("hold", "more", len(group) - _WORDED))
    triggers = [Trigger(hold.id, hold.day) for hold in group if hold.id]
    return Cause(group[0].code, "held", len(group), lambda: triggers, " ".join(words))
