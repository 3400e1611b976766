"""Closed quarters: what turns up late, and what has changed since."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from facturas.books.entry import BLANK, TO_REVIEW, UNDATED, Entry, Line
from facturas.books.returns import Draft
from facturas.books.totals import totals_of
from facturas.domain.periods import Quarter

_YEARS_TO_DEDUCT = 4  # LIVA 99.Tres
FILED_RANK = -100  # added to a filed copy's rank, which puts it below zero and before all others
_NOTES = ("late", "pending_at_close")  # that a close puts on a purchase which it moves
# A line's later fields are missing from the quarters that release 1.0.0 closed.
_FIRST_FIELDS = Line._fields.index("self_assessed") + 1


@dataclass(frozen=True, slots=True)
class ClosedQuarter:
    number: int
    taxpayer: str
    quarter: Quarter
    folders: tuple[bytes, ...]  # those that held the taxpayer's documents when it was closed
    at: str
    who: str
    reopened: str = ""  # when and by whom; empty while it stands


@dataclass(frozen=True, slots=True)
class FiledReturn:
    draft: Draft
    entries: list[Entry] | None = None  # None if it was drafted from the quarter's IVA entries


@dataclass(frozen=True, slots=True)
class Change:
    kind: Literal["added", "changed", "removed"]
    entry: Entry
    effect: int  # on the return's result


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
    # Deducting may wait, but self-assessed IVA is also owed, in the quarter in which it accrued.
    movable = movable and not any(line.self_assessed for line in entry.lines)
    if quarter in closed and movable:
        while quarter in closed:
            quarter = quarter.plus(1)
        entry = entry._replace(day=str(quarter.first), own_day=entry.day).noting("late")
        if seen:  # the return may have been filed elsewhere, with it
            entry = entry.noting("pending_at_close")
    accrued = entry.operation_date or entry.issue_date or entry.day
    if not entry.code and entry.day > f"{int(accrued[:4]) + _YEARS_TO_DEDUCT}{accrued[4:]}":
        return entry._replace(code="expired")
    return entry


def reuses_number(entry: Entry, filed: Entry) -> bool:
    """Another file with a filed invoice's key is a new invoice if its date and quarter are others."""
    if entry.issue_date == filed.issue_date or entry.day in (BLANK, UNDATED):
        return False
    days = filed.day, filed.own_day or filed.day
    return Quarter.of_text(entry.day) not in map(Quarter.of_text, days)


def move_to_own_day(entry: Entry) -> Entry:
    """The entry as it would be with no quarter closed."""
    if not entry.own_day:
        return entry
    entry = entry._replace(
        day=entry.own_day,
        own_day="",
        code="" if entry.code == "expired" else entry.code,
        notes=" ".join(note for note in entry.notes.split() if note not in _NOTES),
    )
    return move_to_counting_day(entry, (), None, False)


def changes(frozen: Iterable[Entry], live: Iterable[Entry]) -> list[Change]:
    """Today's counted entries against those that were filed. A move or a copy is no change."""
    return _compared(frozen, live, _substance, _net)


def withholding_changes(frozen: Iterable[Entry], live: Iterable[Entry]) -> list[Change]:
    return _compared(
        frozen, live, lambda e: (e.counterparty, e.irpf_base, e.irpf), lambda e: e.irpf if e else 0
    )


def _compared(
    frozen: Iterable[Entry],
    live: Iterable[Entry],
    substance: Callable[[Entry], object],
    amount: Callable[[Entry | None], int],
) -> list[Change]:
    filed = {entry.key: entry for entry in frozen}
    keys = {entry.document: entry.key for entry in filed.values()}
    found, unmatched = [], []
    for entry in live:
        if (before := filed.pop(entry.key, None)) is None:
            unmatched.append(entry)
        elif substance(before) != substance(entry):
            found.append(Change("changed", entry, amount(entry) - amount(before)))
    for entry in unmatched:  # the same document may have been read again with another number
        before = filed.pop(keys.get(entry.document, ""), None)
        effect = amount(entry) - amount(before)
        found.append(Change("changed" if before else "added", entry, effect))
    found += [Change("removed", entry, -amount(entry)) for entry in filed.values()]
    return sorted(found, key=lambda change: change.entry.place)


def _substance(entry: Entry) -> tuple[object, ...]:
    """What the returns depend on. A change in anything else is not reported."""
    lines = [line[:_FIRST_FIELDS] for line in entry.lines]
    return (
        *(entry.side, lines, entry.deductible, entry.regime, entry.irpf, entry.rent),
        *(entry.counterparty, entry.issue_date, entry.operation_date),
        *(entry.capital_good, entry.vat and entry.prorrata),
    )


def _net(entry: Entry | None) -> int:
    return totals_of([entry]).net if entry else 0
