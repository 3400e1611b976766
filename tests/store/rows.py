"""An index's rows without their ids, to compare it with another."""

import sqlite3
from contextlib import closing

_QUERIES = {
    "files": "SELECT * FROM files",
    "documents": "SELECT path, ordinal, document, key, figures, status, parties, row FROM documents",
    "entries": "SELECT * FROM entries",
    "counts": "SELECT path, key, here, below FROM tally_folders LEFT JOIN tally ON folder = id",
    "search": "SELECT path, ordinal, term, col, offset FROM terms LEFT JOIN documents ON id = doc",
    "texts": "SELECT path, ordinal FROM texts t LEFT JOIN documents ON id = t.document",
}


def rows_of(home):
    with closing(sqlite3.connect(home / "index.db")) as db:
        db.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, search, instance)")
        return {name: set(db.execute(query)) for name, query in _QUERIES.items()}
