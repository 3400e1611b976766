"""Closed quarters: what turns up late, and what has changed since."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from facturas.books.entry import BLANK, TO_REVIEW, UNDATED, Entry
from facturas.books.totals import totals_of
from facturas.domain.periods import Quarter

_YEARS_TO_DEDUCT = 4  # LIVA 99.Tres


@dataclass(frozen=True, slots=True)
class ClosedQuarter:
    number: int
    taxpayer: str
    quarter: Quarter
    folders: tuple[bytes, ...]
    at: str
    who: str


@dataclass(frozen=True, slots=True)
class Change:
    kind: Literal["added", "changed", "removed"]
    entry: Entry
    effect: int  # on the quarter's result


def move_to_counting_day(
    entry: Entry, closed: Collection[Quarter], filed_on: str | None, seen: bool
) -> Entry:
    """The entry on the day on which it counts.

    `filed_on` is its day in a closed quarter that counted it; `seen` says that one left it out.
    """
    if filed_on:  # whatever it says now, it must not be declared a second time
        return entry if filed_on == entry.day else entry._replace(day=filed_on, own_day=entry.day)
    if entry.day in (BLANK, UNDATED):
        return entry
    quarter = Quarter.of_text(entry.day)
    movable = not entry.code or (entry.code in TO_REVIEW and not seen)
    if entry.side != "received":
        return entry
    if quarter in closed and movable:
        while quarter in closed:
            quarter = quarter.plus(1)
        entry = entry._replace(day=str(quarter.first), own_day=entry.day).noting("late")
    accrued = entry.operation_date or entry.issue_date or entry.day
    if not entry.code and entry.day > f"{int(accrued[:4]) + _YEARS_TO_DEDUCT}{accrued[4:]}":
        return entry._replace(code="expired")
    return entry


def move_to_own_day(entry: Entry) -> Entry:
    """The entry as it would be with no quarter closed."""
    if not entry.own_day:
        return entry
    entry = entry._replace(
        day=entry.own_day,
        own_day="",
        code="" if entry.code == "expired" else entry.code,
        notes=" ".join(note for note in entry.notes.split() if note != "late"),
    )
    return move_to_counting_day(entry, (), None, False)


def changes(frozen: Iterable[Entry], live: Iterable[Entry]) -> list[Change]:
    """Today's counted entries against those that were filed. A move or a copy is no change."""
    filed = {entry.key: entry for entry in frozen}
    keys = {entry.document: entry.key for entry in filed.values()}
    found, unmatched = [], []
    for entry in live:
        if (before := filed.pop(entry.key, None)) is None:
            unmatched.append(entry)
        elif _substance(before) != _substance(entry):
            found.append(Change("changed", entry, _net(entry) - _net(before)))
    for entry in unmatched:  # read again, under another number perhaps
        before = filed.pop(keys.get(entry.document, ""), None)
        found.append(Change("changed" if before else "added", entry, _net(entry) - _net(before)))
    found += [Change("removed", entry, -_net(entry)) for entry in filed.values()]
    return sorted(found, key=lambda change: change.entry.place)


def _substance(entry: Entry) -> tuple[object, ...]:
    return (
        *(entry.side, entry.lines, entry.deductible, entry.regime, entry.irpf, entry.rent),
        *(entry.counterparty, entry.issue_date, entry.operation_date),
    )


def _net(entry: Entry | None) -> int:
    return totals_of([entry]).net if entry else 0
