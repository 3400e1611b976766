"""Modelos 190 and 180 against the year's 111s and 115s as they were filed.

For each box, the differences add up to what the yearly form holds less what was filed.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Difference, Draft, Filing
from facturas.books.returns.payroll import Wages
from facturas.domain.periods import Period, filing_periods, is_month, name_of


class Boxes(NamedTuple):
    """Those of the period's return."""

    form: str
    paid: str
    withheld: str
    totals: tuple[str, ...]  # each holds all that was withheld; the first that was given is used
    wages: tuple[str, ...] = ()  # paid and withheld
    others: tuple[str, ...] = ()  # withheld on what no draft covers, such as prizes


BOXES_111 = Boxes(
    "111", "08", "09", ("28", "30"), ("02", "03"), ("06", "12", "15", "18", "21", "24", "27")
)
BOXES_115 = Boxes("115", "02", "03", ("03", "05"))
_SEEMS_NOT_FILED = "withheld_seems_not_filed"
_UNEXPLAINED = (
    _SEEMS_NOT_FILED,
    "withheld_filed_otherwise",
    "filed_on_other_income",
    "wages_differ",
)


def square(draft: Draft, filing: Filing, boxes: Boxes, wages: Wages | None = None) -> None:
    """Adds the differences to a yearly draft, and holds it back for those that no close explains."""
    history, found = filing.history, list[Difference]()
    stated, since = history.stated(boxes.form), filing.profile.since or ""
    filed_wages, unfiled = dict.fromkeys(boxes.wages, 0), []
    for period in _periods(filing.period, stated):
        then, said = history.draft(boxes.form, period), stated.get(period, {})
        filed = {**then.boxes, **said}
        days = str(period.first), str(period.last)
        now = [e for e, _ in draft.shares if days[0] <= (e.withheld_on or "") <= days[1]]
        before = [entry for entry, share in then.shares if boxes.paid in share]
        for box, amount in ((boxes.paid, "irpf_base"), (boxes.withheld, "irpf")):
            found += _by_document(name_of(period), box, amount, before, now, filed.get(box, 0))
        found += _beyond_the_drafted_boxes(name_of(period), boxes, said, filed)
        for box in boxes.wages:
            filed_wages[box] += filed.get(box, 0)
        if said or history.is_closed(period):
            continue
        if days[1] < since:
            option = f"--{'month' if is_month(period) else 'quarter'} {name_of(period)}"
            command = f"facturas filed {boxes.form} --own-tax-id {filing.taxpayer} {option}"
            values = boxes.form, name_of(period), command, boxes.paid, boxes.withheld
            id = f"filed:{boxes.form}:{name_of(period)}"
            draft.holds.append(Hold("data", "withholding_filed_elsewhere", values, id))
        elif any(filed.values()):
            unfiled.append(name_of(period))
    if wages is not None:
        ours = sum(pay.gross for pay in wages.paid), sum(pay.withheld for pay in wages.paid)
        found += [
            Difference(name_of(filing.period), box, total - filed, "wages_differ", (total, filed))
            for (box, filed), total in zip(filed_wages.items(), ours, strict=True)
            if total != filed
        ]
    draft.differences[:0] = found
    if unfiled:
        draft.remarks.append(Remark("squared_with_drafts", (boxes.form, ", ".join(unfiled))))
    draft.holds += _holds(found, filing, boxes, asks_for_wages=bool(wages and wages.holds))


def _periods(year: Period, stated: Mapping[Period, object]) -> Iterator[Period]:
    """A quarter goes by its months if it was filed so."""
    months = filing_periods(year.first.year, monthly=True)
    for quarter in filing_periods(year.first.year, monthly=False):
        own = [month for month in months if quarter.first <= month.first <= quarter.last]
        yield from own if any(month in stated for month in own) else [quarter]


def _by_document(
    period: str, box: str, amount: str, before: Sequence[Entry], now: Sequence[Entry], filed: int
) -> Iterator[Difference]:
    """`before` are those of the period's draft, which is frozen if its quarter is closed."""
    if sum(getattr(entry, amount) for entry in now) == filed:
        return
    left = {entry.key: entry for entry in before}
    keys = {entry.document: entry.key for entry in before}  # it may have been renumbered
    for entry in now:
        was = left.pop(entry.key, None) or left.pop(keys.get(entry.document, ""), None)
        if change := getattr(entry, amount) - (getattr(was, amount) if was else 0):
            says = "withheld_changed" if was else "withheld_not_filed"
            yield Difference(period, box, change, says, entry=entry)
    for entry in left.values():
        yield Difference(period, box, -getattr(entry, amount), "withheld_gone", entry=entry)
    drafted = sum(getattr(entry, amount) for entry in before)
    alike = [entry for entry in before if getattr(entry, amount) == drafted - filed]
    if drafted != filed and len(alike) == 1:  # two with that amount would make it a guess
        yield Difference(period, box, drafted - filed, _SEEMS_NOT_FILED, entry=alike[0])
    elif drafted != filed:
        yield Difference(period, box, drafted - filed, "withheld_filed_otherwise", (drafted, filed))


def _beyond_the_drafted_boxes(
    period: str, boxes: Boxes, said: Mapping[str, int], filed: Mapping[str, int]
) -> Iterator[Difference]:
    for box in boxes.others:
        if said.get(box):
            yield Difference(period, box, -said[box], "filed_on_other_income")
    parts = sum(filed.get(box, 0) for box in (boxes.withheld, *boxes.wages[1:], *boxes.others))
    for box in [box for box in boxes.totals if box in said][:1]:
        if said[box] != parts:
            yield Difference(
                period, box, parts - said[box], "withheld_filed_otherwise", (parts, said[box])
            )


def _holds(
    found: Sequence[Difference], filing: Filing, boxes: Boxes, asks_for_wages: bool
) -> Iterator[Hold]:
    """Slips that cancel out over the year hold nothing back. A new figure is asked about again."""
    sums: dict[str, int] = {}
    for difference in found:
        if difference.says in _UNEXPLAINED and not (
            difference.says == "wages_differ" and asks_for_wages
        ):
            sums[difference.box] = sums.get(difference.box, 0) + difference.amount
    sums = {box: cents for box, cents in sorted(sums.items()) if cents}
    year = name_of(filing.period)
    if wages := {box: sums.pop(box) for box in boxes.wages if box in sums}:
        command = f"facturas payroll --own-tax-id {filing.taxpayer} --year {year}"
        yield Hold("data", "wages_not_squared", (command,), f"wages:{wages}")
    if sums:
        explained = all(d.entry for d in found if d.says in _UNEXPLAINED and d.box in sums)
        says = "withholding_lacks" if explained else "withholding_not_squared"
        values = boxes.form, ", ".join(sums), filing.taxpayer, year
        yield Hold("data", says, values, f"squared:{boxes.form}:{sums}")
