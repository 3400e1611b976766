"""Results about a taxpayer's books."""

from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from facturas.inbox.results import IndexState, Notice, Result

Direction = Literal["issued", "received"]
Outcome = Literal["pay", "nil", "carry", "refund"]
BlockerCode = Literal["incomplete", "waiting", "unread", "no_sales", "scheme", "journal", "data"]


class Blocker(Result):
    code: BlockerCode
    count: int
    detail: str = Field(description="What is wrong, and what to do.")
    # For the page, which links to where each is mended: a message's key, and its values.
    subjects: SkipJsonSchema[list[tuple[str, tuple[int | str, ...]]]] = Field([], exclude=True)
    dismissable: SkipJsonSchema[bool] = Field(False, exclude=True)


class Readied(Result):
    ready: bool = Field(description="False if there is a blocker. Do not file the figures then.")
    blockers: list[Blocker]
    dismissed: list[Blocker] = Field(description="Those that a person set aside for the period.")


class Dates(Result):
    from_: str = Field(alias="from")
    to: str


class RateTotal(Result):
    rate: float | None
    base_amount: float
    vat_amount: float


class Side(Result):
    documents: int
    base_amount: float
    vat_amount: float
    surcharge_amount: float
    irpf_amount: float
    by_rate: list[RateTotal]


class Included(Result):
    path: str
    part: str | None
    id: str
    direction: Direction
    invoice_number: str | None
    issue_date: str | None
    counterparty: str | None
    total: float | None
    vat_amount: float
    notes: list[str]
    decisions: list[int]
    other_sources: list[str]


class Assumption(Result):
    code: str
    documents: int
    detail: str


class ChangeSinceClose(Notice):
    invoice_number: str | None
    effect: float


class Accounted(Readied):
    """What every total comes with."""

    own_tax_id: str
    period: Dates
    excluded: list[Notice]
    excluded_counts: dict[str, int]
    out_of_period: int
    misfiled: int = Field(description="In this client's folders, but naming only other parties.")
    not_invoices: int = Field(description="This taxpayer's other papers, of the period or undated.")
    listed: list[Notice] = Field(description="The documents behind the count that `show` names.")
    assumptions: list[Assumption]
    closed: bool = Field(description="Whether these are the figures that a close froze.")
    changes_since_close: list[ChangeSinceClose]
    changes_effect: float
    omitted: list[str] = Field(
        default_factory=list, description="Lists left empty by `concise`. Their counts are whole."
    )
    next_cursor: str | None
    disclaimer: str
    index: IndexState


class VatSummary(Accounted):
    repercutido: Side
    soportado: Side
    net_vat: float
    prorrata_adjustment: float = Field(0, description="Box 44, which net_vat has deducted too.")
    included: list[Included]


class ReturnRow(Result):
    id: str
    key: str | None
    tax_id: str | None
    name: str | None
    amount: float
    parts: dict[str, float]
    details: dict[str, str]


class ReturnDifference(Result):
    period: str
    box: str = Field(description="Of that period's return.")
    amount: float = Field(description="What the documents give, less what was filed.")
    code: str
    reason: str
    path: str | None
    part: str | None
    invoice_number: str | None


class Share(Included):
    boxes: dict[str, float]


class TaxReturn(Accounted):
    form: str
    outcome: Outcome | None = Field(description="Of a 303: what becomes of box 71.")
    box: str | None = Field(description="The box or row whose documents alone are listed.")
    boxes: dict[str, int | float]
    labels: dict[str, str] = Field(description="What each box is.")
    rows: list[ReturnRow]
    differences: list[ReturnDifference] = Field(description="From the year's filed returns.")
    documents: list[Share]
    not_on_form: int = Field(description="The period's documents that this form is not about.")


class QueueItem(Notice):
    invoice_number: str | None
    issue_date: str | None
    party: str | None
    total: float | None
    vat_at_stake: float
    group: str | None = None  # shared by the documents that one decision would settle


class QueueGroup(Result):
    id: str
    documents: int
    vat_at_stake: float
    party: str | None
    path: str  # of the one to decide first
    part: str | None


class ReviewQueue(Result):
    total: int
    documents: list[QueueItem]
    groups: list[QueueGroup] = Field(default_factory=list)  # those on this page, of two or more
    flags: list[Notice]
    next_cursor: str | None
    index: IndexState


class ClientRecord(Result):
    tax_id: str
    name: str
    activity: str | None
    folders: list[str]


class FormDue(Result):
    form: str
    period: str = Field(description="Such as 2026-Q3, 2026-07 or 2026.")
    due: str = Field(description="The last day to file it. See `due_dates`.")
    filed: bool = Field(
        description="Whether a close stored it whole, or its figures were recorded as filed."
    )


class ClientRow(Readied, ClientRecord):
    net_vat: float
    documents: int
    to_review: int
    vat_at_stake: float
    flags: dict[str, int]
    closed: bool
    changes_since_close: int
    scheme: str = "general"
    forms: list[FormDue] = Field(default=[], description="Those that it owes for the quarter.")


class Suggestion(Result):
    tax_id: str
    name: str | None
    documents: int


class Overview(Result):
    quarter: str
    total_clients: int
    clients: list[ClientRow]
    unassigned: int
    suggestions: list[Suggestion]
    ready_covers: str = Field(default="", description="What a row's `ready` does not tell.")
    due_dates: str = Field(
        default="", description="What the due dates allow for, and what they do not."
    )
    next_cursor: str | None
    index: IndexState
