"""Each document's text, for search and snippets. Most share the packed words of their content."""

import sqlite3
import zlib
from sqlite3 import Connection

from facturas.store import packing, sql

_SHORT = 200  # letters, below which packing saves next to nothing
_STORED = """SELECT coalesce((SELECT text FROM texts WHERE document = ?1), (
    SELECT text FROM documents d CROSS JOIN files f USING (path)
    CROSS JOIN contents c ON c.id = f.content CROSS JOIN words w ON w.content = c.rowid
    WHERE d.id = ?1))"""


def damaged() -> sqlite3.DatabaseError:
    """The error on which the store drops the index and builds it again."""
    error = sqlite3.DatabaseError("the search table is damaged")
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


def save(db: Connection, id: int, text: str, all_words: str) -> None:
    """`all_words` are those that are stored for the document's content."""
    if not text or text != all_words:
        stored = text if len(text) < _SHORT else packing.pack_text(text)
        db.execute("INSERT INTO texts (document, text) VALUES (?, ?)", (id, stored))


def keep(db: Connection, content: str, packed: bytes) -> None:
    """For a content whose words change, as by OCR: search needs the old text to remove its rows."""
    db.execute(
        """INSERT OR IGNORE INTO texts (document, text)
        SELECT id, ? FROM files CROSS JOIN documents USING (path) WHERE content = ?""",
        (packed, content),
    )


def of_document(db: Connection, id: int, letters: int = 0) -> str:
    """Given a number of letters, it may stop anywhere after so many."""
    stored = sql.value(db, _STORED, (id,))
    if isinstance(stored, str):
        return stored
    try:
        text = packing.unpack_text(stored or b"", letters)
    except zlib.error as error:
        raise damaged() from error
    if not text:  # an empty one is never packed
        raise damaged()
    return text


def delete(db: Connection, id: int) -> None:
    db.execute("DELETE FROM texts WHERE document = ?", (id,))
