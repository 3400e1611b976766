"""Annotations that show text on a page: typed notes, stamps and form fields."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

from facturas.domain.content import UNITS_PER_POINT, Word
from facturas.sources.pdf_words import on_shown_page

_WRITTEN = (pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP)
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_SIZE = 10 * UNITS_PER_POINT
_LONGEST = 2000  # characters of one note


def _annotations(page: Any) -> Iterator[Any]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            if not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                yield annotation
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def has_notes(page: Any) -> bool:
    kinds = [pdfium.FPDFAnnot_GetSubtype(annotation) for annotation in _annotations(page)]
    return any(kind in (*_WRITTEN, pdfium.FPDF_ANNOT_WIDGET) for kind in kinds)


def undrawn_words(page: Any) -> tuple[Word, ...]:
    """The words of notes that leave it to the viewer to draw them. Flattening drops those."""
    left, _, _, top = page.get_bbox()
    words: list[Word] = []
    rect = pdfium.FS_RECTF()
    for annotation in _annotations(page):
        if (
            pdfium.FPDFAnnot_GetSubtype(annotation) in _WRITTEN
            and not pdfium.FPDFAnnot_HasKey(annotation, b"AP")
            and pdfium.FPDFAnnot_GetRect(annotation, rect)
        ):
            x = int((min(rect.left, rect.right) - left) * UNITS_PER_POINT)
            y = int((top - max(rect.top, rect.bottom)) * UNITS_PER_POINT)
            words += _typeset(_contents(annotation), x, y)
    return on_shown_page(page, words)


def _contents(annotation: Any) -> str:
    size = pdfium.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    pdfium.FPDFAnnot_GetStringValue(annotation, b"Contents", buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")[:_LONGEST]


def _typeset(text: str, left: int, top: int) -> Iterator[Word]:
    for row, line in enumerate(text.splitlines()):
        x, y = left, top + row * _SIZE
        for word in line.split():
            end = x + len(word) * _SIZE // 2
            yield Word(word, x, y, end, y + _SIZE)
            x = end + _SIZE // 3
