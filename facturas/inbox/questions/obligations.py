"""The returns that a client owes for a quarter, each with its last day."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from facturas.books import declared, payees
from facturas.books.entry import OUTSIDE_IVA, TO_REVIEW, UNDATED, Entry
from facturas.books.obligations import owed, owes_130
from facturas.books.payslips import counting, misfiled
from facturas.books.profile import Profile
from facturas.books.returns import Filing
from facturas.books.returns.counterparties import THRESHOLD, draft_347
from facturas.books.settle import settle
from facturas.domain import taxid
from facturas.domain.due_dates import due_date
from facturas.domain.periods import Period, Quarter, is_year, name_of
from facturas.inbox.access.workspace import View
from facturas.inbox.results.books import FormDue
from facturas.store import cash_basis, entries, obligations, payslips
from facturas.store.periods import Books

_MAY_COUNT = TO_REVIEW | OUTSIDE_IVA | {""}


@dataclass(frozen=True, slots=True)
class _Stored:
    view: View
    taxpayer: str
    counted: Sequence[Entry]  # in the quarter

    def withholding(self, period: Period) -> set[tuple[str, date]]:
        db, scope, taxpayer = self.view.db, self.view.scope, self.taxpayer
        found = {
            ("115" if entry.rent else "111", date.fromisoformat(entry.withheld_on))
            for entry in entries.withheld_in(db, scope, taxpayer, period)
            if entry.irpf and entry.withheld_on and entry.withheld_on != UNDATED
            if entry.code in _MAY_COUNT and taxid.country(entry.counterparty) in ("ES", None)
        }
        slips = payslips.around(db, scope, taxpayer, period.last.year)
        doubtful = [slip for slip in misfiled(slips) if slip.counterparty not in self.view.clients]
        paid = [
            date.fromisoformat(day)
            for slip in (*counting(slips), *doubtful)
            if (day := slip.operation_date or slip.issue_date)
        ]
        stated = payees.pay_in(self.view.journal.facts(payees.PAYROLL, taxpayer))
        paid += [pay.period.last for pay in stated if pay.gross]
        return found | {("111", day) for day in paid if period.first <= day <= period.last}

    def eu_sales(self, period: Period) -> Sequence[Entry]:
        view = self.view
        return settle(obligations.eu_sales(view.db, view.scope, self.taxpayer, period), []).counted

    def has_a_row_of_347(self, year: Period) -> bool:
        where = self.view.db, self.view.scope, self.taxpayer, year
        with_withheld = self.view.workspace.settings.withheld_in_347

        deferred = [*cash_basis.unpaid_in(*where), *cash_basis.paid_outside(*where)]

        def has_a_row(party: str) -> bool:
            sound = settle(obligations.with_party(*where, party), []).sound
            sound += [entry for entry in deferred if entry.counterparty == party]
            return bool(draft_347(Filing(sound, year, with_withheld)).rows)

        # The party of the quarter's largest invoice mostly has one, which spares summing the year.
        named = (entry for entry in self.counted if entry.counterparty)
        largest = max(named, key=lambda entry: entry.total or 0, default=None)
        if largest and has_a_row(largest.counterparty):
            return True
        parties = obligations.parties_over(*where, THRESHOLD)
        return any(map(has_a_row, [*parties, *{entry.counterparty for entry in deferred}]))


def forms_due(
    view: View, taxpayer: str, profile: Profile, quarter: Quarter, books: Books
) -> list[FormDue]:
    """The earliest first. One that she has recorded as filed was owed, whatever is here."""
    facts = view.journal.facts(declared.KIND, taxpayer)
    stated = {
        (form, period)
        for form in {fact.value["form"] for fact in facts}
        for period in declared.stated_in(facts, form)
        if Quarter.of(period.last) == quarter
    }
    counted = books.settled.counted
    forms = {*owed(profile, quarter, counted, _Stored(view, taxpayer, counted)), *stated}
    activity = (client.activity if (client := view.clients.get(taxpayer)) else None) or ""
    if taxid.is_person(taxpayer) and owes_130(profile, activity, quarter, books.settled.sound):
        forms.add(("130", quarter.period))

    def is_filed(form: str, period: Period) -> bool:
        closed = bool(books.closed_quarters) and not is_year(period)
        if form == "130":  # a close stores it only if it could be drafted
            closed = any(view.journal.filed_draft(c.number, form) for c in books.closed_quarters)
        return closed or (form, period) in stated or str(period.last) < (profile.since or "")

    found = [
        FormDue(form=form, period=name_of(period), due=str(day), filed=is_filed(form, period))
        for form, period in forms
        if (day := due_date(form, period))
    ]
    return sorted(found, key=lambda each: (each.due, each.form, each.period))
