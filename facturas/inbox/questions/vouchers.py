"""A period's documents as balanced entries, and those that make none."""

from dataclasses import dataclass

from facturas.books import swaps
from facturas.books.entry import Entry
from facturas.books.handover.marks import key_of
from facturas.books.handover.vouchers import Voucher, prorrata_voucher, voucher_of
from facturas.books.payees import Payees
from facturas.books.repeated_costs import beside_invoices
from facturas.books.returns import payee_rows
from facturas.books.spending import why_not_summed
from facturas.domain.periods import Period
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.names import with_known_names
from facturas.inbox.questions.returns import history_of
from facturas.store import categories, costs
from facturas.store.periods import books_of, live_books
from facturas.store.spending import like_their_originals, swaps_around


@dataclass(frozen=True, slots=True)
class Daybook:
    account: Account
    vouchers: list[Voucher]  # by day
    left_out: list[Entry]
    replaced: set[str]  # the keys of the tickets that its invoices replace, of whichever period


def daybook_of(view: View, taxpayer: str, period: Period) -> Daybook:
    """Closed quarters are as they were filed, so the IVA accounts always agree with modelo 303."""
    where = view.db, view.journal, view.scope, taxpayer, period
    account = Account(view, taxpayer, period, books_of(*where))
    books, left_out = account.books, []
    standing = {key_of(entry): entry for entry in books.settled.counted}
    found = swaps_around(view.db, view.scope, taxpayer, period)
    for entry in swaps.marked(books.settled.left_out, found):
        if code := why_not_summed(entry) or ("duplicate" if key_of(entry) in standing else ""):
            left_out.append(entry._replace(code=code))
        else:
            standing[key_of(entry)] = entry
    entries = with_known_names(view, taxpayer, standing.values())
    if books.closed_quarters:
        today = live_books(*where).settled
        entries = _with_categories_of([*today.left_out, *today.counted], entries)
    entries = like_their_originals(view.db, view.journal, view.scope, entries)
    for cost in beside_invoices(costs.entered_in(view.db, view.scope, taxpayer, period), entries):
        (left_out if cost.code else entries).append(cost)
    history, known = history_of(view, taxpayer), categories.in_force(view.journal)
    originals = history.originals([entry for entry in entries if entry.is_correction])
    payees = Payees.known_to(history)
    vouchers = []
    for entry in entries:
        original = originals.get(entry.key)
        entry = entry if entry.category in known else entry._replace(category="", proposed=False)
        rate, payee = payee_rows.withholding_rate(entry), payees.of(entry.counterparty)
        key = payee_rows.key_of(rate, payee, entry.payee_key) if entry.irpf else None
        vouchers.append(voucher_of(entry, known.get(entry.category), original, key or ""))
    vouchers += [
        prorrata_voucher(taxpayer, y, cents) for y, cents in books.adjustments.items() if cents
    ]
    vouchers.sort(key=lambda each: (each.entry.day, not each.is_invoice, each.entry.key))
    replaced = {key_of(s.ticket) for s in found if s.is_sure and key_of(s.invoice) in standing}
    return Daybook(account, vouchers, left_out, replaced)


def _with_categories_of(today: list[Entry], entries: list[Entry]) -> list[Entry]:
    """A close freezes the IVA, and not what each purchase was."""
    now = {name: e for e in today if e.code != "conflict" for name in (e.key, e.document)}
    twins = ((entry, now.get(entry.document) or now.get(entry.key, entry)) for entry in entries)
    return [
        e._replace(category=live.category, proposed=live.proposed, irpf_share=live.irpf_share)
        for e, live in twins
    ]
