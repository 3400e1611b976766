"""Where each of a taxpayer's documents stands for one period. None is in two places, or in none."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from facturas.books.entry import UNDATED, Entry
from facturas.books.returns import Draft
from facturas.domain.errors import UsageError
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.workspace import View
from facturas.store import entries, receipts
from facturas.store.documents import Place
from facturas.store.periods import Books
from facturas.store.unplaced import Unplaced

# The counts of an answer whose documents it lists only when asked.
LISTS = ("out_of_period", "not_invoices", "misfiled", "not_on_form")


class Account:
    """Its own `books` lack the receipts that pay an invoice, and the undated documents that
    cannot be of the period. Those that it is given stay as they are.
    """

    cumulative = False  # the period is the year so far, and the return is its last quarter's

    def __init__(self, view: View, taxpayer: str, period: Period, books: Books) -> None:
        self.view, self.taxpayer, self.period = view, taxpayer, period
        self.folders = view.journal.folders_of(taxpayer)
        has_folders = any(map(view.scope.touches, self.folders))
        self.unplaced = Unplaced(view.db, view.scope, taxpayer, period, has_folders)
        self.books, self.payments = self._sifted(books)
        self.whole_period = self.books.settled  # all its entries, even if a return takes only some
        self.frozen = _is_closed(period, books)  # so the figure is the filed one
        self.not_on_form: list[Entry] = []
        self._drawn_in: set[Place] = set()  # of other periods, but in the answer

    def _sifted(self, books: Books) -> tuple[Books, list[Entry]]:
        """The books of the period, and the payments that were taken out of them."""
        view, found = self.view, books.settled.left_out
        elsewhere = self.unplaced.undated_elsewhere()
        paid = receipts.paid_by(view.db, view.scope, self.taxpayer, found)
        if not paid and not elsewhere:
            return books, []
        left_out = [e for e in found if e.key not in paid and e.place not in elsewhere]
        misfiled = [e for e in books.misfiled if e.place not in elsewhere]
        sifted = replace(
            books, settled=replace(books.settled, left_out=left_out), misfiled=misfiled
        )
        return sifted, [e._replace(code="payment") for e in found if e.key in paid]

    @property
    def left_out_counts(self) -> Counter[str]:
        return Counter([entry.code for entry in self.books.settled.left_out]) + self.unplaced.counts

    def left_out(self, after: Place, limit: int) -> list[Entry]:
        """At least the first `limit` after a place, in any order."""
        found, unplaced = self.books.settled.left_out, self.unplaced
        if not unplaced.counts:
            return found
        return (
            found + unplaced.blank(after, limit, unplaced.counts) + unplaced.unowned(after, limit)
        )

    def counts(self) -> dict[str, int]:
        view, books = self.view, self.books
        papers, papers_elsewhere = self.unplaced.papers()
        here = books.dated + sum(entry.day != UNDATED for entry in books.misfiled)
        dated = entries.count_dated(view.db, view.scope, self.taxpayer) - here - len(self._drawn_in)
        return {
            "out_of_period": max(0, dated) + self.unplaced.elsewhere + papers_elsewhere,
            "misfiled": len(books.misfiled),
            "not_invoices": papers + len(self.payments),
        }

    def behind(self, count: str, after: Place, limit: int) -> list[Entry]:
        """At least the first `limit` documents of one of `LISTS` after a place, in any order."""
        lists: dict[str, Callable[[], list[Entry]]] = {
            "out_of_period": lambda: [
                entry._replace(code="other_period")
                for entry in self.unplaced.list_elsewhere(after, limit + len(self._drawn_in))
                if entry.place not in self._drawn_in
            ],
            "not_invoices": lambda: self.payments + self.unplaced.list_papers(after, limit),
            "misfiled": lambda: [entry._replace(code="misfiled") for entry in self.books.misfiled],
            "not_on_form": lambda: self.not_on_form,
        }
        if count not in lists:
            raise UsageError(
                "{count!r} is not a list. Use one of: {lists}.",
                count=count[:40],
                lists=", ".join(LISTS),
            )
        return lists[count]()


class ReturnAccount(Account):
    """A return may hold fewer documents than its period has, and others too."""

    def __init__(self, whole: Account, books: Books, draft: Draft, yearly: bool) -> None:
        self.view, self.taxpayer, self.period = whole.view, whole.taxpayer, whole.period
        self.folders, self.unplaced = whole.folders, whole.unplaced
        self.whole_period, self.payments = whole.whole_period, whole.payments
        self.frozen = not yearly and _is_closed(self.period, books)  # no close stores a yearly form
        settled = self._sifted(books)[0].settled
        settled = replace(settled, left_out=settled.left_out + draft.left_out)
        self.books = replace(
            books, settled=settled, misfiled=whole.books.misfiled, dated=whole.books.dated
        )
        places = {entry.place for entry in (*(e for e, _ in draft.shares), *settled.left_out)}
        own = [*self.whole_period.counted, *self.whole_period.left_out]
        self.not_on_form = [e._replace(code="not_on_form") for e in own if e.place not in places]
        self._drawn_in = places - {entry.place for entry in own}


def _is_closed(period: Period, books: Books) -> bool:
    closed = {each.quarter for each in books.closed_quarters}
    return bool(closed) and closed.issuperset(Quarter.within(period))
