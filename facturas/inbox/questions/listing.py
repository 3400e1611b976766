"""A folder's documents, as rows."""

from typing import Any, get_args

from facturas.books.posting import findings_in
from facturas.domain.errors import UsageError
from facturas.domain.invoice import Status
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.results import euros
from facturas.inbox.results.documents import Counts, DocumentRow, Scan
from facturas.inbox.wording import Wording
from facturas.store import documents, tally
from facturas.store.documents import START, StoredDocument

STATUSES = (*get_args(Status), "unsupported")


def failed_checks(row: StoredDocument, wording: Wording) -> list[str]:
    """Past the first few only their ids, so that a page of rows stays short."""
    found = findings_in(row.findings) if row.findings else []
    return [f"{f.id}: {wording.finding(f) if n < 4 else '...'}" for n, f in enumerate(found)]


def row_fields(row: StoredDocument, wording: Wording) -> dict[str, Any]:
    return {
        "path": shown(row.path),
        "part": row.part,
        "id": row.document,
        "type": row.type,
        "confidence": row.confidence,
        "status": row.status,
        "invoice_number": row.number,
        "issue_date": row.issue_date,
        "issuer_tax_id": row.issuer_tax_id,
        "recipient_tax_id": row.recipient_tax_id,
        "base_amount": euros(row.base),
        "vat_total": euros(row.vat),
        "irpf_amount": euros(row.irpf),
        "total": euros(row.total),
        "failed_checks": failed_checks(row, wording),
        "source": row.origin,
        "decisions": list(row.decisions),
    }


def counts_of(view: View) -> Counts:
    by_status = tally.counts(view.db, view.scope, "status:")
    unsupported = by_status.pop("unsupported", 0)
    return Counts(
        by_status=dict(by_status),
        by_type=dict(tally.counts(view.db, view.scope, "type:")),
        unsupported=unsupported,
    )


def page_of_rows(view: View, pager: Pager, status: str | None) -> list[StoredDocument]:
    after = pager.after("documents", START)
    rows = documents.listed(view.db, view.scope, after, status) if after else iter(())
    return pager.take("documents", rows, lambda row: row.place)


def scan(view: View, pager: Pager, status: str | None) -> Scan:
    if status not in (None, *STATUSES):
        raise UsageError(
            "{status!r} is not a status. Use one of: {statuses}.",
            status=status,
            statuses=", ".join(STATUSES),
        )
    counts = counts_of(view)
    matching = counts.by_status | {"unsupported": counts.unsupported}
    return Scan(
        folder=shown(
            next(
                (f for f in view.workspace.folders if f in view.scope.folders),
                view.scope.folders[0],
            )
        ),
        total_documents=matching.get(status, 0) if status else sum(counts.by_status.values()),
        documents=[
            DocumentRow(**row_fields(row, view.wording))
            for row in page_of_rows(view, pager, status)
        ],
        next_cursor=pager.next_cursor,
        counts=counts,
        index=view.state(),
    )
