"""One write transaction: keeps documents, entries, search and counts in step with the files."""

import json
import os
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from sqlite3 import Connection
from typing import NamedTuple

from facturas.books.decisions import Decision
from facturas.books.entered import is_entered
from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.store import (
    affected,
    contents,
    documents,
    entered,
    entries,
    files,
    lists,
    meta,
    moves,
    revisions,
    search,
    sql,
    tally,
    texts,
)
from facturas.store.contents import Content
from facturas.store.derive import Derived, Deriver
from facturas.store.files import Noticed
from facturas.store.formerly import awaits_reindex
from facturas.store.journal import EventKind, Journal

_FEW = 200  # each is looked up among a spreadsheet's rows
_MANY = 2000  # documents in one file


class _Detached(NamedTuple):
    content: str  # empty if the file had none
    ids: dict[int, int]  # of its documents, by their ordinals


class IndexWriter:
    def __init__(self, db: Connection, journal: Journal) -> None:
        self.db, self.journal = db, journal
        self.deriver = Deriver(journal)
        self._tally = tally.Changes()
        self._search = search.Changes(db)
        self._added_to: set[str] = set()  # the taxpayers with new entries
        self._foreseen: dict[bytes, tuple[Content, list[Derived]]] = {}

    def notice(self, file: Noticed, even_if_same: bool = False) -> None:
        """Marks a new or changed file as pending. Its old rows stay until it has been read."""
        folder = os.path.dirname(file.path)
        insert = """INSERT OR IGNORE INTO files (path, stamp, modified, due, folder_length)
            VALUES (?, ?, ?, ?, ?)"""
        if self.db.execute(insert, (*file, len(folder))).rowcount:
            self._tally.add(folder, [tally.FILE], 1)
        else:
            self.db.execute(
                """UPDATE files SET read_stamp = coalesce(read_stamp, stamp),
                stamp = ?2, modified = ?3, due = ?4 WHERE path = ?1 AND (stamp != ?2 OR ?5)""",
                (*file, even_if_same),
            )

    def attach(self, path: bytes, content: Content) -> None:
        """Replaces a file's documents and entries with those of a content."""
        if (old := self._detach(path)) is not None:
            self._fill(path, content, old)

    def _fill(
        self, path: bytes, content: Content, old: _Detached, derived: Iterable[Derived] = ()
    ) -> None:
        content = self.deriver.with_rows(path, content)
        ordinals = range(len(content.plain_readings))
        if len(ordinals) > _MANY:
            self.db.execute("PRAGMA cache_size = -48000")  # or its indexes would not stay in memory
        with lists.collector_paused() if len(ordinals) > _MANY else nullcontext():
            keys = self._insert(
                path,
                content,
                derived or self.deriver.derive(path, content, ordinals),
                old.ids if old.content == content.id else {},
            )
        keys.update([f"ocr:{content.ocr}"] if content.ocr else [])
        keys.update(["read"] if any(key.startswith("type:") for key in keys) else [])
        keys.update(content.tally_keys if isinstance(content, lists.WithRows) else [])
        self._tally.add(os.path.dirname(path), keys.elements(), 1)
        self.db.execute(
            "UPDATE files SET content = ?, tally = ? WHERE path = ?",
            (content.id, tally.packed(keys), path),
        )
        for id in {content.id, old.content} - {""}:
            contents.mark_orphan(self.db, id)

    def _insert(
        self, path: bytes, content: Content, new: Iterable[Derived], ids: dict[int, int]
    ) -> Counter[str]:
        """Returns what the documents add to the counts. With its old id, one keeps its search row."""
        keys: Counter[str] = Counter()
        for derived in new:
            row = documents.row_of(derived)
            id = documents.insert(self.db, derived, row, ids.get(row.ordinal))
            texts.save(self.db, id, text := content.texts[row.ordinal], content.all_words)
            self._search.add(id, row, text)
            entries.insert(self.db, derived.entries, self.deriver.missed_its_close)
            self._added_to.update([entry.taxpayer for entry in derived.entries])
            for key in _tally_keys(derived.entries, row, content):
                keys[key] += 1
            if awaits_reindex(derived.document.reading, path):
                keys[f"rules:{content.rules}"] += 1
        return keys

    def _attach_rows(self, path: bytes, content: Content, ordinals: Sequence[int]) -> None:
        """As `attach`, for some rows of a spreadsheet, since all of them may take many seconds."""
        stored = tally.unpacked(
            sql.value(self.db, "SELECT tally FROM files WHERE path = ?", (path,))
        )
        keys = Counter(stored)
        old = entries.of_file(self.db, path, ordinals)
        for ordinal in ordinals:
            row = documents.at(self.db, (path, ordinal))
            assert row
            keys.subtract(_tally_keys([e for e in old if e.ordinal == ordinal], row, content))
        ids = self._delete(
            "path = ?1 AND ordinal IN (SELECT value FROM json_each(?2))", path, json.dumps(ordinals)
        )
        content = self.deriver.with_rows(path, content)
        keys.update(self._insert(path, content, self.deriver.derive(path, content, ordinals), ids))
        self._tally.add(os.path.dirname(path), (keys - stored).elements(), 1)
        self._tally.add(os.path.dirname(path), (stored - keys).elements(), -1)
        self.db.execute("UPDATE files SET tally = ? WHERE path = ?", (tally.packed(+keys), path))

    def _delete(self, where: str, *values: object) -> dict[int, int]:
        """Returns the documents' ids, by their ordinals."""
        ids = {}
        for id, row in documents.with_ids(self.db, where, *values):
            self._search.remove(id, row, texts.of_document(self.db, id))
            texts.delete(self.db, id)
            ids[row.ordinal] = id
        for table in ("documents", "entries"):
            self.db.execute(f"DELETE FROM {table} WHERE {where}", values)
        return ids

    def remove(self, path: bytes) -> bool:
        if (old := self._detach(path)) is None:
            return False
        self.db.execute("DELETE FROM files WHERE path = ?", (path,))
        self._tally.add(os.path.dirname(path), [tally.FILE], -1)
        contents.mark_orphan(self.db, old.content)
        return True

    def remove_gone(self, paths: Sequence[bytes]) -> int:
        """One that has been noticed in another folder leaves its rows to that file."""
        found = moves.of_gone_files(self.db, paths)
        for move in found:
            self.move(move)
        return len(found) + sum(map(self.remove, set(paths) - {move.old for move in found}))

    def move(self, move: moves.Move) -> None:
        old, new = move.old, move.new
        self._tally.add(os.path.dirname(old), [tally.FILE], -1)
        if (
            self.deriver.derives_alike(old, new, move.content)
            and lists.TALLY not in move.tally
            and not moves.has_a_span(self.db, old)
        ):
            for id in moves.rename_rows(self.db, move):
                self._search.move(id, old, new)
            keys = list(tally.unpacked(move.tally).elements())
            self._tally.add(os.path.dirname(old), keys, -1)
            self._tally.add(os.path.dirname(new), keys, 1)
            moves.hand_over(self.db, move)
        else:
            content, detached = contents.load(self.db, move.content), self._detach(old)
            assert content and detached
            moves.hand_over(self.db, move)
            self._fill(new, content, detached)

    def replace_content(self, content: Content) -> None:
        """New readings, for every file that holds the content."""
        contents.save(self.db, content)
        for path in files.paths_holding(self.db, content.id):
            self.attach(path, content)

    def _detach(self, path: bytes) -> _Detached | None:
        """Drops a file's rows. None if the file is unknown."""
        query = "SELECT content, tally FROM files WHERE path = ?"
        if (file := sql.rows(self.db, query, (path,)).fetchone()) is None:
            return None
        if not file["content"]:
            return _Detached("", {})
        self._tally.add(os.path.dirname(path), tally.unpacked(file["tally"]).elements(), -1)
        return _Detached(file["content"], self._delete("path = ?", path))

    def foresee(
        self, deriver: Deriver, path: bytes, only: Sequence[int] | None
    ) -> Iterable[Derived]:
        """What `catch_up` is about to make of a file, which it then need not work out again.

        `deriver` has seen the journal's newest events, and no more may come before that.
        """
        if not (content := contents.of_file(self.db, path)):
            return ()
        is_small = only is None and len(deriver.with_rows(path, content).plain_readings) == 1
        if not is_small or is_entered(path) or len(self._foreseen) >= _MANY:
            return deriver.derive(path, content, only)
        self._foreseen[path] = content, list(deriver.derive(path, content))
        return self._foreseen[path][1]

    def catch_up(self) -> None:
        """Applies the journal's new events. After a crash, the next transaction applies them."""
        foreseen, self._foreseen = self._foreseen, {}
        applied, mark = meta.get(self.db, "journal"), self.journal.mark()
        if applied == mark:
            return
        events = self.journal.events_after(applied)
        if events is None:  # the journal was replaced, so any file may be affected
            paths = {path for (path,) in self.db.execute("SELECT path FROM files")}
        else:
            paths = {
                path
                for kind, subject in events
                for path in _AFFECTED_BY[kind](self.db, self.journal, subject)
            }
        revisions.note(self.db, self.journal, events)
        self.deriver = Deriver(self.journal)
        entered.catch_up(self, events)
        decisions = self._decisions_in(events)
        for path in sorted(paths):
            if path in foreseen and (old := self._detach(path)):
                content_then, derived = foreseen.pop(path)
                self._fill(path, content_then, old, derived)
                continue
            rows = lists.ordinals_reached(self.db, path, decisions) if decisions else None
            if rows != [] and (content := contents.of_file(self.db, path)):
                if rows:
                    self._attach_rows(path, content, rows)
                else:
                    self.attach(path, content)
        meta.put(self.db, journal=mark)

    def _decisions_in(self, events: list[tuple[EventKind, int]] | None) -> list[Decision]:
        """None at all, unless the events are only a few decisions and their undoing."""
        if (
            not events
            or len(events) > _FEW
            or any(k not in ("decision", "undo") for k, _ in events)
        ):
            return []
        return [decision for _, number in events if (decision := self.journal.decision(number))]

    def write_counts(self) -> None:
        """And all else that waits for the end of a transaction."""
        self._search.write()
        self._tally.write(self.db)
        revisions.write(self.db, self.journal, self._added_to)
        self._added_to.clear()

    def finish(self) -> None:
        self.catch_up()
        self.write_counts()
        if self.db.total_changes:  # lets the review page notice that something changed
            meta.put(self.db, revision=secrets.token_hex(4))


