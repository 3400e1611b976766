"""The OCR pass: behind the text files, at low priority, and one worker for the whole home."""

import time
from collections.abc import Callable, Iterator

from filelock import Timeout

from facturas.indexer import disk, jobs
from facturas.indexer.disk import Loaded
from facturas.indexer.rules import Rules
from facturas.indexer.salvage import salvaged
from facturas.indexer.settings import Settings
from facturas.indexer.workers import Failure, Workers
from facturas.store import contents, files, meta
from facturas.store.contents import Content
from facturas.store.database import Store
from facturas.store.scope import Scope

_BATCH = 20


def recognise(
    workers: Workers,
    settings: Settings,
    rules: Rules,
    loaded: Loaded,
    stored: Content,
    go_on: Callable[[], bool],
) -> Content | None:
    """The content with its pictures read. None if it was told to stop."""
    pages = sum(len(member.pages) for member in stored.members)
    seconds = settings.parse_seconds + settings.ocr_page_seconds * pages
    workers.submit(None, jobs.read, loaded, rules, True, seconds=seconds)
    while go_on():
        for _, result in workers.finished(0.2):
            if isinstance(result, Failure):
                workers.stop()  # so that there is still only one OCR worker
                each = {
                    m.name: settings.parse_seconds + settings.ocr_page_seconds * len(m.pages)
                    for m in stored.members
                    if not m.problem
                }
                result = salvaged(result, loaded, settings, rules, go_on, each)
            if isinstance(result, Failure):
                result = workers.run(jobs.note_ocr_failure, stored, rules, result.cause)
            return None if isinstance(result, Failure) else result
    return None


def ocr_pass(
    store: Store,
    settings: Settings,
    rules: Rules,
    scope: Scope,
    go_on: Callable[[], bool],
    only: bytes | None = None,
) -> Iterator[str]:
    """Yields the id of each content read. Waits while another process has the OCR worker."""
    lock, skipped = store.home.lock("ocr"), set[bytes]()
    while go_on() and _waiting(store, scope, skipped, only):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            time.sleep(0.3)
            continue
        try:
            with Workers(settings, 1, ocr=True) as workers:
                while go_on() and (waiting := _waiting(store, scope, skipped, only)):
                    for id, path in waiting:
                        if go_on() and _read(store, workers, settings, rules, id, path, go_on):
                            yield id
                        else:
                            skipped.add(path)
        finally:
            lock.release()


def _waiting(
    store: Store, scope: Scope, skipped: set[bytes], only: bytes | None
) -> list[tuple[str, bytes]]:
    with store.reading() as (db, _):
        return [
            pair
            for pair in contents.awaiting_ocr(db, scope, _BATCH + len(skipped), only)
            if pair[1] not in skipped
        ]


def _read(
    store: Store,
    workers: Workers,
    settings: Settings,
    rules: Rules,
    id: str,
    path: bytes,
    go_on: Callable[[], bool],
) -> bool:
    with store.reading() as (db, _):
        stored = contents.load(db, id)
    try:
        loaded = disk.load(path, settings)
    except OSError:
        return False
    if not stored or stored.ocr != "wanted" or loaded.id != id:
        return False
    began = time.monotonic()
    if not (content := recognise(workers, settings, rules, loaded, stored, go_on)):
        return False
    with store.writing() as writer:
        if files.paths_holding(writer.db, id):
            rules.remember(writer.db)
            writer.replace_content(content)
        meta.put(writer.db, ocr_pace=str(time.monotonic() - began))
    return True
