"""The tool for what a client has not sent."""

from facturas.inbox.results.missing import Missing
from facturas.inbox.vocabulary import DEFAULT_LIMIT
from facturas.mcp.tools.arguments import Cursor, Folder, From, Limit, Month, Own, Quarter, To, Year
from facturas.mcp.tools.group import Tools


class MissingTools(Tools):
    READING = ("missing",)

    def missing(
        self,
        own_tax_id: Own,
        quarter: Quarter = None,
        year: Year = None,
        month: Month = None,
        from_: From = None,
        to: To = None,
        folder: Folder = None,
        limit: Limit = DEFAULT_LIMIT,
        cursor: Cursor = None,
    ) -> Missing:
        """List what a client has not sent for one period, with a message in Spanish that asks for it.

        It finds absent invoices and sales, unread files, tickets to swap and unexplained bank debits.
        Tell the user the notes, and show the message for them to send. This tool sends nothing.
        """
        return self._inbox.missing(
            own_tax_id,
            quarter,
            year=year,
            month=month,
            from_=from_,
            to=to,
            folder=folder,
            limit=limit,
            cursor=cursor,
        )
