"""Closing a quarter that has been filed, and reopening it."""

from datetime import date

from facturas.books.closing import ClosedQuarter, FiledReturn
from facturas.books.entry import UNDATED, Entry
from facturas.books.returns import Draft
from facturas.books.returns.forms import FORMS
from facturas.books.spending import why_not_summed
from facturas.domain.errors import FacturasError, Sentence
from facturas.domain.periods import Quarter, filing_periods
from facturas.inbox.access.arguments import author
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.questions import gaps, returns
from facturas.inbox.questions.closes import visible_closes
from facturas.inbox.questions.history import StoredHistory
from facturas.inbox.questions.names import with_known_names
from facturas.store import affected, entries
from facturas.store.filed import closes_in_view
from facturas.store.filed_returns import stored_name
from facturas.store.journal import UNREAD
from facturas.store.journal.closes import OUTSIDE_303
from facturas.store.periods import open_books
from facturas.store.scope import Scope
from facturas.store.spending import with_swaps


def close(workspace: Workspace, taxpayer: str, quarter: Quarter, who: str | None) -> None:
    workspace.need_folders()
    caught_up = workspace.answer(workspace.scope, lambda view: view.caught_up)
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace, caught_up)
        _check_open(view, taxpayer, quarter)
        _check_whole(view, taxpayer, quarter)
        if not (state := view.state(taxpayer)).complete:
            cause = (
                Sentence("{path} is offline", path=state.offline[0])
                if state.offline
                else Sentence("some files have not been read yet")
            )
            raise FacturasError(
                "{quarter} cannot be closed while the index is not complete: {cause}. See `facturas status`.",
                quarter=quarter,
                cause=cause,
            )
        if not (folders := _folders_of(view, taxpayer)):
            raise FacturasError(workspace.wording.say("assumption", "no_documents"))
        books = open_books(view.db, view.journal, view.scope, taxpayer, quarter.period)
        settled, history = books.settled, returns.history_of(view, taxpayer)
        drafts = _drafts(history, quarter)
        if books.adjustment:  # a year too early for the 303's draft must keep it too
            drafts.setdefault("303", FiledReturn(Draft({"44": books.adjustment})))
        if outside := _outside_303(view, taxpayer, quarter, settled.left_out):
            drafts[OUTSIDE_303] = FiledReturn(Draft(), with_known_names(view, taxpayer, outside))
        writer.journal.close_quarter(
            ClosedQuarter(0, taxpayer, quarter, folders, "", author(who)),
            with_known_names(view, taxpayer, settled.counted),
            settled.left_out,
            drafts,
            _unassigned(history, quarter),
        )


def _outside_303(view: View, taxpayer: str, quarter: Quarter, left_out: list[Entry]) -> list[Entry]:
    """Such as a retailer's sales, invoices with IGIC, and the tickets that no invoice replaces."""
    marked = with_swaps(view.db, view.scope, taxpayer, quarter.period, left_out)
    return [
        entry
        for entry, swapped in zip(left_out, marked, strict=True)
        if entry.day != UNDATED and not why_not_summed(swapped)
    ]


def _check_open(view: View, taxpayer: str, quarter: Quarter) -> None:
    closes = view.journal.closed_quarters_of(taxpayer)
    if taxpayer not in view.clients:  # a client has one set of books, wherever they lie
        closes = closes_in_view(view.db, view.journal, view.scope, closes)
    if any(closed.quarter == quarter for closed in closes):
        raise FacturasError(
            "{quarter} is already closed for {taxpayer}. Use `facturas reopen` first.",
            quarter=quarter,
            taxpayer=taxpayer,
        )


def _check_whole(view: View, taxpayer: str, quarter: Quarter) -> None:
    """A part of a client's books must not be frozen as the whole. It names no path outside."""
    own = view.journal.folders_of(taxpayer)
    if outside := gaps.folders_left_out(view, taxpayer):
        raise FacturasError(
            "{quarter} cannot be closed from these folders: they leave out {count} of the "
            "{folders} of {taxpayer}, which `facturas clients --json` lists. Name them all,"
            " or run `facturas forget` on one that is gone for good.",
            quarter=quarter,
            count=len(outside),
            folders=len(own),
            taxpayer=taxpayer,
        )


def _unassigned(history: StoredHistory, quarter: Quarter) -> set[str]:
    view, taxpayer = history.view, history.taxpayer
    seen = affected.unassigned(view.db, view.scope, taxpayer, quarter.period)
    unread = affected.any_unreadable(view.db, view.scope, taxpayer)
    causes = returns.causes_on_any_form(history, quarter.period, "unread")
    if unread or any(cause.triggers() for cause in causes):
        seen.add(UNREAD)
    return seen


def _folders_of(view: View, taxpayer: str) -> tuple[bytes, ...]:
    """Those of the scope that have to do with this taxpayer."""
    own = view.journal.folders_of(taxpayer)
    return tuple(
        folder
        for folder in view.scope.folders
        for scope in [Scope((folder,))]
        if any(map(scope.touches, own)) or entries.last_day(view.db, scope, taxpayer, str(date.max))
    )


def _drafts(history: StoredHistory, quarter: Quarter) -> dict[str, FiledReturn]:
    filed = {}
    profile = history.profile(quarter.year)
    months = [m for m in filing_periods(quarter.year, True) if Quarter.of(m.first) == quarter]
    for name, form in FORMS.items():
        if form.yearly or quarter.year < form.first_year or not profile.files(name):
            continue
        for period in [quarter.period, *months * (form.monthly and profile.monthly)]:
            draft = history.draft(name, period)
            if form.is_stored and not form.is_stored(draft):
                continue
            own = [entry for entry, _ in draft.shares] if form.takes == "withheld" else None
            filed[stored_name(name, period)] = FiledReturn(draft, own)
    return filed


def reopen(workspace: Workspace, taxpayer: str, quarter: Quarter, who: str | None) -> None:
    if workspace.folders:  # a close is recognised by its documents, which may have just moved
        workspace.answer(workspace.scope, lambda view: None)
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        closes = [
            c for c in visible_closes(view, taxpayer) if c.quarter == quarter and not c.reopened
        ]
        if not closes:
            raise FacturasError(
                "{quarter} is not closed for {taxpayer} in these folders.",
                quarter=quarter,
                taxpayer=taxpayer,
            )
        for closed in closes:
            writer.journal.reverse("reopen", closed.number, author(who))
