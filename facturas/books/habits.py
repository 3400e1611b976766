"""What a party's other invoices say of one. It may raise a flag, and never sets a value.

A rule speaks only where the others agree among themselves, so an irregular supplier raises nothing.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.domain.periods import Period, Quarter

FEWEST_OTHERS = 5
_QUARTERS_BEFORE, _QUARTERS_AFTER = 5, 2  # enough for a supplier who invoices once a quarter
_USUAL_SHARE = 0.9  # of a supplier's numbers, that must follow its usual shapes
_DIGITS_APART = 3  # a counter gains one digit at a time
# A misplaced decimal mark multiplies by 100. A small order is commoner than a huge one.
_TIMES_MORE, _TIMES_LESS, _TIMES_ALWAYS = 10, 50, 100
_LEAST_GAP = 10_000  # cents: a smaller difference is not worth her look
_ANY_DIGIT = str.maketrans("012345678", "9" * 9)
_RUN = re.compile(r"\d+|[^\W\d_]+")


class Sample(NamedTuple):
    """One invoice of a party. Its copies share the key."""

    key: str
    day: str
    side: str
    type: str
    number: str
    total: int


class Oddity(NamedTuple):
    code: str
    others: int  # how many invoices it was compared with
    usual: tuple[str | int, ...] = ()  # an integer is money, in cents


def days_compared(quarter: Quarter) -> Period:
    """Those whose invoices say what is usual in a quarter."""
    return Period(quarter.plus(-_QUARTERS_BEFORE).first, quarter.plus(_QUARTERS_AFTER).period.last)


def without_a_like(entries: Iterable[Entry]) -> list[Entry]:
    """Those that no other of these resembles. The rest cannot be odd, whatever came before.

    It spares reading the history of most regular suppliers, who invoice every month.
    """
    by_party: dict[str, list[Entry]] = {}
    for entry in entries:
        by_party.setdefault(entry.counterparty, []).append(entry)
    return [e for own in by_party.values() for e in (_alone(own) if len(own) > 1 else own)]


def _alone(entries: list[Entry]) -> list[Entry]:
    groups: dict[object, list[Entry]] = {}
    for e in entries:
        bought = e.side == "received" and (e.type, (e.number or "").translate(_ANY_DIGIT))
        groups.setdefault((e.day[:4], (int(e.day[5:7]) + 2) // 3, bought), []).append(e)
    alone = []
    for group in groups.values():
        group.sort(key=lambda entry: entry.total or 0)
        near = [False, *(_are_near(one, other) for one, other in pairwise(group)), False]
        alone += [entry for n, entry in enumerate(group) if not near[n] and not near[n + 1]]
    return alone


def _are_near(smaller: Entry, larger: Entry) -> bool:
    return smaller.side == "issued" or 0 < (larger.total or 0) < (smaller.total or 0) * _TIMES_MORE


class Habits:
    """One party's invoices, summed up once, so that judging each of them takes no pass over the rest."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._by_key = {sample.key: sample for sample in samples}
        self._sides = Counter([sample.side for sample in self._by_key.values()])
        self._bought = [s for s in self._by_key.values() if s.side == "received" and s.total]
        self._amounts = sorted([s.total for s in self._bought if s.total > 0])
        self._series: dict[str, _Numbers] = {}

    def oddities(self, key: str, names_its_original: bool) -> Iterator[Oddity]:
        """Of one of the invoices that it was given."""
        if not (sample := self._by_key.get(key)):
            return
        others = len(self._by_key) - 1
        if others >= FEWEST_OTHERS and self._sides[sample.side] == 1:
            yield Oddity("odd_direction", others)
        if sample.side == "received" and sample.total:
            yield from self._odd_number(sample)
            yield from self._odd_amount(sample)
            yield from self._odd_sign(sample, names_its_original)

    def _odd_number(self, sample: Sample) -> Iterator[Oddity]:
        # Tickets and corrections have series of their own (RD 1619/2012, arts. 6 and 7).
        if sample.type not in self._series:
            numbers = [s.number for s in self._bought if s.type == sample.type and s.number]
            self._series[sample.type] = _Numbers(numbers)
        series = self._series[sample.type]
        if sample.number and (usual := series.unlike(sample.number)):
            yield Oddity("odd_number", series.count - 1, (sample.number, usual))

    def _odd_amount(self, sample: Sample) -> Iterator[Oddity]:
        amounts, total = self._amounts, sample.total
        if len(amounts) <= FEWEST_OTHERS or total not in (amounts[0], amounts[-1]):
            return
        least, most = (
            (amounts[1], amounts[-1]) if total == amounts[0] else (amounts[0], amounts[-2])
        )
        # The wider the others range, the further out it has to be.
        spread = min(most / least, _TIMES_ALWAYS)
        above = total >= most * max(_TIMES_MORE, spread) and total - most >= _LEAST_GAP
        below = total * max(_TIMES_LESS, spread) <= least and least - total >= _LEAST_GAP
        if above or below:
            yield Oddity("odd_amount", len(amounts) - 1, (total, least, most))

    def _odd_sign(self, sample: Sample, names_its_original: bool) -> Iterator[Oddity]:
        positive = len(self._amounts)
        alike = positive if sample.total > 0 else len(self._bought) - positive
        if alike > 1 or len(self._bought) <= FEWEST_OTHERS:
            return
        # A true correction says what it corrects, or has a series of its own.
        letters = _letters(sample.number)
        in_series = any(_letters(s.number) == letters for s in self._bought if s is not sample)
        if in_series and not names_its_original:
            yield Oddity("odd_sign", len(self._bought) - 1, (sample.total,))


