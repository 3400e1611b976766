"""What is kept of a file's bytes, so that new rules can read it again without the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from facturas.domain.bank import BankAccount
from facturas.domain.findings import Finding
from facturas.domain.invoice import DocumentType, Invoice, Reading

UNITS_PER_POINT = 10
# How our own exports are told from documents: a CSV's first columns, and a workbook's author.
EXPORT_HEADER = "path;type;status;invoice_number;"
EXPORT_CREATOR = "facturas export"


class Word(NamedTuple):
    """A word's box in tenths of a point, before it is turned clockwise about its centre."""

    text: str
    x0: int
    top: int
    x1: int
    bottom: int
    angle: float = 0
    confidence: int = 100  # percent; always lower from OCR


@dataclass(frozen=True, slots=True)
class Bend:
    """How the rows of a photo sink and its columns lean, over the text turned upright."""

    angle: float  # of the text
    x0: int
    top: int
    x1: int
    bottom: int
    sags: tuple[tuple[int, ...], ...]  # how far below level, on a grid, row by row
    leans: tuple[float, float] = (0, 0)  # of the columns at the left and at the right

    def drift(self, x: float, y: float) -> float:
        """How far a point lies to the right of where its column crosses the middle of the text."""
        left, right = self.leans
        lean = left + (right - left) * (x - self.x0) / max(self.x1 - self.x0, 1)
        return lean * (y - (self.top + self.bottom) / 2)

    def sag(self, x: float, y: float) -> float:
        row, down = _on_grid(y, self.top, self.bottom, len(self.sags))
        column, across = _on_grid(x, self.x0, self.x1, len(self.sags[0]))
        above, below = (
            sags[column] + across * (sags[column + 1] - sags[column])
            for sags in self.sags[row : row + 2]
        )
        return above + down * (below - above)


def _on_grid(place: float, first: int, last: int, points: int) -> tuple[int, float]:
    """The grid point before a place, and the share of the way to the next."""
    steps = min(1, max(0, (place - first) / max(last - first, 1))) * (points - 1)
    point = min(int(steps), points - 2)
    return point, steps - point


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    width: int
    height: int
    words: tuple[Word, ...]
    scanned: bool = False  # a picture whose text has not been read yet
    ocr: bool = False
    codes: tuple[str, ...] = ()  # what its QR codes hold
    # What a scanner recognised and hid in the page. It is among the words until OCR has run.
    layer: tuple[Word, ...] = ()
    bend: Bend | None = None  # of curled or slanted paper; the words keep their true places
    automatic: tuple[str, ...] = ()  # texts that Word or a spreadsheet renews with the day

    @property
    def has_unchecked_layer(self) -> bool:
        return bool(self.layer) and not self.ocr


@dataclass(frozen=True, slots=True)
class Statement:
    """An e-invoice's own account of its fields."""

    type: DocumentType
    syntax: str
    invoice: Invoice | None = None
    doubts: tuple[Finding, ...] = ()
    items: str = ""  # the descriptions of its lines, for search


# Text, or a number. A date is ISO text, an empty cell is "", and a failed formula is `NO_VALUE`.
Cell = str | float
NO_VALUE = "#VALUE!"


@dataclass(frozen=True, slots=True)
class Sheet:
    """A worksheet or a CSV file, from its cell A1. Rows lack their empty cells at the right."""

    name: str  # empty for a CSV file
    rows: tuple[tuple[Cell, ...], ...]
    hidden: bool = False
    hidden_rows: tuple[int, ...] = ()  # counted from 1


@dataclass(frozen=True, slots=True)
class Member:
    """A whole file, or one file inside an archive or an e-mail."""

    name: str | None = None
    pages: tuple[Page, ...] = ()
    statements: tuple[Statement, ...] = ()
    problem: Finding | None = None
    covering: bool = False  # the text of an e-mail
    sheets: tuple[Sheet, ...] = ()
    accounts: tuple[BankAccount, ...] = ()  # of a Norma 43 statement


def text_of(members: Sequence[Member], reading: Reading) -> str:
    """A document's words, in the order in which they are stored."""
    pages, statements = members[reading.member].pages, members[reading.member].statements
    if reading.listed:
        top = (row for sheet in members[reading.member].sheets for row in sheet.rows[:20])
        return " ".join([cell for row in top for cell in row if isinstance(cell, str)])
    if not pages and (invoice := reading.invoice):
        own = (s.items for s in statements if s.invoice and s.invoice.number == invoice.number)
        return f"{invoice.number or ''} {next(own, '')}".strip()
    return " ".join([word.text for number in reading.pages for word in pages[number - 1].words])
