"""A taxpayer's other periods and facts, for a draft that rests on them."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date

from facturas.books import declared
from facturas.books.closing import ClosedQuarter
from facturas.books.entry import Entry
from facturas.books.facts import Fact
from facturas.books.profile import Profile
from facturas.books.prorrata import ClientShare
from facturas.books.remarks import Code
from facturas.books.returns import Draft, Filing, History
from facturas.books.returns.iva import from_documents
from facturas.books.settle import settle
from facturas.domain.categories import Category
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.clients import is_elsewhere
from facturas.inbox.questions.readiness import readiness
from facturas.store import categories, entries, obligations, originals, payslips
from facturas.store.filed import closes_in_view
from facturas.store.filed_returns import stored_draft
from facturas.store.periods import books_of
from facturas.store.profiles import Profiles
from facturas.store.prorrata import client_share

Drafter = Callable[["StoredHistory", str, Period], tuple[Account, Draft]]


class StoredHistory(History):
    """It keeps what it has read or drafted, so make a new one for each answer."""

    def __init__(self, view: View, taxpayer: str, drafter: Drafter) -> None:
        self.view, self.taxpayer, self._drafter = view, taxpayer, drafter
        self._drafts: dict[tuple[str, Period], tuple[Account, Draft]] = {}
        self._profiles = Profiles(view.journal)
        # What was stated of a taxpayer stays within its own folders. A blocker says so.
        self._is_hidden = is_elsewhere(view, taxpayer)
        self._stated: dict[str, dict[Period, dict[str, int]]] = {}
        self._blockers: dict[tuple[str, Period], list[Code]] = {}
        self._closed_drafts: dict[tuple[str, Period], Draft | None] = {}
        self._totals: dict[Period, dict[str, int]] = {}
        self._has_documents: dict[date, bool] = {}
        closes = view.journal.closed_quarters_of(taxpayer)
        in_view = closes_in_view(view.db, view.journal, view.scope, closes)
        self._closes = {closed.quarter: closed for closed in reversed(in_view)}

    def profile(self, year: int) -> Profile:
        profile = self._profiles.of(self.taxpayer, year)
        return Profile(scheme=profile.scheme) if self._is_hidden else profile

    def stated(self, form: str) -> Mapping[Period, Mapping[str, int]]:
        if form not in self._stated:
            self._stated[form] = declared.stated_in(self.facts(declared.KIND), form)
        return self._stated[form]

    def accounted(self, form: str, period: Period) -> tuple[Account, Draft]:
        if (form, period) not in self._drafts:
            self._drafts[form, period] = self._drafter(self, form, period)
        return self._drafts[form, period]

    def draft(self, form: str, period: Period) -> Draft:
        return self.accounted(form, period)[1]

    def blockers(self, form: str, period: Period) -> list[Code]:
        if (form, period) not in self._blockers:
            account, _ = self.accounted(form, period)
            found = readiness(account, self.view.state(self.taxpayer), form)["blockers"]
            self._blockers[form, period] = [blocker.code for blocker in found]
        return self._blockers[form, period]

    def is_closed(self, period: Period) -> bool:
        return all(quarter in self._closes for quarter in Quarter.within(period))

    def close_of(self, quarter: Quarter) -> ClosedQuarter | None:
        return self._closes.get(quarter)

    def closed_draft(self, form: str, period: Period) -> Draft | None:
        closed = self._closes.get(Quarter.of(period.first))
        if closed and (form, period) not in self._closed_drafts:
            self._closed_drafts[form, period] = stored_draft(
                self.view.journal, closed, form, period
            )
        return self._closed_drafts.get((form, period))

    def counted(self, period: Period) -> list[Entry]:
        view = self.view
        return books_of(view.db, view.journal, view.scope, self.taxpayer, period).settled.counted

    def totals_of_303(self, period: Period) -> Mapping[str, int]:
        if period not in self._totals:
            view = self.view
            books = books_of(view.db, view.journal, view.scope, self.taxpayer, period)
            filing = Filing(books.settled.counted, period, adjustment=books.adjustment)
            self._totals[period] = from_documents(filing).boxes
        return self._totals[period]

    def eu_sales(self, period: Period) -> Sequence[Entry]:
        view = self.view
        return settle(obligations.eu_sales(view.db, view.scope, self.taxpayer, period)).counted

    def dismissed_before(self, period: Period) -> set[str]:
        found = self.view.journal.dismissals(self.taxpayer, Period(date.min, period.first))
        return {id for _, each in found if each.period.last < period.first for id in each.covers}

    def client_share(self) -> ClientShare | None:
        return client_share(self.view.journal, self.taxpayer)

    def activity(self) -> str:
        client = self.view.clients.get(self.taxpayer)
        return (client.activity if client else None) or ""

    def is_client(self, tax_id: str) -> bool:
        return tax_id in self.view.clients

    def categories(self) -> Mapping[str, Category]:
        return categories.ever(self.view.journal)

    def has_documents_by(self, day: date) -> bool:
        if day not in self._has_documents:
            last = entries.last_day(self.view.db, self.view.scope, self.taxpayer, str(day))
            self._has_documents[day] = bool(last) or any(q.first <= day for q in self._closes)
        return self._has_documents[day]

    def facts(self, kind: str) -> list[Fact]:
        return [] if self._is_hidden else self.view.journal.facts(kind, self.taxpayer)

    def office_facts(self, kind: str) -> list[Fact]:
        facts = self.view.journal.facts(kind)
        hidden = {each for each in {f.taxpayer for f in facts} if is_elsewhere(self.view, each)}
        return [fact for fact in facts if fact.taxpayer not in hidden]

    def payslips(self, year: int) -> list[Entry]:
        return payslips.around(self.view.db, self.view.scope, self.taxpayer, year)

    def originals(self, corrections: Sequence[Entry]) -> dict[str, Entry]:
        return originals.corrected_by(self.view.db, self.view.scope, corrections)
