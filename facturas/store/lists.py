"""A stored workbook with its rows, as they stand for the client whose folder it lies in.

A content is cached by its bytes alone, so it holds only the cells. Whose sales they are, and which
column is which, come from the journal, and are applied here with no file read.
"""

import gc
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, TypeVar, overload
from weakref import WeakValueDictionary

from facturas.books import told
from facturas.books.decisions import Decision
from facturas.books.facts import Fact
from facturas.domain.findings import refusal
from facturas.domain.invoice import Reading
from facturas.sources.formats import format_of
from facturas.store import files, sql
from facturas.store.contents import Content
from facturas.store.journal import Journal

if TYPE_CHECKING:
    from facturas.reader.lists.documents import TableDocuments

T = TypeVar("T")
TALLY = "sheet:"  # a file's counts name the signature of each of its tables
ONLY_TABLES = "tables"  # and say this if it holds nothing else


class _Single:
    """Any other document of the file, in the shape of a table's."""

    def __init__(self, reading: Reading, text: str) -> None:
        self._reading, self._text = reading, text

    def __len__(self) -> int:
        return 1

    def reading_at(self, index: int) -> Reading:
        return self._reading

    def part_at(self, index: int) -> str | None:
        return self._reading.part

    def text_at(self, index: int) -> str:
        return self._text


class _Joined(Sequence[T]):
    """Items that are made when they are asked for, since a large sheet's would fill the memory."""

    def __init__(self, pieces: Sequence[tuple[int, Callable[[int], T]]]) -> None:
        self._makers = [make for _, make in pieces]
        self._starts = [0, *accumulate(count for count, _ in pieces)]

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(self._starts[-1])[index]
        piece = bisect_right(self._starts, index) - 1
        return self._makers[piece](index - self._starts[piece])


class WithRows(Content):
    def __init__(self, stored: Content, pieces: "Sequence[TableDocuments | _Single]") -> None:
        super().__init__(
            stored.id, stored.rules, stored.ocr, stored.packed_readings, stored.packed_members
        )
        self.stored, self.members = stored, stored.members
        self.tables = [piece for piece in pieces if not isinstance(piece, _Single)]
        self.tally_keys = [*{TALLY + each.table.signature for each in self.tables}]
        self.tally_keys += [ONLY_TABLES] * (len(self.tables) == len(pieces))
        self.readings = self.plain_readings = _Joined([(len(p), p.reading_at) for p in pieces])
        self.parts = _Joined([(len(piece), piece.part_at) for piece in pieces])
        self.texts = _Joined([(len(piece), piece.text_at) for piece in pieces])


# One decision looks at a sheet several times. It is kept for as long as anyone holds it.
_IN_USE: "WeakValueDictionary[object, WithRows]" = WeakValueDictionary()


class Lists:
    """It caches what it reads of the journal, so make a new one for each transaction."""

    def __init__(self, journal: Journal, client_of: Callable[[bytes], str]) -> None:
        self._journal, self._client_of = journal, client_of

    def with_rows(self, path: bytes, content: Content) -> Content:
        """Any content with no spreadsheet in it comes back as it is."""
        stored = content.stored if isinstance(content, WithRows) else content
        if not any(reading.listed for reading in stored.plain_readings):
            return stored
        client = self._client_of(path)
        facts = self._journal.facts(told.FACT, client or None)
        if client:  # it may have been excluded before its folder was anyone's
            early = [f for f in self._journal.facts(told.FACT, "") if "choice" in f.value]
            facts = sorted(facts + early, key=lambda fact: fact.number)
        else:  # she said whose the sheets of this folder are
            folder = os.path.dirname(path)
            facts = [f for f in facts if os.path.dirname(bytes.fromhex(f.value["path"])) == folder]
        whole = [r.member for r in stored.plain_readings if self._is_decided_whole(stored, r)]
        key = stored.id, stored.packed_readings, path, client, repr((facts, whole))
        if (found := _IN_USE.get(key)) is None:
            with collector_paused():
                found = _IN_USE[key] = _expanded(stored, path, client, facts, whole)
        return found

    def _is_decided_whole(self, stored: Content, reading: Reading) -> bool:
        """A file that was typed in or excluded as one document stays one, or it would count twice."""
        if not reading.listed:
            return False
        id = stored.document_id(_as_whole(stored, reading))
        return any(
            d.choices.fields or d.choices.exclude for d in self._journal.decisions_on(id, "")
        )


