"""A regular supplier's absent months, from all that the books hold of it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from facturas.books.entry import TO_REVIEW, UNDATED, Entry
from facturas.books.missing.rhythm import Silence, month_text, silences, time_of
from facturas.books.namesakes import same_name

# Neither tickets nor quotations come by the calendar.
NO_RHYTHM = ("no_buyer", "vat_not_itemised", "not_an_invoice")


class Absence(NamedTuple):
    last: Entry  # the invoice before it
    every: int
    months: tuple[str, ...]
    resumed: bool
    stopped: bool


def supplier_of(entry: Entry) -> str:
    """Its tax id, or else the name by which its key knows it."""
    return entry.counterparty or (entry.key.partition("|")[0] if "|" in entry.key else "")


def absences(
    entries: Iterable[Entry], waiting: Sequence[Entry], today: str, horizon: str
) -> Iterator[Absence]:
    """`entries` are one supplier's. `waiting` are any purchases in doubt, which may be its own."""
    bills = [e for e in entries if e.issue_date and e.day != UNDATED and _is_bill(e)]
    # Copies, rows of a list and receipts repeat an invoice's day and total.
    once = {(e.issue_date, e.total): e for e in sorted(bills, key=lambda e: not e.code)}
    own = sorted(once.values(), key=lambda e: (e.issue_date, e.key))
    keys = {entry.key for entry in bills}
    doubtful = list({e.key: e for e in waiting if e.key not in keys and _is_bill(e)}.values())
    for silence in silences([entry.issue_date or "" for entry in own], today, horizon):
        last, months = own[silence.before], list(silence.months)
        for entry in [entry for entry in doubtful if _may_be_from(entry, last)]:
            if (month := _filled_by(entry, months, silence)) is not None:
                months.remove(month)
                doubtful.remove(entry)
        stopped = silence._replace(months=tuple(months)).has_stopped
        is_the_clients = last.code != "excluded" and last.side != "misfiled"
        if months and is_the_clients and not _was_billed_together(own, silence):
            texts = tuple(map(month_text, months))
            yield Absence(last, silence.every, texts, silence.resumed, stopped)


def _is_bill(entry: Entry) -> bool:
    return not entry.is_correction and entry.code not in NO_RHYTHM and (entry.total or 0) >= 0


def _may_be_from(doubtful: Entry, known: Entry) -> bool:
    if doubtful.code not in TO_REVIEW:
        return False
    if supplier_of(doubtful) == supplier_of(known) or same_name(doubtful.name, known.name or ""):
        return True
    return not doubtful.counterparty and doubtful.total == known.total


def _filled_by(doubtful: Entry, months: Sequence[int], silence: Silence) -> int | None:
    if doubtful.day == UNDATED or not doubtful.issue_date:
        return months[0] if months else None
    time = time_of(doubtful.issue_date)
    nearest = min(months, key=lambda month: abs(month + 0.5 - time), default=None)
    return nearest if nearest and abs(nearest + 0.5 - time) < silence.every / 2 + 0.25 else None


def _was_billed_together(own: Sequence[Entry], silence: Silence) -> bool:
    """A fixed fee whose next invoice is for the absent months too."""
    if not silence.resumed or silence.before < 1:
        return False
    one, other, following = (e.total or 0 for e in own[silence.before - 1 : silence.before + 2])
    return one == other and abs(following - one * (len(silence.months) + 1)) <= 2
