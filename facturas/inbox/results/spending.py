"""Results about what was spent and sold."""

from pydantic import Field

from facturas.books.spending import Grouping
from facturas.inbox.results import IndexState, Notice, Result
from facturas.inbox.results.books import Dates, Direction


class Amounts(Result):
    documents: int
    base_amount: float
    vat_amount: float
    surcharge_amount: float
    total: float = Field(description="Base, tax and recargo, before any withholding.")


class Group(Amounts):
    key: str
    name: str
    proposed: int = Field(description="Documents whose category no person has confirmed.")
    previous_total: float = Field(description="In the same period of the year before.")


class Previous(Amounts):
    period: Dates
    left_out: int


class Totals(Amounts):
    own_tax_id: str
    period: Dates
    by: Grouping
    direction: Direction
    groups: list[Group]
    total_groups: int
    previous: Previous
    excluded: list[Notice]
    excluded_counts: dict[str, int]
    notices: list[str]
    next_cursor: str | None
    index: IndexState


class CategoryRecord(Result):
    name: str
    label: str
    direction: Direction
    account: str
    asset_account: str | None = Field(description="The account if it is a capital good.")
    code: str = Field(description="AEAT's concept in the ledgers for IRPF.")
    own: bool = Field(description="The user added or changed it.")


class Categories(Result):
    categories: list[CategoryRecord]
