"""Tickets that give no deduction, and what a full invoice for each would give."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.books.profile import Profile
from facturas.books.swaps import swaps_among
from facturas.books.waiting import at_stake
from facturas.domain import rates, taxid
from facturas.domain.invoice import compact

WORTH_ASKING = 200  # cents of IVA, from one seller in one month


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
    for swap in swaps_among(wanted.values(), invoices):
        del wanted[swap.ticket.key]
    for ticket in sorted(wanted.values(), key=lambda t: (t.day, t.key)):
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
