"""Where on the page a phrase stands, in the terms that clues use."""

from facturas.reader.layout import Phrase, Span
from facturas.reader.tokens import Text

# Below this, a character that OCR read cannot be trusted where no sum or checksum guards it.
_SURE = 90


def relative_size(phrase: Phrase) -> float:
    return phrase.size / phrase.sheet.size


def in_small_print(phrase: Phrase) -> bool:
    return relative_size(phrase) < 0.8


def in_footer(phrase: Phrase) -> bool:
    """Among the last lines of a page that has a body above them."""
    depth = phrase.sheet.depth(phrase)
    return depth > 9 and phrase.sheet.height_above_end(phrase) < max(4, depth / 7)


def in_head(text: Text, phrase: Phrase) -> bool:
    """In the upper part of the first page, where a document says what it is."""
    return phrase.sheet is text.sheets[0] and phrase.sheet.depth(phrase) < 24


def lines_between(one: Phrase, other: Phrase) -> float:
    """In lines of body text. Phrases on different pages are far apart."""
    return abs(one.top - other.top) / one.sheet.size if one.sheet is other.sheet else 1000


def item_headings(text: Text) -> list[Phrase]:
    labels = text.labelled("item")[:20]
    return [t.phrase for t in labels if len(t.phrase.text) < 25 and len(t.phrase.row) > 2]


def is_below(phrase: Phrase, others: list[Phrase]) -> bool:
    return any(other.sheet is phrase.sheet and other.line < phrase.line for other in others)


def is_illegible(phrases: list[Phrase], span: Span) -> bool:
    words = (w for phrase in phrases for w in phrase.words if w.x0 < span.x1 and span.x0 < w.x1)
    return any(word.confidence < _SURE for word in words)
