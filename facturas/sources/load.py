"""One file or archive member to what is stored of it."""

import io
import zipfile
from contextlib import suppress
from dataclasses import replace

from facturas.domain.content import EXPORT_CREATOR, EXPORT_HEADER, Member, Statement
from facturas.sources import pdf
from facturas.sources.containers import Item, pdf_attachments
from facturas.sources.limits import Refused


def load(item: Item) -> Member | None:
    """None for one of our own exports. Rarer formats are imported when they turn up."""
    try:
        if item.problem:
            return Member(item.name, problem=item.problem)
        if item.format == "sheet" and _is_our_export(item.data):
            return None
        if item.format in ("sheet", "unsupported"):
            raise Refused("unsupported")
        if not item.data:
            raise Refused("empty")
        return replace(_loaded(item), name=item.name, covering=item.covering)
    except Refused as refused:
        return Member(item.name, problem=refused.finding, covering=item.covering)


def _loaded(item: Item) -> Member:
    if item.format == "pdf":
        with pdf.opened(item.data) as document:
            pages, attachments = pdf.pdf_pages(document), document.count_attachments()
        return Member(pages=pages, statements=_attached_invoices(item.data) if attachments else ())
    if item.format == "xml":
        from facturas.sources.einvoice import statements_in

        return Member(statements=statements_in(item.data))
    if item.format == "picture":
        from facturas.sources.pictures import picture_pages

        return Member(pages=picture_pages(item.data))
    from facturas.sources.text import text_pages

    return Member(pages=text_pages(item.data))


def _is_our_export(data: bytes) -> bool:
    if data.startswith(EXPORT_HEADER.encode("utf-8-sig")):
        return True
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book, book.open("docProps/core.xml") as about:
            return f">{EXPORT_CREATOR}<".encode() in about.read(4096)
    except (zipfile.BadZipFile, KeyError, RuntimeError):
        return False


def _attached_invoices(data: bytes) -> tuple[Statement, ...]:
    """Factur-X and ZUGFeRD. One invoice may be attached in two syntaxes."""
    from facturas.sources.einvoice import statements_in

    found: dict[object, Statement] = {}
    for _, content in pdf_attachments(data, ("xml",)):
        with suppress(Refused):
            for statement in statements_in(content):
                if invoice := statement.invoice:
                    found.setdefault((invoice.number, invoice.total), statement)
    return tuple(found.values())
