"""Checked copies of the journal: one that follows every write, and one for each day of work."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime
from pathlib import Path

from facturas.store import replacing, schema, sql
from facturas.store.home import Home

log = logging.getLogger("facturas")
DAYS_KEPT, MONTHS_KEPT = 7, 12
_DAILY = "decisions-daily-"
# These have no rowid to tell which rows are new. Each row belongs to one closing.
_BY_CLOSING = ("closed_keys", "closed_invoices")


class Damaged(Exception):
    """The file is not a whole journal."""


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(schema.connect(path)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        if schema.code_of(error) in schema.NO_ROOM:
            raise
        raise Damaged(str(error)) from error


def checked_tokens(path: Path) -> list[str]:
    """The tokens of a journal's events, in order, once the whole file has been checked."""
    with _opened(path) as db:
        if (verdict := sql.value(db, "PRAGMA integrity_check(1)")) != "ok":
            raise Damaged(" ".join(verdict.split()))
        return [token for (token,) in db.execute("SELECT token FROM events ORDER BY sequence")]


def copy(source: Path, target: Path) -> None:
    """To a new file, which is removed again unless it passes the check."""
    os.close(os.open(target, os.O_CREAT | os.O_EXCL, 0o600))
    try:
        with _opened(source) as db, closing(schema.connect(target)) as written:
            db.backup(written)
        checked_tokens(target)
    except BaseException:
        target.unlink()
        raise


def new_name(home: Home, kind: str = "") -> Path:
    """For a copy that is never rotated away."""
    home.backups.mkdir(0o700, exist_ok=True)
    return home.backups / f"decisions-{kind and kind + '-'}{datetime.now():%Y%m%d-%H%M%S-%f}.db"


def _replace_with_copy(home: Home, target: Path) -> None:
    """A crash leaves the earlier file or the new one, never half of one."""
    home.backups.mkdir(0o700, exist_ok=True)
    replacing.remove(draft := home.backups / "unfinished")
    copy(home.journal, draft)
    replacing.remove(target.with_name(target.name + "-journal"))
    replacing.replace(draft, target)


@contextmanager
def _best_effort(home: Home) -> Iterator[None]:
    """Her work must not stop because a copy of it cannot be written."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        log.warning("Cannot back up the decisions in %r: %s", str(home.backups), error)


def keep_daily(home: Home, today: date) -> None:
    """Before the day's first write, under the write lock. Raises `Damaged` if the journal is."""
    if (target := home.backups / f"{_DAILY}{today}.db").exists():
        return
    with _best_effort(home):
        _replace_with_copy(home, target)
        _rotate(home)
        if home.latest_backup.exists():
            try:
                checked_tokens(home.latest_backup)
            except Damaged:
                home.latest_backup.unlink()  # the write that follows makes it again


def _rotate(home: Home) -> None:
    newest_first = sorted(home.backups.glob(f"{_DAILY}????-??-??.db"), reverse=True)
    first_of_month = {path.stem[:-3]: path for path in newest_first}
    kept = {*newest_first[:DAYS_KEPT], *list(first_of_month.values())[:MONTHS_KEPT]}
    for path in set(newest_first) - kept:
        path.unlink()


def keep_latest(home: Home) -> None:
    """After a write, under the write lock. Raises `Damaged` if the journal is."""
    with _best_effort(home):
        if home.latest_backup.exists():
            try:
                if _add_new_rows(home):
                    return
                # It may hold what the journal has lost, so it is not overwritten.
                if set(checked_tokens(home.latest_backup)) - set(checked_tokens(home.journal)):
                    replacing.replace(home.latest_backup, new_name(home, "kept"))
            except Damaged:
                pass  # if it is the journal, copying it says so
        _replace_with_copy(home, home.latest_backup)


def _add_new_rows(home: Home) -> bool:
    """Rows are only ever added, so this is quick at any size. False if the two have parted."""
    with _opened(home.latest_backup) as db:
        db.execute("ATTACH ? AS journal", (str(home.journal),))
        db.execute("BEGIN")
        versions = {sql.value(db, f"PRAGMA {name}.user_version") for name in ("main", "journal")}
        shared = """SELECT 1 FROM journal.events JOIN main.events USING (sequence, token)
            WHERE sequence = (SELECT max(sequence) FROM main.events)"""
        if len(versions) > 1 or not sql.value(db, shared):
            return False
        last = sql.value(db, "SELECT coalesce(max(number), 0) FROM main.closings")
        tables = (
            "SELECT name FROM journal.sqlite_master WHERE type = 'table' AND name GLOB '[a-z]*'"
        )
        for (table,) in db.execute(tables).fetchall():
            new = (
                f"""closing > {last} AND taxpayer IN
                (SELECT taxpayer FROM journal.closings WHERE number > {last})"""
                if table in _BY_CLOSING
                else f"rowid > (SELECT coalesce(max(rowid), 0) FROM main.{table})"
            )
            db.execute(f"INSERT INTO main.{table} SELECT * FROM journal.{table} WHERE {new}")
        db.commit()
        return True
