"""The invoices that some corrections refer to, in whichever period they count."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.originals import keys_referred, originals_of
from facturas.books.settle import settle
from facturas.store import entries
from facturas.store.scope import Scope


def corrected_by(db: Connection, scope: Scope, corrections: Sequence[Entry]) -> dict[str, Entry]:
    """By the correction's key. They are all one taxpayer's."""
    if not (keys := sorted({key for entry in corrections for key in keys_referred(entry)})):
        return {}
    where = f"""json_each(?2) j CROSS JOIN entries e INDEXED BY entries_by_key
        ON taxpayer = ?1 AND e.key = j.value WHERE {scope.sql("e.path")}"""
    found = entries.select(db, where, corrections[0].taxpayer, json.dumps(keys))
    dated = [e for e in found if e.side != "misfiled" and e.day not in (BLANK, UNDATED)]
    standing = {entry.key: entry for entry in settle(dated).sound}
    return {e.key: latest for e in corrections for latest in originals_of(e, standing)[:1]}
