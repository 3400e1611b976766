"""After a migration, deriving every file's rows again from its stored readings. No file is read."""

import logging
from collections.abc import Callable
from sqlite3 import Connection

from facturas.store import contents, meta
from facturas.store.contents import Content

log = logging.getLogger("facturas")
_BATCH = 2000
_START = "00"  # what a migration writes


def is_pending(db: Connection) -> bool:
    return bool(meta.get(db, "derive_again"))


def step(db: Connection, attach: Callable[[bytes, Content], None]) -> bool:
    """Does one batch, in path order. False if there was nothing left to do."""
    if not (after := meta.get(db, "derive_again")):
        return False
    query = "SELECT path FROM files WHERE path > ? ORDER BY path LIMIT ?"
    paths = [path for (path,) in db.execute(query, (bytes.fromhex(after), _BATCH))]
    if after == _START and len(paths) == _BATCH:
        log.warning("Bringing the index up to this release, once. It resumes if it is stopped.")
    for path in paths:
        if content := contents.of_file(db, path):
            attach(path, content)
    meta.put(db, derive_again=paths[-1].hex() if len(paths) == _BATCH else "")
    return True
