"""Takings that are the total of other rows: a month's on a summary tab, or typed in by hand."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.books.listed import APART
from facturas.books.tills import table_of, till_of
from facturas.domain.periods import Quarter, month_of

Days = dict[date, list[Entry]]
_FEWEST_DAYS = 3  # two may add up to a third by chance
_MANY_DAYS = 10


class Total(NamedTuple):
    rows: list[Entry]  # of one table and one day
    parts: list[Entry]  # what they may be the total of
    is_sure: bool


def gross(entries: Sequence[Entry]) -> int:
    return sum([line.charged for entry in entries for line in entry.lines])


class _Pool:
    """Sales by day, of which a row elsewhere may be the total."""

    def __init__(self, tables: Sequence[Days], has_invoices: bool = False) -> None:
        self.has_invoices = has_invoices
        self.days: Days = defaultdict(list)
        for days in tables:
            for day, rows in days.items():
                self.days[day] += rows
        self.sums = {day: gross(rows) for day, rows in self.days.items()}

    def within(self, first: date, last: date) -> list[date]:
        return [day for day in self.sums if first <= day <= last]


def period_totals(rows: Sequence[Entry], numbered: Sequence[Entry]) -> Iterator[Total]:
    """`rows` are the counted sales with no number, and `numbered` the others."""
    tables: dict[object, Days] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row.issue_date:
            tables[table_of(row)][date.fromisoformat(row.issue_date)].append(row)
    if not tables or (len(tables) < 2 and not numbered):
        return
    yield from _sums_of_tills(tables)
    invoices: Days = defaultdict(list)
    for sale in numbered:
        if sale.issue_date:
            invoices[date.fromisoformat(sale.issue_date)].append(sale)
    of_invoices = _Pool([invoices], has_invoices=True)
    daily = {table: _Pool([days]) for table, days in tables.items() if _has_running_days(days)}
    # A workbook may have a tab for each day, and the days may be typed in one by one.
    single = [days for days in tables.values() if len(days) == 1]
    together = _Pool([*(pool.days for pool in daily.values()), *single])
    for table, days in tables.items():
        if table in daily and table is not None:
            continue
        pools = [together, *(pool for other, pool in daily.items() if other != table), of_invoices]
        months = Counter((day.year, day.month) for day in days)
        found: dict[date, Total] = {}
        for day, own in days.items():
            is_alone = months[day.year, day.month] == 1
            totals = [each for pool in pools for each in _totals(own, day, is_alone, pool)]
            if totals:
                found[day] = max(totals, key=lambda total: total.is_sure)
        yield from found.values()
        # A summary's first and last weeks run into other periods, whose rows are not here.
        if table and len(found) > 1 and 2 * len(found) >= len(days):
            parts = next(iter(found.values())).parts
            yield from (Total(own, parts, False) for day, own in days.items() if day not in found)


def _sums_of_tills(tables: Mapping[object, Days]) -> Iterator[Total]:
    """A day's row that is the sum of what several tills took, as on a tab named `Total`."""
    of_tills: Days = defaultdict(list)
    others = []
    for day, own in (pair for days in tables.values() for pair in days.items()):
        if till_of(own[0]) is not None:
            of_tills[day] += own
        elif APART not in own[0].notes.split():
            others.append((day, own))
    for day, own in others if of_tills else ():
        if len(set(map(till_of, parts := of_tills[day]))) > 1 and gross(own) == gross(parts):
            yield Total(own, parts, True)


def _has_running_days(days: Days) -> bool:
    return any(day + timedelta(n) in days for day in days for n in (1, 2, 3))


def _totals(own: list[Entry], day: date, is_alone: bool, pool: _Pool) -> Iterator[Total]:
    """`is_alone` says that its table has no other day in that month."""
    month, quarter, week = month_of(day), Quarter.of(day).period, timedelta(6)
    spans = [(month.first, month.last), (quarter.first, quarter.last)]
    spans += [(day - week, day), (day, day + week)]
    taken, at_an_end = gross(own), day in spans[0]
    is_inside = any(row is own[0] for row in pool.days.get(day, ()))
    only_own = is_inside and len(pool.days[day]) == len(own)
    for span in spans:
        days = [each for each in pool.within(*span) if each != day or not only_own]
        added = sum(pool.sums[each] for each in days) - (taken if is_inside and not only_own else 0)
        if len(days) < _FEWEST_DAYS or added <= 0:
            continue
        is_equal = taken == added
        # No one day takes nearly as much as the rest of its month.
        is_near = span == spans[0] and 5 * taken >= 4 * added and not pool.has_invoices
        if is_equal or (is_near and (at_an_end or len(days) >= _MANY_DAYS)):
            places = {row.place for row in own}
            parts = [row for each in sorted(days) for row in pool.days[each]]
            parts = [row for row in parts if row.place not in places]
            is_sure = is_equal and is_alone and at_an_end and span in spans[:2]
            if _may_repeat(own[0], parts, is_sure):
                yield Total(own, parts, is_sure)


def _may_repeat(row: Entry, parts: Sequence[Entry], is_sure: bool) -> bool:
    """Accepting a workbook as another till's says nothing of its own summary."""
    if row.has(APART):
        return is_sure and all(part.path == row.path for part in parts)
    till = till_of(row)
    return is_sure or till is None or any(till_of(part) in (None, till) for part in parts)
