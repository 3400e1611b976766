"""Files that have only changed folder keep their rows, so a renamed folder costs little.

A name and a stamp find the file again. It stays pending until its hash has confirmed that.
"""

import os
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple


class Move(NamedTuple):
    old: bytes
    new: bytes
    content: str
    tally: str


def of_gone_files(db: Connection, paths: Iterable[bytes]) -> list[Move]:
    """Each that was up to date, with the new file of its name and stamp if there is just one."""
    query = """SELECT stamp, modified, content, tally FROM files
        WHERE path = ? AND read_stamp IS NULL AND content IS NOT NULL"""
    gone = {path: row for path in paths if (row := db.execute(query, (path,)).fetchone())}
    query = """SELECT path, stamp FROM files INDEXED BY files_pending
        WHERE due IS NOT NULL AND modified = ? AND content IS NULL"""
    arrived: dict[tuple[bytes, str], list[bytes]] = {}
    for modified in {modified for _, modified, _, _ in gone.values()}:
        for path, stamp in db.execute(query, (modified,)):
            arrived.setdefault((os.path.basename(path), stamp), []).append(path)
    return [
        Move(path, found.pop(), content, tally)
        for path, (stamp, _, content, tally) in sorted(gone.items())
        if len(found := arrived.get((os.path.basename(path), stamp), [])) == 1
    ]


def has_a_span(db: Connection, path: bytes) -> bool:
    """Whether its folders' names say which periods it may belong to."""
    query = "SELECT 1 FROM entries WHERE path = ? AND coalesce(span, typed_span) IS NOT NULL"
    return db.execute(query, (path,)).fetchone() is not None


def rename_rows(db: Connection, move: Move) -> list[int]:
    """Returns the ids of its documents."""
    paths = move.new, move.old
    db.execute("UPDATE entries SET path = ? WHERE path = ?", paths)
    query = "UPDATE documents SET path = ? WHERE path = ? RETURNING id"
    return [id for (id,) in db.execute(query, paths)]


def hand_over(db: Connection, move: Move) -> None:
    """The new file takes the place of the old one."""
    db.execute("DELETE FROM files WHERE path = ?", (move.old,))
    query = "UPDATE files SET content = ?, tally = ?, read_stamp = NULL WHERE path = ?"
    db.execute(query, (move.content, move.tally, move.new))


def confirm(db: Connection, path: bytes, stamp: str, content: str) -> bool:
    """True if it was moved here and has the bytes that it had. It is then no longer pending."""
    query = """UPDATE files SET due = NULL WHERE path = ? AND stamp = ? AND content = ?
        AND due IS NOT NULL AND read_stamp IS NULL"""
    return bool(db.execute(query, (path, stamp, content)).rowcount)
