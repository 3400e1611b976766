"""A page as a picture, with what was read from its document and what is in doubt."""

from facturas.books.entry import OUTSIDE_IVA
from facturas.domain.errors import NotFound, UsageError
from facturas.inbox.access.paths import StrPath
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.questions import pictures
from facturas.inbox.questions.document import OpenedDocument, checks_of, extraction_of, open_file
from facturas.inbox.questions.document_view import is_pictured, reasons_left_out
from facturas.inbox.questions.habits import unusual_invoices
from facturas.inbox.results.pages import DocumentPage
from facturas.store.derive import Deriver

_LONGEST_TEXT = 6000
_PAGES_NAMED = 20


def document_page(
    workspace: Workspace, path: StrPath, part: str | None, page: int | None
) -> DocumentPage:
    file = open_file(workspace, path, part)
    if page is not None and not part and page not in file.as_read.pages:
        file = _holding_page(workspace, path, file, page)
    page = _checked_page(file, page)
    wording = workspace.wording
    detailed = extraction_of(file, wording, detailed=True, force=True)
    left_out, flags = workspace.answer(workspace.scope, lambda view: _in_the_books(view, file))
    picture, warnings = None, detailed.warnings
    if page and is_pictured(file):
        try:
            picture = pictures.page_picture(workspace, file, page)
        except NotFound:
            warnings.append(wording.say("notice", "no_picture"))
    text = "" if picture else file.content.texts[file.ordinal]
    if len(text) > _LONGEST_TEXT:
        warnings.append(wording.say("notice", "text_cut", _LONGEST_TEXT))
    is_doubted = file.document.status == "needs_review"
    return DocumentPage(
        path=detailed.path,
        part=detailed.part,
        id=detailed.id,
        document_type=detailed.document_type,
        status=detailed.status,
        page=page,
        pages=detailed.pages,
        parts=detailed.parts,
        invoice=detailed.invoice and detailed.invoice.model_copy(update={"checks": []}),
        failed_checks=checks_of(file.document.reading, wording, every=False) if is_doubted else [],
        options=detailed.options or {},
        left_out=left_out,
        flags=flags,
        warnings=warnings,
        decisions=detailed.decisions,
        untrusted_text=text[:_LONGEST_TEXT] or None,
        picture=picture,
    )


def _holding_page(
    workspace: Workspace, path: StrPath, first: OpenedDocument, page: int
) -> OpenedDocument:
    """In one PDF of several invoices, a page's number is enough to say which is meant."""
    holders = [reading for reading in first.content.readings if page in reading.pages]
    if len(first.content.members) == 1 and len(holders) == 1:
        return open_file(workspace, path, holders[0].part)
    return first


def _checked_page(file: OpenedDocument, page: int | None) -> int | None:
    pages = file.as_read.pages
    if not pages and page in (None, 1):
        return None
    if page is None or page in pages:
        return page or pages[0]
    known = ", ".join(map(str, pages[:_PAGES_NAMED])) + "..." * (len(pages) > _PAGES_NAMED)
    if pages:
        raise UsageError(
            "This document has no page {page}. Its pages are: {known}.", page=page, known=known
        )
    raise UsageError(
        "This document has no page {page}. It has no pages, so leave page out.", page=page
    )


def _in_the_books(view: View, file: OpenedDocument) -> tuple[list[str], list[str]]:
    """Why it is left out, and its flags: for its folder's client, or else for either party."""
    client = Deriver(view.journal).client_of(file.path)
    own = [entry for entry in file.entries if client and entry.taxpayer == client] or file.entries
    sound = [e for e in own if e.side != "misfiled" and (not e.code or e.code in OUTSIDE_IVA)]
    flags = [flag for entry in sound for flag in unusual_invoices(view, entry.taxpayer, [entry])]
    return (
        [view.wording.say("excluded", code) for code in reasons_left_out(view, own)],
        [f"{flag.code}: {view.wording.say('notice', flag.code, *flag.values)}" for flag in flags],
    )
