"""What looks wrong with a client's folders, although no figure is in doubt."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from facturas.books.entry import Entry
from facturas.books.settle import Settled
from facturas.domain.periods import Period

_DIGITS = re.compile(r"\d+")
_WIDEST_GAP = 50  # a longer jump is another series, or no counter at all


@dataclass(frozen=True, slots=True)
class Flag:
    code: str
    path: bytes
    values: tuple[str, ...]


def filing_flags(
    settled: Settled, misfiled: Iterable[Entry], with_folders: Collection[str]
) -> Iterator[Flag]:
    """`with_folders` are the clients that have folders of their own."""
    for entry in misfiled:
        yield Flag("wrong_client", entry.path, (entry.taxpayer,))
    for entry in settled.counted:
        if entry.taxpayer not in with_folders or not entry.folder_of:
            continue
        folders = {copy.folder_of for copy in settled.copies.get(entry.key, [entry])}
        if entry.taxpayer not in folders and entry.counterparty not in folders:
            yield Flag("wrong_client", entry.path, (entry.folder_of,))
        elif entry.taxpayer not in folders:
            yield Flag("missing_copy", entry.path, (entry.number or "", entry.taxpayer))
        elif entry.counterparty in with_folders and entry.counterparty not in folders:
            yield Flag("missing_copy", entry.path, (entry.number or "", entry.counterparty))


def numbering_gaps(sales: Iterable[tuple[str, str, bytes]], period: Period) -> Iterator[Flag]:
    """`sales` are the year's numbers, days and paths. A gap is reported on the sale that follows it."""
    series: dict[tuple[str, str], dict[int, tuple[str, str, bytes]]] = defaultdict(dict)
    for sale in sales:
        if counter := _counter(sale[0], sale[1][:4]):
            around = sale[0][: counter.start()], sale[0][counter.end() :]
            series[around].setdefault(int(counter[0]), sale)
    first, last = str(period.first), str(period.last)
    for numbered in series.values():
        counters = sorted(numbered)
        for before, after in pairwise(counters):
            number, day, path = numbered[after]
            if 1 < after - before <= _WIDEST_GAP and first <= day <= last:
                yield Flag(
                    "numbering_gap", path, (str(after - before - 1), numbered[before][0], number)
                )


def _counter(number: str, year: str) -> re.Match[str] | None:
    """The last run of digits, unless that is the year, as in `4/2026`."""
    runs = list(_DIGITS.finditer(number))
    if len(runs) > 1 and runs[-1][0] in (year, year[2:]) and runs[0][0] not in (year, year[2:]):
        runs.pop()
    return runs[-1] if runs else None
