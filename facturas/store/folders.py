"""Each root's state, and who is watching it."""

from sqlite3 import Connection
from typing import NamedTuple

from facturas.store import sql
from facturas.store.scope import ancestors, bounds

# The causes for which a folder is offline though it is there.
UNOPENED = ("unlistable", "unopenable")


class Folder(NamedTuple):
    path: bytes
    root: bool
    identity: str  # device and inode when it was last seen online
    offline: str  # the cause; empty while it is online
    checked_at: float
    swept_at: float | None


_COLUMNS = ", ".join(Folder._fields)


def _folders(db: Connection, condition: str, *values: object) -> list[Folder]:
    query = f"SELECT {_COLUMNS} FROM folders WHERE {condition}"
    return [Folder(**row) for row in sql.rows(db, query, values)]


def get(db: Connection, path: bytes) -> Folder | None:
    return next(iter(_folders(db, "path = ?", path)), None)


def put(db: Connection, folder: Folder) -> None:
    db.execute(f"INSERT OR REPLACE INTO folders ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)", folder)


def drop(db: Connection, path: bytes) -> None:
    db.execute("DELETE FROM folders WHERE path = ?", (path,))


def forget(db: Connection, path: bytes) -> None:
    """With all that lie inside it."""
    db.execute(
        "DELETE FROM folders WHERE path = ? OR (path > ? AND path < ?)", (path, *bounds(path))
    )


def inside(db: Connection, path: bytes) -> list[Folder]:
    return _folders(db, "path > ? AND path < ?", *bounds(path))


def roots_with(db: Connection, identity: str) -> list[Folder]:
    return _folders(db, "root AND identity = ?", identity)


def latest_state(db: Connection, path: bytes) -> Folder | None:
    """A folder's state, from whichever sweep reached it last: its own, or a parent's."""
    chain = (path, *ancestors(path))
    found = _folders(db, f"path IN ({', '.join('?' * len(chain))})", *chain)
    for folder in found:
        if folder.offline and not folder.root:
            return folder
    return max((f for f in found if f.root), key=lambda f: f.checked_at, default=None)


def watchers(db: Connection) -> list[tuple[str, bytes, bool]]:
    return db.execute("SELECT owner, folder, by_events FROM watchers").fetchall()


def set_watched(db: Connection, owner: str, by_events: dict[bytes, bool]) -> None:
    db.execute("DELETE FROM watchers WHERE owner = ?", (owner,))
    db.executemany(
        "INSERT INTO watchers (owner, folder, by_events) VALUES (?, ?, ?)",
        [(owner, *pair) for pair in by_events.items()],
    )
