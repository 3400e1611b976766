"""A tax return for a period whose quarters may have been closed."""

from dataclasses import replace
from sqlite3 import Connection

from facturas.books.closing import ClosedQuarter, withholding_changes
from facturas.books.entry import Entry
from facturas.books.returns import Draft, Filing
from facturas.books.returns.forms import FORMS
from facturas.store.filed import closes_in_view, locate
from facturas.store.journal import Journal
from facturas.store.periods import Books
from facturas.store.scope import Scope


def draft_as_filed(
    db: Connection,
    journal: Journal,
    scope: Scope,
    taxpayer: str,
    name: str,
    filing: Filing,
    books: Books,
) -> Draft:
    """The form's draft. For a closed quarter it is the stored one, whatever today's rules give.

    Withholding does not follow the IVA's quarters, so for those forms `books` is amended here.
    """
    form = FORMS[name]
    if form.takes == "withheld":
        closes = closes_in_view(db, journal, scope, journal.closed_quarters_of(taxpayer))
        if closes:
            filing = _withheld_as_filed(db, journal, scope, closes, name, filing, books)
    draft = form.draft(filing)
    if [closed.quarter.period for closed in books.closed_quarters] != [filing.period]:
        return draft
    known = [*(entry for entry, _ in draft.shares), *filing.entries]
    if filed := journal.filed_draft(books.closed_quarters[0].number, name, known):
        return replace(
            draft, boxes=filed.boxes, counts=filed.counts, rows=filed.rows, shares=filed.shares
        )
    return draft


def _is_withheld_in(closed: ClosedQuarter, entry: Entry) -> bool:
    period = closed.quarter.period
    return str(period.first) <= (entry.withheld_on or "") <= str(period.last)


def _withheld_as_filed(
    db: Connection,
    journal: Journal,
    scope: Scope,
    closes: list[ClosedQuarter],
    name: str,
    filing: Filing,
    books: Books,
) -> Filing:
    settled, period = books.settled, filing.period
    on_form = {entry.document for entry, _ in FORMS[name].draft(filing).shares}
    declared_in = {
        key: closed
        for closed in closes
        for other, form in FORMS.items()
        if form.takes == "withheld"
        for entry in journal.filed_entries(closed.number, other) or ()
        for key in (entry.key, entry.document)
    }
    taken = []
    for entry in filing.entries:
        closed = declared_in.get(entry.key) or declared_in.get(entry.document)
        if not closed or _is_withheld_in(closed, entry):
            taken.append(entry)
        elif entry.document in on_form:  # its day of payment has changed since it was declared
            settled.left_out.append(entry._replace(code="withholding_filed"))
    for closed in closes:
        span = closed.quarter.period
        frozen = journal.filed_entries(closed.number, name)
        if frozen is None or span.last < period.first or period.last < span.first:
            continue
        today = [entry for entry in taken if _is_withheld_in(closed, entry)]
        live = [entry for entry in today if entry.document in on_form]
        kept, comparable = locate(db, journal, scope, frozen, [*settled.left_out, *today])
        found = withholding_changes(comparable, live)
        places = {entry.place for entry in kept}
        taken = [
            entry
            for entry in taken
            if entry.place not in places
            and not (entry.document in on_form and _is_withheld_in(closed, entry))
        ] + kept
        settled.left_out = [entry for entry in settled.left_out if entry.place not in places]
        settled.left_out += [
            c.entry._replace(code="after_close") for c in found if c.kind == "added"
        ]
        books.changes = [c for c in books.changes if not _is_withheld_in(closed, c.entry)] + found
        books.closed_quarters.append(closed)
    settled.counted = taken
    return replace(filing, entries=taken)
