"""Which closed quarters an answer sees, and how today's documents compare with what they filed."""

import json
import os
from collections.abc import Callable, Sequence
from datetime import date
from sqlite3 import Connection

from facturas.books.closing import Change, ClosedQuarter
from facturas.books.entered import is_entered
from facturas.books.entry import TO_REVIEW, Entry
from facturas.books.kept import not_superseded
from facturas.books.settle import Settled
from facturas.books.spending import why_not_summed
from facturas.store import documents, entries, folders, sql
from facturas.store.journal import Journal
from facturas.store.scope import Scope, is_within

_ELSEWHERE = "…".encode()  # stands for a folder that the answer may not name
_PAST_ANY_FILE = 10**9  # as an ordinal: another document may now lie at that path


def closes_in_view(
    db: Connection, journal: Journal, scope: Scope, closes: list[ClosedQuarter]
) -> list[ClosedQuarter]:
    """All of a taxpayer's closes, or none: folders that have nothing to do with them see none."""
    if not closes:
        return []
    taxpayer = closes[0].taxpayer
    near = any(scope.touches(folder) for closed in closes for folder in closed.folders)
    if not (
        (near and entries.last_day(db, scope, taxpayer, str(date.max)))
        or any(map(scope.touches, journal.folders_of(taxpayer)))
        or any(_is_held(db, journal, scope, closed) for closed in closes)
    ):
        return []
    standing = [closed.quarter for closed in closes if not closed.reopened]
    # Two unrelated sets of folders may each have closed a quarter. Each then sees its own.
    twice = [c for c in closes if not c.reopened and standing.count(c.quarter) > 1]
    held = [closed for closed in twice if _is_held(db, journal, scope, closed)]
    settled = {closed.quarter for closed in held}
    return [c for c in closes if c in held or c not in twice or c.quarter not in settled]


def _is_held(db: Connection, journal: Journal, scope: Scope, closed: ClosedQuarter) -> bool:
    """Whether the scope holds one of its documents, or the place where one was."""
    keys = json.dumps(journal.keys_seen_by(closed))
    query = f"""SELECT 1 FROM json_each(?1) j WHERE EXISTS (
        SELECT 1 FROM entries e INDEXED BY entries_by_key
        WHERE taxpayer = ?2 AND e.key = j.value AND {scope.sql("+e.path")}
    ) OR EXISTS (
        SELECT 1 FROM documents d WHERE document = j.value AND {scope.sql("+d.path")}
        AND EXISTS (SELECT 1 FROM entries e INDEXED BY entries_by_path
            WHERE e.path = d.path AND taxpayer = ?2)
    ) LIMIT 1"""
    if sql.value(db, query, (keys, closed.taxpayer)):
        return True
    if not any(map(scope.touches, closed.folders)):
        return False
    places = [entry.path for entry in journal.frozen_entries(closed.number)]
    return any(map(scope.holds, places or closed.folders))


def put_filed(
    db: Connection,
    journal: Journal,
    scope: Scope,
    settled: Settled,
    frozen: Sequence[Entry],
    live: list[Entry],
    compare: Callable[[list[Entry], list[Entry]], list[Change]],
) -> list[Change]:
    """Replaces `live`, some of the counted entries, with all the filed ones. Returns the differences."""
    replaced = set(map(id, live))
    others = [entry for entry in settled.counted if id(entry) not in replaced]
    kept, comparable = _locate(db, journal, scope, frozen, [*settled.left_out, *live])
    found, places = compare(comparable, live), {entry.place for entry in kept}
    settled.counted = others + kept
    settled.left_out = [entry for entry in settled.left_out if entry.place not in places]
    settled.left_out += [c.entry._replace(code="after_close") for c in found if c.kind == "added"]
    return found


