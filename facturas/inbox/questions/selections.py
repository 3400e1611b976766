"""The entries that each kind of form is drafted from, with the books that they come out of."""

from collections.abc import Callable

from facturas.books.cash_basis import UNPAID, is_by_its_buyer
from facturas.books.closing import Change
from facturas.books.entry import OUTSIDE_IVA, Entry
from facturas.books.returns.forms import Selection
from facturas.books.settle import Settled
from facturas.domain.periods import Period
from facturas.inbox.access.workspace import View
from facturas.store import documents, entries
from facturas.store.cash_basis import paid_outside
from facturas.store.periods import Books, books_of, live_books, live_withheld


def _counted(view: View, taxpayer: str, period: Period) -> tuple[Books, list[Entry]]:
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    return books, books.settled.counted


def _sound(view: View, taxpayer: str, period: Period) -> tuple[Books, list[Entry]]:
    """A close freezes a quarter's IVA. A yearly return comes later, from all that is known by then."""
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    today = books.settled
    if books.closed_quarters:
        today = live_books(view.db, view.journal, view.scope, taxpayer, period).settled
    sound = today.sound + files_gone(view, books, today)
    unpaid = [entry for entry in today.left_out if entry.code == UNPAID and entry.issue_date]
    ordinary = {entry.place for entry in unpaid if is_by_its_buyer(entry)}  # no payment matters
    books.settled.left_out = [
        e for e in today.left_out if e.code not in OUTSIDE_IVA and e.place not in ordinary
    ]
    sound += unpaid
    return books, sound + paid_outside(view.db, view.scope, taxpayer, period)


def files_gone(view: View, filed: Books, today: Settled) -> list[Entry]:
    """The invoices of closed quarters that are no longer in any file."""
    there = {entry.key for entry in today.left_out}
    return [
        change.entry
        for change in filed.changes
        if change.kind == "removed"
        and change.entry.code != "no_buyer"
        and change.entry.key not in there
        and not documents.copies(view.db, view.scope, change.entry.document)
    ]


def _withheld(view: View, taxpayer: str, period: Period) -> tuple[Books, list[Entry]]:
    """Withholding goes by the day of payment, whichever quarter the IVA falls in."""
    settled = live_withheld(view.db, view.scope, taxpayer, period)
    places = {entry.place for entry in (*settled.counted, *settled.left_out)}
    settled.counted = [
        entry.noting("late_withholding") if entry.has("late") else entry
        for entry in settled.sound
        if entry.irpf or entry.irpf_base
    ]
    # A purchase in doubt may hold a withholding that was not read.
    doubtful = [
        entry
        for entry in entries.in_period(view.db, view.scope, taxpayer, period)
        if entry.side == "received"
        and entry.code == "needs_review"
        and entry.place not in places
        and not entry.irpf
    ]
    settled.left_out = [
        entry for entry in settled.left_out if entry.code not in OUTSIDE_IVA
    ] + doubtful
    if not view.journal.closed_quarters_of(taxpayer):
        return Books(settled, []), settled.counted
    filed = books_of(view.db, view.journal, view.scope, taxpayer, period)
    changes = [
        Change("removed", entry, -entry.irpf)
        for entry in files_gone(view, filed, settled)
        if entry.irpf and str(period.first) <= (entry.withheld_on or "") <= str(period.last)
    ]
    return Books(settled, [], changes=changes), settled.counted


SELECT: dict[Selection, Callable[[View, str, Period], tuple[Books, list[Entry]]]] = {
    "counted": _counted,
    "withheld": _withheld,
    "sound": _sound,
}
