"""Cursors. One cursor carries the position of each of an answer's lists."""

import base64
import json
from collections.abc import Callable, Collection, Iterable
from heapq import nsmallest
from itertools import islice
from typing import Any, Literal, TypeVar, get_args

from facturas.domain.errors import Sentence, UsageError

T = TypeVar("T")
Key = tuple[Any, ...]
# Concise leaves out the lists of documents. Brief gives a few of each, and a cursor for the rest.
ResponseFormat = Literal["concise", "brief", "detailed"]
DEFAULT_LIMIT, MAX_LIMIT = 50, 200
_A_FEW = 4
_BAD_CURSOR = Sentence(
    "This cursor is not from this kind of answer. Pass next_cursor unchanged, or leave it out to start again."
)


def is_concise(response_format: str) -> bool:
    if response_format not in get_args(ResponseFormat):
        raise UsageError("response_format must be concise, brief or detailed.")
    return response_format == "concise"


def pager_for(limit: int, cursor: str | None, response_format: str, *long_lists: str) -> "Pager":
    if is_concise(response_format):
        return Pager(limit, cursor, omit=long_lists)
    return Pager(limit, cursor, short=long_lists if response_format == "brief" else ())


class Pager:
    def __init__(
        self,
        limit: int,
        cursor: str | None,
        omit: Collection[str] = (),
        short: Collection[str] = (),
    ) -> None:
        """The lists named in `omit` stay empty on every page. Those in `short` begin with a few."""
        if not 1 <= limit <= MAX_LIMIT:
            raise UsageError(
                "limit must be from 1 to {max_limit}, not {limit}.",
                max_limit=MAX_LIMIT,
                limit=limit,
            )
        self.limit = limit
        self.omitted, self._short = sorted(omit), () if cursor else short
        self._positions: dict[str, Any] | None = None
        self._next: dict[str, Key] = {}
        self._known = False
        if cursor:
            try:
                self._positions = dict(json.loads(base64.urlsafe_b64decode(cursor)))
            except (ValueError, TypeError) as error:
                raise UsageError(_BAD_CURSOR) from error

    def after(self, name: str, start: Key) -> Key | None:
        """The key after which a list resumes, or None if it has ended. `start` is below every key."""
        if name in self.omitted:
            self._known |= name in (self._positions or ())
            return None
        if self._positions is None:
            return start
        if name not in self._positions:
            return None
        self._known = True
        try:
            pairs = list(zip(start, self._positions[name], strict=True))
            found = tuple(
                v.encode("latin-1") if isinstance(like, bytes) else type(like)(v)
                for like, v in pairs
            )
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            raise UsageError(_BAD_CURSOR) from error
        if any(isinstance(value, int) and abs(value) >= 2**63 for value in found):
            raise UsageError(_BAD_CURSOR)
        return found

    def take(self, name: str, items: Iterable[T], key: Callable[[T], Key]) -> list[T]:
        """A page of items that are in order already, and past the position."""
        limit = min(self.limit, _A_FEW) if name in self._short else self.limit
        page = list(islice(items, limit + 1))
        if len(page) > limit:
            self.resume(name, key(page[limit - 1]))
        return page[:limit]

    def pick(self, name: str, items: Iterable[T], key: Callable[[T], Key], start: Key) -> list[T]:
        """A page of items in any order."""
        if (after := self.after(name, start)) is None:
            return []
        later = items if after is start else (item for item in items if key(item) > after)
        return self.take(name, nsmallest(self.limit + 1, later, key), key)

    def resume(self, name: str, key: Key) -> None:
        self._next[name] = tuple(v.decode("latin-1") if isinstance(v, bytes) else v for v in key)

    @property
    def next_cursor(self) -> str | None:
        if self._positions is not None and not self._known:
            raise UsageError(_BAD_CURSOR)
        return (
            base64.urlsafe_b64encode(json.dumps(self._next).encode()).decode()
            if self._next
            else None
        )
