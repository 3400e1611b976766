"""The answer to a close: the quarter's summary, with what its returns still lack."""

from facturas.books.returns.forms import FORMS
from facturas.domain.periods import Quarter, parse_filing_period
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.obligations import forms_due
from facturas.inbox.questions.returns import history_of, own_blockers
from facturas.inbox.questions.summary import summary
from facturas.inbox.results.books import Blocker, VatSummary
from facturas.store.periods import books_of


def as_closed(view: View, pager: Pager, taxpayer: str, quarter: Quarter) -> VatSummary:
    result, history = summary(view, pager, taxpayer, quarter.period), history_of(view, taxpayer)
    if not result.ready:
        return result
    books = books_of(view.db, view.journal, view.scope, taxpayer, quarter.period)
    blockers: dict[str, Blocker] = {}
    for due in forms_due(view, taxpayer, history.profile(quarter.year), quarter, books):
        form = FORMS[due.form]
        if form.yearly or quarter.year < form.first_year:
            continue
        period = parse_filing_period(due.period)
        if form.is_stored and not history.closed_draft(due.form, period):  # it stays open
            continue
        for found in own_blockers(history, due.form, period):
            known = blockers.get(found.code)
            blockers[found.code] = _joined(known, found) if known else found
    return result.model_copy(update={"ready": not blockers, "blockers": [*blockers.values()]})


def _joined(known: Blocker, found: Blocker) -> Blocker:
    if found.detail in known.detail:
        return known
    return Blocker(
        code=known.code,
        count=known.count + found.count,
        detail=f"{known.detail} {found.detail}",
        subjects=[*known.subjects, *found.subjects],
        dismissable=known.dismissable or found.dismissable,
    )
