"""Results about closed quarters."""

from typing import Literal

from pydantic import Field

from facturas.inbox.results import Result


class CloseRecord(Result):
    quarter: str
    state: Literal["closed", "reopened"]
    at: str
    who: str
    reopened: str | None = Field(description="When and by whom.")
    net_vat: float
    documents: int
    boxes: dict[str, dict[str, int | float]] = Field(
        description="By form, as filed. Empty for a quarter closed by release 1.0.0."
    )


class Closes(Result):
    own_tax_id: str
    closes: list[CloseRecord]
    next_cursor: str | None
