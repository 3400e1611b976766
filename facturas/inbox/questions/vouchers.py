"""A period's documents as balanced entries, and those that make none."""

from dataclasses import dataclass
from datetime import timedelta
from sqlite3 import Connection

from facturas.books import swaps
from facturas.books.entered import is_cost
from facturas.books.entry import Entry
from facturas.books.handover.marks import key_of
from facturas.books.handover.vouchers import Voucher, prorrata_voucher, voucher_of
from facturas.books.kept import FILE_GONE
from facturas.books.payees import Payees
from facturas.books.repeated_costs import Pair
from facturas.books.returns import payee_rows
from facturas.books.settle import Settled
from facturas.domain.periods import Period
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.names import with_known_names
from facturas.inbox.questions.returns import history_of
from facturas.inbox.questions.spent import spending_of
from facturas.store import categories
from facturas.store.journal import Journal
from facturas.store.periods import books_of, live_books
from facturas.store.scope import Scope
from facturas.store.spending import swaps_around


@dataclass(frozen=True, slots=True)
class Daybook:
    account: Account
    vouchers: list[Voucher]  # by day
    left_out: list[Entry]
    replaced: set[str]  # the keys of the tickets that its invoices replace, of whichever period
    pairs: list[Pair]  # its invoices that are, or may be, an entered cost's of whichever period

    @property
    def invoiced(self) -> set[str]:
        """The keys of the entered costs that its invoices replace."""
        return {key_of(pair.cost) for pair in self.pairs if pair.is_sure}


def daybook_of(view: View, taxpayer: str, period: Period) -> Daybook:
    """Closed quarters are as they were filed, so the IVA accounts always agree with modelo 303."""
    where = view.db, view.journal, view.scope, taxpayer, period
    account = Account(view, taxpayer, period, books_of(*where))
    books, settled = account.books, account.books.settled
    kept = [entry.noting(FILE_GONE) for entry in books.kept]
    counted = [*{key_of(entry): entry for entry in settled.counted}.values()]
    if books.closed_quarters:
        today = live_books(*where).settled
        counted = _with_categories_of([*today.left_out, *today.counted], counted)
    spent = spending_of(view, taxpayer, period, Settled(counted, [*settled.left_out, *kept]))
    entries = [entry for entry in spent.counted if not is_cost(entry.path, entry.type)]
    entries = with_known_names(view, taxpayer, entries)
    entries += [entry for entry in spent.counted if is_cost(entry.path, entry.type)]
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
    standing = set(map(key_of, entries))
    pairs = [pair for pair in spent.pairs if key_of(pair.invoice) in standing]
    found = swaps_around(view.db, view.scope, taxpayer, period, kept + _kept_before(*where))
    replaced = {key_of(s.ticket) for s in found if s.is_sure and key_of(s.invoice) in standing}
    return Daybook(account, vouchers, spent.left_out, replaced, pairs)


def _kept_before(
    db: Connection, journal: Journal, scope: Scope, taxpayer: str, period: Period
) -> list[Entry]:
    """Among them, the tickets with no file that an invoice of the period may replace."""
    if not journal.closed_quarters_of(taxpayer):
        return []
    before = Period(period.first - timedelta(swaps.SWAP_DAYS), period.first - timedelta(1))
    return books_of(db, journal, scope, taxpayer, before).kept


def _with_categories_of(today: list[Entry], entries: list[Entry]) -> list[Entry]:
    """A close freezes the IVA, and not what each purchase was."""
    now = {name: e for e in today if e.code != "conflict" for name in (e.key, e.document)}
    twins = ((entry, now.get(entry.document) or now.get(entry.key, entry)) for entry in entries)
    return [
        e._replace(category=live.category, proposed=live.proposed, irpf_share=live.irpf_share)
        for e, live in twins
    ]
