"""Results about a taxpayer's books."""

from typing import Literal

from pydantic import Field

from facturas.inbox.results import IndexState, Notice, Result

Direction = Literal["issued", "received"]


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


class Accounted(Result):
    """What every total comes with."""

    own_tax_id: str
    period: Dates
    excluded: list[Notice]
    excluded_counts: dict[str, int]
    assumptions: list[Assumption]
    closed: bool
    changes_since_close: list[ChangeSinceClose]
    changes_effect: float
    next_cursor: str | None
    disclaimer: str
    index: IndexState


class VatSummary(Accounted):
    repercutido: Side
    soportado: Side
    net_vat: float
    included: list[Included]
    out_of_period: int
    misfiled: int = Field(description="In this client's folders, but naming only other parties.")
    not_invoices: int


class ReturnRow(Result):
    id: str
    key: str | None
    tax_id: str | None
    name: str | None
    amount: float
    parts: dict[str, float]


class Share(Included):
    boxes: dict[str, float]


class TaxReturn(Accounted):
    form: str
    boxes: dict[str, int | float]
    rows: list[ReturnRow]
    documents: list[Share]


class QueueItem(Notice):
    invoice_number: str | None
    issue_date: str | None
    party: str | None
    total: float | None
    vat_at_stake: float


class ReviewQueue(Result):
    total: int
    documents: list[QueueItem]
    flags: list[Notice]
    next_cursor: str | None
    index: IndexState


class ClientRecord(Result):
    tax_id: str
    name: str
    activity: str | None
    folders: list[str]


class ClientRow(ClientRecord):
    net_vat: float
    documents: int
    to_review: int
    vat_at_stake: float
    flags: dict[str, int]
    closed: bool
    changes_since_close: int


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
    next_cursor: str | None
    index: IndexState
