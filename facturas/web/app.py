"""The routes."""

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
from facturas.inbox.api import Inbox
from facturas.web import books, home, lists, review
from facturas.web.guard import Guard
from facturas.web.pages import Screen, Screens, Visit, status_of, wording_for
from facturas.web.repeats import Repeats

SCREENS: Screens = [*home.SCREENS, *books.SCREENS, *lists.SCREENS, *review.SCREENS]
_MOST_FIELDS = 10_000


def _answer(screen: Screen, visit: Visit) -> Response:
    try:
        return screen(replace(visit, revision=visit.review.revision()))
    except NotFound:
        return visit.render("error", 404, message=visit.wording.say("page", "not_found"))
    except FacturasError as error:
        return visit.render("error", status_of(error), message=visit.worded(error))


def build_app(inbox: Inbox, token: str) -> ASGIApp:
    repeats = Repeats()

    def route(method: str, path: str, screen: Screen) -> Route:
        async def endpoint(request: Request) -> Response:
            wording = wording_for(request)
            async with request.form(max_files=1, max_fields=_MOST_FIELDS) as sent:
                visit = Visit(
                    request, inbox.speaking(wording.language, on_page=True), wording, sent
                )
                return await run_in_threadpool(repeats.once, visit, lambda: _answer(screen, visit))

        return Route(path, endpoint, methods=[method])

    static = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return Guard(Starlette(routes=[*(route(*screen) for screen in SCREENS), static]), token)
