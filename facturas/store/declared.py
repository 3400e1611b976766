"""The figures as filed: those that a close recorded, under those that a person gave."""

from collections.abc import Iterable

from facturas.books.closing import ClosedQuarter
from facturas.books.declared import KIND, Declared, stated_in
from facturas.domain.periods import Period, filing_periods
from facturas.store.filed_returns import stored_draft
from facturas.store.journal import Journal


def declared_of(
    journal: Journal, taxpayer: str, form: str, closes: Iterable[ClosedQuarter] = ()
) -> dict[Period, Declared]:
    """Each period for which a form is known to have been filed, oldest first.

    `closes` are the standing ones that the answer sees, of the periods that it needs.
    """
    stated = stated_in(journal.facts(KIND, taxpayer), form)
    drafted: dict[Period, dict[str, int]] = {}
    for closed in closes:
        drafted |= _drafted(journal, closed, form)
    return {
        period: Declared(
            form, period, stated.get(period, {}), drafted.get(period, {}), period in drafted
        )
        for period in sorted({*stated, *drafted}, key=lambda each: (each.last, each.first))
    }


def _drafted(journal: Journal, closed: ClosedQuarter, form: str) -> dict[Period, dict[str, int]]:
    """Its months' boxes if it was filed by the month, else the quarter's."""
    span = closed.quarter.period
    months = [m for m in filing_periods(span.first.year, True) if span.first <= m.last <= span.last]
    for periods in (months, [span]):
        drafts = {period: stored_draft(journal, closed, form, period) for period in periods}
        if any(drafts.values()):
            return {
                period: {row.id: row.amount for row in draft.rows} | draft.counts | draft.boxes
                for period, draft in drafts.items()
                if draft
            }
    return {span: {}}
