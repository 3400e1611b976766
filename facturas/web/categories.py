"""The office's categories, and adding or changing one."""

from starlette.responses import Response

from facturas.domain.errors import FacturasError
from facturas.inbox.results.settling import Outcome
from facturas.inbox.wording import catalogue
from facturas.web import trail
from facturas.web.pages import Screens, Visit, see


def show(visit: Visit) -> Response:
    categories = visit.inbox.categories().categories
    values = {}
    if asked := next((each for each in categories if each.name == visit.query("name")), None):
        values = {"name": asked.label, "account": asked.account, "code": asked.code}
        values["asset_account"] = asked.asset_account or ""
    return visit.render(
        "categories",
        categories=categories,
        codes=list(dict.fromkeys([*catalogue()["concept"], *(each.code for each in categories)])),
        values=visit.form or values,
        report=trail.report_of(visit),
    )


def add(visit: Visit) -> Response:
    """The label of one that exists changes that one."""
    name, account, code, asset = (
        visit.form.get(field, "").strip() for field in ("name", "account", "code", "asset_account")
    )
    names = {each.label.casefold(): each.name for each in visit.inbox.categories().categories}
    try:
        recorded = visit.inbox.add_category(
            names.get(name.casefold(), name), account, code or None, asset_account=asset or None
        )
    except FacturasError as error:
        return visit.refuse(error, show)
    return see("/categories", moved=trail.remember(visit, Outcome([recorded])))


SCREENS: Screens = [("GET", "/categories", show), ("POST", "/categories", add)]
