"""Full-text search. Folders, dates, amounts and ids are tokens too, so one FTS5 query does all."""

import hashlib
import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from operator import attrgetter
from sqlite3 import Connection
from typing import NamedTuple

from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.domain import taxid
from facturas.domain.errors import UsageError
from facturas.domain.invoice import compact
from facturas.domain.money import parse_amount
from facturas.domain.periods import Period
from facturas.store import entries, sql, texts
from facturas.store.documents import Place, StoredDocument, file_name
from facturas.store.scope import Scope, ancestors

WINDOW = 1000  # matches are fetched this many at a time, latest indexed first
NEWEST = 2**62  # past every rowid
# Damage that SQLite reports as an ordinary error. A fault in a query has other words.
_DAMAGE = ("invalid fts5 file format", "Could not decode to UTF-8")
_WAITING = 2**20  # letters of changes that may wait
_FIGURES = re.compile(r"[0-9]+")


@dataclass(frozen=True, slots=True)
class Query:
    words: str = ""
    party: str = ""
    number: str = ""
    amount: int | None = None
    period: Period | None = None
    # Its documents are those that name it, and those in its folders.
    taxpayer: str = ""
    taxpayers_folders: tuple[bytes, ...] = ()


class Match(NamedTuple):
    place: Place
    rowid: int


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except MemoryError as error:  # FTS5 believes a garbled length
        raise texts.damaged() from error
    except sqlite3.OperationalError as error:
        if str(error).startswith(_DAMAGE):
            raise texts.damaged() from error
        raise


@lru_cache(maxsize=4096)
def _folder_tag(folder: bytes) -> str:
    return "f" + hashlib.blake2b(folder, digest_size=8).hexdigest()


def _loose_tag(number: str) -> str:
    """Without the zeros that pad it, since people call FV26-000457 by its 457."""
    return "z" + compact(_FIGURES.sub(lambda figure: figure[0].lstrip("0") or "0", number))


@lru_cache(maxsize=256)
def _folder_tags(folder: bytes) -> str:
    return " ".join(map(_folder_tag, (folder, *ancestors(folder))))


def _text(row: StoredDocument, text: str) -> str:
    return f"{text or row.number or ''}\n{file_name(row)} {row.part or ''}"


def _columns(row: StoredDocument, text: str) -> tuple[str, str, str, str]:
    """A row is removed by giving these again, so a change to them needs a migration."""
    tags = [f"p{tax_id}" for tax_id in (row.issuer_tax_id, row.recipient_tax_id) if tax_id]
    before_irpf = row.irpf and (row.total or 0) + row.irpf
    tags += [f"a{abs(cents)}" for cents in (row.total, row.base, row.vat, before_irpf) if cents]
    if row.number:
        tags.append(f"n{compact(row.number)}")
        tags += map(_loose_tag, (row.number, *_FIGURES.findall(row.number)))
    if row.issue_date:
        day = row.issue_date.replace("-", "")
        tags += [f"d{day}", f"d{day[:6]}", f"d{day[:4]}"]
    names = f"{row.issuer_name or ''}\n{row.recipient_name or ''}"
    names += "".join(f" {w.replace('.', '')}" for w in names.split() if "." in w[:-1])  # S.L. is SL
    return _text(row, text), names, " ".join(tags), _folder_tags(os.path.dirname(row.path))


class _Change(NamedTuple):
    command: str | None  # none to add a row
    id: int
    columns: tuple[str, str, str, str]


def _fewest(changes: list[_Change]) -> list[_Change]:
    """In the order of their rowids, or each step back would start a segment.

    FTS5 removes and adds just the words that it is given. No other column has a folder's tag, so
    a row that comes back as it was but for its folders needs no more than those.
    """
    kept: list[_Change] = []
    for change in sorted(changes, key=attrgetter("id")):
        comes_back = kept and not change.command and kept[-1][:2] == ("delete", change.id)
        if not comes_back or kept[-1].columns[:3] != change.columns[:3]:
            kept.append(change)
        elif (last := kept.pop()).columns != change.columns:
            kept += [c._replace(columns=("", "", "", c.columns[3])) for c in (last, change)]
    return kept


class Changes:
    """They wait, since FTS5 writes out a new segment whenever most other statements begin."""

    def __init__(self, db: Connection) -> None:
        self._db, self._letters = db, 0
        self._rows: list[_Change] = []

    def add(self, id: int, row: StoredDocument, text: str) -> None:
        self._note(None, id, _columns(row, text))

    def remove(self, id: int, row: StoredDocument, text: str) -> None:
        self._note("delete", id, _columns(row, text))

    def move(self, id: int, old: bytes, new: bytes) -> None:
        for command, path in (("delete", old), (None, new)):
            self._note(command, id, ("", "", "", _folder_tags(os.path.dirname(path))))

    def _note(self, command: str | None, id: int, columns: tuple[str, str, str, str]) -> None:
        self._rows.append(_Change(command, id, columns))
        self._letters += sum(map(len, columns))
        if self._letters > _WAITING:
            self.write()

    @_noticing_damage()
    def write(self) -> None:
        if self._rows:
            self._db.executemany(
                """INSERT INTO search (search, rowid, text, names, tags, folders)
                VALUES (?, ?, ?, ?, ?, ?)""",
                [(command, id, *columns) for command, id, columns in _fewest(self._rows)],
            )
        self._rows, self._letters = [], 0


