"""The boxes of a run of words, in under three bytes each. Stored indexes depend on every detail."""

import struct
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from operator import add, itemgetter, mul, sub

from facturas.domain.content import Word

# Each character's width in Helvetica, in eighteenths of its size, from the blank onwards. What is
# stored is how far a word is from that, so any other font only takes a little more room.
_ASCII = (
    "056aagc3667b5655aaaaaaaaaa55bbbaiccddcbed59cafde"
    "cedcbdchccb5558a6aa9aa5aa4494faaaa695a9d99999999"
)
_WIDTHS = bytes([10] * 32 + [int(digit, 36) for digit in _ASCII] + [10] * 128)
_SHIFT = 16  # the scale is a whole number, so that every machine rounds alike
_COLUMNS = 5
_NEAR = 9000  # a page's size


def _letter(number: int) -> str:
    """UTF-8 then gives a small number one byte, whatever its sign."""
    return chr(2 * number if number >= 0 else -2 * number - 1)


@cache
def _letters() -> dict[int, str]:
    return {number: _letter(number) for number in range(-_NEAR, _NEAR)}


def _spelt(numbers: Sequence[int]) -> bytes:
    try:
        letters = "".join(itemgetter(*numbers)(_letters()))  # several times quicker
    except KeyError:
        letters = "".join(map(_letter, numbers))
    return letters.encode(errors="surrogatepass")


def _numbers(spelt: bytes) -> list[int]:
    codes = map(ord, spelt.decode(errors="surrogatepass"))
    return [~(code >> 1) if code & 1 else code >> 1 for code in codes]


def _unscaled_widths(text: str, heights: Iterable[int]) -> list[int]:
    words = text.encode("latin-1", "replace").translate(_WIDTHS).split(b"\0")
    return list(map(mul, map(sum, words), heights))


def pack(text: str, words: Sequence[Word]) -> bytes:
    """`text` is the words with blanks between. Empty if a box is too far out to be packed so."""
    _, x0, top, x1, bottom, angles, confidences = zip(*words, strict=True)
    heights, widths = list(map(sub, bottom, top)), list(map(sub, x1, x0))
    drops, unscaled = list(map(sub, top, (0, *top))), _unscaled_widths(text, heights)
    stream, packed = zlib.compressobj(4), b""
    try:
        sample = zip(widths[::5], unscaled[::5], strict=True)
        scales = sorted([(width << _SHIFT) // (guess or 1) for width, guess in sample])
        scale = scales[len(scales) // 2]
        for column in (
            [x if drop else x - end for x, end, drop in zip(x0, (0, *x1), drops, strict=False)],
            [w - (guess * scale >> _SHIFT) for w, guess in zip(widths, unscaled, strict=True)],
            drops,
            list(map(sub, heights, (0, *heights))),
            [*confidences, scale],
        ):
            packed += stream.compress(_spelt(column))
            packed += stream.flush(zlib.Z_BLOCK)  # so that each column gets a code of its own
    except (ValueError, OverflowError, TypeError):
        return b""
    turns = struct.pack(f"<{len(angles)}d", *angles) if any(angles) else b""
    return packed + stream.compress(b"\xff" + turns) + stream.flush()  # no UTF-8 holds that byte


def unpack(text: str, packed: bytes) -> list[Word]:
    texts = text.split(" ")
    letters, _, turns = zlib.decompress(packed).partition(b"\xff")
    *numbers, scale = _numbers(letters)
    count = len(texts)
    lefts, misses, drops, growths, confidences = (
        numbers[column * count : (column + 1) * count] for column in range(_COLUMNS)
    )
    heights, top = list(accumulate(growths)), list(accumulate(drops))
    x0, x1, end = [], [], 0
    guesses = _unscaled_widths(text, heights)
    for left, drop, miss, guess in zip(lefts, drops, misses, guesses, strict=True):
        x0.append(start := left if drop else end + left)
        x1.append(end := start + miss + (guess * scale >> _SHIFT))
    angles = struct.unpack(f"<{count}d", turns) if turns else (0.0,) * count
    rows = zip(texts, x0, top, x1, map(add, top, heights), angles, confidences, strict=True)
    return [tuple.__new__(Word, row) for row in rows]
