"""Checking the index against the disk by hashing every file, whatever its size and times say."""

import os
from sqlite3 import Connection

from facturas.indexer import disk
from facturas.indexer.formerly import unread_id
from facturas.indexer.settings import Settings
from facturas.indexer.sweep import check_folder
from facturas.indexer.sync import Progress
from facturas.sources.formats import is_litter
from facturas.store import files, folders
from facturas.store.database import Store
from facturas.store.scope import Scope


def differences(
    db: Connection, store: Store, settings: Settings, scope: Scope, progress: Progress
) -> list[tuple[bytes, str]]:
    """A file with other bytes is also marked as pending, since no sweep would notice it."""
    online = Scope(tuple(folder for folder in scope.folders if not check_folder(db, folder)[1]))
    indexed = files.contents_by_path(db, online)
    found, done, total = [], 0, len(indexed)
    for root in online.folders:
        for folder, below, names in os.walk(root):
            below[:] = [
                n
                for n in below
                if not is_litter(n) and os.path.join(folder, n) != os.fsencode(store.home.path)
            ]
            for path in (os.path.join(folder, name) for name in names if not is_litter(name)):
                progress("verify", done := done + 1, total)
                if code := _difference(path, indexed.pop(path, None), settings):
                    found.append((path, code))
    with store.writing() as writer:
        for path, code in found:
            if code == "other_bytes" and (file := disk.look(path)):
                writer.notice(file, even_if_same=True)
    inner = [folder for root in online.folders for folder in folders.inside(db, root)]
    unopened = Scope(tuple(f.path for f in inner if f.offline in folders.UNOPENED))
    found += [(path, "not_on_disk") for path in indexed]
    return sorted(each for each in found if not unopened.holds(each[0]))


def _difference(path: bytes, content: str | None, settings: Settings) -> str | None:
    try:
        if not disk.look(path):
            return "not_on_disk" if content else None
        loaded = disk.load(path, settings)
    except OSError as error:
        loaded = disk.without_bytes(path, *disk.cause_of(error))
    if not content:
        return "not_indexed"
    same = content in (loaded.id, unread_id(loaded)) or loaded.cause == ("not_available",)
    return None if same else "other_bytes"
