"""One write transaction: keeps documents, entries, search and counts in step with the files."""

import os
import secrets
from sqlite3 import Connection

from facturas.books.entry import BLANK, UNDATED
from facturas.store import contents, documents, entries, files, meta, search, tally
from facturas.store.contents import Content
from facturas.store.derive import Derived, Deriver
from facturas.store.files import Noticed
from facturas.store.journal import Journal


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
        """Makes a file's rows those of a content."""
        if (old := self._detach(path)) is None:
            return
        keys = [f"ocr:{content.ocr}"] if content.ocr else []
        for derived, text in zip(self.deriver.derive(path, content), content.texts, strict=True):
            row = documents.row_of(derived)
            search.insert(self.db, documents.insert(self.db, derived, row), row, text)
            entries.insert(self.db, derived.entries)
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
        """Returns the content that the file held, or None if the file is unknown."""
        row = self.db.execute("SELECT content, tally FROM files WHERE path = ?", (path,)).fetchone()
        if row and row[0]:
            self._tally.add(os.path.dirname(path), row[1].split(), -1)
            self.db.execute(
                "DELETE FROM search WHERE rowid IN (SELECT id FROM documents WHERE path = ?)",
                (path,),
            )
            self.db.execute("DELETE FROM documents WHERE path = ?", (path,))
            self.db.execute("DELETE FROM entries WHERE path = ?", (path,))
        return (row[0] or "") if row else None

    def catch_up(self) -> None:
        """Applies what the journal has gained. A crash between the two commits loses nothing."""
        applied, mark = meta.get(self.db, "journal"), self.journal.mark()
        if applied == mark:
            return
        events = self.journal.events_after(applied)
        if events is None:
            paths = {path for (path,) in self.db.execute("SELECT path FROM files")}
        else:
            paths = {path for event in events for path in self._affected(*event)}
        self.deriver = Deriver(self.journal)
        for path in sorted(paths):
            if content := contents.of_file(self.db, path):
                self.attach(path, content)
        meta.put(self.db, journal=mark)

    def _affected(self, kind: str, subject: int) -> list[bytes]:
        if kind == "client":
            return [
                p
                for f in self.journal.folders_ever_of(subject)
                for p in files.paths_below(self.db, f)
            ]
        if kind in ("close", "reopen"):
            closed = self.journal.closed_quarter(subject)
            return entries.paths_near(self.db, closed.taxpayer, closed.quarter.period)
        decision = self.journal.decision(subject)
        assert decision
        if decision.reach != "document":
            return entries.paths_of_purchases(self.db, decision.taxpayer, decision.supplier)
        return documents.paths_of(self.db, decision.document, decision.key, decision.key_after)

    def finish(self) -> None:
        self.catch_up()
        self._tally.write(self.db)
        if self.db.total_changes:  # lets the review page notice that something changed
            meta.put(self.db, revision=secrets.token_hex(4))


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
