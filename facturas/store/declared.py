"""The figures as filed: those that a close recorded, under those that a person gave."""

from collections.abc import Iterable

from facturas.books.closing import ClosedQuarter
from facturas.books.declared import KIND, Declared, stated_in
from facturas.domain.periods import Period
from facturas.store.journal import Journal


def declared_of(
    journal: Journal, taxpayer: str, form: str, closes: Iterable[ClosedQuarter] = ()
) -> dict[Period, Declared]:
    """Each period for which a form is known to have been filed, oldest first.

    `closes` are the standing ones that the answer sees, of the periods that it needs.
    """
    stated = stated_in(journal.facts(KIND, taxpayer), form)
    drafted = {closed.quarter.period: _drafted(journal, closed, form) for closed in closes}
    return {
        period: Declared(
            form, period, stated.get(period, {}), drafted.get(period, {}), period in drafted
        )
        for period in sorted({*stated, *drafted}, key=lambda each: (each.last, each.first))
    }


def _drafted(journal: Journal, closed: ClosedQuarter, form: str) -> dict[str, int]:
    if not (draft := journal.filed_draft(closed.number, form)):
        return {}
    return {row.id: row.amount for row in draft.rows} | draft.counts | draft.boxes
