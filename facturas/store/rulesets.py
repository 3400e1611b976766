"""What each version of the rules consisted of, and which contents are stale under today's.

A content keeps the version under which it was read. When `reindex` finds that every content of a
version would read the same under today's, it notes that once, and touches none of them.
"""

import json
import zlib
from collections.abc import Callable
from sqlite3 import Connection
from typing import NamedTuple

from facturas.store import sql, tally
from facturas.store.scope import Scope


class Ruleset(NamedTuple):
    reading: str  # the digest of the code that reads
    books: str  # and of the code that derives entries
    wordings: dict[str, str]  # what each squashed wording means


class Use(NamedTuple):
    version: str
    saves: int  # how often a content has been stored under it
    ruleset: Ruleset | None  # the latest under which its contents hold; None if it is unknown


class Held(NamedTuple):
    content: str
    in_scope: bool
    is_orphan: bool


def remember(db: Connection, version: str, describe: Callable[[], Ruleset | None]) -> None:
    known = sql.value(db, "SELECT 1 FROM rulesets WHERE version = ?", (version,))
    if not known and (ruleset := describe()):
        wordings = zlib.compress(json.dumps(ruleset.wordings).encode())
        db.execute(
            "INSERT INTO rulesets (version, reading, books, wordings) VALUES (?, ?, ?, ?)",
            (version, ruleset.reading, ruleset.books, wordings),
        )


def note_save(db: Connection, version: str) -> None:
    """Nobody has checked the new content against a later version, so that claim lapses."""
    query = "UPDATE rulesets SET saves = saves + 1, holds_under = NULL WHERE version = ?"
    db.execute(query, (version,))


def carry(db: Connection, use: Use, version: str) -> bool:
    """Notes that its contents hold under a later version, unless one has been stored since `use`."""
    query = "UPDATE rulesets SET holds_under = ? WHERE version = ? AND saves = ?"
    return bool(db.execute(query, (version, use.version, use.saves)).rowcount)


def as_good_as(db: Connection, version: str) -> set[str]:
    query = "SELECT version FROM rulesets WHERE holds_under = ?"
    return {version, *(each for (each,) in db.execute(query, (version,)))}


def count_stale(db: Connection, scope: Scope, version: str) -> int:
    if not (others := tally.counts(db, scope, "rules:")).keys() - {version}:
        return 0
    return others.total() - sum(others[each] for each in as_good_as(db, version))


def in_use(db: Connection) -> list[Use]:
    """Each version that a content has."""
    uses, version = [], ""
    while version := sql.value(db, "SELECT min(rules) FROM contents WHERE rules > ?", (version,)):
        query = """SELECT own.saves, latest.reading, latest.books, latest.wordings
            FROM rulesets own JOIN rulesets latest
            ON latest.version = coalesce(own.holds_under, own.version) WHERE own.version = ?"""
        if row := db.execute(query, (version,)).fetchone():
            saves, reading, books, wordings = row
            ruleset = Ruleset(reading, books, json.loads(zlib.decompress(wordings)))
            uses.append(Use(version, saves, ruleset))
        else:
            uses.append(Use(version, 0, None))
    return uses


def contents_under(db: Connection, version: str, scope: Scope) -> list[Held]:
    return _held(db, version, scope, "TRUE")


def contents_sketched(
    db: Connection, version: str, scope: Scope, test: Callable[[bytes], bool] | None
) -> list[Held]:
    """Those whose sketch passes a test, and those that have none."""
    if test:
        db.create_function("passes", 1, test)
    passing = "passes(bits)" if test else "FALSE"
    sketch = f"SELECT {passing} FROM sketches s WHERE s.content = c.rowid"
    return _held(db, version, scope, f"coalesce(({sketch}), TRUE)")


def _held(db: Connection, version: str, scope: Scope, condition: str) -> list[Held]:
    holders = "SELECT 1 FROM files f WHERE f.content = c.id"
    query = f"""SELECT id, EXISTS ({holders} AND {scope.sql("+path")}), NOT EXISTS ({holders})
        FROM contents c INDEXED BY contents_by_rules WHERE rules = ? AND {condition}"""
    return [Held(*row) for row in db.execute(query, (version,))]


def version_of_file(db: Connection, path: bytes) -> str | None:
    query = "SELECT rules FROM files JOIN contents c ON c.id = content WHERE path = ?"
    version: str | None = sql.value(db, query, (path,))
    return version
