"""A picture of a page that has none of its own: each word is drawn in its box."""

import ctypes
import math
from typing import TYPE_CHECKING, Any

import pypdfium2
import pypdfium2.raw as pdfium

from facturas.domain.content import UNITS_PER_POINT, Page, Word
from facturas.sources import pdf
from facturas.sources.office.fonts import Font

if TYPE_CHECKING:
    from PIL.Image import Image

_BOX, _BELOW_BASELINE = 1.15, 0.25  # in type sizes


def drawn(page: Page, dpi: int, pixels: int) -> "Image":
    """Through pdfium, which has a font with accents and the euro sign on every system."""
    with pypdfium2.PdfDocument.new() as document:
        sheet = document.new_page(
            max(page.width / UNITS_PER_POINT, 1), max(page.height / UNITS_PER_POINT, 1)
        )
        for word in page.words:
            pdfium.FPDFPage_InsertObject(sheet, _text(document, word, page.height))
        sheet.gen_content()
        return pdf.render(document, 1, dpi, pixels)


def _text(document: Any, word: Word, page_height: int) -> Any:
    size = (word.bottom - word.top) / _BOX
    text = pdfium.FPDFPageObj_NewTextObj(document, b"Helvetica", 1)
    encoded = ctypes.create_string_buffer(word.text.encode("utf-16-le", "replace") + b"\0\0")
    pdfium.FPDFText_SetText(text, ctypes.cast(encoded, ctypes.POINTER(ctypes.c_ushort)))
    width = word.x1 - word.x0
    across = width / max(Font(1).width(word.text), 0.1)
    pdfium.FPDFPageObj_Transform(
        text, across, 0, 0, size, -width / 2, size * (_BELOW_BASELINE - _BOX / 2)
    )
    turn, unit = math.radians(-word.angle), UNITS_PER_POINT
    cos, sin = math.cos(turn) / unit, math.sin(turn) / unit
    x, y = (word.x0 + word.x1) / 2, page_height - (word.top + word.bottom) / 2
    pdfium.FPDFPageObj_Transform(text, cos, sin, -sin, cos, x / unit, y / unit)
    if word.angle:
        pdfium.FPDFPageObj_SetFillColor(text, 128, 128, 128, 90)
    return text
