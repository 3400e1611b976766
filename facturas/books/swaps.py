"""Purchase tickets that a full invoice has replaced (RF 15.6), whether or not it names them."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.books.originals import keys_referred

CODES = ("no_buyer", "vat_not_itemised")  # of a ticket that gives no deduction
SWAP_DAYS = 120  # within which an invoice for the same total may be the ticket's
REPLACED = "replaced"  # the code of a ticket that adds nothing to what was spent
MAYBE_REPLACED = "maybe_replaced"  # the note of one that still does


class Swap(NamedTuple):
    ticket: Entry
    invoice: Entry
    is_sure: bool


def swaps_among(tickets: Iterable[Entry], invoices: Iterable[Entry]) -> list[Swap]:
    """An invoice replaces the ticket that it names, one of its total, or a whole month's.

    The same total on another day proves nothing: fuel is often bought for round amounts.
    """
    by_key = {ticket.key: ticket for ticket in sorted(tickets, key=lambda t: (t.day, t.key))}
    full = {e.key: e for e in invoices if e.code not in (*CODES, "not_an_invoice") and not e.listed}
    found, unnamed = dict[str, Swap](), list[Entry]()
    for invoice in sorted(full.values(), key=lambda e: (e.day, e.key)):
        keys = invoice.key, *(() if invoice.is_correction else keys_referred(invoice))
        if key := next((key for key in keys if key in by_key), None):
            found[key] = Swap(by_key[key], invoice, True)
        elif invoice.counterparty:
            unnamed.append(invoice)
    left: dict[str, list[Entry]] = {}
    for key, ticket in by_key.items():
        if key not in found:
            left.setdefault(ticket.counterparty, []).append(ticket)
    used = set()
    for is_sure, replaced_by in ((True, _surely_replaced_by), (False, _with_its_total)):
        for invoice in unnamed:
            own = left.get(invoice.counterparty, [])
            for ticket in replaced_by(invoice, own) if own and invoice.key not in used else ():
                # One that names a ticket which is not here may still be of another.
                found[ticket.key] = Swap(ticket, invoice, is_sure and not invoice.refers)
                used.add(invoice.key)
                own.remove(ticket)
    return list(found.values())


def _before(invoice: Entry, tickets: Sequence[Entry]) -> list[Entry]:
    last = invoice.issue_date or invoice.day
    first = str(date.fromisoformat(last) - timedelta(SWAP_DAYS))
    return [ticket for ticket in tickets if first <= (ticket.issue_date or ticket.day) <= last]


def _surely_replaced_by(invoice: Entry, tickets: Sequence[Entry]) -> list[Entry]:
    """One of its own day and total, or several that add up to it and are not all alike."""
    near = _before(invoice, tickets)
    same_day = [[t] for t in near if t.issue_date in (invoice.issue_date, invoice.operation_date)]
    unlike = [group for group in _runs(near) if len({t.total for t in group}) > 1]
    return _first_that_adds_up(invoice, [*same_day, *unlike])


def _with_its_total(invoice: Entry, tickets: Sequence[Entry]) -> list[Entry]:
    near = _before(invoice, tickets)
    alike = [[ticket] for ticket in reversed(near) if (ticket.total or 0) == invoice.total]
    return _first_that_adds_up(invoice, [*alike, *_runs(near)])


def _runs(tickets: list[Entry]) -> list[list[Entry]]:
    months: dict[str, list[Entry]] = {}
    for ticket in tickets:
        months.setdefault(ticket.day[:7], []).append(ticket)
    return [*months.values(), tickets]


def _first_that_adds_up(invoice: Entry, groups: Iterable[list[Entry]]) -> list[Entry]:
    for group in groups:
        if sum([ticket.total or 0 for ticket in group]) == invoice.total:
            return group
    return []


def marked(left_out: Iterable[Entry], swaps: Iterable[Swap]) -> list[Entry]:
    by_key = {swap.ticket.key: swap for swap in swaps}

    def mark(entry: Entry) -> Entry:
        if not (swap := by_key.get(entry.key)) or entry.code not in CODES:
            return entry
        return entry._replace(code=REPLACED) if swap.is_sure else entry.noting(MAYBE_REPLACED)

    return list(map(mark, left_out))
