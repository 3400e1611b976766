"""One taxpayer's books for a period: today's entries, or those frozen when a quarter was closed."""

from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from facturas.books import profile, prorrata
from facturas.books.closing import Change, ClosedQuarter, changes, move_to_own_day
from facturas.books.entry import UNDATED, Entry
from facturas.books.facts import Fact
from facturas.books.remarks import Hold, Remark
from facturas.books.settle import Settled, settle
from facturas.books.totals import totals_of
from facturas.domain.periods import Period, Quarter, year_period
from facturas.store import entries, receipts
from facturas.store.filed import closes_in_view, kept_outside_303, put_filed
from facturas.store.journal import Journal
from facturas.store.prorrata import doubts_on, with_originals_prorrata, year_end_of
from facturas.store.scope import Scope


@dataclass(slots=True)
class Books:
    settled: Settled
    misfiled: list[Entry]
    closed_quarters: list[ClosedQuarter] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    dated: int = 0  # the taxpayer's entries with a date in the period, counted or not
    adjustments: dict[int, int] = field(default_factory=dict)  # box 44 of each year that ends in it
    year_ends: dict[int, prorrata.YearEnd] = field(default_factory=dict)  # as they stand today
    remarks: list[Remark] = field(default_factory=list)
    holds: list[Hold] = field(default_factory=list)
    # What stood outside the 303 at a close, and is now in no file that the answer sees.
    kept: list[Entry] = field(default_factory=list)

    @property
    def adjustment(self) -> int:
        return sum(self.adjustments.values())

    @property
    def net(self) -> int:
        """Box 46."""
        return totals_of(self.settled.counted).net - self.adjustment


def live_books(
    db: Connection, journal: Journal, scope: Scope, taxpayer: str, period: Period
) -> Books:
    """Today's entries, whatever was filed."""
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
    own = [entry for entry in found if entry.side != "misfiled"]
    own = receipts.counted_once(db, scope, taxpayer, own)
    related = entries.related(db, scope, taxpayer, period, own)
    related = list(map(move_to_own_day, related)) if hidden else related
    settled = settle(own, related)
    settled.counted = with_originals_prorrata(db, journal, scope, taxpayer, settled.counted)
    return Books(
        settled,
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
    return as_filed(db, journal, scope, period, open_books(db, journal, scope, taxpayer, period))


def open_books(
    db: Connection,
    journal: Journal,
    scope: Scope,
    taxpayer: str,
    period: Period,
    facts: list[Fact] | None = None,
) -> Books:
    """What a return would hold today: the live entries, with the year's end of the prorrata.

    `facts` are those of the profile, if not the ones in force.
    """
    books = live_books(db, journal, scope, taxpayer, period)
    facts = journal.facts(profile.KIND, taxpayer) if facts is None else facts
    if not facts:
        return books
    closed = {each.quarter for each in books.closed_quarters}
    open_years = {quarter.year for quarter in Quarter.within(period) if quarter not in closed}
    years = {period.last.year}
    if period.first.year < period.last.year:  # an export may ask about all time
        years = {int(entry.day[:4]) for entry in books.settled.counted}
    for year in sorted(years):
        if not prorrata.applies(said := profile.profile_in(facts, year)):
            continue
        last = prorrata.last_period(year, said)
        if year in open_years:
            books.holds += doubts_on(journal, taxpayer, year, facts)
            if period.first < last.first:
                percentage = prorrata.as_text(prorrata.provisional(said))
                books.remarks.append(Remark("prorrata", (percentage, str(year))))
        if period.last < last.first:
            continue
        end = books.year_ends[year] = _year_end(db, journal, scope, taxpayer, year, said)
        books.settled.counted = prorrata.at_percentage(books.settled.counted, last, end.percentage)
        if Quarter(year, 4) not in closed:
            books.holds += end.holds
            books.remarks += end.remarks
        if period.first <= last.first and last.last <= period.last and end.adjustment:
            books.adjustments[year] = end.adjustment
    return books


def _year_end(
    db: Connection, journal: Journal, scope: Scope, taxpayer: str, year: int, said: profile.Profile
) -> prorrata.YearEnd:
    def filed_in(period: Period) -> tuple[Settled, list[Change], list[ClosedQuarter]]:
        books = as_filed(
            db, journal, scope, period, live_books(db, journal, scope, taxpayer, period)
        )
        return books.settled, books.changes, books.closed_quarters

    today = live_books(db, journal, scope, taxpayer, year_period(year)).settled.counted
    return year_end_of(journal, taxpayer, year, said, today, filed_in)


def as_filed(db: Connection, journal: Journal, scope: Scope, period: Period, today: Books) -> Books:
    """With each closed quarter's entries in place of today's, which stay as they are."""
    if not today.closed_quarters:
        return today
    books = replace(
        today,
        settled=replace(today.settled),
        changes=[],
        kept=[],
        adjustments={**today.adjustments},
    )
    by_quarter: dict[tuple[str, str], list[Entry]] = {}
    outside: list[Entry] = []
    for closed in books.closed_quarters:
        span = closed.quarter.period
        days = str(max(span.first, period.first)), str(min(span.last, period.last))
        by_quarter.setdefault(days, []).extend(journal.frozen_entries(closed.number))
        stood = journal.entries_outside_303(closed.number)
        outside += [entry for entry in stood if days[0] <= entry.day <= days[1]]
        if closed.quarter.number == 4 and period.last >= span.last:
            books.adjustments.pop(closed.quarter.year, None)
            draft = journal.filed_draft(closed.number, "303")
            if draft and "44" in draft.boxes and period.first <= span.last.replace(day=1):
                books.adjustments[closed.quarter.year] = draft.boxes["44"]
    for (first, last), frozen in by_quarter.items():
        # Where two closes of one quarter are in view, an invoice in both counts once.
        filed = {entry.key: entry for entry in frozen if first <= entry.day <= last}
        live = [entry for entry in books.settled.counted if first <= entry.day <= last]
        books.changes += put_filed(
            db, journal, scope, books.settled, [*filed.values()], live, changes
        )
    if outside:
        counted = [entry for frozen in by_quarter.values() for entry in frozen]
        outside = [*{(entry.key, entry.document): entry for entry in outside}.values()]
        there = [*today.settled.counted, *today.settled.left_out]
        books.kept, removed = kept_outside_303(db, journal, scope, counted, outside, there)
        books.changes += [Change("removed", entry, 0) for entry in removed]
    return books


def live_withheld(db: Connection, scope: Scope, taxpayer: str, period: Period) -> Settled:
    """Today's entries by their day of payment, whichever quarter the IVA falls in."""
    paid = entries.withheld_in(db, scope, taxpayer, period)
    paid = receipts.counted_once(db, scope, taxpayer, paid)
    return settle(paid, entries.related(db, scope, taxpayer, period, paid))
