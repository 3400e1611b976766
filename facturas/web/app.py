"""The routes."""

from collections.abc import Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from facturas.domain.errors import FacturasError, NotFound, UsageError
from facturas.inbox.api import Inbox
from facturas.web import books, lists, review
from facturas.web.guard import Guard
from facturas.web.pages import Visit, wording_for

_Screen = Callable[[Visit], Response]
SCREENS: list[tuple[str, str, _Screen]] = [
    ("GET", "/", books.overview),
    ("POST", "/clients", books.add_client),
    ("GET", "/client/{tax_id}", books.quarter),
    ("POST", "/client/{tax_id}/close", books.close),
    ("POST", "/client/{tax_id}/export", books.export),
    ("GET", "/review", lists.queue),
    ("GET", "/search", lists.search),
    ("GET", "/files", lists.unread),
    ("GET", "/pulse", lists.pulse),
    ("GET", "/document/{id}", review.show),
    ("POST", "/document/{id}", review.decide),
    ("POST", "/document/{id}/check", review.check),
    ("GET", "/document/{id}/page/{number:int}", review.picture),
    ("GET", "/document/{id}/file", review.original),
]


def _answer(screen: _Screen, visit: Visit) -> Response:
    try:
        return screen(visit)
    except NotFound:
        return visit.render("error", 404, message=visit.wording.say("page", "not_found"))
    except UsageError as error:
        worded = visit.wording.say("error", error.says)
        return visit.render(
            "error", 400, message=str(error) if visit.wording.language == "en" else worded
        )
    except FacturasError as error:
        return visit.render("error", 409, message=str(error))


def build_app(inbox: Inbox, token: str) -> ASGIApp:
    def route(method: str, path: str, screen: _Screen) -> Route:
        async def endpoint(request: Request) -> Response:
            form = await request.form(max_files=0) if method == "POST" else {}
            wording = wording_for(request)
            visit = Visit(
                request,
                inbox.speaking(wording.language),
                wording,
                {k: str(v) for k, v in form.items()},
            )
            return await run_in_threadpool(_answer, screen, visit)

        return Route(path, endpoint, methods=[method])

    static = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return Guard(Starlette(routes=[*(route(*screen) for screen in SCREENS), static]), token)
