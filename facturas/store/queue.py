"""Everyone's documents that wait for a person, and the groups that they make."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, NamedTuple

from facturas.store import sql
from facturas.store.documents import Place, StoredDocument
from facturas.store.scope import Scope

_FIELDS = StoredDocument._fields[2:]  # those after `path` and `ordinal` are stored as a JSON list


class Waiting(NamedTuple):
    place: Place
    stake: int
    code: str
    group: str
    rowid: int


def each_in(table: str, field: str) -> str:
    """SQL for the items of a list in a document's row."""
    return f"json_each({table}.row, '$[{_FIELDS.index(field)}]')"


def _to_review(scope: Scope) -> str:
    """Three of the reasons depend on the other copies of an invoice, so on the answer's scope."""
    copy = f"copy.key = me.key AND {scope.sql('+copy.path')}"
    # A spreadsheet's row has figures with no total, since a list may leave out the withholding.
    has_rival = f"""SELECT 1 FROM documents me CROSS JOIN documents copy
        WHERE me.id = d.id AND {copy} AND copy.figures NOT IN ('', me.figures)
        AND copy.figures != rtrim(me.figures, '-0123456789')
        AND me.figures != rtrim(copy.figures, '-0123456789')"""
    # A decision is not out of date while the document that it was taken on is still here.
    has_stray_decision = f"""SELECT 1 FROM documents me, {each_in("me", "outdated")} stray
        WHERE me.id = d.id AND NOT EXISTS (
            SELECT 1 FROM documents copy, {each_in("copy", "decisions")} applied
            WHERE (copy.key = me.key OR (copy.key_as_read = me.key AND copy.key_as_read != copy.key))
            AND {scope.sql("+copy.path")} AND applied.value = stray.value)"""
    return f"""FROM documents d INDEXED BY documents_to_review WHERE review != '' AND {scope.sql()}
        AND (review NOT IN ('conflict', 'look_alike', 'decision_outdated')
            OR EXISTS ({has_rival}) OR EXISTS ({has_stray_decision}))"""


def count(db: Connection, scope: Scope) -> int:
    return int(sql.value(db, f"SELECT count(*) {_to_review(scope)}"))


def _waiting(rows: Iterable[tuple[Any, ...]]) -> list[Waiting]:
    return [Waiting((path, ordinal), *rest) for path, ordinal, *rest in rows]


def ungrouped(db: Connection, scope: Scope, after: tuple[Any, ...], limit: int) -> list[Waiting]:
    """The most IVA at stake first, from this (-stake, path, ordinal) on."""
    query = f"""SELECT path, ordinal, stake, review, '', id {_to_review(scope)} AND stake <= -?1
        AND (-stake, path, ordinal) >= (?1, ?2, ?3) AND (queue_group IS NULL OR review != 'needs_review')
        ORDER BY stake DESC, path, ordinal LIMIT ?4"""
    return _waiting(db.execute(query, (*after, limit)))


def grouped(db: Connection, scope: Scope, after: tuple[Any, ...], limit: int) -> list[Waiting]:
    """Every member of the first groups, by their whole stake, from this (-stake, path) on."""
    where = f"""FROM documents INDEXED BY documents_by_group WHERE queue_group IS NOT NULL
        AND review = 'needs_review' AND {scope.sql("+path")}"""
    query = f"""SELECT queue_group {where} GROUP BY queue_group
        HAVING (-sum(stake), min(path)) >= (?, ?) ORDER BY -sum(stake), min(path) LIMIT ?"""
    groups = json.dumps([group for (group,) in db.execute(query, (*after, limit))])
    query = f"""SELECT path, ordinal, stake, review, queue_group, id {where}
        AND queue_group IN (SELECT value FROM json_each(?))"""
    return _waiting(db.execute(query, (groups,)))


def group_at(db: Connection, place: Place) -> str:
    query = "SELECT queue_group FROM documents WHERE path = ? AND ordinal = ?"
    return sql.value(db, query, place) or ""
