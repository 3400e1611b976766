"""Entries by taxpayer and period."""

import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from operator import attrgetter
from sqlite3 import Connection

from facturas.books import schemes, twins
from facturas.books.entered import is_entered
from facturas.books.entry import BLANK, UNDATED, Entry, Line
from facturas.books.originals import keys_referred
from facturas.books.posting import PAPER, findings_in
from facturas.books.spans import span_between, span_of, span_of_folder
from facturas.domain.periods import Period
from facturas.store import documents, sql, tally
from facturas.store.scope import Scope

# The fields that queries filter on. The column `entry` holds the whole entry, as a JSON list.
_COLUMNS = (
    *("taxpayer", "day", "path", "ordinal", "side", "key", "code", "counterparty", "number"),
    *("refers", "withheld_on"),
)
_columns_of = attrgetter(*_COLUMNS)
_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_INSERT = f"""INSERT INTO entries
    ({", ".join(_COLUMNS)}, span, typed_span, missed_close, schemes, foreign_currency, entry)
    VALUES ({"?, " * len(_COLUMNS)}?, ?, ?, ?, ?, ?)"""
_PATH, _LINES = Entry._fields.index("path"), Entry._fields.index("lines")
_DAYS_APART = 45  # an invoice to a business may wait until the 16th of the next month
_ISSUED, _OPERATED, _LISTED, _TOTAL, _IRPF = (
    f"json_extract(entry, '$[{Entry._fields.index(field)}]')"
    for field in ("issue_date", "operation_date", "listed", "total", "irpf")
)
FOLDER_OF = f"json_extract(entry, '$[{Entry._fields.index('folder_of')}]')"
_MOVED = f"json_extract(entry, '$[{Entry._fields.index('own_day')}]') != ''"


def insert(
    db: Connection,
    entries: Iterable[Entry],
    missed_its_close: Callable[[Entry], bool],
) -> None:
    # The path is bytes, which JSON cannot hold, so it is taken from its own column when reading.
    rows = [
        (
            *_columns_of(e),
            _span(db, e),
            _typed_span(db, e),
            missed_its_close(e) or None,
            schemes.lasting_in(e),
            bool(e.conversion) or None,
            _as_json((*e[:_PATH], None, *e[_PATH + 1 :])),
        )
        for e in entries
    ]
    db.executemany(_INSERT, rows)


def _span(db: Connection, entry: Entry) -> str | None:
    if entry.listed == "sheet" and entry.issue_date and entry.operation_date:
        return str(span_between(entry.issue_date, entry.operation_date))
    if entry.code == PAPER:  # by its folders alone: release 1.0.0's counts must hold for the rest
        folder = os.path.dirname(entry.path)
        return entry.issue_date or f"{UNDATED}{span_of_folder(folder).of_any_age()}"
    return _span_of_file(db, entry) if entry.day in (BLANK, UNDATED) else None


def _typed_span(db: Connection, entry: Entry) -> str | None:
    """Only for a file that was typed in whole. Its document's row has been stored by now."""
    if not entry.decisions or entry.code == "excluded" or entry.day in (BLANK, UNDATED):
        return None
    if is_entered(entry.path):
        return None
    row = documents.at(db, entry.place)
    return _span_of_file(db, entry) if row and row.origin == "typed" else None


def _span_of_file(db: Connection, entry: Entry) -> str:
    modified = sql.value(db, "SELECT modified FROM files WHERE path = ?", (entry.path,))
    span = span_of(entry.path, entry.part, modified or 0)
    # An old link may lead to today's invoices, and a file that will not open shows no age.
    ageless = any(finding.says in ("link", "unopenable") for finding in findings_in(entry.findings))
    return str(span.of_any_age() if ageless or entry.path.lower().endswith(b".lnk") else span)


def select(db: Connection, rest: str, *values: object) -> list[Entry]:
    """`rest` is what follows FROM, and calls this table `e`."""
    rows = db.execute(f"SELECT e.path, e.entry FROM {rest}", values).fetchall()
    # One call parses them all, which halves the time of a summary.
    parsed = json.loads(f"[{','.join([entry for _, entry in rows])}]")
    entries = []
    for (path, _), fields in zip(rows, parsed, strict=True):
        fields[_PATH] = path
        fields[_LINES] = tuple([tuple.__new__(Line, line) for line in fields[_LINES]])
        entries.append(tuple.__new__(Entry, fields))
    return entries


def _days(period: Period) -> tuple[str, str]:
    return str(period.first), str(period.last)


