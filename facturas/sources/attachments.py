"""What is attached to a PDF: to the whole file, or to a page as a note."""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from facturas.domain.content import Member, Statement
from facturas.domain.findings import Finding, failed, refusal
from facturas.sources import pdf
from facturas.sources.containers import Item, has_attachments
from facturas.sources.formats import Format, format_within
from facturas.sources.limits import Refused

_Attached = tuple[str, Callable[[], bytes]]  # a name, and the way to the bytes


def pdf_with_invoices(data: bytes) -> Member:
    """Its pages, and the e-invoices attached to them."""
    with pdf.opened(data) as document:
        pages, attached = pdf.pdf_pages(document), document.count_attachments()
    has_any = attached or has_attachments(data)
    return Member(pages=pages, statements=_attached_invoices(data) if has_any else ())


def _attached_invoices(data: bytes) -> tuple[Statement, ...]:
    """Factur-X and ZUGFeRD. One invoice may be attached in two syntaxes."""
    from facturas.sources.einvoice import statements_in

    found: dict[object, Statement] = {}
    for item in pdf_attachments(data, ("xml",)):
        try:
            for statement in statements_in(item.data):
                if invoice := statement.invoice:
                    found.setdefault((invoice.number, invoice.total), statement)
        except Refused:
            doubt = failed("readable", "einvoice_unread", item.name or "")
            found[item.name] = Statement("other", "XML", doubts=(doubt,))
    return tuple(found.values())


def pdf_attachments(data: bytes, formats: tuple[Format, ...]) -> Iterator[Item]:
    """A damaged one is an item with its problem, and loses no other."""
    seen = set()
    for name, load in _listed(data):
        content = b""
        problem: Finding | None = None
        try:
            content = load()
        except MemoryError:
            raise
        except Exception:  # pypdf's errors share no base class
            problem = refusal("attachment_damaged")
        # A page's note may point to a file that is in the list of the whole PDF too.
        if (format := format_within(name, content)) in formats and (name, content) not in seen:
            seen.add((name, content))
            yield Item(name, format, content, problem)


def _listed(data: bytes) -> list[_Attached]:
    from pypdf import PdfReader

    try:
        reader = PdfReader(io.BytesIO(data))
        found = [_attached(file.pdf_object, file.name) for file in reader.attachment_list]
    except Exception:  # it is damaged, or encrypted, in a way that pdfium may bear
        return _listed_by_pdfium(data)
    with suppress(Exception):  # the pages' own faults are found when they are read
        for page in reader.pages:
            with suppress(Exception):
                notes = [note.get_object() for note in page.annotations or ()]
                found += [_attached(note["/FS"], "attachment") for note in notes if "/FS" in note]
    return found


def _attached(specification: Any, fallback: str) -> _Attached:
    def load() -> bytes:
        streams = specification["/EF"]
        return bytes(streams["/UF" if "/UF" in streams else "/F"].get_data())

    names = (specification[key] for key in ("/UF", "/F") if key in specification)
    return str(next((name for name in names if isinstance(name, str)), fallback)), load


def _listed_by_pdfium(data: bytes) -> list[_Attached]:
    def load(index: int) -> bytes:
        with pdf.opened(data) as document:
            return bytes(document.get_attachment(index).get_data())

    try:
        with pdf.opened(data) as document:
            count = document.count_attachments()
            names = [document.get_attachment(index).get_name() for index in range(count)]
    except Refused:  # the PDF's own row says why
        return []
    return [(name, partial(load, index)) for index, name in enumerate(names)]
