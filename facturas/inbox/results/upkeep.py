"""Results about the index itself, and about files written."""

from typing import Any, Literal

from pydantic import Field

from facturas.inbox.results import IndexState, Notice, Result
from facturas.inbox.results.books import Blocker
from facturas.inbox.results.documents import Counts


class Indexed(Result):
    files: int
    unsupported: int
    read: int
    removed: int
    index: IndexState


class FieldChange(Result):
    path: str
    part: str | None
    field: str
    before: Any
    after: Any


class QuarterChange(Result):
    own_tax_id: str
    quarter: str
    before: float  # the IVA to pay
    after: float
    documents_before: int = 0  # that count
    documents_after: int = 0
    closed: bool = False  # then these are today's figures, and what was filed stays


class BoxChange(Result):
    box: str  # or the id of a row
    part: str | None = None  # of a row, such as one quarter of the 347
    label: str  # of a row, the party's name
    tax_id: str | None = None  # of a row's party
    before: int | float  # euros, or a number of people
    after: int | float


class ReturnChange(Result):
    own_tax_id: str
    form: str
    period: str
    boxes: list[BoxChange]


class Reindexed(Result):
    dry_run: bool
    documents: int  # in the folders
    changed: list[FieldChange]
    quarters: list[QuarterChange]
    returns: list[ReturnChange] = Field(default_factory=list)
    read_again: int = 0  # the documents that the change could concern
    derived_again: int = 0  # those that were booked again, with no reading


class FolderStatus(Result):
    path: str
    state: Literal["online", "offline", "not_swept"]
    detail: str | None
    watched: bool
    files: int
    pending: int
    last_sweep: str | None


class IndexStatus(Result):
    folders: list[FolderStatus]
    documents: int
    counts: Counts
    seconds_left: int | None
    ocr_installed: bool
    rules_version: str
    rebuilt_at: str | None
    unreadable: list[Notice]
    next_cursor: str | None
    differences: list[Notice] | None
    journal_missing: int = 0  # decisions, registrations and closes that the journal has lost
    index: IndexState


class Forgotten(Result):
    folder: str
    removed: int


class Backup(Result):
    output_path: str


class Restored(Result):
    restored_from: str | None  # null if the journal was left as it was
    set_aside: str | None  # where the journal that was replaced now lies
    # These count decisions, undos, registrations, closes and reopenings alike.
    recovered: int
    carried_over: int  # made since the loss, and kept under new numbers
    missing: int  # seen by this home, and in neither file
    loss_accepted: bool


class Exported(Result):
    output_path: str
    rows: int
    by_status: dict[str, int]
    excluded_counts: dict[str, int]
    changes_since_close: int = 0  # a closed quarter is written as it was filed, without these
    ready: bool | None = None  # null unless the export is one taxpayer's books
    blockers: list[Blocker] = Field(default_factory=list)
    dismissed: list[Blocker] = Field(default_factory=list)
    # The rows that AEAT's validations would refuse: the first 50, and all by their code.
    warnings: list[Notice] = Field(default_factory=list)
    warning_counts: dict[str, int] = Field(default_factory=dict)
    index: IndexState
