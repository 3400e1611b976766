"""One name for each party, so that ledgers, exports and returns all spell it alike."""

from collections.abc import Collection, Iterable
from datetime import date

from facturas.books.closing import ClosedQuarter
from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.namesakes import usual_name
from facturas.domain.periods import ALL_TIME, Period
from facturas.inbox.access.workspace import View
from facturas.store import parties


def known_names(
    view: View, taxpayer: str, tax_ids: Collection[str], period: Period = ALL_TIME
) -> dict[str, str]:
    """The name that a person typed last, else the one on most of its invoices with this taxpayer.

    Invoices vote from two years before the period to the year after: a company may be renamed.
    """
    if not tax_ids:
        return {}
    years = Period(date(period.first.year - 2, 1, 1), date(period.last.year + 1, 12, 31))
    printed = parties.spellings(view.db, view.scope, taxpayer, tax_ids, years)
    names = {}
    for tax_id in tax_ids:
        client = view.clients.get(tax_id)
        if name := usual_name(printed.get(tax_id, []), client.name if client else ""):
            names[tax_id] = name
    return names | _typed_names(view, tax_ids)


def _typed_names(view: View, tax_ids: Collection[str]) -> dict[str, str]:
    """Each goes to the id that its document has today, which a later decision may have mended."""
    decisions = {decision.number: decision for decision in view.journal.naming_decisions()}
    aims = {number: (d.document, d.key_after) for number, d in decisions.items()}
    found = parties.decided_on(view.db, view.scope, aims, tax_ids) if aims else []
    names = {}
    for number, row in sorted(found, key=lambda pair: pair[0]):
        decision = decisions[number]
        for field, tax_id, name in (
            ("issuer_name", row.issuer_tax_id, row.issuer_name),
            ("recipient_name", row.recipient_tax_id, row.recipient_name),
        ):
            # A model's word is not enough to rename a party on its other invoices.
            typed = field not in decision.unprinted.split() and decision.choices.fields.get(field)
            if name and tax_id and tax_id in tax_ids and typed == name:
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
    tax_ids = {entry.counterparty for entry in listed if is_open(entry)} - {""}
    days = sorted(map(date.fromisoformat, {entry.day for entry in listed} - {BLANK, UNDATED}))
    names = known_names(view, taxpayer, tax_ids, Period(days[0], days[-1]) if days else ALL_TIME)
    return [
        entry._replace(name=name)
        if (name := names.get(entry.counterparty, entry.name)) != entry.name and is_open(entry)
        else entry
        for entry in listed
    ]
