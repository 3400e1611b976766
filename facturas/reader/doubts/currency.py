"""Whether a bare `$` is the US dollar. Many countries write their own money so."""

import re

from facturas.reader.choose.choices import Choices
from facturas.reader.doubts.grounds import Ground, Grounds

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
