"""A taxpayer's payslips, which are among its papers and not among its invoices."""

from sqlite3 import Connection

from facturas.books.entry import UNDATED, Entry
from facturas.store import entries
from facturas.store.scope import Scope

_TYPE = f"json_extract(entry, '$[{Entry._fields.index('type')}]')"


def around(db: Connection, scope: Scope, taxpayer: str, year: int) -> list[Entry]:
    """Those dated in a year or in the two beside it, and those with no date."""
    where = f"""entries e INDEXED BY entries_papers WHERE code = 'paper' AND taxpayer = ?
        AND span >= ? AND (span < ? OR span >= '{UNDATED}')
        AND {_TYPE} = 'payroll' AND {scope.sql("+path")}"""
    return entries.select(db, where, taxpayer, str(year - 1), str(year + 2))
