"""What the test of a doubt gives when the doubt holds."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from facturas.domain.findings import Anchor
from facturas.reader.choose.choices import Choices
from facturas.reader.layout import Phrase, Span

# Below this, a character that OCR read cannot be trusted where no sum or checksum guards it.
_SURE = 90


class Ground(NamedTuple):
    values: tuple[int | str, ...] = ()  # for the message
    anchor: Anchor | None = None  # of the printed value that causes the doubt


Grounds = Iterator[Ground]
Test = Callable[[Choices], Grounds]


def is_illegible(phrases: list[Phrase], span: Span) -> bool:
    words = (w for phrase in phrases for w in phrase.words if w.x0 < span.x1 and span.x0 < w.x1)
    return any(word.confidence < _SURE for word in words)
