"""Where the recogniser hesitates over a letter, a known caption or a tax id's checksum decides."""

import re

from facturas.domain import taxid
from facturas.sources.ocr_characters import Character, letter_of

# The captions that a reading cannot do without. The dotted type of a till blurs M, N, U and V.
_CAPTIONS = frozenset(
    {"FACTURA", "SIMPLIFICADA", "RECTIFICATIVA", "TICKET", "NUMERO", "NUM", "FECHA", "CLIENTE"}
    | {"NIF", "CIF", "BASE", "IMPONIBLE", "IVA", "IGIC", "IRPF", "CUOTA", "INCLUIDO", "IMPORTE"}
    | {"TOTAL", "SUBTOTAL", "TARJETA", "EFECTIVO", "CAMBIO"}
)
_PIECE = re.compile(r"(?:[^\W_]\.){2,}[^\W_]?|[^\W_]{3,}")  # I.V.A. or IVA
_RATE = re.compile(r"(10|21)([.,]00?)?").fullmatch
_LOST_ORDINAL = re.compile(r"\bN(['’\"*?](?=:|$)|(?=[A-Z][a-z]{2}))").search
_TWINS = {"l": "I", "0": "O"}  # drawn alike in many typefaces, however sure the recogniser is
_ID_LENGTHS = (9, 11)  # with ES before it


def respelled(word: list[Character]) -> list[Character]:
    word = _with_ordinal(word)
    # A till prints % with so few dots that it looks like an 8.
    if (
        word
        and "%" in word[-1].rivals
        and _RATE("".join(character.text for character in word[:-1]))
    ):
        word[-1] = word[-1]._replace(text="%")
    for piece in _PIECE.finditer("".join(character.text for character in word)):
        if _is_known(letters := "".join(map(letter_of, piece[0]))):
            continue
        mended = {
            (piece.start() + n, rival)
            for n, character in enumerate(word[piece.start() : piece.end()])
            for rival in character.rivals + _TWINS.get(character.text, "")
            if _is_known(spelling := letters[:n] + rival + letters[n + 1 :])
            # One digit for another could make a misread id pass as somebody else's.
            and (not any(map(str.isdigit, spelling)) or rival.isdigit() != letters[n].isdigit())
        }
        if len(mended) == 1:
            index, letter = mended.pop()
            text = letter.lower() if index > piece.start() and piece[0][1:].islower() else letter
            word[index] = word[index]._replace(text=text)
    return word


def _with_ordinal(word: list[Character]) -> list[Character]:
    """The small ring of `Nº` is often dropped, or read as a mark."""
    found = _LOST_ORDINAL("".join(character.text for character in word))
    if not found:
        return list(word)
    ring = word[found.start()]._replace(text="º", rivals="")
    return [*word[: found.start() + 1], ring, *word[found.end() :]]


def _is_known(letters: str) -> bool:
    if letters.replace(".", "") in _CAPTIONS:
        return True
    return len(letters) in _ID_LENGTHS and taxid.check_spanish(letters).valid
