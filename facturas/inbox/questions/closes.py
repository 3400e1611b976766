"""Every close of a taxpayer, with those that were reopened."""

from facturas.books.closing import ClosedQuarter
from facturas.books.returns.forms import FORMS
from facturas.books.totals import totals_of
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.workspace import View
from facturas.inbox.results.closes import CloseRecord, Closes
from facturas.store.filed import closes_in_view
from facturas.store.journal import AFTER_ALL_DECISIONS


def visible_closes(view: View, taxpayer: str) -> list[ClosedQuarter]:
    """With no folder named, that is all of them."""
    closes = view.journal.every_close_of(taxpayer)
    if view.workspace.unrestricted:
        return closes
    return closes_in_view(view.db, view.journal, view.scope, closes)


def list_closes(view: View, pager: Pager, taxpayer: str) -> Closes:
    """The last one made comes first."""
    page = pager.pick(
        "closes", visible_closes(view, taxpayer), lambda c: (-c.number,), (-AFTER_ALL_DECISIONS,)
    )
    return Closes(
        own_tax_id=taxpayer,
        closes=[_record(view, closed) for closed in page],
        next_cursor=pager.next_cursor,
    )


def _record(view: View, closed: ClosedQuarter) -> CloseRecord:
    entries = view.journal.frozen_entries(closed.number)
    drafts = {name: view.journal.filed_draft(closed.number, name) for name in FORMS}
    adjustment = iva.boxes.get("44", 0) if (iva := drafts["303"]) else 0
    return CloseRecord(
        quarter=str(closed.quarter),
        state="reopened" if closed.reopened else "closed",
        at=closed.at,
        who=closed.who,
        reopened=closed.reopened or None,
        net_vat=(totals_of(entries).net - adjustment) / 100,
        documents=len(entries),
        boxes={
            name: draft.counts | {box: cents / 100 for box, cents in draft.boxes.items()}
            for name, draft in drafts.items()
            if draft
        },
    )
