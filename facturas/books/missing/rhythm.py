"""The months in which a supplier's own dates say that an invoice is due, and there is none.

Each silence is judged by the invoices around it, and only a rhythm that chance would seldom give
counts. Times are in months since year 0, so that the 15th of any month ends in about .5.
"""

import calendar
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil, inf
from operator import sub
from statistics import fmean, median_low, mode
from typing import NamedTuple

FEWEST = 4  # invoices that can show a rhythm
MONTHS_BEFORE, MONTHS_AFTER = 13, 4  # whose invoices say what is usual in a month
_FEWEST_MONTHS = 7  # with an invoice on no fixed day
_CADENCES = (1, 2, 3)  # months from one invoice to the next
_SKIPS_A_MONTH = 1.5  # a shorter gap is an invoice that slipped into the next month
_DAY = 1 / 30.4
_TOGETHER = 4.5 * _DAY  # invoices so close are one billing, as of two contracts
# What a step earns for being within so many days of its length, and what other steps cost.
_PUNCTUAL = ((3.5 * _DAY, 3), (6.5 * _DAY, 2), (11 * _DAY, 1))
_SKIPPED, _EXTRA, _ASTRAY = -2, -1, -3
_ENOUGH, _ON_AVERAGE = 9, 1.75
_STEPS = 8  # that are looked at on each side
_GRACE = 10 * _DAY  # for an invoice to be issued and to arrive
_LONGEST_HOLE = 6  # months. After a longer one the supplier has come back
_STOPPED_AFTER = 3  # months with no invoice, and none since


class Silence(NamedTuple):
    every: int  # months from one invoice to the next
    before: int  # the position, among the days given, of the last invoice before it
    months: tuple[int, ...]  # those that lack an invoice
    resumed: bool  # a later invoice is there

    @property
    def has_stopped(self) -> bool:
        return not self.resumed and len(self.months) > ceil(_STOPPED_AFTER / self.every)


class _Billing(NamedTuple):
    time: float
    invoices: int
    last: int  # the position of its last invoice


@lru_cache(maxsize=4096)
def time_of(day: str) -> float:
    year, month = int(day[:4]), int(day[5:7])
    return 12 * year + month - 1 + (int(day[8:]) - 0.5) / calendar.monthrange(year, month)[1]


def month_text(month: int) -> str:
    return f"{month // 12}-{month % 12 + 1:02}"


def silences(days: Sequence[str], today: str, horizon: str) -> list[Silence]:
    """`days` are in order. No later invoice is expected than the month of `horizon`."""
    times = list(map(time_of, days))
    if len(times) < FEWEST or not _may_be_regular(times):
        return []
    now = time_of(today)
    # A month counts once it is over, and its invoice has had time to come.
    end = min(now - _GRACE, int(now), int(time_of(horizon)) + 1)
    found = {silence.before: silence for silence in _in_any_month(times, end)}
    found |= {silence.before: silence for silence in _by_the_clock(times, end)}
    return [s for _, each in sorted(found.items()) if (s := _out_of_season(each, times)).months]


def _may_be_regular(times: Sequence[float]) -> bool:
    """A quick sieve, since a large client has thousands of occasional suppliers."""
    if min(map(sub, times[_FEWEST_MONTHS - 1 :], times), default=inf) < _FEWEST_MONTHS + 3:
        return True
    gaps = sorted(map(sub, times[1:], times))
    fair = _PUNCTUAL[1][0]
    for every in _CADENCES:
        punctual = bisect(gaps, every + fair) - bisect(gaps, every - fair)
        if punctual >= 2 and 2 * punctual >= min(len(gaps), _STEPS):
            return True
    return False


def _out_of_season(silence: Silence, times: Sequence[float]) -> Silence:
    """A supplier that sent nothing last August either is closed in August."""
    if silence.has_stopped:
        return silence
    near = (silence.every - 1) / 2

    def was_silent(month: int) -> bool:
        return times[0] < month and all(abs(int(time) - month) > near for time in times)

    return silence._replace(months=tuple(m for m in silence.months if not was_silent(m - 12)))


def _by_the_clock(times: Sequence[float], end: float) -> Iterator[Silence]:
    """For a supplier that invoices on about the same day, every one, two or three months."""
    billings = _billings(times)
    # Invoices that merely happen to fall together are no rhythm.
    counts = [billing.invoices for billing in billings]
    if counts.count(mode(counts)) < 0.75 * len(counts):
        return
    for n, billing in enumerate(billings):
        later = billings[n + 1 : n + _STEPS + 2]
        if later and later[0].time - billing.time < _SKIPS_A_MONTH:
            continue
        earlier = [b for b in billings[max(0, n - _STEPS) : n + 1] if b.time > billing.time - 12.5]
        later = [b for b in later if b.time < later[0].time + MONTHS_AFTER]
        for every in _CADENCES:
            if months := _due_between(earlier, later, every, end):
                yield Silence(every, billing.last, months, bool(later))
                break


