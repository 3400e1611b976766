"""What waits for a person, and how much IVA hangs on it."""

from facturas.books.entry import TO_REVIEW, Entry
from facturas.domain import rates
from facturas.domain.money import WHOLE, percent_of

QUEUED = TO_REVIEW | {"unsupported"}
NOT_IN_EUROS = "not_in_euros"  # a note on an entry that waits for another reason too
_UNKNOWN = 2**50  # above any amount


def at_stake(entry: Entry) -> int:
    """The IVA that it shows. Where IVA is due but not shown, an estimate at the general rate."""
    if entry.vat:
        return abs(entry.vat)
    # An import, or a foreign purchase that will be self-assessed. No exchange rate is known.
    if entry.code in ("customs", "currency") or entry.has(NOT_IN_EUROS):
        return abs(percent_of(entry.base or entry.total or 0, rates.GENERAL_IVA))
    if not entry.lines:  # only its total was made out, with any IVA inside
        return abs(entry.total or 0) * rates.GENERAL_IVA // (WHOLE + rates.GENERAL_IVA)
    return 0


def urgency(entry: Entry) -> int:
    """The queue's order. A customs document with no amounts comes first: an import is seldom small."""
    return at_stake(entry) or (_UNKNOWN if entry.code == "customs" else 0)


def known_stake(urgency: int) -> int:
    return 0 if urgency == _UNKNOWN else urgency
