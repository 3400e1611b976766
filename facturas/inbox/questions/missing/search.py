"""What every search for something missing starts from, and what it gives back."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.books.missing import customs, payments
from facturas.domain.periods import Period
from facturas.inbox.access.workspace import View
from facturas.inbox.results.missing import MissingCode
from facturas.inbox.wording import Wording
from facturas.store import receipts
from facturas.store.documents import Place
from facturas.store.periods import live_books
from facturas.store.profiles import Profiles
from facturas.store.unplaced import Unplaced

# A value of a message. An integer is money, in cents, and a function gives words in a language.
Value = int | str | date | Callable[[Wording], str]


class Find(NamedTuple):
    code: MissingCode
    says: str  # a key of the catalogue's section `missing`, and of `asking` if the client is asked
    month: str = ""
    values: tuple[Value, ...] = ()
    path: bytes = b""
    part: str | None = None
    party: str = ""
    name: str = ""
    cents: int | None = None
    vat: int | None = None
    asked: bool = True  # false if it is the office's own to settle, or is asked for already


class Note(NamedTuple):
    says: str  # a key of the catalogue's section `missing_note`
    values: tuple[Value, ...] = ()


def find_on(entry: Entry, code: MissingCode, says: str, month: str, *values: Value) -> Find:
    """Its first value is the other party."""
    name = entry.name or ""
    shown = (name or entry.counterparty or said("missing", "unnamed"), *values)
    return Find(
        code, says, month, shown, entry.path, entry.part, entry.counterparty, name, entry.total
    )


def said(section: str, key: str) -> Value:
    return lambda wording: wording.say(section, key)


def widened(period: Period, before: int, after: int) -> Period:
    return Period(period.first - timedelta(before), period.last + timedelta(after))


class Search:
    def __init__(self, view: View, taxpayer: str, period: Period, today: date) -> None:
        self.view, self.taxpayer, self.period, self.today = view, taxpayer, period, today
        self.whose = view.db, view.scope, taxpayer  # how the store's queries begin
        self.profiles = Profiles(view.journal)
        self.has_folders = any(map(view.scope.touches, view.journal.folders_of(taxpayer)))
        self.unplaced = Unplaced(view.db, view.scope, taxpayer, period, self.has_folders)
        self.dismissals = [each for _, each in view.journal.dismissals(taxpayer, period)]
        self.notes: list[Note] = []

    def holds(self, day: str) -> bool:
        return str(self.period.first) <= day <= str(self.period.last)

    def is_its_own(self, entry: Entry) -> bool:
        """A client is never asked about a file that names nobody and lies outside its folders."""
        return entry.taxpayer in self.unplaced.paper_owners

    @cached_property
    def undated_elsewhere(self) -> set[Place]:
        return self.unplaced.undated_elsewhere()

    @cached_property
    def around(self) -> Period:
        """The days whose documents may pay, clear or repeat one of the period."""
        return widened(self.period, payments.LATEST, customs.LATEST)

    @cached_property
    def books_around(self) -> list[Entry]:
        """Today's entries of those days, each with its code. Most answers never need them."""
        view = self.view
        books = live_books(view.db, view.journal, view.scope, self.taxpayer, self.around)
        payments = receipts.paid_by(*self.whose, books.settled.left_out)
        left_out = [entry for entry in books.settled.left_out if entry.key not in payments]
        return [*books.settled.counted, *left_out, *books.misfiled]
