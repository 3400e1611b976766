"""Reading the pending files: hash here, parse in workers, commit in short batches."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache

from facturas.domain.content import Member
from facturas.domain.findings import refusal
from facturas.domain.invoice import Reading
from facturas.indexer import disk, jobs
from facturas.indexer.disk import Loaded
from facturas.indexer.formerly import known_content
from facturas.indexer.retrying import deserves_retry
from facturas.indexer.rules import Rules
from facturas.indexer.salvage import salvaged
from facturas.indexer.settings import Settings
from facturas.indexer.workers import Failure, Workers, worker_count
from facturas.sources.limits import MEGABYTE
from facturas.store import contents, files, meta, moves
from facturas.store.contents import Content
from facturas.store.database import Store
from facturas.store.files import Noticed
from facturas.store.scope import Scope
from facturas.store.writer import IndexWriter

log = logging.getLogger("facturas")
_AHEAD = 128  # files handed to each worker in advance, so that none waits for a commit
_AHEAD_BYTES = 64 * MEGABYTE
_AHEAD_MOVED = 1000  # these need only be hashed
_BATCH_SECONDS = 1  # a transaction costs as much as several files, so results are gathered
_PACED = 48  # files after which the pace means something
_RETRY = 0.3
# What a file that is still being written looks like.
_CUT_SHORT = (
    "empty",
    "not_pdf",
    "pdf_damaged",
    "xml_damaged",
    "zip_damaged",
    "picture_damaged",
    "sheet_damaged",
    "office_damaged",
    "archive_damaged",
    "mail_damaged",
    "no_permission",
    "cannot_open",
)
# Causes that may go away by themselves, so the file is tried again.
_PASSING = ("no_permission", "cannot_open")


def refused(
    id: str, rules: Rules, cause: tuple[str, ...], stored: Content | None = None
) -> Content:
    reading = Reading(problem=refusal(*cause))
    if stored and stored.members:
        return Content.of(id, rules.version, stored.ocr, [reading], stored.members)
    return Content.of(id, rules.version, "", [reading], [Member(problem=reading.problem)])


def _is_large(result: Content | Failure) -> bool:
    return isinstance(result, Content) and result.packed_members.size > MEGABYTE // 2


def _gathered(workers: Workers, go_on: Callable[[], bool]) -> list[tuple[str, Content | Failure]]:
    """About half of the jobs, so that the workers have the rest to go on with."""
    results: list[tuple[str, Content | Failure]] = []
    wanted, until = max(8, len(workers) // 2), time.monotonic() + _BATCH_SECONDS
    while workers and len(results) < wanted and time.monotonic() < until:
        results += workers.finished(0.25, enough=wanted - len(results))
        if len(workers) < 8 or not go_on():  # one slow file must not hold back a few others
            break
    return results


@dataclass(slots=True)
class _Taken:
    file: Noticed
    loaded: Loaded


class Work:
    """One run over what is pending in a scope, or over one file."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        rules: Rules,
        scope: Scope,
        only: bytes | None = None,
    ) -> None:
        self._store, self._settings, self._rules, self._scope, self._only = (
            store,
            settings,
            rules,
            scope,
            only,
        )
        self._parsing: dict[str, list[_Taken]] = {}
        self._unreachable: set[bytes] = set()
        self._owner, self._began = "", time.monotonic()
        self._others_at_work = self._all_had_moved = False
        self.parsed: set[str] = set()
        self.files_done = 0
        self.passing_faults: list[bytes] = []

    @property
    def lost_files(self) -> set[bytes]:
        """Pending files that were not there: only a sweep can say whether they are gone."""
        return self._unreachable

    def pending(self) -> int:
        with self._store.reading() as (db, _):
            return (
                files.is_pending(db, self._only)
                if self._only
                else files.count_pending(db, self._scope)
            )

    def run(self, go_on: Callable[[], bool]) -> None:
        """Returns when nothing is pending, or when the pending files keep changing."""
        if not (pending := self.pending()):
            return
        size = min(worker_count(self._settings), 1 + pending // 8)
        with ExitStack() as stack:
            self._owner = stack.enter_context(self._store.home.lease())
            workers = stack.enter_context(Workers(self._settings, size))
            progress, done = time.monotonic(), 0
            while go_on():
                results = self._with_salvage(_gathered(workers, go_on), go_on)
                if not workers and any(_is_large(result) for _, result in results):
                    workers.stop()  # its memory is needed for the rows; the next job starts another
                room = _AHEAD_MOVED if self._all_had_moved else _AHEAD * size - len(workers)
                taken, moved = self._take(room)
                if results or taken or moved:
                    self._commit(results, taken, moved, workers)
                if workers or self._others_at_work or self.files_done > done:
                    progress, done, self._others_at_work = time.monotonic(), self.files_done, False
                if not workers and not taken:
                    stalled = time.monotonic() - progress > self._settings.settle_seconds + 2
                    if stalled or self.pending() <= len(self._unreachable):
                        return
                    time.sleep(0.05)
                if size < worker_count(self._settings) and len(workers) > 16 * size:
                    self._restart_larger(stack, go_on)
                    return

    def _with_salvage(
        self, results: list[tuple[str, Content | Failure]], go_on: Callable[[], bool]
    ) -> list[tuple[str, Content | Failure]]:
        """If it is told to stop meanwhile, the archive stays pending."""
        kept: list[tuple[str, Content | Failure]] = []
        for id, result in results:
            if isinstance(result, Content):
                kept.append((id, result))
                continue
            loaded = self._parsing[id][0].loaded
            if second := salvaged(result, loaded, self._settings, self._rules, go_on):
                kept.append((id, second))
        return kept

    def _restart_larger(self, stack: ExitStack, go_on: Callable[[], bool]) -> None:
        """Starts again with more workers, since many more files have arrived."""
        stack.close()
        self._parsing.clear()
        self.run(go_on)

    def _take(self, room: int) -> tuple[list[_Taken], list[Noticed]]:
        busy = {t.file.path for group in self._parsing.values() for t in group} | self._unreachable
        with self._store.reading() as (db, _):
            if self._only:
                due = [self._only] if files.is_pending(db, self._only) else []
            else:
                due = files.due(db, self._scope, time.time(), room + len(busy))
        size = sum(len(group[0].loaded.data) for group in self._parsing.values())
        taken, moved, began = [], [], time.monotonic()
        for path in [path for path in due if path not in busy][: max(room, 0)]:
            if size > _AHEAD_BYTES or time.monotonic() - began > 0.5:
                break
            try:
                file = disk.look(path)
                if file and file.due > time.time() and file.due - disk.QUIET < time.time() - 0.001:
                    moved.append(file)
                elif file:
                    taken.append(_Taken(file, self._load(path)))
                    size += len(taken[-1].loaded.data)
            except OSError:
                file = None
            if not file:
                self._unreachable.add(path)
        if self._only and not taken and not self._parsing:
            time.sleep(0.05)
        return taken, moved

    def _load(self, path: bytes) -> Loaded:
        try:
            return disk.load(path, self._settings)
        except FileNotFoundError:
            raise
        except OSError as error:
            os.listdir(os.path.dirname(path))  # raises too if the whole share has gone
            return disk.without_bytes(path, *disk.cause_of(error))

    def _commit(
        self,
        results: list[tuple[str, Content | Failure]],
        taken: list[_Taken],
        moved: list[Noticed],
        workers: Workers,
    ) -> None:
        is_alive = cache(self._store.home.is_alive)
        claimed = []
        with self._store.writing() as writer:
            self._rules.remember(writer.db)
            # In path order, which leaves the pages of the SQL indexes fuller.
            for id, result in sorted(results, key=lambda done: self._parsing[done[0]][0].file):
                content = (
                    refused(id, self._rules, result.cause)
                    if isinstance(result, Failure)
                    else result
                )
                writer.replace_content(content)  # other files hold it, if it is a second try
                self.parsed.add(id)
                for each in self._parsing.pop(id):
                    self._attach_if_unchanged(writer, each, content)
            for file in moved:
                writer.notice(file, even_if_same=True)
            new = [t for t in taken if not moves.confirm(writer.db, *t.file[:2], t.loaded.id)]
            self.files_done += len(taken) - len(new)
            self._all_had_moved = bool(taken) and not new
            for each in new:
                id = each.loaded.id
                if id in self._parsing:
                    self._parsing[id].append(_Taken(each.file, Loaded(id, each.loaded.format)))
                elif (known := known_content(writer.db, each.loaded)) and not deserves_retry(
                    known, self._settings
                ):
                    self._attach_if_unchanged(writer, each, known)
                elif each.loaded.cause:
                    contents.save(writer.db, known := refused(id, self._rules, each.loaded.cause))
                    self._attach_if_unchanged(writer, each, known)
                elif contents.claim(writer.db, id, self._owner, is_alive):
                    self._parsing[id] = [each]
                    claimed.append(each.loaded)
                else:
                    files.postpone(writer.db, each.file.path, time.time() + _RETRY)
                    self._others_at_work = True
            if self.files_done > _PACED:  # seconds a file, for `status` to tell the time left
                meta.put(writer.db, pace=str((time.monotonic() - self._began) / self.files_done))
        for loaded in claimed:
            workers.submit(loaded.id, jobs.read, loaded, self._rules, False)
        if self._only and taken and not claimed:
            time.sleep(0.1)

    def _attach_if_unchanged(self, writer: IndexWriter, taken: _Taken, content: Content) -> None:
        """Attaches the content, if the file is still what was hashed."""
        path, stamp = taken.file.path, taken.file.stamp
        try:
            now = disk.look(path)
        except OSError:
            now = None
        causes = [r.problem.says for r in content.plain_readings if r.problem and not r.part]
        cause = causes[0] if causes else ""
        age = time.time() - taken.file.modified
        if now is None:
            self._unreachable.add(path)
        elif now.stamp != stamp:
            writer.notice(now, even_if_same=True)
        elif cause in _CUT_SHORT and -1 < age < self._settings.settle_seconds:
            files.postpone(
                writer.db, path, time.time() + min(1, self._settings.settle_seconds - age)
            )
        else:
            # If a sync client has moved its bytes to the cloud, what was read of it still holds.
            evicted = (
                cause == "not_available"
                and files.read_stamp(writer.db, path).split(":")[:2] == stamp.split(":")[:2]
            )
            if not evicted:
                writer.attach(path, content)
            if cause in _PASSING:  # with an empty stamp, each sweep takes the file for changed
                stamp = ""
                self.passing_faults.append(path)
            elif cause and cause not in ("unsupported", "needs_ocr"):
                log.info("cannot read %r: %s", os.fsdecode(path), cause)
            files.mark_read(writer.db, path, stamp)
            self.files_done += 1
