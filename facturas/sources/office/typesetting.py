"""Sections as pages of positioned words, with their headers, footers and text boxes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from facturas.domain.content import UNITS_PER_POINT, Page, Word
from facturas.sources import limits
from facturas.sources.office.blocks import Section
from facturas.sources.office.fonts import Font
from facturas.sources.office.lines import ASCENT, DESCENT, Placed
from facturas.sources.office.strips import Layout, Strip

_EDGE = 35  # from the paper's edge to the header and the footer
_OVERFLOW = 1.25  # heights are estimates: what nearly fits one page most likely did
_MOST_LINES = 100  # on a page
_OPENING = 3  # lines
_STAMP, _DIAGONAL = Font(60), 315


class _Area(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float


def pages_of(sections: Iterable[Section]) -> tuple[Page, ...]:
    """Pages with no words are left out."""
    pages: list[Page] = []
    layout = Layout(0)
    for section in list(sections):  # the layout knows tables by their identity, so all must live
        layout.page_width = section.width
        for index, strips in enumerate(_paginated(section, layout)):
            pages.append(_page(len(pages) + 1, section, layout, strips, not index))
            if not pages[-1].words:
                pages.pop()
            if len(pages) > limits.PAGES:
                raise limits.Refused("over_pages", str(limits.PAGES))
    automatic = tuple(sorted(layout.automatic)[:50])
    return tuple(replace(page, automatic=automatic) for page in pages)


def _text_width(section: Section) -> float:
    return max(section.width - section.left - section.right, 100)


def _paginated(section: Section, layout: Layout) -> Iterator[list[Strip]]:
    room = max(section.height - section.top - section.bottom, 200)
    parts: list[list[Strip]] = [[]]
    lines = 0
    for strip in layout.strips(section.body, section.left, _text_width(section)):
        if strip.new_page:
            parts.append([])
        parts[-1].append(strip)
        if (lines := lines + bool(strip.words)) > limits.PAGES * _MOST_LINES:
            raise limits.Refused("over_pages", str(limits.PAGES))
    parts = [each for part in parts for each in _where_it_begins_again(part)]
    pages = [page for part in parts for page in _cut(part, room, section.breaks_known)]
    written = [page for page in pages if any(strip.words or strip.floating for strip in page)]
    yield from written or [[]]


def _where_it_begins_again(strips: list[Strip]) -> Iterator[list[Strip]]:
    """An invoice that follows another with no page break is known by the same first lines."""
    written = [index for index, strip in enumerate(strips) if strip.words]
    starts = [re.sub(r"\d", "", strips[index].words[0].text) for index in written]
    opening, last = starts[:_OPENING], 0
    for line in range(len(starts)) if len(set(opening)) > 2 else ():
        if line > last + _OPENING and starts[line : line + _OPENING] == opening:
            yield strips[written[last] if last else 0 : written[line]]
            last = line
    yield strips[written[last] if last else 0 :]


def _cut(strips: list[Strip], room: float, breaks_known: bool) -> Iterator[list[Strip]]:
    if breaks_known or sum(strip.height for strip in strips) <= room * _OVERFLOW:
        yield strips
        return
    first, used = 0, 0.0
    for index, strip in enumerate(strips):
        if used and used + strip.height > room:
            yield strips[first:index]
            first, used = index, 0
        used += strip.height
    yield strips[first:]


def _page(number: int, section: Section, layout: Layout, body: list[Strip], first: bool) -> Page:
    header, footer = (
        list(layout.strips(own if first and own is not None else usual, section.left, width))
        for width in [_text_width(section)]
        for own, usual in (
            (section.first_header, section.header),
            (section.first_footer, section.footer),
        )
    )
    sheet = _Sheet()
    for strip in (*header, *body, *footer):
        for floating in strip.floating:
            if floating.on_page:
                sheet.add_box(floating.words)
    below_header = sheet.pile(header, min(_EDGE, section.top))
    below_body = sheet.pile(body, max(section.top, below_header))
    footer_top = section.height - _EDGE - sum(strip.height for strip in footer)
    sheet.pile(footer, max(footer_top, below_body + _EDGE / 2))
    return sheet.page(number, section)


class _Sheet:
    """Text never lands on other text, where the reader would mix their words: it moves down."""

    def __init__(self) -> None:
        self._flowing: list[Placed] = []
        self._floating: list[Placed] = []
        self._boxes: list[_Area] = []

    def add_box(self, words: list[Placed]) -> None:
        limits.check_boxes(len(self._boxes) + 1)
        own = _around(words)
        near = [word for word in self._flowing[-500:] if word.baseline + word.size > own.top]
        down = _clearance([own], [*self._boxes, *(_around([word]) for word in near)])
        moved = [word.moved(down) for word in words]
        self._floating += moved
        self._boxes.append(_around(moved))

    def pile(self, strips: list[Strip], y: float) -> float:
        for strip in strips:
            for floating in strip.floating:
                if not floating.on_page:
                    self.add_box([word.moved(y) for word in floating.words])
            if near := [box for box in self._boxes if box.bottom > y]:
                y += _clearance([_around([word.moved(y)]) for word in strip.words], near)
            self._flowing += [word.moved(y) for word in strip.words]
            y += strip.height
        return y

    def page(self, number: int, section: Section) -> Page:
        placed = self._flowing + self._floating
        if not placed:
            return Page(number, 0, 0, ())
        whole = _around(placed)
        right, down = max(0, 10 - whole.x0), max(0, 10 - whole.top)
        width = max(section.width, whole.x1 + right + 10)
        height = max(section.height, whole.bottom + down + _EDGE)
        words = [_word(word.moved(down, right)) for word in placed]
        for index, stamp in enumerate(dict.fromkeys(section.stamps)):
            x0, y = (width - _STAMP.width(stamp)) / 2, height / 2 + 3 * _STAMP.size * index
            stamped = Placed(stamp, x0, x0 + _STAMP.width(stamp), y, _STAMP.size)
            words.append(_word(stamped)._replace(angle=_DIAGONAL))
        unit = UNITS_PER_POINT
        return Page(number, round(width * unit), round(height * unit), tuple(words))


def _around(words: list[Placed]) -> _Area:
    return _Area(
        min(word.x0 for word in words),
        min(word.baseline - ASCENT * word.size for word in words),
        max(word.x1 for word in words),
        max(word.baseline for word in words),
    )


def _clearance(moving: list[_Area], fixed: list[_Area]) -> float:
    """How far down the first areas must go to touch none of the others."""
    blocked = sorted(
        (other.top - own.bottom, other.bottom - own.top)
        for own in moving
        for other in fixed
        if own.x0 < other.x1 and other.x0 < own.x1
    )
    down = 0.0
    for start, end in blocked:
        if start < down < end:
            down = end + 3
    return down


def _word(word: Placed) -> Word:
    top, bottom = word.baseline - ASCENT * word.size, word.baseline + DESCENT * word.size
    x0, top, x1, bottom = (round(s * UNITS_PER_POINT) for s in (word.x0, top, word.x1, bottom))
    return Word(word.text, x0, top, x1, bottom)