def _files_of_client(db: Connection, journal: Journal, number: int) -> list[bytes]:
    folders = journal.folders_ever_of(number)
    return [path for folder in folders for path in files.paths_below(db, folder)]


def _files_of_quarter(db: Connection, journal: Journal, number: int) -> list[bytes]:
    return affected.by_close(db, journal, journal.closed_quarter(number))


def _files_of_decision(db: Connection, journal: Journal, number: int) -> list[bytes]:
    decision = journal.decision(number)
    assert decision
    return affected.by_decision(db, decision)


# For each kind of event, the files whose rows it may change.
_AFFECTED_BY: dict[EventKind, Callable[[Connection, Journal, int], list[bytes]]] = {
    "client": _files_of_client,
    "close": _files_of_quarter,
    "reopen": _files_of_quarter,
    "decision": _files_of_decision,
    "undo": _files_of_decision,
}


def _tally_keys(own: Iterable[Entry], row: documents.StoredDocument, content: Content) -> list[str]:
    keys = [f"status:{row.status}"]
    if row.status != "unsupported":
        keys += [f"type:{row.type}", f"rules:{content.rules}"]
    for entry in own:
        if entry.day == BLANK:
            keys.append(f"blank:{entry.taxpayer}:{entry.code}")
        elif entry.taxpayer and entry.day != UNDATED and entry.side != "misfiled":
            keys.append(f"dated:{entry.taxpayer}:")
    return keys
