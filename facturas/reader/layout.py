"""Words into phrases, and the three relations between phrases: row, column and block.

Distances are in font heights, so that moving or scaling a page changes nothing.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from facturas.domain.content import UNITS_PER_POINT, Bend, Page, Word

_PHRASE_GAP = 0.72  # a wider blank parts two cells; a typewriter's space is about 0.55
_ROW_OFFSET = 0.58  # how far apart the middles of two phrases in one row may be
_SKEW = 8  # degrees within which text counts as running the same way
# Counts that bound every search, so that a page built to be slow still takes linear time.
_ROW_REACH = 24
_LINE_REACH = 40
_LINE_PHRASES = 60
_X0 = attrgetter("x0")


class Span(NamedTuple):
    x0: float
    x1: float


@dataclass(slots=True, eq=False)
class Phrase:
    """Words that are read together: one cell of a table, or one line of a paragraph."""

    text: str
    words: list[Word]
    x0: float
    x1: float
    top: float
    bottom: float
    size: float
    sheet: "Sheet"
    line: int
    row: "list[Phrase]"  # the phrases level with this one, itself included, from left to right

    def span(self, start: int, end: int) -> Span:
        """Where some characters of the text lie."""
        if start == 0 and end == len(self.text):
            return Span(self.x0, self.x1)
        return Span(self._x(start), self._x(end))

    def _x(self, offset: int) -> float:
        if len(self.words) > _ROW_REACH:
            return self.x0 + (self.x1 - self.x0) * offset / len(self.text)
        for word in self.words:
            if offset <= (length := len(word.text)):
                return word.x0 + (word.x1 - word.x0) * offset / length
            offset -= length + 1
        return self.x1

    def leftwards(self) -> "list[Phrase]":
        row = self.row
        return [] if row[0] is self else row[row.index(self) - 1 :: -1]

    def rightwards(self) -> "list[Phrase]":
        row = self.row
        return row[row.index(self) + 1 :]

    def stacked(self, step: int, span: Span, reach: float) -> "list[Phrase]":
        """The nearest phrases above (step -1) or below (+1) that share the span's column."""
        lines, middles = self.sheet.lines, self.sheet.middles
        middle, farthest = middles[self.line], (reach + 3) * self.size
        x0, x1 = span
        for number in range(self.line + step, self.line + step * _LINE_REACH, step):
            if not 0 <= number < len(lines) or abs(middles[number] - middle) > farthest:
                break
            found = []
            for phrase in lines[number]:
                if phrase.x0 >= x1:
                    break
                if x0 < phrase.x1:
                    found.append(phrase)
            if found:
                gap = found[0].top - self.bottom if step > 0 else self.top - found[0].bottom
                return found if gap <= reach * min(self.size, found[0].size) else []
        return []

    def block(self, step: int, span: Span, reach: float, lines: int) -> "Iterator[list[Phrase]]":
        """Line by line, what goes on above or below this phrase without a wide gap."""
        phrase = self
        for _ in range(lines):
            found = phrase.stacked(step, span, reach)
            if not found:
                return
            yield found
            phrase = found[0]
            # An address is ragged: its short lines must not lose sight of the block's left edge.
            if span.x0 - 12 * self.size < phrase.x0 < span.x0:
                span = Span(phrase.x0, span.x1)

    def box(self, span: Span) -> tuple[float, float, float, float]:
        """A part of the phrase on the page as shown, in points."""
        x0, x1, top, bottom = *sorted(span), *sorted((self.top, self.bottom))
        if self.sheet.angle or self.sheet.bend:
            corners = [self.sheet.on_page(x, y) for x in span for y in (top, bottom)]
            xs, ys = zip(*corners, strict=True)
            x0, top, x1, bottom = min(xs), min(ys), max(xs), max(ys)
        x0, top, x1, bottom = [round(side / UNITS_PER_POINT, 1) for side in (x0, top, x1, bottom)]
        return x0, top, x1, bottom

    @property
    def place(self) -> tuple[int, bool, int, float]:
        """Sorts phrases in reading order."""
        return self.sheet.page.number, self.sheet.margin, self.line, self.x0


