"""Adding clients: those that the folders suggest, one by hand, or a spreadsheet of them."""

import hashlib
import secrets
import tempfile
from collections import deque
from datetime import date
from pathlib import Path

from starlette.responses import Response

from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.domain.periods import YEARS
from facturas.inbox.office.proposals import Proposal, folders_of_nobody, proposals
from facturas.inbox.office.registering import (
    Wanted,
    load_sheet,
    names_of_clients,
    out_of_view,
    register,
)
from facturas.web.pages import Screens, Visit, see

# The spreadsheets that she has seen a preview of: a key, the file's name and its bytes.
_PREVIEWED: deque[tuple[str, str, bytes]] = deque(maxlen=3)


def _key(proposal: Proposal) -> str:
    """The same from one update to the next, so that what she has typed stays in its row."""
    basis = proposal.folders[0] if proposal.folders else proposal.tax_id
    return "." + hashlib.sha256(basis.encode()).hexdigest()[:10]


def _proposed(visit: Visit) -> dict[str, object]:
    return {
        "proposed": {_key(each): each for each in proposals(visit.inbox)},
        "taken": visit.ticked("take") if "proposed" in visit.form else None,
        "status": visit.inbox.index_status(limit=1),
    }


def first_clients(visit: Visit) -> Response:
    return visit.render("first_clients", **_proposed(visit))


def new(visit: Visit) -> Response:
    tax_id = visit.form.get("tax_id", "")
    return visit.render(
        "new_clients",
        **_proposed(visit),
        free_folders=folders_of_nobody(visit.inbox),
        may_rename=bool(tax_id) and _is_registered(visit, tax_id),
        this_year=date.today().year,
    )


def _is_registered(visit: Visit, typed: str) -> bool:
    try:
        return visit.inbox.tax_id_of(typed) in names_of_clients(visit.inbox)
    except UsageError:
        return False


def _register(visit: Visit, wanted: dict[str, Wanted]) -> Response:
    return _added(visit, register(visit.inbox, wanted))


def _added(visit: Visit, tax_ids: list[str]) -> Response:
    unseen = out_of_view(visit.inbox, tax_ids)
    return see("/", quarter=visit.query("quarter"), added=len(tax_ids), unseen=unseen)


def add_one(visit: Visit) -> Response:
    tax_id, name, activity = (visit.form.get(n, "").strip() for n in ("tax_id", "name", "activity"))
    folders = [*filter(None, [visit.path("folder")])]
    try:
        return _register(
            visit, {"": Wanted(tax_id, name, folders, activity, "rename" in visit.form)}
        )
    except FacturasError as error:
        return visit.refuse(error, new)


def add_proposed(visit: Visit) -> Response:
    form = visit.form
    wanted = {
        key: Wanted(
            form.get(f"tax_id{key}", "").strip(),
            form.get(f"name{key}", "").strip(),
            visit.ticked(f"folder{key}"),
        )
        for key in visit.ticked("take")
    }
    try:
        if not wanted:
            raise UsageError(visit.wording.say("page", "tick_a_client"))
        return _register(visit, wanted)
    except FacturasError as error:
        return visit.refuse(error, first_clients if form.get("proposed") == "first" else new)


def _year(visit: Visit) -> int:
    if (typed := visit.form.get("year", "").strip()) not in map(str, YEARS):
        raise FieldError("year", UsageError(visit.wording.say("page", "type_a_year")))
    return int(typed)


def preview_sheet(visit: Visit) -> Response:
    try:
        with visit.upload("sheet") as path:
            loaded = load_sheet(visit.inbox, path, _year(visit), dry_run=True)
            _PREVIEWED.append((key := secrets.token_hex(8), path.name, path.read_bytes()))
    except FacturasError as error:
        return visit.refuse(error, new)
    return visit.render("client_sheet", loaded=loaded, key=key, names=names_of_clients(visit.inbox))


def load_previewed(visit: Visit) -> Response:
    kept = [each for each in list(_PREVIEWED) if each[0] == visit.form.get("key")]
    try:
        if not kept:
            raise FacturasError(visit.wording.say("page", "sheet_gone"))
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, kept[0][1])).write_bytes(kept[0][2])
            loaded = load_sheet(visit.inbox, path, _year(visit), dry_run=False)
    except FacturasError as error:
        return visit.refuse(error, new)
    return _added(visit, [client.tax_id for client in loaded.clients])


SCREENS: Screens = [
    ("GET", "/clients/new", new),
    ("POST", "/clients", add_one),
    ("POST", "/clients/proposed", add_proposed),
    ("POST", "/clients/sheet", preview_sheet),
    ("POST", "/clients/sheet/load", load_previewed),
]
