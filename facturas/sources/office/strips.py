"""Blocks as a pile of strips: a line of text or a row of a table, which no page end divides."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from facturas.sources import limits
from facturas.sources.office.blocks import Block, Box, Cell, Gap, Paragraph, Table
from facturas.sources.office.lines import ASCENT, CELL_GAP, DESCENT, Placed, lines_of, widths_of

_PADDING = 5.4  # Word's, at each side of a cell
_LEADING = 1.17


class Floating(NamedTuple):
    words: list[Placed]
    on_page: bool  # else they move with their strip


@dataclass(slots=True)
class Strip:
    height: float = 0
    words: list[Placed] = field(default_factory=list)  # from its top
    floating: list[Floating] = field(default_factory=list)
    new_page: bool = False

    def add(self, other: "Strip", down: float) -> None:
        self.words += [word.moved(down) for word in other.words]
        self.floating += [
            each if each.on_page else Floating([word.moved(down) for word in each.words], False)
            for each in other.floating
        ]


def joined(strips: Iterable[Strip]) -> Strip:
    whole = Strip()
    for strip in strips:
        whole.add(strip, whole.height)
        whole.height += strip.height
    return whole


class Layout:
    """Lays out one document, and counts its text against the limit."""

    def __init__(self, page_width: float) -> None:
        self.page_width = page_width
        self.automatic: set[str] = set()
        self._characters = 0
        self._measured: dict[int, tuple[list[float], list[float]]] = {}

    def strips(self, blocks: list[Block], x: float, width: float) -> Iterator[Strip]:
        for block in blocks:
            if isinstance(block, Table):
                yield from self._table(block, x, width)
            elif isinstance(block, Gap):
                yield Strip(block.height, [], self._boxes(block.boxes, x, width), block.new_page)
            else:
                yield from self._paragraph(block, x, width)

    def _paragraph(self, paragraph: Paragraph, x: float, width: float) -> Iterator[Strip]:
        self._characters += sum(len(run.text) for run in paragraph.runs)
        limits.check_characters(self._characters)
        if automatic := "".join(run.text for run in paragraph.runs if run.automatic):
            self.automatic.add(automatic[:200])
        floating, above = self._boxes(paragraph.boxes, x, width), max(paragraph.before, 0)
        for line in lines_of(paragraph, width):
            if line.words or floating or not line.ends_page:
                size = max((word.size for word in line.words), default=paragraph.font.size)
                words = [word.moved(above + ASCENT * size, x) for word in line.words]
                yield Strip(above + size * _LEADING * max(paragraph.spacing, 1), words, floating)
                floating, above = [], 0
            if line.ends_page:
                yield Strip(new_page=True)
        if paragraph.after > 0:
            yield Strip(paragraph.after)

    def _boxes(self, boxes: list[Box], x: float, room: float) -> list[Floating]:
        found = []
        for box in boxes:
            left, across = (0, self.page_width) if box.x_on_page else (x, room)
            width = max(box.width or min(self._widths(box.blocks)[1] + 2 * _PADDING, across), 30)
            left += box.x + (across - width) * box.align
            inside = Strip()
            inside.add(
                joined(self.strips(box.blocks, left + _PADDING, width - 2 * _PADDING)), box.y
            )
            found.append(Floating(inside.words, box.y_on_page))
            found += [Floating(f.words, f.on_page or box.y_on_page) for f in inside.floating]
        return [each for each in found if each.words]

    def _table(self, table: Table, x: float, room: float) -> Iterator[Strip]:
        widths = self._columns(table, room)
        x += table.left + max(0, room - sum(widths)) * table.align
        edges = [*accumulate(widths, initial=x)]
        group: list[tuple[int, Cell, Strip]] = []  # rows that merged cells hold together
        first = reach = 0
        for number, row in enumerate(table.rows):
            for cell in row.cells:
                group.append((number - first, cell, self._cell(cell, edges)))
                reach = max(reach, min(number + cell.rows, len(table.rows)) - 1)
            if number >= reach:
                yield from _rows([r.height for r in table.rows[first : number + 1]], group)
                group, first = [], number + 1

    def _cell(self, cell: Cell, edges: list[float]) -> Strip:
        """However narrow it is, its words stay far enough from the next cell's to be told apart."""
        left, right = edges[cell.column], edges[cell.column + cell.columns]
        sizes = (r.font.size for b in cell.blocks if isinstance(b, Paragraph) for r in b.runs)
        padding = min(max(_PADDING, max(sizes, default=0) * CELL_GAP / 2), (right - left) * 0.45)
        strips = list(self.strips(cell.blocks, left + padding, right - left - 2 * padding))
        whole = joined(strips)
        breaks = (strip.new_page for strip in strips if strip.new_page or strip.words)
        whole.new_page = next(breaks, False)
        return whole

    def _columns(self, table: Table, room: float) -> list[float]:
        count = _column_count(table)
        if len(table.shares) >= count:
            return [room * share for share in table.shares]
        if len(table.widths) >= count and sum(table.widths) > 0:
            return table.widths
        least, most = self._measure(table)
        width = max(sum(least), room * table.share if table.share else min(room, sum(most)))
        if width >= sum(most):
            return [each * width / sum(most) for each in most]
        share = (width - sum(least)) / (sum(most) - sum(least))
        return [low + (high - low) * share for low, high in zip(least, most, strict=True)]

    def _measure(self, table: Table) -> tuple[list[float], list[float]]:
        """Each column's width if its text were wrapped wherever it can be, and nowhere."""
        if id(table) not in self._measured:
            least, most = [1.0] * _column_count(table), [1.0] * _column_count(table)
            cells = (cell for row in table.rows for cell in row.cells)
            for cell in sorted(cells, key=lambda cell: cell.columns):
                columns = range(cell.column, cell.column + cell.columns)
                for widths, wanted in zip((least, most), self._widths(cell.blocks), strict=True):
                    lacking = wanted + 3 * _PADDING - sum(widths[c] for c in columns)
                    for column in columns:
                        widths[column] += max(0, lacking) / cell.columns
            self._measured[id(table)] = least, [*map(max, least, most)]
        return self._measured[id(table)]

    def _widths(self, blocks: list[Block]) -> tuple[float, float]:
        found = [(0.0, 0.0)]
        for block in blocks:
            if isinstance(block, Paragraph):
                found.append(widths_of(block))
            elif isinstance(block, Table):
                least, most = (block.widths, block.widths) if block.widths else self._measure(block)
                found.append((sum(least), sum(most)))
        return max(least for least, _ in found), max(most for _, most in found)


def _column_count(table: Table) -> int:
    count = max((c.column + c.columns for row in table.rows for c in row.cells), default=1)
    limits.check_columns(count)
    return count


def _rows(heights: list[float], cells: list[tuple[int, Cell, Strip]]) -> Iterator[Strip]:
    for row, cell, content in sorted(cells, key=lambda each: each[1].rows):
        last = min(row + cell.rows, len(heights)) - 1
        heights[last] += max(0, content.height - sum(heights[row : last + 1]))
    tops = [*accumulate(heights, initial=0)]
    whole = Strip(tops[-1] + DESCENT * _PADDING)
    for row, cell, content in cells:
        room = tops[min(row + cell.rows, len(heights))] - tops[row]
        whole.add(content, tops[row] + (room - content.height) * cell.level)
    if any(content.new_page for row, _, content in cells if not row):
        yield Strip(new_page=True)
    yield whole
