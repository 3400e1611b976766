"""Contents: what was parsed from one file's bytes, and who is parsing which."""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from sqlite3 import Connection
from typing import Literal

from facturas.domain.content import Member, text_of
from facturas.domain.invoice import Reading
from facturas.store import meta, packing, rulesets, sketches, sql, texts
from facturas.store.packing import Packed
from facturas.store.scope import Scope

Ocr = Literal["", "wanted", "done", "failed"]
# How long the text of a deleted file is kept: a folder may be moved away and back over a weekend,
# but the manual promises to erase it within a week.
ORPHAN_SECONDS = 5 * 24 * 3600
_NO_BYTES = hashlib.sha256().hexdigest()


def is_empty(id: str) -> bool:
    return id.startswith(_NO_BYTES)


@dataclass
class Content:
    id: str
    rules: str  # the version under which it was read
    ocr: Ocr
    packed_readings: bytes
    packed_members: Packed
    sketch: bytes | None = None  # of its letters, if it has just been read

    @classmethod
    def of(
        cls,
        id: str,
        rules: str,
        ocr: Ocr,
        readings: Sequence[Reading],
        members: Sequence[Member],
        packed: Packed | None = None,
        sketch: bytes | None = None,
    ) -> "Content":
        packed = packed or packing.pack_members(members)
        words = packing.unpack_text(packed.text)
        content = cls(id, rules, ocr, packing.pack_readings(readings, words), packed)
        content.sketch = sketch if any(member.pages for member in members) else b""
        # Filled in here, in the worker, so that the process with the write lock need not unpack.
        content.plain_readings = tuple(replace(r, evidence={}, options={}) for r in readings)
        texts = (text_of(members, reading) for reading in readings)
        content.texts = tuple(words if text == words else text for text in texts)  # sent once
        content.all_words = words
        return content

    @cached_property
    def members(self) -> tuple[Member, ...]:
        return packing.unpack_members(self.packed_members)

    @cached_property
    def all_words(self) -> str:
        """With blanks between. Empty if they are not packed apart from their boxes."""
        return packing.unpack_text(self.packed_members.text)

    @cached_property
    def readings(self) -> Sequence[Reading]:
        return packing.unpack_readings(self.packed_readings, self.all_words)

    @cached_property
    def plain_readings(self) -> Sequence[Reading]:
        """The readings, perhaps without their evidence and options."""
        return self.readings

    @cached_property
    def texts(self) -> Sequence[str]:
        readings = self.plain_readings
        if len(readings) == 1 and packing.is_all_of(self.packed_members, readings[0]):
            return (self.all_words,)  # which saves unpacking the boxes
        return tuple(text_of(self.members, reading) for reading in self.readings)

    @cached_property
    def parts(self) -> Sequence[str | None]:
        return tuple(reading.part for reading in self.plain_readings)

    def document_id(self, reading: Reading, path: bytes = b"") -> str:
        """From the bytes and the part alone, so that it survives renames and rebuilds.

        Empty files all have the same bytes, so only their paths tell them apart. A
        spreadsheet's row has its id from what it says, so that it survives an edit of the others.
        """
        if reading.listed and reading.listed.identity:
            return hashlib.sha256(reading.listed.identity.encode()).hexdigest()[:20]
        digest = self.id.partition(":")[0]
        name = f"{digest}|{reading.former_part or reading.part or ''}".encode()
        return hashlib.sha256(name + path if is_empty(digest) else name).hexdigest()[:20]


def load(db: Connection, id: str) -> Content | None:
    query = """SELECT rules, ocr, readings, members, coalesce(text, x''), coalesce(boxes, x'')
        FROM contents c LEFT JOIN words w ON w.content = c.rowid
        LEFT JOIN boxes b ON b.content = c.rowid WHERE id = ?"""
    if not (row := db.execute(query, (id,)).fetchone()):
        return None
    rules, ocr, readings, *members = row
    return Content(id, rules, ocr, readings, Packed(*members))


def of_file(db: Connection, path: bytes) -> Content | None:
    id = sql.value(db, "SELECT content FROM files WHERE path = ?", (path,))
    return load(db, id) if id else None


