"""decisions.db: decisions, clients and closed quarters. Rows are added, and never changed."""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from facturas.books.choices import Choices
from facturas.books.closing import ClosedQuarter
from facturas.books.decisions import Decision
from facturas.books.entry import Entry, Line
from facturas.domain.errors import FacturasError
from facturas.domain.periods import Quarter
from facturas.store import schema, sql
from facturas.store.home import Home

EventKind = Literal["decision", "undo", "client", "close", "reopen"]
AFTER_ALL_DECISIONS = 2**62  # a number that no stored decision reaches
_DECISIONS = """SELECT decisions.*, made.at AS at, made.who AS who,
    coalesce(undo.at || ' ' || undo.who, '') AS undone
    FROM decisions CROSS JOIN events made ON made.kind = 'decision' AND made.subject = number
    LEFT JOIN events undo ON undo.kind = 'undo' AND undo.subject = number"""
# The other fields of a decision come from its events.
_DECISION_COLUMNS = [
    field.name for field in fields(Decision) if field.name not in ("number", "at", "who", "undone")
]
_CLOSED_QUARTERS = """SELECT number, taxpayer, quarter, folders, at, who FROM closings
    CROSS JOIN events ON kind = 'close' AND subject = number"""
_STILL_CLOSED = "NOT EXISTS (SELECT 1 FROM events WHERE kind = 'reopen' AND subject = {})"


@dataclass(frozen=True, slots=True)
class Client:
    tax_id: str
    name: str
    activity: str | None = None
    folders: tuple[bytes, ...] = ()


def _paths(joined: bytes) -> tuple[bytes, ...]:
    return tuple(filter(None, joined.split(b"\0")))


def _decision_from(row: sqlite3.Row) -> Decision:
    columns = dict(zip(row.keys(), row, strict=True))  # quicker than looking each one up
    columns["choices"] = Choices.from_stored(json.loads(columns["choices"]))
    return Decision(**columns)


