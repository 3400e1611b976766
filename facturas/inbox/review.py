"""`Review`: what the review page needs beyond `Inbox`. It is internal, so it is free to change."""

from collections.abc import Callable
from typing import TypeVar

from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.workspace import View
from facturas.inbox.api import Inbox
from facturas.inbox.questions import pictures, summary
from facturas.inbox.questions.document import OpenedDocument
from facturas.inbox.questions.document_view import open_by_id
from facturas.store import meta

T = TypeVar("T")


class Review:
    """A document is reached by its id, never by a path."""

    def __init__(self, inbox: Inbox) -> None:
        self._workspace = inbox.workspace

    def _ask(self, question: Callable[[View], T], fresh: bool = False) -> T:
        """From the index as it stands, unless `fresh`: the page's watcher keeps it level."""
        return self._workspace.answer(self._workspace.scope, question, fresh)

    def _open(self, id: str) -> OpenedDocument:
        return self._ask(lambda view: open_by_id(view, id))

    def revision(self) -> str:
        """Changes whenever the index does."""
        return self._ask(lambda view: meta.get(view.db, "revision"))

    def quarterly_results(
        self, tax_id: str, first: Quarter, last: Quarter
    ) -> list[tuple[str, float, float, float]]:
        period = Period(first.first, last.period.last)
        return self._ask(lambda view: summary.quarterly_results(view, tax_id, period))

    def warm_up(self) -> None:
        pictures.warm_up(self._workspace)

    def page_picture(self, id: str, page: int) -> bytes:
        return pictures.page_picture(self._workspace, self._open(id), page)

    def original(self, id: str) -> tuple[str, bytes]:
        """A name for the download, and its bytes."""
        return pictures.original(self._workspace, self._open(id))
