"""A return: its boxes and their documents, its blockers, and what was really filed."""

from starlette.responses import Response

from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.inbox.client import returns
from facturas.inbox.results.books import TaxReturn
from facturas.inbox.vocabulary import FORMS, box_label
from facturas.inbox.wording import catalogue
from facturas.web.client.frame import Frame
from facturas.web.pages import Screens, Visit, link
from facturas.web.when import Span, When

PERIODIC, YEARLY = ("303", "309", "111", "115", "349", "130"), ("390", "347", "190", "180")
# What later returns rest on. She is asked for these even where the draft lacks them.
_ALWAYS_ASKED = {
    "303": ("27", "45", "46", "110", "78", "87", "71"),
    "309": ("22", "24"),
    "111": ("01", "02", "03", "07", "08", "09", "28", "30"),
    "115": ("01", "02", "03", "05"),
    "130": ("01", "02", "03", "04", "05", "06", "07", "13", "15", "16", "19"),
    "390": ("47", "64", "65", "86"),
    **dict.fromkeys(("190", "180"), ("01", "02", "03")),
    **dict.fromkeys(("349", "347"), ("01", "02")),
}
_SPARE_ROWS = 3


def frame_of(visit: Visit, name: str, screen: str = "") -> Frame:
    """With no period asked for, one who files by the month is given the quarter's last."""
    if name not in FORMS:
        raise UsageError("There is no modelo {name!r} here.", name=name[:40])
    spans: tuple[Span, ...] = ("month", "quarter") if FORMS[name].monthly else ("quarter",)
    frame = Frame(visit, f"form/{name}{screen}", ("year",) if FORMS[name].yearly else spans)
    if not visit.query("quarter") and not visit.query("month"):
        frame.when = periods_of(frame, [name])[name]
    return frame


def periods_of(frame: Frame, names: list[str]) -> dict[str, When]:
    """For each form, the period that it is filed for around the screen's own."""
    quarter = When.named(frame.quarter)
    month = frame.when if frame.when.span == "month" else quarter.as_a("month")
    return {
        name: quarter.as_a("year")
        if FORMS[name].yearly
        else (month if returns.is_by_month(frame.profile, name) else quarter)
        for name in names
    }


def draft(visit: Visit, name: str | None = None) -> Response:
    name = name or visit.part("form")
    frame = frame_of(visit, name)
    when, box, sheet = frame.when, visit.query("box"), None
    if when.year >= FORMS[name].first_year:
        lists, show = frame.lists(), visit.query("show")
        sheet = frame.desk.ask(returns.of_form, name, when.period, box, lists, show)
    return frame.render(
        "return",
        form=name,
        sheet=sheet,
        first_year=FORMS[name].first_year,
        box_rows=box_rows(sheet.draft) if sheet else (),
        rest_key=_rest_key(name, box or ""),
        others=periods_of(frame, [*PERIODIC, *YEARLY]) | {name: when},
        has_file=returns.has_file(name, when.period),
    )


def _rest_key(name: str, box: str) -> str:
    """Which words explain the part of a box or row that no document gives."""
    return next(key for key in (f"{name}_{box}", name, "other") if key in catalogue()["rest"])


def box_rows(draft: TaxReturn) -> list[tuple[str | None, str | None, bool]]:
    """Each base's box beside its tax's, and whether the row is a sum."""
    form = FORMS[draft.form]
    placed = {box for row in form.rows for box in row}
    rows = [*form.rows, *((None, box) for box in draft.boxes if box not in placed)]
    sums = {*form.sums, form.result or ""} - {"64", "66", "69", "84"}
    return [
        (base, tax, (tax or base) in sums)
        for base, tax in rows
        if base in draft.boxes or tax in draft.boxes
    ]


def state(visit: Visit) -> Response:
    """A form's line in a list of them, fetched apart since it may sum the whole year."""
    frame = frame_of(visit, name := visit.part("form"))
    period = returns.period_for(name, **{"quarter": None, "year": None} | frame.when.query)
    sheet = frame.desk.ask(
        returns.of_form, name, period, None, frame.lists(("documents", "excluded", "changes")), None
    )
    return frame.render("state", form=name, sheet=sheet, result_box=FORMS[name].result)


def filed(visit: Visit) -> Response:
    frame = frame_of(visit, name := visit.part("form"), "/filed")
    when, drafted = frame.when, {}
    if when.year >= FORMS[name].first_year:
        drafted = frame.desk.ask(returns.figures_of, name, when.period).boxes
    listed = visit.inbox.list_filed(name, frame.tax_id, **when.query).returns
    known = next((each for each in listed if each.period == str(when)), None)
    recorded = {box: known.boxes[box] for box in known.recorded} if known else {}
    order = [box for row in FORMS[name].rows for box in row if box]
    boxes = sorted(
        {*drafted, *recorded, *_ALWAYS_ASKED[name]},
        key=lambda box: (order.index(box) if box in order else len(order), box),
    )
    labels = {box: box_label(name, box, visit.wording) for box in boxes}
    return frame.render(
        "filed",
        form=name,
        # A box that no draft fills has no label.
        boxes={box: "" if said.startswith(f"{name}_") else said for box, said in labels.items()},
        drafted=drafted,
        recorded=recorded,
        spare=range(1, _SPARE_ROWS + 1),
        wrong=visit.refusal.field.removeprefix("Box ")
        if isinstance(visit.refusal, FieldError)
        else "",
    )


def record_filed(visit: Visit) -> Response:
    frame, typed = frame_of(visit, name := visit.part("form"), "/filed"), visit.form
    boxes = [
        (field.removeprefix("box_"), value)
        for field, value in typed.items()
        if field.startswith("box_") and value.strip()
    ]
    spare = (
        (typed.get(f"other_{n}", ""), typed.get(f"figure_{n}", ""))
        for n in range(1, _SPARE_ROWS + 1)
    )
    boxes += [(box, value) for box, value in spare if (box + value).strip()]
    try:
        recorded = visit.inbox.record_filed(
            name, frame.tax_id, boxes, why=typed.get("why", ""), **frame.when.query
        )
    except FacturasError as error:
        return visit.refuse(error, filed)
    own = link(f"{frame.base}/form/{name}", **frame.when.query)
    return frame.done("filed_recorded", recorded, frame.back or own)


SCREENS: Screens = [
    ("GET", "/client/{tax_id}/form/{form}", draft),
    ("GET", "/client/{tax_id}/form/{form}/state", state),
    ("GET", "/client/{tax_id}/form/{form}/filed", filed),
    ("POST", "/client/{tax_id}/form/{form}/filed", record_filed),
]
