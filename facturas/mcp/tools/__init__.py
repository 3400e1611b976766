"""The tools, a module for each subject. Each docstring is what a model reads to choose and call it."""

import inspect
from typing import Any

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from facturas.inbox.api import Inbox
from facturas.mcp.tools.clients import ClientTools
from facturas.mcp.tools.deciding import DecidingTools
from facturas.mcp.tools.documents import DocumentTools
from facturas.mcp.tools.entries import EntryTools
from facturas.mcp.tools.exports import ExportTools
from facturas.mcp.tools.filing import FilingTools
from facturas.mcp.tools.income_tax import IncomeTaxTools
from facturas.mcp.tools.journal import JournalTools
from facturas.mcp.tools.missing import MissingTools
from facturas.mcp.tools.returns import ReturnTools
from facturas.mcp.tools.spending import SpendingTools

_GROUPS = (
    DocumentTools,
    ReturnTools,
    MissingTools,
    ClientTools,
    DecidingTools,
    ExportTools,
    FilingTools,
    IncomeTaxTools,
    SpendingTools,
    EntryTools,
    JournalTools,
)


def register(server: MCPServer[Any], inbox: Inbox, allow_decisions: bool) -> None:
    for group in (each(inbox) for each in _GROUPS):
        # A document may try to talk a model into deciding, so those tools are absent unless asked for.
        for name in group.offered(allow_decisions):
            tool = getattr(group, name)
            hints = ToolAnnotations(
                read_only_hint=name in group.READING,
                destructive_hint=False,
                idempotent_hint=name in group.READING,
                open_world_hint=False,
            )
            title = name.replace("_", " ").capitalize()
            server.add_tool(tool, title=title, description=inspect.getdoc(tool), annotations=hints)
