"""What closing a quarter would freeze, what reopening it sets aside, and a year's closes."""

import hashlib
from dataclasses import dataclass
from datetime import date

from facturas.books.returns.forms import FORMS
from facturas.domain.due_dates import due_date
from facturas.domain.periods import Quarter, parse_filing_period, year_period
from facturas.inbox.access.workspace import View
from facturas.inbox.client.lists import Lists
from facturas.inbox.client.returns import closes_of, figures, totals_only
from facturas.inbox.questions.closes import visible_closes
from facturas.inbox.questions.obligations import forms_due
from facturas.inbox.questions.returns import history_of
from facturas.inbox.questions.summary import quarterly_results
from facturas.inbox.results.books import FormDue, TaxReturn, VatSummary
from facturas.inbox.results.closes import CloseRecord
from facturas.store.periods import books_of


@dataclass(frozen=True, slots=True)
class Closing:
    summary: VatSummary
    returns: list[tuple[FormDue, TaxReturn]]  # those that are owed, but for the yearly ones
    closes: list[CloseRecord]
    has_ended: bool

    @property
    def is_ready(self) -> bool:
        return self.has_ended and self.summary.ready and all(r.ready for _, r in self.returns)

    @property
    def digest(self) -> str:
        """Of all that she is asked to agree to, so that no other figures are frozen instead."""
        answers = self.summary, *(draft for _, draft in self.returns)
        shown = (
            [[(b.code, b.count) for b in each.blockers] for each in answers],
            [(draft.form, draft.boxes, draft.rows) for _, draft in self.returns],
            (self.summary.net_vat, self.summary.repercutido, self.summary.soportado),
        )
        return hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class Year:
    quarters: list[tuple[str, float, float, float]]  # what was charged, deducted, and the result
    closed: dict[str, str]  # by quarter, when
    due: dict[str, str | None]  # by yearly form that its scheme allows, the last day
    filed: set[str]  # those of them that are recorded as filed


def closing(view: View, taxpayer: str, quarter: Quarter, lists: Lists) -> Closing:
    history = history_of(view, taxpayer)
    books = books_of(view.db, view.journal, view.scope, taxpayer, quarter.period)
    owed = forms_due(view, taxpayer, history.profile(quarter.year), quarter, books)
    return Closing(
        totals_only(view, taxpayer, quarter.period),
        [
            (due, figures(history, due.form, parse_filing_period(due.period)))
            for due in owed
            if not FORMS[due.form].yearly and quarter.year >= FORMS[due.form].first_year
        ],
        closes_of(view, taxpayer, quarter, lists),
        quarter.period.last < date.today(),
    )


def of_year(view: View, taxpayer: str, year: int) -> Year:
    period, history = year_period(year), history_of(view, taxpayer)
    yearly = [
        name
        for name, form in FORMS.items()
        if form.yearly and year >= form.first_year and history.profile(year).files(name)
    ]
    return Year(
        quarterly_results(view, taxpayer, period),
        {str(c.quarter): c.at for c in visible_closes(view, taxpayer) if not c.reopened},
        {name: str(day) if (day := due_date(name, period)) else None for name in yearly},
        {name for name in yearly if period in history.stated(name)},
    )
