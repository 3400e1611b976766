"""PDF files through pdfium, which is not thread-safe: one document at a time in a process."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pypdfium2
import pypdfium2.raw as pdfium

from facturas.domain.content import UNITS_PER_POINT, Page, Word
from facturas.sources.gibberish import is_gibberish
from facturas.sources.limits import Refused, check_characters, check_pages
from facturas.sources.pdf_notes import has_notes, undrawn_words
from facturas.sources.pdf_objects import Drawing
from facturas.sources.pdf_words import page_words

if TYPE_CHECKING:
    from PIL.Image import Image

_PDFIUM = threading.Lock()
# A scanner or a signing program may stamp a line or two of text on what is still a picture.
_STAMP_WORDS = 40
_WHOLE_PAGE = 0.6  # a scan may be shrunk to make room for such a stamp


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    if b"%PDF-" not in data[:1024]:
        raise Refused("not_pdf")
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
            try:
                check_pages(len(document))
                document.init_forms()
                yield document
            finally:
                document.close()
        except pypdfium2.PdfiumError as error:
            locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
            raise Refused("password" if locked else "pdf_damaged") from error


def pdf_pages(document: Any) -> tuple[Page, ...]:
    pages, characters = [], 0
    for index in range(len(document)):
        page = document[index]
        notes: tuple[Word, ...] = ()
        if has_notes(page):  # notes and filled-in fields become text only once flattened
            notes = undrawn_words(page)
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
            page.close()
            page = document[index]
        text_page = page.get_textpage()
        characters += text_page.count_chars() + sum(len(word.text) for word in notes)
        check_characters(characters)
        pages.append(_page(page, index + 1, page_words(page, text_page), notes))
        page.close()
    return tuple(pages)


def _page(page: Any, number: int, own: tuple[Word, ...], notes: tuple[Word, ...]) -> Page:
    width, height = (int(side * UNITS_PER_POINT) for side in page.get_size())
    if not own or is_gibberish(own):
        # Letters drawn as outlines need OCR too; only a blank page does not.
        return Page(number, width, height, notes, scanned=bool(pdfium.FPDFPage_CountObjects(page)))
    words, drawing = own + notes, Drawing(page)
    if drawing.drop_hidden_text():
        # What stays was added to the scan and is exact, such as a stamp that cancels it.
        shown = set(page_words(page, page.get_textpage()))
        return Page(number, width, height, words, layer=tuple(w for w in own if w not in shown))
    scanned = len(words) < _STAMP_WORDS and drawing.picture_share > 1 / 3
    return Page(number, width, height, words, scanned)


def may_draw_words(document: Any, number: int) -> bool:
    """Whether a page has any picture or outlines, such as a logo or a line up its margin."""
    drawing = Drawing(document[number - 1])
    return drawing.picture_share > 0 or drawing.has_outlines


def is_one_picture(document: Any, number: int) -> bool:
    return Drawing(document[number - 1]).picture_share > _WHOLE_PAGE


def render(document: Any, number: int, dpi: int, pixels: int) -> "Image":
    picture: Image = _drawn(document[number - 1], dpi, pixels).to_pil().convert("RGB")
    return picture


def grey_levels(document: Any, number: int, dpi: int, pixels: int) -> memoryview:
    """A page as rows of bytes, with none of the copies that making a picture takes."""
    bitmap = _drawn(document[number - 1], dpi, pixels, force_bitmap_format=pdfium.FPDFBitmap_Gray)
    return memoryview(bitmap.buffer).cast("B").cast("B", (bitmap.height, bitmap.stride))


def _drawn(page: Any, dpi: int, pixels: int, **options: Any) -> Any:
    """At a lower resolution if it would pass the number of pixels."""
    width, height = page.get_size()
    scale = min(dpi / 72, math.sqrt(pixels / max(width * height, 1)))
    return page.render(scale=scale, **options)