def save(db: Connection, content: Content) -> None:
    """It counts as an orphan until a file is attached to it."""
    db.execute(
        """INSERT INTO contents (id, rules, ocr, orphaned_at, readings, members)
        VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
        rules = excluded.rules, ocr = excluded.ocr, readings = excluded.readings,
        members = excluded.members""",
        (
            content.id,
            content.rules,
            content.ocr,
            time.time(),
            content.packed_readings,
            content.packed_members.rest,
        ),
    )
    _save_words(db, content.id, content.packed_members)
    db.execute("DELETE FROM claims WHERE content = ?", (content.id,))
    sketches.save(db, content.id, content.sketch)
    rulesets.note_save(db, content.rules)


def _save_words(db: Connection, id: str, packed: Packed) -> None:
    query = "SELECT c.rowid, text FROM contents c LEFT JOIN words ON content = c.rowid WHERE id = ?"
    rowid, before = db.execute(query, (id,)).fetchone()
    if before and before != packed.text:
        texts.keep(db, id, before)
    for table, stored in (("words", packed.text), ("boxes", packed.boxes)):
        if stored:
            db.execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", (rowid, stored))
        elif before:
            db.execute(f"DELETE FROM {table} WHERE content = ?", (rowid,))


def restamp(db: Connection, id: str, rules: str) -> None:
    """For one that reads the same under other rules. Its files' counts are the caller's business."""
    db.execute("UPDATE contents SET rules = ? WHERE id = ?", (rules, id))
    rulesets.note_save(db, rules)


def mark_orphan(db: Connection, id: str) -> None:
    """Records whether any file still holds a content."""
    held = db.execute("SELECT 1 FROM files WHERE content = ?", (id,)).fetchone()
    db.execute(
        "UPDATE contents SET orphaned_at = ? WHERE id = ?", (None if held else time.time(), id)
    )


def claim(db: Connection, id: str, owner: str, is_alive: Callable[[str], bool]) -> bool:
    """Reserves a content for parsing. False if another living process has reserved it."""
    holder = sql.value(db, "SELECT owner FROM claims WHERE content = ?", (id,))
    if holder and holder != owner and is_alive(holder):
        return False
    db.execute("INSERT OR REPLACE INTO claims (content, owner) VALUES (?, ?)", (id, owner))
    return True


def ids_in(db: Connection, scope: Scope) -> list[str]:
    query = f"SELECT DISTINCT content FROM files WHERE {scope.sql()} AND content IS NOT NULL"
    return [id for (id,) in db.execute(query)]


def awaiting_ocr(
    db: Connection, scope: Scope, limit: int, only: bytes | None
) -> list[tuple[str, bytes]]:
    """Newest first, each with one file that holds it."""
    return db.execute(
        f"""SELECT id, path FROM contents INDEXED BY contents_for_ocr CROSS JOIN files ON content = id
        WHERE ocr = 'wanted' AND due IS NULL AND {scope.sql("+path")}
        AND +path = coalesce(?, +path) ORDER BY modified DESC LIMIT ?""",
        (only, limit),
    ).fetchall()


def needs_purge(db: Connection) -> bool:
    before = time.time() - ORPHAN_SECONDS
    orphan = db.execute("SELECT 1 FROM contents WHERE orphaned_at < ?", (before,)).fetchone()
    return bool(orphan or meta.get(db, "scrub"))


def purge(db: Connection, seconds: float) -> bool:
    """One short step of erasing the text of files that are gone. True while there is more."""
    old = "SELECT rowid FROM contents WHERE orphaned_at < ? LIMIT 2000"
    until = (time.time() - seconds,)
    for table in ("sketches", "words", "boxes"):
        db.execute(f"DELETE FROM {table} WHERE content IN ({old})", until)
    if db.execute(f"DELETE FROM contents WHERE rowid IN ({old})", until).rowcount:
        meta.put(db, scrub="start")
        return True
    if not (step := meta.get(db, "scrub")):
        return False
    # FTS5 drops a deleted row's words only when its segments merge. A negative count merges all.
    before = db.total_changes
    db.execute(
        "INSERT INTO search (search, rank) VALUES ('merge', ?)", (-500 if step == "start" else 500,)
    )
    more = db.total_changes - before > 1
    meta.put(db, scrub="going" if more else "")
    return more
