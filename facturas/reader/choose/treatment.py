"""What the invoice says about its own tax: which one it is, and its legends."""

import re
from dataclasses import replace

from facturas.domain import legends, places, rates, taxid
from facturas.domain.invoice import Invoice, Legend, TaxSystem
from facturas.reader.choose.amounts import Amounts
from facturas.reader.layout import Phrase, Span
from facturas.reader.lexicon import squash
from facturas.reader.tokens import Text, Token

# The legends that are concepts of the lexicon, so that rules.toml can add wordings for them.
_SCHEMES: tuple[Legend, ...] = ("reverse_charge", "cash_basis", "margin_scheme", "farm_scheme")
_REASONS: tuple[Legend, ...] = ("exempt", "not_subject", "export", "eu_goods")
_NO_TAX = {
    "exempt",
    "not_subject",
    "export",
    "eu_goods",
    "reverse_charge",
    "margin_scheme",
    "farm_scheme",
}
# LIVA's article on exempt sales, and its and the directive's on reverse charge.
_ARTICLES: dict[str, Legend] = {"20": "exempt", "84": "reverse_charge", "196": "reverse_charge"}
_OF_SERVICES = re.compile(r" (?:de|of) serv", re.IGNORECASE)
_CARRIAGE = re.compile(r"(?:transportes?|seguro|portes?) de $", re.IGNORECASE)
_OTHER_NAMES = re.compile(r"\b(?:btw|tva|mwst|ust|moms)\b", re.IGNORECASE)
_ALSO_WORDS = ("DE", "SI", "SE", "AT", "EL")  # `IVA DE 21 %`
SAME_GENERAL_RATE = ("NL", "BE", "CZ", "LT", "LV", "RO")


def legends_in(
    text: Text, invoice: Invoice, items: list[Phrase], outside_eu: bool
) -> tuple[Legend, ...]:
    untaxed = any(not line.amount for line in invoice.vat)
    # An adviser bills for `Régimen simplificado, 3T`, which is no scheme of its own.
    found = legends.schemes_in(_paragraphs(text, set(items))) - {"reverse_charge"}
    found |= legends.of_items([item.text for item in items]) - {"rent", "goods"}
    for legend in (*_SCHEMES, *(_REASONS if untaxed else ()), "rent", "goods"):
        if any(_holds(text, label, untaxed) for label in text.labelled(legend)[:10]):
            found.add(legend)
    if untaxed:  # otherwise they are small print about cases that this invoice is not
        found |= legends.reasons_in(_paragraphs(text, set())) | _by_articles(text)
    if any("TBAI" in code for sheet in text.sheets for code in sheet.page.codes):
        found.add("ticketbai")
    if outside_eu:
        found.add("outside_eu")
    return legends.fitting(found, invoice)


def _paragraphs(text: Text, without: set[Phrase]) -> list[str]:
    """Lines of prose joined, since a sentence may wrap; and each caption with its `No`."""
    found: list[str] = []
    ends: dict[Phrase, int] = {}  # the paragraph that a phrase goes on
    for phrase in text.of:
        if phrase in without:
            continue
        line, length = phrase.text, len(phrase.text)
        if length < 60 and phrase is not phrase.row[-1]:
            answer = phrase.rightwards()[0].text
            line += f" {answer}" if len(answer) < 10 else ""
        if (index := ends.get(phrase)) is None:
            index = len(found)
            found.append(line)
        else:
            found[index] += f" {line}"
        if length > 30:
            for below in phrase.stacked(1, Span(phrase.x0, phrase.x1), 0.7)[:1]:
                if below.text[0].islower() or phrase.text[-1] == ",":
                    ends[below] = index
    return found


def _holds(text: Text, label: Token, untaxed: bool) -> bool:
    """Not `No acogida al criterio de caja`, a form's `Criterio de caja: No`, or a mere mention."""
    phrase, legend = label.phrase, label.concept
    before, rest = phrase.text[: label.start], phrase.text[label.end :]
    if legend in ("export", "eu_goods"):
        return not _OF_SERVICES.match(rest)
    if legend == "goods":
        return not _CARRIAGE.search(before[-20:])
    # On an invoice with no tax, `IVA no aplicable` denies the tax and not the scheme.
    if legend not in _SCHEMES or (untaxed and legend != "cash_basis"):
        return True
    after = " ".join([rest[:60], *(p.text for p in phrase.rightwards()[:1] if len(p.text) < 10)])
    denied = any(
        t.concept == "denial" and "." not in phrase.text[t.end : label.start]
        for t in text.before(label, 2)
    )
    return not denied and legends.is_asserted(before, after)


def _by_articles(text: Text) -> set[Legend]:
    found = set()
    for label in text.labelled("law", "item")[:60]:
        for cited in text.after(label, 1) if squash(label.text).startswith("art") else ():
            number = cited.text.split(".")[0].split(",")[0]
            if number in _ARTICLES and legends.is_asserted("", label.phrase.text[cited.end :]):
                found.add(_ARTICLES[number])
    return found


def with_tax_system(text: Text, invoice: Invoice, amounts: Amounts) -> Invoice:
    if (system := _tax_system(text, invoice, amounts)) != invoice.tax_system:
        invoice = replace(invoice, tax_system=system)
    if issued_abroad(invoice):
        return invoice
    return legends.with_one_stop_shop(invoice, _names_other_state(text, invoice))


def _names_other_state(text: Text, invoice: Invoice) -> bool:
    """`IVA NL 21 %` or `MwSt 19 %`. But `TVA 21 %` for a buyer in France is IVA, translated."""
    like_iva = charged_rates(invoice) <= set(rates.USUAL_IVA)
    for label in text.labelled("vat")[:20]:
        phrase = label.phrase
        if len(phrase.text) > 60 or not any(
            t.kind == "percent" for t in text.within(phrase.row, 9)
        ):
            continue
        if _OTHER_NAMES.search(label.text) and (
            not like_iva or invoice.recipient_country in SAME_GENERAL_RATE
        ):
            return True
        before = re.findall(r"[^\W\d]+", phrase.text[: label.start])[-1:]
        words = re.findall(r"[^\W\d]+", phrase.text[label.end :])[:3]
        codes = {
            w for w in before + words[:1] if w.isupper() and not (like_iva and w in _ALSO_WORDS)
        }
        states = {places.named(" ".join(words[i:j])) for i in (0, 1) for j in (1, 2, 3)}
        if any(map(places.in_other_eu_state, (codes - {"EU"}) | states)):
            return True
    return False


def charged_rates(invoice: Invoice) -> set[int | None]:
    return {line.rate for line in invoice.vat if line.amount}


def issued_abroad(invoice: Invoice) -> bool:
    if invoice.issuer_tax_id:
        return taxid.country(invoice.issuer_tax_id) != "ES"
    return "outside_eu" in invoice.legends or invoice.currency != "EUR"


def _tax_system(text: Text, invoice: Invoice, amounts: Amounts) -> TaxSystem:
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
