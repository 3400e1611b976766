"""Opening a database, and bringing it to this release's schema."""

import re
import sqlite3
from functools import cache
from pathlib import Path

from facturas.domain.errors import FacturasError
from facturas.store import sql
from facturas.store.home import shipped

OLDEST_SQLITE = (3, 37)  # the first with STRICT tables
NO_ROOM = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
)


def code_of(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def need_recent_sqlite() -> None:
    """An older one takes these databases for damaged."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise FacturasError(
            "This Python has SQLite {sqlite_version}, and facturas needs {oldest} or later. "
            "Install it with a newer Python.",
            sqlite_version=sqlite3.sqlite_version,
            oldest=".".join(map(str, OLDEST_SQLITE)),
        )


@cache
def migrations(name: str) -> list[Path]:
    return sorted((shipped("migrations") / name).glob("*.sql"))


def uri_of(path: Path) -> str:
    """SQLite takes no host, so the server of a share becomes a part of the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def connect(path: Path) -> sqlite3.Connection:
    """Never creates the file, and leaves transactions to the caller."""
    need_recent_sqlite()
    return sqlite3.connect(f"{uri_of(path)}?mode=rw", uri=True, timeout=60, isolation_level=None)


def is_current(db: sqlite3.Connection, path: Path) -> bool:
    version: int = sql.value(db, "PRAGMA user_version")
    if version > len(migrations(path.stem)):
        raise FacturasError(
            "{path} was written by a newer facturas, and is left untouched. Upgrade facturas.",
            path=path,
        )
    return version == len(migrations(path.stem))


def migrate(path: Path) -> None:
    """Call it under the write lock. Each migration is one transaction, with its version."""
    from sqlite_utils import Database, Migrations

    need_recent_sqlite()
    steps = Migrations(path.stem)
    for version, file in enumerate(migrations(path.stem), 1):
        script = f"{file.read_text(encoding='utf-8')}\nPRAGMA user_version = {version};"

        def step(db: Database, script: str = script) -> None:
            db.executescript(script)

        steps(name=file.stem)(step)
    if not path.exists():
        path.touch(0o600)
    db = Database(path)
    try:
        if path.stem == "index":
            # Only for a new one. Many rows are of 1 kB, and leave gaps in a smaller page.
            db.execute("PRAGMA page_size = 8192")
            db.execute("PRAGMA auto_vacuum = FULL")  # each merge of search's segments frees many
            db.enable_wal()
        steps.apply(db)
    finally:
        db.close()
