"""What shows that a taxpayer owes a return, found without settling its whole year."""

from sqlite3 import Connection

from facturas.books.entry import OUTSIDE_IVA, Entry
from facturas.domain.periods import Period
from facturas.store import entries
from facturas.store.scope import Scope

_SOUND = "code IN ({})".format(", ".join(f"'{code}'" for code in ("", *sorted(OUTSIDE_IVA))))
_TOTAL, _IRPF = (
    f"json_extract(entry, '$[{Entry._fields.index(name)}]')" for name in ("total", "irpf")
)


def _dated(scope: Scope) -> str:
    return f"entries e WHERE taxpayer = ? AND day BETWEEN ? AND ? AND {scope.sql('+path')}"


def eu_sales(db: Connection, scope: Scope, taxpayer: str, period: Period) -> list[Entry]:
    """With their copies, and perhaps a few others."""
    where = f"""{_dated(scope)} AND side = 'issued' AND code = '' AND instr(entry, '"eu_')"""
    return entries.select(db, where, taxpayer, str(period.first), str(period.last))


def parties_over(
    db: Connection, scope: Scope, taxpayer: str, period: Period, cents: int
) -> list[str]:
    """Those whose total may be over an amount, the largest first."""
    query = f"""SELECT counterparty, sum(abs({_TOTAL}) + abs({_IRPF})) AS amount FROM {_dated(scope)}
        AND {_SOUND} AND side != 'misfiled' AND counterparty != ''
        GROUP BY counterparty HAVING amount > ? ORDER BY amount DESC"""
    values = taxpayer, str(period.first), str(period.last), cents
    return [party for party, _ in db.execute(query, values)]


def with_party(
    db: Connection, scope: Scope, taxpayer: str, period: Period, party: str
) -> list[Entry]:
    where = f"{_dated(scope)} AND side != 'misfiled' AND counterparty = ?"
    return entries.select(db, where, taxpayer, str(period.first), str(period.last), party)
