"""The documents that show a taxpayer's scheme, found without reading a year of entries."""

from sqlite3 import Connection

from facturas.books.cash_basis import UNPAID
from facturas.books.entry import Entry
from facturas.domain.periods import Period
from facturas.store import entries, sql
from facturas.store.scope import Scope

_OWN = "entries e INDEXED BY entries_schemes WHERE schemes IS NOT NULL AND taxpayer = ?"


def latest_signs(db: Connection, scope: Scope, taxpayer: str, period: Period) -> dict[str, Entry]:
    """For each lasting kind, the period's last document that shows it."""
    following = f"SELECT schemes FROM {_OWN} AND schemes > ? ORDER BY schemes LIMIT 1"
    latest = f"""{_OWN} AND schemes = ? AND day BETWEEN ? AND ? AND {scope.sql("+path")}
        ORDER BY day DESC LIMIT 1"""
    days = str(period.first), str(period.last)
    found: dict[str, Entry] = {}
    kinds = ""
    while kinds := sql.value(db, following, (taxpayer, kinds)):
        if kinds == UNPAID:
            continue
        for entry in entries.select(db, latest, taxpayer, kinds, *days):
            for kind in kinds.split():
                found[kind] = max(found.get(kind, entry), entry, key=lambda each: each.day)
    return found
