"""Draft tax returns, each box with its documents."""

from dataclasses import replace
from datetime import timedelta

from facturas.books.flags import noting_same_amounts
from facturas.books.remarks import Remark
from facturas.books.returns import Difference, Draft, Filing
from facturas.books.returns.forms import FORMS
from facturas.books.returns.iva import accrued_on_cash_basis, outcome_of
from facturas.domain.errors import FacturasError, Sentence, UsageError
from facturas.domain.money import WHOLE
from facturas.domain.periods import Period, Quarter, is_year
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions import holds, instalment
from facturas.inbox.questions.accounting import Account, ReturnAccount
from facturas.inbox.questions.causes import Cause
from facturas.inbox.questions.history import StoredHistory
from facturas.inbox.questions.labels import box_label
from facturas.inbox.questions.names import with_known_names
from facturas.inbox.questions.readiness import causes_of, readiness
from facturas.inbox.questions.selections import SELECT
from facturas.inbox.questions.summary import (
    WITHHOLDING_NOTES,
    accounted_fields,
    assumptions,
    deducts_in_full,
    included_fields,
)
from facturas.inbox.results.books import (
    Blocker,
    ReturnDifference,
    ReturnRow,
    Share,
    TaxReturn,
)
from facturas.inbox.wording import Wording
from facturas.store import entries
from facturas.store.cash_basis import unpaid_before
from facturas.store.documents import START
from facturas.store.filed_returns import draft_as_filed
from facturas.store.periods import Books, books_of

_YEAR = timedelta(days=366)
_IVA_NOTES = [
    *("self_assessed", "services_assumed", "no_box", "late", "cash_paid", "foreign_id_iva"),
    *("original_share", "original_prorrata", "buyer_on_cash", "asset_sold"),
]


def history_of(view: View, taxpayer: str) -> StoredHistory:
    return StoredHistory(view, taxpayer, _accounted)


def _drafted(history: StoredHistory, name: str, period: Period) -> tuple[Books, Draft]:
    view, taxpayer, form = history.view, history.taxpayer, FORMS[name]
    books, selected = SELECT[form.takes](view, taxpayer, period)
    if form.lists_parties:
        as_filed = books.closed_quarters if form.takes == "counted" else ()
        selected = with_known_names(view, taxpayer, selected, as_filed)
    filing = Filing(
        selected,
        period,
        view.workspace.settings.withheld_in_347,
        taxpayer=taxpayer,
        history=history,
    )
    if form.deducts:
        near = str(period.first - _YEAR), str(period.last + _YEAR)
        paid = entries.displaced(view.db, view.scope, taxpayer, *near)
        here = [*books.settled.counted, *books.settled.left_out]
        filing = replace(
            filing,
            cash_basis=accrued_on_cash_basis(period, here, paid),
            adjustment=books.adjustment,
            year_end=books.year_ends.get(period.last.year) if period.last.month == 12 else None,
            left_out=books.settled.left_out,
            changes=books.changes,
        )
    return books, draft_as_filed(view.db, view.journal, view.scope, taxpayer, name, filing, books)


def _accounted(history: StoredHistory, name: str, period: Period) -> tuple[Account, Draft]:
    if FORMS[name].cumulative:
        return instalment.accounted(history, period)
    view, taxpayer = history.view, history.taxpayer
    books, draft = _drafted(history, name, period)
    form, whole = FORMS[name], books
    books.holds = (books.holds if form.deducts else []) + draft.holds
    if form.deducts and not history.is_closed(period):
        unpaid = unpaid_before(view.db, view.scope, taxpayer, period)
        if purchases := sum(entry.side == "received" for entry in unpaid):
            draft.remarks.append(Remark("purchases_unpaid", (str(purchases),)))
    if form.takes != "counted":
        whole = books_of(view.db, view.journal, view.scope, taxpayer, period)
    return ReturnAccount(Account(view, taxpayer, period, whole), books, draft, form.yearly), draft


def causes_on_any_form(history: StoredHistory, period: Period, code: str) -> list[Cause]:
    state = history.view.state(history.taxpayer)
    return [
        cause
        for name, form in FORMS.items()
        if history.profile(period.last.year).files(name)
        # Only the 347 is held back by documents of a part of its year that hold back no other form.
        if not form.yearly or form.takes == "sound" or is_year(period)
        if not form.cumulative or _ends_with_a_quarter(period)
        for cause in causes_of(history.accounted(name, period)[0], state, name)
        if cause.code == code
    ]


def _ends_with_a_quarter(period: Period) -> bool:
    last = Quarter.of(period.last).period
    return period.first <= last.first and period.last == last.last