def _billings(times: Sequence[float]) -> list[_Billing]:
    found: list[_Billing] = []
    for n, time in enumerate(times):
        if found and time - found[-1].time <= _TOGETHER:
            found[-1] = _Billing(found[-1].time, found[-1].invoices + 1, n)
        else:
            found.append(_Billing(time, 1, n))
    return found


def _points(off: float) -> int:
    return next((points for within, points in _PUNCTUAL if abs(off) <= within), 0)


def _steps(billings: Sequence[_Billing], every: int) -> Iterator[int]:
    """The points of each step. An invoice between two punctual ones is an extra, such as a repair."""
    gaps = [b.time - a.time for a, b in pairwise(billings)]
    while gaps:
        gap = gaps.pop()
        if points := _points(gap - every):
            yield points
        elif gaps and (points := _points(gap + gaps[-1] - every)):
            gaps.pop()
            yield points + _EXTRA
        else:
            yield _SKIPPED if gap > every and _points(gap - every * round(gap / every)) else _ASTRAY


def _due_between(
    earlier: Sequence[_Billing], later: Sequence[_Billing], every: int, end: float
) -> tuple[int, ...]:
    steps = [*_steps(earlier, every), *_steps(later, every)]
    punctual, points = sum(step > 0 for step in steps), sum(steps)
    if punctual < (2 if later and every == 1 else FEWEST - 1):
        return ()
    last = earlier[-1].time
    # The last invoice may itself have slipped, so the usual day comes from them all.
    usual = last + median_low([(b.time - last + 0.5) % 1 - 0.5 for b in (*earlier, *later)])
    if later:
        absent = round((later[0].time - usual) / every) - 1
        if not (fit := _points(later[0].time - usual - every * (absent + 1))):
            return ()
        if absent >= punctual or absent * every > _LONGEST_HOLE:
            return ()
        points += fit
        absent -= _spare(earlier, later, every)
    else:
        absent = int((end - usual) // every) - _spare(earlier, later, every)
    if points < max(_ENOUGH, _ON_AVERAGE * (len(earlier) + len(later) - 1)):
        return ()
    return tuple(int(usual + every * n) for n in range(1, absent + 1))


def _spare(earlier: Sequence[_Billing], later: Sequence[_Billing], every: int) -> int:
    """How many invoices beside a silence may be its own, issued early or late."""
    usual = mode([billing.invoices for billing in (*earlier, *later)])
    spare = 0
    for side in (earlier[::-1], later):
        close = [b for b in side if abs(b.time - side[0].time) < every - _PUNCTUAL[-1][0]]
        spare += max(0, sum(billing.invoices for billing in close) // usual - 1)
    return spare


def _in_any_month(times: Sequence[float], end: float) -> Iterator[Silence]:
    """For a supplier that invoices in every month, on no fixed day or many times."""
    if len(times) < _FEWEST_MONTHS:
        return
    for n, time in enumerate(times):
        following = times[n + 1] if n + 1 < len(times) else None
        month, resumes = int(time), int(following or end)
        if resumes - month < 2 or (following and resumes - month - 1 > _STOPPED_AFTER):
            continue
        earlier = [t for t in times[: n + 1] if t >= month - 11]
        later = [t for t in times[n + 1 :] if t < resumes + MONTHS_AFTER - 1]
        gap = (following or end) - time
        if _as_many_each_month(earlier, later, gap, end) or _far_too_long(earlier, later, gap):
            yield Silence(1, n, tuple(range(month + 1, resumes)), bool(following))


def _as_many_each_month(
    earlier: Sequence[float], later: Sequence[float], gap: float, end: float
) -> bool:
    counts: list[int] = []
    for side in (earlier, [time for time in later if time < int(end)]):
        by_month = Counter(map(int, side))
        counts += [by_month[m] for m in range(int(side[0]), int(side[-1]) + 1)] if side else []
    filled = [count for count in counts if count]
    if len(counts) - len(filled) > (len(filled) >= 10) or len(set(filled)) > 1:
        return False
    return len(filled) >= _FEWEST_MONTHS and (filled[0] > 1 or gap >= _SKIPS_A_MONTH)


def _far_too_long(earlier: Sequence[float], later: Sequence[float], gap: float) -> bool:
    others = [b - a for side in (earlier, later) for a, b in pairwise(side)]
    if len(others) < 10 or sum(others) < 3 or gap < 2 * max(others):
        return False
    # Random days are as uneven as their gaps are long, and one gap in 160,000 is 12 times the mean.
    mean = fmean(others)
    return gap >= 12 * mean or fmean([abs(other - mean) for other in others]) < mean / 4
