"""What one taxpayer's entries say of the parties that it deals with."""

import json
from collections.abc import Collection, Mapping
from sqlite3 import Connection

from facturas.books.entry import OUTSIDE_IVA, Entry
from facturas.books.habits import FEWEST_OTHERS, Sample
from facturas.books.namesakes import Spelling
from facturas.domain.periods import Period
from facturas.store import documents
from facturas.store.documents import StoredDocument
from facturas.store.scope import Scope

# A document in doubt may have any field wrong, so it says nothing of the others.
_SOUND = f"side != 'misfiled' AND code IN ({', '.join(map(repr, sorted(OUTSIDE_IVA | {''})))})"
_AMONG = "counterparty IN (SELECT value FROM json_each(?))"
_NAME, _TYPE, _TOTAL, _LISTED = (
    f"json_extract(entry, '$[{Entry._fields.index(field)}]')"
    for field in ("name", "type", "total", "listed")
)
_PRINTED = f"{_LISTED} = ''"  # a spreadsheet's row is in the words of whoever typed it


def regulars(
    db: Connection, scope: Scope, taxpayer: str, parties: Collection[str], period: Period
) -> dict[str, list[Sample]]:
    """The invoices of those parties that have enough in the period to show a habit."""
    near = f"FROM entries WHERE taxpayer = ? AND day BETWEEN ? AND ? AND {_AMONG}"
    values = taxpayer, str(period.first), str(period.last)
    # Counting first spares parsing the entries of every occasional party.
    query = f"SELECT counterparty {near} GROUP BY +counterparty HAVING count(*) > {FEWEST_OTHERS}"
    frequent = db.execute(query, (*values, json.dumps(list(parties))))
    found: dict[str, list[Sample]] = {party: [] for (party,) in frequent}
    query = f"""SELECT counterparty, key, day, side, {_TYPE}, coalesce(number, ''),
        coalesce({_TOTAL}, 0) {near} AND {_SOUND} AND {scope.sql("+path")} AND {_PRINTED}
        ORDER BY day"""
    for row in db.execute(query, (*values, json.dumps(list(found)))) if found else ():
        found[row[0]].append(tuple.__new__(Sample, row[1:]))
    return found


def spellings(
    db: Connection, scope: Scope, taxpayer: str, parties: Collection[str], period: Period
) -> dict[str, list[Spelling]]:
    """The names that each party's invoices give it. Copies of an invoice count once."""
    query = f"""SELECT counterparty, {_NAME} AS spelt, count(DISTINCT key) FILTER (WHERE {_PRINTED}),
        max(day) FROM entries
        WHERE taxpayer = ? AND day BETWEEN ? AND ? AND {_AMONG} AND {_SOUND}
        AND {scope.sql("+path")} AND spelt != '' GROUP BY +counterparty, spelt"""
    found: dict[str, list[Spelling]] = {}
    values = taxpayer, str(period.first), str(period.last), json.dumps(list(parties))
    for party, *spelling in db.execute(query, values):
        found.setdefault(party, []).append(Spelling(*spelling))
    return found


def decided_on(
    db: Connection, scope: Scope, aims: Mapping[int, tuple[str, str]], parties: Collection[str]
) -> list[tuple[int, StoredDocument]]:
    """The documents that name one of the parties, and on which one of these decisions holds.

    `aims` has each decision's document and invoice key, under its number.
    """
    query = f"""SELECT j.key, d.id FROM json_each(?1) j CROSS JOIN documents d
        ON d.document = json_extract(j.value, '$[0]') OR d.key = json_extract(j.value, '$[1]')
        WHERE {scope.sql("+d.path")} AND (issuer IN (SELECT value FROM json_each(?2))
            OR recipient IN (SELECT value FROM json_each(?2)))"""
    wanted = {number: (document, key or None) for number, (document, key) in aims.items()}
    found = db.execute(query, (json.dumps(wanted), json.dumps(list(parties)))).fetchall()
    rows = [(int(number), documents.by_rowid(db, id)) for number, id in found]
    return [(number, row) for number, row in rows if number in row.decisions]
