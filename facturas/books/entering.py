"""From what was typed for an entry with no file to its fact, and the reading that stands for it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from facturas.books.choices import SETTINGS, Choices
from facturas.books.corrections import FIELDS, corrected, one_of, parse_fields
from facturas.books.entered import COSTS, KIND, is_cost, is_entered, is_takings, owner_and_name
from facturas.books.facts import Fact
from facturas.domain.categories import Category
from facturas.domain.checks import expected_total
from facturas.domain.errors import FieldError, Sentence, UsageError
from facturas.domain.invoice import INVOICE_TYPES, Evidence, Invoice, Legend, Reading
from facturas.domain.money import as_typed, net_of, parse_percent, percent_of, plain, rate_text

_PAYROLL_FIELDS = (
    *("issue_date", "base_amount", "irpf_amount", "total", "recipient_tax_id", "recipient_name"),
    *("issuer_tax_id", "employees"),
)
_COST_FIELDS = ("issue_date", "total", "category", "issuer_tax_id", "issuer_name")
Fields = dict[str, Any]
Formulas = dict[str, str]  # for the fields that were not typed, how each was worked out


def _missing(field: str, message: str, **values: object) -> FieldError:
    return FieldError(field, UsageError(Sentence(message, **values), "bad_entry"))


def _invoice(taxpayer: str, fields: Fields) -> Formulas:
    """A purchase if it names a supplier, and otherwise a sale."""
    issuer, recipient = fields.get("issuer_tax_id"), fields.get("recipient_tax_id")
    bought = recipient == taxpayer or bool(issuer or fields.get("issuer_name"))
    own = "recipient_tax_id" if bought and issuer != taxpayer else "issuer_tax_id"
    if fields.setdefault(own, taxpayer) != taxpayer:
        raise _missing(
            own, "neither party is {taxpayer}. Give only the other party.", taxpayer=taxpayer
        )
    if own == "recipient_tax_id" and not (issuer or fields.get("issuer_name")):
        raise _missing("issuer_tax_id", "a purchase needs its supplier.")
    return _work_out_amounts(fields)


def _takings(taxpayer: str, fields: Fields) -> Formulas:
    if fields.setdefault("issuer_tax_id", taxpayer) != taxpayer or "recipient_tax_id" in fields:
        raise _missing("type", "takings name no other party. For an invoice, leave type out.")
    fields["type"] = "simplified_invoice"
    return _work_out_amounts(fields)


def _payroll(taxpayer: str, fields: Fields) -> Formulas:
    """One month's pay, of one employee or of several."""
    if odd := next((name for name in fields if name not in ("type", *_PAYROLL_FIELDS)), None):
        raise _missing(odd, "payroll has only {fields}.", fields=", ".join(_PAYROLL_FIELDS))
    if fields.setdefault("issuer_tax_id", taxpayer) != taxpayer:
        raise _missing("issuer_tax_id", "that is the employer. An employee is recipient_tax_id.")
    gross, withheld = fields.get("base_amount"), fields.get("irpf_amount")
    if gross is None or gross <= 0:
        raise _missing("base_amount", "give the gross pay.")
    if withheld is None or not 0 <= withheld < gross:
        raise _missing("irpf_amount", "give what was withheld, or 0. It is less than the gross.")
    if not 0 < fields.get("total", 1) <= gross - withheld:
        raise _missing("total", "the net pay is at most the gross less what was withheld.")
    if ("recipient_tax_id" in fields) == ("employees" in fields):
        raise _missing("employees", "say how many are paid, or give one's recipient_tax_id.")
    return {}


def _cost(taxpayer: str, fields: Fields) -> Formulas:
    """It has no IVA, and is for income tax alone. A total of 0 says that nothing was paid."""
    kind = fields["type"]
    base = fields.pop("base_amount", None)
    if base is not None and fields.setdefault("total", base) != base:
        raise _missing("base_amount", "it has no IVA, so give only its total.")
    if odd := next((name for name in fields if name not in ("type", *_COST_FIELDS)), None):
        raise _missing(
            odd, "type={kind} has only {fields}.", kind=kind, fields=", ".join(_COST_FIELDS)
        )
    if "total" not in fields:
        raise _missing("total", "an entry needs an amount.")
    _check_payee(taxpayer, fields)
    if not fields.setdefault("category", COSTS[kind]):
        raise _missing("category", "say what the expense is, such as category=interest.")
    fields["type"] = "other"
    return {}


def _check_payee(taxpayer: str, fields: Fields) -> None:
    if fields.get("issuer_tax_id") == taxpayer:
        raise _missing("issuer_tax_id", "that is who was paid. Leave it out if you do not know.")


