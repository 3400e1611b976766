"""Documents of a closed quarter that go on counting though no file holds them any more."""

from collections.abc import Callable, Iterable

from facturas.books.entry import Entry

FILE_GONE = "file_gone"  # their note
_SAME: tuple[Callable[[Entry], object], ...] = (
    lambda entry: (entry.side, entry.issue_date, entry.total, entry.counterparty),
    lambda entry: (entry.side, entry.issue_date, entry.path),
)


def not_superseded(absent: Iterable[Entry], newcomers: Iterable[Entry]) -> list[Entry]:
    """Without those that were saved again in another form, or mended in their own file.

    A new scan, or an edited row of takings, is another document. Each stands for one that is absent.
    """
    absent, newcomers = list(absent), list(newcomers)
    for likeness in _SAME if absent and newcomers else ():
        unused: dict[object, list[Entry]] = {}
        for entry in newcomers:
            unused.setdefault(likeness(entry), []).append(entry)
        absent = [e for e in absent if not ((alike := unused.get(likeness(e))) and alike.pop())]
        newcomers = [entry for alike in unused.values() for entry in alike]
    return absent
