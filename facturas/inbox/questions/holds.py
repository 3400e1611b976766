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
    if says == "earlier":  # a period, and the codes of its blockers
        period, codes = map(str, values)
        return wording.say(section, says, period, ", ".join(map(wording.code, codes.split(", "))))
    return wording.say(section, says, *shown)


def _advice(wording: Wording, section: str, says: str, values: Values, taxpayer: str) -> str:
    """The books word a command without knowing whose they are."""
    return worded(wording, section, says, values).replace("profile ID ", f"profile {taxpayer} ")


def remarks(wording: Wording, found: Iterable[Remark], taxpayer: str = "ID") -> list[Assumption]:
    return [
        Assumption(
            code=says, documents=0, detail=_advice(wording, "assumption", says, values, taxpayer)
        )
        for says, values in dict.fromkeys(found)
    ]


def causes(account: Account, found: Iterable[Hold]) -> list[Cause]:
    """One for each hold that can be dismissed, and one for each kind of those that cannot."""
    groups: dict[tuple[str, str, str], list[Hold]] = {}
    for hold in dict.fromkeys(found):
        groups.setdefault((hold.code, hold.says, hold.id), []).append(hold)
    return [_cause(account, group) for group in groups.values()]


def _cause(account: Account, group: list[Hold]) -> Cause:
    wording, taxpayer = account.view.wording, account.taxpayer
    words = [_advice(wording, "hold", h.says, h.values, taxpayer) for h in group[:_WORDED]]
    if len(group) > _WORDED:
        words.append(wording.say("hold", "more", len(group) - _WORDED))
    triggers = [Trigger(hold.id, hold.day) for hold in group if hold.id]
    subjects = tuple((hold.says, hold.values) for hold in group[:_WORDED])
    found = triggers.copy if triggers else tuple
    return Cause(group[0].code, "held", len(group), found, " ".join(words), subjects)
