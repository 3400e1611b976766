"""Pages as pictures, and the second passes that look at them: QR codes and OCR."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from facturas.domain.content import Member, Page
from facturas.sources import pdf
from facturas.sources.containers import Item
from facturas.sources.drawing import drawn
from facturas.sources.formats import FORMATS
from facturas.sources.pictures import picture_of

if TYPE_CHECKING:
    from PIL.Image import Image

_CODE_DPI = 120  # the lowest that finds a 20 mm code is 100
_OCR_DPI = 400  # for a till ticket; the limit on pixels gives A4 about 300
_PIXELS = 9_000_000


def page_picture(item: Item, number: int, dpi: int) -> "Image":
    """A format that keeps no picture of its pages is drawn from its words."""
    if item.format == "pdf":
        with pdf.opened(item.data) as document:
            return pdf.render(document, number, dpi, _PIXELS)
    if item.format == "picture":
        return picture_of(item.data, number, _PIXELS)
    if item.format == "document":
        from facturas.sources.office.documents import pages_with_scans

        page, scan = pages_with_scans(item.data)[number - 1]
        return picture_of(scan, 1, _PIXELS) if scan else drawn(page, dpi, _PIXELS)
    read = FORMATS[item.format].read
    assert read, "only what has been read has pages"
    return drawn(read(item.data).pages[number - 1], dpi, _PIXELS)


def pages_with_pictures(item: Item, numbers: Collection[int]) -> list[int]:
    with pdf.opened(item.data) as document:
        return [number for number in numbers if pdf.may_draw_words(document, number)]


def pages_of_one_picture(item: Item, numbers: Collection[int]) -> list[int]:
    with pdf.opened(item.data) as document:
        return [number for number in numbers if pdf.is_one_picture(document, number)]


def with_codes(item: Item, member: Member, numbers: Collection[int]) -> Member:
    """Of a PDF."""
    with pdf.opened(item.data) as document:
        codes = {n: _codes(pdf.grey_levels(document, n, _CODE_DPI, _PIXELS)) for n in numbers}
    pages = [replace(p, codes=codes[p.number]) if p.number in codes else p for p in member.pages]
    return replace(member, pages=tuple(pages))


def _codes(grey: "Image | memoryview") -> tuple[str, ...]:
    import zxingcpp

    found = zxingcpp.read_barcodes(
        grey, formats=zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    )
    return tuple(sorted({code.text[:500] for code in found}))


def with_ocr(item: Item, member: Member, numbers: Collection[int]) -> Member:
    pages = [_recognised(item, page) if page.number in numbers else page for page in member.pages]
    return replace(member, pages=tuple(pages))


def _recognised(item: Item, page: Page) -> Page:
    from facturas.sources.ocr import words_in

    picture = page_picture(item, page.number, _OCR_DPI)
    hidden = set(page.layer)
    exact = tuple(word for word in page.words if word not in hidden)
    words, bend = words_in(picture, page.width / picture.width, exact)
    return replace(
        page,
        words=exact + words,
        scanned=False,
        ocr=True,
        codes=_codes(picture.convert("L")),
        bend=bend,
    )
