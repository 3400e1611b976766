"""Documents that count elsewhere or nowhere, and may be owed to this period all the same."""

import os

from facturas.books import namesakes
from facturas.books.bearing import Bearing
from facturas.books.entry import Entry
from facturas.books.spans import SHEETS
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.paths import shown
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.causes import Cause, Trigger, some_files
from facturas.inbox.results.books import BlockerCode
from facturas.sources.formats import format_of
from facturas.store import documents, entries
from facturas.store.periods import books_of

_AFTER_CLOSE = "after_close"


def strays(account: Account, bears: Bearing) -> list[Cause]:
    could_hold = bears.could_hold or (lambda entry: True)
    late = [e for e in account.books.settled.left_out if e.code == _AFTER_CLOSE and could_hold(e)]
    misnamed = [
        Trigger(entry.document, entry.day, _name(entry))
        for entry in filter(could_hold, _probably_its_own(account))
    ]
    return [
        _naming_files("waiting", "misnamed", misnamed),
        _naming_files("waiting", "after_close", list(map(_late, late))),
        _naming_files("waiting", "after_last_close", _undeclared(account) if bears.deducts else []),
        _naming_files("unread", "typed_elsewhere", _typed_elsewhere(account)),
    ]


def _naming_files(code: BlockerCode, says: str, triggers: list[Trigger]) -> Cause:
    return Cause(code, says, len(triggers), lambda: triggers, some_files(triggers, len(triggers)))


def _name(entry: Entry) -> str:
    return entry.part or os.path.basename(shown(entry.path))


def _late(entry: Entry) -> Trigger:
    """Its id is not the document's, which may have been dismissed while it was only in doubt."""
    return Trigger(f"{_AFTER_CLOSE}:{entry.document}", entry.day, _name(entry))


def _undeclared(account: Account) -> list[Trigger]:
    """What turned up too late for the closed quarters that lead up to this open one."""
    view, taxpayer, own = account.view, account.taxpayer, Quarter.of(account.period.first)
    if not (days := entries.days_that_missed_a_close(view.db, view.scope, taxpayer)):
        return []
    closed = {each.quarter for each in view.journal.closed_quarters_of(taxpayer)}
    missed = set(map(Quarter.of_text, days))
    found, quarter = [], own.plus(-1)
    while own not in closed and quarter in closed:
        if quarter in missed:
            books = books_of(view.db, view.journal, view.scope, taxpayer, quarter.period)
            since = Period(quarter.first, own.plus(-1).period.last)
            answered = {id for _, d in view.journal.dismissals(taxpayer, since) for id in d.covers}
            late = (_late(e) for e in books.settled.left_out if e.code == _AFTER_CLOSE)
            found += [trigger for trigger in late if trigger.id not in answered]
        quarter = quarter.plus(-1)
    return found


def _typed_elsewhere(account: Account) -> list[Trigger]:
    """One quarter's totals say nothing of the others that an unread file may hold."""
    found = {}
    for entry, quarters in account.unplaced.typed_in():
        # A Word file that she typed in as a full invoice is that one invoice.
        may_hold_more = _name(entry).lower().endswith(SHEETS) or entry.type == "simplified_invoice"
        if may_hold_more and format_of(_name(entry)) in ("sheet", "unsupported"):
            # Typing it in again replaces what was typed, so earlier dismissals no longer hold.
            moved = f":{Quarter.of_text(entry.day)}" if " " in entry.decisions else ""
            parts = tuple(_overlap(quarter.period, account.period) for quarter in quarters)
            found[entry.document] = Trigger(entry.document + moved, "", _name(entry), parts)
    return list(found.values())


def _overlap(one: Period, other: Period) -> Period:
    return Period(max(one.first, other.first), min(one.last, other.last))


def _probably_its_own(account: Account) -> list[Entry]:
    """The misfiled invoices in which one party looks like the client, as entries of that party."""
    view, found = account.view, {}
    for entry in account.books.misfiled:
        if entry.code == "excluded" or not (client := view.clients.get(account.taxpayer)):
            continue
        row = documents.at(view.db, entry.place)
        assert row, "an entry is stored with its document"
        seller = row.issuer_tax_id, row.issuer_name
        buyer = row.recipient_tax_id, row.recipient_name
        for (tax_id, name), (other, _), is_sale in ((seller, buyer, True), (buyer, seller, False)):
            mistyped = tax_id not in view.clients and namesakes.one_slip_apart(
                tax_id, client.tax_id
            )
            if mistyped or namesakes.same_name(name, client.name):
                found[entry.document] = entry._replace(
                    side="issued" if is_sale else "received", counterparty=other or ""
                )
    return list(found.values())