# For each `type` that can be entered, what checks its fields and fills in the rest.
TYPES: dict[str, Callable[[str, Fields], Formulas]] = {
    **dict.fromkeys(INVOICE_TYPES, _invoice),
    "takings": _takings,
    "payroll": _payroll,
    **dict.fromkeys(COSTS, _cost),
}


def _work_out_amounts(fields: Fields) -> Formulas:
    """Fills in the amounts that follow from the typed ones. Those are left for the checks."""
    formulas: Formulas = {}

    def put(name: str, cents: int, formula: str) -> None:
        if name not in fields:
            fields[name], formulas[name] = cents, formula

    per_rate = [name for name in fields if re.fullmatch(r"(base|vat|total)_[\d.]+", name)]
    if per_rate and not fields.keys().isdisjoint(("base_amount", "vat_rate", "vat_total")):
        raise _missing(per_rate[0], "give the amounts either by rate, or for one vat_rate.")
    for text in dict.fromkeys(name.partition("_")[2] for name in per_rate):
        base, vat, rate = f"base_{text}", f"vat_{text}", parse_percent(text)
        if (gross := fields.pop(f"total_{text}", None)) is not None:
            if base in fields or vat in fields:
                raise _missing(
                    f"total_{text}",
                    "it includes the IVA. Leave out {base} and {vat}.",
                    base=base,
                    vat=vat,
                )
            put(base, net_of(gross, rate), f"total_{text} / (1 + rate)")
            put(vat, gross - fields[base], f"total_{text} - base")
        if base not in fields:
            raise _missing(base, "give the base of {vat}.", vat=vat)
        put(vat, percent_of(fields[base], rate), "base * rate")
    if not per_rate:
        _work_out_one_rate(fields, put)
    invoice = _read(fields).invoice or Invoice()
    if "irpf_rate" in fields and "irpf_amount" not in fields:
        put("irpf_amount", percent_of(invoice.base or 0, fields["irpf_rate"]), "base * rate")
        invoice = replace(invoice, irpf=fields["irpf_amount"])
    put("total", expected_total(invoice) or 0, "base + tax + surcharge + suplidos - withholding")
    if not fields["total"] and not invoice.base:
        raise _missing("total", "an entry needs an amount.")
    return formulas


def _work_out_one_rate(fields: Fields, put: Callable[[str, int, str], None]) -> None:
    rate, total = fields.get("vat_rate"), fields.get("total")
    extras = ("irpf_rate", "irpf_amount", "other_amount", "surcharge_amount")
    is_price = total is not None and fields.keys().isdisjoint(extras)  # base and IVA alone
    if "base_amount" not in fields:
        if total is None or not is_price:
            raise _missing("base_amount", "give it, or a total with IVA included and its vat_rate.")
        if "vat_total" in fields:
            put("base_amount", total - fields["vat_total"], "total - tax")
        elif rate is not None:
            put("base_amount", net_of(total, rate), "total / (1 + rate)")
            put("vat_total", total - fields["base_amount"], "total - base")
    if "base_amount" in fields and rate is not None:
        put("vat_total", percent_of(fields["base_amount"], rate), "base * rate")
    elif "base_amount" in fields and total is not None and is_price:
        put("vat_total", total - fields["base_amount"], "total - base")
    if "vat_total" not in fields:
        raise _missing("vat_rate", "give the IVA rate, or 0. For several, total_10 and total_21.")


def _parsed(typed: Mapping[str, object]) -> Fields:
    """The fields of a correction, and those that only an entry has. Empty ones are left out."""
    fields: Fields = {}
    for name, value in typed.items():
        if not (text := as_typed(value).strip()):
            continue
        try:
            if name == "category":
                fields[name] = text
            elif name in SETTINGS:
                flag = name.replace("_", "-")
                raise UsageError(
                    "enter it first, then run facturas decide ENTRY --{flag}.", flag=flag
                )
            elif name == "type":
                fields[name] = one_of(*TYPES)(text)
            elif name == "employees":
                if not re.fullmatch(r"[1-9]\d{0,4}", text, re.ASCII):
                    raise UsageError("{text!r} is not a number of people.", text=text[:40])
                fields[name] = int(text)
            elif re.fullmatch(r"total_[\d.,]+", name):
                ((base, cents),) = parse_fields({name.replace("total", "base"): text}).items()
                fields[base.replace("base", "total")] = cents
            else:
                fields |= parse_fields({name: text})
        except UsageError as error:
            cause = error.__cause__ if isinstance(error.__cause__, UsageError) else error
            raise FieldError(name, cause) from error
    return fields


