"""The calls to pdfium that are made for each word or object of a page.

ctypes takes longer to check their arguments than pdfium takes to answer, so these copies check
nothing. Give them only raw handles, integers and `ctypes.byref`.
"""

import ctypes
from typing import Any

import pypdfium2.raw as pdfium


def _unchecked(function: Any) -> Any:
    copy = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    copy.restype = function.restype
    return copy


object_on = _unchecked(pdfium.FPDFPage_GetObject)
kind_of = _unchecked(pdfium.FPDFPageObj_GetType)
loose_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)
matrix_of = _unchecked(pdfium.FPDFText_GetMatrix)
font_size = _unchecked(pdfium.FPDFText_GetFontSize)
