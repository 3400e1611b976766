"""One taxpayer's books for a period: today's entries, or those frozen when a quarter was closed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from sqlite3 import Connection

from facturas.books.closing import Change, Closing, changes
from facturas.books.entry import Entry
from facturas.books.settle import Settled, settle
from facturas.domain.periods import Period
from facturas.store import entries
from facturas.store.journal import Journal
from facturas.store.scope import Scope


@dataclass(slots=True)
class Books:
    settled: Settled
    misfiled: list[Entry]
    closings: list[Closing] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


def live_books(
    db: Connection,
    scope: Scope,
    taxpayer: str,
    period: Period,
    edit: Callable[[list[Entry], bool], list[Entry]] | None = None,
) -> Books:
    """`edit` shows what the books would be with other entries: those of the period, then the rest."""
    found = entries.in_period(db, scope, taxpayer, period)
    found = edit(found, True) if edit else found
    own = [entry for entry in found if entry.side != "misfiled"]
    related = entries.related(db, scope, taxpayer, period, own)
    settled = settle(own, edit(related, False) if edit else related)
    return Books(
        settled,
        [entry for entry in found if entry.side == "misfiled"] if len(own) < len(found) else [],
    )


def closings_in(journal: Journal, scope: Scope, taxpayer: str, period: Period) -> list[Closing]:
    return [
        closing
        for closing in journal.closings_of(taxpayer)
        if closing.quarter.first <= period.last
        and period.first <= closing.quarter.period.last
        and any(map(scope.touches, closing.folders))
    ]


def books_of(
    db: Connection, journal: Journal, scope: Scope, taxpayer: str, period: Period
) -> Books:
    books = live_books(db, scope, taxpayer, period)
    books.closings = closings_in(journal, scope, taxpayer, period)
    by_quarter: dict[tuple[str, str], list[Entry]] = {}
    for closing in books.closings:
        span = closing.quarter.period
        days = str(max(span.first, period.first)), str(min(span.last, period.last))
        by_quarter.setdefault(days, []).extend(journal.frozen_entries(closing.number))
    for (first, last), frozen in by_quarter.items():
        _freeze(
            books, scope, first, last, [entry for entry in frozen if first <= entry.day <= last]
        )
    return books


def _freeze(books: Books, scope: Scope, first: str, last: str, frozen: list[Entry]) -> None:
    """Puts the filed entries in the place of today's. What differs is a change, and does not count."""
    settled = books.settled
    live = [entry for entry in settled.counted if first <= entry.day <= last]
    now = {key: e for e in (*settled.left_out, *live) for key in (e.key, e.document)}
    kept = {}
    for entry in frozen:
        if copy := now.get(entry.key) or now.get(entry.document):  # it may have moved since
            kept[entry.key] = entry._replace(path=copy.path, ordinal=copy.ordinal, part=copy.part)
        elif scope.holds(entry.path):
            kept[entry.key] = entry
    found = changes(kept.values(), live)
    books.changes += found
    places = {entry.place for entry in kept.values()}
    settled.counted = [e for e in settled.counted if not first <= e.day <= last] + list(
        kept.values()
    )
    settled.left_out = [entry for entry in settled.left_out if entry.place not in places]
    settled.left_out += [c.entry._replace(code="after_close") for c in found if c.kind == "added"]
