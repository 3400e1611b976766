"""Tools for what was spent and sold."""

from typing import Annotated, Literal

from pydantic import Field

from facturas.inbox.results.books import Direction
from facturas.inbox.results.documents import Recorded
from facturas.inbox.results.spending import Categories, Totals
from facturas.inbox.vocabulary import DEFAULT_LIMIT
from facturas.mcp.tools.arguments import Cursor, From, Limit, Month, Own, Quarter, To, Year
from facturas.mcp.tools.group import Tools


class SpendingTools(Tools):
    READING = ("totals", "categories")
    DECIDING = ("add_category",)

    def totals(
        self,
        own_tax_id: Own,
        by: Literal["party", "month", "category", "rate"] = "category",
        direction: Annotated[
            Direction, Field(description="Received is what was spent, issued what was sold.")
        ] = "received",
        quarter: Quarter = None,
        year: Year = None,
        month: Month = None,
        from_: From = None,
        to: To = None,
        party: Annotated[str, Field(description="Only this tax id, or part of a name.")] = "",
        category: Annotated[str, Field(description="Only this one, such as fuel; or none.")] = "",
        rate: Annotated[float | None, Field(description="Only this tax rate.")] = None,
        limit: Limit = DEFAULT_LIMIT,
        cursor: Cursor = None,
    ) -> Totals:
        """Sum what a taxpayer spent or sold in a period, beside the year before. Tickets count too.

        Use it for "what did I spend on fuel?". Report its notices, and what is excluded.
        """
        return self._inbox.totals(
            own_tax_id,
            by,
            direction=direction,
            quarter=quarter,
            year=year,
            month=month,
            from_=from_,
            to=to,
            party=party,
            category=category,
            rate=rate,
            limit=limit,
            cursor=cursor,
        )

    def categories(self) -> Categories:
        """List the categories of expense and income, each with its account and AEAT's code."""
        return self._inbox.categories()

    def add_category(
        self,
        name: str,
        account: Annotated[str, Field(description="Of the PGC's group 6 or 7, such as 629.")],
        code: Annotated[str | None, Field(description="AEAT's concept, such as G22.")] = None,
        asset_account: Annotated[str | None, Field(description="For a capital good.")] = None,
        why: Annotated[str, Field(description="The user's reason.")] = "",
    ) -> Recorded:
        """Add a category, or change one's account. Only when the user asks."""
        return self._inbox.add_category(
            name, account, code, asset_account=asset_account, why=why, who="mcp"
        )