def causes(view: View, taxpayer: str, period: Period, code: str) -> set[str]:
    """The triggers of a blocker in the period, on any form."""
    found = causes_on_any_form(history_of(view, taxpayer), period, code)
    covers = {trigger.id for cause in found for trigger in cause.triggers()}
    if found and not covers:
        detail = view.wording.say("blocker", found[0].says, found[0].count, found[0].value)
        raise FacturasError(
            "{said} {detail}", said=view.wording.say("notice", "not_dismissable"), detail=detail
        )
    return covers


def tax_return(
    view: View,
    pager: Pager,
    name: str,
    taxpayer: str,
    period: Period,
    box: str | None,
    show: str | None = None,
    history: StoredHistory | None = None,
) -> TaxReturn:
    form = FORMS[name]
    unrelated = _IVA_NOTES if form.takes == "withheld" else WITHHOLDING_NOTES
    if name == "390":  # which has a box for exempt sales
        unrelated = [*unrelated, "no_box"]
    if name == "347":  # which says in its own words how it takes the cash basis
        unrelated = [*unrelated, "cash_paid", "buyer_on_cash"]
    account, draft = (history or history_of(view, taxpayer)).accounted(name, period)
    books, on_form = account.books, [entry for entry, _ in draft.shares]
    if box and box not in draft.boxes | draft.counts and all(row.id != box for row in draft.rows):
        known = ", ".join([*draft.counts, *draft.boxes, *(row.id for row in draft.rows[:20])])
        raise UsageError(
            "This draft has no box or row {box!r}. It has: {known}.",
            box=box[:40],
            known=known or Sentence("none"),
        )
    on_form = noting_same_amounts(on_form) if name == "303" else on_form
    noted = zip(on_form, (share for _, share in draft.shares), strict=True)
    shares = [pair for pair in noted if not box or form.is_behind(box, *pair)]
    page = pager.pick("documents", shares, lambda pair: pair[0].place, START)
    general = [code for code in draft.assumptions if _touches(code, draft, account)]
    general += ["not_frozen"] * bool(form.takes == "sound" and books.closed_quarters)
    assumed = assumptions(view.wording, on_form, general, unrelated)
    remarks = draft.remarks + (books.remarks if form.deducts else [])
    assumed += holds.remarks(view.wording, remarks, taxpayer)
    differences = pager.pick("differences", [*enumerate(draft.differences)], lambda d: d[:1], (-1,))
    return TaxReturn(
        form=name,
        outcome=outcome_of(draft.boxes) if name == "303" else None,
        box=box,
        boxes=draft.counts | {id: cents / 100 for id, cents in draft.boxes.items()},
        labels={id: box_label(name, id, view.wording) for id in draft.counts | draft.boxes},
        rows=[
            ReturnRow(
                id=r.id,
                key=r.key,
                tax_id=r.tax_id,
                name=r.name,
                amount=r.amount / 100,
                parts={k: v / 100 for k, v in r.parts.items()},
                details=r.details,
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
        differences=[_difference(each, view.wording) for _, each in differences],
        not_on_form=len(account.not_on_form),
        **accounted_fields(account, pager, assumed, show, name),
    )


def own_blockers(history: StoredHistory, name: str, period: Period) -> list[Blocker]:
    """Those of a form that the IVA summary of its quarter does not give."""
    account, _ = history.accounted(name, period)
    found = readiness(account, history.view.state(history.taxpayer), name)["blockers"]
    # The summary has judged the sales of the whole quarter, of which this may be one month.
    codes = {hold.code for hold in account.books.holds}
    return [each for each in found if each.code in codes]


def _difference(found: Difference, wording: Wording) -> ReturnDifference:
    entry = found.entry
    return ReturnDifference(
        period=found.period,
        box=found.box,
        amount=found.amount / 100,
        code=found.says,
        reason=holds.worded(wording, "difference", found.says, found.values),
        path=shown(entry.path) if entry else None,
        part=entry.part if entry else None,
        invoice_number=entry.number if entry else None,
    )


def _touches(assumption: str, draft: Draft, account: Account) -> bool:
    """Whether what a form always assumes makes a difference to this draft."""
    on_form = [entry for entry, _ in draft.shares]
    if assumption == "in_full":
        return deducts_in_full(entry for entry in on_form if entry.prorrata == WHOLE)
    if assumption == "no_credit":  # a credit is only ever taken off something to pay
        return draft.boxes["46"] > 0 and not draft.boxes.get("78")
    if assumption == "invoices_only":
        papers = () if on_form else account.unplaced.list_papers(START, -1)
        return bool(on_form) or any(paper.type == "payroll" for paper in papers)
    if assumption in ("withheld_left_out", "withheld_included"):
        return any(entry.irpf for entry in (*on_form, *draft.left_out))
    return bool(on_form or draft.left_out or account.not_on_form)
