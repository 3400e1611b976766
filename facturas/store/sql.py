"""Reading and writing rows by their columns' names, so that a new column shifts nothing."""

from collections.abc import Sequence
from functools import cache
from sqlite3 import Connection, Cursor, Row
from typing import Any


def rows(db: Connection, query: str, values: Sequence[object] = ()) -> Cursor:
    """Each row is read as `row["column"]`."""
    cursor = db.cursor()
    cursor.row_factory = Row
    return cursor.execute(query, values)


def value(db: Connection, query: str, values: Sequence[object] = ()) -> Any:
    """The only column of the first row, or None if there is no row."""
    (found,) = db.execute(query, values).fetchone() or (None,)
    return found


def insert(db: Connection, table: str, /, **columns: object) -> int:
    """Returns the new row's id. The names come from our code, never from a document."""
    statement = _insert_statement(table, tuple(columns))
    return db.execute(statement, tuple(columns.values())).lastrowid or 0


@cache
def _insert_statement(table: str, names: tuple[str, ...]) -> str:
    return f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
