"""What a PDF page draws besides its text, and whether that text can be seen at all."""

import ctypes
from collections.abc import Iterator
from itertools import islice, repeat
from typing import Any

import pypdfium2.raw as pdfium

from facturas.sources.pdf_calls import kind_of, object_on

_SMALLEST_SCAN = 0.04  # of the page: a small ticket on A4
_DEPTH = 8  # of forms inside forms
_LETTER_SEGMENTS = 10  # a rule or a box has fewer
_FEWEST_OUTLINES = 150  # segments: about a tax id drawn as outlines


class Drawing:
    """A page's objects. They are valid while the page is open."""

    def __init__(self, page: Any) -> None:
        self._page = page
        self._texts: list[Any] = []
        self._paths: list[Any] = []
        self._beneath = 0  # how many of the texts are drawn before a large picture
        self.picture_share = 0.0  # of the page's area
        width, height = page.get_size()
        own = map(object_on, repeat(page.raw), range(pdfium.FPDFPage_CountObjects(page)))
        self._collect(own, 1 / max(width * height, 1), _DEPTH)

    def _collect(self, objects: Iterator[Any], scale: float, depth: int) -> None:
        for drawn in objects:
            kind = kind_of(drawn)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self._texts.append(drawn)
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._paths.append(drawn)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self.picture_share += (share := scale * _enlargement(drawn))
                if share > _SMALLEST_SCAN:
                    self._beneath = len(self._texts)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth:
                self._collect(_inside(drawn), scale * _enlargement(drawn), depth - 1)

    @property
    def has_outlines(self) -> bool:
        """Whether it has enough curves to hold letters that are drawn, not typeset."""
        counts = map(pdfium.FPDFPath_CountSegments, self._paths)
        return bool(sum(n for n in counts if n >= _LETTER_SEGMENTS) >= _FEWEST_OUTLINES)

    def drop_hidden_text(self) -> bool:
        """Whether most of the text is a scanner's, which then leaves the open page.

        A scanner puts what it recognised under its picture, or over it in invisible type.
        """
        if self.picture_share < _SMALLEST_SCAN or not self._texts:
            return False
        # If the first half shows, the hidden ones cannot be most of them.
        half = islice(self._texts, (len(self._texts) + 1) // 2)
        hidden = list(filter(_is_invisible, self._texts)) if any(map(_is_invisible, half)) else []
        if 2 * len(hidden) > len(self._texts):
            _deactivate(hidden)
            return True
        if 2 * self._beneath <= len(self._texts):
            return False
        # The picture above may be a watermark that lets the text through.
        before = self._thumbnail()
        _deactivate(self._texts[: self._beneath])
        return before == self._thumbnail()

    def _thumbnail(self) -> bytes:
        scale = 400 / max(*self._page.get_size(), 1)
        return bytes(self._page.render(scale=scale, grayscale=True).to_pil().tobytes())


def _deactivate(objects: list[Any]) -> None:
    for drawn in objects:
        pdfium.FPDFPageObj_SetIsActive(drawn, False)


def _inside(form: Any) -> Iterator[Any]:
    count = pdfium.FPDFFormObj_CountObjects(form)
    return (pdfium.FPDFFormObj_GetObject(form, n) for n in range(count))


def _enlargement(drawn: Any) -> float:
    """By how much its matrix multiplies an area. A picture starts as a square of side 1."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(drawn, matrix)
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))


def _is_invisible(text: Any) -> bool:
    mode = pdfium.FPDFTextObj_GetTextRenderMode(text)
    if mode != pdfium.FPDF_TEXTRENDERMODE_FILL:
        return bool(mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
    colour, alpha = ctypes.c_uint(), ctypes.c_uint()
    return pdfium.FPDFPageObj_GetFillColor(text, colour, colour, colour, alpha) and not alpha.value
