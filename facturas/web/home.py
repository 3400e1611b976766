"""The home screen: what to do next, for each client."""

from datetime import date

from starlette.responses import JSONResponse, PlainTextResponse, Response

from facturas.domain.errors import FacturasError
from facturas.domain.periods import Quarter
from facturas.inbox.office.board import PAGE, STANDINGS, Board
from facturas.inbox.office.proposals import folders_of_nobody
from facturas.web import mending, registering, upkeep
from facturas.web.guard import let_in
from facturas.web.pages import Screens, Visit
from facturas.web.state import UNKNOWN, state_of

_BOARD = Board()
_SWEEP = 0.6  # seconds: enough for a share that is quick to go through


def overview(visit: Visit) -> Response:
    if not visit.inbox.folders:
        return upkeep.choose(visit)
    quarter, page = visit.query("quarter"), visit.query("page") or ""
    glance = _BOARD.glance(
        visit.inbox,
        Quarter.parse(quarter) if quarter else None,
        visit.query("find") or "",
        visit.query("show"),
        int(page[:6]) if page.isdecimal() else 1,
        hurried=not visit.is_update,
    )
    if not glance.clients:
        return registering.first_clients(visit)
    response = visit.render(
        "overview",
        glance=glance,
        quarter=str(glance.quarter),
        standings=STANDINGS,
        page_size=PAGE,
        unowned=len(folders_of_nobody(visit.inbox)) if glance.totals else 0,
        days_to=lambda day: (date.fromisoformat(day) - date.today()).days,
        mended_at=mending.where,
    )
    return let_in(response, visit.door)  # for as long again


def pulse(visit: Visit) -> Response:
    return PlainTextResponse(visit.review.revision())


def state(visit: Visit) -> Response:
    """Asked by every open screen, every second or two. `look` has network shares swept too."""
    host = visit.host
    if host.looking or visit.query("look"):
        host.look(_SWEEP)
    try:
        now = state_of(host, visit.wording)
        if not host.is_watching:
            host.follow()  # the journal was restored, or the folders chosen, from elsewhere
    except FacturasError:
        now = UNKNOWN  # so the screen fetches itself, and is told why
    return JSONResponse({"revision": now.revision, "activity": now.activity, "level": now.is_level})


SCREENS: Screens = [("GET", "/", overview), ("GET", "/pulse", pulse), ("GET", "/state", state)]
