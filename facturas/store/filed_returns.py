"""A tax return for a period whose quarters may have been closed."""

from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from facturas.books.closing import Change, ClosedQuarter, withholding_changes
from facturas.books.entry import Entry
from facturas.books.returns import Draft, Filing
from facturas.books.returns.forms import FORMS
from facturas.domain.periods import Period, is_month, name_of
from facturas.store.filed import closes_in_view, put_filed
from facturas.store.journal import Journal
from facturas.store.periods import Books
from facturas.store.scope import Scope


def stored_name(form: str, period: Period) -> str:
    """Under which a close stores a return: its quarter's, or that of one of its months."""
    return f"{form} {name_of(period)}" if is_month(period) else form


def stored_draft(
    journal: Journal,
    closed: ClosedQuarter,
    form: str,
    period: Period,
    entries: Sequence[Entry] = (),
) -> Draft | None:
    """With the shares of these entries. None if the close stored no such return."""
    if period != closed.quarter.period and not is_month(period):
        return None
    return journal.filed_draft(closed.number, stored_name(form, period), entries)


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
    if form.yearly:
        return _draft(name, filing)
    if form.takes == "withheld":
        closes = closes_in_view(db, journal, scope, journal.closed_quarters_of(taxpayer))
        if closes:
            filing = _withheld_as_filed(db, journal, scope, closes, name, filing, books)
    draft = _draft(name, filing)
    if len(books.closed_quarters) != 1:
        return draft
    known = [*(entry for entry, _ in draft.shares), *filing.entries]
    if filed := stored_draft(journal, books.closed_quarters[0], name, filing.period, known):
        return replace(
            draft,
            boxes=filed.boxes,
            counts=filed.counts,
            rows=filed.rows,
            shares=filed.shares,
            remarks=filed.remarks,
        )
    return draft


def _draft(name: str, filing: Filing) -> Draft:
    """A form that the taxpayer's scheme rules out has no boxes. Its blocker says why."""
    return FORMS[name].draft(filing) if filing.profile.files(name) else Draft()


def _is_withheld_in(closed: ClosedQuarter, entry: Entry) -> bool:
    return _is_paid_in(closed.quarter.period, entry)


def _is_paid_in(period: Period, entry: Entry) -> bool:
    return str(period.first) <= (entry.withheld_on or "") <= str(period.last)


def _withheld_by_close(
    journal: Journal, closes: list[ClosedQuarter], name: str, filing: Filing
) -> dict[ClosedQuarter, list[Entry]]:
    """The entries on each close's form."""
    stored = {closed: journal.filed_entries(closed.number, name) for closed in closes}
    found = {closed: entries for closed, entries in stored.items() if entries is not None}
    # Release 1.0.0 stored no such form, but the IVA entries that it froze have their withholding.
    years = range(filing.period.first.year - 2, filing.period.last.year + 3)
    older = [closed for closed in closes if closed not in found and closed.quarter.year in years]
    frozen = [entry for closed in older for entry in journal.frozen_entries(closed.number)]
    known = {key for entry in frozen for key in (entry.key, entry.document)}
    # What it did not freeze, such as an invoice with IGIC, is taken as it stands today.
    frozen += [entry for entry in filing.entries if known.isdisjoint((entry.key, entry.document))]
    frozen = [e for e in frozen if (e.irpf or e.irpf_base) and not e.has("late")]
    for closed in older:
        paid = [entry for entry in frozen if _is_withheld_in(closed, entry)]
        shares = FORMS[name].draft(replace(filing, entries=paid)).shares
        on_form = {entry.document for entry, _ in shares}
        found[closed] = [entry for entry in paid if entry.document in on_form]
    return found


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
    filed = {
        other: _withheld_by_close(journal, closes, other, filing)
        for other, form in FORMS.items()
        if form.takes == "withheld" and not form.yearly
    }
    declared_in = {
        key: closed
        for by_close in filed.values()
        for closed, entries in by_close.items()
        for entry in entries
        for key in (entry.key, entry.document)
    }
    settled.counted = []
    for entry in filing.entries:
        closed = declared_in.get(entry.key) or declared_in.get(entry.document)
        if not closed or _is_withheld_in(closed, entry):
            settled.counted.append(entry)
        elif entry.document in on_form:  # its day of payment has changed since it was declared
            settled.left_out.append(entry._replace(code="withholding_filed"))
    for closed, frozen in filed[name].items():
        span = closed.quarter.period
        if span.last < period.first or period.last < span.first:
            continue
        frozen = [entry for entry in frozen if _is_paid_in(period, entry)]  # it may be one month
        # One that was filed here and now belongs on the other form is a change too.
        ours = on_form | {entry.document for entry in frozen}
        live = [e for e in settled.counted if e.document in ours and _is_withheld_in(closed, e)]

        def compare(then: list[Entry], now: list[Entry]) -> list[Change]:
            return withholding_changes(then, [e for e in now if e.document in on_form])

        found = put_filed(db, journal, scope, settled, frozen, live, compare)
        books.changes = [c for c in books.changes if not _is_withheld_in(closed, c.entry)] + found
        books.closed_quarters.append(closed)
    return replace(filing, entries=settled.counted)
