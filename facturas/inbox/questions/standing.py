"""Whether one document counts, in whose books and in which quarter, or why it does not."""

from collections.abc import Sequence
from datetime import date

from facturas.books import closing, entered, payslips
from facturas.books.entry import BLANK, OUTSIDE_IVA, UNDATED, Entry
from facturas.books.posting import PAPER
from facturas.books.receipts import RECEIPT
from facturas.books.settle import Settled
from facturas.books.waiting import QUEUED
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.summary import reason_for
from facturas.inbox.results.settling import Standing, State
from facturas.store.periods import Books, live_books

# The document's own findings say these, and its other copies are listed beside it.
_SAID_ELSEWHERE = ("needs_review", "unreadable")
_OF_COPIES = ("duplicate", "conflict", "look_alike")


def entries_in_view(view: View, entries: Sequence[Entry], client: str) -> list[Entry]:
    """Those of the client whose screen she came from, else of any client, else of each party."""
    own = [entry for entry in entries if client and entry.taxpayer == client]
    found = own or [entry for entry in entries if entry.taxpayer in view.clients] or entries
    return sorted(found, key=lambda e: (e.taxpayer != e.folder_of, e.side != "received"))


def standing_of(view: View, entry: Entry) -> Standing:
    client = view.clients.get(entry.taxpayer)
    whose, say = (client and client.name) or entry.taxpayer, view.wording.say
    if entry.has(payslips.EXCLUDED):
        reason = reason_for(entry._replace(code="excluded"), view.wording, Settled())
        return Standing("left_out", whose, entry.side, code="excluded", reason=reason)
    if entry.side == "misfiled" or entry.has(payslips.MISFILED):
        return Standing("left_out", whose, entry.side, reason=say("listed", "misfiled"))
    if entry.code == PAPER:
        if state := _use_of_paper(entry):
            dated = entry.operation_date or entry.issue_date
            return Standing(state, whose, entry.side, str(Quarter.of_text(dated)) if dated else "")
        reason = say("listed", PAPER, say("type", entry.type))
        return Standing("left_out", whose, entry.side, code=PAPER, reason=reason)
    if entry.day in (BLANK, UNDATED) or not entry.taxpayer:
        entry = entry._replace(code=entry.code or "needs_review")
        return _uncounted(view, entry, whose, "", Settled())
    quarter, day = Quarter.of_text(entry.day), date.fromisoformat(entry.day)
    # Its copies are found from one day. A row may repeat any document of its quarter.
    period = quarter.period if entry.listed else Period(day, day)
    books = live_books(view.db, view.journal, view.scope, entry.taxpayer, period)
    counted = [each for each in books.settled.counted if each.place == entry.place]
    entry = next((each for each in books.settled.left_out if each.place == entry.place), entry)
    if (
        books.closed_quarters
        and entry.code != "duplicate"
        and _differs(view, books, entry, counted)
    ):
        why = _uncounted(view, entry, whose, "", books.settled).reason if entry.code else ""
        return Standing("not_as_filed", whose, entry.side, str(quarter), entry.code, why)
    if entry.code:
        return _uncounted(view, entry, whose, str(quarter), books.settled)
    state = "filed" if books.closed_quarters else "late" if entry.own_day else "counts"
    return Standing(state, whose, entry.side, str(quarter))


def _use_of_paper(entry: Entry) -> State | None:
    if entry.type == "payroll" and entry.irpf_base:
        return "payroll"
    return "cost" if entry.category and entered.is_cost(entry.path, entry.type) else None


def _differs(view: View, books: Books, entry: Entry, counted: list[Entry]) -> bool:
    filed = [
        each
        for closed in books.closed_quarters
        for each in view.journal.frozen_entries(closed.number)
        if each.key == entry.key or each.document == entry.document
    ]
    return bool(closing.changes(filed, counted))


def _uncounted(view: View, entry: Entry, whose: str, quarter: str, settled: Settled) -> Standing:
    code = entry.code
    state: State = "outside_iva" if code in OUTSIDE_IVA else "left_out"
    if code in QUEUED or code == RECEIPT:
        state = "waits"
    if code in (*_OF_COPIES, "unsupported"):
        reason = view.wording.say("excluded", code)
    else:
        reason = "" if code in _SAID_ELSEWHERE else reason_for(entry, view.wording, settled)
    return Standing(state, whose, entry.side, quarter, code, reason)
