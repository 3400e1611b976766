"""Whether the text of a PDF page is what it shows. A font with a bad map to Unicode garbles it."""

import re
import unicodedata
from collections.abc import Sequence

from facturas.domain.content import Word

_SAMPLE = 1000  # words
# About three in four letters of a western language are among these; under a cipher, under half.
_COMMON_LETTERS = frozenset("eaosrnitlcdu")
_COMMON_WORDS = frozenset(
    {"total", "factura", "fecha", "iva", "base", "importe", "cliente", "nif", "cif", "euros"}
    | {"del", "por", "para", "con", "los", "las", "que", "amb", "per", "data", "eta", "faktura"}
    | {"invoice", "date", "vat", "the", "and", "for", "und", "der", "datum", "les", "pour"}
)
_FIGURE = re.compile(r"^\W?\d|\d\d\d")  # an amount, a date or a code
_FEWEST_CHARACTERS = 50  # fewer say nothing about a language


def is_gibberish(words: Sequence[Word]) -> bool:
    texts = [word.text for word in words[:_SAMPLE]]
    if _lacks_letters(texts):
        return True
    distinct = {text.lower().strip(".,:") for text in set(texts)}
    if len(distinct & _COMMON_WORDS) > 2:
        return False
    prose = "".join([text for text in distinct if len(set(text)) > 1 and not _FIGURE.search(text)])
    common = sum(unicodedata.normalize("NFD", letter)[0] in _COMMON_LETTERS for letter in prose)
    return len(prose) >= _FEWEST_CHARACTERS and common < 0.55 * len(prose)


def _lacks_letters(texts: list[str]) -> bool:
    """With no map at all, letters arrive as control codes, private characters or U+FFFD."""
    sample = "".join(texts).replace("\ufffd", "\0")
    return not sample.isprintable() and sum(map(str.isprintable, sample)) < 0.7 * len(sample)
