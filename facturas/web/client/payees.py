"""What the returns ask beyond the invoices: payees' details, rented premises and pay."""

from collections.abc import Mapping, Sequence
from typing import Any

from starlette.responses import Response

from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.domain.periods import filing_periods
from facturas.inbox.client import returns, stated
from facturas.web.client.frame import Frame
from facturas.web.pages import Screens, Visit
from facturas.web.when import When

_OF_PAYEE = ("name", "province", "key", "birth_year", "family", "spouse", "contract", "disability")
_OF_PREMISES = (
    *("street_type", "street", "number", "floor", "door"),
    *("municipality", "municipality_code", "postcode", "share"),
)
_OF_PAY = ("withheld", "social_security", "employee", "people")


def _values(visit: Visit, known: Mapping[str, Any] | None, *asked: str) -> dict[str, str]:
    """What she typed, else what is known, else what the address gives."""
    amount = visit.wording.amount
    return (
        {name: visit.query(name) or "" for name in asked}
        | {
            name: amount(value) if isinstance(value, float) else str(value)
            for name, value in (known or {}).items()
            if value is not None
        }
        | {**visit.form}
    )


def _given(visit: Visit, names: Sequence[str]) -> dict[str, Any]:
    return {name: visit.form.get(name, "").strip() or None for name in names}


def _page(frame: Frame, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    page = frame.lists().pick("stated", enumerate(rows), lambda pair: pair[:1], (-1,))
    return [row for _, row in page]


def payees(visit: Visit) -> Response:
    frame = Frame(visit, "payees", ("year",))
    known = frame.desk.ask_journal(stated.payees_of)
    return frame.render(
        "payees",
        rows=_page(frame, [{"party": party, **each} for party, each in known.items()]),
        values=_values(visit, known.get(visit.query("party") or ""), "party"),
        keys=stated.KEYS,
    )


def save_payee(visit: Visit) -> Response:
    frame, given = Frame(visit, "payees", ("year",)), _given(visit, _OF_PAYEE)
    try:
        if not any(given.values()):
            raise UsageError("Fill in at least one of its details.")
        recorded = visit.inbox.set_payee(visit.form.get("party", ""), frame.tax_id, **given)
    except FacturasError as error:
        return visit.refuse(error, payees)
    return frame.done("saved", recorded)


def premises(visit: Visit) -> Response:
    frame = Frame(visit, "premises", ("year",))
    known, reference = frame.desk.ask_journal(stated.premises_of), visit.query("reference")
    own = [
        each
        for each in known
        if each["party"] == visit.query("party") and reference in (each["reference"], None)
    ]
    values = _values(visit, own[0] if len(own) == 1 else None, "party", "reference")
    return frame.render("premises", rows=_page(frame, known), values=values)


def save_premises(visit: Visit) -> Response:
    frame, form = Frame(visit, "premises", ("year",)), visit.form
    reference = "none" if form.get("no_reference") else form.get("reference", "")
    try:
        recorded = visit.inbox.set_premises(
            form.get("party", ""), frame.tax_id, reference, **_given(visit, _OF_PREMISES)
        )
    except FacturasError as error:
        return visit.refuse(error, premises)
    return frame.done("saved", recorded)


def payroll(visit: Visit) -> Response:
    frame = Frame(visit, "payroll", ("year",))
    year, asked = frame.when.year, (visit.query("period"), visit.query("employee") or "")
    known = frame.desk.ask_journal(stated.pay_of, year)
    own = next((pay for pay in known if (pay["period"], pay["employee"]) == asked), None)
    values = _values(
        visit, own and own | {"people": None} if asked[1] else own, "period", "employee"
    )
    monthly = returns.is_by_month(frame.profile, "111")
    periods = [*filing_periods(year, monthly), *filing_periods(year, not monthly)]
    return frame.render(
        "payroll",
        rows=_page(frame, known),
        values=values | {"period": values["period"] or frame.quarter},
        periods=[*(str(When(period)) for period in periods), str(year)],
    )


def save_pay(visit: Visit) -> Response:
    frame, given = Frame(visit, "payroll", ("year",)), _given(visit, _OF_PAY)
    try:
        if not (gross := visit.form.get("gross", "").strip()):
            raise FieldError(
                "gross", UsageError("Give the gross pay. It is 0 if nothing was paid.")
            )
        when = When.named(visit.form.get("period", ""))
        recorded = visit.inbox.record_payroll(frame.tax_id, gross, **given, **when.query)
    except FacturasError as error:
        return visit.refuse(error, payroll)
    return frame.done("saved", recorded)


SCREENS: Screens = [
    ("GET", "/client/{tax_id}/payees", payees),
    ("POST", "/client/{tax_id}/payees", save_payee),
    ("GET", "/client/{tax_id}/premises", premises),
    ("POST", "/client/{tax_id}/premises", save_premises),
    ("GET", "/client/{tax_id}/payroll", payroll),
    ("POST", "/client/{tax_id}/payroll", save_pay),
]
