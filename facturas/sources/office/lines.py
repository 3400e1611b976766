"""A paragraph broken into lines of placed words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from facturas.sources.office.blocks import LINE_BREAK, PAGE_BREAK, START, Paragraph, Tab

# In type sizes. The reader takes a blank of over 0.83 for the edge of a cell.
CELL_GAP = 0.95
ASCENT, DESCENT = 0.9, 0.25
_TAB_STEP = 35.4
# The widths are estimates, and a caption that is wrapped by mistake may be lost to the reader.
_SQUEEZE = 1.12
_PIECE = re.compile(r"[\t\n\f]|[^\S\t\n\f]+|\S+")
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1b\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_GLUE = "\xa0\u202f"


class Placed(NamedTuple):
    text: str
    x0: float
    x1: float
    baseline: float
    size: float

    def moved(self, down: float, right: float = 0) -> "Placed":
        return Placed(self.text, self.x0 + right, self.x1 + right, self.baseline + down, self.size)


@dataclass(slots=True)
class Line:
    words: list[Placed] = field(default_factory=list)  # their baseline is 0
    ends_page: bool = False


class _Piece(NamedTuple):
    """A word, a blank, a tab or a break."""

    text: str
    width: float
    size: float


def lines_of(paragraph: Paragraph, width: float) -> Iterator[Line]:
    edge = max(width - paragraph.right, paragraph.left + 20)
    start = paragraph.left + paragraph.first
    for pieces, ends_page in _between_breaks(paragraph):
        done = 0
        while True:
            words, done = _filled(paragraph, pieces, done, start, edge)
            last = done == len(pieces)
            yield Line(words, ends_page and last)
            start = paragraph.left
            if last:
                break


def widths_of(paragraph: Paragraph) -> tuple[float, float]:
    """Of its longest word, and of its longest line if it were never wrapped."""
    lines = [pieces for pieces, _ in _between_breaks(paragraph)]
    indent = max(0, paragraph.left + paragraph.right)
    longest = max(sum(piece.width for piece in line) for line in lines)
    word = max((p.width for line in lines for p in line if p.text.strip()), default=0)
    return indent + (word if paragraph.wraps else longest), indent + longest


def _between_breaks(paragraph: Paragraph) -> Iterator[tuple[list[_Piece], bool]]:
    pieces: list[_Piece] = []
    for whole, font, _ in paragraph.runs:
        for text in _PIECE.findall(unicodedata.normalize("NFC", _UNSEEN.sub("", whole))):
            if text in (LINE_BREAK, PAGE_BREAK):
                yield pieces, text == PAGE_BREAK
                pieces = []
            elif text.isspace():
                width = _TAB_STEP if text == "\t" else font.width(" ") * len(text)
                pieces.append(_Piece(text, width, font.size))
            elif pieces and not (last := pieces[-1]).text.isspace():
                # Word cuts a word into runs wherever it was edited or its spelling checked.
                size = max(last.size, font.size)
                pieces[-1] = _Piece(last.text + text, last.width + font.width(text), size)
            else:
                pieces.append(_Piece(text, font.width(text), font.size))
    yield pieces, False


def _filled(
    paragraph: Paragraph, pieces: list[_Piece], first: int, start: float, edge: float
) -> tuple[list[Placed], int]:
    """One line, and where the next one begins."""
    words: list[Placed] = []
    x, index, tabbed = start, first, False
    while index < len(pieces):
        piece = pieces[index]
        if piece.text == "\t":
            x, tabbed = _after_tab(paragraph, pieces, index, x, words), True
        elif piece.text.isspace():
            x += piece.width
        elif words and paragraph.wraps and _must_wrap(pieces, index, x, start, edge, tabbed):
            break
        else:
            words.append(Placed(piece.text, x, x := x + piece.width, 0, piece.size))
        index += 1
    if not words:
        return [], index
    if (end := words[-1].x1) > edge:
        return _squeezed(words, min(start, edge - 1), edge), index
    # Blanks after a centred text push it to the left, but people rarely see or mean that.
    shift = 0 if paragraph.align == START else (edge - end) * paragraph.align
    return [word.moved(0, shift) for word in words], index


def _must_wrap(
    pieces: list[_Piece], index: int, x: float, start: float, edge: float, tabbed: bool
) -> bool:
    if x + pieces[index].width <= edge + 0.5 or pieces[index - 1].text in _GLUE:
        return False
    rest = pieces[index : index + 12]
    while rest[-1].text.isspace():
        rest.pop()
    # A line that was typed with tabs fitted when it was typed.
    room = (edge - start) * (_SQUEEZE**2 if tabbed else _SQUEEZE)
    return len(rest) == 12 or x - start + sum(piece.width for piece in rest) > room


def _after_tab(
    paragraph: Paragraph, pieces: list[_Piece], index: int, x: float, words: list[Placed]
) -> float:
    hanging = [Tab(paragraph.left)] if paragraph.first < 0 else []
    ahead = (tab for tab in (*paragraph.tabs, *hanging) if tab.place > x + 0.5)
    stop = min(ahead, default=Tab(((x + 0.5) // _TAB_STEP + 1) * _TAB_STEP))
    following = 0.0
    for piece in pieces[index + 1 : index + 60] if stop.align else ():
        if piece.text == "\t":
            break
        following += piece.width
    apart = words[-1].x1 + CELL_GAP * words[-1].size if words else x
    return max(stop.place - following * stop.align, x, apart)


def _squeezed(words: list[Placed], start: float, edge: float) -> list[Placed]:
    """The words are made narrower, but the blanks that part cells stay wide enough to."""
    scale = (edge - start) / (words[-1].x1 - start)
    found: list[Placed] = []
    x = before = start
    for word in words:
        gap, apart = word.x0 - before, CELL_GAP * word.size
        x += max(gap * scale, apart) if found and gap >= apart - 0.01 else gap * scale
        found.append(word._replace(x0=x, x1=(x := x + (word.x1 - word.x0) * scale)))
        before = word.x1
    return found
