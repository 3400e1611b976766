"""The walk that compares folders with the index. "Could not list" never means "deleted"."""

import logging
import os
import stat
import time
from collections.abc import Callable, Collection
from functools import cache
from sqlite3 import Connection

from facturas.indexer import disk, presence, renamed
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


def _cause_of(error: OSError) -> str:
    return "unlistable" if isinstance(error, PermissionError) else disk.UNOPENABLE


def check_folder(db: Connection, path: bytes) -> tuple[str, str]:
    """A root's or a mount point's identity, and why it is offline if it is."""
    known = folders.get(db, path)
    before = known.identity if known else ""
    try:
        presence.status_of(path)
        identity = _identity(os.stat(path))
        with os.scandir(path) as entries:
            empty = all(is_litter(entry.name) for entry in entries)
    except presence.NOT_FOUND:
        return before, disk.UNOPENABLE if presence.is_a_folder(path) else "missing"
    except OSError as error:
        return before, _cause_of(error)
    # An unmounted share leaves its empty mount point behind.
    if empty and before and identity != before and tally.holds_files(db, path):
        return before, "replaced"
    # The mount point need not be empty: a scanner may have written into it since the unmount.
    moved = before and identity.split(":")[0] != before.split(":")[0]
    if moved and not os.path.ismount(os.fsdecode(path)):  # Windows takes no bytes here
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
            if presence.is_misnamed(folder):
                raise FileNotFoundError(folder)
            status = os.stat(folder)
            if folder in self._noted or parent_device not in (-1, status.st_dev):
                self._states[folder] = state = check_folder(self._db, folder)
                if state[1]:
                    return None
                if parent_device == status.st_dev and not self._noted[folder].root:
                    self._states[folder] = None  # an ordinary folder again
            with os.scandir(folder) as entries:
                for entry in entries:
                    if self._compare_entry(entry, known) and self._is_walked(entry):
                        below.append((entry.path, status.st_dev))
        except presence.NOT_FOUND:
            if (is_there := presence.is_a_folder(folder)) is not False:
                self._note_offline(folder, disk.UNOPENABLE if is_there else "missing")
                return None
            if folder in self._noted and folder != self._root:
                self._states[folder] = None
        except OSError as error:
            self._note_offline(folder, _cause_of(error))
            return None
        self._gone += known
        return below

    def _note_offline(self, folder: bytes, cause: str) -> None:
        self._states[folder] = self._noted[folder].identity if folder in self._noted else "", cause

    def _compare_entry(self, entry: "os.DirEntry[bytes]", known: dict[bytes, str]) -> bool:
        """True for a folder, which is compared in its turn."""
        path = entry.path
        try:
            status = presence.status_of_entry(entry)
        except OSError as error:
            return self._compare_unopened(entry, known, error)
        # A link is listed, and never followed.
        link = presence.is_link(status)
        if not (disk.leads_elsewhere(path) if link else stat.S_ISREG(status.st_mode)):
            return not link and stat.S_ISDIR(status.st_mode)
        if (
            known.pop(path, None) != disk.stamp_of(status) or path in self._forced
        ) and not is_litter(entry.name):
            self._changed.append(disk.noticed(path, status))
        return False

    def _compare_unopened(
        self, entry: "os.DirEntry[bytes]", known: dict[bytes, str], error: OSError
    ) -> bool:
        """It has just been deleted, or it is there and will not open."""
        path = entry.path
        if not self._is_walked(entry):
            return False
        if entry.is_dir(follow_symlinks=False) or tally.holds_files(self._db, path):
            # Now, since a walk of this folder alone does not go into it.
            if (cause := check_folder(self._db, path)[1]) in folders.UNOPENED:
                self._note_offline(path, cause)
            return True
        if not isinstance(error, presence.NOT_FOUND):
            raise error
        if (file := disk.look(path)) and known.pop(path, None) != file.stamp:
            self._changed.append(file)
        return False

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
            gone = _still_gone(self._gone[first : first + _BATCH // 4])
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


def _still_gone(paths: list[bytes]) -> list[bytes]:
    """Another look, since a file may have come back after its folder was listed."""

    @cache
    def names_in(folder: bytes) -> set[bytes] | None:
        names = presence.names_in(folder)
        # It may have become a link, or on Windows have changed its case.
        if (names or os.path.islink(folder)) and os.path.realpath(folder) != folder:
            return set()
        return names

    def is_gone(path: bytes) -> bool:
        try:
            names = names_in(os.path.dirname(path))
            return names is not None and not (os.path.basename(path) in names and disk.look(path))
        except OSError:
            return False

    return list(filter(is_gone, paths))


def sweep(store: Store, root: bytes, go_on: Callable[[], bool] = lambda: True) -> Sweep:
    with store.reading(snapshot=False) as (db, _):
        walk = Sweep(store, db, root, go_on)
        walk.whole()
        return walk
