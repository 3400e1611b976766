"""Results about a sole trader's income tax."""

from pydantic import Field

from facturas.inbox.results.upkeep import Exported


class UnifiedLedger(Exported):
    """Its sums are in euros."""

    income: float = Field(description="Box 01 of modelo 130.")
    expenses: float = Field(description="Box 02, but for the simplified method's allowance.")
    withheld: float = Field(description="Box 06.")
    notices: list[str] = Field(description="Where it differs from a return, and what it lacks.")
