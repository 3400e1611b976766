"""Running counts by folder, updated with each write, since counting a million rows is slow."""

from collections import Counter
from collections.abc import Iterable
from sqlite3 import Connection

from facturas.store.scope import Scope, ancestors, bounds

FILE = "file"


class Changes:
    def __init__(self) -> None:
        self._by_folder: Counter[tuple[bytes, str]] = Counter()

    def add(self, folder: bytes, keys: Iterable[str], step: int) -> None:
        for key in keys:
            self._by_folder[folder, key] += step

    def write(self, db: Connection) -> None:
        here = {place: step for place, step in self._by_folder.items() if step}
        below: Counter[tuple[bytes, str]] = Counter()
        for (folder, key), step in here.items():
            for above in (folder, *ancestors(folder)):
                below[above, key] += step
        db.executemany(
            """INSERT INTO tally (folder, key, here, below) VALUES (?, ?, ?, ?)
            ON CONFLICT (folder, key) DO UPDATE
            SET here = here + excluded.here, below = below + excluded.below""",
            [(*place, here.get(place, 0), step) for place, step in below.items()],
        )
        lowered = [place for place, step in below.items() if step <= 0]
        db.executemany("DELETE FROM tally WHERE folder = ? AND key = ? AND below = 0", lowered)
        self._by_folder.clear()


def packed(keys: Counter[str]) -> str:
    """What one file adds to the counts. A spreadsheet adds to each many thousand times."""
    return " ".join(key if count == 1 else f"{key}*{count}" for key, count in sorted(keys.items()))


def unpacked(text: str) -> Counter[str]:
    keys: Counter[str] = Counter()
    for key, _, count in (each.partition("*") for each in text.split()):
        keys[key] += int(count or 1)
    return keys


def counts(db: Connection, scope: Scope, prefix: str) -> Counter[str]:
    """The counts whose keys start with a prefix, by the rest of the key."""
    found: Counter[str] = Counter()
    column = "below" if scope.recursive else "here"
    query = f"SELECT key, {column} FROM tally WHERE folder = ?1 AND key >= ?2 AND key < ?2 || '~'"
    # An entry with no file is a document, but no file was read for it.
    for folder in scope.folders if prefix in (FILE, "read", "rules:") else scope.places:
        for key, count in db.execute(query, (folder, prefix)):
            found[key.removeprefix(prefix)] += count
    return +found


def holds_files(db: Connection, folder: bytes) -> bool:
    return bool(counts(db, Scope((folder,)), FILE))


def folders_below(db: Connection, folder: bytes) -> set[bytes]:
    """Those that have a file in them or further down."""
    query = "SELECT folder FROM tally WHERE folder > ? AND folder < ? AND key = ?"
    return {path for (path,) in db.execute(query, (*bounds(folder), FILE))}
