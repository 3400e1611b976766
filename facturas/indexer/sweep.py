"""The walk that compares folders with the index. "Could not list" never means "deleted"."""

import logging
import os
import time
from collections.abc import Callable, Collection
from sqlite3 import Connection

from facturas.indexer import disk, renamed
from facturas.sources.formats import is_litter
from facturas.store import files, folders, meta, tally
from facturas.store.database import Store
from facturas.store.files import Noticed
from facturas.store.folders import Folder
from facturas.store.scope import is_within

log = logging.getLogger("facturas")
_BATCH = 2000


def _identity(status: os.stat_result) -> str:
    return f"{status.st_dev}:{status.st_ino}"


def check_folder(db: Connection, path: bytes) -> tuple[str, str]:
    """A root's or a mount point's identity, and why it is offline if it is."""
    known = folders.get(db, path)
    before = known.identity if known else ""
    try:
        identity = _identity(os.stat(path))
        with os.scandir(path) as entries:
            empty = all(is_litter(entry.name) for entry in entries)
    except (FileNotFoundError, NotADirectoryError):
        return before, "missing"
    except OSError:
        return before, "unlistable"
    # An unmounted share leaves its empty mount point behind.
    if empty and before and identity != before and tally.holds_files(db, path):
        return before, "replaced"
    # The mount point need not be empty: a scanner may have written into it since the unmount.
    if before and identity.split(":")[0] != before.split(":")[0] and not os.path.ismount(path):
        sample = files.paths_below(db, path, 50)
        if sample and not any(map(os.path.lexists, sample)):
            return before, "replaced"
    return identity, ""


