"""Doubts about the currency: a bare `$`, a sign that is not known, or none from a seller abroad."""

import re
import unicodedata

from facturas.domain import places, taxid
from facturas.reader.choose.choices import Choices
from facturas.reader.doubts.grounds import Ground, Grounds
from facturas.reader.tokens import Token

_US_DOLLARS = re.compile(
    r"(?<![a-z])(?:usd(?![a-z])|us ?\$|u\$[sd]|u\.?s\.? dollars?|united states dollars?"
    r"|d[oó]lares (?:estadounidenses|americanos|usa))",
    re.IGNORECASE,
)
_OTHER_MONEY = re.compile(
    r"\b(?:CAD|AUD|NZD|MXN|ARS|CLP|COP|UYU|DOP|SGD|HKD|TWD|BRL)\b"
    r"|\b(?:C|CA|CAN|A|AU|NZ|MX|R|S|HK|NT|RD|AR|CL|COL)\$|\b[Pp]esos\b|\bPESOS\b"
)
_OTHER_COUNTRY = re.compile(
    r"\b(?:canada|australia|new zealand|singapore|hong kong|taiwan|(?<!new )m[eé]xico|argentina"
    r"|chile|colombia|uruguay|rep[uú]blica dominicana|pty\.? ltd|pte\.? ltd|abn|cuit|s\.?a\.? de c\.?v)\b",
    re.IGNORECASE,
)
_OWN_DOLLAR_OR_PESO = frozenset(
    {"CA", "AU", "NZ", "SG", "HK", "TW", "MX", "AR", "CL", "CO", "UY", "DO"}
)
_OTHER_SIGN = re.compile(
    r"(?:[sdn]?kr|z[lł]|k[cč]|ft|lei|rs|s?fr|dhs?|mad|try|rub|tnd|ron|[a-z]{1,3}\$)\.?"
)
_NAMED_MONEY = re.compile(
    r"\b(?:d[oó]l+ar(?:e?s)?|pounds? sterling|libras esterlinas|kronor|francs)\b", re.IGNORECASE
)
_EU_WITHOUT_THE_EURO = frozenset({"SE", "DK", "PL", "CZ", "HU", "RO"})
_EURO_OUTSIDE_THE_EU = frozenset({"AD", "MC", "SM", "VA", "ME", "IC", "EA"})


def may_not_be_euros(choices: Choices) -> Grounds:
    """Euros are assumed where nothing is said, which is safe only in the euro area."""
    text, total = choices.text, choices.amounts.total
    if choices.invoice.currency != "EUR" or not total or not total.token or total.currency:
        return
    if sign := next(filter(_is_another_sign, _beside(total.token)), None):
        yield Ground((sign,))
    elif not text.all("currency") and not any(t.amount.currency for t in text.all("amount")):
        page = "\n".join(phrase.text for phrase in text.of)
        named = _NAMED_MONEY.search(page)
        if "€" not in page and (cause := named[0] if named else _sellers_other_money(choices)):
            yield Ground((cause,))


def _beside(total: Token) -> list[str]:
    """The word on each side of it, in its own cell or the next."""
    phrase = total.phrase
    before = phrase.text[: total.start].split() or [c.text for c in phrase.leftwards()[:1]]
    after = phrase.text[total.end :].split() or [c.text for c in phrase.rightwards()[:1]]
    return [word.strip("():") for word in (*before[-1:], *after[:1])]


def _is_another_sign(word: str) -> bool:
    symbols = {c for c in word if unicodedata.category(c) == "Sc"} - {"€", "¢", "¤"}
    return bool(_OTHER_SIGN.fullmatch(word.lower()) or (symbols and len(word) < 5))


def _sellers_other_money(choices: Choices) -> str | None:
    """Its country, if that has no euro."""
    invoice = choices.invoice
    country = taxid.iso_country(invoice.issuer_tax_id or "") or invoice.issuer_country
    if country in _EURO_OUTSIDE_THE_EU or country == "ES":
        return None
    outside = choices.parties.outside_eu or places.outside_eu(country)
    return (country or "?") if outside or country in _EU_WITHOUT_THE_EURO else None


def which_dollar(choices: Choices) -> Grounds:
    invoice, total = choices.invoice, choices.amounts.total
    if invoice.currency != "USD" or (
        total and total.token and _US_DOLLARS.search(total.token.text)
    ):
        return
    page = "\n".join(phrase.text for phrase in choices.text.of)
    if found := _OTHER_MONEY.search(page):
        yield Ground((found[0],))
    elif not _US_DOLLARS.search(page):
        countries = _OWN_DOLLAR_OR_PESO & {invoice.issuer_country, invoice.recipient_country}
        if (found := _OTHER_COUNTRY.search(page)) or countries:
            yield Ground((found[0] if found else min(countries),))
