"""What every answer needs: the allowed folders, an index that is level with them, and its state."""

import os
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from sqlite3 import Connection
from typing import TYPE_CHECKING, TypeVar

from facturas.books import entered
from facturas.domain.errors import FacturasError, Sentence, Term, UsageError
from facturas.inbox.access.coverage import Coverage
from facturas.inbox.access.paths import StrPath, resolved, shown
from facturas.inbox.results import IndexState, UnopenedFolder
from facturas.inbox.wording import Language, Wording
from facturas.indexer.rules import current_rules, has_ocr
from facturas.indexer.settings import Settings, load_settings
from facturas.store import files, folders, rulesets, seen_events, tally
from facturas.store.database import IndexLost, Store
from facturas.store.entered import with_entered
from facturas.store.home import Home
from facturas.store.journal import Client, Journal
from facturas.store.scope import Scope, is_within, outermost

if TYPE_CHECKING:
    from facturas.indexer.sync import Progress, Synced
    from facturas.indexer.watcher import Watcher

T = TypeVar("T")
PATIENCE = 10  # seconds that an answer waits for the files that a watcher is reading
NO_FOLDER = Sentence(
    "No folder was named. Give one as an argument, set FACTURAS_INBOX_DIRS, "
    "or list it under `folders` in config.toml."
)


def timestamp(seconds: float | None) -> str | None:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds") if seconds else None


def named_folders(given: Iterable[StrPath], settings: Settings) -> list[StrPath]:
    from_environment: list[StrPath] = [
        *filter(None, os.environ.get("FACTURAS_INBOX_DIRS", "").split(os.pathsep))
    ]
    return list(given) or from_environment or [*settings.folders]


@dataclass(frozen=True)
class View:
    """One read transaction, and what an answer may see in it."""

    db: Connection
    journal: Journal
    scope: Scope
    workspace: "Workspace"
    caught_up: bool = True

    def __post_init__(self) -> None:
        """Its scope gains the entries with no file that go with its folders."""
        everything = self.workspace.unrestricted and self.scope == self.workspace.scope
        object.__setattr__(
            self, "scope", with_entered(self.db, self.journal, self.scope, everything)
        )

    @property
    def wording(self) -> Wording:
        return self.workspace.wording

    @cached_property
    def clients(self) -> dict[str, Client]:
        return self.journal.clients()

    def journal_lacks(self) -> int:
        """How many decisions, registrations and closes this home has seen and the journal lacks."""
        return seen_events.lacking(self.db)

    @cached_property
    def _coverage(self) -> Coverage:
        return Coverage(self.db, self.journal, self.scope, has_ocr(self.workspace.settings))

    @cached_property
    def _stale(self) -> int:
        return rulesets.count_stale(self.db, self.scope, current_rules(self.workspace.home).version)

    def missing_folders(self, taxpayer: str | None = None) -> list[bytes]:
        """This client's folders, or every client's, that are in scope and not on the disk."""
        return self._coverage.missing(taxpayer)

    def state(self, taxpayer: str | None = None) -> IndexState:
        """For one taxpayer, another client's offline folder is no gap in the index."""
        coverage = self._coverage
        scope = coverage.scope_of(taxpayer)
        offline = {
            cause if self.workspace.allows(cause) else folder
            for folder, cause in coverage.offline_because_of(scope).items()
        }
        offline.update(coverage.offline_inside(taxpayer), coverage.missing(taxpayer))
        pending, swept = coverage.pending(scope), coverage.swept_at(scope)
        listed = sorted(offline)[:20]
        return IndexState(
            complete=bool(swept) and self.caught_up and not pending and not offline,
            pending=pending,
            stale=self._stale,
            offline=[shown(path) for path in listed],
            last_sweep=timestamp(swept),
            unopened=[
                UnopenedFolder(path=shown(path), code=why, reason=self.wording.say("notice", why))
                for path in listed
                if (why := coverage.unopened.get(path))
            ],
        )


