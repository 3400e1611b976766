"""Text for a field of limited length. A name may be shortened, but never a number or a tax id."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from facturas.inbox.exports.programs import ImportFile

_LOOK_ALIKES = str.maketrans("‐‑–—−‘’“”ŁłĐđ", "-----''\"\"LlDd")


def one_line(text: str) -> str:
    shown = (c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))
    return " ".join("".join(shown).split())


@cache
def _nearest(character: str, encoding: str) -> str:
    bare = unicodedata.normalize("NFKD", character)
    found = character.encode(encoding, "ignore") or bare.encode("ascii", "ignore")
    return found.decode(encoding) or "?"


def in_encoding(text: str, encoding: str) -> str:
    """On one line, and with one byte for each character."""
    return "".join(_nearest(c, encoding) for c in one_line(text).translate(_LOOK_ALIKES))


def is_carried(text: str | None, room: int, encoding: str) -> bool:
    written = in_encoding(text or "", encoding)
    return len(written) <= room and written.count("?") == (text or "").count("?")


def label(text: str, room: int, encoding: str) -> str:
    return in_encoding(text, encoding)[:room]


def compact_date(day: str | None) -> str:
    return (day or "").replace("-", "")


def text_file(name: str, lines: Iterable[str], encoding: str) -> ImportFile:
    records = [(line + "\r\n").encode(encoding) for line in lines]
    return ImportFile(name, len(records), lambda path: Path(path).write_bytes(b"".join(records)))
