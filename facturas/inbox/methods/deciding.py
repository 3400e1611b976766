"""The queue, and the decisions that settle it."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import get_args

from facturas.books.choices import Reach
from facturas.domain.errors import UsageError
from facturas.domain.periods import ALL_TIME, Quarter
from facturas.inbox.access.paging import DEFAULT_LIMIT, MAX_LIMIT, Pager
from facturas.inbox.access.paths import StrPath, printable
from facturas.inbox.access.periods import one_period
from facturas.inbox.actions import decisions, dismissals
from facturas.inbox.actions.sheets import decide_sheet
from facturas.inbox.methods import Methods
from facturas.inbox.questions import document, queue
from facturas.inbox.questions.decisions import list_decisions
from facturas.inbox.questions.document import OpenedDocument
from facturas.inbox.questions.lessons import list_lessons
from facturas.inbox.results.books import ReviewQueue
from facturas.inbox.results.documents import (
    Decisions,
    Recorded,
)
from facturas.inbox.results.lessons import Lessons


class DecidingMethods(Methods):
    def review_queue(
        self,
        own_tax_id: str | None = None,
        quarter: str | None = None,
        folder: StrPath | None = None,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
    ) -> ReviewQueue:
        scope, pager = self.workspace.scope_of(folder), Pager(limit, cursor)
        if own_tax_id:
            taxpayer, period = (
                self._taxpayer(own_tax_id),
                Quarter.parse(quarter).period if quarter else ALL_TIME,
            )
            return self.workspace.answer(
                scope, lambda view: queue.taxpayers_queue(view, pager, taxpayer, period)
            )
        if quarter:
            raise UsageError("A quarter is one taxpayer's: give own_tax_id too, or leave both out.")
        return self.workspace.answer(scope, lambda view: queue.everyones_queue(view, pager))

    def record_decision(
        self,
        path: StrPath,
        part: str | None = None,
        fields: Mapping[str, object] | None = None,
        accept: bool = False,
        exclude: bool = False,
        deductible: float | str | None = None,
        received: str | date | None = None,
        paid: str | date | None = None,
        nature: str | None = None,
        applies_to: Reach = "document",
        why: str = "",
        who: str | None = None,
        own_tax_id: str | None = None,
        *,
        paths: Sequence[StrPath] = (),
        once: bool = False,
        dry_run: bool = False,
        capital_good: bool | None = None,
        exchange_rate: float | str | None = None,
        as_: str | None = None,
        columns: Mapping[str, str] | None = None,
        category: str | None = None,
        irpf_share: float | str | None = None,
    ) -> Recorded:
        """`paths` are further files that get the same decision. `part` is of `path` alone.

        `as_` says what a spreadsheet lists, and `columns` which column holds each field.
        """
        if applies_to not in get_args(Reach):
            raise UsageError("applies_to must be document, supplier or client.")
        more = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        if len(more) >= MAX_LIMIT:
            raise UsageError("One decision takes at most {max_limit} files.", max_limit=MAX_LIMIT)
        settings = {
            "deductible": deductible,
            "received": received,
            "paid": paid,
            "nature": nature,
            "capital_good": capital_good,
            "exchange_rate": exchange_rate,
            "category": category,
            "irpf_share": irpf_share,
        }
        client = self._taxpayer(own_tax_id) if own_tax_id else ""
        request = decisions.DecisionRequest(
            fields or {}, settings, accept, exclude, applies_to, why, who, client, once, dry_run
        )
        if more and (as_ or columns):
            raise UsageError("Say what one sheet lists. Others with its headings will follow.")
        if not more and (
            said := decide_sheet(self.workspace, path, part, request, as_, columns, dry_run)
        ):
            return said
        named = [(path, part), *((each, None) for each in more)]
        files = []
        for each, its_part in named:
            with decisions.naming(printable(os.fsdecode(each))[-200:], bool(more)):
                files.append(self._to_decide(each, its_part, exclude and not fields))
        return decisions.record(self.workspace, files, request)

    def _to_decide(self, path: StrPath, part: str | None, only_excluding: bool) -> OpenedDocument:
        link = document.open_link(self.workspace, path) if only_excluding else None
        return link or document.open_file(self.workspace, path, part, must_choose=True)

    def lessons(
        self,
        own_tax_id: str | None = None,
        *,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
    ) -> Lessons:
        taxpayer, pager = self._taxpayer(own_tax_id) if own_tax_id else "", Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope, lambda view: list_lessons(view, pager, taxpayer)
        )

    def decisions(self, limit: int = DEFAULT_LIMIT, cursor: str | None = None) -> Decisions:
        pager = Pager(limit, cursor)
        return self.workspace.answer(self.workspace.scope, lambda view: list_decisions(view, pager))

    def undo(self, number: int, who: str | None = None) -> Recorded:
        return decisions.undo(self.workspace, number, who)

    def dismiss_blocker(
        self,
        code: str,
        own_tax_id: str,
        quarter: str | None = None,
        year: int | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        why: str = "",
        who: str | None = None,
        month: str | None = None,
    ) -> Recorded:
        """It holds for what raises the blocker now. `undo` reverses it."""
        period = one_period(quarter, year, month, from_, to)
        return dismissals.dismiss(
            self.workspace, code, self._taxpayer(own_tax_id), period, why, who
        )
