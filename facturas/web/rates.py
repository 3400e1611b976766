"""The ECB's rates at hand, and uploading a newer file of them."""

from starlette.responses import Response

from facturas.domain.errors import FacturasError
from facturas.web import trail
from facturas.web.pages import Screens, Visit, see


def show(visit: Visit) -> Response:
    last_day = trail.settling(visit).last_day_of_rates()
    return visit.render("rates", last_day=str(last_day), back=trail.back_of(visit))


def upload(visit: Visit) -> Response:
    try:
        with visit.upload("file") as path:
            last_day = trail.settling(visit).add_rates(path)
    except FacturasError as error:
        return visit.refuse(error, show)
    return see("/rates", back=visit.query("back"), added=last_day)


SCREENS: Screens = [("GET", "/rates", show), ("POST", "/rates", upload)]
