"""`Settling`: what the page needs to settle documents. It is internal, so it is free to change."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TypeVar

from facturas.books import entered
from facturas.books.entry import Entry
from facturas.books.told import SHEET_KINDS
from facturas.domain.errors import FieldError, NotFound, UsageError
from facturas.domain.periods import ALL_TIME, Period, Quarter, year_period
from facturas.inbox.access.arguments import own_id
from facturas.inbox.access.workspace import View
from facturas.inbox.actions import decisions, exchange_rates, foresight, sheets
from facturas.inbox.actions.decisions import DecisionRequest
from facturas.inbox.api import Inbox
from facturas.inbox.questions import queue_walk, sheet_view
from facturas.inbox.questions.clicked import Wanted, value_at
from facturas.inbox.questions.clients import visible_clients
from facturas.inbox.questions.document import OpenedDocument
from facturas.inbox.questions.document_view import document_view, open_by_id
from facturas.inbox.questions.doubts import doubts_of
from facturas.inbox.questions.past_decisions import past_decisions
from facturas.inbox.questions.standing import entries_in_view, standing_of
from facturas.inbox.results.books import QueueItem
from facturas.inbox.results.settling import (
    Foresight,
    History,
    Outcome,
    QueuePage,
    SheetChoice,
    SheetPreview,
    ToSettle,
)
from facturas.store.exchange_rates import rates_of

__all__ = ["SHEET_KINDS", "DecisionRequest", "Settling", "Wanted", "value_at"]
T = TypeVar("T")
# A dry run holds the write lock while it derives these again. Past this many she must ask for it.
_REHEARSED_UNASKED = 200


def _year(typed: str) -> Period:
    if not re.fullmatch("[0-9]{4}", typed):
        raise UsageError("{typed!r} is not a year of four figures.", typed=typed[:40])
    return year_period(int(typed))


class Settling:
    """`client` with `quarter` or `year` names the queue that she is in, and `copy` the file listed."""

    def __init__(
        self, inbox: Inbox, client: str = "", quarter: str = "", copy: str = "", year: str = ""
    ) -> None:
        self._workspace = inbox.workspace
        self._client, self._copy = client and own_id(client), copy
        period = Quarter.parse(quarter).period if quarter else _year(year) if year else ALL_TIME
        self._whose = (self._client, period) if client else None

    def _ask(self, question: Callable[[View], T], fresh: bool = False) -> T:
        return self._workspace.answer(self._workspace.scope, question, fresh)

    def _open(self, view: View, id: str) -> OpenedDocument:
        return open_by_id(view, id, self._client, self._copy)

    def client_names(self) -> dict[str, str]:
        """By tax id, in the order of the names."""
        clients = self._ask(visible_clients).values()
        named = [(client.tax_id, client.name or client.tax_id) for client in clients]
        return dict(sorted(named, key=lambda pair: pair[1].casefold()))

    def queue(self, cursor: str | None, flags: bool, group: str) -> QueuePage:
        return self._ask(
            lambda view: queue_walk.page_of(view, self._whose, cursor, flags, group), fresh=True
        )

    def position(self, id: str, cursor: str | None) -> str | None:
        """`cursor` is any place in the queue that is shortly before the document."""

        def question(view: View) -> str | None:
            file = self._open(view, id)
            return queue_walk.position_of(view, self._whose, cursor, (file.path, file.ordinal))

        try:
            return self._ask(question)
        except NotFound:
            return cursor

    def first_after(self, position: str | None, but: str) -> QueueItem | None:
        return self._ask(lambda view: queue_walk.first_after(view, self._whose, position, but))

    def exists(self, id: str) -> bool:
        try:
            return bool(self._ask(lambda view: self._open(view, id)))
        except NotFound:
            return False

    def document(self, id: str, brief: bool = False) -> ToSettle:
        """`brief` leaves out what is only to be looked at: its pages, and whether it counts."""

        def question(view: View) -> ToSettle:
            file = self._open(view, id)
            own = entries_in_view(view, file.entries, self._client)
            standings = [] if brief else [standing_of(view, entry) for entry in own]
            table = None if brief else sheet_view.table_of(file)
            return ToSettle(
                view=document_view(view, file, brief, self._client),
                standings=standings,
                doubts=doubts_of(file.document, standings),
                category=own[0].category if own else "",
                category_proposed=bool(own and own[0].proposed),
                grid=sheet_view.grid_of(*table) if table else None,
                is_table=sheet_view.is_table(file),
                has_file=not entered.is_entered(file.path),
            )

        return self._ask(question)

    def findings_after(self, id: str, request: DecisionRequest) -> list[str]:
        """The checks that would still fail after a decision. Nothing is stored."""
        _, derived = self._ask(
            lambda view: decisions.preview_decision(view, self._open(view, id), request)
        )
        after = derived.document
        failures = [] if after.status == "not_an_invoice" else after.reading.failures
        return [self._workspace.wording.finding(failure) for failure in failures]

    def foresee(self, id: str, request: DecisionRequest, asked: bool) -> Foresight:
        """Nothing is stored. Unless she `asked`, a dry run is made only for a lesson, if quick."""
        steps = foresight.in_steps(replace(request, client=self._client))

        def question(view: View) -> tuple[OpenedDocument, list[str], int, list[str]]:
            file = self._open(view, id)
            teaches, reach = foresight.lesson_ahead(view, file, steps[-1])
            return file, teaches, reach, foresight.idle_settings(view, file, steps[-1])

        file, teaches, reach, idle = self._ask(question)
        if asked or (teaches and reach <= _REHEARSED_UNASKED and len(steps) == 1):
            dry = [replace(step, dry_run=True) for step in steps]
            tried = [decisions.record(self._workspace, [file], step) for step in dry]
            return Foresight(teaches, idle, tried, may_rehearse=False)
        return Foresight(teaches, idle, None, bool(teaches) or request.reach != "document")

    def decide(self, id: str, request: DecisionRequest) -> Outcome:
        request = replace(request, client=self._client)
        file = self._ask(lambda view: self._open(view, id))
        if of_a_sheet := sheets.decide_opened(self._workspace, file, request):
            return Outcome([of_a_sheet])
        steps = foresight.in_steps(request)
        idle = self._ask(lambda view: foresight.idle_settings(view, file, steps[-1]))
        for later in steps[1:]:  # if it is refused, the first must not have been stored
            decisions.record(self._workspace, [file], replace(later, dry_run=True))
        recorded = [decisions.record(self._workspace, [file], step) for step in steps]

        def is_as_before(view: View) -> bool:
            def substance(of: OpenedDocument) -> list[Entry]:
                return foresight.substance(view, of.entries, self._client)

            return substance(file) == substance(self._open(view, id))

        moved = any(r.quarters or r.other_documents_total or r.lesson for r in recorded)
        may_be_idle = request.reach == "document" and not moved and self.exists(id)
        return Outcome(recorded, idle, may_be_idle and self._ask(is_as_before))

    def sheet(self, id: str, choice: SheetChoice | None) -> SheetPreview:
        return self._ask(lambda view: sheet_view.sheet_preview(view, self._open(view, id), choice))

    def say_what_it_lists(self, id: str, choice: SheetChoice, why: str) -> Outcome:
        file = self._ask(lambda view: self._open(view, id))
        if not (found := sheet_view.table_of(file)):
            raise NotFound
        if not choice.kind:
            raise FieldError("kind", UsageError("Choose what the sheet lists."))
        table = found[0]
        columns = {} if choice.kind == "other" else sheet_view.as_typed(table, choice)
        request = DecisionRequest(why=why, client=choice.owner and own_id(choice.owner))
        path = os.fsdecode(file.path)
        said = sheets.decide_sheet(self._workspace, path, table.part, request, choice.kind, columns)
        return Outcome([said] if said else [])

    def history(self, before: int | None, only_lessons: bool) -> History:
        return self._ask(lambda view: past_decisions(view, before, self._client, only_lessons))

    def last_day_of_rates(self) -> date:
        return rates_of(self._workspace.home).last_day

    def add_rates(self, path: Path) -> date:
        last_day = exchange_rates.add_rates(self._workspace.home, path)
        with self._workspace.store.writing():  # which converts the invoices that waited for it
            return last_day
