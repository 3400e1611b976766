"""The amounts that an invoice in another currency repeats in euros."""

import re

from facturas.reader.candidates.figures import Figure, lines_apart
from facturas.reader.candidates.roles import Role
from facturas.reader.tokens import Text

_MOST = 30
_WORD = re.compile(r"[^\W\d]{2,}")
_OF_THE_SUMS = re.compile(
    r"\b(?:cambio|exchange|equival|contravalor|conver|total|subtotal|base|iva\b|vat\b|tax\b|charged|cargad)",
    re.IGNORECASE,
)
# What is left to pay may be less than the total, so it has no caption here.
_CAPTIONS: dict[Role, str] = {
    "base": "base",
    "vat": "vat",
    "total": "total",
    "invoice_total": "total",
}


def in_euros(text: Text, figures: list[Figure], currency: str) -> list[Figure]:
    """Those with a euro sign, and those with no sign whose caption says euros."""
    if currency == "EUR":
        return []
    return [f for f in figures if (f.currency or _currency_in_caption(text, f)) == "EUR"]


def _currency_in_caption(text: Text, figure: Figure) -> str:
    for caption in (figure.left, figure.head):
        if named := {t.name for t in text.all("currency") if t.phrase is caption.phrase}:
            return named.pop() if len(named) == 1 else ""
    return ""


def printed_euros(euros: list[Figure], total: Figure | None) -> tuple[tuple[str, int], ...]:
    """The books tell which is which, by their sizes at the day's rate. The sums come last."""
    repeats = (f for f in euros if f.cents and not f.item and _repeats_a_sum(f, total))
    return tuple(dict.fromkeys((_CAPTIONS.get(f.claim, ""), abs(f.cents)) for f in repeats))[
        -_MOST:
    ]


def _repeats_a_sum(figure: Figure, total: Figure | None) -> bool:
    """A share capital or next month's price may be of about the same size, by chance."""
    if figure.claim in _CAPTIONS or not figure.token:
        return True
    row = " ".join(cell.text for cell in figure.token.phrase.row)
    is_bare = len(_WORD.findall(figure.token.phrase.text)) < 3
    return bool(_OF_THE_SUMS.search(row) or (is_bare and total and lines_apart(figure, total) < 8))
