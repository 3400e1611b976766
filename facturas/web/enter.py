"""Entries with no file."""

from starlette.responses import Response

from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.inbox.results.settling import Outcome
from facturas.web import trail
from facturas.web.pages import Screens, Visit, see

_RATES = ("21", "10", "4", "0")
_BY_RATE = [f"{cell}_{rate}" for rate in _RATES for cell in ("base", "vat", "surcharge")]
_OF_AN_INVOICE = [
    *("document_type", "invoice_number", "issue_date", "operation_date", *_BY_RATE, "irpf_rate"),
    *("other_amount", "total", "corrects_number", "currency", "tax_system", "category"),
]
_OF_A_COST = ["issue_date", "total", "issuer_tax_id", "issuer_name"]
# For each kind of entry, the fields of its form.
FORMS = {
    "takings": ["issue_date", *(f"total_{rate}" for rate in _RATES)],
    "sale": [*_OF_AN_INVOICE, "recipient_tax_id", "recipient_name", "recipient_country"],
    "purchase": [*_OF_AN_INVOICE, "issuer_tax_id", "issuer_name"],
    "payroll": [
        *("issue_date", "base_amount", "irpf_amount", "employees"),
        *("recipient_tax_id", "recipient_name", "total"),
    ],
    "social_security": ["issue_date", "total"],
    "depreciation": ["issue_date", "total"],
    "expense": [*_OF_A_COST, "category"],
}
_OWN_SIDE = {"sale": "issuer_tax_id", "purchase": "recipient_tax_id"}
_FIRST_AMOUNT = {"takings": "total_21", "sale": "base_21", "purchase": "base_21"}


def _kind(visit: Visit) -> str:
    return kind if (kind := visit.query("type") or "") in FORMS else "takings"


def show(visit: Visit) -> Response:
    settling, report = trail.settling(visit), trail.report_of(visit)
    made = report and settling.exists(report.document) and settling.document(report.document)
    return visit.render(
        "enter",
        kind=_kind(visit),
        kinds=list(FORMS),
        rates=_RATES,
        values={"client": visit.query("client") or "", **visit.form},
        clients=settling.client_names(),
        categories=visit.inbox.categories().categories,
        report=report,
        made=made,
    )


def _fields(visit: Visit, kind: str, client: str) -> dict[str, str]:
    fields = {name: text for name in FORMS[kind] if (text := visit.form.get(name, "").strip())}
    if first := _FIRST_AMOUNT.get(kind):
        cell = first.partition("_")[0]
        if not any(f"{cell}_{rate}" in fields for rate in _RATES):
            raise FieldError(first, UsageError("Give the amount at one of the rates."))
    if own := _OWN_SIDE.get(kind):
        return {"type": fields.pop("document_type", "invoice"), **fields, own: client}
    return {**fields, "type": kind}


def enter(visit: Visit) -> Response:
    kind, client = _kind(visit), visit.form.get("client", "")
    try:
        if not client:
            raise FieldError("client", UsageError("Choose the client."))
        recorded = visit.inbox.enter(
            client, _fields(visit, kind, client), why=visit.form.get("why", "")
        )
    except FacturasError as error:
        return visit.refuse(error, show)
    return see("/enter", client=client, type=kind, moved=trail.remember(visit, Outcome([recorded])))


SCREENS: Screens = [("GET", "/enter", show), ("POST", "/enter", enter)]
