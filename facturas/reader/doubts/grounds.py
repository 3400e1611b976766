"""What the test of a doubt gives when the doubt holds."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from facturas.domain.findings import Anchor
from facturas.reader.choose.choices import Choices


class Ground(NamedTuple):
    values: tuple[int | str, ...] = ()  # for the message
    anchor: Anchor | None = None  # of the printed value that causes the doubt


Grounds = Iterator[Ground]
Test = Callable[[Choices], Grounds]
