"""The few entries that show what a client has not sent, without reading all of a period's."""

import json
from collections.abc import Collection
from sqlite3 import Connection

from facturas.books.entry import UNDATED, Entry
from facturas.books.missing.rhythm import FEWEST
from facturas.books.missing.suppliers import NO_RHYTHM
from facturas.domain.periods import Period
from facturas.store import entries, sql
from facturas.store.scope import Scope

# The supplier as `suppliers.supplier_of` knows it, if the entry has no tax id for it.
_BY_KEY = "substr(key, 1, max(0, instr(key, '|') - 1))"
_AMONG = "IN (SELECT value FROM json_each(?))"
_TYPE, _FINDINGS, _ISSUED, _OPERATED = (
    f"json_extract(entry, '$[{Entry._fields.index(field)}]')"
    for field in ("type", "findings", "issue_date", "operation_date")
)
_SAMPLE = 2000  # of a scope's entries, to see whether they are one taxpayer's


def _bought(scope: Scope) -> str:
    """With those in the client's folders that name another buyer, as a misread id does."""
    return f"""entries e INDEXED BY entries_bought WHERE side != 'issued' AND taxpayer = ?
        AND day BETWEEN ? AND ? AND {scope.sql("+path")}"""


def _days(period: Period) -> tuple[str, str]:
    return str(period.first), str(period.last)


def purchase_days(
    db: Connection, scope: Scope, taxpayer: str, period: Period
) -> dict[str, list[str]]:
    """For each supplier that has enough to show a rhythm, the days on which its invoices count."""
    bills = f"{_bought(scope)} AND code NOT IN {NO_RHYTHM} AND NOT instr(key, '|R|')"
    found: dict[str, list[str]] = {}
    for supplier, known in (("counterparty", "!="), (_BY_KEY, "=")):
        query = f"""SELECT {supplier}, group_concat(day) FROM {bills} AND counterparty {known} ''
            GROUP BY 1 HAVING count(*) >= {FEWEST if known == "!=" else 1}"""
        for each, days in db.execute(query, (taxpayer, *_days(period))):
            found[each] = sorted({*days.split(","), *found.get(each, ())})
    found.pop("", None)
    return found


def booked_on_other_days(db: Connection, scope: Scope, taxpayer: str, period: Period) -> set[str]:
    """The suppliers with an invoice that does not count on its own date."""
    query = f"""SELECT DISTINCT iif(counterparty = '', {_BY_KEY}, counterparty)
        FROM entries INDEXED BY entries_displaced
        WHERE taxpayer = ? AND {_ISSUED} BETWEEN ? AND ?
        AND day != '' AND ({_ISSUED} != day OR {_OPERATED} != day) AND {_ISSUED} != day
        AND side = 'received' AND {scope.sql("+path")}"""
    return {each for (each,) in db.execute(query, (taxpayer, *_days(period))) if each}


def bought_from(
    db: Connection, scope: Scope, taxpayer: str, period: Period, suppliers: Collection[str]
) -> list[Entry]:
    values = taxpayer, *_days(period), json.dumps(list(suppliers))
    return [
        entry
        for which in (f"counterparty {_AMONG}", f"counterparty = '' AND {_BY_KEY} {_AMONG}")
        for entry in entries.select(db, f"{_bought(scope)} AND {which}", *values)
    ]


def purchases_coded(
    db: Connection, scope: Scope, taxpayer: str, period: Period | None, codes: Collection[str]
) -> list[Entry]:
    """With no period, those with no date."""
    days = _days(period) if period else (UNDATED, UNDATED)
    where = f"""entries e INDEXED BY entries_left_out WHERE code != '' AND day != ''
        AND taxpayer = ? AND day BETWEEN ? AND ? AND code {_AMONG} AND side != 'issued'
        AND {scope.sql("+path")}"""
    return entries.select(db, where, taxpayer, *days, json.dumps(list(codes)))


def one_on(
    db: Connection, scope: Scope, taxpayer: str, period: Period, side: str, codes: Collection[str]
) -> Entry | None:
    """Any entry of the period on that side, with one of those codes."""
    where = f"""entries e WHERE taxpayer = ? AND day BETWEEN ? AND ? AND side = ? AND code {_AMONG}
        AND {scope.sql("+path")} LIMIT 1"""
    found = entries.select(db, where, taxpayer, *_days(period), side, json.dumps(list(codes)))
    return found[0] if found else None


def undated_sales(db: Connection, scope: Scope, taxpayer: str) -> list[Entry]:
    where = f"entries e WHERE taxpayer = ? AND day = ? AND side = 'issued' AND {scope.sql('+path')}"
    return entries.select(db, where, taxpayer, UNDATED)


def statements(db: Connection, scope: Scope, owner: str, period: Period) -> list[Entry]:
    """The bank statements that share a day with the period."""
    where = f"""entries e INDEXED BY entries_papers WHERE code = 'paper' AND taxpayer = ?
        AND span >= ? AND span < '{UNDATED}' AND {_TYPE} = 'bank_statement' AND {_OPERATED} <= ?
        AND {scope.sql("+path")} ORDER BY span, +path"""
    return entries.select(db, where, owner, *_days(period))


def unread_papers(db: Connection, scope: Scope, owner: str) -> list[tuple[Entry, str]]:
    """Files that could not be read and hold back no return, each with its span."""
    rest = f"""entries e INDEXED BY entries_papers WHERE code = 'paper' AND taxpayer = ?
        AND span >= '{UNDATED}' AND {_FINDINGS} != '' AND {scope.sql("+path")} ORDER BY span, +path"""
    spans = [span[1:] for (span,) in db.execute(f"SELECT span FROM {rest}", (owner,))]
    return list(zip(entries.select(db, rest, owner), spans, strict=True)) if spans else []


def holds_other_buyers(db: Connection, scope: Scope, taxpayer: str) -> bool:
    """Whether the folders have invoices between other parties, as a whole office's do."""
    query = f"""SELECT 1 FROM (SELECT * FROM entries INDEXED BY entries_by_path WHERE {scope.sql()}
        LIMIT {_SAMPLE}) WHERE side = 'received' AND taxpayer NOT IN ('', ?1) AND counterparty != ?1"""
    return bool(sql.value(db, query, (taxpayer,)))
