"""The files whose reading passed the limit of time or of memory."""

from sqlite3 import Connection

from facturas.store.scope import Scope


def past_a_limit(db: Connection, scope: Scope) -> list[tuple[str, bytes]]:
    """Each content with a file that holds it. The row's text is searched, so a few may be too many."""
    query = f"""SELECT content, path FROM files WHERE due IS NULL AND path IN (
        SELECT path FROM documents INDEXED BY documents_past_a_limit WHERE {scope.sql()}
        AND status = 'unreadable' AND (instr(row, 'too_slow') OR instr(row, 'too_much_memory')))"""
    return db.execute(query).fetchall()
