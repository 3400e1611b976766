"""Changing a client's name, activity and folders."""

from collections.abc import Callable
from dataclasses import replace

from facturas.domain.errors import FacturasError
from facturas.inbox.access.arguments import author
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.actions.clients import checked_client
from facturas.inbox.client.desk import Desk
from facturas.inbox.questions.clients import is_in_view
from facturas.store.journal import Client


def describe(desk: Desk, name: str, activity: str) -> None:
    """Unlike registering it again, this refuses an empty name and clears an empty activity."""

    def changed(view: View, client: Client) -> Client:
        blank = {client.tax_id: Client(client.tax_id, "", None, client.folders)}
        return checked_client(view, blank, client.tax_id, name, (), activity, confined=False)

    _change(desk, changed)


def free_folder(desk: Desk, folder: str) -> None:
    """`folder` is as it is shown. Its files stay in the index, as nobody's."""

    def changed(view: View, client: Client) -> Client:
        kept = tuple(each for each in client.folders if shown(each) != folder)
        if kept == client.folders:
            raise FacturasError("That folder is not one of this client's.")
        return replace(client, folders=kept)

    _change(desk, changed)


def absent_folders(view: View, taxpayer: str) -> set[str]:
    return set(map(shown, view.missing_folders(taxpayer)))


def _change(desk: Desk, changed: Callable[[View, Client], Client]) -> None:
    workspace = desk.workspace
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        client = view.clients.get(desk.tax_id)
        if not client or not is_in_view(view, desk.tax_id):
            raise FacturasError(
                "{tax_id} is not a client. `facturas clients` lists them.", tax_id=desk.tax_id
            )
        if (after := changed(view, client)) != client:
            writer.journal.add_client(after, author(None))
