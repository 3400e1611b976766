"""Closing a quarter and reopening it. Each shows what it will do, and asks first."""

from starlette.responses import Response

from facturas.domain.errors import FacturasError, UsageError
from facturas.domain.periods import Quarter
from facturas.inbox.client import closing
from facturas.inbox.vocabulary import FORMS
from facturas.web.client.frame import Frame
from facturas.web.pages import Screens, Visit, link


def ask(visit: Visit) -> Response:
    frame = Frame(visit, "close", ("quarter",))
    result = frame.desk.ask(closing.closing, frame.when.quarter, frame.lists(limit=5))
    results = {name: form.result for name, form in FORMS.items()}
    return frame.render("close", result=result, results=results)


def act(visit: Visit) -> Response:
    """A form that does not say what it showed, as that of release 1.0.0, is taken at its word."""
    quarter = Quarter.parse(visit.query("quarter") or "")
    frame, reopening = Frame(visit, "close", ("quarter",)), visit.form.get("action") == "reopen"
    try:
        if reopening:
            visit.inbox.reopen_quarter(frame.tax_id, str(quarter))
        else:
            if "seen" in visit.form:
                _check_agreed(visit, frame.desk.ask(closing.closing, quarter, frame.lists(limit=1)))
            visit.inbox.close_quarter(frame.tax_id, str(quarter))
    except FacturasError as error:
        return visit.refuse(error, ask)
    return frame.done("reopened" if reopening else "closed", to=link(frame.base, quarter=quarter))


def _check_agreed(visit: Visit, now: closing.Closing) -> None:
    if now.digest != visit.form["seen"]:
        raise FacturasError("The figures changed while you were looking. Check them again.")
    if not now.is_ready and not visit.form.get("anyway"):
        raise UsageError("The quarter is not ready. To close it all the same, tick the box.")


SCREENS: Screens = [
    ("GET", "/client/{tax_id}/close", ask),
    ("POST", "/client/{tax_id}/close", act),
]
