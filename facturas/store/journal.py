"""decisions.db: decisions, clients and closed quarters. Rows are added, and never changed."""

import json
import secrets
import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from facturas.books import entered
from facturas.books.choices import Choices
from facturas.books.closing import ClosedQuarter, FiledReturn
from facturas.books.decisions import Decision, is_unchecked
from facturas.books.dismissals import Dismissal
from facturas.books.entry import TO_REVIEW, Entry
from facturas.books.facts import Fact
from facturas.books.lessons import Lesson
from facturas.books.returns import Draft
from facturas.domain.errors import FacturasError, Sentence, cause_of
from facturas.domain.periods import Period, Quarter
from facturas.store import backups, frozen, schema, sql
from facturas.store.home import Home
from facturas.store.scope import ancestors

EventKind = Literal["decision", "undo", "client", "close", "reopen"]
UNREAD = "#unread"  # among the keys that a close saw, if some file had not been read
AFTER_ALL_DECISIONS = 2**62  # a number that no stored decision reaches
_DECISIONS = """SELECT decisions.*, made.at AS at, made.who AS who,
    coalesce(undo.at || ' ' || undo.who, '') AS undone
    FROM decisions CROSS JOIN events made ON made.kind = 'decision' AND made.subject = number
    LEFT JOIN events undo ON undo.kind = 'undo' AND undo.subject = number"""
# The other fields of a decision come from its events, and from the table of facts.
_DECISION_COLUMNS = [
    field.name
    for field in fields(Decision)
    if field.name not in ("number", "at", "who", "undone", "fact")
]
_CLOSED_QUARTERS = """SELECT number, taxpayer, quarter, folders, made.at AS at, made.who AS who,
    coalesce(reopen.at || ' ' || reopen.who, '') AS reopened
    FROM closings CROSS JOIN events made ON made.kind = 'close' AND made.subject = number
    LEFT JOIN events reopen ON reopen.kind = 'reopen' AND reopen.subject = number"""
STILL_CLOSED = "NOT EXISTS (SELECT 1 FROM events WHERE kind = 'reopen' AND subject = {})"
_LESSONS = f"""SELECT d.number AS number, lesson, document, (
        SELECT json_group_array(json_array(c.number, c.quarter)) FROM closings c
        CROSS JOIN events closed ON closed.kind = 'close' AND closed.subject = c.number
        WHERE c.taxpayer IN (json_extract(lesson, '$.client'), json_extract(lesson, '$.issuer'),
            json_extract(lesson, '$.recipient'))
        AND closed.sequence < made.sequence AND {STILL_CLOSED.format("c.number")}) AS closes
    FROM decisions d CROSS JOIN events made ON made.kind = 'decision' AND made.subject = d.number
    WHERE lesson IS NOT NULL AND json_extract(lesson, '$.parties') = ?
    AND NOT EXISTS (SELECT 1 FROM events WHERE kind = 'undo' AND subject = d.number)
    ORDER BY d.number"""


@dataclass(frozen=True, slots=True)
class Client:
    tax_id: str
    name: str
    activity: str | None = None
    folders: tuple[bytes, ...] = ()


@dataclass(frozen=True, slots=True)
class StandingLesson:
    lesson: Lesson
    document: str  # that taught it
    closed_before: dict[int, Quarter]  # by number, its taxpayers' closes that are older than it


def _paths(joined: bytes) -> tuple[bytes, ...]:
    return tuple(filter(None, joined.split(b"\0")))


def _decision_from(row: sqlite3.Row) -> Decision:
    columns = dict(zip(row.keys(), row, strict=True))  # quicker than looking each one up
    columns["choices"] = Choices.from_stored(json.loads(columns["choices"]))
    if columns["dismissal"]:
        stored = json.loads(columns["dismissal"])
        period = Period(date.fromisoformat(stored["first"]), date.fromisoformat(stored["last"]))
        columns["dismissal"] = Dismissal(stored["code"], period, frozenset(stored["covers"]))
    if columns["lesson"]:
        columns["lesson"] = Lesson.from_stored(json.loads(columns["lesson"]), columns["number"])
    return Decision(**columns)


