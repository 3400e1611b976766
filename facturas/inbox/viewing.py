"""A document as the review page shows it. It is reached by id, never by path."""

import os
from collections.abc import Sequence

from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.keys import invoice_key
from facturas.domain.content import UNITS_PER_POINT, Page
from facturas.domain.errors import NotFound
from facturas.domain.periods import Quarter
from facturas.inbox.deciding import record_of
from facturas.inbox.desk import Desk, View
from facturas.inbox.extraction import Opened, checks_of, extraction_of, opened
from facturas.inbox.listing import row_fields
from facturas.inbox.paths import shown
from facturas.inbox.results.documents import DocumentRow, DocumentView, PageView
from facturas.indexer import disk
from facturas.indexer.loose import Lingering
from facturas.indexer.workers import Failure
from facturas.sources.formats import format_of
from facturas.store import contents, documents, entries
from facturas.store.derive import Deriver
from facturas.store.periods import live_books

RENDERER = Lingering(300)
_MOST_WORDS = 3000  # of a page, that can be clicked
_MOST_PAGES = 20


def by_id(view: View, id: str) -> Opened:
    for row in documents.copies(view.db, view.scope, id):
        if content := contents.of_file(view.db, row.path):
            return opened(view, row.path, content, row.ordinal)
    raise NotFound


def document_view(view: View, id: str) -> DocumentView:
    file = by_id(view, id)
    reading = file.document.reading
    member = file.content.members[reading.member]
    derived = Deriver(view.journal).derive(file.path, file.content)[file.ordinal]
    numbers = sorted({*derived.document.applied, *derived.document.outdated}, reverse=True)
    key = derived.entries[0].key if derived.entries else invoice_key(reading)
    others = [
        row
        for row in documents.copies(view.db, view.scope, id, key)
        if row.place != (file.path, file.ordinal)
    ]
    choices = derived.document.choices
    return DocumentView(
        extraction=extraction_of(file, view.wording, detailed=True, force=True),
        findings=checks_of(reading, view.wording, every=False),
        choices=choices
        | ({"deductible": choices["deductible"] / 100} if "deductible" in choices else {}),
        pages=[_page(member.pages[number - 1]) for number in reading.pages[:_MOST_PAGES]],
        pictured=format_of(member.name or os.fsdecode(file.path)) in ("pdf", "picture"),
        left_out=[
            view.wording.say("excluded", code)
            for code in _codes(view, entries.of_file(view.db, file.path), file.ordinal)
        ],
        history=[record_of(view, d) for number in numbers if (d := view.journal.decision(number))],
        copies=[DocumentRow(**row_fields(row, view.wording)) for row in others[:10]],
    )


def _codes(view: View, of_file: Sequence[Entry], ordinal: int) -> list[str]:
    """Why it does not count, beyond its own failed checks."""
    codes = []
    for entry in (e for e in of_file if e.ordinal == ordinal):
        if entry.code or entry.day in (BLANK, UNDATED):
            codes.append(entry.code)
        elif entry.side != "misfiled":
            books = live_books(
                view.db, view.scope, entry.taxpayer, Quarter.of_text(entry.day).period
            )
            codes += [e.code for e in books.settled.left_out if e.place == entry.place]
    return [
        code
        for code in dict.fromkeys(codes)
        if code not in ("", "needs_review", "unreadable", "unsupported")
    ]


def _page(page: Page) -> PageView:
    unit = UNITS_PER_POINT
    words = [
        (w.text, w.x0 / unit, w.top / unit, w.x1 / unit, w.bottom / unit, w.angle)
        for w in page.words[:_MOST_WORDS]
    ]
    return PageView(
        number=page.number, width=page.width / unit, height=page.height / unit, words=words
    )


def _from_disk(desk: Desk, file: Opened, job: str, argument: object) -> bytes:
    """Runs in a worker, on bytes that are still those that were indexed."""
    try:
        loaded = (
            disk.load(file.path, desk.settings)
            if os.path.realpath(file.path) == file.path
            else None
        )
    except OSError:
        loaded = None
    if not loaded or loaded.id != file.content.id or not loaded.data:
        raise NotFound
    name = file.content.members[file.as_read.member].name
    with RENDERER.worker(desk.settings) as workers:
        result: bytes | Failure = workers.run(job, loaded.data, loaded.format, name, argument)
    if isinstance(result, Failure):
        raise NotFound
    return result


def page_picture(desk: Desk, file: Opened, page: int) -> bytes:
    if page not in file.as_read.pages:
        raise NotFound
    return _from_disk(desk, file, "page_picture", page)


def original(desk: Desk, file: Opened) -> tuple[str, bytes]:
    """A file name and the document's bytes: only its own pages, if it shares a PDF with others."""
    reading = file.as_read
    member = file.content.members[reading.member]
    stem, ending = os.path.splitext(os.path.basename(member.name or shown(file.path)))
    pages = reading.pages if len(reading.pages) < len(member.pages) else ()
    return f"{stem}{f' p{pages[0]}' if pages else ''}{ending}", _from_disk(
        desk, file, "cut_out", pages
    )