class _Numbers:
    """The numbers of one supplier's documents of one type."""

    def __init__(self, numbers: list[str]) -> None:
        self._numbers, self.count = numbers, len(numbers)
        self._patterns = Counter([number.translate(_ANY_DIGIT) for number in numbers])

    @cached_property
    def _by_shape(self) -> dict[str, list[str]]:
        """Each shape's numbers, those with the fewest digits first."""
        found: dict[str, list[str]] = {}
        for number in sorted(self._numbers, key=_digits):
            found.setdefault(_shape(number), []).append(number)
        return found

    def unlike(self, number: str) -> str | None:
        """A usual number, if this one of them is like none of the others."""
        if self.count <= FEWEST_OTHERS or self._patterns[number.translate(_ANY_DIGIT)] > 1:
            return None
        alike = self._by_shape[_shape(number)]
        if len(alike) > 1:
            return _unlike_in_length(number, alike)
        usual = [group for group in self._by_shape.values() if len(group) >= FEWEST_OTHERS]
        if sum(map(len, usual)) < _USUAL_SHARE * (self.count - 1):
            return None
        if any(_spelt_alike(number, other) for group in usual for other in group):
            return None
        return max(usual, key=len)[-1]


def _unlike_in_length(number: str, alike: list[str]) -> str | None:
    if len(alike) <= FEWEST_OTHERS or number not in (alike[0], alike[-1]):
        return None
    shortest, longest = (alike[1], alike[-1]) if number == alike[0] else (alike[0], alike[-2])
    digits, least, most = map(_digits, (number, shortest, longest))
    regular = most - least < _DIGITS_APART
    return longest if regular and max(digits - most, least - digits) >= _DIGITS_APART else None


def _shape(number: str) -> str:
    """`A` for each run of letters and `9` for each of digits: F26-0450 and F/26/451 are `A99`."""
    return "".join(["9" if run.isdecimal() else "A" for run in _RUN.findall(number)])


def _digits(number: str) -> int:
    return sum(map(str.isdecimal, number))


def _letters(number: str) -> str:
    return "".join(filter(str.isalpha, number)).upper()


def _spelt_alike(one: str, other: str) -> bool:
    """An e-invoice may give as F260450 what is printed as F26-0450."""
    marks = [[c.isdecimal() for c in number if c.isalnum()] for number in (one, other)]
    return (one.isalnum() or other.isalnum()) and marks[0] == marks[1]
