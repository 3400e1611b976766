"""Files read with no index, under the same limits."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from facturas.indexer import disk
from facturas.indexer.disk import Loaded
from facturas.indexer.ocr import recognise
from facturas.indexer.rules import Rules, has_ocr
from facturas.indexer.settings import Settings
from facturas.indexer.work import refused
from facturas.indexer.workers import Failure, Workers
from facturas.store.contents import Content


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


_SHARED = WarmWorker(2)


def read_files(paths: Iterable[bytes], settings: Settings, rules: Rules) -> Iterator[Content]:
    """One content for each path, in order."""
    with ExitStack() as stack:
        ocr_workers = stack.enter_context(Workers(settings, 1, ocr=True))
        for path in paths:
            loaded = _loaded(path, settings)
            with _SHARED.worker(settings) as workers:
                result = (
                    Failure(loaded.cause)
                    if loaded.cause
                    else workers.run("parse", loaded.id, loaded.data, loaded.format, rules, False)
                )
            content = (
                refused(loaded.id, rules, result.cause) if isinstance(result, Failure) else result
            )
            if content.ocr == "wanted" and has_ocr(settings):
                content = (
                    recognise(ocr_workers, settings, rules, loaded, content, lambda: True)
                    or content
                )
            yield content


def _loaded(path: bytes, settings: Settings) -> Loaded:
    try:
        return disk.load(path, settings)
    except OSError as error:
        return disk.without_bytes(path, *disk.cause_of(error))