def _quoted(text: str) -> str:
    """Inside double quotes, nothing is query syntax."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return '"' + printable.replace('"', '""') + '"'


def _any_tag(tags: list[str]) -> str:
    return f"{{tags folders}} : ({' OR '.join(map(_quoted, tags))})"


def _as_values(text: str) -> list[str]:
    tags = [f"p{taxid.normalize(text)}", f"n{compact(text)}", _loose_tag(text)]
    with suppress(UsageError):
        tags.append(f"a{abs(parse_amount(text))}")
    return tags


def _day_tags(period: Period) -> Iterator[str]:
    """The fewest years, months and days that make up a period."""
    day = period.first
    while day <= period.last:
        next_year, next_month = (
            date(day.year + 1, 1, 1),
            (day.replace(day=28) + timedelta(4)).replace(day=1),
        )
        if (day.month, day.day) == (1, 1) and next_year - timedelta(1) <= period.last:
            tag, day = f"d{day:%Y}", next_year
        elif day.day == 1 and next_month - timedelta(1) <= period.last:
            tag, day = f"d{day:%Y%m}", next_month
        else:
            tag, day = f"d{day:%Y%m%d}", day + timedelta(1)
        yield tag


def _expression(query: Query, scope: Scope, star: str) -> str:
    terms = [_any_tag([_folder_tag(folder) for folder in scope.places])]
    if query.taxpayer:
        terms.append(_any_tag([f"p{query.taxpayer}", *map(_folder_tag, query.taxpayers_folders)]))
    if query.words:
        words = [word for word in query.words.split() if compact(word)] or [query.words]
        each = [
            f"({{text names}} : {_quoted(w)}{star} OR {_any_tag(_as_values(w))})" for w in words
        ]
        terms.append(f"({' AND '.join(each)} OR {_any_tag(_as_values(query.words))})")
    if query.party:
        name = (
            " AND ".join(_quoted(word) + star for word in query.party.split() if compact(word))
            or '""'
        )
        terms.append(f"(names : ({name}) OR {_any_tag([f'p{taxid.normalize(query.party)}'])})")
    if query.number:
        terms.append(_any_tag([f"n{compact(query.number)}"]))
    if query.amount is not None:
        terms.append(_any_tag([f"a{abs(query.amount)}"]))
    if query.period:
        terms.append(_any_tag(list(_day_tags(query.period))))
    return " AND ".join(terms)


class Matches:
    """If whole words find nothing, their beginnings may."""

    def __init__(self, db: Connection, scope: Scope, query: Query, most: int) -> None:
        """`latest` holds the rowids of the `most` that were indexed last: at least a window."""
        self._db, self._scope = db, scope
        for star in ("", " *"):
            self._expression = _expression(query, scope, star)
            self.latest = self._rowids(NEWEST, max(most, WINDOW))
            if self.latest:
                break

    @_noticing_damage()
    def _rowids(self, before: int, limit: int) -> list[int]:
        query = "SELECT rowid FROM search WHERE search MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?"
        return [id for (id,) in self._db.execute(query, (self._expression, before, limit))]

    def window(self, before: int) -> list[Match]:
        """The latest below a rowid, in path order."""
        ids = self.latest[:WINDOW] if before == NEWEST else self._rowids(before, WINDOW)
        query = f"""SELECT path, ordinal, id FROM documents
            WHERE id IN (SELECT value FROM json_each(?)) AND {self._scope.sql("+path")}"""
        rows = self._db.execute(query, (json.dumps(ids),))
        return sorted([Match((path, ordinal), id) for path, ordinal, id in rows])


def count_unsearchable(db: Connection, scope: Scope, query: Query) -> int:
    """The taxpayer's documents that may be invoices, but lack the words or the date to match."""
    counting = f"""SELECT count(*) FROM entries WHERE taxpayer = ? AND day IN (?, ?)
        AND code NOT IN ('paper', 'excluded') AND side != 'misfiled' AND {scope.sql("+path")}"""
    values = query.taxpayer, BLANK, UNDATED if query.period else BLANK
    return int(sql.value(db, counting, values))


def entries_of(db: Connection, taxpayer: str, rowids: list[int]) -> list[Entry]:
    """One taxpayer's entries for these documents."""
    # By file, so that a spreadsheet's entries are read once and not once for each of its rows.
    matched = "FROM documents WHERE id IN (SELECT value FROM json_each(?2))"
    where = f"""entries e INDEXED BY entries_by_path WHERE path IN (SELECT path {matched})
        AND taxpayer = ?1 AND (+path, +ordinal) IN (SELECT path, ordinal {matched})"""
    return entries.select(db, where, taxpayer, json.dumps(rowids))


@_noticing_damage()
def text_of(db: Connection, id: int, row: StoredDocument, letters: int = 0) -> str:
    """What a search looks in. Given a number of letters, the rest may be cut out."""
    return _text(row, texts.of_document(db, id, letters))
