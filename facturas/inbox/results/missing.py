"""What a client has not sent."""

from typing import Literal

from pydantic import Field

from facturas.inbox.results import IndexState, Result
from facturas.inbox.results.books import Dates

MissingCode = Literal[
    "regular_supplier",
    "numbering_gap",
    "unread",
    "no_customs",
    "ticket",
    "listed_only",
    "bank_debit",
    "no_sales",
]


class MissingItem(Result):
    code: MissingCode
    party: str | None = Field(description="The other party's tax id, if it is known.")
    month: str | None = Field(description="Such as 2026-08. Null if it is of no one month.")
    detail: str
    name: str | None = Field(description="The other party's.")
    amount: float | None = Field(description="Of the debit, the invoice or the tickets.")
    vat_amount: float | None = Field(description="What invoices for the tickets would deduct.")
    path: str | None = Field(description="The file that shows it.")
    part: str | None


class MissingNote(Result):
    code: str
    detail: str


class Missing(Result):
    own_tax_id: str
    period: Dates
    total_items: int
    counts: dict[str, int] = Field(description="By code, over all pages.")
    items: list[MissingItem]
    notes: list[MissingNote] = Field(description="What was not checked, or not asked for, and why.")
    next_cursor: str | None
    index: IndexState
    message: str = Field(description="In Spanish, for the user to send. Nothing has been sent.")
