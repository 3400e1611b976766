"""The role in the sums that a caption gives to an amount."""

from functools import lru_cache
from typing import Literal

Role = Literal[
    "none",
    "base",
    "subtotal",
    "other_base",  # of the withholding or the surcharge
    "vat",
    "tax",  # some tax, or several together
    "rate",
    "surcharge",
    "irpf",
    "untaxed",
    "outlay",
    "fee",
    "total",
    "invoice_total",
    "payable",
    "amount",
    "prepaid",
    "original",  # a figure of the invoice that this one corrects
    "aside",
]
TAXES = ("vat", "igic", "ipsi")
TOTALS: tuple[Role, ...] = ("total", "invoice_total", "payable")
_UNTAXED = ("exempt", "not_subject", "reverse_charge")
_INVOICE = ("invoice", "document", "simplified", "correction", "refund")
_SECTIONS = ("delivery_note", "order", "quote", "contract", "page", "due", "other_date", "item")
_PLAIN: dict[str, Role] = {
    "surcharge": "surcharge",
    "irpf": "irpf",
    "outlay": "outlay",
    "payable": "payable",
    "in_your_favour": "payable",
    "prepaid": "prepaid",
    "discount": "aside",
    "aside": "aside",
    "till": "aside",
    "capital": "aside",
    "net": "base",
}


@lru_cache(maxsize=4096)
def role_of(concepts: tuple[str, ...]) -> Role:
    """The first specific concept decides; `total`, `importe` and `cuota` wait for one."""
    if "guarantee" in concepts:  # a builder's `retención` is money held back, not tax
        return "prepaid"
    specific = (_specific_role(concepts, position) for position in range(len(concepts)))
    return next(filter(None, specific), None) or _general_role(concepts)


def _has(concepts: tuple[str, ...], *wanted: str) -> bool:
    return any(concept in concepts for concept in wanted)


def _specific_role(concepts: tuple[str, ...], position: int) -> Role | None:
    concept = concepts[position]
    if concept == "base":
        return _role_of_base(concepts)
    if concept in TAXES:
        return _role_of_tax(concepts)
    if concept in (*_UNTAXED, "fee"):
        return "outlay" if "outlay" in concepts else "fee" if "fee" in concepts else "untaxed"
    if concept == "gross":  # `Total IVA incluido`, but `IVA incluido: 2,10`
        return "aside" if "item" in concepts else "invoice_total" if position else "vat"
    if concept == "corrected" and position:
        return "original"
    return _PLAIN.get(concept)


def _role_of_base(concepts: tuple[str, ...]) -> Role:
    if "gross" in concepts:
        return "invoice_total" if "total" in concepts else "amount"
    if _has(concepts, "irpf", "surcharge") and not _has(concepts, *TAXES):
        return "other_base"
    return "outlay" if "outlay" in concepts else "untaxed" if _has(concepts, *_UNTAXED) else "base"


def _role_of_tax(concepts: tuple[str, ...]) -> Role:
    if _has(concepts, *_UNTAXED):
        return "untaxed"
    if "gross" in concepts and concepts[0] in ("total", "amount"):  # `Total (IVA 21 % incl.)`
        return "invoice_total"
    return "tax" if "surcharge" in concepts else "vat"


def _general_role(concepts: tuple[str, ...]) -> Role:
    if "rate" in concepts and not _has(concepts, "quota", "amount", "total"):
        return "rate"
    if _has(concepts, "tax", "quota"):
        return "tax"
    if _has(concepts, *_SECTIONS) and not _has(concepts, *_INVOICE):
        return "aside"
    if "subtotal" in concepts:
        return "subtotal"
    if _has(concepts, "total", "amount") and _has(concepts, *_INVOICE):
        return "invoice_total"
    return "total" if "total" in concepts else "amount" if "amount" in concepts else "none"
