"""One invoice under two spellings of its number, such as `A412` in an XML and `A/0412` in its PDF.

Such copies have different keys. Keys cannot be loosened instead: journals store them, and `A-12`
and `12` are one invoice only if their parties, date and total agree too.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from facturas.books.entry import Entry
from facturas.domain import taxid
from facturas.domain.invoice import INVOICE_TYPES, compact

Spelling = tuple[str, ...]  # a number's runs of letters and of digits, without leading zeros
_RUN = re.compile(r"\d+|[^\W\d_]+")
_DIGITS = re.compile(r"\d+")
_date_and_total = attrgetter("issue_date", "total")


def likeness(entry: Entry) -> tuple[object, ...]:
    """What twins share. The buyer of a sale is compared apart, since one copy may lack its id."""
    supplier = taxid.as_in_vies(entry.counterparty) or compact(entry.name or "")
    if entry.side != "received" or (entry.regime == "import" and not entry.code):
        supplier = ""  # a customs document has none
    return entry.side, supplier, entry.is_correction, entry.issue_date, entry.total


def alike(candidates: Sequence[Entry], entries: Iterable[Entry]) -> list[Entry]:
    """The candidates that have the date and total of one of the entries."""
    wanted = set(map(_date_and_total, entries)) if candidates else set()
    return [entry for entry in candidates if _date_and_total(entry) in wanted]


def lookalikes(entries: Sequence[Entry]) -> list[list[Entry]]:
    """The groups of numbered entries that have one likeness and several keys."""
    counts = Counter(map(_date_and_total, entries))
    groups: dict[object, list[Entry]] = {}
    for entry in entries if len(counts) < len(entries) else ():
        if counts[entry.issue_date, entry.total] > 1 and _is_comparable(entry):
            groups.setdefault(likeness(entry), []).append(entry)
    return [group for group in groups.values() if any(e.key != group[0].key for e in group)]


def twin_keys(entries: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    """Pairs of keys that are one invoice."""
    for group in lookalikes(_sharing_a_counter(entries)):
        # The fullest numbers lead, so `412` joins `A-412` or `B-412` and never unites the two.
        leaders: dict[Spelling, list[Entry]] = {}
        for entry in sorted(group, key=lambda e: (-max(map(len, _whole(e))), e.key, e.place)):
            met = (other for each in _whole(entry) for other in leaders.get(each, ()))
            if leader := next((other for other in met if _is_spelling_of(entry, other)), None):
                yield leader.key, entry.key
                continue
            for spelling in {*_whole(entry), *_without_series(entry)}:
                leaders.setdefault(spelling, []).append(entry)


def _sharing_a_counter(entries: Sequence[Entry]) -> list[Entry]:
    """A quick sieve, since a bar has thousands of tickets with a few totals."""
    counts = Counter(map(_date_and_total, entries))
    found: dict[object, list[Entry]] = {}
    for entry in entries if len(counts) < len(entries) else ():
        if entry.number and counts[shared := (entry.issue_date, entry.total)] > 1:
            for counter in counters(entry):
                found.setdefault((shared, counter), []).append(entry)
    return list({id(e): e for group in found.values() if group[1:] for e in group}.values())


def counters(entry: Entry) -> set[str]:
    """The last run of digits that is not the year, in each of its spellings. Twins share one."""
    year = (entry.issue_date or "")[:4]
    spellings = _whole(entry) if entry.series else [_DIGITS.findall(entry.number or "")]
    found = set()
    for runs in spellings:
        digits = [run.lstrip("0") for run in runs if run.isdigit()]
        while digits and digits[-1] == year:
            digits.pop()
        found.add(digits[-1] if digits else "")
    return found


def twin_among(entry: Entry, candidates: Iterable[Entry]) -> Entry | None:
    """The first candidate that is the same invoice."""
    for other in candidates if _is_comparable(entry) else ():
        comparable = _is_comparable(other) and likeness(other) == likeness(entry)
        if comparable and (_is_spelling_of(entry, other) or _is_spelling_of(other, entry)):
            return other
    return None


def numbers_alike(one: str, other: str) -> bool:
    """Whether they differ only by zeros or a series. For numbers alone, such as those of keys."""
    short, long = sorted((_runs(one), _runs(other)), key=lambda runs: len("".join(runs)))
    if not any(run.isdigit() for run in short):
        return short == long
    # A key has no separators to show where a series of digits ends, so the rest must be long.
    rest, whole = sorted((compact(one), compact(other)), key=len)
    return long[-len(short) :] == short or (
        len(rest) > 4 and rest.isdigit() and whole.endswith(rest)
    )


def _is_comparable(entry: Entry) -> bool:
    is_invoice = entry.type in INVOICE_TYPES or not entry.code  # a receipt is one once accepted
    return bool(is_invoice and entry.number and entry.issue_date and entry.total is not None)


def _is_spelling_of(entry: Entry, fuller: Entry) -> bool:
    parties = {taxid.as_in_vies(e.counterparty) for e in (entry, fuller) if e.counterparty}
    if len(parties) > 1 and entry.side == "issued":
        return False
    if entry.type != fuller.type and (entry.refers or fuller.refers):  # a ticket and its canje
        return False
    known = set(_whole(fuller))
    # Two tills may each sell the same thing on one day, as tickets `12` and `B-12`.
    if parties or entry.side == "received" or fuller.series:
        known.update(_without_series(fuller))
    return not known.isdisjoint(_whole(entry))


def _runs(text: str) -> Spelling:
    runs = _RUN.findall(unicodedata.normalize("NFKC", text).upper())
    return tuple([run.lstrip("0") or "0" for run in runs])


def _whole(entry: Entry) -> list[Spelling]:
    """Its number as it stands and, if its series is known, with that before it and after it."""
    number, series = entry.number or "", entry.series
    # An e-invoice's series is joined to its number: `01` and `2026/155` make `012026/155`.
    if not series and (found := re.match(rf"(\d+){(entry.issue_date or '')[:4]}\W+\d", number)):
        series = found[1]
    if not series or not number.startswith(series):
        return [_runs(number)]
    first, rest = _runs(series), _runs(number[len(series) :])
    return [_runs(number), first + rest, rest + first]


def _without_series(entry: Entry) -> list[Spelling]:
    """What is left of its number as its first runs are dropped, while that still tells it apart."""
    year = (entry.issue_date or "")[:4]
    return [
        spelling[start:]
        for spelling in _whole(entry)[:2]
        for start in range(1, len(spelling))
        if any(run.isdigit() and run != year for run in spelling[start:])
    ]
