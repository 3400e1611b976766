"""What a bookkeeper decided, and a document as it stands with her decisions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from facturas.books.choices import Choices, Reach
from facturas.books.dismissals import Dismissal
from facturas.books.facts import Fact
from facturas.books.lessons import Lesson
from facturas.domain.findings import Finding
from facturas.domain.invoice import INVOICE_TYPES, Reading, Status

# An exclusion holds for every copy of an invoice, unless it is limited to:
#   path    the spare copy at this path, when the copy that counts has the same bytes
#   bytes   the spare copy with these bytes, wherever it lies
#   client  the books of the client on whose screen it was taken
Limit = Literal["", "path", "bytes", "client"]
MODEL = "mcp"  # who the journal says took a decision that came through a tool


@dataclass(frozen=True, slots=True)
class Decision:
    number: int
    at: str
    who: str
    why: str
    reach: Reach | Literal["period", "fact"]  # a dismissal and a fact have no document
    choices: Choices
    path: bytes
    part: str | None
    document: str
    # The invoice's key and figures as they were read, and as this decision left them.
    key: str
    figures: str
    key_after: str
    figures_after: str
    recipient: str = ""  # the invoice's, as it was read; empty unless it was a valid id
    supplier: str = ""  # for a supplier's default, which supplier
    taxpayer: str = ""  # for a default, the buyer; otherwise the client that she had in view
    undone: str = ""  # when and by whom; empty while it is in force
    limited_to: Limit = ""
    invoice_number: str = ""  # as this decision left it; release 1.0.0 stored none
    dismissal: Dismissal | None = None
    fact: Fact | None = None
    teaches: bool = False  # it was allowed to; none of release 1.0.0 was
    lesson: Lesson | None = None
    unprinted: str = ""  # the fields that a model gave and the page does not print


def is_unchecked(decision: Decision, on_its_document: Iterable[Decision]) -> bool:
    """Whether a value that the page does not print still rests on a model's word alone."""
    fields = set(decision.unprinted.split())
    for later in (d for d in on_its_document if d.number > decision.number):
        if later.who != MODEL and (later.choices.accept or later.choices.exclude):
            return False
        fields -= later.choices.fields.keys()
    return bool(fields)


def without_document(
    reach: Literal["period", "fact"], taxpayer: str, path: bytes, who: str, why: str
) -> Decision:
    return Decision(
        0, "", who, why, reach, Choices(), path, None, "", "", "", "", "", taxpayer=taxpayer
    )


@dataclass(frozen=True, slots=True)
class DecidedDocument:
    reading: Reading  # with the corrections
    choices: Choices = field(default_factory=Choices)
    applied: tuple[int, ...] = ()  # the numbers of the decisions in force on it
    outdated: tuple[int, ...] = ()  # taken on this invoice when it showed other figures
    excluded_by: frozenset[str] = frozenset()  # the clients who excluded it
    excluded_for: frozenset[str] = frozenset()  # and those who did so for their own books alone
    set_by: Mapping[str, int] = field(
        default_factory=dict, compare=False
    )  # each setting's decision
    lessons: tuple[int, ...] = ()  # the decisions on other documents whose lessons apply to it
    taught: Mapping[str, int] = field(default_factory=dict, compare=False)  # each field's lesson
    failures: list[Finding] = field(init=False, compare=False, repr=False)  # asked for often

    def __post_init__(self) -> None:
        object.__setattr__(self, "failures", [] if self.choices.accept else self.reading.failures)

    @property
    def status(self) -> Status:
        if self.reading.type not in INVOICE_TYPES or self.reading.problem:
            return self.reading.status
        return "needs_review" if self.failures else "ok"
