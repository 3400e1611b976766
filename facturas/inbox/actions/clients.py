"""Registering and removing clients."""

import os
from collections.abc import Iterable, Mapping, Sequence

from facturas.books.ledger import parse_activity
from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.inbox.access.arguments import author
from facturas.inbox.access.paths import StrPath, printable, resolved, shown
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.questions.clients import is_elsewhere, taxpayer_named, visible_clients
from facturas.inbox.questions.overview import client_record
from facturas.inbox.results.books import ClientRecord
from facturas.store.journal import Client


def add_client(
    workspace: Workspace,
    tax_id: str,
    name: str | None,
    places: Iterable[StrPath],
    activity: str | None,
    who: str | None = None,
    confined: bool = False,
) -> ClientRecord:
    """Registering a client again keeps what is not given, and adds the folders.

    `confined` keeps it inside the workspace's folders, even if none was named.
    """
    try:
        tax_id = taxpayer_named(workspace, tax_id)
    except UsageError as error:
        raise FieldError("tax_id", error) from error
    paths = checked_folders(workspace, places, confined)
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        client = checked_client(view, view.clients, tax_id, name, paths, activity, confined)
        writer.journal.add_client(client, author(who))
        workspace.home.set_roots({*workspace.home.roots(), *paths})
    return client_record(workspace, client)


def checked_client(
    view: View,
    clients: Mapping[str, Client],
    tax_id: str,
    name: str | None,
    paths: Sequence[bytes],
    activity: str | None,
    confined: bool,
) -> Client:
    """One of `clients`, or a new one, as it would be with what is given."""
    if confined and tax_id in view.clients and is_elsewhere(view, tax_id):
        raise FacturasError(
            "{tax_id} cannot be registered from these folders. Use `facturas clients add`.",
            tax_id=tax_id,
        )
    old, field = clients.get(tax_id, Client(tax_id, "")), "activity"
    try:
        code, field = parse_activity(activity) if activity else None, "folder"
        for other in clients.values():
            if other.tax_id != tax_id and any(path in other.folders for path in paths):
                raise UsageError(
                    "That folder is already the one of {tax_id}. To free it, run `facturas "
                    "clients remove {tax_id}` and add that client again.",
                    "bad_folder",
                    tax_id=other.tax_id,
                )
        name, field = " ".join(printable(name or old.name).split()), "name"
        if not 0 < len(name) <= 200:
            raise UsageError(
                "Give the client a name of at most 200 characters.",
                "bad_text" if name else "bad_empty",
            )
    except UsageError as error:
        raise FieldError(field, error) from error
    return Client(tax_id, name, code or old.activity, tuple(dict.fromkeys([*old.folders, *paths])))


def checked_folders(workspace: Workspace, places: Iterable[StrPath], confined: bool) -> list[bytes]:
    try:
        return [
            workspace.inside(f, os.path.isdir, "folder") if confined else _folder(workspace, f)
            for f in places
        ]
    except UsageError as error:
        raise FieldError("folder", error) from error


def _folder(workspace: Workspace, typed: StrPath) -> bytes:
    path = resolved(typed, b"" if workspace.unrestricted else workspace.folders[0])
    if not os.path.isdir(path) or not (workspace.unrestricted or workspace.allows(path)):
        raise UsageError(
            "{path} is not a folder inside the allowed folders. Check its spelling.",
            "bad_folder",
            path=shown(path),
        )
    return path


def remove_client(workspace: Workspace, tax_id: str) -> ClientRecord:
    with workspace.store.writing() as writer:
        client = visible_clients(View(writer.db, writer.journal, workspace.scope, workspace)).get(
            tax_id
        )
        if not client:
            raise FacturasError(
                "{tax_id} is not a client. `facturas clients` lists them.", tax_id=tax_id
            )
        writer.journal.add_client(client, author(None), removed=True)
    return client_record(workspace, client)
