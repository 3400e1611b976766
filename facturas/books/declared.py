"""The figures of a return as it was filed, here or elsewhere."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from facturas.books.facts import Fact
from facturas.domain.periods import Period

KIND = "filed"  # of its facts, each named for a form and a period: `303 2026-Q3`
# A deduction raises these boxes of modelo 303, and lowers the results.
_DEDUCTIONS = ("29", "31", "33", "35", "37", "39", "41", "45")
_CREDITS, _RESULTS = ("72", "73"), ("46", "69", "71")


@dataclass(frozen=True, slots=True)
class Declared:
    """Amounts are in cents, and a box that counts people holds their number.

    A row of modelo 349 or 347 is a box here, under the id that its draft gives it.
    """

    form: str
    period: Period
    stated: Mapping[str, int] = field(default_factory=dict)  # what a person says was filed
    drafted: Mapping[str, int] = field(default_factory=dict)  # what a close recorded
    closed: bool = False  # a close of release 1.0.0 recorded no draft

    @property
    def boxes(self) -> dict[str, int]:
        """What she says was really filed wins, box by box."""
        return {**self.drafted, **self.stated}


def stated_in(facts: Iterable[Fact], form: str) -> dict[Period, dict[str, int]]:
    """From one taxpayer's facts, oldest first. A later one replaces only the boxes that it names."""
    found: dict[Period, dict[str, int]] = {}
    for fact in facts:
        if fact.value["form"] == form:
            period = Period(*(date.fromisoformat(fact.value[end]) for end in ("first", "last")))
            found.setdefault(period, {}).update(fact.value["boxes"])
    return found


def deducts_more_than_drafted(quarter: Sequence[Declared]) -> bool | None:
    """Of a closed quarter's 303, or its months'. None if no box that she gave can tell."""

    def excess(box: str) -> int:
        return sum(each.stated.get(box, 0) - each.drafted.get(box, 0) for each in quarter)

    given = {box for each in quarter for box in each.stated}
    if "45" in given:
        return excess("45") > 0
    signs = dict.fromkeys((*_DEDUCTIONS, *_CREDITS), 1) | dict.fromkeys(_RESULTS, -1)
    telling = given & signs.keys()
    return any(signs[box] * excess(box) > 0 for box in telling) if telling else None


def as_fact(
    taxpayer: str,
    form: str,
    period: Period,
    label: str,
    boxes: Mapping[str, int],
    shown: Mapping[str, float],
) -> Fact:
    days = {"first": str(period.first), "last": str(period.last)}
    value = {"form": form, **days, "boxes": dict(boxes)}
    return Fact(KIND, taxpayer, f"{form} {label}", value, {"boxes": dict(shown)})
