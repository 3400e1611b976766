"""Which clients an answer may see, and which of them a name means."""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

from facturas.books.client_names import meant_by
from facturas.domain import taxid
from facturas.domain.errors import FacturasError, Joined, Sentence, UsageError
from facturas.inbox.access.arguments import checked_text, own_id
from facturas.inbox.access.workspace import View, Workspace
from facturas.store import entries
from facturas.store.journal import Client
from facturas.store.profiles import has_entries

T = TypeVar("T")
_CANDIDATES_NAMED = 10


def is_in_view(view: View, tax_id: str) -> bool:
    """Whether a taxpayer has a folder or a document in scope. With no folder named, all have."""
    client = view.clients.get(tax_id)
    return bool(
        view.workspace.unrestricted
        or (client and any(map(view.scope.touches, client.folders)))
        or entries.last_day(view.db, view.scope, tax_id, str(date.max))
    )


def visible_clients(view: View) -> dict[str, Client]:
    return {tax_id: client for tax_id, client in view.clients.items() if is_in_view(view, tax_id)}


def is_elsewhere(view: View, tax_id: str) -> bool:
    """Whether its books are kept outside the scope, though it may be named on an invoice inside."""
    if view.workspace.unrestricted:
        return False
    if folders := view.journal.folders_of(tax_id):
        return not any(map(view.scope.touches, folders))
    return not is_in_view(view, tax_id) and (tax_id in view.clients or has_entries(view.db, tax_id))


def answer_about(
    workspace: Workspace, tax_id: str, question: Callable[[View], T], fresh: bool = True
) -> T:
    """For what the journal holds of a taxpayer, which no folder confines by itself.

    A question that reads no document need not be `fresh`.
    """

    def guarded(view: View) -> T:
        if is_elsewhere(view, tax_id):
            raise FacturasError(
                "The books of {tax_id} are not in these folders. Name one of its own, or run "
                "the command with none.",
                tax_id=tax_id,
            )
        return question(view)

    # Its first document may not have been read yet.
    fresh = fresh or workspace.answer(workspace.scope, lambda v: is_elsewhere(v, tax_id), False)
    return workspace.answer(workspace.scope, guarded, fresh)


def taxpayer_named(workspace: Workspace, typed: str) -> str:
    """The tax id that was typed, or that of the one client in scope whose name was."""
    typed = checked_text("tax_id", typed, 200)
    if taxid.check_spanish(typed).kind:  # a slip in an id is never looked up as a name
        return own_id(typed)

    def all_in_view(view: View) -> bool:
        return len(visible_clients(view)) == len(view.clients)

    def candidates(view: View) -> dict[str, str]:
        names = {tax_id: client.name for tax_id, client in visible_clients(view).items()}
        return {tax_id: names[tax_id] for tax_id in meant_by(typed, names)}

    # A client with no folder here comes into view by its documents, which may not be read yet.
    fresh = not workspace.answer(workspace.scope, all_in_view, fresh=False)
    found = workspace.answer(workspace.scope, candidates, fresh)
    if len(found) > 1:
        named = sorted(f"{name} ({tax_id})" for tax_id, name in found.items())
        listed: list[object] = [*named[:_CANDIDATES_NAMED]]
        if (more := len(named) - _CANDIDATES_NAMED) > 0:
            listed.append(Sentence("and {more} more", more=more))
        raise UsageError(
            "{typed!r} may be any of these clients: {listed}. Give the tax id, or more of the name.",
            "bad_client",
            typed=typed,
            listed=Joined("; ", listed),
        )
    if found:
        return next(iter(found))
    try:
        return own_id(typed)
    except UsageError as error:
        raise UsageError(
            "{error} Nor is it the name of a client: `facturas clients` lists them.",
            error.says,
            error=error,
        ) from error
