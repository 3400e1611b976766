"""Paths as they are shown and as they are typed."""

import hashlib
import os
import re
import unicodedata

from facturas.domain.errors import UsageError
from facturas.indexer.disk import real_path
from facturas.indexer.presence import is_misnamed

StrPath = str | os.PathLike[str]


def shown(path: bytes) -> str:
    """A byte that is not UTF-8 is written as `\\xf1`, which `resolved` takes back."""
    return path.decode(errors="backslashreplace")


def copy_id(shown_path: str) -> str:
    """Tells apart the copies of one document in a link, which must not carry a path."""
    return hashlib.sha256(shown_path.encode()).hexdigest()[:10]


def printable(text: str) -> str:
    """Text from the command line or an error, without the surrogates that JSON cannot carry."""
    return text.encode(errors="backslashreplace").decode()


def check_name(name: str) -> None:
    """Of a file that is to be written."""
    # Behind a dot, or `a:b.csv` would be the file `b.csv` on the drive `a:`.
    if is_misnamed(os.fsencode(f".{os.sep}{name}")):
        raise UsageError(
            "Windows does not allow the name {name!r}. Choose one with only letters, digits and hyphens.",
            name=name[:200],
        )


def resolved(typed: StrPath, base: bytes = b"") -> bytes:
    """The real path, with `..` and links followed."""
    text = os.path.expanduser(typed)
    try:
        if "\0" in text:  # which Windows would let pass here
            raise ValueError(text)
        unescaped = re.sub(
            rb"\\x([89a-f][0-9a-f])", lambda m: bytes.fromhex(m[1].decode()), os.fsencode(text)
        )
        # An accent may be stored apart from its letter, as a Mac leaves it on a shared disk.
        forms = [text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)]
        forms += [os.fsdecode(unescaped)] if os.name != "nt" else []
        spellings = [os.path.join(os.fsdecode(base), form) for form in forms]
        return real_path(next(filter(os.path.lexists, spellings), spellings[0]))
    except (ValueError, OSError) as error:
        raise UsageError("{text!r} is not a path.", text=printable(text)[:200]) from error