def _fact_from(row: sqlite3.Row) -> Fact:
    value, shown = json.loads(row["value"]), json.loads(row["shown"])
    return Fact(row["kind"], row["taxpayer"], row["name"], value, shown, row["decision"])


def _dismissal_text(dismissal: Dismissal) -> str:
    days = {"first": str(dismissal.period.first), "last": str(dismissal.period.last)}
    return json.dumps({"code": dismissal.code, **days, "covers": sorted(dismissal.covers)})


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


class Journal:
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
        with self.guarded():
            return self._db.execute(query, values).fetchall()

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

    def add_decisions(self, decisions: Sequence[Decision]) -> list[int]:
        numbers = []
        with self._transaction() as db:
            for decision in decisions:
                columns = {name: getattr(decision, name) for name in _DECISION_COLUMNS}
                columns["choices"] = json.dumps(decision.choices.as_stored())
                columns["dismissal"] = decision.dismissal and _dismissal_text(decision.dismissal)
                columns["lesson"] = decision.lesson and json.dumps(decision.lesson.as_stored())
                number = sql.insert(db, "decisions", **columns)
                if fact := decision.fact:
                    sql.insert(
                        db,
                        "facts",
                        decision=number,
                        kind=fact.kind,
                        taxpayer=fact.taxpayer,
                        name=fact.name,
                        value=json.dumps(fact.value),
                        shown=json.dumps(fact.shown),
                    )
                numbers.append(add_event(db, "decision", number, decision.who))
        return numbers

    def reverse(self, kind: Literal["undo", "reopen"], number: int, who: str) -> None:
        """Undoes a decision, or reopens a closed quarter."""
        with self._transaction() as db:
            add_event(db, kind, number, who)

    def _decisions(self, condition: str, *values: object) -> list[Decision]:
        found = map(_decision_from, self._rows(f"{_DECISIONS} WHERE {condition}", *values))
        return [self._with_fact(d) if d.reach == "fact" else d for d in found]

    def _with_fact(self, decision: Decision) -> Decision:
        (row,) = self._rows("SELECT * FROM facts WHERE decision = ?", decision.number)
        return replace(decision, fact=_fact_from(row))

    def facts(
        self,
        kind: str,
        taxpayer: str | None = None,
        name: str | None = None,
        undone_too: bool = False,
    ) -> list[Fact]:
        """Oldest first. None asks for any taxpayer or name."""
        wanted = {"kind": kind, "taxpayer": taxpayer, "name": name}
        given = {column: value for column, value in wanted.items() if value is not None}
        query = f"""SELECT * FROM facts WHERE {" AND ".join(f"{column} = ?" for column in given)}
            AND (? OR NOT EXISTS (SELECT 1 FROM events e WHERE e.kind = 'undo' AND subject = decision))
            ORDER BY decision"""
        return list(map(_fact_from, self._rows(query, *given.values(), undone_too)))

    def decision(self, number: int) -> Decision | None:
        return next(iter(self._decisions("number = ?", number)), None)

    def decisions_before(self, number: int, limit: int) -> list[Decision]:
        return self._decisions("number < ? ORDER BY number DESC LIMIT ?", number, limit)

    def decisions_on(self, document: str, key: str, figures: str = "") -> list[Decision]:
        """Those in force on a document, on its invoice key or on its figures, oldest first."""
        found = self._decisions(
            "document = ?1 OR key = ?2 OR key_after = ?2 OR figures_after = ?3",
            *(document, key or None, figures or None),
        )
        return sorted(
            (d for d in found if d.reach == "document" and not d.undone), key=lambda d: d.number
        )

    def names_decided(self) -> set[str]:
        """All that `decisions_on` finds something by. One query, where a sheet would make thousands."""
        query = "SELECT document, key, key_after, figures_after FROM decisions"
        return {name for row in self._rows(query) for name in row} - {""}

    def naming_decisions(self) -> list[Decision]:
        """Those in force in which someone typed a party's name, oldest first."""
        return self._decisions("""instr(choices, '_name"') AND undo.at IS NULL ORDER BY number""")

    def unchecked_by_a_person(self) -> list[Decision]:
        """Those in force with a value that is not printed, unless she has vouched for it since."""
        found = self._decisions("unprinted != '' AND undo.at IS NULL ORDER BY number")
        return [d for d in found if is_unchecked(d, self.decisions_on(d.document, d.key_after))]

    def teaching_before(self, number: int, limit: int) -> list[Decision]:
        """Those in force that have a lesson, newest first."""
        condition = "lesson IS NOT NULL AND undo.at IS NULL AND number < ?"
        return self._decisions(f"{condition} ORDER BY number DESC LIMIT ?", number, limit)

    def lessons_on(self, parties: str) -> list[StandingLesson]:
        """Those in force, oldest first."""
        return [
            StandingLesson(
                Lesson.from_stored(json.loads(row["lesson"]), row["number"]),
                row["document"],
                {number: Quarter.parse(quarter) for number, quarter in json.loads(row["closes"])},
            )
            for row in self._rows(_LESSONS, parties)
        ]

    def lessons_of(self, taxpayer: str) -> list[Lesson]:
        found = self._decisions("instr(lesson, ?) AND undo.at IS NULL", taxpayer)
        return [decision.lesson for decision in found if decision.lesson]

    def defaults_of(self, taxpayer: str) -> list[Decision]:
        return self._decisions(
            """reach != 'document' AND reach IN ('supplier', 'client')
            AND taxpayer = ? AND undo.at IS NULL""",
            taxpayer,
        )

    def dismissals(self, taxpayer: str, period: Period) -> list[tuple[int, Dismissal]]:
        """Those in force that share a day with the period, each with its decision's number."""
        found = self._decisions(
            """reach != 'document' AND taxpayer = ? AND undo.at IS NULL
            AND json_extract(dismissal, '$.first') <= ? AND json_extract(dismissal, '$.last') >= ?""",
            *(taxpayer, str(period.last), str(period.first)),
        )
        return [(decision.number, decision.dismissal) for decision in found if decision.dismissal]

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
            add_event(db, "client", number, who)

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

    def folders_of(self, tax_id: str) -> tuple[bytes, ...]:
        """Empty unless it is a client."""
        query = "SELECT folders, removed FROM clients WHERE tax_id = ? ORDER BY number DESC LIMIT 1"
        rows = self._rows(query, tax_id)
        return _paths(rows[0]["folders"]) if rows and not rows[0]["removed"] else ()

    def folders_ever_of(self, number: int) -> set[bytes]:
        """Every folder that the client of one registration has had."""
        query = "SELECT folders FROM clients WHERE tax_id = (SELECT tax_id FROM clients WHERE number = ?)"
        return {path for row in self._rows(query, number) for path in _paths(row["folders"])}

    def close_quarter(
        self,
        closed: ClosedQuarter,
        counted: Sequence[Entry],
        left_out: Sequence[Entry],
        returns: Mapping[str, FiledReturn],
        unassigned: Collection[str] = (),
    ) -> None:
        """`unassigned` are the ids of the documents that may yet prove to be of this quarter."""
        days: dict[str, str | None] = dict.fromkeys(unassigned)
        days |= {key: None for e in left_out for key in (e.key, e.document)}
        days |= {key: e.day for e in counted for key in (e.key, e.document)}
        invoices = [*counted, *(entry for entry in left_out if entry.code in TO_REVIEW)]
        with self._transaction() as db:
            number = sql.insert(
                db,
                "closings",
                taxpayer=closed.taxpayer,
                quarter=str(closed.quarter),
                folders=b"\0".join(closed.folders),
                entries=frozen.entries_text(counted),
            )
            add_event(db, "close", number, closed.who)
            db.executemany(
                "INSERT INTO closed_keys (taxpayer, key, closing, day) VALUES (?, ?, ?, ?)",
                [(closed.taxpayer, key, number, day) for key, day in days.items()],
            )
            db.executemany(
                """INSERT OR IGNORE INTO closed_invoices
                (taxpayer, issue_date, total, counterparty, counted, closing)
                VALUES (?, ?, ?, ?, ?, ?)""",
                [
                    (closed.taxpayer, e.issue_date, e.total, e.counterparty, not e.code, number)
                    for e in invoices
                ],
            )
            for form, filed in returns.items():
                sql.insert(
                    db,
                    "closed_returns",
                    closing=number,
                    form=form,
                    draft=frozen.draft_text(filed.draft),
                    entries=None if filed.entries is None else frozen.entries_text(filed.entries),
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
                reopened=row["reopened"],
            )
            for row in self._rows(f"{_CLOSED_QUARTERS} WHERE {condition}", value)
        ]

    def closed_quarter(self, number: int) -> ClosedQuarter:
        return self._closed_quarters("number = ?", number)[0]

    def closed_quarters_of(self, taxpayer: str) -> list[ClosedQuarter]:
        return self._closed_quarters("taxpayer = ? AND reopen.at IS NULL", taxpayer)

    def every_close_of(self, taxpayer: str) -> list[ClosedQuarter]:
        """Those that were reopened too."""
        return self._closed_quarters("taxpayer = ?", taxpayer)

    def keys_seen_by(self, closed: ClosedQuarter) -> list[str]:
        """The invoice keys and the ids of its documents, counted or not."""
        query = "SELECT key FROM closed_keys WHERE taxpayer = ? AND closing = ?"
        return [row["key"] for row in self._rows(query, closed.taxpayer, closed.number)]

    def frozen_entries(self, number: int) -> list[Entry]:
        (closed,) = self._rows("SELECT entries FROM closings WHERE number = ?", number)
        return frozen.entries_in(closed["entries"])

    def filed_entries(self, number: int, form: str) -> list[Entry] | None:
        """Those of a form that does not follow the IVA. None if the close stored no such form."""
        query = "SELECT entries FROM closed_returns WHERE closing = ? AND form = ?"
        rows = self._rows(query, number, form)
        return frozen.entries_in(rows[0]["entries"]) if rows and rows[0]["entries"] else None

    def filed_draft(self, number: int, form: str, entries: Sequence[Entry] = ()) -> Draft | None:
        """With the shares of these entries. None if the close stored no such form."""
        query = "SELECT draft FROM closed_returns WHERE closing = ? AND form = ?"
        rows = self._rows(query, number, form)
        return frozen.draft_in(rows[0]["draft"], entries) if rows else None

    def sightings(self, taxpayer: str, name: str) -> list[tuple[int, str | None]]:
        """The standing closes that saw a key or a document, each with the day if it counted."""
        query = f"""SELECT closing, day FROM closed_keys WHERE taxpayer = ? AND key = ?
            AND {STILL_CLOSED.format("closing")}"""
        return [(row["closing"], row["day"]) for row in self._rows(query, taxpayer, name)]

    def invoices_seen_by(self, closed: ClosedQuarter) -> list[tuple[str, int]]:
        """The date and total of each that it counted or left waiting."""
        query = "SELECT issue_date, total FROM closed_invoices WHERE taxpayer = ? AND closing = ?"
        rows = self._rows(query, closed.taxpayer, closed.number)
        return [(row["issue_date"], row["total"]) for row in rows]

    def closes_with_alike(self, entry: Entry) -> list[tuple[int, bool]]:
        """Those that saw an invoice of the same party, date and total, and whether it counted."""
        query = f"""SELECT closing, counted FROM closed_invoices WHERE taxpayer = ? AND issue_date = ?
            AND total = ? AND counterparty = ? AND {STILL_CLOSED.format("closing")}"""
        rows = self._rows(query, entry.taxpayer, entry.issue_date, entry.total, entry.counterparty)
        return [(row["closing"], bool(row["counted"])) for row in rows]


class Owners:
    """Whose folder a path lies in. The clients are read once, when first needed."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    @cached_property
    def by_folder(self) -> dict[bytes, str]:
        return {folder: c.tax_id for c in self._journal.clients().values() for folder in c.folders}

    def of(self, path: bytes) -> str:
        """The client of the nearest folder, which may be the path itself. Empty if it has none."""
        if entered.is_entered(path):  # an entry with no file is its taxpayer's
            return entered.owner_and_name(path)[0]
        owners = self.by_folder
        return (
            next((owners[f] for f in (path, *ancestors(path)) if f in owners), "") if owners else ""
        )
