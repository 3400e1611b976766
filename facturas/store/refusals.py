"""The files that were refused for a given cause."""

from sqlite3 import Connection

from facturas.store.scope import Scope


def contents_refused(
    db: Connection, scope: Scope, causes: tuple[str, ...]
) -> list[tuple[str, bytes]]:
    """Each content with a file that holds it. The row's text is searched, so a few may be too many."""
    mentions = " OR ".join(["instr(row, ?)"] * len(causes))
    query = f"""SELECT content, path FROM files WHERE due IS NULL AND path IN (
        SELECT path FROM documents INDEXED BY documents_by_status
        WHERE status != 'ok' AND status = 'unreadable' AND {scope.sql()} AND ({mentions}))"""
    return db.execute(query, causes).fetchall()
