"""One phrase's text cut into labels, other words and values. It knows nothing of the page."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from facturas.domain import taxid
from facturas.reader import notations
from facturas.reader.lexicon import ATOM, Lexicon, fold, misreadings
from facturas.reader.notations import Amount, Day

PieceKind = Literal[
    "label",
    "words",
    "amount",
    "percent",
    "date",
    "time",
    "page",
    "tax_id",
    "code",
    "web",
    "currency",
]
_HAS_DIGIT = re.compile(r"\d").search
_OFTEN_GLUED = frozenset(
    {"total", "invoice", "base", "vat", "quota", "amount", "date", "issue", "number", "payable"}
    | {"customer", "due", "irpf", "gross", "net", "order", "delivery_note", "rate", "simplified"}
)
_NUMBERED = {
    "invoice",
    "simplified",
    "refund",
    "document",
    "customer",
    "order",
    "delivery_note",
    "contract",
    "reference",
    "receipt",
    "vat",
    "tax_id",
}
_CAPTION_AT_END = re.compile(r"[-/][a-z]{2,12}:")  # a till runs its fields together: `8-Fra:123`
_GLUED_RATE = re.compile(r"([a-z]{2,12})(\d{1,2})")


class Piece(NamedTuple):
    """Each kind fills one field after `end`, or none. The others keep their empty value."""

    kind: PieceKind
    start: int
    end: int
    concept: str = ""  # of a label
    words: int = 0  # how many words that are no label
    amount: Amount = Amount()
    rate: int = 0  # of a percent
    day: Day = Day()
    name: str = ""  # a normalised tax id, a web domain or a currency's code


def pieces_of(original: str, lexicon: Lexicon, from_ocr: bool = False) -> tuple[Piece, ...]:
    # A supplier's captions and small print come back on every invoice.
    return (_remembered if len(original) < 300 else _cut)(original, lexicon, from_ocr)


def _cut(original: str, lexicon: Lexicon, from_ocr: bool) -> tuple[Piece, ...]:
    text = mended(original, lexicon) if from_ocr else fold(original)
    pieces: list[Piece] = []
    position = 0
    # In `nº2026` the ordinal sign ends a word, although it is read as a letter.
    parted = fold(original.replace("º", " ").replace("°", " "))
    for value in _values(parted, original, lexicon):
        if value.start > position:
            _add_words(pieces, text, parted, position, value.start, lexicon)
        pieces.append(value)
        position = value.end
    if position < len(text):
        _add_words(pieces, text, parted, position, len(text), lexicon)
    return tuple(pieces)


_remembered = lru_cache(maxsize=8192)(_cut)


def mended(original: str, lexicon: Lexicon) -> str:
    """Folded, and with the captions that OCR misread put right."""
    return ATOM.sub(lambda atom: _as_meant(atom[0], lexicon), fold(original))


def _as_meant(word: str, lexicon: Lexicon) -> str:
    """`FACTURR` is `factura`. Only labels are mended so, and never a value."""
    if word in lexicon.concepts:
        return word
    return next(filter(None, map(lexicon.key_words.get, misreadings(word[:20]))), word)


@cache
def _pattern(lexicon: Lexicon) -> re.Pattern[str]:
    return notations.value_pattern(lexicon.months)


def _values(text: str, original: str, lexicon: Lexicon) -> Iterator[Piece]:
    position = 0
    if "@" in text or "www." in text or "://" in text:
        for found in notations.WEB_ADDRESS.finditer(text):
            yield from _figures(text, original, position, found.start(), lexicon)
            yield Piece("web", found.start(), found.end(), name=found[1])
            position = found.end()
    if _HAS_DIGIT(text, position):
        yield from _figures(text, original, position, len(text), lexicon)


def _figures(text: str, original: str, start: int, end: int, lexicon: Lexicon) -> Iterator[Piece]:
    search = _pattern(lexicon).search
    while found := search(text, start, end):
        first, start = found.span()
        if piece := _value(found, original, lexicon):
            start = piece.end
            yield piece
        elif found.lastgroup == "tax_id" and not found[0][0].isdigit():
            start = first + 1  # the letter was a word; what follows may still be an id
        elif found[0][:3] in ("cif", "nif") and len(found[0]) > 11:
            start = first + 3
        else:
            if (tail := _CAPTION_AT_END.search(text, first, start + 1)) and tail.end() > start:
                start = tail.start()
            yield Piece("code", first, start)


def _value(found: re.Match[str], original: str, lexicon: Lexicon) -> Piece | None:
    """None for what has a value's shape but is none, such as the 31st of February."""
    kind, printed, (start, end) = found.lastgroup, found[0], found.span()
    if kind == "amount":
        amount = notations.amount_of(found)
        if found.string == f"({printed})" and amount.places:  # the accountant's minus
            amount = amount._replace(cents=-amount.cents)
        return Piece("amount", start, end, amount=amount)
    if kind in ("percent", "glued_percent"):
        return Piece("percent", start, end, rate=notations.percent_in(printed))
    if kind == "date" and (day := notations.day_of(printed, lexicon.months)):
        return Piece("date", start, end, day=day)
    if kind == "time":
        return Piece("time", start, end)
    if kind == "page" and notations.is_page_marker(printed):
        return Piece("page", start, end)
    if kind == "tax_id" and _could_be_id(original[start:end], original[start - 1 : start]):
        return Piece("tax_id", start, end, name=taxid.normalize(printed))
    glued = _GLUED_RATE.fullmatch(printed)  # IVA21, IGIC7%
    if glued and lexicon.concepts.get(glued[1]) in (("vat",), ("igic",), ("irpf",)):
        end += found.string.startswith("%", end)
        return Piece("percent", start + len(glued[1]), end, rate=int(glued[2]) * 100)
    return None


