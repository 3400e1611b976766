"""Tools about the clients of the office."""

from facturas.inbox.results.books import Overview
from facturas.inbox.vocabulary import (
    DEFAULT_LIMIT,
)
from facturas.mcp.tools.arguments import Cursor, Limit, Quarter
from facturas.mcp.tools.group import Tools


class ClientTools(Tools):
    READING = ("clients_overview",)

    def clients_overview(
        self, quarter: Quarter = None, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
    ) -> Overview:
        """Give each registered client's result, documents to review and IVA at stake for a quarter."""
        return self._inbox.clients_overview(quarter, limit, cursor)
