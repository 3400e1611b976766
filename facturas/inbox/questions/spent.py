"""What was spent and sold in a period. Totals, income tax and the accounting exports start here."""

from collections.abc import Iterator
from dataclasses import dataclass

from facturas.books.entered import is_entered
from facturas.books.entry import Entry
from facturas.books.handover.marks import key_of
from facturas.books.kept import FILE_GONE, not_superseded
from facturas.books.repeated_costs import Pair, marked, pairs_among
from facturas.books.settle import Settled
from facturas.books.spending import why_not_summed
from facturas.domain.periods import Period
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.selections import files_gone
from facturas.store import costs
from facturas.store.periods import Books, as_filed
from facturas.store.spending import booked_in_later_years, like_their_originals, with_swaps


@dataclass(frozen=True, slots=True)
class Spending:
    counted: list[Entry]  # one that modelo 303 has no place for keeps its code
    left_out: list[Entry]
    pairs: list[Pair]  # entered costs with their invoices. One of the two may be of another period


def as_of_today(view: View, taxpayer: str, period: Period, today: Books) -> tuple[Settled, Books]:
    """Today's documents, with those that are gone since a close and those whose IVA counts in a
    later year. And the same books as they were filed.
    """
    where = view.db, view.journal, view.scope
    filed = as_filed(*where, period, today)
    late = booked_in_later_years(*where, taxpayer, period)
    gone = [entry.noting(FILE_GONE) for entry in _gone(view, filed, today.settled)]
    found = Settled(
        [*today.settled.counted, *late.counted, *(entry for entry in gone if not entry.code)],
        [*today.settled.left_out, *late.left_out, *(entry for entry in gone if entry.code)],
        late.copies | today.settled.copies,
    )
    return found, filed


def _gone(view: View, filed: Books, today: Settled) -> Iterator[Entry]:
    """An entry that was undone, or a row that was mended, is no lost file."""
    invoices = [entry for entry in files_gone(view, filed, today) if not entry.code]
    undone = {  # by the path that was filed, since one that is out of scope is not named
        entry.document
        for closed in (filed.closed_quarters if invoices else ())
        for entry in view.journal.frozen_entries(closed.number)
        if is_entered(entry.path)
    }
    yield from (entry for entry in invoices if not entry.listed and entry.document not in undone)
    rows = (entry for entry in invoices if entry.listed and entry.document not in undone)
    yield from not_superseded(rows, (c.entry for c in filed.changes if c.kind == "added"))
    yield from (c.entry for c in filed.changes if c.kind == "removed" and c.entry.code)


def spending_of(
    view: View, taxpayer: str, period: Period, found: Settled, by_claim: bool = False
) -> Spending:
    """What stands of the period's documents, deducted or not, and its entered costs.

    With `by_claim`, as for income tax, a ticket is an expense only if a person has said so.
    """

    def is_unclaimed(entry: Entry) -> bool:
        return by_claim and entry.code == "no_buyer" and not entry.irpf_share

    counted, left_out = list(found.counted), []
    days = str(period.first), str(period.last)
    keys = set(map(key_of, counted)) if found.left_out else set()
    for entry in with_swaps(view.db, view.scope, taxpayer, period, found.left_out):
        if code := why_not_summed(entry):
            # The doubts of a ticket do not matter until it is claimed.
            left_out.append(entry if is_unclaimed(entry) else entry._replace(code=code))
        elif not days[0] <= entry.day <= days[1]:
            left_out.append(entry)
        elif key_of(entry) in keys:
            left_out.append(entry._replace(code="duplicate"))
        else:
            keys.add(key_of(entry))
            counted.append(entry)
    counted = like_their_originals(view.db, view.journal, view.scope, counted)
    own, others, invoices = costs.to_compare(
        view.db, view.journal, view.scope, taxpayer, period, counted
    )
    pairs = pairs_among([*own, *others], (e for e in invoices if not is_unclaimed(e)))
    for cost in marked(own, pairs):
        (left_out if cost.code else counted).append(cost)
    return Spending(counted, left_out, pairs)
