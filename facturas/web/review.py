"""One document beside its fields."""

import secrets
from collections import deque
from dataclasses import replace
from typing import get_args

from starlette.responses import JSONResponse, Response

from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.domain.invoice import DocumentType, TaxSystem
from facturas.inbox.results.documents import Recorded
from facturas.inbox.review import Review
from facturas.inbox.vocabulary import SETTINGS
from facturas.web import form
from facturas.web.pages import Screens, Visit, download, see

_MOVED: deque[tuple[str, list[str]]] = deque(maxlen=50)


def _context(visit: Visit) -> dict[str, str | None]:
    """Which queue she is working through, and which copy it listed."""
    return {name: visit.query(name) for name in ("client", "quarter", "copy")}


def _review(visit: Visit) -> Review:
    return Review(visit.inbox, visit.query("client") or "", visit.query("copy") or "")


def _remember(recorded: Recorded) -> str | None:
    """A name for what a decision moved, to show after the redirect."""
    if not recorded.notices:
        return None
    _MOVED.append((name := secrets.token_hex(4), recorded.notices))
    return name


def _next_id(visit: Visit) -> str | None:
    context, own = _context(visit), visit.part("id")
    queue = visit.inbox.review_queue(
        context["client"], context["client"] and context["quarter"], limit=200
    )
    ids = [item.id for item in queue.documents]
    later = ids[ids.index(own) + 1 :] + ids if own in ids else ids
    return next((id for id in later if id != own), None)


def show(visit: Visit, errors: dict[str, str] | None = None) -> Response:
    visit.review.warm_up()
    view = _review(visit).document(visit.part("id"))
    shown = form.as_shown(visit.form, form.values_of(view))
    values = shown | {name: value for name, value in visit.form.items() if name in shown}
    used = [
        n
        for n in range(form.MOST_ROWS)
        if values[f"base.{n}"] or values[f"vat.{n}"] or values[f"rate.{n}"]
    ]
    return visit.render(
        "document",
        400 if errors else 200,
        view=view,
        doc=view.extraction,
        values=values,
        shown=shown,
        errors=errors or {},
        rows=min(form.MOST_ROWS, max(used, default=1) + 2),
        context=_context(visit),
        next_id=_next_id(visit),
        settings=SETTINGS,
        has_settings=any(values[name] for name in SETTINGS),
        types=get_args(DocumentType),
        tax_systems=get_args(TaxSystem),
        saved=visit.query("saved"),
        moved=dict(list(_MOVED)).get(visit.query("moved") or "", []),
    )


def _errors(visit: Visit, error: UsageError) -> dict[str, str]:
    return {
        error.field if isinstance(error, FieldError) else "": visit.wording.say("error", error.says)
    }


def decide(visit: Visit) -> Response:
    id = visit.part("id")
    view = _review(visit).document(id)
    if visit.form.get("action") == "undo":
        if not view.undoable or visit.form.get("decision") != str(view.undoable):
            raise FacturasError(visit.wording.say("page", "nothing_to_undo"))
        recorded = visit.inbox.undo(view.undoable)
        return see(f"/document/{id}", **_context(visit), saved="undone", moved=_remember(recorded))
    try:
        recorded = _review(visit).decide(id, form.request_from(visit.form, form.values_of(view)))
    except UsageError as error:
        return show(visit, _errors(visit, error))
    return see(f"/document/{id}", **_context(visit), saved="saved", moved=_remember(recorded))


def check(visit: Visit) -> Response:
    """The checks on what she has typed so far. Nothing is stored."""
    id = visit.part("id")
    shown = form.values_of(_review(visit).document(id, brief=True))
    try:
        request = replace(
            form.request_from(visit.form, shown), accept=False, exclude=False, reach="document"
        )
        return JSONResponse({"findings": _review(visit).preview(id, request), "errors": {}})
    except UsageError as error:
        return JSONResponse({"findings": None, "errors": _errors(visit, error)})


def picture(visit: Visit) -> Response:
    return Response(
        visit.review.page_picture(visit.part("id"), visit.part("number")),
        media_type="image/jpeg",
    )


def original(visit: Visit) -> Response:
    return download(*visit.review.original(visit.part("id")))


SCREENS: Screens = [
    ("GET", "/document/{id}", show),
    ("POST", "/document/{id}", decide),
    ("POST", "/document/{id}/check", check),
    ("GET", "/document/{id}/page/{number:int}", picture),
    ("GET", "/document/{id}/file", original),
]
