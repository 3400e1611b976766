"""A mark for each client that changes whenever its books may have, so that answers can be kept."""

import secrets
from collections.abc import Iterable
from sqlite3 import Connection

from facturas.books.entry import ANYONE
from facturas.store import meta
from facturas.store.journal import EventKind, Journal

_PREFIX = "books:"
_TOUCH = "BEGIN INSERT OR IGNORE INTO touched"
# Triggers, so that no way of changing an entry can leave a kept answer standing. New entries all
# come through the writer, which names their taxpayers: a trigger would slow a long sheet by 5 %.
WATCH = f"""PRAGMA temp_store = MEMORY;
    CREATE TEMP TABLE touched (taxpayer TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TEMP TRIGGER removed AFTER DELETE ON entries {_TOUCH} VALUES (old.taxpayer); END;
    CREATE TEMP TRIGGER altered AFTER UPDATE ON entries
        {_TOUCH} VALUES (old.taxpayer), (new.taxpayer); END;
    CREATE TEMP TRIGGER saved AFTER UPDATE OF modified ON files
        {_TOUCH} SELECT taxpayer FROM entries WHERE path = new.path; END;"""


def note(db: Connection, journal: Journal, events: Iterable[tuple[EventKind, int]] | None) -> None:
    """A fact, a dismissal or a close can change an answer and no entry. None is a new journal."""
    whose = {ANYONE} if events is None else set()
    for kind, number in events or ():
        if kind in ("close", "reopen"):
            whose.add(journal.closed_quarter(number).taxpayer)
        elif kind == "client" or not (decision := journal.decision(number)):
            whose.add(ANYONE)
        elif decision.reach != "document":
            whose.add(decision.fact.taxpayer if decision.fact else decision.taxpayer)
    db.executemany("INSERT OR IGNORE INTO touched VALUES (?)", [(each,) for each in whose])


def write(db: Connection, journal: Journal, added_to: set[str]) -> None:
    if touched := added_to | {each for (each,) in db.execute("SELECT taxpayer FROM touched")}:
        kept = touched & {ANYONE, *journal.clients()}
        meta.put(db, **{_PREFIX + each: secrets.token_hex(8) for each in kept})
        db.execute("DELETE FROM touched")


def of(db: Connection, client: str) -> list[tuple[str]]:
    """The index's own, that of what may be anyone's, and the client's."""
    query = "SELECT value FROM meta WHERE name IN ('birth', ?, ?) ORDER BY name"
    return db.execute(query, (_PREFIX + ANYONE, _PREFIX + client)).fetchall()
