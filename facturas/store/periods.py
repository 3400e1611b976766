"""One taxpayer's books for a period: today's entries, or those frozen when a quarter was closed."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from sqlite3 import Connection

from facturas.books.closing import Change, ClosedQuarter, changes, move_to_own_day
from facturas.books.entry import UNDATED, Entry
from facturas.books.settle import Settled, settle
from facturas.domain.periods import Period
from facturas.store import entries
from facturas.store.journal import Journal
from facturas.store.scope import Scope


@dataclass(slots=True)
class Books:
    settled: Settled
    misfiled: list[Entry]
    closed_quarters: list[ClosedQuarter] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    dated: int = 0  # the taxpayer's entries with a date in the period, counted or not


def _are_visible(journal: Journal, scope: Scope, closed_quarters: list[ClosedQuarter]) -> bool:
    """A taxpayer files once, so a close applies in all its folders, and in a renamed one."""
    folders = {folder for closed in closed_quarters for folder in closed.folders}
    if any(map(scope.touches, folders)):
        return True
    client = journal.clients().get(closed_quarters[0].taxpayer)
    return any(map(scope.touches, client.folders if client else ())) or _are_gone(folders)


def _are_gone(folders: Iterable[bytes]) -> bool:
    return not any(map(os.path.isdir, folders))


def live_books(
    db: Connection,
    journal: Journal,
    scope: Scope,
    taxpayer: str,
    period: Period,
    edit: Callable[[list[Entry], bool], list[Entry]] | None = None,
) -> Books:
    """Today's entries, whatever was filed.

    For a dry run, `edit` replaces entries. It is called with those of the period and True, and
    then with the related ones from other periods and False.
    """
    found = entries.in_period(db, scope, taxpayer, period)
    undated = len([e for e in found if e.day == UNDATED and e.side != "misfiled"])
    closed_quarters = journal.closed_quarters_of(taxpayer)
    # Entries are stored where closed quarters have moved them, which an unrelated folder must not see.
    if hidden := closed_quarters and not _are_visible(journal, scope, closed_quarters):
        days = str(period.first), str(period.last)
        moved = map(move_to_own_day, entries.moved(db, scope, taxpayer))
        found = [e for e in found if not e.own_day]
        found += [e for e in moved if days[0] <= e.day <= days[1] or e.day == UNDATED]
    found = edit(found, True) if edit else found
    own = [entry for entry in found if entry.side != "misfiled"]
    related = entries.related(db, scope, taxpayer, period, own)
    related = list(map(move_to_own_day, related)) if hidden else related
    return Books(
        settle(own, edit(related, False) if edit else related),
        [entry for entry in found if entry.side == "misfiled"] if len(own) < len(found) else [],
        [
            closed
            for closed in (() if hidden else closed_quarters)
            if closed.quarter.first <= period.last and period.first <= closed.quarter.period.last
        ],
        dated=len(own) - undated,
    )


def books_of(
    db: Connection, journal: Journal, scope: Scope, taxpayer: str, period: Period
) -> Books:
    books = live_books(db, journal, scope, taxpayer, period)
    by_quarter: dict[tuple[str, str], list[Entry]] = {}
    for closed in books.closed_quarters:
        span = closed.quarter.period
        days = str(max(span.first, period.first)), str(min(span.last, period.last))
        by_quarter.setdefault(days, []).extend(journal.frozen_entries(closed.number))
    for (first, last), frozen in by_quarter.items():
        _freeze(
            books, scope, first, last, [entry for entry in frozen if first <= entry.day <= last]
        )
    return books


def _freeze(books: Books, scope: Scope, first: str, last: str, frozen: list[Entry]) -> None:
    """Replaces today's entries with the filed ones. Differences are listed as changes, not counted."""
    settled = books.settled
    live = [entry for entry in settled.counted if first <= entry.day <= last]
    now = {key: e for e in (*settled.left_out, *live) for key in (e.key, e.document)}
    kept = {}
    # If the closed folders are gone and at least half of the filed entries are here, the folder
    # was renamed. The filed entries that are missing then still belong to it.
    renamed = 2 * sum(entry.key in now for entry in frozen) >= len(frozen) and all(
        not any(map(scope.touches, c.folders)) and _are_gone(c.folders)
        for c in books.closed_quarters
    )
    for entry in frozen:
        if copy := now.get(entry.key) or now.get(entry.document):  # it may have moved since
            kept[entry.key] = entry._replace(path=copy.path, ordinal=copy.ordinal, part=copy.part)
        elif renamed or scope.holds(entry.path):
            kept[entry.key] = entry
    found = changes(kept.values(), live)
    books.changes += found
    places = {entry.place for entry in kept.values()}
    settled.counted = [e for e in settled.counted if not first <= e.day <= last] + list(
        kept.values()
    )
    settled.left_out = [entry for entry in settled.left_out if entry.place not in places]
    settled.left_out += [c.entry._replace(code="after_close") for c in found if c.kind == "added"]
