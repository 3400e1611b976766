"""How far the index covers some folders: what is offline, missing, or still to be read."""

import os
from sqlite3 import Connection

from facturas.store import files, folders, tally
from facturas.store.journal import Journal, Owners
from facturas.store.scope import Scope, ancestors, is_within


class Coverage:
    """For one transaction. An overview asks it about every client, so it keeps what it finds.

    For one taxpayer, another client's offline folder is no gap. With none, every folder counts.
    """

    def __init__(self, db: Connection, journal: Journal, scope: Scope, ocr: bool) -> None:
        self._db, self._journal, self._scope, self._ocr = db, journal, scope, ocr
        self._states = {folder: folders.latest_state(db, folder) for folder in scope.folders}
        # Each folder of the scope that is offline, with the folder whose absence makes it so.
        self._away = {f: state.path for f, state in self._states.items() if state and state.offline}
        inside = [
            inner
            for folder in (scope.folders if scope.recursive else ())
            for inner in folders.inside(db, folder)
            if inner.offline
        ]
        self._away_inside = {inner.path for inner in inside}
        # Why a folder that is there does not open.
        self.unopened = {
            path: state.offline
            for path, state in (*self._states.items(), *((inner.path, inner) for inner in inside))
            if state and state.offline in folders.UNOPENED
        }
        self.unopened |= {self._away[f]: self.unopened[f] for f in self._away if f in self.unopened}
        self._owners = Owners(journal)
        self._pending: dict[Scope, int] = {}

    def _concerning(self, taxpayer: str | None, paths: set[bytes]) -> set[bytes]:
        """Without those that are another client's, unless they hold one of this taxpayer's."""
        if not taxpayer or not paths:
            return paths
        own = self._journal.folders_of(taxpayer)

        def concerns(path: bytes) -> bool:
            if any(is_within(folder, path) for folder in own):
                return True
            return self._owners.of(path) in ("", taxpayer)

        return set(filter(concerns, paths))

    def scope_of(self, taxpayer: str | None) -> Scope:
        others = self._away.keys() - self._concerning(taxpayer, set(self._away))
        return Scope(tuple(f for f in self._states if f not in others), self._scope.recursive)

    def offline_because_of(self, scope: Scope) -> dict[bytes, bytes]:
        return {folder: self._away[folder] for folder in scope.folders if folder in self._away}

    def offline_inside(self, taxpayer: str | None) -> set[bytes]:
        return self._concerning(taxpayer, self._away_inside)

    def missing(self, taxpayer: str | None) -> list[bytes]:
        """The clients' folders that are in scope, and not on the disk."""
        found = []
        for folder in self._journal.folders_of(taxpayer) if taxpayer else self._owners.by_folder:
            chain = {folder, *(ancestors(folder) if self._scope.recursive else ())}
            # One that is known to be offline is reported as such, and looking at it may hang.
            online = chain.isdisjoint(self._away_inside) and self._away.keys().isdisjoint(chain)
            if online and not self._states.keys().isdisjoint(chain) and not os.path.isdir(folder):
                found.append(folder)
        return found

    def pending(self, scope: Scope) -> int:
        if scope not in self._pending:
            wanted = tally.counts(self._db, scope, "ocr:")["wanted"] if self._ocr else 0
            self._pending[scope] = files.count_pending(self._db, scope) + wanted
        return self._pending[scope]

    def swept_at(self, scope: Scope) -> float:
        """When the folder that has waited longest was swept; 0 if one never was."""
        states = map(self._states.get, scope.folders)
        return min(((state and state.swept_at) or 0 for state in states), default=0)
