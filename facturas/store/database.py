"""Transactions on the index. Each has a connection of its own, so none outlives a rebuild."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from facturas.domain.errors import FacturasError, Sentence, cause_of
from facturas.store import (
    backups,
    contents,
    entered,
    exchange_rates,
    meta,
    replacing,
    revisions,
    schema,
    seen_events,
    upgrade,
)
from facturas.store.home import Home
from facturas.store.journal import Journal
from facturas.store.writer import IndexWriter

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class IndexLost(FacturasError):
    """The index was deleted or damaged and is now a new, empty one. Start the job again."""

    def __init__(self, why: Sentence | None = None) -> None:
        super().__init__(
            why or Sentence("The index was lost and is being rebuilt. Try again in a moment.")
        )


class _IndexInUse(IndexLost):
    """It is damaged, and Windows will not remove it until every connection to it is closed."""


class Store:
    def __init__(self, home: Home) -> None:
        self.home = home

    @contextmanager
    def reading(self, snapshot: bool = True) -> Iterator[tuple[sqlite3.Connection, Journal]]:
        """One consistent view, with every decision applied.

        A long walk passes `snapshot=False`, since an open transaction keeps the WAL file growing.
        """
        with self._guarded(locked=False), closing(Journal(self.home)) as journal:
            db = self._ready(journal)
            while db is None:
                with self.writing():
                    pass
                db = self._ready(journal)
            with closing(db):
                if not snapshot:
                    db.commit()
                yield db, journal

    @contextmanager
    def writing(self, birth: str | None = None) -> Iterator[IndexWriter]:
        """One short transaction.

        `birth` is the random id of the index that the caller has read. If the index has been
        rebuilt since, what the caller worked out no longer holds, and `IndexLost` is raised.
        """
        with (
            self.home.write_lock(),
            self._guarded(locked=True),
            closing(Journal(self.home)) as journal,
        ):
            seen_events.refuse_if_gone(self.home)
            new_home = not self.home.journal.exists()
            journal.prepare()
            with closing(self._prepared(journal, new_home)) as db:
                db.executescript(revisions.WATCH)
                # NORMAL is enough: after a power cut, the lost files are simply read again.
                # secure_delete overwrites the text of the documents that are removed.
                db.executescript(
                    "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; BEGIN IMMEDIATE"
                )
                if birth and birth != meta.get(db, "birth"):
                    raise IndexLost
                self._safeguard(db, journal)
                writer = IndexWriter(db, journal)
                while upgrade.step(db, writer.attach):  # what is done is kept if we are stopped
                    writer.write_counts()
                    db.commit()
                    db.execute("BEGIN IMMEDIATE")
                writer.catch_up()
                self._take_up_what_no_sweep_finds(writer)
                yield writer
                self._safeguard(db, journal)
                writer.finish()
                db.commit()

    def _take_up_what_no_sweep_finds(self, writer: IndexWriter) -> None:
        """New files of exchange rates and, for a new index, the entries with no file."""
        for path in exchange_rates.take_up(writer.db, self.home):
            if content := contents.of_file(writer.db, path):
                writer.attach(path, content)
        if not meta.get(writer.db, "entered"):
            entered.catch_up(writer, None)
            meta.put(writer.db, entered="level")

    def _safeguard(self, db: sqlite3.Connection, journal: Journal) -> None:
        """Whenever the journal has changed: notices what it has lost, and backs it up."""
        if not seen_events.is_level(db, self.home, journal.mark()):
            seen_events.compare(db, self.home, journal)
            if not journal.is_empty():
                with journal.guarded():
                    backups.keep_latest(self.home)

    def _ready(self, journal: Journal) -> sqlite3.Connection | None:
        if not self.home.index.exists() or not journal.is_ready():
            return None
        db = schema.connect(self.home.index)
        try:
            db.execute("BEGIN")
            if (
                schema.is_current(db, self.home.index)
                and meta.get(db, "journal") == (mark := journal.mark())
                and seen_events.is_level(db, self.home, mark)
                and not upgrade.is_pending(db)
                and exchange_rates.is_level(db, self.home)
            ):
                return db
        except BaseException:
            db.close()
            raise
        db.close()
        return None

    def _prepared(self, journal: Journal, new_home: bool) -> sqlite3.Connection:
        path = self.home.index
        if not path.exists() or not path.stat().st_size:
            self._remove()  # a log left by the deleted file would be replayed into the new one
        else:
            db = schema.connect(path)
            try:
                if schema.is_current(db, path) and meta.get(db, "birth"):
                    return db
            except BaseException:
                db.close()
                raise
            db.close()
        schema.migrate(path)
        db = schema.connect(path)
        if not meta.get(db, "birth"):
            meta.put(db, journal=journal.mark(), rebuilt_at="" if new_home else str(time.time()))
            meta.put(db, birth=secrets.token_hex(8))
        return db

    def _remove(self) -> None:
        try:
            for ending in ("", "-wal", "-shm", "-journal"):
                replacing.remove(self.home.index.with_name(self.home.index.name + ending))
        except replacing.InUse as error:
            raise _IndexInUse(error.sentence) from error

    def _remove_unless_rebuilt(self, identity: int | None) -> None:
        with self.home.write_lock():
            if identity == self._identity():
                self._remove()

    def _identity(self) -> int | None:
        try:
            return self.home.index.stat().st_ino
        except OSError:
            return None

    @contextmanager
    def _guarded(self, locked: bool) -> Iterator[None]:
        identity = self._identity()
        try:
            yield
        except _IndexInUse as error:
            if locked:
                raise
            self._remove_unless_rebuilt(identity)  # this read may have been what held it
            raise IndexLost from error
        except sqlite3.Error as error:
            code = schema.code_of(error)
            if code in _DAMAGED and locked:
                self._remove()
            elif code in _DAMAGED:
                self._remove_unless_rebuilt(identity)
            if code in _DAMAGED or (identity and identity != self._identity()):
                raise IndexLost from error
            if code in schema.NO_ROOM:
                raise FacturasError(
                    "Cannot write to {path}: {cause}. Free some disk space, or check its permissions.",
                    path=self.home.path,
                    cause=cause_of(error),
                ) from error
            raise