def _locate(
    db: Connection, journal: Journal, scope: Scope, frozen: Sequence[Entry], today: Sequence[Entry]
) -> tuple[list[Entry], list[Entry]]:
    """Every filed entry, at the place where it lies now; and those that can be compared.

    One that is merely out of sight cannot: it is in another folder, or in one that is offline.
    Of several copies in `today`, the last is taken.
    """
    now = {entry.document: entry for entry in today}
    # One in conflict with a filed invoice has its key, but is another invoice.
    now |= {entry.key: entry for entry in today if entry.code != "conflict"}
    found, absent = [], []
    for entry in frozen:
        copy = now.get(entry.document)
        if not copy or copy.code == "duplicate":
            copy = now.get(entry.key) or copy
        if copy and (copy.place, copy.part) == (entry.place, entry.part):
            found.append(entry)
        elif copy:
            found.append(entry._replace(path=copy.path, ordinal=copy.ordinal, part=copy.part))
        else:
            absent.append(entry)
    lost, removed = _without_a_file(db, journal, scope, frozen, absent, _PAST_ANY_FILE)
    return found + lost, found + removed


def kept_outside_303(
    db: Connection,
    journal: Journal,
    scope: Scope,
    filed: Sequence[Entry],
    outside: Sequence[Entry],
    today: Sequence[Entry],
) -> tuple[list[Entry], list[Entry]]:
    """Those of a close's entries `outside` the 303 that no file in scope holds; and of them, the
    ones that were removed. While it has a file, such an entry follows it.
    """
    here = {name for entry in today for name in _names(entry)}
    absent = [
        entry
        for entry in outside
        if here.isdisjoint(_names(entry)) and not is_entered(entry.path)  # which was undone
        if not documents.copies(db, scope, *_names(entry))
    ]
    if not absent:
        return [], []
    frozen = [*filed, *outside]
    known = {name for entry in frozen for name in _names(entry)}
    newcomers = (e for e in today if e.code in TO_REVIEW or not why_not_summed(e))
    absent = not_superseded(absent, (e for e in newcomers if known.isdisjoint(_names(e))))
    return _without_a_file(db, journal, scope, frozen, absent, 2 * _PAST_ANY_FILE)


def _names(entry: Entry) -> tuple[str, ...]:
    """Different tickets with no number may share a key."""
    return (entry.document,) if entry.key.startswith("?") else (entry.document, entry.key)


def _without_a_file(
    db: Connection,
    journal: Journal,
    scope: Scope,
    frozen: Sequence[Entry],
    absent: list[Entry],
    first_ordinal: int,
) -> tuple[list[Entry], list[Entry]]:
    """The absent ones, as an answer may name them; and those that are not merely out of sight."""
    found, removed = [], []
    away = _folders_away(db, journal, scope, frozen, absent) if absent else []
    for number, entry in enumerate(absent):
        inside = scope.holds(entry.path)
        path = entry.path if inside else os.path.join(_ELSEWHERE, os.path.basename(entry.path))
        found.append(entry._replace(path=path, ordinal=first_ordinal + number))
        if not any(is_within(entry.path, folder) for folder in away) and (
            inside or not _lies_elsewhere(db, scope, entry)
        ):
            removed.append(found[-1])
    return found, removed


def _folders_away(
    db: Connection, journal: Journal, scope: Scope, frozen: Sequence[Entry], absent: list[Entry]
) -> list[bytes]:
    """Those that are offline or missing, and of whose filed documents none has turned up."""
    away = [f for f in journal.folders_of(absent[0].taxpayer) if scope.holds(f)]
    away = [folder for folder in away if not os.path.isdir(folder)]
    for folder in scope.folders:
        states = [folders.latest_state(db, folder), *folders.inside(db, folder)]
        away += [state.path for state in states if state and state.offline]
    lost = {entry.document for entry in absent}
    here = [entry.path for entry in frozen if entry.document not in lost]
    return [folder for folder in away if not any(is_within(path, folder) for path in here)]


def _lies_elsewhere(db: Connection, scope: Scope, entry: Entry) -> bool:
    """The index's rows outside the scope may be out of date, so the disk has the last word."""
    query = "SELECT path FROM documents WHERE document = ? OR key = ?"
    copies = [path for (path,) in db.execute(query, (entry.document, entry.key))]
    return any(not scope.holds(path) and os.path.lexists(path) for path in (entry.path, *copies))
