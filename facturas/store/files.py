"""Files as last noticed on disk, and which of them wait to be read."""

from sqlite3 import Connection
from typing import NamedTuple

from facturas.store import sql
from facturas.store.scope import Scope, bounds


class Noticed(NamedTuple):
    path: bytes
    stamp: str
    modified: float
    due: float


def directly_in(folder: bytes) -> str:
    """SQL for the files of one folder, without those further down."""
    low, high = bounds(folder)
    return f"""files INDEXED BY files_by_folder WHERE folder_length = {len(folder)}
        AND path > X'{low.hex()}' AND path < X'{high.hex()}'"""


def stamps_in(db: Connection, folder: bytes) -> dict[bytes, str]:
    query = """SELECT path, stamp FROM files INDEXED BY files_by_folder
        WHERE folder_length = ? AND path > ? AND path < ?"""
    return dict(db.execute(query, (len(folder), *bounds(folder))))


def paths_below(db: Connection, folder: bytes, limit: int = -1, after: bytes = b"") -> list[bytes]:
    query = "SELECT path FROM files WHERE path > ? AND path < ? ORDER BY path LIMIT ?"
    low, high = bounds(folder)
    return [path for (path,) in db.execute(query, (max(low, after), high, limit))]


def paths_holding(db: Connection, content: str) -> list[bytes]:
    return [path for (path,) in db.execute("SELECT path FROM files WHERE content = ?", (content,))]


def contents_by_path(db: Connection, scope: Scope) -> dict[bytes, str | None]:
    return dict(db.execute(f"SELECT path, content FROM files WHERE {scope.sql()}"))


def too_large_for_another(db: Connection, scope: Scope, limit: str) -> list[bytes]:
    """The files that were refused for their size under another limit than this."""
    query = f"""SELECT path FROM files INDEXED BY files_too_large WHERE {scope.sql()}
        AND instr(content, ':too_large:') AND content NOT LIKE '%:too_large:' || ?"""
    return [path for (path,) in db.execute(query, (limit,))]


def read_again(db: Connection, paths: list[bytes]) -> None:
    query = "UPDATE files SET due = 0, read_stamp = coalesce(read_stamp, stamp) WHERE path = ?"
    db.executemany(query, [(path,) for path in paths])


def read_stamp(db: Connection, path: bytes) -> str:
    """The file's size and times when it was last read; empty if it never was."""
    query = "SELECT coalesce(read_stamp, stamp) FROM files WHERE path = ?"
    return sql.value(db, query, (path,)) or ""


def is_pending(db: Connection, path: bytes) -> bool:
    query = "SELECT 1 FROM files WHERE path = ? AND due IS NOT NULL"
    return db.execute(query, (path,)).fetchone() is not None


def count_pending(db: Connection, scope: Scope) -> int:
    query = f"SELECT count(*) FROM files INDEXED BY files_pending WHERE due IS NOT NULL AND {scope.sql()}"
    return int(sql.value(db, query))


def any_pending(db: Connection, scope: Scope) -> bool:
    query = f"SELECT 1 FROM files INDEXED BY files_pending WHERE due IS NOT NULL AND {scope.sql()}"
    return db.execute(query).fetchone() is not None


def due(db: Connection, scope: Scope, now: float, limit: int) -> list[bytes]:
    """Newest first. A file due over a minute ahead is taken too: the clock must have been set back."""
    query = f"""SELECT path FROM files INDEXED BY files_pending WHERE due IS NOT NULL
        AND due NOT BETWEEN ?1 AND ?1 + 60 AND {scope.sql()} ORDER BY modified DESC LIMIT ?2"""
    return [path for (path,) in db.execute(query, (now, limit))]


def postpone(db: Connection, path: bytes, until: float) -> None:
    db.execute("UPDATE files SET due = ? WHERE path = ? AND due IS NOT NULL", (until, path))


def mark_read(db: Connection, path: bytes, stamp: str) -> None:
    db.execute(
        "UPDATE files SET stamp = ?1, read_stamp = NULL, due = NULL WHERE path = ?2", (stamp, path)
    )
