"""Bringing the index level with some folders, once."""

from collections.abc import Callable
from dataclasses import dataclass

from facturas.indexer import disk
from facturas.indexer.ocr import ocr_pass
from facturas.indexer.retrying import deserves_retry
from facturas.indexer.rules import checked_rules, has_ocr
from facturas.indexer.settings import Settings
from facturas.indexer.sweep import sweep
from facturas.indexer.work import Work
from facturas.sources.formats import is_litter
from facturas.store import contents, files, folders, refusals, tally
from facturas.store.database import Store
from facturas.store.scope import SEPARATOR, Scope, is_within

# Called often, with the stage, how many of its files are done, and of how many (0 if unknown).
Progress = Callable[[str, int, int], None]


@dataclass(slots=True)
class Synced:
    read: int = 0
    removed: int = 0


def sync(store: Store, settings: Settings, scope: Scope, progress: Progress) -> Synced:
    rules, done, parsed = checked_rules(store.home), Synced(), set[str]()

    def reporting(
        stage: str, count: Callable[[], int] = lambda: 0, total: int = 0
    ) -> Callable[[], bool]:
        def go_on() -> bool:
            progress(stage, count(), total)
            return True

        return go_on

    retry_under_new_limits(store, settings, scope)
    for _ in range(3):  # again, if files were moved while it ran
        done.removed += sum(
            sweep(store, root, reporting("sweep")).removed for root in scope.folders
        )
        work = Work(store, settings, rules, scope)
        work.run(reporting("read", lambda: work.files_done, work.pending()))  # noqa: B023
        parsed |= work.parsed
        if not work.lost_files:
            break
    if has_ocr(settings):
        with store.reading() as (db, _):
            wanted = tally.counts(db, scope, "ocr:")["wanted"]
        recognised: list[str] = []
        for id in ocr_pass(
            store, settings, rules, scope, reporting("ocr", recognised.__len__, wanted)
        ):
            recognised.append(id)
        parsed.update(recognised)
    done.read = len(parsed)
    purge(store)
    return done


def retry_under_new_limits(store: Store, settings: Settings, scope: Scope) -> None:
    """A file that was too large, too slow or too heavy may fit what config.toml allows now."""
    with store.reading() as (db, _):
        paths = files.too_large_for_another(db, scope, f"{settings.max_file_mb:g}")
        for id, path in refusals.past_a_limit(db, scope):
            content = contents.load(db, id)
            if content and deserves_retry(content, settings):
                paths.append(path)
    if paths:
        with store.writing() as writer:
            files.read_again(writer.db, paths)


def sync_file(
    store: Store,
    settings: Settings,
    root: bytes,
    path: bytes,
    go_on: Callable[[], bool],
    with_ocr: bool,
) -> None:
    """Reads one file now, if it is new or has changed."""
    try:
        file = disk.look(path)
    except OSError:
        return
    if not file or any(map(is_litter, path.removeprefix(root).split(SEPARATOR))):
        return
    with store.reading() as (db, _):
        current = files.read_stamp(db, path) == file.stamp and not files.is_pending(db, path)
        content = contents.of_file(db, path)
        retry = bool(content and deserves_retry(content, settings))
    if retry or not current:
        with store.writing() as writer:
            writer.notice(file, even_if_same=retry)
        Work(store, settings, checked_rules(store.home), Scope((root,)), path).run(go_on)
    if with_ocr and has_ocr(settings):
        list(
            ocr_pass(store, settings, checked_rules(store.home), Scope((root,)), lambda: True, path)
        )


def purge(store: Store, at_once: bool = False) -> None:
    """Erases the text of files that have been gone for some days."""
    with store.reading() as (db, _):
        more = at_once or contents.needs_purge(db)
    while more:
        with store.writing() as writer:
            more = contents.purge(writer.db, 0 if at_once else contents.ORPHAN_SECONDS)


def forget(store: Store, folder: bytes) -> int:
    removed, more = 0, True
    while more:
        with store.writing() as writer:
            paths = files.paths_below(writer.db, folder, 500)
            removed += sum(map(writer.remove, paths))
            if not (more := bool(paths)):
                folders.forget(writer.db, folder)
                store.home.set_roots({r for r in store.home.roots() if not is_within(r, folder)})
    purge(store, at_once=True)
    return removed
