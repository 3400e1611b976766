"""Reading everything again under today's rules, and saying what that changes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.totals import Totals, totals_of
from facturas.domain.periods import Quarter
from facturas.indexer import disk, jobs
from facturas.indexer.disk import Loaded
from facturas.indexer.formerly import unread_id
from facturas.indexer.ocr import recognise
from facturas.indexer.rules import Rules, checked_rules, has_ocr
from facturas.indexer.salvage import salvaged
from facturas.indexer.settings import Settings
from facturas.indexer.sync import Progress
from facturas.indexer.work import refused
from facturas.indexer.workers import Failure, Workers, worker_count
from facturas.store import contents, documents, entries, files
from facturas.store.contents import Content
from facturas.store.database import Store
from facturas.store.derive import Deriver
from facturas.store.documents import StoredDocument
from facturas.store.entered import with_entered
from facturas.store.formerly import awaits_reindex
from facturas.store.periods import live_books
from facturas.store.scope import Scope

_BATCH = 50


class MovedQuarter(NamedTuple):
    taxpayer: str
    quarter: Quarter
    before: Totals
    after: Totals


class _Reread(NamedTuple):
    old: Content
    new: Content
    # The files that get another content, since their kind is read now. Else all keep theirs.
    paths: tuple[bytes, ...] = ()


@dataclass(slots=True)
class ReindexReport:
    documents: int = 0
    changed: list[tuple[StoredDocument | None, StoredDocument | None]] = field(
        default_factory=list
    )  # before and after
    quarters: list[MovedQuarter] = field(default_factory=list)


def _holds_einvoice(content: Content) -> bool:
    """Of an e-invoice only the fields are stored, so new rules need its file."""
    return any(
        reading.origin == "xml" or (reading.problem and reading.problem.says == "xml_value")
        for reading in content.readings
    )


def _holds_unread(content: Content, path: bytes) -> bool:
    return any(awaits_reindex(reading, path) for reading in content.plain_readings)


class Reindex:
    def __init__(
        self, store: Store, settings: Settings, scope: Scope, full: bool, dry_run: bool
    ) -> None:
        self._store, self._settings, self._scope, self._full, self._dry_run = (
            store,
            settings,
            scope,
            full,
            dry_run,
        )
        self._rules: Rules = checked_rules(store.home)
        self._report = ReindexReport()
        self._before: list[Entry] = []
        self._after: list[Entry] = []

    def run(self, progress: Progress) -> ReindexReport:
        """Changed readings are written last, since the report compares them with the stored ones."""
        moving: list[_Reread] = []
        with self._store.reading() as (db, _):
            ids = contents.ids_in(db, self._scope)
        results, done = self._reread(iter(ids)), 0
        while batch := list(islice(results, _BATCH)):
            with self._store.reading() as (db, journal):
                deriver = Deriver(journal)
                differs = [self._compare(db, deriver, each) for each in batch]
            moving += [pair for pair, differ in zip(batch, differs, strict=True) if differ]
            self._write([pair for pair, differ in zip(batch, differs, strict=True) if not differ])
            progress("reindex", done := min(done + len(batch), len(ids)), len(ids))
        self._report.changed.sort(key=lambda pair: next(filter(None, pair)).place)
        self._move_quarters()
        for first in range(0, len(moving), _BATCH):
            self._write(moving[first : first + _BATCH])
        return self._report

    def _reread(self, ids: Iterator[str]) -> Iterator[_Reread]:
        size = worker_count(self._settings)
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
        for content, paths in stored:
            paths = [path for path in paths if self._scope.holds(path)]
            if not content.id.endswith(":unsupported"):
                loaded, path = self._from_disk(content, paths)
                yield _Reread(content, content), loaded, path
                continue
            readable = self._now_readable(content, paths)
            for loaded, holders in readable:
                yield _Reread(content, content, tuple(holders)), loaded, holders[0]
            if not readable:
                yield _Reread(content, content), None, b""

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

    def _compare(self, db: Connection, deriver: Deriver, job: _Reread) -> bool:
        differs, content = False, job.new
        for path in job.paths or filter(self._scope.holds, files.paths_holding(db, content.id)):
            derived = list(deriver.derive(path, content))
            old = {row.part: row for row in documents.of_file(db, path)}
            new = {row.part: row for row in map(documents.row_of, derived)}
            self._report.documents += sum(row.status != "unsupported" for row in new.values())
            pairs = [(old.get(part), new.get(part)) for part in old | new]
            changed = [(a, b) for a, b in pairs if not a or not b or a.substance != b.substance]
            self._report.changed += changed
            before, after = entries.of_file(db, path), [e for each in derived for e in each.entries]
            if set(before) != set(after):
                self._before += before
                self._after += after
            differs |= bool(changed) or set(before) != set(after)
        return differs

    def _move_quarters(self) -> None:
        paths = {entry.path for entry in (*self._before, *self._after)}
        touched: dict[str, set[Quarter]] = defaultdict(set)
        incoming: dict[str, list[Entry]] = defaultdict(list)
        for entry in (*self._before, *self._after):
            if entry.taxpayer and entry.day not in (BLANK, UNDATED):
                touched[entry.taxpayer].add(Quarter.of_text(entry.day))
        for entry in self._after:
            incoming[entry.taxpayer].append(entry)
        with self._store.reading() as (db, journal):
            scope = with_entered(db, journal, self._scope, False)
            for taxpayer, quarter in sorted(
                (t, q) for t, quarters in touched.items() for q in quarters
            ):
                days = str(quarter.first), str(quarter.period.last)

                def edit(
                    found: list[Entry],
                    inside: bool,
                    days: tuple[str, str] = days,
                    new: list[Entry] = incoming[taxpayer],
                ) -> list[Entry]:
                    kept = [entry for entry in found if entry.path not in paths]
                    return kept + [e for e in new if (days[0] <= e.day <= days[1]) == inside]

                before, after = (
                    totals_of(
                        live_books(
                            db, journal, scope, taxpayer, quarter.period, how
                        ).settled.counted
                    )
                    for how in (None, edit)
                )
                # An exempt sale or a reverse charge moves the return, but not what is to pay.
                if before != after:
                    self._report.quarters.append(MovedQuarter(taxpayer, quarter, before, after))

    def _write(self, reread: list[_Reread]) -> None:
        if self._dry_run or not reread:
            return
        with self._store.writing() as writer:
            for old, new, paths in reread:
                # Meanwhile OCR may have read it, or a file may have changed.
                if still := set(paths) and set(paths) & set(files.paths_holding(writer.db, old.id)):
                    writer.replace_content(new)
                    for path in sorted(still):
                        writer.attach(path, new)
                elif not paths and (now := contents.load(writer.db, old.id)) and now.ocr == old.ocr:
                    writer.replace_content(new)
