"""Values into a record of fixed width. Nothing that is given can move a field."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Literal, NamedTuple

from facturas.domain.errors import FacturasError, Sentence, Term
from facturas.inbox.exports.aeat.layouts import Field, Record

ENCODING = "iso-8859-1"
# Letters of the Union's Latin alphabets that are no plain letter with an accent.
_SPELT = str.maketrans(
    {"Ł": "L", "Ø": "O", "Đ": "D", "Ħ": "H", "Æ": "AE", "Œ": "OE", "ẞ": "SS", "Ŀ": "L"}
)
_JOINING = frozenset(".·'’´")  # S.L. is SL, and not S L
_ALLOWED = re.compile(r"[A-ZÑÇ0-9]*")
_CODE = re.compile(r"[ -~]*")


class Line(NamedTuple):
    """What goes into one record of a layout."""

    record: str
    values: Mapping[str, int | str]
    about: str  # how a message names it


class Altered(NamedTuple):
    how: Literal["text_cut", "text_unwritable"]
    about: str
    given: str
    written: str


def written(record: Record, line: Line) -> tuple[str, list[Altered]]:
    """The record, and the texts that it does not hold whole. Raises if anything else does not fit."""
    cells, altered = [" "] * record.length, []
    for field in record.fields:
        value = line.values.get(field.name, "")
        if field.kind == "is":
            text = field.name
        elif field.kind == "text":
            spelt, is_whole = in_capitals(str(value))
            text = spelt[: field.length].rstrip()
            if not is_whole or text != spelt:
                how: Literal["text_cut", "text_unwritable"]
                how = "text_cut" if is_whole else "text_unwritable"
                altered.append(Altered(how, line.about, str(value), text))
        elif field.kind == "code":
            text = _code(field, str(value), line.about)
        else:
            text = _number(field, int(value or 0), line.about)
        cells[field.start - 1 : field.start - 1 + field.length] = text.ljust(field.length)
    return "".join(cells), altered


def in_capitals(text: str) -> tuple[str, bool]:
    """As the designs allow it, and whether it lost nothing but accents and punctuation."""
    spelt, is_whole = "", True
    for character in unicodedata.normalize("NFC", text).upper().translate(_SPELT):
        parts = character if character in "ÑÇ" else unicodedata.normalize("NFKD", character)
        letters = "".join(part for part in parts if not unicodedata.combining(part)).upper()
        if character in _JOINING:
            continue
        if _ALLOWED.fullmatch(letters):
            spelt += letters
        else:
            spelt += " "
            is_whole &= character != "&" and unicodedata.category(character)[0] in "PZC"
    return " ".join(spelt.split()), is_whole


def _code(field: Field, code: str, about: str) -> str:
    if len(code) > field.length or not _CODE.fullmatch(code):
        raise FacturasError(
            "No file was written: {about} has {code!r} as its {name}, and AEAT's design takes "
            "up to {length} plain characters there.",
            about=about,
            code=code[:60],
            name=Term(field.name.replace("_", " ")),
            length=field.length,
        )
    return code


def _number(field: Field, number: int, about: str) -> str:
    signs = {"number": ("", None), "signed": ("", "N"), "sign_apart": (" ", "N")}
    sign = signs[field.kind][number < 0]
    what = (
        Sentence("box {name}", name=field.name)
        if field.name.isdigit()
        else Sentence("the {name}", name=Term(field.name.replace("_", " ")))
    )
    if sign is None:
        raise FacturasError(
            "No file was written: {what} of {about} is {number:.2f}, and AEAT's design takes no"
            " negative amount there.",
            what=what,
            about=about,
            number=number / 100,
        )
    text = sign + str(abs(number)).zfill(field.length - len(sign))
    if len(text) > field.length:
        raise FacturasError(
            "No file was written: {what} of {about} is {number:.2f}, which does not fit the "
            "{length} digits of AEAT's design.",
            what=what,
            about=about,
            number=number / 100,
            length=field.length - len(sign),
        )
    return text
