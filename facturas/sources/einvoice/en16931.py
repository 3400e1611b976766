"""What the codes of EN 16931 mean, in UBL and CII alike."""

from dataclasses import dataclass, replace

from facturas.domain import legends
from facturas.domain.content import Statement
from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import Corrects, DocumentType, Invoice, Legend, TaxSystem
from facturas.sources.einvoice.meaning import Said, interpreted

# UNTDID 5305 tax categories.
_CATEGORIES: dict[str, Legend] = {
    "E": "exempt",
    "AE": "reverse_charge",
    "K": "eu_goods",
    "G": "export",
    "O": "not_subject",
}
_SYSTEMS: dict[str, TaxSystem] = {"L": "IGIC", "M": "IPSI"}
# What follows `VATEX-EU-` in an exemption code: a letter, or an article of the VAT directive.
_EXEMPTIONS: dict[str, Legend] = {
    "AE": "reverse_charge",
    "IC": "eu_goods",
    "G": "export",
    "O": "not_subject",
    "79": "not_subject",
    **dict.fromkeys(("146", "148", "151"), "export"),
    **dict.fromkeys(("D", "F", "I", "J", "309"), "margin_scheme"),
}
_TRAVEL = "VATEX-EU-309"
# UNTDID 1001 document types, as rule BR-CL-01 sorts them.
_CREDIT_NOTES = frozenset(
    {"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"}
)
_CORRECTED = frozenset({"384", "471", "472", "473"})
_PROFORMA = "325"
_ON_PAYMENT = ("432", "72")  # when the tax falls due (BT-8), in UBL and in CII


@dataclass(frozen=True, slots=True)
class Codes:
    type: str
    categories: set[str]
    exemptions: set[str]
    tax_point: str | None
    refers: str | None  # the number of the invoice that it corrects


def legend_of(category: str | None, exemption: str | None, reasons: list[str]) -> Legend | None:
    """Why a base bears no tax. Many programs know only `E`, and say the rest in a code or in words."""
    coded = _EXEMPTIONS.get((exemption or "").upper().removeprefix("VATEX-EU-").split("-")[0])
    if category not in ("E", "Z", None):
        return _CATEGORIES.get(category)
    return coded or legends.why_untaxed(reasons) or _CATEGORIES.get(category or "")


def european(
    syntax: str, invoice: Invoice, codes: Codes, said: Said, doubts: list[Finding]
) -> Statement:
    coded: set[Legend] = {line.legend for line in invoice.vat if line.legend}
    # A base under reverse charge that bears tax all the same is for the checks to question.
    coded |= {"reverse_charge"} if "AE" in codes.categories else set()
    coded |= {"travel_scheme"} if _TRAVEL in codes.exemptions else set()
    coded |= {"cash_basis"} if codes.tax_point in _ON_PAYMENT else set()
    system: TaxSystem = next(
        (_SYSTEMS[c] for c in sorted(codes.categories) if c in _SYSTEMS), "IVA"
    )
    invoice = interpreted(replace(invoice, tax_system=system), coded, said)
    kind, invoice, unclear = _by_type(invoice, codes)
    # A base at the zero rate has no legend of its own, so the buyer would self-assess it too.
    if {"AE", "Z"} <= codes.categories:
        unclear.append(failed("reverse_charge", "partly_reversed"))
    return Statement(kind, syntax, invoice, (*doubts, *unclear), " ".join(said.items))


def _by_type(invoice: Invoice, codes: Codes) -> tuple[DocumentType, Invoice, list[Finding]]:
    total = invoice.total or 0
    by_difference = replace(invoice, corrects=Corrects(codes.refers, "difference"))
    if codes.type == _PROFORMA:
        return "proforma", invoice, []
    if codes.type in _CREDIT_NOTES and total < 0:  # by the norm it adds, but few mean that
        return "credit_note", by_difference, [failed("sign", "credit_note_negative")]
    if codes.type in _CREDIT_NOTES:
        return "credit_note", by_difference.negated(), []
    if codes.type in _CORRECTED and total > 0:  # it may be the whole invoice, or only the change
        whole = replace(invoice, corrects=Corrects(codes.refers, "substitution"))
        return "credit_note", whole, [failed("sign", "correction_positive")]
    if codes.type in _CORRECTED or total < 0:
        return "credit_note", by_difference, []
    return "invoice", invoice, []
