"""Entries with no file in the index, and which answers see them.

Each has a row in `files` and a content made from its fact, so all else treats it as a document.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Connection
from typing import TYPE_CHECKING

from facturas.books import entered, entering
from facturas.books.facts import Fact
from facturas.domain.content import Member
from facturas.store import contents, entries, files, folders, tally
from facturas.store.contents import Content
from facturas.store.journal import EventKind, Journal, Owners
from facturas.store.scope import Scope, ancestors

if TYPE_CHECKING:
    from facturas.store.writer import IndexWriter

_TAXPAYERS = "SELECT DISTINCT taxpayer FROM entered_for"


def lodge(writer: "IndexWriter", fact: Fact) -> Content:
    """Gives it its place and its content. Its documents and entries are derived later."""
    db, path = writer.db, entered.path_of(fact)
    id = f"{fact.taxpayer}-{fact.name}:{entered.KIND}"
    content = Content.of(id, entered.KIND, "", [entering.reading_of(fact)], [Member()])
    contents.save(db, content)
    writer.notice(files.Noticed(path, entered.KIND, 0, 0))
    files.mark_read(db, path, entered.KIND)
    db.execute("UPDATE files SET content = ? WHERE path = ?", (id, path))
    _note_folders(db, [fact])
    return content


def _note_folders(db: Connection, facts: Iterable[Fact]) -> None:
    rows = {(fact.taxpayer, f) for fact in facts for f in entered.folders_of(fact) or [b""]}
    db.executemany("INSERT OR IGNORE INTO entered_for (taxpayer, folder) VALUES (?, ?)", rows)


def catch_up(writer: "IndexWriter", events: list[tuple[EventKind, int]] | None) -> None:
    """Adds and removes those that the events made or undid. With None, it goes over them all."""
    db, journal = writer.db, writer.journal
    if events is None:
        standing = journal.facts(entered.KIND)
        gone = set(files.paths_below(db, entered.ROOT)) - set(map(entered.path_of, standing))
    else:
        numbers = {number for kind, number in events if kind in ("decision", "undo")}
        made = [
            (decision.fact, decision.undone)
            for decision in map(journal.decision, sorted(numbers))
            if decision and decision.fact and decision.fact.kind == entered.KIND
        ]
        standing = [fact for fact, undone in made if not undone]
        gone = {entered.path_of(fact) for fact, undone in made if undone}
    for path in gone:
        writer.remove(path)
    for taxpayer in {entered.owner_and_name(path)[0] for path in gone}:
        db.execute("DELETE FROM entered_for WHERE taxpayer = ?", (taxpayer,))
        _note_folders(db, journal.facts(entered.KIND, taxpayer))
    for fact in standing:
        writer.attach(entered.path_of(fact), lodge(writer, fact))


def with_entered(db: Connection, journal: Journal, scope: Scope, whole_office: bool) -> Scope:
    """The scope, with the entries of each taxpayer whose books are in its folders."""
    if not (taxpayers := [taxpayer for (taxpayer,) in db.execute(_TAXPAYERS)]):
        return scope
    seen = taxpayers
    if not whole_office:
        seen = list(filter(_Reach(db, journal, Scope(scope.folders)).takes_in, taxpayers))
    if len(seen) == len(taxpayers) and scope.recursive:
        return replace(scope, entered=(entered.ROOT,))
    return replace(scope, entered=tuple(map(entered.folder_of, seen)))


class _Reach:
    """Whose books some folders hold. To be named on an invoice in them is not enough."""

    def __init__(self, db: Connection, journal: Journal, scope: Scope) -> None:
        self._db, self._scope = db, scope
        self._clients, self._owners = journal.clients(), Owners(journal)
        self._own = set(scope.folders)
        self._above = {above for folder in scope.folders for above in ancestors(folder)}

    def _holds(self, folder: bytes) -> bool:
        return folder in self._own or not self._own.isdisjoint(ancestors(folder))

    def takes_in(self, taxpayer: str) -> bool:
        if (client := self._clients.get(taxpayer)) and client.folders:
            if any(self._holds(f) or f in self._above for f in client.folders):
                return True
            return self._names(taxpayer) and self._moved_here(taxpayer, client.folders)
        query = "SELECT folder FROM entered_for WHERE taxpayer = ? AND folder != X''"
        made_for = [folder for (folder,) in self._db.execute(query, (taxpayer,))]
        if any(map(self._holds, made_for)):
            return True
        if self._names(taxpayer):
            inside = not made_for or not self._above.isdisjoint(made_for)
            return self._has_books(taxpayer) if inside else self._moved_here(taxpayer, made_for)
        # Nothing shows where its books are, so only other clients' folders go without them.
        nowhere = all(map(self._is_gone, made_for)) and not self._has_files(taxpayer)
        return nowhere and not all(map(self._owners.of, self._own))

    def _names(self, taxpayer: str) -> bool:
        return bool(tally.counts(self._db, self._scope, f"dated:{taxpayer}:"))

    def _moved_here(self, taxpayer: str, former: Iterable[bytes]) -> bool:
        return any(map(self._is_gone, former)) and self._has_books(taxpayer)

    def _is_gone(self, folder: bytes) -> bool:
        state = folders.latest_state(self._db, folder)  # first, since an offline share may hang
        return bool(state and state.offline) or not os.path.isdir(folder)

    def _has_books(self, taxpayer: str) -> bool:
        return entries.has_books(self._db, self._scope, taxpayer)

    def _has_files(self, taxpayer: str) -> bool:
        query = f"""SELECT 1 FROM entries WHERE taxpayer = ?1 AND {entries.FOLDER_OF} IN ('', ?1)
            AND NOT {Scope((entered.ROOT,)).sql("+path")}"""
        return self._db.execute(query, (taxpayer,)).fetchone() is not None
