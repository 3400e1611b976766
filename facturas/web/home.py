"""The home screen."""

from starlette.responses import PlainTextResponse, Response

from facturas.domain.errors import FieldError
from facturas.domain.periods import Quarter
from facturas.web.pages import Screens, Visit, see


def overview(visit: Visit, errors: dict[str, str] | None = None) -> Response:
    revision = visit.review.revision()
    result = visit.inbox.clients_overview(visit.query("quarter"), 25, visit.query("cursor"))
    return visit.render(
        "overview",
        400 if errors else 200,
        result=result,
        status=visit.inbox.index_status(limit=1),
        revision=revision,
        errors=errors or {},
        typed=visit.form,
        quarter=result.quarter,
        earlier=str(Quarter.parse(result.quarter).plus(-1)),
        later=str(Quarter.parse(result.quarter).plus(1)),
    )


def add_client(visit: Visit) -> Response:
    form = {
        name: visit.form.get(name, "").strip() for name in ("tax_id", "name", "folder", "activity")
    }
    try:
        visit.inbox.add_client(
            form["tax_id"], form["name"], filter(None, [form["folder"]]), form["activity"]
        )
    except FieldError as error:
        return overview(visit, {error.field: visit.wording.say("error", error.says)})
    return see("/", quarter=visit.query("quarter"))


def pulse(visit: Visit) -> Response:
    return PlainTextResponse(visit.revision)


SCREENS: Screens = [
    ("GET", "/", overview),
    ("POST", "/clients", add_client),
    ("GET", "/pulse", pulse),
]
