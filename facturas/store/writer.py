"""One write transaction: keeps documents, entries, search and counts in step with the files."""

import os
import secrets
from collections.abc import Callable
from sqlite3 import Connection

from facturas.books.entry import BLANK, UNDATED
from facturas.store import (
    affected,
    contents,
    documents,
    entered,
    entries,
    files,
    meta,
    search,
    sql,
    tally,
)
from facturas.store.contents import Content
from facturas.store.derive import Derived, Deriver
from facturas.store.files import Noticed
from facturas.store.journal import EventKind, Journal


class IndexWriter:
    def __init__(self, db: Connection, journal: Journal) -> None:
        self.db, self.journal = db, journal
        self.deriver = Deriver(journal)
        self._tally = tally.Changes()

    def notice(self, file: Noticed, even_if_same: bool = False) -> None:
        """Marks a new or changed file as pending. Its old rows stay until it has been read."""
        folder = os.path.dirname(file.path)
        insert = "INSERT OR IGNORE INTO files (path, stamp, modified, due, folder) VALUES (?, ?, ?, ?, ?)"
        if self.db.execute(insert, (*file, folder)).rowcount:
            self._tally.add(folder, [tally.FILE], 1)
        else:
            self.db.execute(
                "UPDATE files SET stamp = ?2, modified = ?3, due = ?4 WHERE path = ?1 AND (stamp != ?2 OR ?5)",
                (*file, even_if_same),
            )

    def attach(self, path: bytes, content: Content) -> None:
        """Replaces a file's documents and entries with those of a content."""
        if (old := self._detach(path)) is None:
            return
        keys = [f"ocr:{content.ocr}"] if content.ocr else []
        for derived, text in zip(self.deriver.derive(path, content), content.texts, strict=True):
            row = documents.row_of(derived)
            search.insert(self.db, documents.insert(self.db, derived, row), row, text)
            entries.insert(self.db, derived.entries, self.deriver.missed_its_close)
            keys += _tally_keys(derived, row, content)
        if any(key.startswith("type:") for key in keys):
            keys.append("read")
        self._tally.add(os.path.dirname(path), keys, 1)
        self.db.execute(
            "UPDATE files SET content = ?, tally = ? WHERE path = ?",
            (content.id, " ".join(keys), path),
        )
        for id in {content.id, old} - {""}:
            contents.mark_orphan(self.db, id)

    def remove(self, path: bytes) -> bool:
        if (old := self._detach(path)) is None:
            return False
        self.db.execute("DELETE FROM files WHERE path = ?", (path,))
        self._tally.add(os.path.dirname(path), [tally.FILE], -1)
        contents.mark_orphan(self.db, old)
        return True

    def replace_content(self, content: Content) -> None:
        """New readings, for every file that holds the content."""
        contents.save(self.db, content)
        for path in files.paths_holding(self.db, content.id):
            self.attach(path, content)

    def _detach(self, path: bytes) -> str | None:
        """Drops a file's rows. Returns its content's id: empty if it had none, None if unknown."""
        query = "SELECT content, tally FROM files WHERE path = ?"
        if (file := sql.rows(self.db, query, (path,)).fetchone()) is None:
            return None
        if file["content"]:
            self._tally.add(os.path.dirname(path), file["tally"].split(), -1)
            self.db.execute(
                "DELETE FROM search WHERE rowid IN (SELECT id FROM documents WHERE path = ?)",
                (path,),
            )
            self.db.execute("DELETE FROM documents WHERE path = ?", (path,))
            self.db.execute("DELETE FROM entries WHERE path = ?", (path,))
        return file["content"] or ""

    def catch_up(self) -> None:
        """Applies the journal's new events. After a crash, the next transaction applies them."""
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
        self.deriver = Deriver(self.journal)
        entered.catch_up(self, events)
        for path in sorted(paths):
            if content := contents.of_file(self.db, path):
                self.attach(path, content)
        meta.put(self.db, journal=mark)

    def write_counts(self) -> None:
        self._tally.write(self.db)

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


def _tally_keys(derived: Derived, row: documents.StoredDocument, content: Content) -> list[str]:
    keys = [f"status:{row.status}"]
    if row.status != "unsupported":
        keys += [f"type:{row.type}", f"rules:{content.rules}"]
    for entry in derived.entries:
        if entry.day == BLANK:
            keys.append(f"blank:{entry.taxpayer}:{entry.code}")
        elif entry.taxpayer and entry.day != UNDATED and entry.side != "misfiled":
            keys.append(f"dated:{entry.taxpayer}:")
    return keys
