"""What is attached to a PDF."""

import io
from collections.abc import Iterator
from contextlib import suppress

from facturas.domain.content import Member, Statement
from facturas.sources import pdf
from facturas.sources.formats import Format, format_of
from facturas.sources.limits import Refused


def pdf_with_invoices(data: bytes) -> Member:
    """Its pages, and the e-invoices attached to them."""
    with pdf.opened(data) as document:
        pages, attachments = pdf.pdf_pages(document), document.count_attachments()
    return Member(pages=pages, statements=_attached_invoices(data) if attachments else ())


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


def pdf_attachments(data: bytes, formats: tuple[Format, ...]) -> Iterator[tuple[str, bytes]]:
    """Errors are ignored: the printed pages can be read without the attachments."""
    from pypdf import PdfReader

    with suppress(Exception):  # pypdf's errors share no base class
        for attachment in PdfReader(io.BytesIO(data)).attachment_list:
            if format_of(name := attachment.alternative_name or attachment.name) in formats:
                yield name, attachment.content