def of_file(db: Connection, path: bytes, ordinals: Collection[int] | None = None) -> list[Entry]:
    if ordinals is None:
        return select(db, "entries e WHERE path = ?", path)
    where = "entries e WHERE path = ? AND ordinal IN (SELECT value FROM json_each(?))"
    return select(db, where, path, json.dumps(list(ordinals)))


def in_period(db: Connection, scope: Scope, taxpayer: str, period: Period) -> list[Entry]:
    """With those whose date is unknown, which may belong to any period."""
    where = f"entries e WHERE taxpayer = ? AND day BETWEEN ? AND ? AND {scope.sql('+path')}"
    return select(db, where, taxpayer, *_days(period)) + select(
        db, where, taxpayer, UNDATED, UNDATED
    )


def moved(db: Connection, scope: Scope, taxpayer: str) -> list[Entry]:
    """Those that a closed quarter has put on another day than their own."""
    return select(
        db, f"entries e WHERE taxpayer = ? AND {scope.sql('+path')} AND {_MOVED}", taxpayer
    )


def days_that_missed_a_close(db: Connection, scope: Scope, taxpayer: str) -> list[str]:
    """Those on which something could count in a closed quarter that did not file it."""
    query = f"""SELECT DISTINCT day FROM entries INDEXED BY entries_missed_close
        WHERE missed_close IS NOT NULL AND taxpayer = ? AND {scope.sql("+path")}"""
    return [day for (day,) in db.execute(query, (taxpayer,))]


def displaced(db: Connection, scope: Scope, taxpayer: str, first: str, last: str) -> list[Entry]:
    """Those issued between two days that count, or accrued, on another day."""
    where = f"""entries e INDEXED BY entries_displaced WHERE taxpayer = ?
        AND {_ISSUED} BETWEEN ? AND ? AND day != '' AND ({_ISSUED} != day OR {_OPERATED} != day)
        AND side != 'misfiled' AND {scope.sql("+path")}"""
    return select(db, where, taxpayer, first, last)


def withheld_in(db: Connection, scope: Scope, taxpayer: str, period: Period) -> list[Entry]:
    where = f"""entries e INDEXED BY entries_withheld WHERE taxpayer = ?
        AND withheld_on BETWEEN ? AND ? AND {scope.sql("+path")}"""
    return select(db, where, taxpayer, *_days(period)) + select(
        db, where, taxpayer, UNDATED, UNDATED
    )


def related(
    db: Connection, scope: Scope, taxpayer: str, period: Period, own: list[Entry]
) -> list[Entry]:
    """Other entries that bear on these: copies with another date, originals and replacements."""
    where = f"""entries e INDEXED BY entries_referring WHERE refers IS NOT NULL AND taxpayer = ?
        AND NOT instr(key, '|R|') AND day BETWEEN ? AND ? AND {scope.sql("+path")}"""
    years = f"{period.first.year - 1}", f"{period.last.year + 2}"
    referring = select(db, where, taxpayer, *years)  # invoices that replace a ticket
    if originals := [key for e in own if e.substitutes for key in keys_referred(e)]:
        where = f"""json_each(?2) j CROSS JOIN entries e INDEXED BY entries_referring
            ON taxpayer = ?1 AND refers = j.value WHERE {scope.sql("e.path")}"""
        referring += select(db, where, taxpayer, json.dumps(originals))  # their other corrections
    counts = Counter([entry.key for entry in own])
    wanted = counts | Counter(
        k for e in (*own, *referring) if e.refers for k in (e.key, *keys_referred(e))
    )
    for entry in own:
        if entry.outdated:  # that decision may have renumbered the document it was taken on
            query = "SELECT key FROM documents WHERE key_as_read = ? AND key_as_read != key"
            wanted.update(key for (key,) in db.execute(query, (entry.key,)))
    # Counting needs only the SQL index, so it is cheap. Few keys have more copies than `own` holds.
    query = f"""SELECT e.key, count(*) FROM json_each(?2) j CROSS JOIN entries e INDEXED BY entries_by_key
        ON taxpayer = ?1 AND e.key = j.value WHERE {scope.sql("e.path")} GROUP BY j.key"""
    found = db.execute(query, (taxpayer, json.dumps(list(wanted))))
    keys = [key for key, count in found if count > counts[key]]
    where = f"""json_each(?2) j CROSS JOIN entries e INDEXED BY entries_by_key
        ON taxpayer = ?1 AND e.key = j.value WHERE {scope.sql("e.path")}"""
    others = select(db, where, taxpayer, json.dumps(keys)) if keys else []
    others += _twins(db, scope, taxpayer, period, own)
    if not (others := others + _rows_and_invoices(db, scope, taxpayer, period, own)):
        return []
    known = {entry.place for entry in own}
    found_once = {e.place: e for e in others if e.side != "misfiled" and e.day != BLANK}
    return [entry for place, entry in found_once.items() if place not in known]


