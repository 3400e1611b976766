"""The queue as the page goes through it: one list at a time, and on from any document."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from facturas.domain.periods import Period
from facturas.inbox.access.paging import DEFAULT_LIMIT, MAX_LIMIT, Key, Pager
from facturas.inbox.access.workspace import View
from facturas.inbox.questions import queue
from facturas.inbox.results.books import QueueItem, ReviewQueue
from facturas.inbox.results.settling import QueuePage
from facturas.store import documents
from facturas.store.documents import Place

T = TypeVar("T")
Whose = tuple[str, Period] | None  # a taxpayer's queue for a period, or everyone's
_OF_EACH_GROUP = 3
_COPIES_SKIPPED = 10


class _Sieve(Pager):
    """It pages one of the answer's two lists, and keeps what it was given to pick from."""

    def __init__(
        self,
        limit: int,
        cursor: str | None,
        listed: str,
        keep: Callable[[list[Any]], list[Any]] = list,
    ) -> None:
        super().__init__(limit, cursor, omit={"queue", "flags"} - {listed})
        self.given: dict[str, list[Any]] = {}
        self._keep = keep

    def pick(self, name: str, items: Iterable[T], key: Callable[[T], Key], start: Key) -> list[T]:
        given = self.given[name] = list(items)
        return super().pick(name, self._keep(given) if name == "queue" else given, key, start)


def _ask(view: View, pager: Pager, whose: Whose) -> ReviewQueue:
    return (
        queue.taxpayers_queue(view, pager, *whose) if whose else queue.everyones_queue(view, pager)
    )


def _first_of_each_group(keyed: list[Any]) -> list[Any]:
    """So that one large group does not fill page after page."""
    seen, kept = Counter[str](), []
    for key, waiting in keyed:
        seen[waiting.group] += 1
        if not waiting.group or seen[waiting.group] <= _OF_EACH_GROUP:
            kept.append((key, waiting))
    return kept


def page_of(view: View, whose: Whose, cursor: str | None, flags: bool, group: str) -> QueuePage:
    """The flags, or all the documents of one group, or else a few of each group."""

    def of_the_group(keyed: list[Any]) -> list[Any]:
        return [(key, waiting) for key, waiting in keyed if waiting.group == group]

    listed = "flags" if flags else "queue"
    pager = _Sieve(DEFAULT_LIMIT, cursor, listed, of_the_group if group else _first_of_each_group)
    answer = _ask(view, pager, whose)
    for flag in (flag for flag in answer.flags if not flag.id):  # so that it can be opened
        own = documents.of_file(view.db, os.fsencode(flag.path))
        flag.id = next((row.document for row in own if row.part == flag.part), None)
    return QueuePage(answer, len(pager.given["flags"]))


def position_of(view: View, whose: Whose, cursor: str | None, place: Place) -> str | None:
    """A cursor for what follows a document, which holds once it has left the queue."""
    pager = _Sieve(MAX_LIMIT, cursor, "queue", lambda keyed: [])
    _ask(view, pager, whose)
    for key, waiting in pager.given["queue"]:
        if waiting.place == place:
            pager.resume("queue", key)
            return pager.next_cursor
    return cursor


def first_after(view: View, whose: Whose, position: str | None, but: str) -> QueueItem | None:
    found = _ask(view, _Sieve(_COPIES_SKIPPED, position, "queue"), whose).documents
    return next((item for item in found if item.id and item.id != but), None)
