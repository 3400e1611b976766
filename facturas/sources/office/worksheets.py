"""A worksheet as it is printed, whichever its format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from facturas.sources.office import forms
from facturas.sources.office.blocks import (
    END,
    START,
    Block,
    Box,
    Cell,
    Gap,
    Paragraph,
    Row,
    Run,
    Section,
    Table,
)
from facturas.sources.office.fonts import Font

# A larger worksheet is no invoice, and is not looked at further.
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 2000, 200, 10_000
Place = tuple[int, int]  # a row and a column, from 0
Area = tuple[Place, Place]  # its first and its last cell
_TODAY = re.compile(r"\b(?:TODAY|NOW)\(")
_LEAST_PADDED = 12


@dataclass(slots=True)
class Shown:
    text: str
    font: Font = field(default_factory=Font)
    align: float = START
    level: float = END
    wraps: bool = False
    columns: int = 1
    rows: int = 1
    formula: str = ""


@dataclass(slots=True)
class Worksheet:
    name: str
    cells: dict[Place, Shown] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)  # 0 for a hidden column
    heights: dict[int, float] = field(default_factory=dict)
    usual_width: float = 60
    usual_height: float = 15
    boxes: list[tuple[Place, Box]] = field(default_factory=list)  # each from a cell's corner
    paper: Section = field(default_factory=lambda: Section([]))
    print_areas: list[Area] = field(default_factory=list)
    page_breaks: set[int] = field(default_factory=set)  # the rows that begin a page
    uncalculated: bool = False  # it has formulas with no stored result

    def width(self, column: int) -> float:
        return self.widths.get(column, self.usual_width)

    def height(self, row: int) -> float:
        return self.heights.get(row, self.usual_height)

    def visible(self) -> dict[Place, Shown]:
        """Notes beside the print area are left out, but not another invoice."""
        merged = [(at, cell) for at, cell in self.cells.items() if cell.rows * cell.columns > 1]
        covered = {
            (row + down, column + across)
            for (row, column), cell in merged
            for down in range(min(cell.rows, 100))
            for across in range(min(cell.columns, 100))
            if down or across
        }
        shown = {
            (row, column): cell
            for (row, column), cell in sorted(self.cells.items())
            if cell.text.strip()
            and (row, column) not in covered
            and any(map(self.height, range(row, row + min(cell.rows, 100))))
            and any(map(self.width, range(column, column + min(cell.columns, 100))))
        }
        inside = {at: cell for at, cell in shown.items() if self._is_printed(at)}
        outside = {at: cell.text for at, cell in shown.items() if at not in inside}
        return shown if forms.is_form(outside) else inside

    def _is_printed(self, at: Place) -> bool:
        return not self.print_areas or any(
            first[0] <= at[0] <= last[0] and first[1] <= at[1] <= last[1]
            for first, last in self.print_areas
        )

    def texts(self) -> dict[Place, str]:
        """With each line of the text boxes and the header, in rows of their own above the cells."""
        blocks = [*self.paper.header, *self.paper.footer]
        blocks += [block for _, box in self.boxes for block in box.blocks]
        loose = {(-index, 0): line for index, line in enumerate(_lines(blocks), 1)}
        return loose | {at: cell.text for at, cell in self.visible().items()}


def _lines(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield from "".join(run.text for run in block.runs).splitlines()
        elif isinstance(block, Table):
            yield from _lines([b for row in block.rows for cell in row.cells for b in cell.blocks])


def sections_of(sheet: Worksheet) -> Iterator[Section]:
    """A page for each invoice, and for each break that was set by hand."""
    cells = sheet.visible()
    texts = {at: cell.text for at, cell in cells.items()}
    places = [*cells, *(at for at, _ in sheet.boxes)]
    last_row, last_column = (max((at[axis] for at in places), default=0) for axis in (0, 1))
    breaks = {row for row in sheet.page_breaks if row <= last_row} or forms.repeats(texts, 0)
    for left, right in pairwise(sorted({0, *forms.repeats(texts, 1), last_column + 1})):
        for top, bottom in pairwise(sorted({0, *breaks, last_row + 1})):
            yield _section(sheet, cells, range(top, bottom), range(left, right))


def _section(sheet: Worksheet, cells: dict[Place, Shown], rows: range, columns: range) -> Section:
    """The last column is followed by one more, into which its text may run."""
    widths = [*(w and max(w, _LEAST_PADDED) for w in map(sheet.width, columns)), 150.0]
    table = Table([_row(sheet, cells, row, columns, widths) for row in rows], widths)
    lefts, tops = (
        [*accumulate(widths, initial=0)],
        [*accumulate(map(sheet.height, rows), initial=0)],
    )
    boxes = [
        replace(box, x=box.x + lefts[column - columns.start], y=box.y + tops[row - rows.start])
        for (row, column), box in sheet.boxes
        if row in rows and column in columns
    ]
    paper = replace(sheet.paper, body=[Gap(boxes=boxes), table], breaks_known=True)
    paper.width = max(paper.width, paper.left + sum(widths[:-1]) + paper.right)
    return paper


def _row(
    sheet: Worksheet, cells: dict[Place, Shown], row: int, columns: range, widths: list[float]
) -> Row:
    """Text that is not wrapped runs on into the empty cells beside it."""
    own = [(c - columns.start, cells[row, c]) for c in columns if (row, c) in cells]
    found, free = [], 0
    for (first, shown), limit in zip(own, [*(c for c, _ in own[1:]), len(widths)], strict=False):
        end = min(first + shown.columns, limit)
        wanted = max(map(shown.font.width, shown.text.splitlines())) + shown.font.size
        while not shown.wraps and sum(widths[first:end]) < wanted:
            to_left, to_right = (
                shown.align != START and first > free,
                shown.align != END and end < limit,
            )
            if not (to_left or to_right):
                break
            first, end = first - to_left, end + to_right
        run = Run(shown.text, shown.font, bool(_TODAY.search(shown.formula)))
        text = Paragraph([run], shown.font, shown.align, wraps=shown.wraps)
        found.append(Cell([text], first, end - first, shown.rows, shown.level))
        free = end
    return Row(found, sheet.height(row))
