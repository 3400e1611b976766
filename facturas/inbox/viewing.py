"""What the review page asks beyond the tools. A document is reached by id, never by path."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.keys import invoice_key
from facturas.books.returns.iva import by_quarter
from facturas.domain.content import UNITS_PER_POINT, Page
from facturas.domain.errors import NotFound
from facturas.domain.periods import Period, Quarter
from facturas.inbox import clients, deciding
from facturas.inbox.extraction import OpenedDocument, extraction_of, opened
from facturas.inbox.listing import row_fields
from facturas.inbox.paths import shown
from facturas.inbox.results.books import ClientRecord
from facturas.inbox.results.documents import DocumentRow, DocumentView, PageView
from facturas.inbox.workspace import View, Workspace
from facturas.indexer import disk, jobs
from facturas.indexer.warm_worker import WarmWorker
from facturas.indexer.workers import Failure
from facturas.sources.formats import FORMATS, format_of
from facturas.store import contents, documents, meta
from facturas.store.periods import books_of, live_books

T = TypeVar("T")
_RENDERER = WarmWorker(300)
_MOST_WORDS = 3000  # of a page, that can be clicked
_MOST_PAGES = 20


def revision(workspace: Workspace) -> str:
    """Changes whenever the index does."""
    return workspace.answer(
        workspace.scope, lambda view: meta.get(view.db, "revision"), fresh=False
    )


def client_and_quarter(workspace: Workspace, tax_id: str) -> tuple[ClientRecord | None, Quarter]:
    def ask(view: View) -> tuple[ClientRecord | None, Quarter]:
        client = clients.visible_clients(view).get(tax_id)
        record = clients.record_of(workspace, client) if client else None
        return record, clients.usual_quarter(view, [tax_id])

    return workspace.answer(workspace.scope, ask)


def history(
    workspace: Workspace, tax_id: str, first: Quarter, last: Quarter
) -> list[tuple[str, float, float, float]]:
    """Each quarter with what was charged, what is deductible, and the result."""
    period = Period(first.first, last.period.last)
    books = workspace.answer(
        workspace.scope,
        lambda view: books_of(view.db, view.journal, view.scope, tax_id, period),
        fresh=False,
    )
    rows = by_quarter(books.settled.counted, Quarter.within(period))
    return [
        (row.id, row.parts["27"] / 100, row.parts["45"] / 100, row.amount / 100) for row in rows
    ]


def _by_id(view: View, id: str) -> OpenedDocument:
    for row in documents.copies(view.db, view.scope, id):
        if content := contents.of_file(view.db, row.path):
            return opened(view, row.path, content, row.ordinal)
    raise NotFound


def _open(workspace: Workspace, id: str) -> OpenedDocument:
    return workspace.answer(workspace.scope, lambda view: _by_id(view, id), fresh=False)


def document(workspace: Workspace, id: str, brief: bool = False) -> DocumentView:
    """`brief` leaves out the pages, and why it does not count."""
    return workspace.answer(
        workspace.scope, lambda view: _document(view, _by_id(view, id), brief), fresh=False
    )


def _document(view: View, file: OpenedDocument, brief: bool) -> DocumentView:
    reading = file.document.reading
    member = file.content.members[reading.member]
    numbers = sorted({*file.document.applied, *file.document.outdated}, reverse=True)
    key = file.entries[0].key if file.entries else invoice_key(reading)
    others = [
        row
        for row in documents.copies(view.db, view.scope, file.id, key)
        if row.place != (file.path, file.ordinal)
    ]
    return DocumentView(
        extraction=extraction_of(file, view.wording, detailed=True, force=True),
        findings=[
            view.wording.finding(f)
            for f in reading.failures
            if file.document.status != "not_an_invoice"
        ],
        choices=file.document.choices.as_shown(),
        pages=[]
        if brief
        else [_page(member.pages[number - 1]) for number in reading.pages[:_MOST_PAGES]],
        pictured=FORMATS[format_of(member.name or os.fsdecode(file.path))].drawable,
        left_out=[]
        if brief
        else [view.wording.say("excluded", code) for code in _codes(view, file.entries)],
        history=[
            deciding.record_of(view, d)
            for number in numbers
            if (d := view.journal.decision(number))
        ],
        copies=[DocumentRow(**row_fields(row, view.wording)) for row in others[:10]],
    )


def _codes(view: View, own: Sequence[Entry]) -> list[str]:
    """Why it does not count, beyond its own failed checks."""
    codes = []
    for entry in own:
        if entry.code or entry.day in (BLANK, UNDATED):
            codes.append(entry.code)
        elif entry.side != "misfiled":
            books = live_books(
                view.db, view.journal, view.scope, entry.taxpayer, Quarter.of_text(entry.day).period
            )
            codes += [e.code for e in books.settled.left_out if e.place == entry.place]
    return [
        code
        for code in dict.fromkeys(codes)
        if code not in ("", "needs_review", "unreadable", "unsupported", "no_issuer")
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


def preview(workspace: Workspace, id: str, request: deciding.DecisionRequest) -> list[str]:
    """The checks that would still fail."""
    _, derived = workspace.answer(
        workspace.scope,
        lambda view: deciding.preview_decision(view, _by_id(view, id), request),
        fresh=False,
    )
    after = derived.document
    failures = [] if after.status == "not_an_invoice" else after.reading.failures
    return [workspace.wording.finding(failure) for failure in failures]


def decide(workspace: Workspace, id: str, request: deciding.DecisionRequest) -> None:
    deciding.record(workspace, _open(workspace, id), request)


def warm_up(workspace: Workspace) -> None:
    """Starts the worker that draws pages, before the browser asks for one."""

    def start() -> None:
        with _RENDERER.worker(workspace.settings) as workers:
            workers.run(jobs.prepare_to_draw)

    threading.Thread(target=start, daemon=True).start()


def _from_disk(
    workspace: Workspace,
    file: OpenedDocument,
    job: Callable[[disk.Loaded, str | None, T], bytes],
    argument: T,
) -> bytes:
    """Runs in a worker, on bytes that are still those that were indexed."""
    try:
        loaded = (
            disk.load(file.path, workspace.settings)
            if os.path.realpath(file.path) == file.path
            else None
        )
    except OSError:
        loaded = None
    if not loaded or loaded.id != file.content.id or not loaded.data:
        raise NotFound
    name = file.content.members[file.as_read.member].name
    with _RENDERER.worker(workspace.settings) as workers:
        result = workers.run(job, loaded, name, argument)
    if isinstance(result, Failure):
        raise NotFound
    return result


def page_picture(workspace: Workspace, id: str, page: int) -> bytes:
    file = _open(workspace, id)
    if page not in file.as_read.pages:
        raise NotFound
    return _from_disk(workspace, file, jobs.draw_page, page)


def original(workspace: Workspace, id: str) -> tuple[str, bytes]:
    """A file name and the document's bytes: only its own pages, if it shares a PDF with others."""
    file = _open(workspace, id)
    reading = file.as_read
    member = file.content.members[reading.member]
    stem, ending = os.path.splitext(os.path.basename(member.name or shown(file.path)))
    pages = reading.pages if len(reading.pages) < len(member.pages) else ()
    return f"{stem}{f' p{pages[0]}' if pages else ''}{ending}", _from_disk(
        workspace, file, jobs.cut_out, pages
    )
