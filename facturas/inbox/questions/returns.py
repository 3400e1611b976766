"""Draft tax returns, each box with its documents."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

from facturas.books.closing import Change
from facturas.books.entry import OUTSIDE_IVA, Entry
from facturas.books.flags import noting_same_amounts
from facturas.books.returns import Draft, Filing
from facturas.books.returns.forms import FORMS, Selection
from facturas.books.returns.iva import accrued_on_cash_basis
from facturas.books.settle import Settled, settle
from facturas.domain.errors import FacturasError, UsageError
from facturas.domain.periods import Period
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.readiness import causes_of
from facturas.inbox.questions.summary import (
    WITHHOLDING_NOTES,
    accounted_fields,
    assumptions,
    deducts_in_full,
    included_fields,
)
from facturas.inbox.results.books import ReturnRow, Share, TaxReturn
from facturas.store import documents, entries, receipts
from facturas.store.documents import START
from facturas.store.filed_returns import draft_as_filed
from facturas.store.periods import Books, books_of, live_books

_YEAR = timedelta(days=366)
_IVA_NOTES = [
    *("self_assessed", "services_assumed", "no_box", "late", "cash_paid", "foreign_id_iva"),
    "original_share",
]


def drafted(view: View, name: str, taxpayer: str, period: Period) -> tuple[Books, Draft]:
    form = FORMS[name]
    books, selected = _SELECTIONS[form.takes][0](view, taxpayer, period)
    filing = Filing(selected, period, view.workspace.settings.withheld_in_347)
    if name == "303":
        near = str(period.first - _YEAR), str(period.last + _YEAR)
        paid = entries.displaced(view.db, view.scope, taxpayer, *near)
        here = [*books.settled.counted, *books.settled.left_out]
        filing = replace(filing, cash_basis=accrued_on_cash_basis(period, here, paid))
    return books, draft_as_filed(view.db, view.journal, view.scope, taxpayer, name, filing, books)


def _accounted(view: View, name: str, taxpayer: str, period: Period) -> tuple[Account, Draft]:
    books, draft = drafted(view, name, taxpayer, period)
    whole = (
        replace(books, settled=replace(books.settled))
        if FORMS[name].takes == "counted"
        else books_of(view.db, view.journal, view.scope, taxpayer, period)
    )
    account = Account(view, taxpayer, period, books)
    books.settled.left_out = books.settled.left_out + draft.left_out
    account.compare_with(whole, [*(entry for entry, _ in draft.shares), *books.settled.left_out])
    account.frozen &= not FORMS[name].yearly
    return account, draft


def causes(view: View, taxpayer: str, period: Period, code: str) -> set[str]:
    """The triggers of a blocker in the period, on any form."""
    state = view.state(taxpayer)
    found = [
        cause
        for name in FORMS
        for cause in causes_of(_accounted(view, name, taxpayer, period)[0], state, name)
        if cause.code == code
    ]
    covers = {trigger.id for cause in found for trigger in cause.triggers()}
    if found and not covers:
        detail = view.wording.say("blocker", found[0].says, found[0].count, found[0].value)
        raise FacturasError(f"{view.wording.say('notice', 'not_dismissable')} {detail}")
    return covers


def tax_return(
    view: View,
    pager: Pager,
    name: str,
    taxpayer: str,
    period: Period,
    box: str | None,
    show: str | None = None,
) -> TaxReturn:
    form = FORMS[name]
    unrelated = _SELECTIONS[form.takes][1]
    account, draft = _accounted(view, name, taxpayer, period)
    books, on_form = account.books, [entry for entry, _ in draft.shares]
    if box and box not in draft.boxes | draft.counts and all(row.id != box for row in draft.rows):
        known = ", ".join([*draft.counts, *draft.boxes, *(row.id for row in draft.rows[:20])])
        raise UsageError(f"This draft has no box or row {box[:40]!r}. It has: {known or 'none'}.")
    on_form = noting_same_amounts(on_form) if name == "303" else on_form
    noted = zip(on_form, (share for _, share in draft.shares), strict=True)
    shares = [pair for pair in noted if not box or form.is_behind(box, *pair)]
    page = pager.pick("documents", shares, lambda pair: pair[0].place, START)
    general = [code for code in draft.assumptions if _touches(code, draft, account)]
    general += ["not_frozen"] * bool(form.yearly and books.closed_quarters)
    assumed = assumptions(view.wording, on_form, general, unrelated)
    return TaxReturn(
        form=name,
        box=box,
        boxes=draft.counts | {id: cents / 100 for id, cents in draft.boxes.items()},
        rows=[
            ReturnRow(
                id=r.id,
                key=r.key,
                tax_id=r.tax_id,
                name=r.name,
                amount=r.amount / 100,
                parts={k: v / 100 for k, v in r.parts.items()},
            )
            for r in pager.pick("rows", draft.rows, lambda row: (row.id,), ("",))
        ],
        documents=[
            Share(
                **included_fields(entry, books.settled, unrelated),
                boxes={k: v / 100 for k, v in form.with_part_in(box, share).items()},
            )
            for entry, share in page
        ],
        not_on_form=len(account.not_on_form),
        **accounted_fields(account, pager, assumed, show, name),
    )


def _touches(assumption: str, draft: Draft, account: Account) -> bool:
    """Whether what a form always assumes makes a difference to this draft."""
    on_form = [entry for entry, _ in draft.shares]
    if assumption == "in_full":
        return deducts_in_full(on_form)
    if assumption == "no_credit":  # a credit is only ever taken off something to pay
        return draft.boxes["46"] > 0
    if assumption == "invoices_only":
        papers = () if on_form else account.unplaced.list_papers(START, -1)
        return bool(on_form) or any(paper.type == "payroll" for paper in papers)
    if assumption in ("withheld_left_out", "withheld_included"):
        return any(entry.irpf for entry in (*on_form, *draft.left_out))
    return bool(on_form or draft.left_out or account.not_on_form)


def _counted(view: View, taxpayer: str, period: Period) -> tuple[Books, list[Entry]]:
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    return books, books.settled.counted


def _sound(view: View, taxpayer: str, period: Period) -> tuple[Books, list[Entry]]:
    """A close freezes a quarter's IVA. A yearly return comes later, from all that is known by then."""
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    today = books.settled
    if books.closed_quarters:
        today = live_books(view.db, view.journal, view.scope, taxpayer, period).settled
    sound = today.sound + _files_gone(view, books, today)
    books.settled.left_out = [entry for entry in today.left_out if entry.code not in OUTSIDE_IVA]
    books.settled.left_out += [
        entry._replace(code="paid_next_year")
        for entry in entries.in_period(view.db, view.scope, taxpayer, _year_after(period))
        if "cash_paid" in entry.notes and (entry.issue_date or "9") <= str(period.last)
    ]
    return books, sound


