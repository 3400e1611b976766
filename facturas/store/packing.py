"""How words and readings are packed, which decides most of the index's size.

An invoice is too short for zlib to learn much from, so it starts from the common strings in
`dictionaries/`. What is stored cannot be unpacked without them: never edit those files.
"""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from facturas.domain.content import Member, Word
from facturas.domain.invoice import Reading
from facturas.store import boxes

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_Members = tuple[Member, ...]
_Readings = tuple[Reading, ...]
_Wordless = tuple[_Members, list[int]]  # with how many words each page had, then each layer
_PAGES = (
    b'[[{"pages":[{"number":1,"width":5950,"height":8420,"words":[]},{"number":2,"words":[]}]}],['
)
_QUOTED = 3000  # letters
_LARGE = 100_000  # bytes, past which speed matters more


class Packed(NamedTuple):
    """A content's members. Those of release 1.0.0, and any with no words, are all in `rest`."""

    rest: bytes  # JSON, and then the text and boxes of any scanner's layers
    text: bytes = b""  # every page's words, with blanks between. Search shares it
    boxes: bytes = b""

    @property
    def size(self) -> int:
        return sum(map(len, self))


@cache
def _codec(shape: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(shape)


@cache
def _dictionary(name: str) -> bytes:
    lines = (Path(__file__).parent / "dictionaries" / f"{name}.txt").read_bytes().splitlines()
    return (b" " if name == "words" else b"").join(lines)


def _deflated(data: bytes, dictionary: bytes) -> bytes:
    stream = zlib.compressobj(6 if len(data) < _LARGE else 1, zdict=dictionary)
    return stream.compress(data) + stream.flush()


def _split(packed: bytes, dictionary: bytes) -> tuple[bytes, bytes]:
    """The first stream's bytes, and what follows it."""
    stream = zlib.decompressobj(zdict=dictionary)
    data = stream.decompress(packed)
    if not stream.eof:
        raise zlib.error("truncated stream")
    return data, stream.unused_data


def _inflated(packed: bytes, dictionary: bytes) -> bytes:
    return _split(packed, dictionary)[0]


def _as_json(shape: Any, value: object, dictionary: bytes) -> bytes:
    return _deflated(_codec(shape).dump_json(value, exclude_defaults=True), dictionary)


def _from_json(shape: Any, packed: bytes, dictionary: bytes) -> Any:
    return _codec(shape).validate_json(_inflated(packed, dictionary))


def _for_readings(words: str) -> bytes:
    """Readings quote their content's words, and their captions in lower case."""
    quoted = words[:_QUOTED].encode()
    return _dictionary("fields") + quoted.lower() + quoted


def pack_readings(readings: Sequence[Reading], words: str) -> bytes:
    return _as_json(_Readings, tuple(readings), _for_readings(words))


def unpack_readings(packed: bytes, words: str) -> _Readings:
    return tuple(_from_json(_Readings, packed, _for_readings(words)))


def pack_text(text: str) -> bytes:
    return _deflated(text.encode(), _dictionary("words"))


def unpack_text(packed: bytes, letters: int = 0) -> str:
    """Given a number of letters, it may stop anywhere after so many."""
    if not letters:
        return _inflated(packed, _dictionary("words")).decode() if packed else ""
    stream = zlib.decompressobj(zdict=_dictionary("words"))
    return stream.decompress(packed, 4 * letters).decode(errors="ignore")


def _apart(words: Sequence[Word]) -> tuple[str, bytes]:
    """Their text and their boxes. No boxes if they cannot be stored apart."""
    text = " ".join([word.text for word in words])
    return text, boxes.pack(text, words) if text.count(" ") == len(words) - 1 else b""


def pack_members(members: Sequence[Member]) -> Packed:
    pages = [page for member in members for page in member.pages]
    text, placed = _apart([word for page in pages for word in page.words])
    if not placed:
        return Packed(_as_json(_Members, tuple(members), _PAGES))
    counts, layers = [len(page.words) for page in pages], b""
    layer_text, layer_placed = _apart([word for page in pages for word in page.layer])
    if layer_placed:  # it has much the same words
        counts += [len(page.layer) for page in pages]
        layers = _deflated(layer_text.encode(), text.encode()) + layer_placed
    wordless = tuple(
        replace(
            m, pages=tuple(replace(p, words=(), layer=() if layers else p.layer) for p in m.pages)
        )
        for m in members
    )
    return Packed(_as_json(_Wordless, (wordless, counts), _PAGES) + layers, pack_text(text), placed)


def unpack_members(packed: Packed) -> _Members:
    if not packed.text:
        return tuple(_from_json(_Members, packed.rest, _PAGES))
    text, (rest, layers) = unpack_text(packed.text), _split(packed.rest, _PAGES)
    members, counts = _codec(_Wordless).validate_json(rest)
    words = boxes.unpack(text, packed.boxes)
    if layers:
        layer_text, layer_placed = _split(layers, text.encode())
        words += boxes.unpack(layer_text.decode(), layer_placed)
    left = iter(words)
    runs = iter([tuple(islice(left, count)) for count in counts])
    for name in ("words", "layer") if layers else ("words",):
        members = [
            replace(member, pages=tuple([replace(p, **{name: next(runs)}) for p in member.pages]))
            for member in members
        ]
    return tuple(members)


def is_all_of(packed: Packed, reading: Reading) -> bool:
    """Whether a document's text is the packed text."""
    if not packed.text or reading.listed:
        return False
    members, _ = _from_json(_Wordless, packed.rest, _PAGES)
    return len(members) == 1 and reading.pages == tuple(range(1, len(members[0].pages) + 1))
