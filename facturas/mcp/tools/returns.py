"""Tools for summaries and returns."""

from typing import Annotated

from pydantic import Field

from facturas.inbox.results.books import TaxReturn, VatSummary
from facturas.inbox.results.closes import Closes
from facturas.inbox.vocabulary import (
    DEFAULT_LIMIT,
)
from facturas.mcp.tools.arguments import (
    YEARLY,
    Concise,
    Cursor,
    Folder,
    FormName,
    From,
    Limit,
    Month,
    Own,
    Quarter,
    Recursive,
    Show,
    To,
    Year,
)
from facturas.mcp.tools.group import Tools

_OF_PARTIES = ("347", "190", "180")


class ReturnTools(Tools):
    READING = ("vat_summary", "tax_return", "list_closes")

    def vat_summary(
        self,
        own_tax_id: Own,
        quarter: Quarter = None,
        from_: From = None,
        to: To = None,
        folder: Folder = None,
        recursive: Recursive = True,
        limit: Limit = DEFAULT_LIMIT,
        cursor: Cursor = None,
        show: Show = None,
        month: Month = None,
        response_format: Concise = "detailed",
    ) -> VatSummary:
        """Sum a taxpayer's IVA for a quarter, a month, or from one day to another.

        Start with response_format concise, which is far shorter.
        A positive net_vat is to pay. Totals cover all pages. Report what is excluded too.
        If ready is false, tell the user the blockers before any figure.
        """
        return self._inbox.vat_summary(
            own_tax_id,
            quarter,
            from_,
            to,
            folder,
            recursive,
            limit,
            cursor,
            show,
            month=month,
            response_format=response_format,
        )

    def tax_return(
        self,
        form: Annotated[FormName, Field(description=f"The modelo. {YEARLY} take a year.")],
        own_tax_id: Own,
        quarter: Quarter = None,
        year: Year = None,
        box: Annotated[
            str | None, Field(description="List only the documents behind this box or row id.")
        ] = None,
        folder: Folder = None,
        limit: Limit = DEFAULT_LIMIT,
        cursor: Cursor = None,
        show: Show = None,
        month: Month = None,
        response_format: Concise | None = None,
    ) -> TaxReturn:
        """Draft a tax return: its labelled boxes or its rows, its assumptions and what was left out.

        Start with response_format concise, which is far shorter; `box` then lists one's documents.
        If ready is false, tell the user the blockers before any figure.
        """
        # A list of parties has a year of documents behind it. The cursor leads to the rest.
        lists_parties = str(form) in _OF_PARTIES and not box and limit == DEFAULT_LIMIT
        response_format = response_format or ("brief" if lists_parties else "detailed")
        return self._inbox.tax_return(
            form,
            own_tax_id,
            quarter,
            year,
            box,
            folder,
            limit,
            cursor,
            show,
            month=month,
            response_format=response_format,
        )

    def list_closes(
        self, own_tax_id: Own, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
    ) -> Closes:
        """List a taxpayer's closed quarters with their boxes as filed, and those that were reopened."""
        return self._inbox.list_closes(own_tax_id, limit, cursor)
