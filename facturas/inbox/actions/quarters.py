"""Closing a quarter that has been filed, and reopening it."""

from datetime import date

from facturas.books.closing import ClosedQuarter
from facturas.domain.errors import FacturasError
from facturas.domain.periods import Quarter
from facturas.inbox.access.arguments import author
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.questions.overview import with_folders_in
from facturas.store import entries
from facturas.store.periods import live_books


def close(workspace: Workspace, taxpayer: str, quarter: Quarter, who: str | None) -> None:
    workspace.need_folders()
    caught_up = workspace.answer(workspace.scope, lambda view: view.caught_up)
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace, caught_up)
        books = live_books(writer.db, writer.journal, workspace.scope, taxpayer, quarter.period)
        if books.closed_quarters:
            raise FacturasError(
                f"{quarter} is already closed for {taxpayer}. Use `facturas reopen` first."
            )
        if not (state := view.state()).complete:
            cause = (
                f"{state.offline[0]} is offline"
                if state.offline
                else "some files have not been read yet"
            )
            raise FacturasError(
                f"{quarter} cannot be closed while the index is not complete: {cause}. See `facturas status`."
            )
        if not entries.last_day(writer.db, workspace.scope, taxpayer, str(date.max)) and (
            taxpayer not in with_folders_in(view, writer.journal.clients())
        ):
            raise FacturasError(workspace.wording.say("assumption", "no_documents"))
        closed = ClosedQuarter(0, taxpayer, quarter, workspace.scope.folders, "", author(who))
        writer.journal.close_quarter(closed, books.settled.counted, books.settled.left_out)


def reopen(workspace: Workspace, taxpayer: str, quarter: Quarter, who: str | None) -> None:
    with workspace.store.writing() as writer:
        closed_quarters = live_books(
            writer.db, writer.journal, workspace.scope, taxpayer, quarter.period
        ).closed_quarters
        if not closed_quarters:
            raise FacturasError(f"{quarter} is not closed for {taxpayer} in these folders.")
        for closed in closed_quarters:
            writer.journal.reverse("reopen", closed.number, author(who))
