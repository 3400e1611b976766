"""What other periods' documents change in a period's expenses, though not in its IVA."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from sqlite3 import Connection

from facturas.books import accrual, categorising, swaps
from facturas.books.entry import TO_REVIEW, UNDATED, Entry
from facturas.books.kept import FILE_GONE
from facturas.books.settle import Settled, settle
from facturas.books.spending import why_not_summed
from facturas.books.swaps import Swap
from facturas.domain.periods import Period
from facturas.store import entries, missing
from facturas.store.journal import Journal
from facturas.store.originals import corrected_by
from facturas.store.periods import live_books
from facturas.store.scope import Scope


def swaps_around(
    db: Connection, scope: Scope, taxpayer: str, period: Period, kept: Sequence[Entry] = ()
) -> list[Swap]:
    """All whose ticket or invoice is of the period, and some others.

    `kept` are the documents that only a close still has: a ticket is often thrown away for its invoice.
    """
    reach = timedelta(swaps.SWAP_DAYS)
    around = Period(period.first - reach, period.last + reach)
    query = f"""SELECT counterparty FROM entries INDEXED BY entries_bought
        WHERE side != 'issued' AND taxpayer = ? AND day BETWEEN ? AND ? GROUP BY counterparty
        HAVING max(code IN {swaps.CODES}) AND NOT min(code IN {swaps.CODES})"""
    found = db.execute(query, (taxpayer, str(around.first), str(around.last)))
    kept = [entry for entry in kept if entry.side == "received"]
    if not (sellers := {*(seller for (seller,) in found), *(e.counterparty for e in kept)} - {""}):
        return []
    bought = missing.bought_from(db, scope, taxpayer, around, sellers)
    settled = settle(entry for entry in bought if entry.side == "received")
    tickets = [entry for entry in (*settled.left_out, *kept) if entry.code in swaps.CODES]
    return swaps.swaps_among(tickets, [*settled.sound, *kept])


def with_swaps(
    db: Connection, scope: Scope, taxpayer: str, period: Period, left_out: list[Entry]
) -> list[Entry]:
    """The same entries, with each replaced ticket marked."""
    if not any(entry.code in swaps.CODES for entry in left_out):
        return left_out
    kept = [entry for entry in left_out if entry.has(FILE_GONE)]
    return swaps.marked(left_out, swaps_around(db, scope, taxpayer, period, kept))


def booked_in_later_years(
    db: Connection, journal: Journal, scope: Scope, taxpayer: str, period: Period
) -> Settled:
    """The period's purchases whose IVA counts in a later year, each on its own date."""
    first, last = str(period.first), str(period.last)

    def wanted(found: Iterable[Entry]) -> list[Entry]:
        late = filter(accrual.is_of_earlier_year, found)
        return [e for e in late if first <= (e.issue_date or "") <= last < e.day]

    displaced = wanted(entries.displaced(db, scope, taxpayer, first, last))
    if not (days := sorted(date.fromisoformat(entry.day) for entry in displaced)):
        return Settled()
    later = live_books(db, journal, scope, taxpayer, Period(days[0], days[-1])).settled
    counted, left_out = (
        list(map(accrual.in_its_own_year, wanted(each))) for each in (later.counted, later.left_out)
    )
    return Settled(counted, left_out, later.copies)


def booked_later(db: Connection, scope: Scope, taxpayer: str, period: Period) -> set[str]:
    """The keys of the purchases dated in the period that count, or wait, in a later one."""
    first, last = str(period.first), str(period.last)
    found = entries.displaced(db, scope, taxpayer, first, last)
    return {
        entry.key
        for entry in found
        if entry.side == "received" and entry.day > last and entry.day != UNDATED
        if entry.code in TO_REVIEW or not why_not_summed(entry)
    }


def like_their_originals(
    db: Connection, journal: Journal, scope: Scope, found: list[Entry]
) -> list[Entry]:
    """The same entries, each correction with its original's category and share for income tax."""
    if not (originals := corrected_by(db, scope, [e for e in found if e.is_correction])):
        return found

    def like_its_original(entry: Entry) -> Entry:
        decisions = (journal.decision(int(number)) for number in entry.decisions.split())
        return categorising.like_original(entry, originals[entry.key], filter(None, decisions))

    return [like_its_original(e) if e.key in originals else e for e in found]
