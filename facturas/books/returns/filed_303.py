"""A 303 as a person says that it was filed. She may have typed only some of its boxes."""

from collections.abc import Collection, Mapping
from datetime import date, timedelta

from facturas.books.profile import Profile
from facturas.domain.periods import Period, filing_period

# The boxes of tax that 27 and 45 sum. Drafts leave some of them empty.
ACCRUED = ("152", "167", "03", "155", "06", "09", "11", "13", "15", "158", "170", "18", "21", "24", "26")  # fmt: skip
DEDUCTIBLE = ("29", "31", "33", "35", "37", "39", "41", "42", "43", "44")
ROUNDING = 5  # cents: another program may round a box's total, and not each invoice
Boxes = Mapping[str, int]


def period_ending(day: date, profile: Profile, stated: Collection[Period]) -> Period:
    """The return that ends on a day. What was filed outweighs what the profile expects."""
    usual, other = (filing_period(day, m) for m in (profile.monthly, not profile.monthly))
    if usual not in stated and other in stated and other.last == day:
        return other
    return usual if usual.last == day else other


def periods_of(year: int, profile: Profile, stated: Collection[Period]) -> list[Period]:
    found, day = [], date(year, 12, 31)
    while day.year == year:
        found.append(period_ending(day, profile, stated))
        day = found[-1].first - timedelta(days=1)
    return found[::-1]


def _total(total: str, terms: Collection[str], stated: Boxes, closed: Boxes) -> int | None:
    if total in stated:
        return stated[total]
    boxes = {**closed, **stated}
    if closed or any(box in stated for box in terms):
        return sum(boxes.get(box, 0) for box in terms)
    return None


def deducted_in(stated: Boxes) -> int | None:
    """What its purchases gave, without the adjustment of capital goods."""
    total = totals_in(stated, {}).get("45")
    return None if total is None else total - stated.get("43", 0)


def totals_in(stated: Boxes, closed: Boxes) -> dict[str, int]:
    """Boxes 27, 45 and 46, as far as they follow from hers, and then from those of its close."""
    result = next((stated[box] for box in ("46", "64", "66") if box in stated), None)
    if result is not None or not {"71", "72", "73"}.isdisjoint(stated):
        closed = {}  # her result may be another, and nothing says in which box the two part
    accrued = _total("27", ACCRUED, stated, closed)
    deducted = _total("45", DEDUCTIBLE, stated, closed)
    if accrued is not None and deducted is not None:
        result = accrued - deducted if result is None else result
    elif result is not None and accrued is not None:
        deducted = accrued - result
    elif result is not None and deducted is not None:
        accrued = result + deducted
    totals = {"27": accrued, "45": deducted, "46": result}
    return {box: cents for box, cents in totals.items() if cents is not None}


def shows_trade(stated: Boxes) -> bool:
    """Whether the period had operations, and did not merely pass a credit on."""
    return any(totals_in(stated, {}).values()) or bool(stated.get("71"))


def result_in(stated: Boxes) -> int | None:
    """Box 71."""
    if "71" in stated:
        return stated["71"]
    return -(stated.get("72", 0) + stated.get("73", 0)) or stated.get("69")


def tells_credit_left(stated: Boxes) -> bool:
    """Whether box 87 follows with no earlier return. Who pays, or is refunded, keeps no credit."""
    return (
        "87" in stated or "110" in stated or (result_in(stated) or 0) > 0 or stated.get("73", 0) > 0
    )
