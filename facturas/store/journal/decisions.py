"""Decisions, with the facts that they state and the lessons that they teach."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import date

from facturas.books.choices import Choices
from facturas.books.decisions import Decision, is_unchecked
from facturas.books.dismissals import Dismissal
from facturas.books.facts import Fact
from facturas.books.lessons import Lesson
from facturas.domain.periods import Period, Quarter
from facturas.store import sql
from facturas.store.journal.file import STILL_CLOSED, JournalFile, add_event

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
class StandingLesson:
    lesson: Lesson
    document: str  # that taught it
    closed_before: dict[int, Quarter]  # by number, its taxpayers' closes that are older than it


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


class Decisions(JournalFile):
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

    def has_facts(self, taxpayer: str) -> bool:
        return bool(self._rows("SELECT 1 FROM facts WHERE taxpayer = ? LIMIT 1", taxpayer))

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

    def paths_decided(self) -> set[bytes]:
        """Of the files on which a decision was ever taken."""
        return {row["path"] for row in self._rows("SELECT DISTINCT path FROM decisions")}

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
