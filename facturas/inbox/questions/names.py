"""One name for each party, so that ledgers, exports and returns all spell it alike."""

from collections.abc import Collection, Iterable

from facturas.books.closing import ClosedQuarter
from facturas.books.entry import Entry
from facturas.books.namesakes import usual_name
from facturas.inbox.access.workspace import View
from facturas.store import parties


def known_names(view: View, taxpayer: str, tax_ids: Collection[str]) -> dict[str, str]:
    """The name that a person typed last, else the one on most of its invoices with this taxpayer."""
    if not tax_ids:
        return {}
    printed = parties.spellings(view.db, view.scope, taxpayer, tax_ids)
    names = {}
    for tax_id in tax_ids:
        client = view.clients.get(tax_id)
        if name := usual_name(printed.get(tax_id, []), client.name if client else ""):
            names[tax_id] = name
    return names


def with_known_names(
    view: View, taxpayer: str, entries: Iterable[Entry], closed: Iterable[ClosedQuarter] = ()
) -> list[Entry]:
    """The same entries, under their parties' known names. Those of `closed` stay as they were filed."""
    spans = [(str(each.quarter.first), str(each.quarter.period.last)) for each in closed]

    def is_open(entry: Entry) -> bool:
        return not any(first <= entry.day <= last for first, last in spans)

    listed = list(entries)
    names = known_names(view, taxpayer, {e.counterparty for e in listed if is_open(e)} - {""})
    return [
        entry._replace(name=name)
        if (name := names.get(entry.counterparty, entry.name)) != entry.name and is_open(entry)
        else entry
        for entry in listed
    ]
