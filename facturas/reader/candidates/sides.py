"""The headings that announce a party: `Cliente`, `Emisor`, `Dirección de entrega`."""

from typing import Literal

from facturas.reader.captions import caption_of
from facturas.reader.layout import Phrase, Span
from facturas.reader.tokens import Text, Token, is_value

Announced = Literal["supplier", "customer", "delivery_address", "third_party", "customer_number"]
ANNOUNCES: dict[str, Announced] = {
    "supplier": "supplier",
    "party_or_range": "supplier",
    "customer": "customer",
    "addressee_or_range": "customer",
    "delivery_address": "delivery_address",
    "third_party": "third_party",
}
_QUALIFIERS = {"number", "reference", "name", "address", "tax_id", "invoice"}


def announced_by(text: Text, phrase: Phrase, before: int | None = None) -> Announced | None:
    """Which party a phrase announces, if it is a heading and not a sentence that names one."""
    tokens = text.of[phrase][:before]
    for position, token in enumerate(tokens[:5]):
        if token.words > (0 if position else 1) or is_value(token):
            return None
        if token.concept in ANNOUNCES:
            earlier, rest = tokens[:position], tokens[position + 1 : position + 3]
            return _announced(token, earlier, rest) if not opens_a_name(text, token) else None
    return None


def _announced(label: Token, earlier: list[Token], rest: list[Token]) -> Announced | None:
    qualifiers = {token.concept for token in earlier if token.concept}
    if qualifiers - _QUALIFIERS or (earlier and earlier[0].words and rest):
        return None
    if label.concept.endswith("_or_range") and (earlier or any(map(is_value, rest))):
        return None
    coded = [t.kind in ("amount", "code") or t.concept in ("number", "reference") for t in rest]
    numbered = qualifiers & {"number", "reference"} or (coded and all(coded))
    if numbered and "tax_id" not in qualifiers:
        return "customer_number" if label.concept == "customer" else None
    return ANNOUNCES[label.concept]


def opens_a_name(text: Text, token: Token) -> bool:
    """`Distribuidora del Sur, S.A.` is a firm; `Distribuidora: Redes, S.A.` is a third party."""
    phrase = token.phrase
    is_firm = ":" not in phrase.text and "legal_form" in text.concepts(phrase)
    return token.concept == "third_party" and is_firm


def heading_of(text: Text, line: list[Phrase]) -> Announced | None:
    """The party that one line of a block announces. `Cliente:` may hang to the left of it."""
    for phrase in line:
        if side := announced_by(text, phrase):
            return side
    for cell in line[0].leftwards()[:1]:
        bare = not caption_of(text.of[cell], cell).noise and not any(map(is_value, text.of[cell]))
        under = cell.stacked(1, Span(cell.x0, cell.x1), 1)
        if bare and line[0].x0 - cell.x1 < 8 * cell.size and (not under or text.concepts(under[0])):
            return announced_by(text, cell)
    return None
