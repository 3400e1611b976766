"""What looks wrong with a client's folders, although no figure is in doubt."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from facturas.books import twins
from facturas.books.entry import Entry
from facturas.books.settle import Settled
from facturas.domain.periods import ALL_TIME, Period

_DIGITS = re.compile(r"\d+")
_WIDEST_GAP = 50  # a longer jump is another series, or no counter at all
_ISSUED_AHEAD = timedelta(days=92)  # a quarter's rents may be invoiced in one go


@dataclass(frozen=True, slots=True)
class Flag:
    code: str
    path: bytes
    values: tuple[str, ...]
    # For a flag on one document, which a page can then link to.
    part: str | None = None
    document: str | None = None


def filing_flags(
    settled: Settled, misfiled: Iterable[Entry], with_folders: Collection[str]
) -> Iterator[Flag]:
    """`with_folders` are the clients that have folders of their own."""
    for entry in misfiled:
        yield Flag("wrong_client", entry.path, (entry.taxpayer,))
    yield from _same_amounts(settled.counted)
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


def _same_amounts(counted: list[Entry]) -> Iterator[Flag]:
    """Invoices with the parties, date and total of another, which may be it under a new number."""
    for group in twins.lookalikes(counted):
        first: dict[str, Entry] = {}
        for entry in sorted(group, key=lambda e: (e.key, e.place)):
            other = first.setdefault(entry.counterparty if entry.side == "issued" else "", entry)
            # A shop's own tickets repeat their amounts all day.
            if other is not entry and (entry.counterparty or entry.side == "received"):
                yield Flag("same_amount", entry.path, (entry.number or "", other.number or ""))


def noting_same_amounts(counted: list[Entry]) -> list[Entry]:
    """The same entries, with a note on the purchases that share a supplier, a date and a total."""
    groups = twins.lookalikes([entry for entry in counted if entry.side == "received"])
    if not (keys := {entry.key for group in groups for entry in group}):
        return counted
    return [entry.noting("same_amount") if entry.key in keys else entry for entry in counted]


def far_future(today: date) -> Period:
    """The days on which nothing can have been issued yet."""
    return Period(today + _ISSUED_AHEAD + timedelta(days=1), ALL_TIME.last)


def future_dates(entries: Iterable[Entry], today: date) -> Iterator[Flag]:
    """The checks have no clock, so a year that is only a little wrong passes them."""
    first = str(far_future(today).first)
    for entry in entries:
        if not entry.code and entry.side != "misfiled" and (entry.issue_date or "") >= first:
            yield Flag("future_date", entry.path, (entry.issue_date or "",))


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
