"""`Desk`: one client, and the way to ask about it."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from facturas.domain.periods import Quarter
from facturas.inbox.access.arguments import own_id
from facturas.inbox.access.workspace import View
from facturas.inbox.api import Inbox
from facturas.inbox.questions import overview
from facturas.inbox.questions.clients import answer_about, is_in_view
from facturas.inbox.results.books import ClientRecord

T = TypeVar("T")
P = ParamSpec("P")


class Desk:
    """A question takes the view and the tax id, and then arguments of its own."""

    def __init__(self, inbox: Inbox, tax_id: str) -> None:
        self.workspace, self.tax_id = inbox.workspace, own_id(tax_id)

    def ask(
        self, question: Callable[Concatenate[View, str, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return self.workspace.answer(
            self.workspace.scope, lambda view: question(view, self.tax_id, *args, **kwargs)
        )

    def ask_journal(
        self, question: Callable[Concatenate[View, str, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For what was stated of it, which is refused if its books are in other folders."""
        return answer_about(
            self.workspace, self.tax_id, lambda view: question(view, self.tax_id, *args, **kwargs)
        )

    def record_and_quarter(self) -> tuple[ClientRecord | None, Quarter]:
        """The client, if it is registered, and the quarter that it is likely to be filing."""

        def question(view: View, tax_id: str) -> tuple[ClientRecord | None, Quarter]:
            client = view.clients.get(tax_id) if is_in_view(view, tax_id) else None
            record = overview.client_record(self.workspace, client) if client else None
            return record, overview.usual_quarter(view, [tax_id])

        return self.ask(question)
