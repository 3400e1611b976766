"""Paging an answer's lists apart, since a screen shows each in a table of its own."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar

from facturas.books.entry import Entry
from facturas.inbox.access.paging import DEFAULT_LIMIT, Key, Pager

T = TypeVar("T")
NAMES = (
    *("included", "documents", "excluded", "listed", "changes", "flags", "rows", "differences"),
    *("groups", "items", "closes", "stated"),
)


class Lists(Pager):
    """Each list resumes at its own cursor, and one with none starts at its beginning."""

    def __init__(
        self, cursors: Mapping[str, str], omit: Collection[str] = (), limit: int = DEFAULT_LIMIT
    ) -> None:
        super().__init__(limit, None, omit)
        self._cursors = {name: Pager(limit, cursors[name]) for name in NAMES if cursors.get(name)}
        self._kept: dict[str, Callable[[Any], bool]] = {}
        self.following: dict[str, str | None] = {}  # by list, the cursor of its next page

    def keep(self, name: str, wanted: Callable[[Any], bool]) -> None:
        """Only for a list that its answer picks from all its items."""
        self._kept[name] = wanted

    def keep_noted(self, note: str | None) -> None:
        """Of the documents counted, only those behind an assumption."""

        def is_noted(entry: Entry) -> bool:
            return note in entry.notes.split()

        if note:
            self.keep("included", is_noted)
            self.keep("documents", lambda share: is_noted(share[0]))

    def after(self, name: str, start: Key) -> Key | None:
        if not (own := self._cursors.get(name)):
            return super().after(name, start)
        position = own.after(name, start)
        _ = own.next_cursor  # which refuses another list's cursor
        return position

    def pick(self, name: str, items: Iterable[T], key: Callable[[T], Key], start: Key) -> list[T]:
        wanted = self._kept.get(name)
        return super().pick(name, filter(wanted, items) if wanted else items, key, start)

    def resume(self, name: str, key: Key) -> None:
        own = Pager(self.limit, None)
        own.resume(name, key)
        self.following[name] = own.next_cursor
