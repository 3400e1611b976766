"""The inbox of a process that keeps running: its folders may change, and its journal be lost."""

import os
import secrets
import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass

from facturas.domain.errors import FacturasError, UsageError
from facturas.inbox.access.paths import resolved, shown
from facturas.inbox.api import Inbox
from facturas.inbox.office.pulse import has_lost_its_journal, pulse
from facturas.inbox.results.upkeep import Reindexed
from facturas.inbox.wording import Language
from facturas.store.scope import is_within, outermost


@dataclass(slots=True)
class Rereading:
    """A reindex that runs behind the page."""

    done: int = 0
    total: int = 0
    result: Reindexed | FacturasError | None = None


class Host:
    """`fixed` says that whoever started it named the folders, so the page may not change them."""

    def __init__(self, inbox: Inbox, fixed: bool = True) -> None:
        self.inbox, self.fixed, self.home = inbox, fixed, inbox.workspace.home
        self.run = secrets.token_hex(4)
        self.looking = False  # for files that the index does not know of yet
        self.rereading: Rereading | None = None
        self._watching = ExitStack()
        self._lock = threading.RLock()

    def __enter__(self) -> "Host":
        self.follow()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._watching.close()

    @property
    def is_watching(self) -> bool:
        return bool(self.inbox.workspace.watcher)

    @property
    def outdated(self) -> bool:
        watcher = self.inbox.workspace.watcher
        return bool(watcher and watcher.outdated)

    def speaking(self, language: Language, waits: bool) -> Inbox:
        inbox = self.inbox.speaking(language, on_page=True)
        inbox.workspace.waits = waits
        return inbox

    def follow(self) -> None:
        """Watches the folders as they are now, once there are some and the journal can be read."""
        with self._lock:
            inbox = self.inbox
            if not self.fixed and (now := Inbox((), self.home.path)).folders != inbox.folders:
                self._watching.close()
                inbox = now
            try:
                if inbox.folders and not inbox.workspace.watcher:
                    self._watching.enter_context(inbox.watching())
            except FacturasError:
                if not has_lost_its_journal(inbox):
                    raise
            finally:
                self.inbox = inbox

    def look(self, seconds: float) -> None:
        """Has the watcher take in what it knows of, and sweep the folders that send no events."""
        watcher = self.inbox.workspace.watcher
        self.looking = bool(watcher and not watcher.catch_up(time.monotonic() + seconds))

    def add_folder(self, typed: str) -> None:
        folder, home = resolved(typed), os.fsencode(self.home.path)
        if not os.path.isabs(os.path.expanduser(typed)) or not os.path.isdir(folder):
            raise UsageError("There is no folder {path}. Give its whole path.", path=typed[:200])
        system = os.fsencode(os.environ.get("SYSTEMDRIVE", "") + os.sep)
        if folder == system or is_within(folder, home):
            raise UsageError(
                "Choose the folder that holds the clients' papers, not {path}.", path=shown(folder)
            )
        with self._lock:
            self._keep([*self.inbox.workspace.folders, folder])

    def forget(self, typed: str) -> None:
        """A watched folder, or one that is gone. Files and decisions stay."""
        with self._lock:
            folder, watched = resolved(typed), self.inbox.workspace.folders
            if folder in watched:
                self._keep([each for each in watched if each != folder], dropping=typed)
            elif shown(folder) in pulse(self.inbox).index.offline:
                self.inbox.forget(typed)
            else:
                raise UsageError("{path} is not a folder that is missing.", path=typed[:200])

    def _keep(self, folders: list[bytes], dropping: str | None = None) -> None:
        if self.fixed:
            raise FacturasError("The folders were named when facturas was started, and stay so.")
        from facturas.hosting import installing

        installing.save_folders(self.home.path, [shown(folder) for folder in outermost(folders)])
        try:
            if dropping:
                self._watching.close()  # or it would put back what is being dropped
                self.inbox.forget(dropping)
        finally:
            self.follow()

    def reread(self, language: Language) -> None:
        with self._lock:
            if self.rereading and not self.rereading.result:
                return
            self.rereading = job = Rereading()
        inbox = self.inbox.speaking(language, on_page=True)

        def report(stage: str, done: int, total: int) -> None:
            job.done, job.total = (0, 0) if stage == "returns" else (done, total)

        def work() -> None:
            try:
                job.result = inbox.reindex()
            except FacturasError as error:
                job.result = error
            finally:
                job.result = job.result or FacturasError("It stopped early. Try it again.")

        inbox.workspace.progress = report
        threading.Thread(target=work, daemon=True).start()
