"""Reading everything again under today's rules, and saying what that changes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from sqlite3 import Connection

from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.totals import totals_of
from facturas.domain.periods import Quarter
from facturas.indexer import disk, jobs
from facturas.indexer.disk import Loaded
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
from facturas.store.periods import live_books
from facturas.store.scope import Scope

_BATCH = 50


@dataclass(slots=True)
class ReindexReport:
    documents: int = 0
    changed: list[tuple[StoredDocument | None, StoredDocument | None]] = field(
        default_factory=list
    )  # before and after
    quarters: list[tuple[str, Quarter, int, int]] = field(default_factory=list)


def _holds_einvoice(content: Content) -> bool:
    """Of an e-invoice only the fields are stored, so new rules need its file."""
    return any(
        reading.origin == "xml" or (reading.problem and reading.problem.says == "xml_value")
        for reading in content.readings
    )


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
        moving: list[tuple[Content, Content]] = []
        with self._store.reading() as (db, _):
            ids = contents.ids_in(db, self._scope)
        results, done = self._reread(iter(ids)), 0
        while batch := list(islice(results, _BATCH)):
            with self._store.reading() as (db, journal):
                deriver = Deriver(journal)
                differs = [self._compare(db, deriver, new) for _, new in batch]
            moving += [pair for pair, differ in zip(batch, differs, strict=True) if differ]
            self._write([pair for pair, differ in zip(batch, differs, strict=True) if not differ])
            progress("reindex", done := done + len(batch), len(ids))
        self._report.changed.sort(key=lambda pair: next(filter(None, pair)).place)
        self._move_quarters()
        for first in range(0, len(moving), _BATCH):
            self._write(moving[first : first + _BATCH])
        return self._report

    def _reread(self, ids: Iterator[str]) -> Iterator[tuple[Content, Content]]:
        size = worker_count(self._settings)
        waiting: dict[str, tuple[Content, Loaded | None]] = {}
        for_ocr: list[tuple[Content, bytes]] = []
        with Workers(self._settings, size) as workers:
            while (
                batch := list(islice(ids, (8 if self._full else _BATCH) * size - len(workers)))
            ) or workers:
                with self._store.reading() as (db, _):
                    stored = [
                        (c, files.paths_holding(db, id))
                        for id in batch
                        if (c := contents.load(db, id))
                    ]
                for content, paths in stored:
                    paths = [path for path in paths if self._scope.holds(path)]
                    loaded = self._from_disk(content, paths)
                    if loaded and content.ocr in ("done", "failed"):
                        for_ocr.append((content, paths[0]))
                        continue
                    waiting[content.id] = content, loaded
                    if loaded:
                        workers.submit(content.id, jobs.read, loaded, self._rules, False)
                    else:
                        self._submit_stored(workers, content)
                for id, result in workers.finished(0.25, enough=len(workers) // 2 + 1):
                    old, loaded = waiting.pop(id)
                    if isinstance(result, Failure) and loaded:
                        result = salvaged(result, loaded, self._settings, self._rules)
                    # The stored words are kept, since later rules may manage to read them.
                    if isinstance(result, Failure):
                        result = refused(id, self._rules, result.cause, old)
                    yield old, result
        yield from self._recognised(for_ocr)

    def _submit_stored(self, workers: Workers, content: Content) -> None:
        """An archive has the time limit for each of its members."""
        seconds = self._settings.parse_seconds * len({r.member for r in content.readings})
        workers.submit(content.id, jobs.read_stored_words, content, self._rules, seconds=seconds)

    def _from_disk(self, content: Content, paths: list[bytes]) -> Loaded | None:
        """Words that came from OCR are replaced only by a process that has OCR."""
        without_ocr = content.ocr not in ("done", "failed")
        wanted = self._full or (without_ocr and _holds_einvoice(content))
        if wanted and (without_ocr or has_ocr(self._settings)):
            for path in paths:
                with suppress(OSError):
                    if (
                        loaded := disk.load(path, self._settings)
                    ).id == content.id and not loaded.cause:
                        return loaded
        return None

    def _recognised(self, wanted: list[tuple[Content, bytes]]) -> Iterator[tuple[Content, Content]]:
        if not wanted:
            return
        with self._store.home.lock("ocr"), Workers(self._settings, 1, ocr=True) as workers:
            for old, path in wanted:
                loaded = self._from_disk(old, [path])
                new = loaded and recognise(
                    workers, self._settings, self._rules, loaded, old, lambda: True
                )
                yield old, new or old

    def _compare(self, db: Connection, deriver: Deriver, content: Content) -> bool:
        differs = False
        for path in filter(self._scope.holds, files.paths_holding(db, content.id)):
            derived = deriver.derive(path, content)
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
                            db, journal, self._scope, taxpayer, quarter.period, how
                        ).settled.counted
                    ).net
                    for how in (None, edit)
                )
                if before != after:
                    self._report.quarters.append((taxpayer, quarter, before, after))

    def _write(self, pairs: list[tuple[Content, Content]]) -> None:
        if self._dry_run or not pairs:
            return
        with self._store.writing() as writer:
            for old, new in pairs:
                current = contents.load(writer.db, old.id)
                if current and current.ocr == old.ocr:  # OCR may have read it meanwhile
                    writer.replace_content(new)