class Sweep:
    """One walk of a root, or of some folders inside it."""

    def __init__(
        self, store: Store, db: Connection, root: bytes, go_on: Callable[[], bool]
    ) -> None:
        self._store, self._db, self._root, self._go_on = store, db, root, go_on
        self._birth = meta.get(db, "birth")
        self._identity, self.offline = check_folder(db, root)
        self._noted = {folder.path: folder for folder in folders.inside(db, root)}
        self._changed: list[Noticed] = []
        self._forced: Collection[bytes] = ()
        self._gone: list[bytes] = []
        self._states: dict[bytes, tuple[str, str] | None] = {}
        self.removed = 0

    def whole(self) -> None:
        is_new = not folders.get(self._db, self._root)
        if self.offline or self._walk(self._root, deep=True):
            self._commit(whole=True)
        for former in renamed.former_names(self._db, self._root, self._identity) if is_new else ():
            if check_folder(self._db, former)[1] == "missing":
                renamed.take_over(self._store, self._birth, former, self._go_on)

    def parts(
        self, shallow: Collection[bytes], deep: Collection[bytes], forced: Collection[bytes]
    ) -> None:
        """`forced` files are hashed again even if their size and times are the same."""
        self._forced = forced
        for folder in () if self.offline else (*shallow, *deep):
            # A folder may have become a link since the event, and would lead outside the root.
            if (
                is_within(folder, self._root)
                and os.path.realpath(folder) == folder
                and not self._is_unmounted(folder)
            ):
                self._walk(folder, deep=folder in deep)
        if self.offline or self._changed or self._gone or self._states:
            self._commit(whole=False)

    def _is_unmounted(self, folder: bytes) -> bool:
        return any(
            is_within(folder, mount) and check_folder(self._db, mount)[1] == "replaced"
            for mount in self._noted
        )

    def _walk(self, top: bytes, deep: bool) -> bool:
        """False if it was told to stop."""
        unvisited = (
            tally.folders_below(self._db, top) | {p for p in self._noted if is_within(p, top)}
            if deep
            else set()
        )
        stack = [(top, -1)]
        while stack:
            folder, parent_device = stack.pop()
            if not self._go_on():
                self._commit(whole=False)
                return False
            unvisited.discard(folder)
            below = self._compare(folder, parent_device)
            if below is None:
                unvisited = {path for path in unvisited if not is_within(path, folder)}
            elif deep:
                stack += below
            if len(self._changed) >= _BATCH:
                self._commit_changed()
        for folder in unvisited:
            self._gone += files.stamps_in(self._db, folder)
            if folder in self._noted:
                self._states[folder] = None
        return True

    def _compare(self, folder: bytes, parent_device: int) -> list[tuple[bytes, int]] | None:
        """Returns the folders inside it, or None if its rows must stay as they are."""
        known = files.stamps_in(self._db, folder)
        below = []
        try:
            status = os.stat(folder)
            if folder in self._noted or parent_device not in (-1, status.st_dev):
                self._states[folder] = state = check_folder(self._db, folder)
                if state[1]:
                    return None
                if parent_device == status.st_dev and not self._noted[folder].root:
                    self._states[folder] = None  # an ordinary folder again
            with os.scandir(folder) as entries:
                for entry in entries:
                    try:
                        if entry.is_file(follow_symlinks=False):
                            self._compare_file(entry, known)
                        elif disk.is_link(entry.stat(follow_symlinks=False)):
                            if disk.leads_elsewhere(entry.path):  # listed, never followed
                                self._compare_file(entry, known)
                        elif entry.is_dir(follow_symlinks=False) and self._is_walked(entry):
                            below.append((entry.path, status.st_dev))
                    except FileNotFoundError:
                        continue
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError:
            self._states[folder] = (
                self._noted[folder].identity if folder in self._noted else "",
                "unlistable",
            )
            return None
        self._gone += known
        return below

    def _compare_file(self, entry: "os.DirEntry[bytes]", known: dict[bytes, str]) -> None:
        status, path = entry.stat(follow_symlinks=False), entry.path
        if (
            known.pop(path, None) != disk.stamp_of(status) or path in self._forced
        ) and not is_litter(entry.name):
            self._changed.append(disk.noticed(path, status))

    def _is_walked(self, entry: "os.DirEntry[bytes]") -> bool:
        ours = entry.path == os.fsencode(self._store.home.path)
        return not ours and not is_litter(entry.name)

    def _commit_changed(self) -> None:
        while self._changed:
            batch, self._changed = self._changed[:_BATCH], self._changed[_BATCH:]
            with self._store.writing(self._birth) as writer:
                for file in batch:
                    writer.notice(file, even_if_same=file.path in self._forced)

    def _commit(self, whole: bool) -> None:
        # New paths go in before old ones are removed, so a moved file is pending, never missing.
        self._commit_changed()
        for first in range(0, len(self._gone), _BATCH // 4):
            gone = [path for path in self._gone[first : first + _BATCH // 4] if _is_gone(path)]
            if not self._is_still_there():
                whole = False
                break
            with self._store.writing(self._birth) as writer:
                self.removed += writer.remove_gone(gone)
        whole = whole and (bool(self.offline) or self._is_still_there())
        self._gone = []
        self._record(whole)

    def _is_still_there(self) -> bool:
        """If the root went away during the walk, its files only looked deleted."""
        identity, self.offline = check_folder(self._db, self._root)
        return not self.offline and identity == self._identity

    def _record(self, whole: bool) -> None:
        now = time.time()
        if state := self._states.pop(self._root, None):
            self.offline = state[1]
        with self._store.writing(self._birth) as writer:
            before = folders.get(writer.db, self._root)
            swept = now if whole and not self.offline else before and before.swept_at
            if whole or self.offline:
                identity = before.identity if before and self.offline else self._identity
                self._store.home.set_roots(self._store.home.roots() | {self._root})
                folders.put(writer.db, Folder(self._root, True, identity, self.offline, now, swept))
                if self.offline != (before.offline if before else ""):
                    log.warning(
                        "%r is %s",
                        os.fsdecode(self._root),
                        f"offline ({self.offline})" if self.offline else "back",
                    )
            for path, state in self._states.items() if not self.offline else ():
                old = self._noted.get(path)
                if state is None:
                    folders.drop(writer.db, path)
                elif not old or (old.identity, old.offline) != state:
                    folders.put(
                        writer.db,
                        Folder(
                            path, bool(old and old.root), *state, now, old.swept_at if old else None
                        ),
                    )
        self._states = {}


def _is_gone(path: bytes) -> bool:
    """Another look, since the file may have come back after its folder was listed."""
    folder = os.path.dirname(path)
    try:
        return disk.look(path) is None or os.path.realpath(folder) != folder
    except OSError:
        return False


def sweep(store: Store, root: bytes, go_on: Callable[[], bool] = lambda: True) -> Sweep:
    with store.reading(snapshot=False) as (db, _):
        walk = Sweep(store, db, root, go_on)
        walk.whole()
        return walk
