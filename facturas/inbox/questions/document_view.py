"""One document as the review page shows it. It is reached by id, never by path."""

import os
from collections.abc import Sequence
from dataclasses import replace

from facturas.books import entered
from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.following import was_taken_on
from facturas.books.keys import invoice_key
from facturas.domain.content import UNITS_PER_POINT, Page
from facturas.domain.errors import NotFound
from facturas.domain.periods import Quarter
from facturas.inbox.access.paths import copy_id, shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.decisions import decision_record
from facturas.inbox.questions.document import OpenedDocument, extraction_of, open_document
from facturas.inbox.questions.listing import row_fields
from facturas.inbox.results.documents import DocumentRow, DocumentView, PageView
from facturas.sources.containers import without_copy_number
from facturas.sources.formats import format_of
from facturas.store import contents, documents
from facturas.store.derive import Deriver
from facturas.store.periods import live_books

_MOST_WORDS = 3000  # that can be clicked on one page
_MOST_PAGES = 20


def open_by_id(view: View, id: str, client: str = "", copy: str = "") -> OpenedDocument:
    """Of several copies, the one that the link names, else one in this client's folders."""
    owner_of = Deriver(view.journal).client_of
    for row in sorted(
        documents.copies(view.db, view.scope, id),
        key=lambda row: (copy_id(shown(row.path)) != copy, client and owner_of(row.path) != client),
    ):
        if content := contents.of_file(view.db, row.path):
            return open_document(view, row.path, content, row.ordinal)
    raise NotFound


def document_view(view: View, file: OpenedDocument, brief: bool, client: str = "") -> DocumentView:
    """`brief` leaves out its pages."""
    reading = file.document.reading
    member = file.content.members[reading.member]
    numbers = sorted({*file.document.applied, *file.document.outdated}, reverse=True)
    history = [decision for number in numbers if (decision := view.journal.decision(number))]
    choices = file.document.choices
    client = client or Deriver(view.journal).client_of(file.path)
    own = [entry for entry in file.entries if client and entry.taxpayer == client]
    if own and all(entry.code != "excluded" for entry in own):  # only the other party excluded it
        choices = replace(choices, exclude=False)
        history = [d for d in history if not d.choices.exclude or d.taxpayer in ("", client)]
    # A default that was set on another invoice holds for many, so it is not undone from here.
    undoable = [d for d in history if d.reach == "document" or was_taken_on(d, file.id, reading)]
    if entered.is_entered(file.path):  # last of all, the decision that made it
        facts = view.journal.facts(entered.KIND, *entered.owner_and_name(file.path))
        made = [decision for fact in facts if (decision := view.journal.decision(fact.number))]
        history, undoable = history + made, undoable + made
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
        choices=choices.as_shown(),
        pages=[]
        if brief
        else [_page(member.pages[number - 1]) for number in reading.pages[:_MOST_PAGES]],
        pictured=is_pictured(file),
        history=[decision_record(view, decision) for decision in history],
        undoable=undoable[0].number if undoable else None,
        copies=[DocumentRow(**row_fields(row, view.wording)) for row in others[:10]],
    )


def is_pictured(file: OpenedDocument) -> bool:
    member = file.content.members[file.as_read.member]
    name = without_copy_number(member.name or "")[0] or os.fsdecode(file.path)
    return bool(member.pages) and format_of(name) != "text"


def reasons_left_out(view: View, own: Sequence[Entry]) -> list[str]:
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
        if code not in ("", "needs_review", "unreadable", "unsupported", "no_issuer", "paper")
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
