"""The sketch of each content's letters, by which a changed wording finds those that it may touch."""

from sqlite3 import Connection


def save(db: Connection, id: str, sketch: bytes | None) -> None:
    """A content with no sketch may hold anything."""
    key = "SELECT rowid FROM contents WHERE id = ?"
    if sketch is None:
        db.execute(f"DELETE FROM sketches WHERE content = ({key})", (id,))
    else:
        db.execute(f"INSERT OR REPLACE INTO sketches VALUES (({key}), ?)", (id, sketch))
