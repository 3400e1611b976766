"""The reasons for a blocker, and what a dismissal remembers of each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.books.remarks import Values
from facturas.domain.periods import Period
from facturas.inbox.results.books import BlockerCode

FILES_NAMED, _LONGEST_NAME = 3, 60


class Trigger(NamedTuple):
    """One thing that raises a blocker."""

    id: str  # what a dismissal remembers of it
    day: str = ""
    file: str = ""  # its name, where the blocker gives names
    parts: tuple[Period, ...] = ()  # of the period, if it does not bear on all of it


@dataclass(frozen=True, slots=True)
class Cause:
    """One reason for a blocker. With no triggers it cannot be dismissed."""

    code: BlockerCode
    says: str  # a key of the catalogue's `blocker` section; its first value is the count
    count: int
    triggers: Callable[[], Sequence[Trigger]] = tuple  # called only if something was dismissed
    value: str = ""
    subjects: tuple[tuple[str, Values], ...] = ()  # the messages that `value` words, if it does

    @property
    def is_dismissable(self) -> bool:
        return self.triggers is not tuple


def triggers_of(entries: Iterable[Entry]) -> list[Trigger]:
    return [Trigger(entry.document, entry.day) for entry in entries]


def on_documents(code: BlockerCode, says: str, entries: list[Entry], value: str = "") -> Cause:
    return Cause(code, says, len(entries), lambda: triggers_of(entries), value)


def some_files(triggers: Sequence[Trigger], count: int) -> str:
    names = [each.file[-_LONGEST_NAME:] for each in triggers[:FILES_NAMED] if each.file]
    return ", ".join(names + ["..."] * (0 < len(names) < count))
