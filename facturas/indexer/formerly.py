"""A file that release 1.0.0 left unread stays so when it is touched, moved or copied."""

from sqlite3 import Connection

from facturas.indexer.disk import Loaded
from facturas.store import contents
from facturas.store.contents import Content
from facturas.store.formerly import read_by_first_release

# The formats that have endings which it did not know.
_ADDED = ("document", "html", "sheet", "picture", "7z", "outlook", "bank")


def unread_id(loaded: Loaded) -> str:
    """The id that its bytes had while their kind of file was not read."""
    return f"{loaded.id.partition(':')[0]}:unsupported"


def known_content(db: Connection, loaded: Loaded) -> Content | None:
    if (known := contents.load(db, loaded.id)) or not loaded.data:
        return known
    former = contents.load(db, unread_id(loaded)) if loaded.format in _ADDED else None
    return former if former and read_by_first_release(former) else None
