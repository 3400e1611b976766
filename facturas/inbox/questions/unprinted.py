"""Values that a model gave and the page does not print. They count, but a person should look."""

from collections.abc import Iterator

from facturas.books.flags import Flag
from facturas.domain.periods import Period
from facturas.inbox.access.workspace import View
from facturas.store import documents


def flags(view: View, taxpayer: str = "", period: Period | None = None) -> Iterator[Flag]:
    """Until a person decides on the document, or undoes the model's decision."""
    for decision in view.journal.unchecked_by_a_person():
        rows = documents.copies(view.db, view.scope, decision.document, decision.key_after)
        for row in [row for row in rows if decision.number in row.decisions][:1]:
            theirs = taxpayer in ("", decision.taxpayer, row.issuer_tax_id, row.recipient_tax_id)
            days = list(
                filter(None, (row.issue_date, row.operation_date, decision.choices.received))
            )
            if (
                period
                and days
                and not any(str(period.first) <= d <= str(period.last) for d in days)
            ):
                continue
            if theirs:
                values = ", ".join(decision.unprinted.split()), str(decision.number)
                yield Flag("not_printed", row.path, values, row.part, row.document)
