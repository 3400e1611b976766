"""Purchases that lack their invoice or their customs document."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from facturas.books import swaps
from facturas.books.entry import ANYONE, TO_REVIEW, UNDATED, Entry
from facturas.books.listed import LISTED_ONLY
from facturas.books.missing import customs, rhythm, tickets
from facturas.books.missing.payments import is_unconverted
from facturas.books.missing.suppliers import Absence, absences, supplier_of
from facturas.books.prorrata import prorated
from facturas.inbox.questions.missing.search import Find, Note, Search, find_on, said, widened
from facturas.inbox.questions.missing.words import month_name
from facturas.store import entries, missing


def absent_months(search: Search) -> Iterator[Find]:
    first, last = f"{search.period.first:%Y-%m}", f"{search.period.last:%Y-%m}"
    for absence in _absences(search, first, last):
        entry, months = absence.last, [m for m in absence.months if first <= m <= last]
        latest, every = _day_of(entry), said("every", str(absence.every))
        says = "regular_supplier" if absence.resumed else "regular_supplier_silent"
        finds = [
            find_on(entry, "regular_supplier", says, month, month_name(month), every, latest)
            for month in months
        ]
        if not absence.stopped:
            yield from (find._replace(cents=None) for find in finds)
        elif finds and not any(month < first for month in absence.months[2:]):
            search.notes.append(Note("stopped", (finds[0].values[0], latest)))


def _absences(search: Search, first: str, last: str) -> Iterator[Absence]:
    """The days alone rule out most suppliers. Only the others' entries are read."""
    period, today = search.period, str(search.today)
    around = widened(period, 31 * rhythm.MONTHS_BEFORE, 31 * rhythm.MONTHS_AFTER)
    days = missing.purchase_days(*search.whose, around)
    # A supplier has stopped if the client's other papers have gone on coming.
    latest = entries.last_day(*search.whose, min(today, str(around.last)))
    horizon = max(latest or "", str(period.last))
    suspects = missing.booked_on_other_days(*search.whose, around) | {
        supplier
        for supplier, own in days.items()
        for silence in rhythm.silences(own, today, horizon)
        if any(first <= rhythm.month_text(month) <= last for month in silence.months)
    }
    by_supplier: dict[str, list[Entry]] = {}
    for entry in missing.bought_from(*search.whose, around, suspects):
        by_supplier.setdefault(supplier_of(entry), []).append(entry)
    waiting: list[Entry] | None = None
    for own in by_supplier.values():
        if any(absences(own, (), today, horizon)):
            waiting = _waiting(search) if waiting is None else waiting
            yield from absences(own, waiting, today, horizon)


def _waiting(search: Search) -> list[Entry]:
    db, scope, _ = search.whose
    return [
        entry
        for owner in (search.taxpayer, ANYONE)
        for days in (widened(search.period, 15, 15), None)
        for entry in missing.purchases_coded(db, scope, owner, days, TO_REVIEW)
        if entry.place not in search.undated_elsewhere
    ]


def left_out_purchases(search: Search) -> Iterator[Find]:
    db, scope, _ = search.whose
    codes = (*swaps.CODES, *customs.CODES, LISTED_ONLY)
    found = [
        entry
        for owner in search.unplaced.paper_owners
        for entry in missing.purchases_coded(db, scope, owner, search.period, codes)
        if entry.side == "received" and entry.counterparty != search.taxpayer
    ]
    yield from _tickets(search, [entry for entry in found if entry.code in swaps.CODES])
    if any(map(customs.is_import, found)):
        for entry in customs.not_cleared(search.books_around):
            yield from _on_invoice(search, entry, "no_customs")
    found += missing.purchases_coded(*search.whose, None, [LISTED_ONLY])
    if any(entry.code == LISTED_ONLY for entry in found):
        for entry in {e.key: e for e in search.books_around if e.code == LISTED_ONLY}.values():
            yield from _on_invoice(search, entry, "listed_only")


def _day_of(entry: Entry) -> date:
    return date.fromisoformat(entry.issue_date or entry.day)


def _on_invoice(
    search: Search, entry: Entry, code: Literal["no_customs", "listed_only"]
) -> Iterator[Find]:
    is_dated = entry.day != UNDATED
    if search.holds(entry.day) or not (is_dated or entry.place in search.undated_elsewhere):
        number = entry.number or said("missing", "no_number")
        month, day = (
            (entry.day[:7], _day_of(entry)) if is_dated else ("", said("missing", "no_day"))
        )
        find = find_on(entry, code, code, month, number, day, entry.total or 0)
        yield find._replace(cents=None) if is_unconverted(entry) else find


def _tickets(search: Search, found: list[Entry]) -> Iterator[Find]:
    if not found:
        return
    taxpayer, period = search.taxpayer, search.period
    years = range(period.first.year, period.last.year + 1)
    profiles = {year: search.profiles.of(taxpayer, year) for year in years}
    own = [
        e if e.taxpayer else prorated(e._replace(taxpayer=taxpayer), search.profiles.of)
        for e in found
    ]
    later = widened(period, 0, swaps.SWAP_DAYS)
    invoices = missing.bought_from(*search.whose, later, {supplier_of(e) for e in own} - {""})
    groups, small = tickets.worth_swapping(own, invoices, profiles)
    if small:
        search.notes.append(Note("small_tickets", (str(small), tickets.WORTH_ASKING)))
    for group in groups:
        first, count = group.entries[0], len(group.entries)
        total, month = sum(entry.total or 0 for entry in group.entries), first.day[:7]
        when = _day_of(first) if count == 1 else month_name(month)
        gain = said("missing", "up_to" if group.is_estimate else "exactly")
        says = "ticket" if count == 1 else "tickets"
        find = find_on(first, "ticket", says, month, when, total, gain, group.gain, str(count))
        yield find._replace(cents=total, vat=group.gain)