def fact_for(
    taxpayer: str,
    typed: Mapping[str, object],
    folders: tuple[bytes, ...],
    token: str,
    category: Category | None = None,
) -> Fact:
    """`folders` are those that it is made for. `token` tells it from all other entries.

    `category` is the one that `typed` names, if any.
    """
    fields = _parsed(typed)
    if category:
        fields["category"] = category.name
        if not category.is_income and fields.keys() <= {*_COST_FIELDS, "base_amount"}:
            fields["type"] = category.name if category.name in COSTS else "expense"
    if "issue_date" not in fields:
        raise _missing("issue_date", "an entry needs its date.")
    named = ("invoice_number", "issuer_name", "recipient_name", "issuer_tax_id", "recipient_tax_id")
    anonymous = {fields.get(name) for name in named} <= {None, taxpayer}
    bought = fields.get("recipient_tax_id") == taxpayer
    kind = fields.setdefault("type", "takings" if anonymous and not bought else "invoice")
    if "employees" in fields and kind != "payroll":
        raise _missing("employees", "only type=payroll has it.")
    formulas = TYPES[kind](taxpayer, fields)
    if category:
        _check_side(category, kind in COSTS or fields.get("recipient_tax_id") == taxpayer)
    if kind == "invoice" and fields["total"] < 0:
        kind = fields["type"] = "credit_note"
    value = {"fields": fields, "formulas": formulas, "folders": [f.hex() for f in folders]}
    amounts = {name: value for name, value in fields.items() if name != "employees"}
    shown = {"fields": fields | Choices(fields=amounts).as_shown()["fields"] | {"type": kind}}
    return Fact(KIND, taxpayer, f"{fields['issue_date']}-{kind}-{token}", value, shown)


def _check_side(category: Category, is_spent: bool) -> None:
    if category.is_income == is_spent:
        raise _missing(
            "category",
            "{name} is an income, and this is a purchase."
            if is_spent
            else "{name} is an expense, and this is a sale.",
            name=category.name,
        )
    if category.name == "wages":  # modelo 111 needs them too
        raise _missing("category", "enter wages with type=payroll.")


def _read(fields: Fields) -> Reading:
    legends: tuple[Legend, ...] = ()
    if fields.get("tax_system") == "foreign" and not fields.get("issuer_tax_id"):
        legends = ("outside_eu",)  # such a seller needs no id
    # The items of a payroll total are its employees.
    blank = Invoice(
        legends=legends, item_count=fields.get("employees"), topic=fields.get("category")
    )
    reading = Reading(type="invoice", confidence=1.0, origin="typed", invoice=blank)
    return corrected(reading, fields)


def reading_of(fact: Fact) -> Reading:
    evidence = {name: Evidence(formula=text) for name, text in fact.value["formulas"].items()}
    return replace(_read(fact.value["fields"]), evidence=evidence)


def check_correction(path: bytes, type: str, typed: Mapping[str, object]) -> None:
    """A cost or payroll is booked from a few fields, so a correction of another would be ignored."""
    if is_cost(path, type):
        allowed: tuple[str, ...] = (*_COST_FIELDS, "base_amount")
    elif is_entered(path) and type == "payroll":
        allowed = _PAYROLL_FIELDS
    else:
        return
    if odd := next((name for name in typed if name not in allowed), None):
        raise _missing(
            odd,
            "this entry has only {fields}. For anything else, undo it and enter it again.",
            fields=", ".join(name for name in allowed if name in FIELDS),
        )
    if is_cost(path, type):
        _check_payee(
            owner_and_name(path)[0], parse_fields({n: as_typed(v) for n, v in typed.items()})
        )


def with_what_follows(
    path: bytes, invoice: Invoice | None, typed: Mapping[str, object]
) -> Mapping[str, object]:
    """A correction of entered takings, with the bases and IVA that its new totals include."""
    if is_cost(path, "other") and "base_amount" in typed:  # a cost has only a total
        return {("total" if name == "base_amount" else name): v for name, v in typed.items()}
    if not (is_entered(path) and invoice and is_takings(owner_and_name(path)[0], invoice)):
        return typed
    if any(re.fullmatch(r"base_.*|vat_(?!rate).*", name) for name in typed):
        return typed  # she gives them herself
    prices = {n: v for n, v in typed.items() if n == "vat_rate" or n.partition("_")[0] == "total"}
    if not (fields := _parsed(prices)):
        return typed
    if fields.keys() <= {"total", "vat_rate"}:
        if len(invoice.vat) != 1:
            raise _missing(min(fields), "it has several rates. Set each, as in total_10=440.")
        fields = {"total": invoice.total, "vat_rate": invoice.vat[0].rate} | fields
    else:
        held = {f"total_{rate_text(v.rate or 0)}": (v.base or 0) + v.amount for v in invoice.vat}
        fields = held | fields
    _work_out_amounts(fields)
    others = {name: value for name, value in typed.items() if name not in prices}
    return others | {name: plain(hundredths) for name, hundredths in fields.items()}
