"""What every format is turned into before it is laid out. Lengths are in points."""

from dataclasses import dataclass, field
from typing import NamedTuple

from facturas.sources.office.fonts import Font

# An alignment is the share of the free room that goes before the content.
START, MIDDLE, END = 0.0, 0.5, 1.0
A4 = 595.3, 841.9
LINE_BREAK, PAGE_BREAK = "\n", "\f"


class Run(NamedTuple):
    text: str  # it may hold tabs and breaks
    font: Font
    automatic: bool = False  # a field or a formula that gives the day on which the file is opened


class Tab(NamedTuple):
    place: float
    align: float = START


@dataclass(slots=True)
class Box:
    """A text box, or anything else that floats. It is placed from its paragraph or from the page."""

    blocks: "list[Block]"
    width: float | None  # None if it is as wide as its text
    x: float = 0
    y: float = 0
    align: float = START
    x_on_page: bool = False
    y_on_page: bool = False


@dataclass(slots=True)
class Paragraph:
    runs: list[Run] = field(default_factory=list)
    font: Font = field(default_factory=Font)  # gives an empty line its height
    align: float = START
    tabs: tuple[Tab, ...] = ()
    left: float = 0
    right: float = 0
    first: float = 0  # the first line's own indent
    before: float = 0
    after: float = 0
    spacing: float = 1  # between lines
    wraps: bool = True
    boxes: list[Box] = field(default_factory=list)


@dataclass(slots=True)
class Gap:
    """Room with no text, such as a logo's."""

    height: float = 0
    boxes: list[Box] = field(default_factory=list)
    new_page: bool = False


@dataclass(slots=True)
class Cell:
    blocks: "list[Block]"
    column: int
    columns: int = 1
    rows: int = 1
    level: float = START  # its vertical alignment


@dataclass(slots=True)
class Row:
    cells: list[Cell]
    height: float = 0  # at least


@dataclass(slots=True)
class Table:
    rows: list[Row]
    widths: list[float] = field(default_factory=list)  # of its columns; else its text decides
    share: float | None = None  # of the room that it fills, if its text decides
    left: float = 0
    align: float = START
    shares: list[float] = field(default_factory=list)  # its columns' widths, as parts of the room


Block = Paragraph | Table | Gap


@dataclass(slots=True)
class Section:
    """Pages of one size, with one header and footer."""

    body: list[Block]
    width: float = A4[0]
    height: float = A4[1]
    left: float = 57
    right: float = 57
    top: float = 57
    bottom: float = 57
    header: list[Block] = field(default_factory=list)
    footer: list[Block] = field(default_factory=list)
    first_header: list[Block] | None = None
    first_footer: list[Block] | None = None
    stamps: list[str] = field(default_factory=list)  # watermarks
    breaks_known: bool = False  # whether the body marks every place where a page ends