def _year_after(period: Period) -> Period:
    return Period(date(period.last.year + 1, 1, 1), date(period.last.year + 1, 12, 31))


def _files_gone(view: View, filed: Books, today: Settled) -> list[Entry]:
    """The invoices of closed quarters that are no longer in any file."""
    there = {entry.key for entry in today.left_out}
    return [
        change.entry
        for change in filed.changes
        if change.kind == "removed"
        and change.entry.key not in there
        and not documents.copies(view.db, view.scope, change.entry.document)
    ]


def _withheld(view: View, taxpayer: str, period: Period) -> tuple[Books, list[Entry]]:
    """Withholding goes by the day of payment, whichever quarter the IVA falls in."""
    own = entries.withheld_in(view.db, view.scope, taxpayer, period)
    own = receipts.counted_once(view.db, view.scope, taxpayer, own)
    settled = settle(own, entries.related(view.db, view.scope, taxpayer, period, own))
    settled.counted = [
        entry.noting("late_withholding") if "late" in entry.notes.split() else entry
        for entry in settled.sound
        if entry.irpf or entry.irpf_base
    ]
    places = {entry.place for entry in own}
    # A purchase in doubt may hold a withholding that was not read.
    doubtful = [
        entry
        for entry in entries.in_period(view.db, view.scope, taxpayer, period)
        if entry.side == "received"
        and entry.code == "needs_review"
        and entry.place not in places
        and not entry.irpf
    ]
    settled.left_out = [
        entry for entry in settled.left_out if entry.code not in OUTSIDE_IVA
    ] + doubtful
    if not view.journal.closed_quarters_of(taxpayer):
        return Books(settled, []), settled.counted
    filed = books_of(view.db, view.journal, view.scope, taxpayer, period)
    changes = [
        Change("removed", entry, -entry.irpf)
        for entry in _files_gone(view, filed, settled)
        if entry.irpf and str(period.first) <= (entry.withheld_on or "") <= str(period.last)
    ]
    return Books(settled, [], changes=changes), settled.counted


_Select = Callable[[View, str, Period], tuple[Books, list[Entry]]]
# How each selection is made, and the notes on entries that have no bearing on its forms.
_SELECTIONS: dict[Selection, tuple[_Select, list[str]]] = {
    "counted": (_counted, WITHHOLDING_NOTES),
    "withheld": (_withheld, _IVA_NOTES),
    "sound": (_sound, WITHHOLDING_NOTES),
}
