"""The words of a PDF page, with their boxes as the page is shown."""

import ctypes
import math
import re
from typing import Any

import pypdfium2.raw as pdfium

from facturas.domain.content import UNITS_PER_POINT, Word
from facturas.sources.pdf_calls import font_size, loose_box, matrix_of

_WORD = re.compile(r"[^\s\x00]+")
# pdfium reports a hyphen at the end of a line as U+FFFE or U+0002, and drops the line break.
_HYPHENS = "\ufffe\x02\xad"
_Box = tuple[float, float, float, float]  # left, top, right, bottom, with y growing upwards


def page_words(page: Any, text_page: Any) -> tuple[Word, ...]:
    """Two boxes a word; only a word that is turned or oddly wide is taken apart."""
    left, _, _, top = page.get_bbox()
    handle, rect = text_page.raw, pdfium.FS_RECTF()
    into_rect, unit = ctypes.byref(rect), UNITS_PER_POINT
    lines: dict[tuple[float, float], tuple[int, int] | None] = {}
    words: list[Word] = []
    for found in _WORD.finditer(_text(handle)):
        start, end = found.span()
        loose_box(handle, start, into_rect)
        x0, heights = rect.left, (rect.top, rect.bottom)
        if heights not in lines:
            angle, size = _angle_and_size(handle, start)
            lines[heights] = None if angle else _line(handle, start, size, heights, top)
        line = lines[heights]
        loose_box(handle, end - 1, into_rect)
        x1, x2 = int((x0 - left) * unit), int((rect.right - left) * unit)
        if (
            line
            and abs(rect.bottom - heights[1]) < 0.02
            and 0 < x2 - x1 < (line[1] - line[0]) * (end - start + 1) * 0.7
        ):
            words.append(Word(found[0], x1, line[0], x2, line[1]))
        else:
            words += _by_character(handle, found[0], start, left, top)
    return on_shown_page(page, words)


def on_shown_page(page: Any, words: list[Word]) -> tuple[Word, ...]:
    """Drops the words that the page's crop box cuts off, and turns the others with the page."""
    left, bottom, right, top = page.get_bbox()
    width, height = int((right - left) * UNITS_PER_POINT), int((top - bottom) * UNITS_PER_POINT)
    shown = [
        w for w in words if 0 <= w.x0 + w.x1 <= 2 * width and 0 <= w.top + w.bottom <= 2 * height
    ]
    if rotation := page.get_rotation():
        return tuple(_on_turned_page(word, rotation, width, height) for word in shown)
    return tuple(shown)


def _line(
    handle: Any, index: int, size: float, heights: tuple[float, float], page_top: float
) -> tuple[int, int]:
    """Top and bottom from the baseline and the type size, as boxes differ from font to font."""
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
    if size < 0.4 * (heights[0] - heights[1]):  # a Type 3 font may hold its scale itself
        size = heights[0] - heights[1]
    baseline = page_top - y.value
    return int((baseline - 0.9 * size) * UNITS_PER_POINT), int(
        (baseline + 0.25 * size) * UNITS_PER_POINT
    )


def _text(handle: Any) -> str:
    """The page's text, one character for each of pdfium's indices."""
    count = pdfium.FPDFText_CountChars(handle)
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    written = pdfium.FPDFText_GetText(handle, 0, count, buffer) - 1
    text = bytes(buffer)[: 2 * max(written, 0)].decode("utf-16-le", "replace")
    if len(text) != count:  # it left out control characters, or wrote surrogate pairs
        codes = (pdfium.FPDFText_GetUnicode(handle, index) for index in range(count))
        text = "".join(chr(c) if c < 0xD800 or 0xDFFF < c <= 0xFFFF else " " for c in codes)
    for hyphen in _HYPHENS:
        text = text.replace(hyphen, "-")
    return text


def _by_character(handle: Any, text: str, start: int, left: float, top: float) -> list[Word]:
    """Splits a run of characters wherever the next one does not follow on."""
    rect = pdfium.FS_RECTF()
    boxes: list[_Box] = []
    for index in range(start, start + len(text)):
        loose_box(handle, index, ctypes.byref(rect))
        boxes.append((rect.left, rect.top, rect.right, rect.bottom))
    words, first = [], 0
    for index in range(1, len(text) + 1):
        if index == len(text) or _apart(boxes[index - 1], boxes[index]):
            angle, size = _angle_and_size(handle, start + first)
            word = _word(text[first:index], boxes[first], boxes[index - 1], angle, left, top)
            if not angle:
                line = _line(handle, start + first, size, boxes[first][1::2], top)
                word = word._replace(top=line[0], bottom=line[1])
            words.append(word)
            first = index
    return words


def _apart(one: _Box, other: _Box) -> bool:
    across = max(other[0] - one[2], one[0] - other[2])
    down = max(other[3] - one[1], one[3] - other[1])
    sides = (one[2] - one[0], one[1] - one[3], other[2] - other[0], other[1] - other[3])
    return max(across, down) > 0.8 * max(sides)


def _angle_and_size(handle: Any, index: int) -> tuple[float, float]:
    """The angle is the baseline's. pdfium's own takes slanted type for turned type."""
    matrix, size = pdfium.FS_MATRIX(), font_size(handle, index)
    matrix_of(handle, index, ctypes.byref(matrix))
    angle = math.degrees(math.atan2(-matrix.b, matrix.a)) + (180 if size < 0 else 0)
    return round(angle, 1) % 360 if angle else 0.0, abs(size * matrix.d)


def _word(text: str, first: _Box, last: _Box, angle: float, left: float, top: float) -> Word:
    cos, sin = abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
    wide, tall = first[2] - first[0], first[1] - first[3]
    # pdfium gives the upright box around a turned character; these are the character's own sides.
    skew = cos * cos - sin * sin
    advance, height = (
        ((wide * cos - tall * sin) / skew, (tall * cos - wide * sin) / skew)
        if abs(skew) > 0.2
        else (wide / 2, tall)
    )
    x0, y0 = (first[0] + first[2]) / 2, (first[1] + first[3]) / 2
    x1, y1 = (last[0] + last[2]) / 2, (last[1] + last[3]) / 2
    length = math.hypot(x1 - x0, y1 - y0) + abs(advance)
    x, y = (x0 + x1) / 2 - left, top - (y0 + y1) / 2
    sides = (x - length / 2, y - abs(height) / 2, x + length / 2, y + abs(height) / 2)
    a, b, c, d = (int(side * UNITS_PER_POINT) for side in sides)
    return Word(text, a, b, c, d, angle)


def _on_turned_page(word: Word, rotation: int, width: int, height: int) -> Word:
    x, y = (word.x0 + word.x1) // 2, (word.top + word.bottom) // 2
    to_x, to_y = {90: (height - y, x), 180: (width - x, height - y), 270: (y, width - x)}[rotation]
    return word._replace(
        x0=word.x0 + to_x - x,
        x1=word.x1 + to_x - x,
        top=word.top + to_y - y,
        bottom=word.bottom + to_y - y,
        angle=(word.angle + rotation) % 360,
    )