@contextmanager
def collector_paused() -> Iterator[None]:
    """It would go over all of a sheet's rows again and again, and they hold no cycles."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _as_whole(stored: Content, reading: Reading) -> Reading:
    """The workbook as one unread document."""
    return Reading(
        part=stored.members[reading.member].name,
        former_part=reading.former_part and reading.former_part.removesuffix("#table"),
        member=reading.member,
        problem=refusal("sheet_decided_whole"),
    )


def _expanded(
    stored: Content, path: bytes, client: str | None, facts: Sequence[Fact], whole: Collection[int]
) -> WithRows:
    pieces: list[TableDocuments | _Single] = []
    for ordinal, reading in enumerate(stored.readings):
        if not reading.listed:
            pieces.append(_Single(reading, stored.texts[ordinal]))
        elif reading.member in whole:
            pieces.append(_Single(_as_whole(stored, reading), ""))
        else:
            pieces += _pieces_of(stored, ordinal, path, client, facts)
    return WithRows(stored, pieces)


def _pieces_of(
    stored: Content, ordinal: int, path: bytes, client: str | None, facts: Sequence[Fact]
) -> "list[TableDocuments | _Single]":
    """A workbook always has a document, even if none of its tables gives one."""
    from facturas.store.tables import tables_of

    reading = stored.readings[ordinal]
    try:
        tables = tables_of(stored, reading, path, client, facts)
    except Exception as error:  # no worker shields the index from a fault of ours here
        fault = refusal("fault", type(error).__name__)
        return [_Single(replace(_as_whole(stored, reading), problem=fault), "")]
    if any(map(len, tables)):
        return [*tables]
    kind = "other" if reading.invoice else reading.type
    paper = replace(reading, type=kind, invoice=None, doubts=(), listed=None)
    return [*tables, _Single(paper, stored.texts[ordinal])]


def with_rows_of_nobody(path: bytes, stored: Content) -> Content:
    """With no journal. The rows of a plain list are shown, though they lack their seller."""
    if not any(reading.listed for reading in stored.plain_readings):
        return stored
    return _expanded(stored, path, None, (), ())


def files_reached(db: Connection, fact: Fact) -> list[bytes]:
    """Those of its taxpayer, or of nobody, that hold a table with these headings."""
    folder = os.path.dirname(bytes.fromhex(fact.value["path"]))
    query = f"""SELECT path FROM files WHERE instr(tally, ?2) AND path IN (
        SELECT path FROM entries WHERE taxpayer = ?1
        UNION SELECT path FROM {files.directly_in(folder)})"""
    headings = "" if fact.value.get("tills") else fact.name  # each till may have its own
    return [path for (path,) in db.execute(query, (fact.taxpayer, TALLY + headings))]


def ordinals_reached(
    db: Connection, path: bytes, decisions: Iterable[Decision]
) -> list[int] | None:
    """The rows of a spreadsheet that some decisions may change. None stands for the whole file."""
    if not sql.value(db, "SELECT instr(tally, ?) FROM files WHERE path = ?", (ONLY_TABLES, path)):
        return None
    ordinals: set[int] = set()
    for decision in decisions:
        names = [os.fsdecode(decision.path), *(decision.part or "").split("#")]
        is_on_a_workbook = "sheet" in map(format_of, names) and not is_row(decision.part)
        if (
            decision.reach != "document" or is_on_a_workbook
        ):  # a default or a fact may reach any row
            return None
        ordinals.update(_rows_reached(db, path, decision))
    return sorted(ordinals)


def is_row(part: str | None) -> bool:
    return bool(re.search(r"(?:^|[#!])row \d+$", part or ""))


def _rows_reached(db: Connection, path: bytes, decision: Decision) -> list[int]:
    """By its document, its keys, or its date, which a twin has too."""
    values: dict[str, Any] = {
        "path": path,
        "document": decision.document,
        "key": decision.key or None,
        "after": decision.key_after or None,
        "day": decision.figures_after.partition("|")[0] if decision.key_after else None,
    }
    query = """SELECT ordinal FROM documents INDEXED BY documents_by_path WHERE path = :path
        AND (document = :document OR key IN (:key, :after) OR key_as_read IN (:key, :after)
            OR instr(row, :day) OR key != key_as_read)"""
    return [ordinal for (ordinal,) in db.execute(query, values)]
