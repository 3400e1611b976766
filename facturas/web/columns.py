"""Saying what a spreadsheet lists, and which column is which, on a preview of its rows."""

from collections.abc import Mapping
from itertools import count, takewhile

from starlette.responses import Response

from facturas.domain.errors import FacturasError, NotFound, UsageError
from facturas.inbox.results.settling import SheetChoice, SheetPreview
from facturas.inbox.settling import SHEET_KINDS
from facturas.web import trail
from facturas.web.pages import Screens, Visit, see

_RATES = ("21", "10", "4", "0")


def _columns_in(form: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(
        form[name] for name in takewhile(form.__contains__, map("column.{}".format, count()))
    )


def _choice(form: Mapping[str, str], columns: tuple[str, ...] | None) -> SheetChoice:
    kind, rate, order, owner = (form.get(n, "") for n in ("kind", "rate", "date_order", "owner"))
    return SheetChoice(kind, columns or None, rate, order, owner)


def show(visit: Visit) -> Response:
    """Until she changes a column, each kind of list gets the columns that its headings suggest."""
    id, settling, form = visit.part("id"), trail.settling(visit), visit.form
    columns = _columns_in(form)
    is_hers = bool(columns) and " ".join(columns) != form.get("suggested")
    choice = _choice(form, columns if is_hers else None) if columns else None
    try:
        sheet = settling.sheet(id, choice)
    except UsageError as error:
        return visit.refuse(error, lambda refused: _draw(refused, settling.sheet(id, None), False))
    return _draw(visit, sheet, is_hers)


def _draw(visit: Visit, sheet: SheetPreview, is_hers: bool) -> Response:
    return visit.render(
        "columns",
        sheet=sheet,
        suggested="" if is_hers else " ".join(sheet.choice.columns or ()),
        kinds=SHEET_KINDS,
        rates=list(dict.fromkeys(("", *_RATES, sheet.choice.rate))),
        clients=trail.settling(visit).client_names() if sheet.needs_owner else {},
        context=trail.context(visit),
    )


def choose(visit: Visit) -> Response:
    if visit.form.get("action") == "preview":
        return show(visit)
    id, settling, context = visit.part("id"), trail.settling(visit), trail.context(visit)
    context["at"] = context["at"] or settling.position(id, context["cursor"])
    choice = _choice(visit.form, _columns_in(visit.form))
    try:
        outcome = settling.say_what_it_lists(id, choice, visit.form.get("why", ""))
    except NotFound:
        raise
    except FacturasError as error:
        return visit.refuse(error, show)
    return see("/review/done", **context, moved=trail.remember(visit, outcome))


SCREENS: Screens = [
    ("GET", "/document/{id}/columns", show),
    ("POST", "/document/{id}/columns", choose),
]
