"""The index's notes about itself."""

from sqlite3 import Connection

from facturas.store import sql


def get(db: Connection, name: str) -> str:
    return sql.value(db, "SELECT value FROM meta WHERE name = ?", (name,)) or ""


def put(db: Connection, **values: str) -> None:
    db.executemany("INSERT OR REPLACE INTO meta (name, value) VALUES (?, ?)", values.items())
