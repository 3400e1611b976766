"""The costs that were entered with no invoice. They are among the papers, so no IVA sum sees them."""

from datetime import date
from sqlite3 import Connection

from facturas.books import entered
from facturas.books.entry import UNDATED, Entry, Line
from facturas.books.repeated_costs import likely_invoices
from facturas.books.spending import why_not_summed
from facturas.domain.periods import Period, month_of
from facturas.store import entries
from facturas.store.journal import Journal
from facturas.store.periods import live_books
from facturas.store.scope import Scope


def entered_in(db: Connection, scope: Scope, taxpayer: str, period: Period) -> list[Entry]:
    """Each as a purchase with no tax."""
    where = f"""entries e INDEXED BY entries_papers WHERE code = 'paper' AND taxpayer = ?
        AND span BETWEEN ? AND ? AND {Scope((entered.ROOT,)).sql("+path")} AND {scope.sql("+path")}"""
    return [
        paper._replace(side="received", code="", day=day, lines=(Line(0, paper.total or 0, 0),))
        for paper in entries.select(db, where, taxpayer, str(period.first), str(period.last))
        if paper.category and (day := paper.issue_date)
    ]


def to_compare(
    db: Connection,
    journal: Journal,
    scope: Scope,
    taxpayer: str,
    period: Period,
    standing: list[Entry],
) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """The period's costs; those of other days, in the months that its purchases are dated in; and
    the invoices that may be theirs, in whichever period these count.
    """
    first, last = str(period.first), str(period.last)
    dates = [
        first,
        last,
        *(e.issue_date for e in standing if e.side == "received" and e.issue_date),
    ]
    start, end = (month_of(date.fromisoformat(day)) for day in (min(dates), max(dates)))
    if not (found := entered_in(db, scope, taxpayer, Period(start.first, end.last))):
        return [], [], []
    invoices = likely_invoices(found, standing)
    own = [cost for cost in found if first <= cost.day <= last]
    months = {(entry.issue_date or entry.day)[:7] for entry in (*own, *invoices)}
    others = [c for c in found if c.day[:7] in months and not first <= c.day <= last]
    near = entries.displaced(db, scope, taxpayer, str(start.first), str(end.last))
    for month in (month_of(date.fromisoformat(f"{each}-01")) for each in months):
        if month.first < period.first or period.last < month.last:
            near += entries.in_period(db, scope, taxpayer, month)
    days = {e.day for e in likely_invoices([*own, *others], near) if e.day != UNDATED}
    known = {entry.key for entry in invoices}
    for day in (date.fromisoformat(day) for day in days if not first <= day <= last):
        then = live_books(db, journal, scope, taxpayer, Period(day, day)).settled
        sound = (e for e in (*then.counted, *then.left_out) if not why_not_summed(e))
        invoices += [e for e in sound if e.key not in known and e.day != UNDATED]
    return own, others, invoices
