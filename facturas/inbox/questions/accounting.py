"""Where each of a taxpayer's documents stands for one period. None is in two places, or in none."""

from collections import Counter
from collections.abc import Callable, Iterable

from facturas.books.entry import UNDATED, Entry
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
    """Making it takes out of `books` the receipts that pay an invoice, and the undated documents
    that cannot be of the period.
    """

    def __init__(self, view: View, taxpayer: str, period: Period, books: Books) -> None:
        self.view, self.taxpayer, self.period, self.books = view, taxpayer, period, books
        self.folders = view.journal.folders_of(taxpayer)
        has_folders = any(map(view.scope.touches, self.folders))
        self.unplaced = Unplaced(view.db, view.scope, taxpayer, period, has_folders)
        settled, elsewhere = books.settled, self.unplaced.undated_elsewhere()
        paid = receipts.paid_by(view.db, view.scope, taxpayer, settled.left_out)
        self.payments = [e._replace(code="payment") for e in settled.left_out if e.key in paid]
        if paid or elsewhere:
            settled.left_out = [
                e for e in settled.left_out if e.key not in paid and e.place not in elsewhere
            ]
            books.misfiled = [e for e in books.misfiled if e.place not in elsewhere]
        self.whole_period = settled  # all its entries, even if a return takes only some
        closed = {each.quarter for each in books.closed_quarters}
        # Whether the figure is the filed one, which nothing moves.
        self.frozen = bool(closed) and closed.issuperset(Quarter.within(period))
        self.not_on_form: list[Entry] = []
        self._drawn_in: set[Place] = set()  # of other periods, but in the answer

    def compare_with(self, period_books: Books, answered: Iterable[Entry]) -> None:
        """For a return, which may hold fewer documents than the period has, and others too."""
        whole = Account(self.view, self.taxpayer, self.period, period_books)
        places = {entry.place: entry for entry in answered}
        own = [*period_books.settled.counted, *period_books.settled.left_out]
        self.not_on_form = [e._replace(code="not_on_form") for e in own if e.place not in places]
        self._drawn_in = places.keys() - {entry.place for entry in own}
        self.payments, self.whole_period = whole.payments, period_books.settled
        self.books.misfiled, self.books.dated = period_books.misfiled, period_books.dated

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
            raise UsageError(f"{count[:40]!r} is not a list. Use one of: {', '.join(LISTS)}.")
        return lists[count]()
