"""A small summary of a text's letters, which tells what wordings it cannot hold.

A wording matches only where its letters follow one another in a phrase, whatever lies between
them. So the sketch is a Bloom filter of each run of four letters. It may take a text for one that
holds a wording, which costs one needless reading, but never the reverse.
"""

import re
import zlib
from collections.abc import Callable, Collection, Iterable
from functools import cache

from facturas.reader.lexicon import ATOM, fold

_NO_LETTERS = bytes(code for code in range(128) if not ATOM.match(chr(code)))
_RUNS = re.compile(rb"(?=([^ ]{4}))")
# About 340 bytes for an invoice. Of those that lack a wording of ten letters, one in some
# hundreds passes for holding it. One of under four letters has no run, so every text passes.
_BITS_FOR_A_RUN = 4
_LEAST_BYTES = 32


def letters_of(texts: Iterable[str]) -> bytes:
    """Each text squashed, with a blank between one and the next."""
    plain = (fold(text).encode("ascii", "ignore") for text in set(texts))
    return b" ".join([each.translate(None, _NO_LETTERS) for each in plain]).strip()


def sketch_of(letters: Iterable[bytes]) -> bytes:
    """Empty if there are no letters."""
    if not (text := b" ".join(filter(None, letters))):
        return b""
    runs = set(_RUNS.findall(text))
    size = max(_LEAST_BYTES, len(runs) * _BITS_FOR_A_RUN // 8)
    return _bits(runs, size).to_bytes(size, "big")


def holding_any(wordings: Collection[str]) -> Callable[[bytes], bool]:
    """The test of whether a sketch's text may hold one of these squashed wordings."""

    @cache
    def masks(size: int) -> list[int]:
        return [_bits(_RUNS.findall(wording.encode()), size) for wording in wordings]

    def may_hold(sketch: bytes) -> bool:
        bits = int.from_bytes(sketch, "big")
        return bool(sketch) and any(bits & mask == mask for mask in masks(len(sketch)))

    return may_hold


def _bits(runs: Iterable[bytes], size: int) -> int:
    """Two for each run. Their places depend on the size, so texts seldom share a false match."""
    count = 8 * size - 1  # odd, so that the whole hash bears on a place
    digits = bytearray(b"0" * count)
    for hashed in map(zlib.crc32, runs):
        digits[hashed % count] = digits[hashed // count % count] = 49  # the digit 1
    return int(digits, 2)
