"""Named reasons for or against a candidate. An explanation is the list of those that held."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from facturas.reader.weights import WEIGHTS

T = TypeVar("T")
Clues = Mapping[str, Callable[[T], object]]  # each name has its weight in `weights`


class Weighed(NamedTuple, Generic[T]):
    score: int
    candidate: T
    clues: tuple[tuple[str, int], ...]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.clues)


def weigh(clues: Clues[T], candidate: T) -> Weighed[T]:
    found, score = [], 0
    for name, holds in clues.items():
        if holds(candidate):
            found.append((name, WEIGHTS[name]))
            score += WEIGHTS[name]
    return Weighed(score, candidate, tuple(found))


def ranked(clues: Clues[T], candidates: Iterable[T]) -> list[Weighed[T]]:
    """Best first; of equals, the first on the page."""
    return sorted([weigh(clues, c) for c in candidates], key=attrgetter("score"), reverse=True)
