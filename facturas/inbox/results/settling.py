"""What the page's screens for settling documents show. No tool or command returns these."""

from dataclasses import dataclass, field
from typing import Literal

from facturas.inbox.results.books import ReviewQueue
from facturas.inbox.results.documents import DecisionRecord, DocumentView, Recorded
from facturas.inbox.results.lessons import LessonRecord

State = Literal[
    "counts",
    "late",  # it counts after its own quarter, which was closed
    "filed",
    "not_as_filed",  # its quarter is closed, with other figures for it or without it
    "outside_iva",
    "payroll",
    "cost",
    "waits",
    "left_out",
]


@dataclass(frozen=True, slots=True)
class Standing:
    """Whether a document counts in one taxpayer's books."""

    state: State
    taxpayer: str  # its name, if it is a client
    side: str
    quarter: str = ""
    code: str = ""
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Doubts:
    """Where to look, and what else the page prints for those fields."""

    fields: list[str]  # the likeliest first
    options: dict[str, list[tuple[str, str]]]  # values, each with its caption
    sides_in_doubt: bool
    may_confirm: bool  # they are the reader's doubts alone, and every check passes


@dataclass(frozen=True, slots=True)
class Grid:
    """Some rows of a spreadsheet's table, as they were typed."""

    titles: list[str]
    letters: list[str]
    labels: list[str]
    rows: list[tuple[int, list[str | float]]]  # each with its number
    own: tuple[int, ...]  # the rows of the document at hand
    total_rows: int


@dataclass(frozen=True, slots=True)
class ToSettle:
    view: DocumentView
    standings: list[Standing]
    doubts: Doubts
    category: str
    category_proposed: bool
    grid: Grid | None
    is_table: bool
    has_file: bool


@dataclass(frozen=True, slots=True)
class SheetChoice:
    """What a table lists, and how its columns are read."""

    kind: str = ""  # empty until somebody says
    columns: tuple[str, ...] | None = None  # each one's field, or empty. None: by their headings
    rate: str = ""  # of the rows that state none
    date_order: str = ""
    owner: str = ""


@dataclass(frozen=True, slots=True)
class ReadRow:
    number: int
    issue_date: str | None
    invoice_number: str | None
    party: str | None
    base: float | None
    vat: float
    total: float | None
    failure: str


@dataclass(frozen=True, slots=True)
class SheetPreview:
    id: str
    path: str
    part: str | None
    grid: Grid
    choice: SheetChoice
    fields: list[str]  # that a column may hold
    rows: list[ReadRow]  # the first few
    documents: int
    total: float
    doubts: list[str]
    needs_owner: bool
    is_waiting: bool  # the document is the table's own, which can be accepted or excluded
    may_accept: bool
    excluded_by: int


@dataclass(frozen=True, slots=True)
class Foresight:
    teaches: list[str]
    idle: list[str]  # settings that would change nothing
    rehearsed: list[Recorded] | None  # None if it was not tried
    may_rehearse: bool


@dataclass(frozen=True, slots=True)
class Outcome:
    recorded: list[Recorded]
    idle: list[str] = field(default_factory=list)
    changed_nothing: bool = False


@dataclass(frozen=True, slots=True)
class QueuePage:
    queue: ReviewQueue
    flags_total: int


@dataclass(frozen=True, slots=True)
class PastDecision:
    record: DecisionRecord
    document: str  # its id, if it can still be opened
    taxpayer: str
    party: str  # of a default
    fact: str  # its kind, if it is one
    lesson: LessonRecord | None


@dataclass(frozen=True, slots=True)
class History:
    decisions: list[PastDecision]
    before: int | None  # where the next page starts
