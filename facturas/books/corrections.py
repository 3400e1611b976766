"""Fields as a bookkeeper types them, and a reading with them put in."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, get_args

from facturas.domain import rates, taxid
from facturas.domain.checks import expected_total, run_checks
from facturas.domain.errors import FieldError, Sentence, UsageError
from facturas.domain.findings import failed
from facturas.domain.invoice import (
    INVOICE_TYPES,
    Corrects,
    DocumentType,
    Invoice,
    Reading,
    TaxSystem,
    VatLine,
)
from facturas.domain.money import parse_amount, parse_percent, percent_of, rate_text
from facturas.domain.periods import LIKELY_YEARS, parse_day

Value = str | int | None
_PER_RATE = re.compile(r"(base|vat|surcharge)_(\d{1,2}(?:[.,]\d{1,2})?)")
_LONGEST_TEXT = 200
_YEAR = timedelta(days=366)


def _text(typed: str) -> str:
    if len(typed) > _LONGEST_TEXT or not typed.isprintable():
        raise UsageError(
            "Write one line of at most {longest_text} characters.",
            "bad_text",
            longest_text=_LONGEST_TEXT,
        )
    return typed


def _day(typed: str) -> str:
    return str(parse_day(typed))


def _tax_id(typed: str) -> str:
    normalized = taxid.normalize(typed)
    valid = taxid.is_valid(normalized)
    if valid is False or not re.fullmatch(r"(?=.*\d)[A-Z0-9]{6,30}", normalized):
        control = taxid.check_spanish(normalized).control
        hint = (
            Sentence(" Its control character should be {control}.", control=control)
            if control
            else ""
        )
        raise UsageError(
            "{typed!r} is not a valid tax id.{hint}", "bad_tax_id", typed=typed, hint=hint
        )
    return normalized


def _currency(typed: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", typed):
        raise UsageError(
            "{typed!r} is not a currency. Write its code, such as EUR.", "bad_currency", typed=typed
        )
    return typed.upper()


def _country(typed: str) -> str:
    if not re.fullmatch("[A-Za-z]{2}", typed):
        raise UsageError(
            "{typed!r} is not a country. Write its code, such as US; IC for the Canaries, or EA"
            " for Ceuta and Melilla.",
            "bad_country",
            typed=typed,
        )
    return typed.upper().replace("EL", "GR")


def one_of(*choices: str) -> Callable[[str], str]:
    def choose(typed: str) -> str:
        for choice in choices:
            if choice.lower() == typed.lower():
                return choice
        raise UsageError(
            "{typed!r} is not one of: {choices}.",
            "bad_choice",
            typed=typed,
            choices=", ".join(choices),
        )

    return choose


def _iva_rate(typed: str) -> int:
    if (rate := parse_percent(typed)) not in rates.ever("IVA"):
        raise UsageError(
            "{typed!r} is not an IVA rate. Write 21, 10, 4 or 0.", "bad_rate", typed=typed
        )
    return rate


# For each field, its parser and the reader's doubts that are dropped once it is typed in.
FIELDS: dict[str, tuple[Callable[[str], Value], tuple[str, ...]]] = {
    "type": (one_of(*get_args(DocumentType)), ("document_type",)),
    "invoice_number": (_text, ("invoice_number",)),
    "issue_date": (_day, ("issue_date",)),
    "operation_date": (_day, ("operation_date",)),
    "issuer_tax_id": (_tax_id, ("parties",)),
    "issuer_name": (_text, ()),
    "recipient_tax_id": (_tax_id, ("parties",)),
    "recipient_name": (_text, ()),
    "recipient_country": (_country, ()),
    "currency": (_currency, ("currency",)),
    "tax_system": (one_of(*get_args(TaxSystem)), ("tax_system",)),
    "base_amount": (parse_amount, ("amounts",)),
    "vat_rate": (parse_percent, ("amounts",)),
    "vat_total": (parse_amount, ("amounts",)),
    "surcharge_amount": (parse_amount, ("amounts",)),
    "irpf_rate": (parse_percent, ()),
    "irpf_amount": (parse_amount, ("amounts",)),
    "other_amount": (parse_amount, ()),
    "total": (parse_amount, ("total", "sign")),
    "corrects_number": (_text, ()),
    "corrects_method": (one_of("difference", "substitution"), ("sign",)),
    "original_base": (parse_amount, ()),
    "original_vat": (parse_amount, ()),
    "self_assessed_rate": (_iva_rate, ()),
}
_REQUIRED = ("type", "currency", "tax_system", "issue_date", "total", "corrects_method")
_ONE_RATE = ("base_amount", "vat_rate", "vat_total", "surcharge_amount")
_RENAMED = {"invoice_number": "number", "irpf_amount": "irpf", "other_amount": "other"}
_OF_THE_ORIGINAL = {
    "corrects_number": "number",
    "corrects_method": "method",
    "original_base": "base",
    "original_vat": "vat",
}


def parse_fields(typed: Mapping[str, str]) -> dict[str, Value]:
    """An empty value clears its field."""
    parsed: dict[str, Value] = {}
    for name, text in typed.items():
        try:
            if found := _PER_RATE.fullmatch(name):
                rate = rate_text(parse_percent(found[2]))
                parsed[f"{found[1]}_{rate}"] = parse_amount(text.strip() or "0")
            elif name not in FIELDS:
                known = ", ".join([*FIELDS, "base_21", "vat_21", "surcharge_21"])
                raise UsageError(
                    "there is no such field. Use one of: {known} (or another rate).",
                    "bad_field",
                    known=known,
                )
            elif text.strip():
                parsed[name] = FIELDS[name][0](text.strip())
            elif name in _REQUIRED:
                raise UsageError("it cannot be empty.", "bad_empty")
            else:
                parsed[name] = None
        except UsageError as error:
            raise FieldError(name, error) from error
    return parsed


def check_fits(reading: Reading, values: Mapping[str, Value]) -> None:
    whole = next((name for name in _ONE_RATE if name in values), None)
    if whole and reading.invoice and len(reading.invoice.vat) > 1:
        hint = Sentence(
            "this invoice has several rates. Set each one, as in base_21=100 and vat_21=21."
        )
        raise FieldError(whole, UsageError(hint, "bad_several_rates"))


def check_dates(
    received: str | None, paid: str | None, accepted: Invoice | None, today: date
) -> None:
    """Refuses the absurd dates that no check would doubt: settings, and those of an accepted invoice."""
    days = {"received": received, "paid": paid}
    if accepted:
        days["issue_date"] = str(accepted.issue_date or "")
        days["operation_date"] = str(accepted.operation_date or "")
    for name, day in days.items():
        if day and int(day[:4]) > LIKELY_YEARS[-1] and day > str(today + _YEAR):
            cause = UsageError(
                "{day} is years ahead. Check its year.", "bad_future", day=date.fromisoformat(day)
            )
            raise FieldError(name, cause)


def corrected(reading: Reading, values: Mapping[str, Any]) -> Reading:
    """The reading with the typed values put in, and checked again."""
    if not values:
        return reading
    invoice = _with_fields(reading.invoice or Invoice(), values)
    lines = _with_lines(invoice.vat, values)
    settled = {doubt for name in values if name in FIELDS for doubt in FIELDS[name][1]}
    if lines != invoice.vat or "amounts" in settled:
        settled.add("amounts")
        kept = tuple(name for name in invoice.derived if name == "total")
        invoice = replace(invoice, vat=lines, stated_vat_total=None, derived=kept)
    if invoice.irpf and invoice.irpf_rate is None:
        invoice = replace(invoice, irpf_rate=_rate_that_fits(invoice.base, invoice.irpf, "IRPF"))
    if "customs" in invoice.legends and "total" not in values:
        invoice = _with_customs_total(invoice, reading.type)
    kind = values.get("type", reading.type)
    typed_in = reading.problem is not None or "customs" in invoice.legends
    if "type" not in values and typed_in:
        kind = "invoice"
    if "type" not in values and kind in INVOICE_TYPES and (invoice.total or 0) < 0:
        kind = "credit_note"
    # The QR code is not compared again, so its failure stays until someone accepts the document.
    against = tuple(c for c in reading.checks if c.id == "qr_code" and not c.passed)
    doubts = tuple(doubt for doubt in reading.doubts if doubt.id not in settled)
    retyped = kind == "credit_note" != reading.type
    if retyped and (invoice.total or 0) > 0 and "corrects_method" not in values:
        doubts += (failed("sign", "sign_unclear"),)
    return replace(
        reading,
        type=kind,
        invoice=invoice,
        origin="typed" if reading.problem else reading.origin,
        problem=None,
        doubts=doubts,
        checks=against + run_checks(invoice, kind),
    )


def _with_customs_total(invoice: Invoice, kind: DocumentType) -> Invoice:
    """A customs document has no total of its own. One that was typed in earlier stays."""
    if kind in INVOICE_TYPES and invoice.total is not None and "total" not in invoice.derived:
        return invoice
    derived = (*(name for name in invoice.derived if name != "total"), "total")
    return replace(invoice, total=expected_total(invoice), derived=derived)


def _with_fields(invoice: Invoice, values: Mapping[str, Any]) -> Invoice:
    changes: dict[str, Any] = {}
    for name, value in values.items():
        if name.endswith("_date"):
            changes[name] = value and date.fromisoformat(value)
        elif name in ("irpf_amount", "other_amount"):
            changes[_RENAMED[name]] = value or 0
        elif _RENAMED.get(name, name) in Invoice.__slots__:
            changes[_RENAMED.get(name, name)] = value
    if "irpf_amount" in values:
        changes = {"irpf_rate": None, "irpf_base": None} | changes
    if "total" in values:
        changes["derived"] = tuple(name for name in invoice.derived if name != "total")
    if original := {
        field: values[name] for name, field in _OF_THE_ORIGINAL.items() if name in values
    }:
        changes["corrects"] = replace(invoice.corrects or Corrects(None, "difference"), **original)
    return replace(invoice, **changes)


def _with_lines(printed: tuple[VatLine, ...], values: Mapping[str, Any]) -> tuple[VatLine, ...]:
    if any(name in values for name in _ONE_RATE):
        printed = (_one_line(printed[0] if printed else VatLine(None, None, 0), values),)
    per_rate = [
        (found, value) for name, value in values.items() if (found := _PER_RATE.fullmatch(name))
    ]
    if not per_rate:
        return printed
    lines = [line for line in printed if line.rate is not None]
    for found, value in per_rate:
        rate = parse_percent(found[2])
        field = "amount" if found[1] == "vat" else found[1]
        # A typed amount is the whole rate's, so the lines of that rate become one.
        same = [line for line in lines if line.rate == rate]
        line = same[0] if len(same) == 1 else VatLine(rate, sum(x.base or 0 for x in same), 0)
        lines = [x for x in lines if x.rate != rate] + [replace(line, **{field: value})]
    kept = (_with_surcharge_rate(line) for line in lines if line.base or line.amount)
    return tuple(sorted(kept, key=lambda line: -(line.rate or 0)))


def _one_line(line: VatLine, values: Mapping[str, Any]) -> VatLine:
    base = values.get("base_amount", line.base)
    amount = values.get("vat_total", line.amount) or 0
    rate = values.get("vat_rate")
    if rate is None:
        fits = line.rate is not None and abs(percent_of(base or 0, line.rate) - amount) <= 1
        found = line.rate if fits else _rate_that_fits(base, amount, "IVA")
        rate = line.rate if found is None else found
    elif "vat_total" not in values and not line.amount:
        amount = percent_of(base or 0, rate)
    surcharge = values.get("surcharge_amount", line.surcharge) or 0
    return _with_surcharge_rate(VatLine(rate, base, amount, 0, surcharge))


def _rate_that_fits(base: int | None, amount: int, tax: str) -> int | None:
    fitting = (r for r in sorted(rates.ever(tax)) if abs(percent_of(base or 0, r) - amount) <= 1)
    return next(fitting, None)


def _with_surcharge_rate(line: VatLine) -> VatLine:
    choices = rates.surcharges(line.rate or 0) if line.surcharge else ()
    nearest = min(
        choices, key=lambda r: abs(percent_of(line.base or 0, r) - line.surcharge), default=0
    )
    return replace(line, surcharge_rate=nearest)
