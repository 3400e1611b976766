"""A value's caption, relation and shape: how it can be found again on a like document."""

import re

from facturas.domain.findings import Anchor, Relation
from facturas.domain.invoice import Option
from facturas.reader import lexicon
from facturas.reader.captions import Caption
from facturas.reader.lexicon import ATOM, fold
from facturas.reader.places import in_footer, is_illegible
from facturas.reader.tokens import Token

_LONGEST = 60
_LETTERS, _DIGITS = re.compile(r"[^\W\d_]+"), re.compile(r"\d+")
MONTH_FIRST = "date, month first"  # the shape of 03/04/2026 read as the 4th of March


def folded(caption: Caption) -> str:
    """Without figures or months, which change from one invoice to the next."""
    if not caption.tokens:
        return ""
    # One wording may stand for two concepts, and so for two tokens at one place.
    words = {(t.phrase, t.start): t.text for t in caption.tokens if t.concept or t.words}
    months = lexicon.load("").months
    atoms = ATOM.findall(fold(" ".join(words.values())))
    return " ".join([atom for atom in atoms if atom not in months])[-_LONGEST:]


def anchor_of(token: Token, caption: Caption, printed: str | None = None) -> Anchor:
    words = folded(caption)
    return Anchor(words, _relation(token, caption if words else None), _shape(token, printed))


def option_of(
    token: Token, caption: Caption, value: str, score: int = 0, printed: str | None = None
) -> Option:
    return Option(
        value,
        anchor_of(token, caption, printed),
        score,
        named=bool(caption.concepts) and not caption.noise,
        blurred=token.phrase.words[0].confidence < 100 and is_illegible([token.phrase], token.span),
    )


def _relation(token: Token, caption: Caption | None) -> Relation:
    if token.phrase.sheet.margin:
        return "margin"
    if in_footer(token.phrase) and token.kind != "amount":  # totals end the page when it is short
        return "footer"
    return caption.relation if caption else "none"


def _shape(token: Token, printed: str | None) -> str:
    """Amounts and dates change their length from one invoice to the next, so each has one shape."""
    if printed is None and token.kind in ("amount", "date"):
        return token.kind
    return _DIGITS.sub("9", _LETTERS.sub("A", printed or token.text))[:_LONGEST]