def _could_be_id(printed: str, before: str) -> bool:
    """In `de 1 a 12345678` the `a` is a word: an id's letter is a capital, or joins its digits."""
    if before == "." and printed[1:3] == ". ":  # the end of `R.G.S.E.A.A. 40.018822`
        return False
    return printed == printed.upper() or " " not in printed


def _add_words(
    pieces: list[Piece], text: str, parted: str, start: int, end: int, lexicon: Lexicon
) -> None:
    atoms = list(ATOM.finditer(text, start, end))
    index = 0
    while index < len(atoms):
        word, (first, after) = atoms[index][0], atoms[index].span()
        found: tuple[str, ...] = ()
        last = index
        if word in lexicon.beginnings:
            found, last = _longest_wording(atoms, index, parted, lexicon)
            after = atoms[last].end()
        if word in notations.CURRENCY_CODES and last == index:
            pieces.append(Piece("currency", first, after, name=notations.CURRENCIES[word]))
        elif found and found[0] == "filler":  # but `DE` and `PARA:` head the two parties
            if found[1:] and not first and text[after : after + 1] in ("", ":"):
                pieces.append(Piece("label", first, after, found[1]))
        elif found := found or (_unglued(word, lexicon) if after - first > 7 else ()):
            pieces += [Piece("label", first, after, concept) for concept in found]
        elif pieces and pieces[-1].kind == "words":
            pieces[-1] = Piece("words", pieces[-1].start, after, "", pieces[-1].words + 1)
        elif word != "+":
            pieces.append(Piece("words", first, after, words=1))
        index = last + 1


def _longest_wording(
    atoms: list[re.Match[str]], first: int, parted: str, lexicon: Lexicon
) -> tuple[tuple[str, ...], int]:
    """The concepts of the longest wording that starts at an atom, and the index of its last atom."""
    found: tuple[str, ...] = ()
    wording, last, matched = atoms[first][0], first, first
    while wording in lexicon.beginnings:
        if wording in lexicon.concepts and _may_end(wording, atoms, first, last, parted, lexicon):
            found, matched = lexicon.concepts[wording], last
        last += 1
        if last == len(atoms) or parted.startswith((":", ", "), atoms[last - 1].end()):
            break
        wording += atoms[last][0]
    return found, matched


def _may_end(
    wording: str, atoms: list[re.Match[str]], first: int, last: int, parted: str, lexicon: Lexicon
) -> bool:
    """Wordings compare without blanks and with `º` as `o`, which lets false matches in."""
    atom = atoms[last]
    if atom[0] == "no" and parted.startswith("no ", atom.start()) and last + 1 < len(atoms):
        # A spelt-out `no` before a word denies it, as in `Operación no sujeta`. `No Factura` is `Nº`.
        word = atoms[last + 1][0]
        return word == "de" or lexicon.concepts.get(word, ("",))[0] in _NUMBERED
    if (
        lexicon.concepts[wording] == ("reference",)
        and "/" in parted[atoms[first].end() : atom.start()]
    ):
        return False  # `Número/Serie` is not a `número de serie`
    # `total a pagar` does not start with `totala`.
    stray = last == first + 1 and len(atom[0]) == 1 < len(wording) - 3
    return not (stray and wording in lexicon.whole_words and parted[atom.start() - 1] == " ")


def _unglued(word: str, lexicon: Lexicon) -> tuple[str, ...]:
    """OCR drops blanks: `TOTALFACTURA` is two labels if known wordings cover all of it."""
    found = ["number"] if word.startswith("no") else []  # `NºFactura`
    word = word.removeprefix("no")
    while word and word not in notations.CURRENCY_CODES:
        if word[:3] not in lexicon.beginnings or len(word) > 40:
            return ()
        end = next((n for n in range(len(word), 2, -1) if word[:n] in lexicon.concepts), 0)
        if not end or lexicon.concepts[word[:end]][0] not in _OFTEN_GLUED:
            return ()
        found += lexicon.concepts[word[:end]]
        word = word[end:].removeprefix("de") if len(word) > end + 5 else word[end:]
    return tuple(found)
