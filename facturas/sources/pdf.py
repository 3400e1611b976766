"""PDF files through pdfium, which is not thread-safe: one document at a time in a process."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pypdfium2
import pypdfium2.raw as pdfium

from facturas.domain.content import UNITS_PER_POINT, Page, Word
from facturas.sources.limits import Refused, check_characters, check_pages
from facturas.sources.pdf_words import page_words

if TYPE_CHECKING:
    from PIL.Image import Image

_PDFIUM = threading.Lock()
# A scanner or a signing program may stamp a line or two of text on what is still a picture.
_STAMP_WORDS = 40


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
        if document.formenv:  # filled-in fields become text only once flattened
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
            page.close()
            page = document[index]
        text_page = page.get_textpage()
        characters += text_page.count_chars()
        check_characters(characters)
        words = page_words(page, text_page)
        if _is_garbled(words):
            words = ()
        width, height = (int(side * UNITS_PER_POINT) for side in page.get_size())
        scanned = len(words) < _STAMP_WORDS and _is_picture(page, bool(words))
        pages.append(Page(index + 1, width, height, words, scanned))
        page.close()
    return tuple(pages)


def _is_garbled(words: tuple[Word, ...]) -> bool:
    """A font with no map to Unicode gives control codes or private characters for its letters."""
    sample = "".join([word.text for word in words[:200]])
    return not sample.isprintable() and sum(map(str.isprintable, sample)) < 0.7 * len(sample)


def _is_picture(page: Any, has_words: bool) -> bool:
    if not has_words:  # letters drawn as outlines need OCR too; only a blank page does not
        return bool(pdfium.FPDFPage_CountObjects(page))
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    return bool(sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in bounds) > width * height / 3)


def has_pictures(document: Any, number: int) -> bool:
    return any(True for _ in document[number - 1].get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))


def render(document: Any, number: int, dpi: int, pixels: int) -> "Image":
    """A page as a picture, at a lower resolution if it would pass the number of pixels."""
    page = document[number - 1]
    width, height = page.get_size()
    scale = min(dpi / 72, math.sqrt(pixels / max(width * height, 1)))
    picture: Image = page.render(scale=scale).to_pil().convert("RGB")
    return picture
