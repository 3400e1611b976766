"""The amounts that an invoice in another currency repeats in euros."""

from facturas.reader.candidates.figures import Figure
from facturas.reader.candidates.roles import Role
from facturas.reader.tokens import Text

_MOST = 30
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


def printed_euros(figures: list[Figure]) -> tuple[tuple[str, int], ...]:
    """The books tell which is which, by their sizes at the day's rate. The sums come last."""
    found = ((_CAPTIONS.get(f.claim, ""), abs(f.cents)) for f in figures if f.cents and not f.item)
    return tuple(dict.fromkeys(found))[-_MOST:]
