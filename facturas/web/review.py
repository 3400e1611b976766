"""One document beside its fields."""

from dataclasses import replace
from functools import partial
from typing import get_args

from starlette.responses import JSONResponse, Response

from facturas.domain.errors import FacturasError, FieldError, NotFound, UsageError
from facturas.domain.invoice import DocumentType, TaxSystem
from facturas.inbox.results.settling import Outcome, ToSettle
from facturas.inbox.vocabulary import copy_id
from facturas.web import clicks, columns, form, history, trail
from facturas.web.pages import Screens, Visit, download, see

# A doubt about the IVA is shown in the first row of its table.
_FIRST_ROW = {
    "vat_rate": "rate.0",
    "base_amount": "base.0",
    "vat_total": "vat.0",
    "surcharge_amount": "surcharge.0",
}


def _options(document: ToSettle, values: dict[str, str]) -> dict[str, dict[str, str]]:
    """For each doubtful field, the values that the page prints and their captions, its own first."""
    found = {}
    for name, options in document.doubts.options.items():
        printed = {form.option_as_typed(name, value): caption for value, caption in options}
        if printed.keys() - {values[name], ""}:
            found[name] = ({values[name]: ""} if values[name] else {}) | printed
    return found


def show(visit: Visit) -> Response:
    if not visit.is_update:
        visit.review.warm_up()
    document = trail.settling(visit).document(visit.part("id"))
    if document.is_table:
        return columns.show(visit)
    shown = form.as_shown(visit.form, form.values_of(document))
    values = shown | {name: value for name, value in visit.form.items() if name in shown}
    used = [
        n
        for n in range(form.MOST_ROWS)
        if values[f"base.{n}"] or values[f"vat.{n}"] or values[f"rate.{n}"]
    ]
    return visit.render(
        "document",
        document=document,
        view=document.view,
        doc=document.view.extraction,
        values=values,
        shown=shown,
        rows=min(form.MOST_ROWS, max(used, default=0) + 2),
        doubtful=[_FIRST_ROW.get(name, name) for name in document.doubts.fields],
        options=_options(document, shown),
        categories=visit.inbox.categories().categories,
        in_words=partial(history.in_words, visit.wording),
        context=trail.context(visit),
        report=trail.report_of(visit),
        types=get_args(DocumentType),
        tax_systems=get_args(TaxSystem),
    )


def _undo(visit: Visit, document: ToSettle) -> Outcome:
    undoable = document.view.undoable
    if not undoable or visit.form.get("decision") != str(undoable):
        raise FacturasError(visit.wording.say("page", "nothing_to_undo"))
    return Outcome([visit.inbox.undo(undoable)])


def decide(visit: Visit) -> Response:
    id, settling, context = visit.part("id"), trail.settling(visit), trail.context(visit)
    document, undoing = settling.document(id, brief=True), visit.form.get("action") == "undo"
    context["at"] = context["at"] or settling.position(id, context["cursor"])
    try:
        request = None if undoing else form.request_from(visit.form, document)
        outcome = settling.decide(id, request) if request else _undo(visit, document)
    except NotFound:
        raise
    except FacturasError as error:
        return visit.refuse(error, show)
    moved = trail.remember(visit, outcome, "undone" if undoing else "saved")
    if document.is_table or not settling.exists(id):
        return see("/review/done", **context, document=id, moved=moved)
    return see(f"/document/{id}", **context, moved=moved)


def done(visit: Visit) -> Response:
    """After a decision that leaves no document to show, as when a sheet turns into its rows."""
    return visit.render("decided", report=trail.report_of(visit), context=trail.context(visit))


def go_on(visit: Visit) -> Response:
    """To the document that follows in the queue, or back when she has reached its end."""
    settling, context, id = trail.settling(visit), trail.context(visit), visit.query("document")
    position = context["at"] or settling.position(id or "", context["cursor"])
    if not (item := settling.first_after(position, id or "")):
        return see(trail.back_of(visit))
    context |= {"copy": copy_id(item.path), "cursor": position, "at": None}
    return see(f"/document/{item.id}", **context)


def _errors(visit: Visit, error: UsageError) -> dict[str, str]:
    if isinstance(error, FieldError):
        return {error.field: visit.worded(error.cause)}
    return {"": visit.worded(error)}


def check(visit: Visit) -> Response:
    """The checks on what she has typed so far. Nothing is stored."""
    id, settling = visit.part("id"), trail.settling(visit)
    document = settling.document(id, brief=True)
    try:
        request = form.request_from(visit.form, document)
        request = replace(request, accept=False, exclude=False, reach="document")
        return JSONResponse({"findings": settling.findings_after(id, request), "errors": {}})
    except UsageError as error:
        return JSONResponse({"findings": None, "errors": _errors(visit, error)})


def foresee(visit: Visit) -> Response:
    """What saving would teach and settle, or accepting if she has changed nothing."""
    id, settling, say = visit.part("id"), trail.settling(visit), visit.wording.say
    document = settling.document(id, brief=True)
    try:
        request = form.request_from(visit.form, document)
        if not request.fields and not request.settings:
            request = replace(request, accept=True)
        seen = settling.foresee(id, request, asked="asked" in visit.form)
    except UsageError:  # the form says so when it is checked or sent
        return JSONResponse({"heading": "", "lines": [], "more": False})
    taught = say("notice", "teaches", " ".join(seen.teaches))
    lines = [
        line for line in trail.in_words(visit, seen.rehearsed or [], seen.idle) if line != taught
    ]
    if seen.teaches:
        lines.insert(0, say("decide", "will_teach", " ".join(seen.teaches)))
        if seen.rehearsed and not any(each.settled for each in seen.rehearsed):
            lines.insert(1, say("decide", "settles_none"))
    elif request.fields or (request.accept and document.doubts.may_confirm):
        lines.insert(0, say("decide", "teaches_nothing"))
    heading = say("decide", "if_accepted" if request.accept else "if_saved")
    return JSONResponse({"heading": heading, "lines": lines, "more": seen.may_rehearse})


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
    ("POST", "/document/{id}/foresee", foresee),
    ("GET", "/document/{id}/page/{number:int}", picture),
    ("GET", "/document/{id}/file", original),
    ("GET", "/review/next", go_on),
    ("GET", "/review/done", done),
    *columns.SCREENS,
    *clicks.SCREENS,
]
