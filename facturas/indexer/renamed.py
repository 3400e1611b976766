"""A new root that is an old one under another name takes over the rows of its files."""

from collections.abc import Callable
from sqlite3 import Connection

from facturas.store import files, folders, moves
from facturas.store.database import Store

_BATCH = 1000


def former_names(db: Connection, root: bytes, identity: str) -> list[bytes]:
    """The other roots that were last seen as this very folder."""
    if identity.endswith(":0"):  # some shares number no folder
        return []
    return [folder.path for folder in folders.roots_with(db, identity) if folder.path != root]


def take_over(store: Store, birth: str, former: bytes, go_on: Callable[[], bool]) -> None:
    """A client keeps its files' rows in the missing folder until it has been given the new one."""
    after = b""
    while go_on():
        with store.writing(birth) as writer:
            if not (paths := files.paths_below(writer.db, former, _BATCH, after)):
                return
            client_of, after = writer.deriver.client_of, paths[-1]
            for move in moves.of_gone_files(writer.db, paths):
                if client_of(move.old) in ("", client_of(move.new)):
                    writer.move(move)