class Journal:
    """Methods that write are called under the home's write lock."""

    def __init__(self, home: Home) -> None:
        self._home = home

    @cached_property
    def _db(self) -> sqlite3.Connection:
        db = schema.connect(self._home.journal)
        db.row_factory = sqlite3.Row
        return db

    def close(self) -> None:
        if "_db" in vars(self):
            self._db.close()
            del self._db

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Rewords SQLite's errors, or `Store` would blame the index for them and delete it."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise FacturasError(
                f"Cannot use {self._home.journal}: {error}. If the disk is full, free some space. "
                f"If the file is damaged, put a copy from {self._home.backups} in its place."
            ) from error

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._guarded():
            return self._db.execute(query, values).fetchall()

    def is_ready(self) -> bool:
        with self._guarded():
            return self._home.journal.exists() and schema.is_current(self._db, self._home.journal)

    def prepare(self) -> None:
        if self.is_ready():
            return
        if self._home.journal.exists() and self._rows("PRAGMA user_version")[0]["user_version"]:
            self.backup(None)
        self.close()
        with self._guarded():
            schema.migrate(self._home.journal)

    def backup(self, target: Path | None) -> Path:
        if target is None:
            self._home.backups.mkdir(0o700, exist_ok=True)
            target = self._home.backups / f"decisions-{datetime.now():%Y%m%d-%H%M%S-%f}.db"
        os.close(os.open(target, os.O_CREAT | os.O_EXCL, 0o600))
        try:
            with self._guarded(), closing(sqlite3.connect(target)) as copy:
                self._db.backup(copy)
        except BaseException:
            target.unlink()
            raise
        return target

    def mark(self) -> str:
        """The last event's number and random token. The index stores it, to know what is new."""
        for last in self._rows("SELECT sequence, token FROM events ORDER BY sequence DESC LIMIT 1"):
            return f"{last['sequence']}:{last['token']}"
        return "0:"

    def events_after(self, mark: str) -> list[tuple[EventKind, int]] | None:
        """None if the mark comes from some other journal."""
        sequence, _, token = mark.partition(":")
        if token and not self._rows(
            "SELECT 1 FROM events WHERE sequence = ? AND token = ?", int(sequence), token
        ):
            return None
        query = "SELECT kind, subject FROM events WHERE sequence > ?"
        return [(row["kind"], row["subject"]) for row in self._rows(query, int(sequence or 0))]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._guarded(), self._db as db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def _event(self, kind: EventKind, subject: int, who: str) -> int:
        at = datetime.now().astimezone().isoformat(timespec="seconds")
        token = secrets.token_hex(8)
        sql.insert(self._db, "events", token=token, at=at, who=who, kind=kind, subject=subject)
        return subject

    def add_decisions(self, decisions: Sequence[Decision]) -> list[int]:
        numbers = []
        with self._transaction() as db:
            for decision in decisions:
                columns = {name: getattr(decision, name) for name in _DECISION_COLUMNS}
                columns["choices"] = json.dumps(decision.choices.as_stored())
                number = sql.insert(db, "decisions", **columns)
                numbers.append(self._event("decision", number, decision.who))
        return numbers

    def reverse(self, kind: Literal["undo", "reopen"], number: int, who: str) -> None:
        """Undoes a decision, or reopens a closed quarter."""
        with self._transaction():
            self._event(kind, number, who)

    def _decisions(self, condition: str, *values: object) -> list[Decision]:
        return list(map(_decision_from, self._rows(f"{_DECISIONS} WHERE {condition}", *values)))

    def decision(self, number: int) -> Decision | None:
        return next(iter(self._decisions("number = ?", number)), None)

    def decisions_before(self, number: int, limit: int) -> list[Decision]:
        return self._decisions("number < ? ORDER BY number DESC LIMIT ?", number, limit)

    def decisions_on(self, document: str, key: str) -> list[Decision]:
        """Those in force on a document or on its invoice key, oldest first."""
        found = self._decisions(
            "document = ?1 OR key = ?2 OR key_after = ?2", document, key or None
        )
        return sorted(
            (d for d in found if d.reach == "document" and not d.undone), key=lambda d: d.number
        )

    def defaults_of(self, taxpayer: str) -> list[Decision]:
        return self._decisions("reach != 'document' AND taxpayer = ? AND undo.at IS NULL", taxpayer)

    def add_client(self, client: Client, who: str, removed: bool = False) -> None:
        with self._transaction() as db:
            number = sql.insert(
                db,
                "clients",
                tax_id=client.tax_id,
                name=client.name,
                activity=client.activity,
                folders=b"\0".join(client.folders),
                removed=removed,
            )
            self._event("client", number, who)

    def clients(self) -> dict[str, Client]:
        rows = self._rows(
            """SELECT tax_id, name, activity, folders FROM clients WHERE NOT removed
            AND number IN (SELECT max(number) FROM clients GROUP BY tax_id) ORDER BY tax_id"""
        )
        return {
            row["tax_id"]: Client(
                row["tax_id"], row["name"], row["activity"], _paths(row["folders"])
            )
            for row in rows
        }

    def folders_ever_of(self, number: int) -> set[bytes]:
        """Every folder that the client of one registration has had."""
        query = "SELECT folders FROM clients WHERE tax_id = (SELECT tax_id FROM clients WHERE number = ?)"
        return {path for row in self._rows(query, number) for path in _paths(row["folders"])}

    def close_quarter(
        self, closed: ClosedQuarter, counted: Sequence[Entry], left_out: Sequence[Entry]
    ) -> None:
        # Field names are stored too, so that a later release can add fields and still read this.
        rows = [entry._replace(path=entry.path.hex()) for entry in counted]  # type: ignore[arg-type]
        frozen = json.dumps({"fields": Entry._fields, "rows": rows})
        days: dict[str, str | None] = {key: None for e in left_out for key in (e.key, e.document)}
        days |= {key: e.day for e in counted for key in (e.key, e.document)}
        with self._transaction() as db:
            number = sql.insert(
                db,
                "closings",
                taxpayer=closed.taxpayer,
                quarter=str(closed.quarter),
                folders=b"\0".join(closed.folders),
                entries=frozen,
            )
            self._event("close", number, closed.who)
            keys = [(closed.taxpayer, key, number, day) for key, day in days.items()]
            db.executemany(
                "INSERT INTO closed_keys (taxpayer, key, closing, day) VALUES (?, ?, ?, ?)", keys
            )

    def _closed_quarters(self, condition: str, value: object) -> list[ClosedQuarter]:
        return [
            ClosedQuarter(
                number=row["number"],
                taxpayer=row["taxpayer"],
                quarter=Quarter.parse(row["quarter"]),
                folders=_paths(row["folders"]),
                at=row["at"],
                who=row["who"],
            )
            for row in self._rows(f"{_CLOSED_QUARTERS} WHERE {condition}", value)
        ]

    def closed_quarter(self, number: int) -> ClosedQuarter:
        return self._closed_quarters("number = ?", number)[0]

    def closed_quarters_of(self, taxpayer: str) -> list[ClosedQuarter]:
        return self._closed_quarters(f"taxpayer = ? AND {_STILL_CLOSED.format('number')}", taxpayer)

    def frozen_entries(self, number: int) -> list[Entry]:
        (closed,) = self._rows("SELECT entries FROM closings WHERE number = ?", number)
        frozen = json.loads(closed["entries"])
        entries = []
        for row in frozen["rows"]:
            named = dict(zip(frozen["fields"], row, strict=True))
            named.update(
                path=bytes.fromhex(named["path"]), lines=tuple([Line(*x) for x in named["lines"]])
            )
            entries.append(Entry(**named))
        return entries

    def filed_day(self, entry: Entry) -> tuple[str | None, bool]:
        """The day on which a closed quarter counted this invoice, and whether one saw it at all."""
        query = f"""SELECT day FROM closed_keys WHERE taxpayer = ? AND key IN (?, ?)
            AND {_STILL_CLOSED.format("closing")} ORDER BY day DESC"""
        days = self._rows(query, entry.taxpayer, entry.key, entry.document)
        return days[0]["day"] if days else None, bool(days)
