"""One taxpayer's books for a period: today's entries, or those frozen when a quarter was closed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from sqlite3 import Connection

from facturas.books.closing import Change, ClosedQuarter, changes, move_to_own_day
from facturas.books.entry import UNDATED, Entry
from facturas.books.remarks import Hold, Remark
from facturas.books.settle import Settled, settle
from facturas.books.totals import totals_of
from facturas.domain.periods import Period
from facturas.store import entries, receipts
from facturas.store.filed import closes_in_view, put_filed
from facturas.store.journal import Journal
from facturas.store.scope import Scope


@dataclass(slots=True)
class Books:
    settled: Settled
    misfiled: list[Entry]
    closed_quarters: list[ClosedQuarter] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    dated: int = 0  # the taxpayer's entries with a date in the period, counted or not
    adjustments: dict[int, int] = field(default_factory=dict)  # box 44 of each year that ends in it
    remarks: list[Remark] = field(default_factory=list)
    holds: list[Hold] = field(default_factory=list)

    @property
    def adjustment(self) -> int:
        return sum(self.adjustments.values())

    @property
    def net(self) -> int:
        """Box 46."""
        return totals_of(self.settled.counted).net - self.adjustment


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
    every_close = journal.closed_quarters_of(taxpayer)
    closed_quarters = closes_in_view(db, journal, scope, every_close)
    # Entries are stored where closed quarters have moved them, which an unrelated folder must not see.
    if hidden := every_close and not closed_quarters:
        days = str(period.first), str(period.last)
        moved = map(move_to_own_day, entries.moved(db, scope, taxpayer))
        found = [e for e in found if not e.own_day]
        found += [e for e in moved if days[0] <= e.day <= days[1] or e.day == UNDATED]
    found = edit(found, True) if edit else found
    own = [entry for entry in found if entry.side != "misfiled"]
    own = receipts.counted_once(db, scope, taxpayer, own)
    related = entries.related(db, scope, taxpayer, period, own)
    related = list(map(move_to_own_day, related)) if hidden else related
    return Books(
        settle(own, edit(related, False) if edit else related),
        [entry for entry in found if entry.side == "misfiled"] if len(own) < len(found) else [],
        [
            closed
            for closed in closed_quarters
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
        # Where two closes of one quarter are in view, an invoice in both counts once.
        filed = {entry.key: entry for entry in frozen if first <= entry.day <= last}
        live = [entry for entry in books.settled.counted if first <= entry.day <= last]
        books.changes += put_filed(
            db, journal, scope, books.settled, [*filed.values()], live, changes
        )
    return books


def live_withheld(db: Connection, scope: Scope, taxpayer: str, period: Period) -> Settled:
    """Today's entries by their day of payment, whichever quarter the IVA falls in."""
    paid = entries.withheld_in(db, scope, taxpayer, period)
    paid = receipts.counted_once(db, scope, taxpayer, paid)
    return settle(paid, entries.related(db, scope, taxpayer, period, paid))
