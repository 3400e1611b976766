"""Plain text as pages of positioned words: each character takes one cell of a grid."""

import re
import unicodedata

from charset_normalizer import from_bytes

from facturas.domain.content import Page, Word
from facturas.sources.limits import Refused, check_characters, check_pages

_WIDTH, _HEIGHT, _PITCH = 60, 100, 120
# What programs in Spain save text in. Left open, the detector mistakes ñ and º for other alphabets.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(data: bytes) -> str:
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    best = min(found, key=lambda m: m.encoding == "cp1252", default=None)  # the last resort
    if best is None:
        raise Refused("not_text")
    # Fixed-width exports pad with NUL. Binary files have the other low control codes as well.
    text = str(best).replace("\0", " ")
    if re.search(r"[\x01-\x08]", text):
        raise Refused("not_text")
    return text


def text_pages(data: bytes) -> tuple[Page, ...]:
    check_characters(len(text := decoded(data)))
    sheets = unicodedata.normalize("NFC", text).rstrip().split("\f")
    check_pages(len(sheets))
    return tuple(_page(number, sheet) for number, sheet in enumerate(sheets, 1))


def _page(number: int, sheet: str) -> Page:
    # A tab always parts two cells, even where the next stop is one column away.
    lines = [line.replace("\t", " \t").expandtabs() for line in sheet.splitlines()]
    words = tuple(
        Word(w[0], w.start() * _WIDTH, row * _PITCH, w.end() * _WIDTH, row * _PITCH + _HEIGHT)
        for row, line in enumerate(lines)
        for w in re.finditer(r"\S+", line)
    )
    return Page(number, max(map(len, lines), default=0) * _WIDTH, len(lines) * _PITCH, words)
