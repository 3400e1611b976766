"""File events. They can get lost, so they only tell the sweep where to look first."""

import logging
import os
import sys
import threading
from dataclasses import dataclass, field

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from facturas.sources.formats import is_litter
from facturas.store.scope import SEPARATOR, is_within

log = logging.getLogger("facturas")
_WANTED: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent),
    *(events.FileDeletedEvent, events.FileAttribEvent, events.EventsLostEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.DirAttribEvent),
]
_MOST = 5000  # places remembered; past this, sweeping the whole root is cheaper


@dataclass(slots=True)
class Hints:
    shallow: set[bytes] = field(default_factory=set)
    deep: set[bytes] = field(default_factory=set)
    written: set[bytes] = field(default_factory=set)
    everything: bool = False

    def __bool__(self) -> bool:
        return self.everything or bool(self.shallow or self.deep)


def _observer() -> BaseObserver:
    if sys.platform == "win32":
        from watchdog.observers import winapi
        from watchdog.observers.read_directory_changes import WindowsApiObserver

        # Or each reading of a file, our own too, would be taken for a write.
        unread = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        return WindowsApiObserver(notify_filter=unread)
    return Observer()


class _Complaints(logging.Handler):
    """Reads watchdog's log, the only place where it says that it has run out of watches."""

    def __init__(self, listener: "Listener") -> None:
        super().__init__(logging.WARNING)
        self._listener = listener

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Unable to"):
            self._listener.give_up("some folders cannot be watched")


class Listener(events.FileSystemEventHandler):
    """Collects the events of one root, for as long as that root is the same directory."""

    def __init__(self, root: bytes, wake: threading.Event) -> None:
        self._root, self._wake = root, wake
        self._hints, self._lock = Hints(), threading.Lock()
        self._observer = _observer()
        self._complaints = _Complaints(self)
        self.reliable = True

    def start(self) -> None:
        logging.getLogger("watchdog").addHandler(self._complaints)
        try:
            self._observer.schedule(
                self, os.fsdecode(self._root), recursive=True, event_filter=_WANTED
            )
            self._observer.start()
        except OSError as error:
            self.give_up(error.strerror or str(error))

    def stop(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._complaints)
        self._observer.stop()

    def give_up(self, cause: str) -> None:
        if self.reliable:
            log.warning(
                "no file events for %r (%s): sweeping it often instead",
                os.fsdecode(self._root),
                cause,
            )
        self.reliable = False
        self._wake.set()

    @property
    def has_died(self) -> bool:
        threads = (self._observer, *self._observer.emitters)
        return self.reliable and not all(thread.is_alive() for thread in threads)

    @property
    def has_hints(self) -> bool:
        return bool(self._hints)

    def take(self) -> Hints:
        with self._lock:
            hints, self._hints = self._hints, Hints()
        return hints

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        with self._lock:
            hints = self._hints
            if (
                isinstance(event, events.EventsLostEvent)
                or len(hints.written) + len(hints.deep) > _MOST
            ):
                hints.everything = True
            for path in (
                () if hints.everything else map(os.fsencode, (event.src_path, event.dest_path))
            ):
                if path and is_within(path, self._root):
                    self._note(path, event)
        self._wake.set()

    def _note(self, path: bytes, event: events.FileSystemEvent) -> None:
        if any(map(is_litter, path.removeprefix(self._root).split(SEPARATOR))):
            return
        if path == self._root:
            self._hints.everything = True
        elif event.is_directory:
            self._hints.deep.add(path)
            if os.path.realpath(path) != path:  # a link has its row among its folder's files
                self._hints.shallow.add(os.path.dirname(path))
        else:
            self._hints.shallow.add(os.path.dirname(path))
            # Windows reports a deleted folder as a file, and shows no change time.
            if os.name == "nt" and isinstance(event, events.FileDeletedEvent):
                self._hints.deep.add(path)
            elif os.name == "nt":
                self._hints.written.add(path)
