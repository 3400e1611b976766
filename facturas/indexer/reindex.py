"""Bringing the index under today's rules, and saying what that changes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from sqlite3 import Connection
from typing import NamedTuple

from facturas.books import entered
from facturas.books.entry import Entry
from facturas.indexer import disk, jobs
from facturas.indexer.disk import Loaded
from facturas.indexer.formerly import unread_id
from facturas.indexer.ocr import recognise
from facturas.indexer.planning import plan_for
from facturas.indexer.rules import Rules, checked_rules, has_ocr
from facturas.indexer.salvage import salvaged
from facturas.indexer.settings import Settings
from facturas.indexer.sync import Progress
from facturas.indexer.work import refused
from facturas.indexer.workers import Failure, Workers, worker_count
from facturas.store import contents, documents, entries, files, meta, rulesets, tally
from facturas.store.contents import Content
from facturas.store.database import Store
from facturas.store.derive import Deriver
from facturas.store.documents import StoredDocument
from facturas.store.formerly import awaits_reindex
from facturas.store.scope import Scope
from facturas.store.writer import IndexWriter

_BATCH = 50


class _Reread(NamedTuple):
    old: Content
    new: Content
    # The files that get another content, since their kind is read now. Else all keep theirs.
    paths: tuple[bytes, ...] = ()
    is_read: bool = True  # if not, its readings stand and only its rows are derived again
    awaits_file: bool = False  # its stored words do not tell all, and its file is out of reach


class Move(NamedTuple):
    """A content whose documents or entries change."""

    job: _Reread
    entries: set[Entry]  # those that go, and those that come


@dataclass(slots=True)
class ReindexReport:
    documents: int = 0  # in the folders
    read: int = 0
    derived: int = 0  # without reading them
    changed: list[tuple[StoredDocument | None, StoredDocument | None]] = field(
        default_factory=list
    )  # before and after
    moves: list[Move] = field(default_factory=list)


def _holds_einvoice(content: Content) -> bool:
    """Of an e-invoice only the fields are stored, so new rules need its file."""
    return any(
        reading.origin == "xml" or (reading.problem and reading.problem.says == "xml_value")
        for reading in content.readings
    )


def _holds_unread(content: Content, path: bytes) -> bool:
    return any(awaits_reindex(reading, path) for reading in content.plain_readings)


def _count(rows: Iterable[StoredDocument]) -> int:
    return sum(row.status != "unsupported" for row in rows)


class Reindex:
    """Call `compare`, and then `finish`. Between them, the index still has the old figures.

    Each content carries the version of its rules, so one that is stopped leaves the rest stale.
    """

    def __init__(
        self, store: Store, settings: Settings, scope: Scope, full: bool, dry_run: bool
    ) -> None:
        """`scope` comes with its entries that have no file."""
        self._store, self._settings, self._scope = store, settings, scope
        self._full, self._dry_run = full, dry_run
        self._rules: Rules = checked_rules(store.home)
        with store.reading() as (db, _):
            self._birth = meta.get(db, "birth")
            self._plan = plan_for(db, scope, self._rules, full)
            self._report = ReindexReport(tally.counts(db, Scope(scope.folders), "type:").total())

    def compare(self, progress: Progress) -> ReindexReport:
        """Stores all that comes out the same."""
        results = chain(self._reread(iter(self._plan.read)), self._unread(self._plan.derive))
        done, total = 0, len(self._plan.read) + len(self._plan.derive)
        while batch := list(islice(results, _BATCH)):
            with self._store.reading() as (db, journal):
                deriver = Deriver(journal)
                moves = [self._compare(db, deriver, each) for each in batch]
            self._report.moves += filter(None, moves)
            self._write([job for job, move in zip(batch, moves, strict=True) if not move])
            progress("reindex", done := min(done + len(batch), total), total)
        self._report.changed.sort(key=lambda pair: next(filter(None, pair)).place)
        return self._report

    def finish(self) -> None:
        jobs = [move.job for move in self._report.moves]
        for first in range(0, len(jobs), _BATCH):
            self._write(jobs[first : first + _BATCH])
        if self._plan.carry and not self._dry_run:
            with self._store.writing(self._birth) as writer:
                self._rules.remember(writer.db)
                for use in self._plan.carry:
                    rulesets.carry(writer.db, use, self._rules.version)

    def rehearse(self, writer: IndexWriter, moves: Iterable[Move]) -> None:
        """Makes some moves in a transaction that the caller will not commit."""
        for move in moves:
            self._apply(writer, move.job)
        writer.write_counts()

    def _unread(self, ids: list[str]) -> Iterator[_Reread]:
        for first in range(0, len(ids), _BATCH):
            with self._store.reading() as (db, _):
                stored = [contents.load(db, id) for id in ids[first : first + _BATCH]]
            for old in filter(None, stored):
                new = old if old.rules == entered.KIND else replace(old, rules=self._rules.version)
                yield _Reread(old, new, is_read=False)

    def _reread(self, ids: Iterator[str]) -> Iterator[_Reread]:
        size = min(worker_count(self._settings), 1 + len(self._plan.read) // 50)
        waiting: dict[str, tuple[_Reread, Loaded | None, bytes]] = {}
        for_ocr: list[tuple[_Reread, bytes]] = []
        with Workers(self._settings, size) as workers:
            while True:
                from_disk = self._full or any(loaded for _, loaded, _ in waiting.values())
                batch = list(
                    islice(ids, max(0, (8 if from_disk else _BATCH) * size - len(workers)))
                )
                if not batch and not workers:
                    break
                for job, loaded, path in self._jobs(batch):
                    key = f"{job.old.id} {loaded and loaded.id}"
                    if loaded and loaded.cause:
                        yield job._replace(new=refused(loaded.id, self._rules, loaded.cause))
                    elif loaded and job.old.ocr in ("done", "failed"):
                        for_ocr.append((job, path))
                    elif loaded:
                        waiting[key] = job, loaded, path
                        workers.submit(key, jobs.read, loaded, self._rules, False)
                    else:
                        waiting[key] = job, None, path
                        self._submit_stored(workers, key, job.old)
                for key, result in workers.finished(0.25, enough=len(workers) // 2 + 1):
                    job, loaded, path = waiting.pop(key)
                    job = job._replace(new=self._outcome(result, job, loaded))
                    # The report must show what a photo adds, so it cannot wait for the OCR pass.
                    is_new = loaded and _holds_unread(job.old, path)
                    if is_new and job.new.ocr == "wanted" and has_ocr(self._settings):
                        for_ocr.append((job, path))
                    else:
                        yield job
        yield from self._recognised(for_ocr)

    def _jobs(self, ids: list[str]) -> Iterator[tuple[_Reread, Loaded | None, bytes]]:
        """Each with a file that holds it, and with that file's bytes if they are needed."""
        with self._store.reading() as (db, _):
            stored = [
                (c, files.paths_holding(db, id)) for id in ids if (c := contents.load(db, id))
            ]
        for content, everywhere in stored:
            paths = [path for path in everywhere if self._scope.holds(path)]
            has_unread = any(_holds_unread(content, path) for path in everywhere)
            if not content.id.endswith(":unsupported"):
                loaded, path = self._from_disk(content, paths)
                awaits = not loaded and (has_unread or _holds_einvoice(content))
                yield _Reread(content, content, awaits_file=awaits), loaded, path
                continue
            readable = self._now_readable(content, paths)
            for loaded, holders in readable:
                yield _Reread(content, content, tuple(holders)), loaded, holders[0]
            if not readable:
                yield _Reread(content, content, awaits_file=has_unread), None, b""

    def _now_readable(self, old: Content, paths: list[bytes]) -> list[tuple[Loaded, list[bytes]]]:
        """The same bytes may lie under endings of several formats."""
        found: dict[str, tuple[Loaded, list[bytes]]] = {}
        for path in paths:
            with suppress(OSError):
                if self._full or _holds_unread(old, path):  # a statement may have any ending
                    loaded = disk.load(path, self._settings)
                    if unread_id(loaded) == old.id != loaded.id:
                        found.setdefault(loaded.id, (loaded, []))[1].append(path)
        return list(found.values())

    def _outcome(self, result: Content | Failure, job: _Reread, loaded: Loaded | None) -> Content:
        if isinstance(result, Failure) and loaded:
            result = salvaged(result, loaded, self._settings, self._rules) or result
        if isinstance(result, Content):
            if job.awaits_file:  # with no sketch, the next reindex tries it again
                result.sketch = None
            return result
        # The stored words are kept, since later rules may manage to read them.
        kept = None if job.paths else job.old
        return refused(loaded.id if loaded else job.old.id, self._rules, result.cause, kept)

    def _submit_stored(self, workers: Workers, key: str, content: Content) -> None:
        """An archive has the time limit for each of its members."""
        seconds = self._settings.parse_seconds * len({r.member for r in content.readings})
        workers.submit(key, jobs.read_stored_words, content, self._rules, seconds=seconds)

    def _from_disk(self, content: Content, paths: list[bytes]) -> tuple[Loaded | None, bytes]:
        """Words that came from OCR are replaced only by a process that has OCR."""
        without_ocr = content.ocr not in ("done", "failed")
        wanted = (
            self._full
            or (without_ocr and _holds_einvoice(content))
            or any(_holds_unread(content, path) for path in paths[:1])
        )
        for path in paths if wanted and (without_ocr or has_ocr(self._settings)) else ():
            if loaded := self._loaded(path, content.id):
                return loaded, path
        return None, b""

    def _loaded(self, path: bytes, id: str) -> Loaded | None:
        with suppress(OSError):
            if (loaded := disk.load(path, self._settings)).id == id and not loaded.cause:
                return loaded
        return None

    def _recognised(self, wanted: list[tuple[_Reread, bytes]]) -> Iterator[_Reread]:
        if not wanted:
            return
        with self._store.home.lock("ocr"), Workers(self._settings, 1, ocr=True) as workers:
            for job, path in wanted:
                loaded = self._loaded(path, job.new.id)
                new = loaded and recognise(
                    workers, self._settings, self._rules, loaded, job.new, lambda: True
                )
                yield job._replace(new=new or job.new)

    def _compare(self, db: Connection, deriver: Deriver, job: _Reread) -> Move | None:
        report, content = self._report, job.new
        differs, moved = False, set[Entry]()
        for path in job.paths or filter(self._scope.holds, files.paths_holding(db, content.id)):
            derived = list(deriver.derive(path, content))
            old = {row.part: row for row in documents.of_file(db, path)}
            new = {row.part: row for row in map(documents.row_of, derived)}
            if not entered.is_entered(path):
                report.documents += _count(new.values()) - _count(old.values())
                report.read += _count(new.values()) if job.is_read else 0
                report.derived += 0 if job.is_read else _count(new.values())
            pairs = [(old.get(part), new.get(part)) for part in old | new]
            changed = [(a, b) for a, b in pairs if not a or not b or a.substance != b.substance]
            report.changed += changed
            differs |= bool(changed)
            moved |= set(entries.of_file(db, path)) ^ {e for each in derived for e in each.entries}
        return Move(job, moved) if differs or moved else None

    def _write(self, jobs: list[_Reread]) -> None:
        if self._dry_run or not jobs:
            return
        with self._store.writing(self._birth) as writer:
            self._rules.remember(writer.db)
            for job in jobs:
                self._apply(writer, job)

    def _apply(self, writer: IndexWriter, job: _Reread) -> None:
        """Meanwhile OCR may have read it, or a file may have changed."""
        db, old, new, paths = writer.db, job.old, job.new, job.paths
        if paths:
            if still := set(paths) & set(files.paths_holding(db, old.id)):
                writer.replace_content(new)
                for path in sorted(still):
                    writer.attach(path, new)
        elif not (now := contents.load(db, old.id)) or now.ocr != old.ocr:
            return
        elif job.is_read:
            writer.replace_content(new)
        elif now.packed_readings == old.packed_readings:
            contents.restamp(db, new.id, new.rules)
            for path in files.paths_holding(db, new.id):
                writer.attach(path, new)
