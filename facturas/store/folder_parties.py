"""Whom a folder's documents name, to tell whose folder it is."""

from sqlite3 import Connection
from typing import NamedTuple

from facturas.store import sql
from facturas.store.scope import SEPARATOR, bounds


class Parties(NamedTuple):
    rowid: int
    issuer: str | None
    recipient: str | None


def subfolders(db: Connection, folder: bytes) -> list[bytes]:
    """Those directly in it that hold a file. What lies deeper is stepped over, not read."""
    low, high = bounds(folder)
    query = "SELECT path FROM tally_folders WHERE path > ? AND path < ? ORDER BY path LIMIT 1"
    found, after = [], low
    while following := sql.value(db, query, (after, high)):
        name, deeper, _ = following.removeprefix(low).partition(SEPARATOR)
        if deeper:
            after = low + name + SEPARATOR + b"\xff\xff"
        else:
            found.append(after := following)
    return found


def some_parties(db: Connection, folder: bytes, most: int) -> list[Parties]:
    """Of the first and the last documents below a folder, up to `most` of each."""
    query = """SELECT id, issuer, recipient FROM documents INDEXED BY documents_by_path
        WHERE path > ? AND path < ? ORDER BY path {} LIMIT ?"""
    found = db.execute(query.format("ASC"), (*bounds(folder), most)).fetchall()
    if len(found) == most:
        found += db.execute(query.format("DESC"), (*bounds(folder), most))
    return [Parties(*row) for row in dict.fromkeys(found) if row[1] or row[2]]
