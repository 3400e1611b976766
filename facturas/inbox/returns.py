"""Draft tax returns, each box with its documents."""

from datetime import date

from facturas.books.closing import Change
from facturas.books.entry import OUTSIDE_IVA, Entry
from facturas.books.returns import Draft, counterparties, iva, withholding
from facturas.books.settle import Settled, settle
from facturas.domain.errors import UsageError
from facturas.domain.periods import Period, Quarter, year_period
from facturas.inbox.paging import Pager
from facturas.inbox.results.books import ReturnRow, Share, TaxReturn
from facturas.inbox.summary import WITHHOLDING_NOTES, accounted, assumptions, described
from facturas.inbox.wording import Wording
from facturas.inbox.workspace import View
from facturas.store import documents, entries
from facturas.store.documents import START
from facturas.store.periods import Books, books_of, live_books

FORMS = ("303", "111", "115", "349", "347")
ROWS_303, FIRST_303_YEAR = iva.ROWS, iva.FIRST_YEAR
_IVA_NOTES = [
    *("self_assessed", "services_assumed", "no_box", "late", "cash_paid", "foreign_id_iva"),
    "original_share",
]


def box_label(form: str, box: str, wording: Wording) -> str:
    tax = next((tax for base, tax in ROWS_303 if base == box and form == "303"), None)
    return wording.say(f"box_{form}", tax or box) + (", base" if tax else "")


def period_for(form: str, quarter: str | None, year: int | None) -> Period:
    if form not in FORMS:
        raise UsageError(f"There is no draft of modelo {form!r}. Use one of: {', '.join(FORMS)}.")
    if (quarter is None) == (year is None):
        raise UsageError("Give either a quarter (2026-Q3) or a year (2026).")
    if form == "347" and quarter:
        raise UsageError("Modelo 347 is yearly. Give a year, not a quarter.")
    period = year_period(year) if year is not None else Quarter.parse(quarter or "").period
    if form == "303" and period.first.year < iva.FIRST_YEAR:
        raise UsageError(
            f"Modelo 303 had other boxes before {iva.FIRST_YEAR}. "
            "Use the IVA summary, which gives the same figures by rate."
        )
    return period


def tax_return(
    view: View, pager: Pager, form: str, taxpayer: str, period: Period, box: str | None
) -> TaxReturn:
    books, draft, general = _drafted(view, form, taxpayer, period)
    books.settled.left_out += draft.left_out
    if box and box not in draft.boxes | draft.counts and all(row.id != box for row in draft.rows):
        known = ", ".join([*draft.counts, *draft.boxes, *(row.id for row in draft.rows[:20])])
        raise UsageError(f"This draft has no box or row {box[:40]!r}. It has: {known or 'none'}.")
    shares = [pair for pair in draft.shares if not box or _feeds(form, box, *pair)]
    page = pager.pick("documents", shares, lambda pair: pair[0].place, START)
    unrelated = _IVA_NOTES if form in ("111", "115") else WITHHOLDING_NOTES
    assumed = assumptions(view.wording, (entry for entry, _ in draft.shares), general, unrelated)
    return TaxReturn(
        form=form,
        boxes=draft.counts | {name: cents / 100 for name, cents in draft.boxes.items()},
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
                **described(entry, books.settled, unrelated),
                boxes={k: v / 100 for k, v in share.items()},
            )
            for entry, share in page
        ],
        **accounted(view, pager, taxpayer, period, books, assumed),
    )


def _feeds(form: str, box: str, entry: Entry, share: dict[str, int]) -> bool:
    """A box that sums others leads to all their documents."""
    if form != "303":
        return box in share or form in ("111", "115")
    if "-Q" in box:
        return str(Quarter.of_text(entry.day)) == box
    sources = {"27": iva.ACCRUED_BOXES, "45": iva.DEDUCTIBLE_BOXES}
    return box in ("46", "71") or any(source in share for source in sources.get(box, (box,)))


def _drafted(
    view: View, form: str, taxpayer: str, period: Period
) -> tuple[Books, Draft, list[str]]:
    if form in ("111", "115"):
        books = _withheld(view, taxpayer, period)
        if form == "111":
            return books, withholding.draft_111(books.settled.counted), ["invoices_only"]
        return books, withholding.draft_115(books.settled.counted), []
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    settled = books.settled
    if form == "303":
        draft = iva.draft_303(settled.counted)
        if len(quarters := Quarter.within(period)) > 1:
            draft.rows = iva.by_quarter(settled.counted, quarters)
        return books, draft, ["in_full", "no_credit"]
    if form == "349":
        return books, counterparties.draft_349(settled.counted), []
    included = view.workspace.settings.withheld_in_347
    # A close freezes a quarter's IVA. This return is filed later, from all that is known by then.
    today = settled
    if books.closed_quarters:
        today = live_books(view.db, view.journal, view.scope, taxpayer, period).settled
    draft = counterparties.draft_347(today.sound + _files_gone(view, books, today), included)
    settled.left_out = [entry for entry in today.left_out if entry.code not in OUTSIDE_IVA]
    settled.left_out += [
        entry._replace(code="paid_next_year")
        for entry in entries.in_period(view.db, view.scope, taxpayer, _year_after(period))
        if "cash_paid" in entry.notes and (entry.issue_date or "9") <= str(period.last)
    ]
    return (
        books,
        draft,
        ["over_threshold", "withheld_included" if included else "withheld_left_out"],
    )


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


def _withheld(view: View, taxpayer: str, period: Period) -> Books:
    """Withholding goes by the day of payment, whichever quarter the IVA falls in."""
    own = entries.withheld_in(view.db, view.scope, taxpayer, period)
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
        return Books(settled, [])
    filed = books_of(view.db, view.journal, view.scope, taxpayer, period)
    changes = [
        Change("removed", entry, -entry.irpf)
        for entry in _files_gone(view, filed, settled)
        if entry.irpf and str(period.first) <= (entry.withheld_on or "") <= str(period.last)
    ]
    return Books(settled, [], changes=changes)
