"""One worker, kept between jobs that come one at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from facturas.indexer.settings import Settings
from facturas.indexer.workers import Workers


class WarmWorker:
    """A worker that stays for a while after its job, since starting one takes half a second."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._lock = seconds, threading.Lock()
        self._kept: tuple[Settings, Workers, threading.Timer] | None = None

    @contextmanager
    def worker(self, settings: Settings) -> Iterator[Workers]:
        with self._lock:
            if self._kept and self._kept[0] == settings:
                _, workers, timer = self._kept
                timer.cancel()
            else:
                workers = Workers(settings, 1)
            try:
                yield workers
            finally:
                timer = threading.Timer(self._seconds, self._retire, (workers,))
                timer.daemon = True
                timer.start()
                self._kept = settings, workers, timer

    def _retire(self, workers: Workers) -> None:
        with self._lock:
            workers.stop()
