"""Tickets that give no deduction, and what a full invoice for each would give."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.books.profile import Profile
from facturas.books.waiting import at_stake
from facturas.domain import rates, taxid
from facturas.domain.invoice import compact

CODES = ("no_buyer", "vat_not_itemised")
WORTH_ASKING = 200  # cents of IVA, from one seller in one month
SWAP_DAYS = 120  # within which an invoice for the same total is taken for the ticket's


class Tickets(NamedTuple):
    """One seller's in one month, which one invoice can replace (RD 1619/2012, art. 13)."""

    entries: list[Entry]
    gain: int

    @property
    def is_estimate(self) -> bool:
        return not all(entry.lines for entry in self.entries)


def worth_swapping(
    tickets: Iterable[Entry], invoices: Iterable[Entry], profiles: dict[int, Profile]
) -> tuple[list[Tickets], int]:
    """With how many other tickets would give too little."""
    wanted = {t.key: t for t in tickets if profiles[int(t.day[:4])].deducts and _gain(t) > 0}
    groups: dict[tuple[str, str], list[Entry]] = {}
    for ticket in _not_swapped(sorted(wanted.values(), key=lambda t: (t.day, t.key)), invoices):
        seller = ticket.counterparty or compact(ticket.name or "") or ticket.key
        groups.setdefault((seller, ticket.day[:7]), []).append(ticket)
    found = [Tickets(group, sum(map(_gain, group))) for group in groups.values()]
    small = sum(len(each.entries) for each in found if each.gain < WORTH_ASKING)
    return [each for each in found if each.gain >= WORTH_ASKING], small


def _gain(ticket: Entry) -> int:
    """Only Spanish IVA can be deducted, so IGIC and a foreign tax give nothing."""
    seller, day = ticket.counterparty, date.fromisoformat(ticket.day)
    if (ticket.total or 0) < 0 or ticket.conversion or (seller and taxid.country(seller) != "ES"):
        return 0
    if not ticket.lines:
        return ticket.deducted(at_stake(ticket))
    taxed = (line for line in ticket.lines if rates.in_force("IVA", line.rate or 0, day, day))
    return ticket.deducted(sum(line.vat for line in taxed))


def _not_swapped(tickets: Sequence[Entry], invoices: Iterable[Entry]) -> list[Entry]:
    """An invoice replaces the ticket that it names, one of its total, or a whole month's."""
    full = {e.key: e for e in invoices if e.code not in (*CODES, "not_an_invoice") and not e.listed}
    named = {*full, *(entry.refers for entry in full.values())}
    left: dict[str, list[Entry]] = {}
    for ticket in tickets:
        if ticket.key not in named:
            left.setdefault(ticket.counterparty, []).append(ticket)
    keys = {ticket.key for ticket in tickets}
    for invoice in sorted(full.values(), key=lambda e: (e.day, e.key)):
        own = left.get(invoice.counterparty) if invoice.counterparty else None
        if own and keys.isdisjoint((invoice.key, invoice.refers)):
            for ticket in _replaced_by(invoice, own):
                own.remove(ticket)
    return [ticket for own in left.values() for ticket in own]


def _replaced_by(invoice: Entry, tickets: Sequence[Entry]) -> list[Entry]:
    issued = date.fromisoformat(invoice.issue_date or invoice.day)
    near = [t for t in tickets if 0 <= (issued - date.fromisoformat(t.day)).days <= SWAP_DAYS]
    months: dict[str, list[Entry]] = {}
    for ticket in near:
        months.setdefault(ticket.day[:7], []).append(ticket)
    groups = [*([ticket] for ticket in reversed(near)), *months.values(), near]
    return next((g for g in groups if sum(t.total or 0 for t in g) == invoice.total), [])
