"""The phrases that describe what is sold."""

from functools import cache

from facturas.domain.invoice import Invoice
from facturas.reader.layout import Phrase
from facturas.reader.tokens import Text, is_money

_OF_THE_SUMS = frozenset(
    {"total", "subtotal", "base", "net", "gross", "vat", "tax", "quota", "igic", "ipsi", "irpf"}
    | {"surcharge", "payable", "prepaid", "due", "discount", "capital", "registry"}
)
_MOST = 200


def items_in(text: Text, invoice: Invoice) -> list[Phrase]:
    """The longest words of each row with money that is none of the sums."""
    found: dict[Phrase, None] = {}
    letters = cache(lambda phrase: sum(map(str.isalpha, phrase.text[:200])))
    for token in [t for t in text.all("amount") if is_money(t)][: 5 * _MOST]:
        cells = [token.phrase, *token.phrase.leftwards()[:8]]
        cell = max(cells, key=letters)
        first = text.of[cell][:1]
        if cell in found or not first or first[0].concept in _OF_THE_SUMS:
            continue
        if sum(map(str.isalpha, cell.text)) > 3:
            found[cell] = None
    return list(found)[:_MOST] or _without_prices(text, invoice)


def _without_prices(text: Text, invoice: Invoice) -> list[Phrase]:
    """A bill for one thing may describe it with no price: under a caption, or just above its base."""
    for label in text.labelled("item")[:_MOST]:
        phrase = label.phrase
        if label.start == 0 and phrase.text[label.end :].startswith(":"):
            alone = len(phrase.text) == label.end + 1
            below = phrase.stacked(1, label.span, 3)
            return (phrase.rightwards() or below)[:1] if alone else [phrase]
    for token in (t for t in text.all("amount")[:_MOST] if t.amount.cents == invoice.base):
        first = token.phrase.row[0]
        above = first.stacked(-1, first.span(0, len(first.text)), 3)[:1]
        return [p for p in above if not {"tax_id", "legal_form"}.intersection(text.concepts(p))]
    return []
