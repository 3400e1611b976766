"""The returns that a client owes for a quarter, each with its last day."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from facturas.books import declared, payees
from facturas.books.closing import ClosedQuarter
from facturas.books.entry import OUTSIDE_IVA, TO_REVIEW, UNDATED, Entry
from facturas.books.obligations import owed, owes_130
from facturas.books.payslips import counting, misfiled
from facturas.books.profile import Profile
from facturas.books.returns import Filing
from facturas.books.returns.counterparties import THRESHOLD, draft_347
from facturas.books.returns.forms import FORMS
from facturas.books.settle import settle
from facturas.domain import taxid
from facturas.domain.due_dates import due_date
from facturas.domain.periods import Period, Quarter, is_year, name_of
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.history import StoredHistory
from facturas.inbox.questions.returns import history_of, own_blockers
from facturas.inbox.results.books import FormDue
from facturas.store import cash_basis, entries, obligations, payslips
from facturas.store.filed_returns import stored_draft, stored_name
from facturas.store.periods import Books

_MAY_COUNT = TO_REVIEW | OUTSIDE_IVA | {""}


def _days_of_wages(view: View, taxpayer: str, period: Period) -> list[date]:
    slips = payslips.around(view.db, view.scope, taxpayer, period.last.year)
    doubtful = [slip for slip in misfiled(slips) if slip.counterparty not in view.clients]
    paid = [
        date.fromisoformat(day)
        for slip in (*counting(slips), *doubtful)
        if (day := slip.operation_date or slip.issue_date)
    ]
    stated = payees.pay_in(view.journal.facts(payees.PAYROLL, taxpayer))
    paid += [pay.period.last for pay in stated if pay.gross]
    return [day for day in paid if period.first <= day <= period.last]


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
        return found | {("111", day) for day in _days_of_wages(self.view, taxpayer, period)}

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


class _Close:
    """A form is drafted again only if the close shows cause, which keeps the overview cheap."""

    def __init__(self, view: View, closed: ClosedQuarter) -> None:
        self._view, self._closed = view, closed
        self._lacked = view.journal.stored_forms(closed.number)

    def has_filed(self, form: str, period: Period) -> bool:
        name = stored_name(form, period)
        if name not in self._lacked:  # release 1.0.0 stored no drafts, and covered no 130
            return not FORMS[form].is_stored
        in_doubt = self._lacked[name] or (form == "111" and self._missed_wages(period))
        return not (in_doubt and self._still_lacks(form, period))

    def lacking(self, but: set[str]) -> list[str]:
        period = self._closed.quarter.period
        forms = (form for form in FORMS if form not in but and self._lacked.get(form))
        return [form for form in forms if self._still_lacks(form, period)]

    def _missed_wages(self, period: Period) -> bool:
        """Whether they are known only since the close."""
        view, closed = self._view, self._closed
        stored = stored_draft(view.journal, closed, "111", period)
        if not stored or "02" in stored.boxes:
            return False
        return bool(_days_of_wages(view, closed.taxpayer, period))

    @cached_property
    def _history(self) -> StoredHistory:
        return history_of(self._view, self._closed.taxpayer)

    def _still_lacks(self, form: str, period: Period) -> bool:
        """She may have given it since, or dismissed the question."""
        return any(each.code == "data" for each in own_blockers(self._history, form, period))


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

    closes = [_Close(view, closed) for closed in books.closed_quarters]
    # What a close left out of a form may be all that would call for it, such as the staff's pay.
    listed = {form for form, _ in forms}
    forms |= {(form, quarter.period) for close in closes for form in close.lacking(but=listed)}

    def is_filed(form: str, period: Period) -> bool:
        if (form, period) in stated or str(period.last) < (profile.since or ""):
            return True
        return not is_year(period) and any(close.has_filed(form, period) for close in closes)

    found = [
        FormDue(form=form, period=name_of(period), due=str(day), filed=is_filed(form, period))
        for form, period in forms
        if (day := due_date(form, period))
    ]
    return sorted(found, key=lambda each: (each.due, each.form, each.period))
