"""What the invoice says about its own tax: which one it is, and its legends."""

from typing import get_args

from facturas.domain import rates, taxid
from facturas.domain.invoice import Invoice, Legend, TaxSystem
from facturas.reader.choose.amounts import Amounts
from facturas.reader.lexicon import squash
from facturas.reader.tokens import Text, Token

_PRINTED: tuple[Legend, ...] = tuple(
    x for x in get_args(Legend) if x not in ("outside_eu", "customs")
)
_NO_TAX = {
    "exempt",
    "not_subject",
    "export",
    "eu_goods",
    "reverse_charge",
    "margin_scheme",
    "farm_scheme",
}
# Articles of LIVA that exempt a sale, and the article of the directive on reverse charge.
_ARTICLES: dict[str, Legend] = {
    "20": "exempt",
    "21": "export",
    "25": "eu_goods",
    "138": "eu_goods",
    "84": "reverse_charge",
    "196": "reverse_charge",
}


def _is_denied(text: Text, label: Token) -> bool:
    """`No acogida al régimen del criterio de caja`, or a form's `Criterio de caja: No`."""
    phrase = label.phrase
    before = text.before(label, 2)
    after = " ".join([phrase.text[label.end :][:20], *(p.text for p in phrase.rightwards()[:1])])
    return squash(after) in ("no", "noaplica") or any(
        t.concept == "denial" and "." not in phrase.text[t.end : label.start] for t in before
    )


def legends_in(text: Text, invoice: Invoice, outside_eu: bool) -> tuple[Legend, ...]:
    found = {legend for legend in _PRINTED if text.says(legend)}
    untaxed = any(not line.amount for line in invoice.vat)
    # On an invoice with no tax, `IVA no aplicable` denies the tax and not the scheme.
    for scheme in ("cash_basis",) if untaxed else ("cash_basis", "reverse_charge"):
        if all(_is_denied(text, label) for label in text.labelled(scheme)[:10]):
            found -= {scheme}
    for label in text.labelled("law", "item")[:60] if untaxed else ():
        after = text.after(label, 1)
        if squash(label.text).startswith("art") and after:
            number = after[0].text.split(".")[0].split(",")[0]
            found |= {_ARTICLES[number]} if number in _ARTICLES else set()
    if not untaxed:  # small print about cases that this invoice is not
        found -= {"exempt", "not_subject", "export", "eu_goods"}
    if outside_eu:
        found.add("outside_eu")
    return tuple(sorted(found))


def charged_rates(invoice: Invoice) -> set[int | None]:
    return {line.rate for line in invoice.vat if line.amount}


def issued_abroad(invoice: Invoice) -> bool:
    if invoice.issuer_tax_id:
        return taxid.country(invoice.issuer_tax_id) != "ES"
    return "outside_eu" in invoice.legends or invoice.currency != "EUR"


def tax_system(text: Text, invoice: Invoice, amounts: Amounts) -> TaxSystem:
    charged = charged_rates(invoice)
    if issued_abroad(invoice) and _is_foreign_tax(text, invoice):
        return "foreign"
    names = amounts.tax_names()
    unlike_iva = "vat" not in names or (charged and charged.isdisjoint(rates.USUAL_IVA))
    if unlike_iva and names & {"igic", "ipsi"}:
        return "IGIC" if "igic" in names else "IPSI"
    explained = _shows_zero_tax(text, amounts) or _NO_TAX.intersection(invoice.legends)
    return "IVA" if charged or explained else "none"


def _is_foreign_tax(text: Text, invoice: Invoice) -> bool:
    """A foreign firm may charge Spanish IVA; but a foreign 21 % or 10 % is not IVA (LIVA 92)."""
    charged, labels = charged_rates(invoice), text.labelled("vat")
    issuer, buyer = invoice.issuer_tax_id, invoice.recipient_tax_id
    country = taxid.country(issuer) if issuer else None
    if not charged or not charged <= rates.ever("IVA") or (issuer and not country):
        return bool(country or not charged or not charged <= rates.ever("IVA") or not labels)
    called_iva = country not in ("IT", "PT") and any(squash(t.text) == "iva" for t in labels)
    says_spain = any(
        "spain" in text.concepts(label.phrase) or " ES" in f" {label.phrase.text}"
        for label in labels
    )
    at_home = not buyer or taxid.country(buyer) == "ES"
    # A seller in the one-stop shop (an `EU` id) charges the rate of its customer's country.
    one_stop = country == "EU" and buyer and charged == {rates.GENERAL_IVA}
    return not (at_home and (says_spain or called_iva or one_stop))


def _shows_zero_tax(text: Text, amounts: Amounts) -> bool:
    """As a rate, or as the amount beside the tax's name."""
    if 0 in amounts.sums.stated_rates or 0 in amounts.sums.by_rate:
        return True
    for label in text.labelled("vat", "tax")[:40]:
        cells = label.phrase.rightwards()[:2] + label.phrase.stacked(1, label.span, 1.5)
        near = text.after(label, 3) + text.within(cells, 1)
        if any(t.kind in ("amount", "percent") and not t.amount.cents and not t.rate for t in near):
            return True
    return False