class Workspace:
    """A home, the folders that may be read, and the way to ask a question about them."""

    def __init__(self, given: Iterable[StrPath] | None, home: StrPath | None) -> None:
        self.home = Home(home)
        self.settings = load_settings(self.home)
        self.store = Store(self.home)
        self.watcher: Watcher | None = None
        self.progress: Progress = lambda stage, done, total: None
        self.language: Language = "en"
        self.export_language: Language = "en"  # of the checks that a spreadsheet lists
        self.on_page = False
        # The overview's rows, pickled, each with what it was worked out from. Copies share it.
        self.kept_rows: dict[Hashable, tuple[object, bytes]] = {}
        self.waits = True  # False answers at once, from the index as it stands
        named = [] if given is None else list(map(resolved, named_folders(given, self.settings)))
        self.unrestricted = not named  # it then covers every folder that the index holds
        self.folders = self.retrying(lambda: self._checked(named)) or [
            *outermost(self.home.roots())
        ]
        self.scope = Scope(outermost(self.folders))

    def _checked(self, named: list[bytes]) -> list[bytes]:
        """A folder that is not there is a mistake, unless the index knows it: then it is offline."""
        for folder in [folder for folder in named if not os.path.isdir(folder)]:
            with self.store.reading() as (db, _):
                if folder not in self.home.roots() and not tally.holds_files(db, folder):
                    raise FacturasError(
                        "{folder} is not a folder. Check its spelling, and that it is mounted.",
                        folder=shown(folder),
                    )
        return named

    @property
    def wording(self) -> Wording:
        return Wording(self.language, has_ocr(self.settings), self.on_page)

    def allows(self, path: bytes) -> bool:
        return self.scope.holds(path) and not is_within(path, os.fsencode(self.home.path))

    def need_folders(self) -> None:
        if not self.folders:
            raise UsageError(NO_FOLDER)

    def inside(self, typed: StrPath, exists: Callable[[bytes], bool], kind: str) -> bytes:
        """The real path. Missing and forbidden ones get the same error, which reveals nothing outside."""
        if kind == "file" and (entry := self._entry_at(typed)):
            return entry
        self.need_folders()
        path = resolved(typed, self.folders[0])
        if not self.allows(path) or not exists(path):
            allowed = ", ".join(map(shown, self.folders[:5]))
            raise FacturasError(
                "There is no such {kind} inside the allowed folders ({allowed}). Give a path "
                "inside them; a relative one starts at the first.",
                kind=Term(kind),
                allowed=allowed,
            )
        return path

    def _entry_at(self, typed: StrPath) -> bytes | None:
        """The entry with no file that has this path, if these folders' answers hold it."""
        if not (path := entered.path_typed(os.fspath(typed))):
            return None
        with self.store.reading() as (db, journal):
            seen = View(db, journal, self.scope, self).scope.holds(path)
            return path if seen and files.read_stamp(db, path) else None

    def scope_of(self, folder: StrPath | None, recursive: bool = True) -> Scope:
        def exists(path: bytes) -> bool:
            with self.store.reading() as (db, _):
                return path in self.folders or os.path.isdir(path) or tally.holds_files(db, path)

        self.need_folders()
        if folder:
            return Scope((self.retrying(lambda: self.inside(folder, exists, "folder")),), recursive)
        return self.scope if recursive else Scope(tuple(sorted(set(self.folders))), recursive)

    def retrying(self, job: Callable[[], T]) -> T:
        for _ in range(3):
            try:
                return job()
            except IndexLost:
                if self.watcher:
                    self.watcher.nudge()
        return job()

    def answer(self, scope: Scope, question: Callable[[View], T], fresh: bool = True) -> T:
        """Runs a question in one transaction, once the index has caught up with the folders."""
        fresh = fresh and self.waits

        def ask() -> T:
            deadline = time.monotonic() + PATIENCE
            caught_up = not fresh or self._refresh(scope, deadline)
            while True:
                with self.store.reading() as (db, journal):
                    if (
                        not fresh
                        or time.monotonic() > deadline
                        or not self._expects_more(db, scope)
                    ):
                        return question(View(db, journal, scope, self, caught_up))
                time.sleep(0.02)

        return self.retrying(ask)

    def _refresh(self, scope: Scope, deadline: float) -> bool:
        if self.watcher:
            return self.watcher.catch_up(deadline)
        with self.store.reading() as (db, _):
            watched = self.watched(db)
        unwatched = [
            root
            for root in self.scope.folders
            if scope.touches(root)
            and not (os.path.isdir(root) and any(is_within(root, w) for w in watched))
        ]
        if unwatched:
            self.sync(Scope(tuple(unwatched)))
        return True

    def _expects_more(self, db: Connection, scope: Scope) -> bool:
        """Whether a watcher is about to read something in scope, or to sweep a rebuilt index."""
        states = [folders.latest_state(db, folder) for folder in scope.folders]
        if self.watcher and not all(states):
            self.watcher.nudge()
            return True
        online = tuple(
            f for f, state in zip(scope.folders, states, strict=True) if state and not state.offline
        )
        waiting = files.any_pending(db, Scope(online, scope.recursive))
        return waiting and bool(self.watcher or self.watched(db))

    def watched(self, db: Connection, even_by_sweeps: bool = False) -> list[bytes]:
        return [
            path
            for owner, path, by_events in folders.watchers(db)
            if (by_events or even_by_sweeps)
            and self.scope.touches(path)
            and self.home.is_beating(owner)
        ]

    def sync(self, scope: Scope) -> "Synced":
        from facturas.indexer.sync import sync

        return sync(self.store, self.settings, scope, self.progress)

    def sync_file(self, path: bytes) -> None:
        from facturas.indexer.sync import sync_file

        if entered.is_entered(path):
            return
        deadline = (
            time.monotonic() + PATIENCE + (0 if self.watcher else self.settings.parse_seconds)
        )
        if not (self.watcher and self.watcher.outdated):
            root = max((folder for folder in self.folders if is_within(path, folder)), key=len)
            sync_file(
                self.store,
                self.settings,
                root,
                path,
                lambda: time.monotonic() < deadline,
                not self.watcher,
            )
        if self.watcher:
            self.watcher.nudge()
