"""The folders that one answer may see, as ranges of paths."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

SEPARATOR = os.sep.encode()
_CHAIN = 50


def bounds(folder: bytes) -> tuple[bytes, bytes]:
    """Every path below a folder lies strictly between these two."""
    stem = folder.rstrip(SEPARATOR)
    return stem + SEPARATOR, stem + bytes([SEPARATOR[0] + 1])


def is_within(path: bytes, folder: bytes) -> bool:
    return path == folder or path.startswith(bounds(folder)[0])


def ancestors(path: bytes) -> tuple[bytes, ...]:
    """The nearest first."""
    parent = os.path.dirname(path)
    return () if parent == path else _from_upwards(parent)


@lru_cache(maxsize=4096)  # by folder, since there are far fewer of them than files
def _from_upwards(folder: bytes) -> tuple[bytes, ...]:
    found = [folder]
    while (parent := os.path.dirname(folder)) != folder:
        found.append(folder := parent)
    return tuple(found)


def outermost(folders: Iterable[bytes]) -> tuple[bytes, ...]:
    """In path order, without those that lie inside another."""
    kept: list[bytes] = []
    for folder in sorted(set(folders), key=bounds):
        if not kept or not is_within(folder, kept[-1]):
            kept.append(folder)
    return tuple(kept)


@dataclass(frozen=True, slots=True)
class Scope:
    folders: tuple[bytes, ...]  # none inside another
    recursive: bool = True
    # Where the index keeps the entries with no file that go with those folders. They are not on
    # the disk. Dismissals store a digest of a scope's repr, so this stays out of it.
    entered: tuple[bytes, ...] = field(default=(), repr=False)

    @property
    def places(self) -> tuple[bytes, ...]:
        """All that its documents lie in, in path order."""
        return (
            tuple(sorted((*self.folders, *self.entered), key=bounds))
            if self.entered
            else self.folders
        )

    def holds(self, path: bytes) -> bool:
        if not self.recursive:
            return os.path.dirname(path) in self.places
        return any(is_within(path, folder) for folder in (*self.folders, *self.entered))

    def touches(self, folder: bytes) -> bool:
        return any(
            is_within(own, folder) or (self.recursive and is_within(folder, own))
            for own in self.folders
        )

    def sql(self, column: str = "path") -> str:
        """A condition on a column of paths. Paths go in as hexadecimal, so no name becomes SQL."""
        return _condition(self, column)


@lru_cache(maxsize=64)
def _condition(scope: Scope, column: str) -> str:
    terms = []
    for low, high in map(bounds, (*scope.folders, *scope.entered)):
        term = f"{column} > X'{low.hex()}' AND {column} < X'{high.hex()}'"
        if not scope.recursive:
            term += f" AND NOT instr(substr({column}, {len(low) + 1}), X'{SEPARATOR.hex()}')"
        terms.append(term)
    return _any_of(terms or [f"length({column}) < 0"])


def _any_of(terms: list[str]) -> str:
    """As a balanced tree, since SQLite refuses an expression that is 1,000 levels deep."""
    if len(terms) <= _CHAIN:
        return f"({' OR '.join(terms)})"
    half = len(terms) // 2
    return f"({_any_of(terms[:half])} OR {_any_of(terms[half:])})"
