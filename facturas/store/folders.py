"""Each root's state, and who is watching it."""

from sqlite3 import Connection
from typing import NamedTuple

from facturas.store.scope import ancestors, bounds


class Folder(NamedTuple):
    path: bytes
    root: bool
    identity: str
    offline: str
    checked_at: float
    swept_at: float | None


def get(db: Connection, path: bytes) -> Folder | None:
    row = db.execute("SELECT * FROM folders WHERE path = ?", (path,)).fetchone()
    return Folder(*row) if row else None


def put(db: Connection, folder: Folder) -> None:
    db.execute("INSERT OR REPLACE INTO folders VALUES (?, ?, ?, ?, ?, ?)", folder)


def drop(db: Connection, path: bytes) -> None:
    db.execute("DELETE FROM folders WHERE path = ?", (path,))


def forget(db: Connection, path: bytes) -> None:
    """With all that lie inside it."""
    db.execute(
        "DELETE FROM folders WHERE path = ? OR (path > ? AND path < ?)", (path, *bounds(path))
    )


def inside(db: Connection, path: bytes) -> list[Folder]:
    return [
        Folder(*row)
        for row in db.execute("SELECT * FROM folders WHERE path > ? AND path < ?", bounds(path))
    ]


def latest_state(db: Connection, path: bytes) -> Folder | None:
    """A folder's state, from whichever sweep reached it last: its own, or a parent's."""
    chain = (path, *ancestors(path))
    query = f"SELECT * FROM folders WHERE path IN ({', '.join('?' * len(chain))})"
    found = [Folder(*row) for row in db.execute(query, chain)]
    for folder in found:
        if folder.offline and not folder.root:
            return folder
    return max((f for f in found if f.root), key=lambda f: f.checked_at, default=None)


def watchers(db: Connection) -> list[tuple[str, bytes, bool]]:
    return db.execute("SELECT owner, folder, by_events FROM watchers").fetchall()


def set_watched(db: Connection, owner: str, by_events: dict[bytes, bool]) -> None:
    db.execute("DELETE FROM watchers WHERE owner = ?", (owner,))
    db.executemany(
        "INSERT INTO watchers VALUES (?, ?, ?)", [(owner, *pair) for pair in by_events.items()]
    )
