"""Looking after the folders, the readings and the journal."""

import tempfile
from contextlib import nullcontext
from datetime import date
from pathlib import Path

from starlette.responses import Response

from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.hosting.browsing import place_at
from facturas.inbox.office.pulse import has_lost_its_journal
from facturas.inbox.office.registering import names_of_clients
from facturas.web.guard import let_in
from facturas.web.pages import Screens, Visit, download, see
from facturas.web.when import When


def folders(visit: Visit) -> Response:
    job = visit.host.rereading
    failed = job and isinstance(job.result, FacturasError) and visit.worded(job.result)
    return visit.render(
        "upkeep",
        status=visit.inbox.index_status(limit=1),
        fixed=visit.host.fixed,
        job=job,
        failed=failed,
        names=names_of_clients(visit.inbox),
        named=When.named,
        in_words=lambda when: when.in_words(visit.wording),
    )


def choose(visit: Visit) -> Response:
    if visit.host.fixed:
        raise FacturasError(visit.wording.say("page", "folders_fixed"))
    try:
        place, problem = place_at(visit.query("at")), ""
    except UsageError as error:
        place, problem = place_at(None), visit.worded(error)
    return visit.render(
        "choose_folder", place=place, problem=problem, first=not visit.inbox.folders
    )


def add_folder(visit: Visit) -> Response:
    first = not visit.inbox.folders
    try:
        visit.host.add_folder(visit.path("folder"))
    except UsageError as error:
        return visit.refuse(FieldError("folder", error), choose)
    return see("/" if first else "/folders")


def forget(visit: Visit) -> Response:
    try:
        visit.host.forget(visit.form.get("folder", ""))
    except FacturasError as error:
        return visit.refuse(error, folders)
    return see("/folders")


def reread(visit: Visit) -> Response:
    visit.host.reread(visit.wording.language)
    return see("/folders#readings")


def backup(visit: Visit) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        visit.inbox.backup(path := Path(folder, "decisions.db"))
        return download(f"facturas-{date.today()}.db", path.read_bytes())


def lost_journal(visit: Visit) -> Response:
    return visit.render("lost_journal", 409)


def restore(visit: Visit) -> Response:
    way = visit.form.get("way")
    try:
        if way not in ("automatic", "file", "without"):
            raise UsageError(visit.wording.say("page", "choose_a_way"))
        if way != "automatic" and "sure" not in visit.form:
            raise UsageError(visit.wording.say("page", "tick_to_confirm"))
        with visit.upload("copy") if way == "file" else nullcontext() as path:
            done = visit.inbox.restore(path, accept_loss=way == "without")
    except FacturasError as error:
        return visit.refuse(error, lost_journal if has_lost_its_journal(visit.inbox) else folders)
    return see("/folders", restored=str(done.recovered))


def shut_out(visit: Visit) -> Response:
    visit.door.shut_out()
    return let_in(see("/folders", shut_out=1), visit.door)


WITHOUT_JOURNAL = [restore]
SCREENS: Screens = [
    ("GET", "/folders", folders),
    ("POST", "/folders", add_folder),
    ("GET", "/folders/choose", choose),
    ("POST", "/folders/forget", forget),
    ("POST", "/reindex", reread),
    ("POST", "/backup", backup),
    ("POST", "/restore", restore),
    ("POST", "/shut-out", shut_out),
]
