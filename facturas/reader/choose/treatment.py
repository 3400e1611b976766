"""What the invoice says about its own tax: which one it is, its legends, and its sign."""

from dataclasses import replace
from typing import get_args

from facturas.domain import rates, taxid
from facturas.domain.invoice import Corrects, Invoice, Legend, TaxSystem
from facturas.reader.candidates.originals import Original
from facturas.reader.choose.amounts import tax_names
from facturas.reader.choose.choice import Notes
from facturas.reader.choose.closing import Closing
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
    before = text.of[phrase][max(0, label.index - 2) : label.index]
    after = " ".join([phrase.text[label.end :][:20], *(p.text for p in phrase.rightwards()[:1])])
    return squash(after) in ("no", "noaplica") or any(
        t.value == "denial" and "." not in phrase.text[t.end : label.start] for t in before
    )


def legends_in(text: Text, invoice: Invoice, outside_eu: bool) -> tuple[Legend, ...]:
    found = {legend for legend in _PRINTED if text.says(legend)}
    untaxed = any(not line.amount for line in invoice.vat)
    # On an invoice with no tax, `IVA no aplicable` denies the tax and not the scheme.
    for scheme in ("cash_basis",) if untaxed else ("cash_basis", "reverse_charge"):
        if all(_is_denied(text, label) for label in text.labelled(scheme)[:10]):
            found -= {scheme}
    for label in text.labelled("law", "item")[:60] if untaxed else ():
        after = text.of[label.phrase][label.index + 1 : label.index + 2]
        if squash(label.text).startswith("art") and after:
            number = after[0].text.split(".")[0].split(",")[0]
            found |= {_ARTICLES[number]} if number in _ARTICLES else set()
    if not untaxed:  # small print about cases that this invoice is not
        found -= {"exempt", "not_subject", "export", "eu_goods"}
    if outside_eu:
        found.add("outside_eu")
    return tuple(sorted(found))


def tax_system(text: Text, invoice: Invoice, closing: Closing, notes: Notes) -> TaxSystem:
    names = tax_names(closing, text)
    issuer = invoice.issuer_tax_id
    country = taxid.country(issuer) if issuer else None
    charged = {line.rate for line in invoice.vat if line.amount}
    if country != "ES" and (issuer or "outside_eu" in invoice.legends or invoice.currency != "EUR"):
        if charged and charged <= rates.ever("IVA") and (country or not issuer):
            return _foreigners_tax(text, invoice, country, notes)
        if country or not charged or not text.says("vat"):
            return "foreign"
    for name in ("igic", "ipsi"):
        if name in names and ("vat" not in names or (charged and not charged & {2100, 1000, 400})):
            return "IGIC" if name == "igic" else "IPSI"
    if len(names) > 1 and charged & {1000, 400} and "ipsi" in names:
        notes.doubt("tax_system", "two_taxes")
    if charged:
        if not names and 2100 not in charged:
            notes.doubt("tax_system", "tax_unnamed")
        return "IVA"
    stated = 0 in closing_rates(text) or _NO_TAX & set(invoice.legends)
    if not stated and invoice.total is not None:
        notes.doubt("amounts", "no_tax_shown")
    return "IVA" if stated else "none"


def closing_rates(text: Text) -> set[int]:
    """Zero, if the page shows a tax of nothing: as a rate, or as the amount beside its name."""
    found = {token.value for token in text.all("percent")}
    for label in text.labelled("vat", "tax")[:40]:
        after = text.of[label.phrase][label.index + 1 :][:3]
        after += [
            t
            for cell in label.phrase.rightwards()[:2] + label.phrase.stacked(1, label.span, 1.5)
            for t in text.of[cell][:1]
        ]
        found |= {0 for t in after if t.kind == "amount" and not t.value.cents}
    return found


def _foreigners_tax(text: Text, invoice: Invoice, country: str | None, notes: Notes) -> TaxSystem:
    """A foreign firm may charge Spanish IVA; but a foreign 21 % or 10 % is not IVA (LIVA 92)."""
    labels = text.labelled("vat")
    called_iva = any(squash(label.text) == "iva" for label in labels)
    says_spain = any(
        "spain" in text.concepts(label.phrase) or " ES" in f" {label.phrase.text}"
        for label in labels
    )
    buyer = invoice.recipient_tax_id
    at_home = not buyer or taxid.country(buyer) == "ES"
    if at_home and (says_spain or (called_iva and country not in ("IT", "PT"))):
        return "IVA"
    if (
        at_home
        and any(line.rate == rates.GENERAL_IVA for line in invoice.vat)
        and country not in ("NL", "BE", "CZ", "LT", "LV", "RO")
    ):
        notes.doubt("tax_system", "whose_vat")
    return "foreign"


def as_correction(
    text: Text,
    invoice: Invoice,
    word: str,
    number: str | None,
    original: Original | None,
    notes: Notes,
) -> Invoice:
    """Gives a corrective invoice its sign: negative when it reduces, however it is printed."""
    if text.says("substitution") and (invoice.total or 0) >= 0:
        figures = (original.base, original.vat) if original else (None, None)
        return replace(invoice, corrects=Corrects(number, "substitution", *figures))
    invoice = replace(invoice, corrects=Corrects(number, "difference"))
    if (invoice.total or 0) <= 0:
        return invoice
    # The returns policy in the small print says nothing of this invoice.
    reasons = [
        t
        for t in text.labelled("refund", "in_your_favour", "reduction")
        if t.phrase.sheet.height_above_end(t.phrase) > 4 or len(t.phrase.text) < 60
    ]
    if word == "refund" or reasons:
        if text.says("increase"):
            notes.doubt("sign", "sign_unclear")
        return invoice.negated()
    if not text.says("increase"):
        notes.doubt("sign", "sign_unclear")
    return invoice
