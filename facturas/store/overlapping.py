"""Everyone's takings and typed entries that wait because of others, which the index cannot mark."""

import json
from collections.abc import Collection
from sqlite3 import Connection

from facturas.books import entered, twins
from facturas.books.entry import Entry
from facturas.books.overlaps import TYPED_AND_FILE
from facturas.books.settle import settle
from facturas.books.told import FACT
from facturas.domain.periods import Quarter
from facturas.store import entries, sql
from facturas.store.filed import closes_in_view
from facturas.store.journal import Journal
from facturas.store.scope import Scope, bounds

_PART = f"json_extract(entry, '$[{Entry._fields.index('part')}]')"
_WAITS = ("look_alike", "needs_review")


def to_review(
    db: Connection, journal: Journal, scope: Scope, clients: Collection[str]
) -> list[Entry]:
    """Those of open quarters, without any that the index has marked for another reason."""
    told = db.execute("SELECT DISTINCT taxpayer FROM entered_for").fetchall()
    owners = {*clients, *(taxpayer for (taxpayer,) in told)}
    owners.update(fact.taxpayer for fact in journal.facts(FACT) if fact.taxpayer)
    found = []
    for taxpayer in sorted(owners):
        for quarter in _open_quarters(db, journal, scope, taxpayer):
            where = f"""entries e WHERE taxpayer = ? AND day BETWEEN ? AND ? AND side = 'issued'
                AND {scope.sql("+path")}"""
            values = taxpayer, str(quarter.first), str(quarter.period.last)
            if _has_several_sources(db, where, values):
                left_out = settle(sales := entries.select(db, where, *values)).left_out
                sound = {sale.place for sale in sales if not sale.code and sale.listed}
                found += [e for e in left_out if e.code in _WAITS and e.place in sound]
        found += _typed_beside_files(db, scope, taxpayer)
    marked = "SELECT review FROM documents WHERE path = ? AND ordinal = ?"
    once = {entry.place: entry for entry in found}.values()
    return [entry for entry in once if not sql.value(db, marked, entry.place)]


def _typed_beside_files(db: Connection, scope: Scope, taxpayer: str) -> list[Entry]:
    where = (
        f"entries e INDEXED BY entries_by_path WHERE path > ? AND path < ? AND {scope.sql('+path')}"
    )
    typed = entries.select(db, where, *bounds(entered.folder_of(taxpayer)))
    typed = [entry for entry in typed if not entry.listed and entry.type != "payroll"]
    if not (days := sorted({entry.issue_date for entry in typed if entry.issue_date})):
        return []
    where = f"""entries e WHERE taxpayer = ? AND day IN (SELECT value FROM json_each(?))
        AND side != 'misfiled' AND {scope.sql("+path")}"""
    near = entries.select(db, where, taxpayer, json.dumps(days))
    near += entries.displaced(db, scope, taxpayer, days[0], days[-1])
    left_out = settle({e.place: e for e in twins.alike(near, typed)}.values()).left_out
    return [entry for entry in left_out if TYPED_AND_FILE in entry.findings]


def _open_quarters(db: Connection, journal: Journal, scope: Scope, taxpayer: str) -> list[Quarter]:
    """Those with a sale that has no number. The key of a row starts with `#`, and others with `?`."""
    query = f"""SELECT DISTINCT substr(day, 1, 7) FROM entries INDEXED BY entries_by_key
        WHERE taxpayer = ? AND key > ? AND key < ? AND side = 'issued'
        AND day BETWEEN '1' AND '3' AND {scope.sql("+path")}"""
    months = (row for keys in ("#$", "?@") for row in db.execute(query, (taxpayer, *keys)))
    quarters = {Quarter.of_text(f"{month}-01") for (month,) in months}
    closes = (
        closes_in_view(db, journal, scope, journal.closed_quarters_of(taxpayer)) if quarters else []
    )
    return sorted(quarters - {closed.quarter for closed in closes if not closed.reopened}, key=str)


def _has_several_sources(db: Connection, where: str, values: tuple[str, ...]) -> bool:
    """A quick sieve: one sheet for each month, and nothing beside it, can repeat nothing."""
    query = f"""SELECT 1 FROM {where} GROUP BY substr(day, 1, 7) HAVING min(path) != max(path)
        OR count(DISTINCT rtrim({_PART}, '0123456789')) > 1"""
    return db.execute(query, values).fetchone() is not None
