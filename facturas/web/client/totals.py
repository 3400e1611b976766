"""What a client spent and sold, and what it has not sent."""

from typing import TypeVar

from starlette.responses import Response

from facturas.domain.errors import UsageError
from facturas.inbox.client import spending
from facturas.inbox.results.books import Direction
from facturas.web.chart import bars_of
from facturas.web.client.frame import Frame
from facturas.web.pages import Screens, Visit

Word = TypeVar("Word", bound=str)
_GROUPINGS: tuple[spending.Grouping, ...] = ("category", "party", "month", "rate")
_DIRECTIONS: tuple[Direction, ...] = ("received", "issued")
_CHARTED = 12


def _one_of(typed: str | None, options: tuple[Word, ...]) -> Word:
    for option in options:
        if typed in (option, None):
            return option
    raise UsageError("{typed!r} is not one of the options.", typed=(typed or "")[:40])


def totals(visit: Visit) -> Response:
    frame = Frame(visit, "totals")
    asked = spending.Asked(
        frame.tax_id,
        frame.when.period,
        _one_of(visit.query("by"), _GROUPINGS),
        _one_of(visit.query("direction"), _DIRECTIONS),
        (visit.query("party") or "").strip()[:300],
    )
    if key := visit.query("group"):
        rows, whole = frame.desk.ask(spending.group_of, asked, key, frame.lists())
        return frame.render("group", wanted=asked, key=key, rows=rows, whole=whole)
    result = frame.desk.ask(spending.totals_of, asked, frame.lists())
    charted = result.groups[:_CHARTED]
    return frame.render(
        "totals",
        result=result,
        groupings=_GROUPINGS,
        directions=_DIRECTIONS,
        charted=charted,
        chart=bars_of([(group.total, group.previous_total) for group in charted]),
    )


def missing(visit: Visit) -> Response:
    frame = Frame(visit, "missing")
    result, files = frame.desk.ask(spending.missing_of, frame.when.period, frame.lists())
    return frame.render("missing", result=result, files=files)


SCREENS: Screens = [
    ("GET", "/client/{tax_id}/totals", totals),
    ("GET", "/client/{tax_id}/missing", missing),
]
