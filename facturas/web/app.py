"""The routes."""

import mimetypes
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from facturas.domain.errors import FacturasError, NotFound
from facturas.hosting.door import Door
from facturas.hosting.host import Host
from facturas.inbox.office.pulse import has_lost_its_journal
from facturas.web import books, home, lists, registering, review, upkeep
from facturas.web.guard import Guard
from facturas.web.pages import Screen, Screens, Visit, status_of, wording_for
from facturas.web.repeats import Repeats
from facturas.web.state import UNKNOWN, state_of

SCREENS: Screens = [
    *home.SCREENS,
    *registering.SCREENS,
    *upkeep.SCREENS,
    *books.SCREENS,
    *lists.SCREENS,
    *review.SCREENS,
]
# Windows' registry may call them text/plain, and the browser would then refuse them.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_MOST_FIELDS = 10_000
_GLANCE = 0.02  # seconds that a screen waits for news of the folders


def _answer(screen: Screen, visit: Visit) -> Response:
    host = visit.host
    try:
        if screen not in (*upkeep.WITHOUT_JOURNAL, home.state):
            if visit.request.method == "GET" and not visit.is_update:
                host.look(_GLANCE)
            visit = replace(visit, state=state_of(host, visit.wording))
        response = screen(visit)
        if visit.request.method == "POST" and response.status_code == 303:
            with suppress(FacturasError):  # the form was taken, whatever becomes of this
                host.follow()  # a client may have brought a folder with it
        return response
    except NotFound:
        return visit.render("error", 404, message=visit.wording.say("page", "not_found"))
    except FacturasError as error:
        if visit.state is UNKNOWN and has_lost_its_journal(host.inbox):
            return upkeep.lost_journal(visit)
        return visit.render("error", status_of(error), message=visit.worded(error))


def _no_such_screen(visit: Visit) -> Response:
    return visit.render("error", 404, message=visit.wording.say("page", "no_such_screen"))


def build_app(host: Host, door: Door) -> ASGIApp:
    repeats = Repeats()

    def visit_of(request: Request) -> Visit:
        wording = wording_for(request)
        # A screen says that files are being read. Only an action waits for them.
        inbox = host.speaking(wording.language, waits=request.method == "POST")
        return Visit(request, inbox, wording, host, door)

    def route(method: str, path: str, screen: Screen) -> Route:
        async def endpoint(request: Request) -> Response:
            async with request.form(max_files=1, max_fields=_MOST_FIELDS) as sent:
                visit = replace(visit_of(request), sent=sent)
                return await run_in_threadpool(repeats.once, visit, lambda: _answer(screen, visit))

        return Route(path, endpoint, methods=[method])

    def astray(request: Request, _: Exception) -> Response:
        return _answer(_no_such_screen, visit_of(request))

    def failed(request: Request, _: Exception) -> Response:
        visit = visit_of(request)
        return visit.render("error", 500, message=visit.wording.say("page", "failed"))

    for ending, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, ending)
    static = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    routes = [*(route(*screen) for screen in SCREENS), static]
    handlers = {404: astray, 405: astray, 500: failed}
    return Guard(Starlette(routes=routes, exception_handlers=handlers), door)
