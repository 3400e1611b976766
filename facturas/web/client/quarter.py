"""A client's quarter and its year at a glance, and setting a blocker aside."""

from starlette.responses import Response

from facturas.domain.errors import FacturasError, UsageError
from facturas.domain.periods import parse_period
from facturas.inbox.client import closing, returns
from facturas.inbox.vocabulary import FORMS
from facturas.web.chart import chart_of
from facturas.web.client.frame import Frame
from facturas.web.client.returns import PERIODIC, YEARLY, box_rows, draft, frame_of, periods_of
from facturas.web.pages import Screens, Visit


def summary(visit: Visit) -> Response:
    frame = Frame(visit, spans=("quarter",))
    quarter, box = frame.when.quarter, visit.query("box")
    sheet = frame.desk.ask(returns.of_quarter, quarter, frame.lists(), visit.query("show"))
    if box and sheet.draft:  # the address that a box had before each return had a screen
        if not any(box in row for row in FORMS[sheet.draft.form].rows):
            raise UsageError("There is no box {box!r} here.", box=box[:40])
        return draft(visit, sheet.draft.form)
    owed = {due.form for due in sheet.forms}
    return frame.render(
        "quarter",
        sheet=sheet,
        box_rows=box_rows(sheet.draft) if sheet.draft else (),
        others=periods_of(frame, [name for name in PERIODIC if name not in owed]),
    )


def left_out(visit: Visit) -> Response:
    """Of any days, for a download that covers more or less than a quarter."""
    frame = Frame(visit, "left-out")
    first, last = visit.query("from"), visit.query("to")
    period = parse_period(None, first, last) if first or last else frame.when.period
    lists = frame.lists(omit=("included",))
    return frame.render(
        "left_out", summary=frame.desk.ask(returns.left_out, period, lists, visit.query("show"))
    )


def year(visit: Visit) -> Response:
    frame = Frame(visit, "year", ("year",))
    result = frame.desk.ask(closing.of_year, frame.when.year)
    return frame.render("year", result=result, forms=YEARLY, chart=chart_of(result.quarters))


def dismiss(visit: Visit) -> Response:
    name = visit.query("form")
    frame = frame_of(visit, name) if name else Frame(visit, spans=("quarter",))
    when = frame.when.as_a("year") if visit.form.get("whole_year") else frame.when
    code, why = visit.form.get("code", ""), visit.form.get("why", "")
    try:
        recorded = visit.inbox.dismiss_blocker(code, frame.tax_id, why=why, **when.query)
    except FacturasError as error:
        return visit.refuse(error, (lambda refused: draft(refused, name)) if name else summary)
    return frame.done("dismissed", recorded)


SCREENS: Screens = [
    ("GET", "/client/{tax_id}", summary),
    ("GET", "/client/{tax_id}/left-out", left_out),
    ("GET", "/client/{tax_id}/year", year),
    ("POST", "/client/{tax_id}/dismiss", dismiss),
]
