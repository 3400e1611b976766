"""Files read with no index, under the same limits."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from facturas.indexer import disk, jobs
from facturas.indexer.disk import Loaded
from facturas.indexer.ocr import recognise
from facturas.indexer.rules import Rules, has_ocr
from facturas.indexer.salvage import salvaged
from facturas.indexer.settings import Settings
from facturas.indexer.warm_worker import WarmWorker
from facturas.indexer.work import refused
from facturas.indexer.workers import Failure, Workers
from facturas.store.contents import Content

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
                    else workers.run(jobs.read, loaded, rules, False)
                )
            if isinstance(result, Failure):
                result = salvaged(result, loaded, settings, rules) or result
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
