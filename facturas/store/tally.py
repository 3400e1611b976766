"""Running counts by folder, updated with each write, since counting a million rows is slow."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from sqlite3 import Connection

from facturas.store import sql
from facturas.store.scope import Scope, ancestors, bounds

FILE = "file"
_ID = "SELECT id FROM tally_folders WHERE path = ?1"


class Changes:
    def __init__(self) -> None:
        self._by_folder: defaultdict[bytes, dict[str, int]] = defaultdict(dict)

    def add(self, folder: bytes, keys: Iterable[str], step: int) -> None:
        steps = self._by_folder[folder]
        for key in keys:
            steps[key] = steps.get(key, 0) + step

    def write(self, db: Connection) -> None:
        below: defaultdict[bytes, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
        for folder, steps in self._by_folder.items():
            moved = [(key, step) for key, step in steps.items() if step]
            for above in (folder, *ancestors(folder)) if moved else ():
                sums = below[above]
                for key, step in moved:
                    sums[key] += step
        for folder, sums in below.items():
            _write(db, folder, self._by_folder.get(folder, {}), sums)
        self._by_folder.clear()


def _write(db: Connection, folder: bytes, here: dict[str, int], below: dict[str, int]) -> None:
    if not (id := sql.value(db, _ID, (folder,))):
        id = sql.value(db, "SELECT coalesce(max(id), 0) + 1 FROM tally_folders")
        sql.insert(db, "tally_folders", path=folder, id=id)
    db.executemany(
        """INSERT INTO tally (folder, key, here, below) VALUES (?, ?, ?, ?)
        ON CONFLICT (folder, key) DO UPDATE
        SET here = here + excluded.here, below = below + excluded.below""",
        [(id, key, here.get(key, 0), step) for key, step in below.items() if step or here.get(key)],
    )
    lowered = [(id, key) for key, step in below.items() if step < 0]
    db.executemany("DELETE FROM tally WHERE folder = ? AND key = ? AND below = 0", lowered)
    if min(below.values()) <= 0 and not sql.value(
        db, "SELECT 1 FROM tally WHERE folder = ?", (id,)
    ):
        db.execute("DELETE FROM tally_folders WHERE id = ?", (id,))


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
    query = f"""SELECT key, {column} FROM tally
        WHERE folder = ({_ID}) AND key >= ?2 AND key < ?2 || '~'"""
    # An entry with no file is a document, but no file was read for it.
    for folder in scope.folders if prefix in (FILE, "read", "rules:") else scope.places:
        for key, count in db.execute(query, (folder, prefix)):
            found[key.removeprefix(prefix)] += count
    return +found


def holds_files(db: Connection, folder: bytes) -> bool:
    return bool(counts(db, Scope((folder,)), FILE))


def folders_below(db: Connection, folder: bytes) -> set[bytes]:
    """Those that have a file in them or further down."""
    query = """SELECT path FROM tally_folders CROSS JOIN tally ON folder = id
        WHERE path > ? AND path < ? AND key = ?"""
    return {path for (path,) in db.execute(query, (*bounds(folder), FILE))}
