"""One file or archive member to what is stored of it, and the second passes over its pages."""

import io
import zipfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from facturas.domain.content import EXPORT_CREATOR, EXPORT_HEADER, Member, Page, Statement
from facturas.sources import pdf
from facturas.sources.containers import Item, pdf_attachments
from facturas.sources.limits import Refused

if TYPE_CHECKING:
    from PIL.Image import Image

_CODE_DPI = 120  # the lowest that finds a 20 mm code is 100
_OCR_DPI = 200
_PIXELS = 9_000_000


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


def page_picture(item: Item, number: int, dpi: int) -> "Image":
    if item.format == "picture":
        from facturas.sources.pictures import picture_of

        return picture_of(item.data, number, _PIXELS)
    with pdf.opened(item.data) as document:
        return pdf.render(document, number, dpi, _PIXELS)


def pages_with_pictures(item: Item, numbers: Collection[int]) -> list[int]:
    with pdf.opened(item.data) as document:
        return [number for number in numbers if pdf.has_pictures(document, number)]


def with_codes(item: Item, member: Member, numbers: Collection[int]) -> Member:
    pages = [
        replace(page, codes=_codes(page_picture(item, page.number, _CODE_DPI)))
        if page.number in numbers
        else page
        for page in member.pages
    ]
    return replace(member, pages=tuple(pages))


def _codes(picture: "Image") -> tuple[str, ...]:
    import zxingcpp

    found = zxingcpp.read_barcodes(
        picture.convert("L"), formats=zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    )
    return tuple(sorted({code.text[:500] for code in found}))


def with_ocr(item: Item, member: Member, numbers: Collection[int]) -> Member:
    pages = [_recognised(item, page) if page.number in numbers else page for page in member.pages]
    return replace(member, pages=tuple(pages))


def _recognised(item: Item, page: Page) -> Page:
    from facturas.sources.ocr import words_in

    picture = page_picture(item, page.number, _OCR_DPI)
    words = words_in(picture, page.width / picture.width, page.words)
    return replace(page, words=page.words + words, scanned=False, ocr=True, codes=_codes(picture))