def _twins(
    db: Connection, scope: Scope, taxpayer: str, period: Period, own: list[Entry]
) -> list[Entry]:
    """Entries of other periods with the date and total of one of these."""
    first, last = _days(period)
    outside = {e.issue_date for e in own if e.issue_date and not first <= e.issue_date <= last}
    found = displaced(db, scope, taxpayer, min([first, *outside]), max([last, *outside]))
    if outside:
        where = f"""entries e WHERE taxpayer = ? AND day IN (SELECT value FROM json_each(?))
            AND {scope.sql("+path")}"""
        found += select(db, where, taxpayer, json.dumps(list(outside)))
    return twins.alike([entry for entry in found if not first <= entry.day <= last], own)


def _rows_and_invoices(
    db: Connection, scope: Scope, taxpayer: str, period: Period, own: list[Entry]
) -> list[Entry]:
    """A list may date a sale some days apart from its invoice, and so in another period."""
    sales = [e for e in own if e.side == "issued" and e.number and e.total is not None]
    found = []
    for kind, other in (("sales", ""), ("", "sales")):
        # A list may leave out the withholding.
        if totals := {(e.total or 0) + e.irpf for e in sales if e.listed == kind}:
            where = f"""entries e WHERE taxpayer = ?1 AND day BETWEEN date(?2, ?3) AND date(?2, ?4)
                AND side = 'issued' AND number IS NOT NULL AND {scope.sql("+path")}
                AND {_LISTED} = ?5 AND {_TOTAL} + {_IRPF} IN (SELECT value FROM json_each(?6))"""
            first, last = _days(period)
            wanted = other, json.dumps(list(totals))
            found += select(db, where, taxpayer, first, f"-{_DAYS_APART} days", "-1 day", *wanted)
            found += select(db, where, taxpayer, last, "+1 day", f"+{_DAYS_APART} days", *wanted)
    return found


def count_dated(db: Connection, scope: Scope, taxpayer: str) -> int:
    """With those that lie in its folders but name only others."""
    query = f"""SELECT count(*) FROM entries INDEXED BY entries_misfiled WHERE side = 'misfiled'
        AND taxpayer = ? AND day != '{UNDATED}' AND {scope.sql("+path")}"""
    misfiled: int = sql.value(db, query, (taxpayer,))
    return tally.counts(db, scope, f"dated:{taxpayer}:").total() + misfiled


def sales_numbers(
    db: Connection, scope: Scope, taxpayer: str, period: Period
) -> list[tuple[str, str, bytes]]:
    query = f"""SELECT number, day, path FROM entries WHERE taxpayer = ? AND day BETWEEN ? AND ?
        AND side = 'issued' AND number IS NOT NULL AND code NOT IN ('not_an_invoice', 'receipt')
        AND {scope.sql("+path")}"""
    return db.execute(query, (taxpayer, *_days(period))).fetchall()


def last_day(db: Connection, scope: Scope, taxpayer: str, until: str) -> str | None:
    query = f"""SELECT day FROM entries WHERE taxpayer = ? AND day BETWEEN '1' AND ?
        AND {scope.sql("+path")} ORDER BY day DESC LIMIT 1"""
    day: str | None = sql.value(db, query, (taxpayer, until))
    return day


def has_books(db: Connection, scope: Scope, taxpayer: str) -> bool:
    """Whether the scope holds a document of the taxpayer's, outside other clients' folders."""
    query = f"""SELECT 1 FROM entries WHERE taxpayer = ?1 AND {scope.sql("+path")}
        AND {FOLDER_OF} IN ('', ?1)"""
    return db.execute(query, (taxpayer,)).fetchone() is not None


def paths_near(db: Connection, taxpayer: str, period: Period) -> list[bytes]:
    """The files whose entries closing or reopening a quarter can move."""
    query = f"""SELECT path FROM entries WHERE taxpayer = ?1 AND ({_MOVED}
        OR key IN (SELECT key FROM entries WHERE taxpayer = ?1 AND day BETWEEN ?2 AND ?3))"""
    return [path for (path,) in db.execute(query, (taxpayer, *_days(period)))]


def paths_of_purchases(db: Connection, taxpayer: str, supplier: str) -> list[bytes]:
    query = """SELECT path FROM entries WHERE taxpayer = ?1 AND side = 'received'
        AND (?2 = '' OR counterparty IN (?2, ''))"""
    return [path for (path,) in db.execute(query, (taxpayer, supplier))]
