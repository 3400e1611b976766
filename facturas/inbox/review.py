"""`Review`: what the review page needs beyond `Inbox`. It is internal, so it is free to change."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.arguments import own_id
from facturas.inbox.access.workspace import View
from facturas.inbox.actions import decisions, sheets
from facturas.inbox.actions.decisions import DecisionRequest
from facturas.inbox.api import Inbox
from facturas.inbox.questions import overview, pictures, summary
from facturas.inbox.questions.clients import visible_clients
from facturas.inbox.questions.document import OpenedDocument
from facturas.inbox.questions.document_view import document_view, open_by_id
from facturas.inbox.results.books import ClientRecord
from facturas.inbox.results.documents import DocumentView, Recorded
from facturas.store import meta

__all__ = ["DecisionRequest", "Review"]
T = TypeVar("T")


class Review:
    """A document is reached by its id, never by a path.

    `client` is the one whose screen she came from, and `copy` the `copy_id` of the file listed.
    """

    def __init__(self, inbox: Inbox, client: str = "", copy: str = "") -> None:
        self._workspace = inbox.workspace
        self._client, self._copy = client and own_id(client), copy

    def _ask(self, question: Callable[[View], T], fresh: bool = False) -> T:
        """From the index as it stands, unless `fresh`: the page's watcher keeps it level."""
        return self._workspace.answer(self._workspace.scope, question, fresh)

    def _open(self, id: str) -> OpenedDocument:
        return self._ask(lambda view: self._open_in(view, id))

    def _open_in(self, view: View, id: str) -> OpenedDocument:
        return open_by_id(view, id, self._client, self._copy)

    def revision(self) -> str:
        """Changes whenever the index does."""
        return self._ask(lambda view: meta.get(view.db, "revision"))

    def client_and_quarter(self, tax_id: str) -> tuple[ClientRecord | None, Quarter]:
        """The client, if it is registered, and the quarter that it is likely to be filing."""

        def question(view: View) -> tuple[ClientRecord | None, Quarter]:
            client = visible_clients(view).get(tax_id)
            record = overview.client_record(self._workspace, client) if client else None
            return record, overview.usual_quarter(view, [tax_id])

        return self._ask(question, fresh=True)

    def quarterly_results(
        self, tax_id: str, first: Quarter, last: Quarter
    ) -> list[tuple[str, float, float, float]]:
        period = Period(first.first, last.period.last)
        return self._ask(lambda view: summary.quarterly_results(view, tax_id, period))

    def document(self, id: str, brief: bool = False) -> DocumentView:
        """`brief` leaves out its pages, and the reasons why it does not count."""
        return self._ask(
            lambda view: document_view(view, self._open_in(view, id), brief, self._client)
        )

    def preview(self, id: str, request: DecisionRequest) -> list[str]:
        """The checks that would still fail after a decision. Nothing is stored."""
        _, derived = self._ask(
            lambda view: decisions.preview_decision(view, self._open_in(view, id), request)
        )
        after = derived.document
        failures = [] if after.status == "not_an_invoice" else after.reading.failures
        return [self._workspace.wording.finding(failure) for failure in failures]

    def decide(self, id: str, request: DecisionRequest) -> Recorded:
        request = replace(request, client=self._client)
        file = self._open(id)
        of_a_sheet = sheets.decide_opened(self._workspace, file, request)
        return of_a_sheet or decisions.record(self._workspace, [file], request)

    def warm_up(self) -> None:
        pictures.warm_up(self._workspace)

    def page_picture(self, id: str, page: int) -> bytes:
        return pictures.page_picture(self._workspace, self._open(id), page)

    def original(self, id: str) -> tuple[str, bytes]:
        """A name for the download, and its bytes."""
        return pictures.original(self._workspace, self._open(id))
