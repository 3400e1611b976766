"""Modelo 130 from the books: today's documents from 1 January, or what a close stored."""

from dataclasses import replace

from facturas.books import accrual
from facturas.books.entered import is_cost
from facturas.books.entry import Entry
from facturas.books.income_year import span_for
from facturas.books.remarks import Remark
from facturas.books.returns import Draft, Filing
from facturas.books.returns.instalment import RESULT, draft_130, is_a_return
from facturas.books.settle import Settled
from facturas.domain.periods import Period, Quarter
from facturas.inbox.questions.accounting import Account, ReturnAccount
from facturas.inbox.questions.history import StoredHistory
from facturas.inbox.questions.spent import as_of_today, spending_of
from facturas.store.documents import Place
from facturas.store.periods import Books, open_books

FORM = "130"


class IncomeAccount(ReturnAccount):
    """Its period is the year so far. The costs and nothing else are drawn in, from the papers."""

    def __init__(self, whole: Account, books: Books, draft: Draft) -> None:
        super().__init__(whole, books, draft, yearly=False)
        self.cumulative, self.frozen = True, bool(books.closed_quarters)
        own = *books.settled.counted, *books.settled.left_out
        self._costs = {entry.place for entry in own if is_cost(entry.path, entry.type)}
        self._drawn_in = {entry.place for entry in own if accrual.has_iva_later(entry)}

    def counts(self) -> dict[str, int]:
        counts = super().counts()
        return counts | {"not_invoices": counts["not_invoices"] - len(self._costs)}

    def behind(self, count: str, after: Place, limit: int) -> list[Entry]:
        found = super().behind(count, after, limit + len(self._costs))
        return [entry for entry in found if entry.place not in self._costs]


def gathered(history: StoredHistory, quarter: Quarter) -> tuple[Account, Books, Filing]:
    """The IVA's account of the year so far, the books for income tax, and what to draft from.

    Each 130 makes up for the earlier ones, so it takes today's documents and not a close's.
    """
    view, taxpayer = history.view, history.taxpayer
    span = span_for(quarter, history.profile(quarter.year))
    today = open_books(view.db, view.journal, view.scope, taxpayer, span)
    whole = Account(view, taxpayer, span, today)
    found, filed = as_of_today(view, taxpayer, span, today)
    spent = spending_of(view, taxpayer, span, found, by_claim=True)
    standing = Settled(spent.counted, spent.left_out, found.copies)
    filing = Filing(
        standing.counted,
        quarter.period,
        taxpayer=taxpayer,
        history=history,
        adjustment=filed.adjustment,
        changes=filed.changes,
    )
    # An unsettled prorrata leaves the IVA that is a cost unsettled too.
    return whole, Books(standing, [], holds=list(today.holds)), filing


def accounted(history: StoredHistory, period: Period) -> tuple[Account, Draft]:
    quarter = Quarter.of(period.last)
    whole, books, filing = gathered(history, quarter)
    draft = draft_130(filing)
    if closed := history.close_of(quarter):
        journal = history.view.journal
        if stored := journal.filed_draft(closed.number, FORM, filing.entries):
            draft, books.closed_quarters = _as_stored(stored, draft), [closed]
        elif is_a_return(draft):
            draft.remarks.append(Remark("130_not_frozen", (history.taxpayer, str(quarter))))
    books.holds += draft.holds
    return IncomeAccount(whole, books, draft), draft


def _as_stored(stored: Draft, today: Draft) -> Draft:
    filed = {entry.place for entry, _ in stored.shares}
    later = [e._replace(code="next_130") for e, _ in today.shares if e.place not in filed]
    left_out = [entry for entry in today.left_out if entry.place not in filed] + later
    draft = replace(stored, left_out=left_out, holds=today.holds)
    if today.boxes.get(RESULT, stored.boxes[RESULT]) != stored.boxes[RESULT]:
        draft.remarks.insert(0, Remark("130_moved", (today.boxes[RESULT],)))
    return draft
