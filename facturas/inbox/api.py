"""`Inbox`: one method for each tool and command."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Literal, get_args

from facturas.books.choices import Reach
from facturas.books.returns.forms import period_for
from facturas.domain.errors import UsageError
from facturas.domain.money import as_typed, parse_amount
from facturas.domain.periods import ALL_TIME, Period, Quarter, parse_day, parse_period, year_period
from facturas.inbox.access.arguments import checked_text, month_period, own_id, verdict_on
from facturas.inbox.access.paging import DEFAULT_LIMIT, Pager
from facturas.inbox.access.paths import StrPath, shown
from facturas.inbox.access.workspace import NO_FOLDER, View, Workspace
from facturas.inbox.actions import clients, decisions, dismissals, quarters, upkeep
from facturas.inbox.exports import ledger, output, rows
from facturas.inbox.questions import closes, document, listing, overview, queue, returns, summary
from facturas.inbox.questions.decisions import list_decisions
from facturas.inbox.questions.status import index_status
from facturas.inbox.results.books import ClientRecord, Overview, ReviewQueue, TaxReturn, VatSummary
from facturas.inbox.results.closes import Closes
from facturas.inbox.results.documents import (
    Classification,
    Decisions,
    Extraction,
    Hits,
    Recorded,
    Scan,
    TaxIdVerdict,
)
from facturas.inbox.results.upkeep import (
    Backup,
    Exported,
    Forgotten,
    Indexed,
    IndexStatus,
    Reindexed,
    Restored,
)
from facturas.inbox.wording import Language
from facturas.store.search import Query


def read(path: StrPath, *, force: bool = False, home: StrPath | None = None) -> list[Extraction]:
    """Every document of one file, in detail, with no index."""
    return list(read_many([path], home, detailed=True, force=force))


def read_many(
    paths: Iterable[StrPath], home: StrPath | None, detailed: bool, force: bool
) -> Iterator[Extraction]:
    """As `read`, for the command line: each document is given as soon as it has been read."""
    return document.read_without_index(paths, home, detailed, force)


def report_progress(inbox: "Inbox", to: Callable[[str, int, int], None]) -> None:
    """Has long work call `to` with its stage, the files done and their total (0 if unknown)."""
    inbox.workspace.progress = to


class Inbox:
    """Answers about some folders. Each question first brings the index level with them.

    With no folders it takes FACTURAS_INBOX_DIRS, else config.toml, else all that the index holds.
    None asks for that last choice directly.
    """

    def __init__(
        self, folders: Iterable[StrPath] | StrPath | None = (), home: StrPath | None = None
    ) -> None:
        self.workspace = Workspace(
            [folders] if isinstance(folders, str | os.PathLike) else folders, home
        )

    @property
    def folders(self) -> list[str]:
        return [shown(folder) for folder in self.workspace.folders]

    def speaking(self, language: Language) -> "Inbox":
        """The same inbox, wording its findings in `en` or `es`."""
        other = copy.copy(self)
        other.workspace = copy.copy(self.workspace)
        other.workspace.language = language
        return other

    @contextmanager
    def watching(self) -> Iterator["Inbox"]:
        """Follows the folders in the background, so that questions need not sweep them."""
        from facturas.indexer.watcher import Watcher

        if self.workspace.unrestricted and not self.workspace.folders:
            raise UsageError(NO_FOLDER)
        # A watcher retries after any error, so an unusable home has to be refused before it starts.
        self.index_status(limit=1)
        self.workspace.watcher = watcher = Watcher(
            self.workspace.store, self.workspace.settings, self.workspace.scope
        )
        watcher.start()
        try:
            yield self
        finally:
            self.workspace.watcher = None
            watcher.stop()

    def sync(self) -> Indexed:
        return upkeep.index(self.workspace)

    def reindex(self, dry_run: bool = False, full: bool = False) -> Reindexed:
        return upkeep.reindex(self.workspace, dry_run, full)

    def index_status(
        self, limit: int = DEFAULT_LIMIT, cursor: str | None = None, verify: bool = False
    ) -> IndexStatus:
        def question(view: View) -> IndexStatus:
            status = index_status(view, Pager(limit, cursor), verify)
            status.journal_missing = view.journal_lacks()
            return status

        return self.workspace.answer(self.workspace.scope, question, fresh=False)

    def forget(self, folder: StrPath) -> Forgotten:
        return self.workspace.retrying(lambda: upkeep.forget(self.workspace, folder))

    def backup(self, output: StrPath | None = None) -> Backup:
        return self.workspace.retrying(lambda: upkeep.backup(self.workspace, output))

    def restore(self, backup: StrPath | None = None, accept_loss: bool = False) -> Restored:
        """Puts a backup in the journal's place: the one named, else the fullest sound one.

        With `accept_loss`, what no backup holds stops being reported as missing.
        """
        return upkeep.restore(self.workspace, backup, accept_loss)

    def scan_folder(
        self,
        folder: StrPath | None = None,
        recursive: bool = True,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        status: str | None = None,
    ) -> Scan:
        pager = Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope_of(folder, recursive),
            lambda view: listing.scan(view, pager, status),
        )

    def classify_document(self, path: StrPath, part: str | None = None) -> Classification:
        return document.classification_of(
            document.open_file(self.workspace, path, part), self.workspace.wording
        )

    def extract_invoice(
        self,
        path: StrPath,
        response_format: Literal["concise", "detailed"] = "concise",
        force: bool = False,
        part: str | None = None,
    ) -> Extraction:
        if response_format not in ("concise", "detailed"):
            raise UsageError("response_format must be concise or detailed.")
        file = document.open_file(self.workspace, path, part)
        return document.extraction_of(
            file, self.workspace.wording, response_format == "detailed", force
        )

    @staticmethod
    def validate_tax_id(tax_id: str) -> TaxIdVerdict:
        return verdict_on(tax_id)

    def vat_summary(
        self,
        own_tax_id: str,
        quarter: str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        folder: StrPath | None = None,
        recursive: bool = True,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        show: str | None = None,
    ) -> VatSummary:
        taxpayer, period, pager = (
            own_id(own_tax_id),
            _period(quarter, from_, to),
            Pager(limit, cursor),
        )
        return self.workspace.answer(
            self.workspace.scope_of(folder, recursive),
            lambda view: summary.summary(view, pager, taxpayer, period, show),
        )

    def tax_return(
        self,
        form: str | int,
        own_tax_id: str,
        quarter: str | None = None,
        year: int | None = None,
        box: str | None = None,
        folder: StrPath | None = None,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        show: str | None = None,
    ) -> TaxReturn:
        taxpayer, period, pager = (
            own_id(own_tax_id),
            period_for(str(form), quarter, year),
            Pager(limit, cursor),
        )
        return self.workspace.answer(
            self.workspace.scope_of(folder),
            lambda view: returns.tax_return(view, pager, str(form), taxpayer, period, box, show),
        )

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
                own_id(own_tax_id),
                Quarter.parse(quarter).period if quarter else ALL_TIME,
            )
            return self.workspace.answer(
                scope, lambda view: queue.taxpayers_queue(view, pager, taxpayer, period)
            )
        if quarter:
            raise UsageError("A quarter is one taxpayer's: give own_tax_id too, or leave both out.")
        return self.workspace.answer(scope, lambda view: queue.everyones_queue(view, pager))

    def clients_overview(
        self, quarter: str | None = None, limit: int = DEFAULT_LIMIT, cursor: str | None = None
    ) -> Overview:
        wanted, pager = Quarter.parse(quarter) if quarter else None, Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope, lambda view: overview.overview(view, pager, wanted)
        )

    def search_documents(
        self,
        query: str = "",
        party: str = "",
        number: str = "",
        amount: float | str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        folder: StrPath | None = None,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
    ) -> Hits:
        words, party, number = (
            checked_text("A search", text, 300).strip() for text in (query, party, number)
        )
        wanted = Query(
            words, party, number, None if amount in (None, "") else parse_amount(as_typed(amount))
        )
        if from_ or to:
            days = parse_day(str(from_ or ALL_TIME.first)), parse_day(str(to or ALL_TIME.last))
            wanted = replace(wanted, period=_period(None, *days))
        if wanted == Query():
            raise UsageError("Say what to look for: words, a party, a number, an amount or dates.")
        pager = Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope_of(folder), lambda view: listing.find(view, pager, wanted)
        )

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
    ) -> Recorded:
        if applies_to not in get_args(Reach):
            raise UsageError("applies_to must be document, supplier or client.")
        settings = {"deductible": deductible, "received": received, "paid": paid, "nature": nature}
        client = own_id(own_tax_id) if own_tax_id else ""
        request = decisions.DecisionRequest(
            fields or {}, settings, accept, exclude, applies_to, why, who, client
        )
        link = document.open_link(self.workspace, path) if exclude and not fields else None
        file = link or document.open_file(self.workspace, path, part, must_choose=True)
        return decisions.record(self.workspace, file, request)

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
        if sum(map(bool, (quarter, year is not None, month, from_ or to))) != 1:
            raise UsageError(
                "Give one period: a quarter, a year, a month, or a from and a to date."
            )
        if month:
            period = month_period(month)
        elif year is not None:
            period = year_period(year)
        else:
            period = _period(quarter, from_, to)
        return dismissals.dismiss(self.workspace, code, own_id(own_tax_id), period, why, who)

    def add_client(
        self,
        tax_id: str,
        name: str | None = None,
        folders: Iterable[StrPath] = (),
        activity: str | None = None,
    ) -> ClientRecord:
        return clients.add_client(self.workspace, tax_id, name, folders, activity)

    def remove_client(self, tax_id: str) -> ClientRecord:
        return clients.remove_client(self.workspace, tax_id)

    def close_quarter(self, own_tax_id: str, quarter: str, who: str | None = None) -> VatSummary:
        quarters.close(self.workspace, own_id(own_tax_id), Quarter.parse(quarter), who)
        return self.vat_summary(own_tax_id, quarter)

    def reopen_quarter(self, own_tax_id: str, quarter: str, who: str | None = None) -> VatSummary:
        quarters.reopen(self.workspace, own_id(own_tax_id), Quarter.parse(quarter), who)
        return self.vat_summary(own_tax_id, quarter)

    def list_closes(
        self, own_tax_id: str, limit: int = DEFAULT_LIMIT, cursor: str | None = None
    ) -> Closes:
        taxpayer, pager = own_id(own_tax_id), Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope, lambda view: closes.list_closes(view, pager, taxpayer)
        )

    def export_csv(
        self, output_path: StrPath, folder: StrPath | None = None, recursive: bool = True
    ) -> Exported:
        path = output.checked_path(self.workspace, output_path, (".csv",), anywhere=False)
        return self.workspace.answer(
            self.workspace.scope_of(folder, recursive),
            lambda view: rows.export_documents(view, path, None, False),
        )

    def export(
        self,
        output_path: StrPath,
        own_tax_id: str | None = None,
        quarter: str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        by_rate: bool = False,
        recursive: bool = True,
    ) -> Exported:
        """CSV or XLSX, by the ending, at any path. With a tax id, that taxpayer's books."""
        period = _period(quarter, from_, to) if quarter or from_ or to else None
        scope, path = (
            self.workspace.scope_of(None, recursive),
            output.checked_path(self.workspace, output_path, tuple(rows.WRITERS), anywhere=True),
        )
        if not own_tax_id:
            return self.workspace.answer(
                scope, lambda view: rows.export_documents(view, path, period, by_rate)
            )
        taxpayer = own_id(own_tax_id)
        return self.workspace.answer(
            scope,
            lambda view: rows.export_books(view, path, taxpayer, period or ALL_TIME, by_rate),
        )

    def export_ledger(
        self, output_path: StrPath, own_tax_id: str, quarter: str, anywhere: bool = False
    ) -> Exported:
        taxpayer, wanted = own_id(own_tax_id), Quarter.parse(quarter)
        path = output.checked_path(self.workspace, output_path, (".xlsx",), anywhere)
        return self.workspace.answer(
            self.workspace.scope_of(None),
            lambda view: ledger.export_ledger(view, path, taxpayer, wanted),
        )


def _period(quarter: str | None, first: str | date | None, last: str | date | None) -> Period:
    return parse_period(quarter, str(first or ""), str(last or ""))
