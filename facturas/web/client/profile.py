"""A client's name, folders and tax profile."""

from collections.abc import Mapping
from typing import Literal, get_args

from starlette.responses import Response

from facturas.domain import taxid
from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.inbox.client import registration
from facturas.inbox.results.profiles import ClientProfile, IncomeTax, Scheme
from facturas.inbox.wording import Wording
from facturas.web.client.frame import Frame
from facturas.web.pages import Screens, Visit, see
from facturas.web.when import When

# A setting is typed in, ticked, or one of some options, of which the empty one takes it back.
Control = Literal["text", "amount", "tick"] | tuple[str, ...]
_GROUPS: dict[str, dict[str, Control]] = {
    "iva": {
        "scheme": ("", *get_args(Scheme)),
        "monthly": ("no", "yes"),
        **dict.fromkeys(("prorrata", "final_prorrata", "since"), "text"),
        "opening_credit": "amount",
        "credit_from": "text",
        **dict.fromkeys(("refund", "cash_basis", "redeme", "sii", "exempt_from_390"), "tick"),
    },
    "income_tax": {
        "income_tax": ("", *get_args(IncomeTax)),
        "previous_income": "amount",
        "previous_withheld": "text",
        "ceuta_melilla": ("", "no", "yes"),
        **dict.fromkeys(("first_year", "social_security", "home_loan", "letting_business"), "tick"),
    },
    "filing": {
        **dict.fromkeys(("surnames", "given_name", "contact", "phone", "email", "iban"), "text"),
        "direct_debit": "tick",
    },
    "accounting": dict.fromkeys(("company_code", "account_digits"), "text"),
}
_CONTROLS = {name: control for group in _GROUPS.values() for name, control in group.items()}
_OF_A_PERSON = {*_GROUPS["income_tax"], "surnames", "given_name"}


def show(visit: Visit) -> Response:
    frame = Frame(visit, "profile", ("year",))
    profile, client = visit.inbox.client_profile(frame.tax_id, frame.when.year), frame.client
    stored = {name: _as_typed(profile, name, visit.wording) for name in _CONTROLS}
    own = {"name": client.name, "activity": client.activity or ""} if client else {}
    hidden = set() if taxid.is_person(frame.tax_id) else _OF_A_PERSON
    return frame.render(
        "profile",
        groups={
            title: shown
            for title, group in _GROUPS.items()
            if (shown := {name: each for name, each in group.items() if name not in hidden})
        },
        stored=stored,
        values=stored | own | {**visit.form} | _settings_in(visit.form),
        absent=frame.desk.ask(registration.absent_folders),
    )


def _as_typed(profile: ClientProfile, name: str, wording: Wording) -> str:
    value, control = getattr(profile, name), _CONTROLS[name]
    if value is None or (
        isinstance(control, tuple) and "" in control and name not in profile.stated
    ):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        text = wording.amount(value)
        return text if control == "amount" else text.rstrip("0").rstrip(".,")
    if name == "credit_from":
        return "; ".join(f"{period}={wording.amount(euros)}" for period, euros in value.items())
    if name == "since":
        month = When.named(value[:7])
        quarter = month.as_a("quarter")
        return str(quarter if quarter.period.first == month.period.first else month)
    return str(value)


def _settings_in(form: Mapping[str, str]) -> dict[str, str]:
    """A box that is not ticked is not sent, so `was_NAME` tells that the form had it."""
    return {
        name: form.get(name, "no" if control == "tick" else "").strip()
        for name, control in _CONTROLS.items()
        if name in form or f"was_{name}" in form
    }


def save(visit: Visit) -> Response:
    """Only what she changed, so that a form left open takes back nothing newer."""
    frame, form = Frame(visit, "profile", ("year",)), visit.form
    changed = {n: v for n, v in _settings_in(form).items() if v != form.get(f"was_{n}", "")}
    try:
        if not changed:
            raise UsageError("No setting was changed.")
        recorded = visit.inbox.set_profile(
            frame.tax_id,
            frame.when.year,
            clear=[name for name, value in changed.items() if not value],
            why=form.get("why", ""),
            who=None,
            **{name: value for name, value in changed.items() if value},
        )
    except FacturasError as error:
        return visit.refuse(error, show)
    return frame.done("profile_saved", recorded)


def change(visit: Visit) -> Response:
    frame, form = Frame(visit, "profile", ("year",)), visit.form
    name, activity = form.get("name", ""), form.get("activity", "").strip()
    try:
        match action := form.get("action"):
            case "describe" if frame.client:
                registration.describe(frame.desk, name, activity)
            case "describe":
                visit.inbox.add_client(frame.tax_id, name, (), activity)
            case "add_folder":
                if not (folder := visit.path("folder")):
                    raise FieldError("folder", UsageError("Give the folder's path."))
                visit.inbox.add_client(frame.tax_id, None, [folder])
            case "free_folder":
                registration.free_folder(frame.desk, form.get("freed", ""))
            case "remove":
                visit.inbox.remove_client(frame.tax_id)
                return see("/")
            case _:
                raise UsageError("Choose what to do.")
    except FacturasError as error:
        return visit.refuse(error, show)
    return frame.done(f"done_{action}")


SCREENS: Screens = [
    ("GET", "/client/{tax_id}/profile", show),
    ("POST", "/client/{tax_id}/profile", save),
    ("POST", "/client/{tax_id}/registration", change),
]
