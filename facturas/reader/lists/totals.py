"""Totals rows. They are no sales, and they check that no row was lost or misread."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from facturas.domain.content import Cell
from facturas.domain.findings import Finding, failed
from facturas.reader.lists.tables import letters_of
from facturas.reader.lists.values import months, plain

_LABEL = re.compile(r"\W*(?:gran |grand |importe )?(?:(?:sub)?tota(?:l|les|ls)|sumas?)\b(.*)")
_PERIOD_WORDS = frozenset(
    "de del dia diario semana mes mensual trimestre t q er o ano anual general y sigue".split()  # noqa: SIM905
)
_MARKS_BACK = 120  # a quarter's total may follow one for each of its days


def is_label(cell: Cell, strictly: bool = False) -> bool:
    """Strictly, only a period may follow the word: `Total Hogar SL` is a customer."""
    if not isinstance(cell, str) or not (found := _LABEL.match(plain(cell))):
        return False
    words = re.findall(r"[a-z]+", found[1]) if strictly else ()
    return all(word in _PERIOD_WORDS or word in months() for word in words)


class Sums:
    """Running sums of the columns, with and without the cancelled rows."""

    def __init__(self, columns: Sequence[int]) -> None:
        self.count = 0
        self._all = dict.fromkeys(columns, 0)
        self._void = dict.fromkeys(columns, 0)
        self._marks: list[tuple[int, dict[int, int], dict[int, int]]] = []
        self.mark()

    def add(self, values: Mapping[int, int | None], void: bool) -> None:
        self.count += 1
        for sums in (self._all, self._void) if void else (self._all,):
            for column in sums:
                sums[column] += values[column] or 0

    def mark(self) -> int:
        """Notes a place where a subtotal's run of rows may begin or end."""
        if not self._marks or self._marks[-1][0] != self.count:
            self._marks.append((self.count, self._all.copy(), self._void.copy()))
        return len(self._marks) - 1

    def between(self, first: int, last: int, column: int) -> int:
        return self._marks[last][1][column] - self._marks[first][1][column]

    def _is_sum(self, cents: int, column: int, first: int, last: int, fewest: int) -> bool:
        (start, _, void_before), (end, _, void) = self._marks[first], self._marks[last]
        whole = self.between(first, last, column)
        standing = whole - void[column] + void_before[column]
        # Cells may hold fractions of a cent, which the total adds before it is rounded.
        gap = min(abs(cents - whole), abs(cents - standing))
        return end - start >= fewest and gap <= math.isqrt(end - start) // 2

    def explains(self, cents: int, column: int, mark: int, fewest: int, ahead: bool) -> bool:
        """Whether it is the sum of some rows that end at a mark or, if `ahead`, begin at it."""
        runs = [(first, mark) for first in (0, *range(mark, 0, -1)[:_MARKS_BACK])]
        if ahead:
            last = len(self._marks) - 1
            runs += [(mark, min(mark + 1, last)), (mark, last)]
        return any(self._is_sum(cents, column, *run, fewest) for run in runs)

    def is_last_their_sum(self, last: Mapping[int, int | None]) -> bool:
        """A total may bear the period's last day, and no label."""
        doubled = all(whole == 2 * (last[column] or 0) for column, whole in self._all.items())
        return self.count > 4 and doubled and any(self._all.values())

    def of_whole_columns(self) -> list[int]:
        return [*self._all.values(), *(self._all[c] - self._void[c] for c in self._all)]


class ByRate:
    """Running sums of each rate: of all the rows, and of those since the last subtotal."""

    def __init__(self) -> None:
        self._all: dict[int | None, int] = defaultdict(int)
        self._marked: dict[int | None, int] = {}

    def add(self, rate: int | None, cents: int) -> None:
        self._all[rate] += cents

    def mark(self) -> None:
        self._marked = dict(self._all)

    def is_sum(self, rate: int | None, cents: int) -> bool:
        whole = self._all[rate]
        return cents in (whole, whole - self._marked.get(rate, 0), sum(self._all.values()))


def disagreement(
    sums: Sums, number: int, mark: int, values: Mapping[int, int], summary: Iterable[int]
) -> Finding | None:
    """`summary` are the sums that may stand in any column, as in a block below the table."""
    known = {*summary, *sums.of_whole_columns()}
    for column, cents in values.items():
        if cents not in known and not sums.explains(cents, column, mark, 0, ahead=True):
            added = sums.between(0, mark, column) or sums.between(0, -1, column)
            return failed("sheet", "totals_differ", f"{letters_of(column)}{number}", cents, added)
    return None
