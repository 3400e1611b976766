"""Entered costs that look like the total of others: a quarter's beside its months'."""

from collections.abc import Iterable, Iterator

from facturas.books.entered import is_cost
from facturas.books.entry import Entry
from facturas.domain.periods import Quarter

_MARGIN = 0.1  # a monthly fee may change during the period


def totals_of_others(entries: Iterable[Entry]) -> Iterator[Entry]:
    by_kind: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        if is_cost(entry.path, entry.type) and entry.base > 0:
            by_kind.setdefault((entry.category, entry.day[:4]), []).append(entry)
    for costs in by_kind.values():
        for whole in costs:
            smaller = [cost for cost in costs if cost.base < whole.base]
            quarter = Quarter.of_text(whole.day)
            months = [cost.base for cost in smaller if Quarter.of_text(cost.day) == quarter]
            year = [cost.base for cost in smaller if quarter.number == 4]
            if _sums(whole.base, months, 3) or _sums(whole.base, year, 4, 12):
                yield whole


def _sums(whole: int, parts: list[int], *counts: int) -> bool:
    """It is their sum, or would be if all of them had been entered."""
    near = (abs(part * count - whole) <= _MARGIN * whole for part in parts for count in counts)
    return sum(parts) == whole or any(near)
