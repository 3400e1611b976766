"""The cash-basis invoices that bear on a period, wherever they count."""

from collections.abc import Sequence
from datetime import date, timedelta
from sqlite3 import Connection

from facturas.books.cash_basis import UNPAID, accrual_day, last_day
from facturas.books.entry import Entry
from facturas.books.settle import Settled, settle
from facturas.domain.periods import Period
from facturas.store import entries
from facturas.store.scope import Scope


def unpaid_in(db: Connection, scope: Scope, taxpayer: str, period: Period) -> list[Entry]:
    """Each once, and none that a closed quarter has declared."""
    where = f"""entries e INDEXED BY entries_schemes WHERE schemes IS NOT NULL AND taxpayer = ?
        AND schemes = ? AND day BETWEEN ? AND ? AND {scope.sql("+path")}"""
    found = entries.select(db, where, taxpayer, UNPAID, str(period.first), str(period.last))
    left_out = _settled(db, scope, taxpayer, period, found).left_out
    return [entry for entry in left_out if entry.code == UNPAID and entry.rank >= 0]


def unpaid_before(db: Connection, scope: Scope, taxpayer: str, period: Period) -> list[Entry]:
    """Those of earlier periods that can still count in this one."""
    if period.first.year < 3:  # an export may ask about all time
        return []
    earlier = Period(date(period.first.year - 1, 1, 1), period.first - timedelta(days=1))
    found = unpaid_in(db, scope, taxpayer, earlier)
    return [e for e in found if e.vat and e.deductible and last_day(e) >= str(period.first)]


def paid_outside(db: Connection, scope: Scope, taxpayer: str, period: Period) -> list[Entry]:
    """Those that accrued in the period by the general rule, and were paid in another."""
    first, last = str(period.first), str(period.last)
    near = f"{period.first.year - 1:04}", f"{min(period.last.year + 2, 9999)}"
    found = [
        entry
        for entry in entries.displaced(db, scope, taxpayer, *near)
        if entry.has("cash_paid") and not first <= entry.day <= last
        if first <= accrual_day(entry) <= last
    ]
    return _settled(db, scope, taxpayer, period, found).sound


def _settled(
    db: Connection, scope: Scope, taxpayer: str, period: Period, found: Sequence[Entry]
) -> Settled:
    if not found:
        return Settled()
    return settle(found, entries.related(db, scope, taxpayer, period, list(found)))
