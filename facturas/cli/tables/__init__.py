"""Each result as tables for a person."""

from collections.abc import Callable
from typing import Any

from facturas.cli.tables import books, clients, closes, decisions, documents, parts, upkeep
from facturas.inbox.results import Result
from facturas.inbox.results.books import ClientRecord, Overview, ReviewQueue, TaxReturn, VatSummary
from facturas.inbox.results.closes import Closes
from facturas.inbox.results.documents import (
    Decisions,
    Extraction,
    Hits,
    Recorded,
    Scan,
    TaxIdVerdict,
)
from facturas.inbox.results.upkeep import (
    Backup,
    Exported,
    Forgotten,
    Indexed,
    IndexStatus,
    Reindexed,
    Restored,
)

_SHOWN_BY: dict[type[Result], Callable[[Any], None]] = {
    Scan: documents.show_scan,
    Hits: documents.show_hits,
    Extraction: documents.show_extraction,
    TaxIdVerdict: documents.show_verdict,
    Decisions: decisions.show_decisions,
    Recorded: decisions.show_recorded,
    VatSummary: books.show_summary,
    TaxReturn: books.show_tax_return,
    ReviewQueue: clients.show_queue,
    Overview: clients.show_overview,
    ClientRecord: parts.show_fields,
    Indexed: upkeep.show_indexed,
    Reindexed: upkeep.show_reindexed,
    IndexStatus: upkeep.show_status,
    Exported: upkeep.show_exported,
    Forgotten: parts.show_fields,
    Backup: parts.show_fields,
    Restored: upkeep.show_restored,
    Closes: closes.show_closes,
}


def show(result: Result) -> None:
    _SHOWN_BY[type(result)](result)
