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
    folders: tuple[bytes, ...]  # those that were in scope when it was closed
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
    """Keeps a filed entry in its closed quarter, and moves a late purchase to the next open one.

    `filed_on` is the day on which a closed quarter counted this invoice, if one did.
    `seen` says that it was already there when a quarter was closed, counted or not.
    """
    if filed_on:  # even if its date has changed since, or it would be declared twice
        return entry if filed_on == entry.day else entry._replace(day=filed_on, own_day=entry.day)
    if entry.day in (BLANK, UNDATED):
        return entry
    quarter = Quarter.of_text(entry.day)
    # One that was already in doubt at the close stays there until it has been mended.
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
    for entry in unmatched:  # the same document may have been read again with another number
        before = filed.pop(keys.get(entry.document, ""), None)
        found.append(Change("changed" if before else "added", entry, _net(entry) - _net(before)))
    found += [Change("removed", entry, -_net(entry)) for entry in filed.values()]
    return sorted(found, key=lambda change: change.entry.place)


def _substance(entry: Entry) -> tuple[object, ...]:
    """What the returns depend on. A change in anything else is not reported."""
    return (
        *(entry.side, entry.lines, entry.deductible, entry.regime, entry.irpf, entry.rent),
        *(entry.counterparty, entry.issue_date, entry.operation_date),
    )


def _net(entry: Entry | None) -> int:
    return totals_of([entry]).net if entry else 0
