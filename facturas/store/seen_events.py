"""Noticing that the journal has lost something.

A small file beside the two databases lists every event that the home has seen. Either database may
be lost or replaced, so neither could keep that list.
"""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress

from facturas.domain.errors import FacturasError, Sentence
from facturas.store import meta, schema
from facturas.store.home import Home
from facturas.store.journal import Journal, way_back

_TOKEN = re.compile(rb"[0-9a-f]{16}$", re.MULTILINE)


def seen(home: Home) -> set[str]:
    """The events' tokens. A home of release 1.0.0 has no list, but its index knows the last."""
    if home.events_seen.exists():
        return {token.decode() for token in _TOKEN.findall(home.events_seen.read_bytes())}
    with suppress(sqlite3.Error), closing(schema.connect(home.index)) as db:
        return {meta.get(db, "journal").partition(":")[2]} - {""}
    return set()


def write(home: Home, tokens: Iterable[str], adding: bool) -> None:
    with home.writing_files(), home.events_seen.open("ab" if adding else "wb") as file:
        file.write("".join(f"{token}\n" for token in tokens).encode())


def _size(home: Home) -> str:
    try:
        return str(home.events_seen.stat().st_size)
    except FileNotFoundError:
        return "none"


def refuse_if_gone(home: Home) -> None:
    """A new, empty journal in its place would reopen every filed quarter."""
    if home.has_journal():
        return
    if seen(home) or (not home.events_seen.exists() and home.latest_backup.exists()):
        state = Sentence("is empty") if home.journal.exists() else Sentence("is missing")
        raise FacturasError(
            "{journal} {state}, and it held decisions, clients or closed quarters. {way_back}",
            journal=home.journal,
            state=state,
            way_back=way_back(home),
        )


def is_level(db: sqlite3.Connection, home: Home, mark: str) -> bool:
    return meta.get(db, "events_seen") == f"{mark} {_size(home)}"


def compare(db: sqlite3.Connection, home: Home, journal: Journal) -> None:
    """Lists the journal's new events, and notes in the index how many it lacks."""
    mark, _, size = meta.get(db, "events_seen").partition(" ")
    if size == _size(home) and not lacking(db) and journal.holds(mark):
        write(home, journal.tokens_after(mark), adding=True)
    else:
        known, own = seen(home), set(journal.tokens_after(""))
        new = own - known if home.events_seen.exists() else own | known
        write(home, sorted(new), adding=True)
        meta.put(db, journal_lacks=str(len(known - own)))
    meta.put(db, events_seen=f"{journal.mark()} {_size(home)}")


def lacking(db: sqlite3.Connection) -> int:
    return int(meta.get(db, "journal_lacks") or 0)
