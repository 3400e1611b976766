"""Registering clients from the page, where a name never changes unless she says so."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from facturas.domain.errors import FieldError, UsageError
from facturas.domain.invoice import compact
from facturas.inbox.access.arguments import author, own_id
from facturas.inbox.access.paths import StrPath
from facturas.inbox.access.workspace import View
from facturas.inbox.actions import client_list
from facturas.inbox.actions.clients import checked_client, checked_folders
from facturas.inbox.api import Inbox
from facturas.inbox.questions.clients import is_in_view
from facturas.inbox.results.profiles import LoadedClients
from facturas.store.journal import Client


@dataclass(frozen=True, slots=True)
class Wanted:
    tax_id: str
    name: str
    folders: Sequence[str] = ()
    activity: str = ""
    rename: bool = False


def register(inbox: Inbox, wanted: Mapping[str, Wanted]) -> list[str]:
    """All of them or none. Returns their tax ids.

    A fault names its field followed by its client's key in `wanted`.
    """
    workspace = inbox.workspace
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        changed: dict[str, Client] = {}
        for key, each in wanted.items():
            try:
                client = _checked(view, view.clients | changed, each)
            except FieldError as error:
                raise FieldError(error.field + key, error.cause) from error
            changed[client.tax_id] = client
        with writer.journal.together():
            for client in changed.values():
                if client != view.clients.get(client.tax_id):
                    writer.journal.add_client(client, author(None))
        folders = {folder for client in changed.values() for folder in client.folders}
        if workspace.unrestricted:
            workspace.home.set_roots(workspace.home.roots() | folders)
    return list(changed)


def out_of_view(inbox: Inbox, tax_ids: Sequence[str]) -> int:
    """How many have neither a folder nor a document here, so that no screen lists them yet."""

    def question(view: View) -> int:
        return sum(not is_in_view(view, tax_id) for tax_id in tax_ids)

    return inbox.workspace.answer(inbox.workspace.scope, question, fresh=False)


def _checked(view: View, clients: Mapping[str, Client], wanted: Wanted) -> Client:
    try:
        tax_id = own_id(wanted.tax_id)
    except UsageError as error:
        raise FieldError("tax_id", error) from error
    name = wanted.name
    if (old := clients.get(tax_id)) and not wanted.rename:
        if compact(name) not in ("", compact(old.name)):
            said = view.wording.say("page", "name_taken", tax_id, old.name)
            raise FieldError("name", UsageError(said))
        name = old.name
    paths = checked_folders(view.workspace, wanted.folders, confined=False)
    return checked_client(view, clients, tax_id, name, paths, wanted.activity, confined=False)


def names_of_clients(inbox: Inbox) -> dict[str, str]:
    def question(view: View) -> dict[str, str]:
        return {tax_id: client.name for tax_id, client in view.clients.items()}

    return inbox.workspace.answer(inbox.workspace.scope, question, fresh=False)


def load_sheet(inbox: Inbox, path: StrPath, year: int, dry_run: bool) -> LoadedClients:
    """An upload lies nowhere, so its folders start at the watched ones, or just above them."""
    folders = inbox.workspace.folders
    bases = [*folders, *map(os.path.dirname, folders)]
    return client_list.load_clients(inbox.workspace, path, year, dry_run, None, False, bases)
