"""Keeping the index level for as long as the process runs: three loops, each in its own thread."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from facturas.domain.errors import FacturasError, cause_of
from facturas.indexer import disk
from facturas.indexer.events import Hints, Listener
from facturas.indexer.ocr import ocr_pass
from facturas.indexer.rules import Rules, checked_rules, code_is_outdated, has_ocr
from facturas.indexer.settings import Settings
from facturas.indexer.sweep import Sweep, check_folder
from facturas.indexer.sync import purge, retry_under_new_limits
from facturas.indexer.work import Work
from facturas.store import contents, files, folders, meta
from facturas.store.database import IndexLost, Store
from facturas.store.scope import Scope, outermost

log = logging.getLogger("facturas")
_TICK = 2.0  # how often each root is checked
_CODE_CHECK = 30.0
_FAULT_RETRY = 5.0


@dataclass(slots=True)
class _Root:
    path: bytes
    state: object = (
        None  # the identities of the index, the root and its mounts; a change means a sweep
    )
    listener: Listener | None = None
    local: bool = False
    offline: bool = False
    sweep_due: float = 0
    swept: float = 0
    took: float = 0

    @property
    def is_followed(self) -> bool:
        """Whether its file events can be relied on, so that a question needs no sweep."""
        return bool(
            self.swept
            and self.local
            and not self.offline
            and self.listener
            and self.listener.reliable
        )


class Watcher:
    def __init__(self, store: Store, settings: Settings, scope: Scope) -> None:
        self._store, self._settings, self._scope = store, settings, scope
        self._roots = [_Root(path) for path in scope.folders]
        self._rules: Rules = checked_rules(store.home)
        self._stop, self._look, self._read, self._recognise = (threading.Event() for _ in range(4))
        self._threads: list[threading.Thread] = []
        self._registered: object = None
        self._owner = ""
        self._busy = True
        self._retries: dict[bytes, float] = {}
        self._complaint = ""
        self._code_checked = self.beat = time.monotonic()
        self.outdated = False

    def start(self) -> None:
        lease, home = ExitStack(), self._store.home
        try:
            self._owner = lease.enter_context(home.lease())
            home.beat(self._owner)
        except OSError as error:
            lease.close()
            raise FacturasError(
                "Cannot write to {path}: {cause}. Check its permissions.",
                path=home.path,
                cause=cause_of(error),
            ) from error
        loops = (
            lambda: self._follow(lease),
            lambda: self._repeat(self._read, 30, self._read_pending),
            lambda: self._repeat(self._recognise, 30, self._ocr),
        )
        self._threads = [threading.Thread(target=loop, daemon=True) for loop in loops]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._halt()
        for thread in self._threads:
            thread.join(1.5)

    def _halt(self) -> None:
        for event in (self._stop, self._look, self._read, self._recognise):
            event.set()

    def catch_up(self, deadline: float) -> bool:
        """Waits until every change that is known of is marked in the index. False if time ran out."""
        now = time.monotonic()
        for root in self._roots:
            # A root with no events is swept for each question, or less often if that is slow.
            if (
                root.swept
                and not (root.is_followed or root.offline)
                and now - root.swept > (0 if root.took < 0.5 else 10 * root.took)
            ):
                root.sweep_due = 0
                self._look.set()
        while (
            self._busy
            or any(not r.sweep_due or (r.listener and r.listener.has_hints) for r in self._roots)
            or self._busy
        ):
            if time.monotonic() > deadline or self._stop.wait(0.005):
                return False
        return True

    def nudge(self) -> None:
        """Asks for a check of the roots and of the index now."""
        self._busy = True
        for event in (self._look, self._read, self._recognise):
            event.set()

    def _go_on(self) -> bool:
        return not self._stop.is_set()

    def _alive(self) -> bool:
        if time.monotonic() - self.beat > _TICK / 2:
            self.beat = time.monotonic()
            self._store.home.beat(self._owner)
        return self._go_on()

    def _sweeping(self) -> bool:
        if time.monotonic() - self.beat > _TICK / 2:
            self._read.set()  # a long sweep's first files need not wait for its end
        return self._alive()

    def _repeat(self, wake: threading.Event, seconds: float, step: Callable[[], None]) -> None:
        """No fault ends a loop: a full disk or a lost index is waited out."""
        while self._go_on():
            wake.clear()
            try:
                step()
            except IndexLost:
                self._look.set()
                self._stop.wait(0.1)
                continue
            except Exception as error:
                self._complain(error)
                self._stop.wait(_TICK)
                continue
            wake.wait(seconds)

    def _complain(self, error: Exception) -> None:
        # Only our own and the system's messages are logged: others may quote a document.
        text = str(error) if isinstance(error, FacturasError | OSError) else type(error).__name__
        if text != self._complaint:
            log.error("%s", text)
        self._complaint = text

    def _follow(self, lease: ExitStack) -> None:
        with lease:
            self._repeat(self._look, _TICK, self._tick)
            for root in self._roots:
                if root.listener:
                    root.listener.stop()

    def _tick(self) -> None:
        self._busy = True
        self._alive()
        self._check_code()
        with self._store.reading(snapshot=False) as (db, _):
            birth = meta.get(db, "birth")
            if files.any_pending(db, self._scope):  # left by a process that died, perhaps
                self._read.set()
            for root in self._roots if self._go_on() else ():
                inside = [
                    check_folder(db, folder.path)
                    for folder in folders.inside(db, root.path)
                    if not folder.root
                ]
                state = check_folder(db, root.path)
                self._check(
                    root,
                    (birth, state, inside),
                    offline=bool(state[1]),
                    known=folders.get(db, root.path),
                )
                hints = root.listener.take() if root.listener else Hints()
                self._add_retries(root, hints)
                if hints.everything or time.monotonic() >= root.sweep_due:
                    self._sweep(root, Sweep(self._store, db, root.path, self._sweeping), hints)
                elif hints:
                    root.sweep_due, due = 0, root.sweep_due  # if this fails, a full sweep follows
                    Sweep(self._store, db, root.path, self._sweeping).parts(
                        hints.shallow, outermost(hints.deep), hints.written
                    )
                    root.sweep_due = due
                    self._read.set()
        self._register(birth)
        self._busy = False
        self._stop.wait(0.05)  # a burst of events is taken in one go

    def _check(
        self, root: _Root, state: object, offline: bool, known: folders.Folder | None
    ) -> None:
        # The index has forgotten this root, or another process has recorded another state.
        if known is None or bool(known.offline) != offline:
            root.sweep_due = 0
        if state == root.state and not (root.listener and root.listener.has_died):
            return
        # A watch dies silently with its directory, so a changed root needs a new listener.
        if root.listener:
            root.listener.stop()
        root.state, root.offline, root.sweep_due, root.listener = state, offline, 0, None
        if not offline:
            root.local = disk.is_local(root.path)
            root.listener = Listener(root.path, self._look)
            root.listener.start()

    def _add_retries(self, root: _Root, hints: Hints) -> None:
        for path, due in list(self._retries.items()):
            if due < time.monotonic() and Scope((root.path,)).holds(path):
                hints.shallow.add(os.path.dirname(path))
                del self._retries[path]

    def _sweep(self, root: _Root, walk: Sweep, hints: Hints) -> None:
        began, root.sweep_due = time.monotonic(), 0
        if not root.swept:
            retry_under_new_limits(self._store, self._settings, Scope((root.path,)))
        self._read.set()
        if hints.written:
            walk.parts(hints.shallow, (), hints.written)
        walk.whole()
        self._read.set()
        root.swept = time.monotonic()
        root.took = root.swept - began
        pause = self._settings.sweep_seconds
        if root.listener and not root.listener.reliable:
            pause = min(pause, max(_TICK, 50 * root.took))
        root.sweep_due = root.swept + pause
        if walk.removed:
            log.info("removed %d files of %r", walk.removed, os.fsdecode(root.path))

    def _register(self, birth: str) -> None:
        followed = {root.path: root.is_followed for root in self._roots}
        for root in self._roots:
            if root.listener and not root.listener.reliable:
                root.sweep_due = min(root.sweep_due, root.swept + max(_TICK, 50 * root.took))
        if self._registered != (birth, followed):
            with self._store.writing(birth) as writer:
                for owner in {owner for owner, *_ in folders.watchers(writer.db)}:
                    if not self._store.home.is_alive(owner):
                        folders.set_watched(writer.db, owner, {})
                folders.set_watched(writer.db, self._owner, followed)
            self._registered = birth, followed

    def _check_code(self) -> None:
        if time.monotonic() - self._code_checked > _CODE_CHECK:
            self._code_checked = time.monotonic()
            self._stop_if_outdated()

    def _stop_if_outdated(self) -> None:
        if code_is_outdated():
            log.warning("facturas was upgraded: this process has stopped indexing")
            self.outdated = True
            self._halt()

    def _reload_rules(self) -> None:
        try:
            self._rules = checked_rules(self._store.home)
        except FacturasError as error:  # a half-edited file must not stop the service
            self._complain(error)

    def _read_pending(self) -> None:
        online = Scope(tuple(root.path for root in self._roots if root.state and not root.offline))
        with self._store.reading() as (db, _):
            pending, stale_text = files.any_pending(db, online), contents.needs_purge(db)
        if pending:
            self._stop_if_outdated()  # new workers would run the new code
            self._reload_rules()
            work = Work(self._store, self._settings, self._rules, online)
            work.run(self._go_on)
            now = time.monotonic()
            self._retries |= dict.fromkeys(work.lost_files, now)
            self._retries |= {path: now + self._pause_for(path) for path in work.passing_faults}
            if work.files_done:
                log.info(
                    "indexed %d files, %d of them new to the index",
                    work.files_done,
                    len(work.parsed),
                )
                self._recognise.set()
        if stale_text:
            purge(self._store)

    @staticmethod
    def _pause_for(path: bytes) -> float:
        """A file that has been locked for long is tried less often."""
        with suppress(OSError):
            return max(_FAULT_RETRY, (time.time() - os.stat(path).st_ctime) / 2)
        return _FAULT_RETRY

    def _ocr(self) -> None:
        if has_ocr(self._settings):
            self._reload_rules()
            if count := len(
                list(ocr_pass(self._store, self._settings, self._rules, self._scope, self._go_on))
            ):
                log.info("read %d files by OCR", count)
