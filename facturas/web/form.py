"""The review form: a document as its fields are typed in Spain, and what she changed in them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from facturas.domain.errors import FieldError, UsageError
from facturas.domain.money import parse_amount, parse_percent, rate_text
from facturas.domain.periods import parse_day
from facturas.inbox.results.settling import ToSettle
from facturas.inbox.settling import DecisionRequest
from facturas.inbox.vocabulary import SETTINGS, Reach
from facturas.inbox.wording import Wording
from facturas.web.pages import spanish_day

_TEXTS = (
    "invoice_number",
    "issuer_tax_id",
    "issuer_name",
    "recipient_tax_id",
    "recipient_name",
    "recipient_country",
    "currency",
    "tax_system",
)
_DATES = ("issue_date", "operation_date")
_AMOUNTS = ("irpf_amount", "other_amount", "total")
_CORRECTS = ("corrects_number", "corrects_method", "original_base", "original_vat")
_DATE_SETTINGS = [name for name, setting in SETTINGS.items() if setting.typed_as == "date"]
_CELLS = ("base", "vat", "surcharge")
_OPTIONS = {True: "yes", False: "no"}
_REACHES: dict[str, Reach] = {"supplier": "supplier", "client": "client"}
MOST_ROWS = 8


def _amount(euros: float | None) -> str:
    return Wording("es").amount(euros) if euros else ""


def _rate(value: float | None) -> str:
    return "" if value is None else f"{value:g}".replace(".", ",")


_AS_TYPED: dict[str, Callable[[Any], str]] = {
    "percent": _rate,
    "date": spanish_day,
    "text": lambda text: text or "",
    "number": lambda number: (number or "").replace(".", ","),
    "option": lambda option: _OPTIONS.get(option) or option or "",
}


def values_of(document: ToSettle) -> dict[str, str]:
    view = document.view
    category = "" if document.category_proposed else document.category
    invoice, choices = view.extraction.invoice, view.choices | {"category": category}
    values = dict.fromkeys((*_TEXTS, *_DATES, *_AMOUNTS, *_CORRECTS, "why", "reach"), "")
    values |= {
        "type": view.extraction.document_type,
        "currency": "EUR",
        "tax_system": "IVA",
        "corrects_method": "difference",
    }
    values |= {
        name: _AS_TYPED[setting.typed_as](choices.get(name)) for name, setting in SETTINGS.items()
    }
    values |= {f"{cell}.{n}": "" for cell in ("rate", *_CELLS) for n in range(MOST_ROWS)}
    if not invoice:
        return values | {
            "type": "invoice" if view.extraction.status == "unreadable" else values["type"]
        }
    values |= {name: getattr(invoice, name) or "" for name in _TEXTS}
    values |= {name: spanish_day(getattr(invoice, name)) for name in _DATES}
    values |= {name: _amount(getattr(invoice, name)) for name in _AMOUNTS}
    for n, row in enumerate(invoice.vat[:MOST_ROWS]):
        values |= {
            f"rate.{n}": _rate(row.rate),
            f"base.{n}": _amount(row.base),
            f"vat.{n}": _amount(row.amount),
            f"surcharge.{n}": _amount(row.surcharge),
        }
    if corrects := invoice.corrects:
        values |= {"corrects_number": corrects.number or "", "corrects_method": corrects.method}
        values |= {
            "original_base": _amount(corrects.base_amount),
            "original_vat": _amount(corrects.vat_amount),
        }
    return values


def option_as_typed(name: str, value: str) -> str:
    """One of the values that the reader found for a field."""
    if name in _DATES:
        return spanish_day(value)
    return _amount(float(value)) if name in _AMOUNTS else value


def _differs(name: str, typed: str, shown: str) -> bool:
    """1210 is no change from 1.210,00."""
    with suppress(UsageError):
        if name in (*_DATES, *_DATE_SETTINGS):
            return parse_day(typed) != parse_day(shown)
        if name in _AMOUNTS or name.startswith((*_CELLS, "original_")):
            return parse_amount(typed or "0") != parse_amount(shown or "0")
    return typed != shown


def as_shown(form: Mapping[str, str], current: Mapping[str, str]) -> dict[str, str]:
    """The values when the form was drawn, so that what others decided since is not taken for an edit."""
    return {name: form.get(f"was.{name}", value) for name, value in current.items()}


def request_from(form: Mapping[str, str], document: ToSettle) -> DecisionRequest:
    """Enter sends `confirm`. It saves, or with nothing changed accepts a mere doubt."""
    request = changes_in(form, values_of(document))
    if request.reach != "document" and not request.settings and document.category_proposed:
        return replace(request, settings={"category": document.category})
    is_untouched = not request.fields and not request.settings and request.reach == "document"
    if form.get("action") == "confirm" and is_untouched and document.doubts.may_confirm:
        return replace(request, accept=True)
    return request


def changes_in(form: Mapping[str, str], current: Mapping[str, str]) -> DecisionRequest:
    shown = as_shown(form, current)
    typed = {name: form.get(name, value).strip() for name, value in shown.items()}
    changed = {name: value for name, value in typed.items() if _differs(name, value, shown[name])}
    fields = {
        name: value
        for name, value in changed.items()
        if name in ("type", *_TEXTS, *_DATES, *_AMOUNTS, *_CORRECTS)
    }
    if any("." in name for name in changed):
        fields |= _rate_rows(typed, shown)
    settings = {
        name: changed[name] or SETTINGS[name].neutral for name in SETTINGS if name in changed
    }
    for name in (name for name, value in settings.items() if not value):
        raise FieldError(name, UsageError("undo the decision that set it.", "bad_use_undo"))
    action = form.get("action")
    if typed["reach"]:
        settings = {
            name: typed[name]
            for name, setting in SETTINGS.items()
            if setting.may_be_default and typed[name]
        } | settings
    return DecisionRequest(
        fields,
        settings,
        action == "accept",
        action == "exclude",
        _REACHES.get(typed["reach"], "document"),
        typed["why"],
        once=bool(form.get("once")),
    )


def _untouched_rows_of_one_rate(typed: Mapping[str, str], shown: Mapping[str, str]) -> set[int]:
    """An e-invoice may have two rows at 0 %, for two reasons. A correction would make them one."""
    by_rate: dict[str, list[int]] = {}
    for n in range(MOST_ROWS):
        by_rate.setdefault(shown[f"rate.{n}"], []).append(n)
    kept = set()
    for rate, rows in by_rate.items():
        names = [f"{cell}.{n}" for n in rows for cell in ("rate", *_CELLS)]
        if rate and len(rows) > 1 and not any(_differs(x, typed[x], shown[x]) for x in names):
            kept.update(rows)
    return kept


def _rate_rows(typed: Mapping[str, str], shown: Mapping[str, str]) -> dict[str, str]:
    """The whole table: a rate that is no longer in it goes to zero."""
    kept = _untouched_rows_of_one_rate(typed, shown)
    rows = [n for n in range(MOST_ROWS) if n not in kept]
    before = [rate_text(parse_percent(shown[f"rate.{n}"])) for n in rows if shown[f"rate.{n}"]]
    taken = {rate_text(parse_percent(shown[f"rate.{n}"])) for n in kept}
    fields: dict[str, str] = {}
    for n in rows:
        if not any(typed[f"{cell}.{n}"] for cell in _CELLS):
            continue
        name = f"rate.{n}"
        try:
            rate = rate_text(parse_percent(typed[name]))
            if f"base_{rate}" in fields or rate in taken:
                raise UsageError("each rate takes one row.", "bad_several_rates")
            for cell in _CELLS:
                parse_amount(typed[name := f"{cell}.{n}"] or "0")
                fields[f"{cell}_{rate}"] = typed[name] or "0"
        except UsageError as error:
            raise FieldError(name, error) from error
    return {f"{cell}_{rate}": "0" for rate in before for cell in _CELLS} | fields
