"""A value's caption, relation and shape: how it can be found again on a like document."""

import re

from facturas.domain.findings import Anchor, Relation
from facturas.reader.captions import Caption
from facturas.reader.lexicon import ATOM, fold
from facturas.reader.places import in_footer
from facturas.reader.tokens import Token

_LONGEST = 60


def anchor_of(token: Token, caption: Caption, printed: str | None = None) -> Anchor:
    # One wording may stand for two concepts, and so for two tokens at one place.
    words = {(t.phrase, t.start): t.text for t in caption.tokens if t.concept or t.words}
    folded = " ".join(ATOM.findall(fold(" ".join(words.values()))))[-_LONGEST:]
    return Anchor(folded, _relation(token, caption if folded else None), _shape(token, printed))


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
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "A", printed or token.text))[:_LONGEST]
