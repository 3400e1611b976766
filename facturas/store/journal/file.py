"""The journal's file: opening it, its events, and its transactions."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from facturas.domain.errors import FacturasError, Sentence, cause_of
from facturas.store import backups, schema, sql
from facturas.store.home import Home

EventKind = Literal["decision", "undo", "client", "close", "reopen"]

STILL_CLOSED = "NOT EXISTS (SELECT 1 FROM events WHERE kind = 'reopen' AND subject = {})"


def add_event(db: sqlite3.Connection, kind: EventKind, subject: int, who: str) -> int:
    at = datetime.now().astimezone().isoformat(timespec="seconds")
    token = secrets.token_hex(8)
    sql.insert(db, "events", token=token, at=at, who=who, kind=kind, subject=subject)
    return subject


def way_back(home: Home) -> Sentence:
    return Sentence(
        "Run `facturas restore`, which takes the fullest sound copy in {backups}, or a file that you name.",
        backups=home.backups,
    )


class JournalFile:
    """Methods that write are called under the home's write lock."""

    def __init__(self, home: Home) -> None:
        self.home = home

    @cached_property
    def _db(self) -> sqlite3.Connection:
        db = schema.connect(self.home.journal)
        db.row_factory = sqlite3.Row
        return db

    def close(self) -> None:
        if "_db" in vars(self):
            self._db.close()
            del self._db

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Rewords SQLite's errors, or `Store` would blame the index for them and delete it."""
        try:
            yield
        except (sqlite3.DatabaseError, backups.Damaged) as error:
            if isinstance(error, sqlite3.Error) and schema.code_of(error) in schema.NO_ROOM:
                raise FacturasError(
                    "Cannot use {journal} or write its copy: {cause}. Free some disk space, or "
                    "check the permissions.",
                    journal=self.home.journal,
                    cause=cause_of(error),
                ) from error
            raise FacturasError(
                "Cannot use {journal}: {cause}. If it is damaged, it has been left as it is. {way_back}",
                journal=self.home.journal,
                cause=cause_of(error),
                way_back=way_back(self.home),
            ) from error

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        try:  # quicker than entering `guarded`, and each document makes several queries
            return self._db.execute(query, values).fetchall()
        except sqlite3.DatabaseError:
            with self.guarded():
                raise

    def is_ready(self) -> bool:
        with self.guarded():
            return self.home.journal.exists() and schema.is_current(self._db, self.home.journal)

    def prepare(self) -> None:
        if self.is_ready():
            return
        if self.home.journal.exists() and self._rows("PRAGMA user_version")[0]["user_version"]:
            with self.home.writing_files():
                self.backup(None)
        self.close()
        with self.guarded():
            schema.migrate(self.home.journal)

    def backup(self, target: Path | None) -> Path:
        """A checked copy. It needs no lock, and writes nothing else."""
        target = target or backups.new_name(self.home)
        with self.guarded():
            backups.copy(self.home.journal, target)
        return target

    def mark(self) -> str:
        """The last event's number and random token. The index stores it, to know what is new."""
        for last in self._rows("SELECT sequence, token FROM events ORDER BY sequence DESC LIMIT 1"):
            return f"{last['sequence']}:{last['token']}"
        return "0:"

    def is_empty(self) -> bool:
        return self.mark() == "0:"

    def holds(self, mark: str) -> bool:
        """False if the mark comes from some other journal, or from a later state of this one."""
        sequence, _, token = mark.partition(":")
        query = "SELECT 1 FROM events WHERE sequence = ? AND token = ?"
        return not token or bool(self._rows(query, int(sequence), token))

    def _events_after(self, mark: str) -> list[sqlite3.Row]:
        query = "SELECT kind, subject, token FROM events WHERE sequence > ?"
        return self._rows(query, int(mark.partition(":")[0] or 0))

    def events_after(self, mark: str) -> list[tuple[EventKind, int]] | None:
        """None unless the journal holds the mark."""
        if not self.holds(mark):
            return None
        return [(row["kind"], row["subject"]) for row in self._events_after(mark)]

    def tokens_after(self, mark: str) -> list[str]:
        return [row["token"] for row in self._events_after(mark)]

    def rehearse(self) -> None:
        """From now on, what is added is seen by this object alone, and is lost when it closes."""
        self._rows("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        if self._db.in_transaction:  # a rehearsal, or `together`
            with self.guarded():
                yield self._db
            return
        with self.guarded(), self._db as db:
            if not self.is_empty():
                backups.keep_daily(self.home, date.today())
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def together(self) -> Iterator[None]:
        """All that is written inside it is stored, or none."""
        with self._transaction():
            yield

    def reverse(self, kind: Literal["undo", "reopen"], number: int, who: str) -> None:
        """Undoes a decision, or reopens a closed quarter."""
        with self._transaction() as db:
            add_event(db, kind, number, who)
