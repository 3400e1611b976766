"""A quarter's summary and each return, with all that one screen shows taken at one moment."""

from dataclasses import dataclass

from facturas.books.profile import Profile
from facturas.books.returns.forms import FORMS, period_for
from facturas.domain.errors import UsageError
from facturas.domain.periods import Period, Quarter, name_of
from facturas.inbox.access.workspace import View
from facturas.inbox.client import boxes
from facturas.inbox.client.lists import Lists
from facturas.inbox.exports.aeat.writing import checked_layout
from facturas.inbox.questions import queue
from facturas.inbox.questions.clients import is_elsewhere
from facturas.inbox.questions.closes import list_closes
from facturas.inbox.questions.history import StoredHistory
from facturas.inbox.questions.obligations import forms_due
from facturas.inbox.questions.profiles import filed_returns
from facturas.inbox.questions.returns import history_of, tax_return
from facturas.inbox.questions.summary import summary
from facturas.inbox.results.books import FormDue, ReviewQueue, TaxReturn, VatSummary
from facturas.inbox.results.closes import CloseRecord
from facturas.inbox.results.profiles import FiledFigures
from facturas.store.periods import books_of
from facturas.store.profiles import profile_of

__all__ = ["period_for"]
_NO_LISTS = ("included", "documents", "excluded", "changes", "rows", "differences")


@dataclass(frozen=True, slots=True)
class QuarterSheet:
    summary: VatSummary
    draft: TaxReturn | None  # its 303 or 309, unless it files by the month
    total_documents: int
    queue: ReviewQueue
    forms: list[FormDue]
    reopened: CloseRecord | None  # the last close, if it no longer stands


@dataclass(frozen=True, slots=True)
class ReturnSheet:
    draft: TaxReturn
    makeup: boxes.Makeup | None
    total_rows: int
    total_documents: int
    filed: FiledFigures | None


def of_quarter(
    view: View, taxpayer: str, quarter: Quarter, lists: Lists, show: str | None
) -> QuarterSheet:
    history, period = history_of(view, taxpayer), quarter.period
    profile = history.profile(quarter.year)
    name, draft = iva_form(profile), None
    if quarter.year >= FORMS[name].first_year and not is_by_month(profile, name):
        draft = figures(history, name, period)
        books = history.accounted(name, period)[0].books
    else:
        books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    result = summary(view, lists, taxpayer, period, show)
    earlier = [] if result.closed else closes_of(view, taxpayer, quarter, Lists({}, limit=1))
    return QuarterSheet(
        result,
        draft,
        len(books.settled.counted),
        queue.taxpayers_queue(view, lists, taxpayer, period),
        forms_due(view, taxpayer, profile, quarter, books),
        next(iter(earlier), None),
    )


def figures(history: StoredHistory, name: str, period: Period) -> TaxReturn:
    """A draft's boxes and readiness, with none of its lists."""
    lists, taxpayer = Lists({}, omit=_NO_LISTS), history.taxpayer
    return tax_return(history.view, lists, name, taxpayer, period, None, history=history)


def figures_of(view: View, taxpayer: str, name: str, period: Period) -> TaxReturn:
    return figures(history_of(view, taxpayer), name, period)


def totals_only(view: View, taxpayer: str, period: Period) -> VatSummary:
    return summary(view, Lists({}, omit=_NO_LISTS), taxpayer, period)


def left_out(
    view: View, taxpayer: str, period: Period, lists: Lists, show: str | None
) -> VatSummary:
    return summary(view, lists, taxpayer, period, show)


def of_form(
    view: View,
    taxpayer: str,
    name: str,
    period: Period,
    box: str | None,
    lists: Lists,
    show: str | None,
) -> ReturnSheet:
    """A box that the draft no longer has is dropped, since its last document may just have gone."""
    history = history_of(view, taxpayer)
    draft = history.draft(name, period)
    if box not in (*draft.boxes, *draft.counts, *(row.id for row in draft.rows)):
        box = None
    if box and boxes.is_from_boxes(name, box):
        lists.keep("documents", lambda share: False)
    hidden = is_elsewhere(view, taxpayer)
    filed = [] if hidden else filed_returns(view, taxpayer, name, period).returns
    return ReturnSheet(
        tax_return(view, lists, name, taxpayer, period, box, show, history),
        boxes.makeup(history, name, period, box) if box else None,
        len(draft.rows),
        len(draft.shares),
        next((each for each in filed if each.period == name_of(period)), None),
    )


def closes_of(view: View, taxpayer: str, quarter: Quarter, lists: Lists) -> list[CloseRecord]:
    """The last one made comes first."""
    lists.keep("closes", lambda closed: closed.quarter == quarter)
    return list_closes(view, lists, taxpayer).closes


def profile_in(view: View, taxpayer: str, year: int) -> Profile:
    return profile_of(view.journal, taxpayer, year)


def iva_form(profile: Profile) -> str:
    return "303" if profile.files("303") else "309"


def is_by_month(profile: Profile, name: str) -> bool:
    """The 349 is monthly by its sales, which its own draft says."""
    monthly = {"303": profile.monthly} | dict.fromkeys(("111", "115"), profile.monthly_withholding)
    return monthly.get(name, False)


def has_file(name: str, period: Period) -> bool:
    """Whether a file for AEAT's site can be written."""
    try:
        checked_layout(name, period)
    except UsageError:
        return False
    return period.last.year >= FORMS[name].first_year