@dataclass(slots=True, eq=False)
class Sheet:
    """The text of a page that runs one way, turned upright."""

    page: Page
    angle: float
    margin: bool  # it runs across the page's main text
    lines: list[list[Phrase]] = field(default_factory=list)
    middles: list[float] = field(default_factory=list)
    sizes: list[float] = field(default_factory=list)
    size: float = 1  # of the body text
    left: float = 0
    right: float = 0

    @property
    def phrases(self) -> Iterator[Phrase]:
        return (phrase for line in self.lines for phrase in line)

    @property
    def bend(self) -> Bend | None:
        bend = self.page.bend
        return bend if bend and bend.angle == self.angle else None

    def on_page(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the straightened sheet lies on the page as shown."""
        if bend := self.bend:
            straight_x, straight_y = x, y
            for _ in range(3):  # the bend is known by places on the paper, so close in on it
                x, y = straight_x + bend.drift(x, y), straight_y + bend.sag(x, y)
        return _turn(x, y, self.angle)

    def depth(self, phrase: Phrase) -> float:
        """How far below the first line a phrase lies, in lines of body text."""
        return (self.middles[phrase.line] - self.middles[0]) / self.size

    def height_above_end(self, phrase: Phrase) -> float:
        return (self.middles[-1] - self.middles[phrase.line]) / self.size

    def across(self, x: float) -> float:
        """0 at the left edge of the text, 1 at its right edge."""
        return (x - self.left) / max(self.right - self.left, 1)


def sheets_of(page: Page) -> list[Sheet]:
    """The main text first. Text that runs diagonally is left to `stamps_of`."""
    ways = _ways(page.words)
    if not ways:
        return []
    main = _main_angle(ways)
    sheets = []
    for turn in (0, 90, 180, 270):
        if words := _take_running(ways, main + turn):
            # In perspective a margin is not quite at a right angle.
            angle = _main_angle(_ways(words)) if turn else main
            sheets.append(_sheet(Sheet(page, angle, bool(turn)), words))
    return sheets


def stamps_of(page: Page) -> list[str]:
    """The text of each line that runs diagonally: a stamp or a watermark."""
    ways = _ways(page.words)
    if len(ways) < 2:
        return []
    main = _main_angle(ways)
    for turn in (0, 90, 180, 270):
        _take_running(ways, main + turn)
    stamps = []
    while ways:
        angle = _main_angle(ways)
        for line in _lines([_upright(word, angle) for word in _take_running(ways, angle)]):
            words = _without_letter_spacing(line) if _is_letter_spaced(line) else line
            stamps.append(" ".join(word.text for word in words))
    return stamps


def _ways(words: Iterable[Word]) -> dict[float, list[Word]]:
    ways: dict[float, list[Word]] = {}
    for angle, run in groupby(words, attrgetter("angle")):
        ways.setdefault(angle, []).extend(run)
    return ways


def _main_angle(ways: dict[float, list[Word]]) -> float:
    if len(ways) == 1:
        return next(iter(ways))
    return max(sorted(ways), key=lambda angle: sum(len(word.text) for word in ways[angle]))


def _take_running(ways: dict[float, list[Word]], angle: float) -> list[Word]:
    """Removes and returns the words that run about that way."""
    near = [way for way in ways if abs((way - angle + 180) % 360 - 180) < _SKEW]
    return [word for way in near for word in ways.pop(way)]


def _turn(x: float, y: float, angle: float) -> tuple[float, float]:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos - y * sin, x * sin + y * cos


def _upright(word: Word, angle: float) -> Word:
    x, y = (word.x0 + word.x1) / 2, (word.top + word.bottom) / 2
    to_x, to_y = _turn(x, y, -angle)
    dx, dy = round(to_x - x), round(to_y - y)
    return word._replace(
        x0=word.x0 + dx, top=word.top + dy, x1=word.x1 + dx, bottom=word.bottom + dy
    )


def _straightened(word: Word, bend: Bend) -> Word:
    x, y = (word.x0 + word.x1) / 2, (word.top + word.bottom) / 2
    x0, x1 = (round(side - bend.drift(side, y)) for side in (word.x0, word.x1))
    sag = round(bend.sag(x, y))
    return word._replace(x0=x0, top=word.top - sag, x1=x1, bottom=word.bottom - sag)


def _sheet(sheet: Sheet, words: list[Word]) -> Sheet:
    if sheet.angle:
        words = [_upright(word, sheet.angle) for word in words]
    if bend := sheet.bend:
        words = [_straightened(word, bend) for word in words]
    for line in _lines(words):
        phrases = [_phrase(run, sheet) for run in _runs(line)]
        # Nothing real has this many cells in a row; folding it keeps row searches short.
        for first in range(0, len(phrases), _LINE_PHRASES):
            cells = phrases[first : first + _LINE_PHRASES]
            for phrase in cells:
                phrase.line, phrase.row = len(sheet.lines), cells
            sheet.lines.append(cells)
            sheet.middles.append((cells[0].top + cells[0].bottom) / 2)
            sheet.sizes.append(max([phrase.size for phrase in cells]))
    _join_rows(sheet)
    sheet.size = sorted(sheet.sizes)[len(sheet.sizes) // 2]
    sheet.left = min([line[0].x0 for line in sheet.lines])
    sheet.right = max([line[-1].x1 for line in sheet.lines])
    return sheet


def _join_rows(sheet: Sheet) -> None:
    """A row takes in what is level with it on the neighbouring lines."""
    lines, middles, sizes = sheet.lines, sheet.middles, sheet.sizes
    for number, line in enumerate(lines):
        for near in (number - 1, number + 1, number - 2, number + 2):
            if not 0 <= near < len(lines):
                continue
            apart = abs(middles[near] - middles[number])
            reaches_all = apart < _ROW_OFFSET * sizes[near]
            if not reaches_all and apart >= _ROW_OFFSET * sizes[number]:
                continue
            for phrase in line:
                if reaches_all or apart < _ROW_OFFSET * phrase.size:
                    level = [other for other in lines[near] if _is_level(phrase, other)]
                    phrase.row = sorted(phrase.row + level, key=_X0)


def _is_level(phrase: Phrase, other: Phrase) -> bool:
    """And it lies over nothing that is in the row already."""
    offset = abs(other.top + other.bottom - phrase.top - phrase.bottom) / 2
    if offset >= _ROW_OFFSET * phrase.size and offset >= _ROW_OFFSET * other.size:
        return False
    after = bisect_left(phrase.row, other.x1, key=_X0)
    return not any(other.x0 < p.x1 for p in phrase.row[max(0, after - 2) : after])


def _lines(words: list[Word]) -> Iterator[list[Word]]:
    """Words whose baselines nearly agree, from left to right."""
    words.sort(key=itemgetter(4, 1, 0))
    line: list[Word] = []
    first = last = words[0].bottom
    for word in words:
        if (bottom := word.bottom) != last:
            size = min(bottom - word.top, line[-1].bottom - line[-1].top)
            if bottom - last > 0.22 * size or bottom - first > 0.45 * size:
                yield sorted(line, key=itemgetter(1, 0))
                line, first = [], bottom
            last = bottom
        line.append(word)
    yield sorted(line, key=itemgetter(1, 0))


def _runs(line: list[Word]) -> Iterator[list[Word]]:
    run = [line[0]]
    for before, word in pairwise(line):
        gap, size = word.x0 - before.x1, word.bottom - word.top
        if before.bottom - before.top < size:
            size = before.bottom - before.top
        if gap > _PHRASE_GAP * size:
            yield run
            run = [word]
        elif gap < 0 and word.text == before.text and word.x0 - before.x0 < 0.2 * size:
            continue  # bold type made by printing twice
        elif word.text[0] in ",." and abs(gap) < 0.06 * size:  # decimals drawn apart
            run[-1] = _joined([run[-1], word])
        else:
            run.append(word)
    yield run


def _joined(words: list[Word]) -> Word:
    return words[0]._replace(
        text="".join(word.text for word in words),
        x1=words[-1].x1,
        confidence=min(word.confidence for word in words),
    )


def _is_letter_spaced(words: list[Word]) -> bool:
    count = len(words)
    return count > 3 and sum([len(word.text) == 1 for word in words]) > max(3, 0.6 * count)


def _without_letter_spacing(words: list[Word]) -> list[Word]:
    """`F A C T U R A  N º` as two words: the gap between words is the wider one."""
    gaps = [after.x0 - before.x1 for before, after in pairwise(words)]
    usual = sorted(gaps)[len(gaps) // 2]
    groups = [[words[0]]]
    for word, gap in zip(words[1:], gaps, strict=True):
        if gap > 1.6 * usual or len(word.text) > 3 or len(groups[-1][-1].text) > 3:
            groups.append([])
        groups[-1].append(word)
    return [_joined(group) for group in groups]


def _phrase(words: list[Word], sheet: Sheet) -> Phrase:
    text, x0, top, x1, bottom, _, _ = words[0]
    if len(words) > 1:
        if _is_letter_spaced(words):
            words = _without_letter_spacing(words)
        text, x1 = " ".join([word.text for word in words]), words[-1].x1
    return Phrase(text, words, x0, x1, top, bottom, max(bottom - top, 1), sheet, 0, [])
