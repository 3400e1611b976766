"""Flags on the invoices that are unlike their party's others."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter

from facturas.books.entry import Entry
from facturas.books.flags import Flag
from facturas.books.habits import Habits, Oddity, days_compared, without_a_like
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.workspace import View
from facturas.store import parties

_day_of = attrgetter("day")
# The fields that answer a flag, once a person has typed one of them.
_ANSWERED_BY = {
    "odd_number": {"invoice_number"},
    "odd_amount": {"total"},
    "odd_sign": {"total", "type"},
    "odd_direction": {"issuer_tax_id", "recipient_tax_id"},
}


def unusual_invoices(view: View, taxpayer: str, sound: Iterable[Entry]) -> Iterator[Flag]:
    """Each is judged by the days around its own quarter, whatever period was asked for."""
    if not (named := without_a_like(e for e in sound if e.counterparty and not e.listed)):
        return
    first, last = (Quarter.of_text(end(map(_day_of, named))) for end in (min, max))
    around = Period(days_compared(first).first, days_compared(last).last)
    regulars = parties.regulars(
        view.db, view.scope, taxpayer, {entry.counterparty for entry in named}, around
    )
    groups: dict[tuple[str, Quarter], list[Entry]] = {}
    for entry in named:
        if entry.counterparty in regulars:
            groups.setdefault((entry.counterparty, Quarter.of_text(entry.day)), []).append(entry)
    for (party, quarter), entries in groups.items():
        samples = regulars[party]
        if first != last:
            days = days_compared(quarter)
            start = bisect_left(samples, str(days.first), key=_day_of)
            samples = samples[start : bisect_right(samples, str(days.last), key=_day_of)]
        habits = Habits(samples)
        for entry in entries:
            for oddity in habits.oddities(entry.key, bool(entry.refers)):
                if not _is_answered(view, entry, oddity.code):
                    yield _flag(view, entry, oddity)


def _is_answered(view: View, entry: Entry, code: str) -> bool:
    decisions = (view.journal.decision(int(number)) for number in entry.decisions.split())
    return any(
        decision.choices.accept or _ANSWERED_BY[code] & decision.choices.fields.keys()
        for decision in decisions
        if decision and decision.reach == "document" and not decision.unprinted
    )


def _flag(view: View, entry: Entry, oddity: Oddity) -> Flag:
    wording = view.wording
    usual = [wording.amount(v / 100) if isinstance(v, int) else v[:80] for v in oddity.usual]
    if oddity.code == "odd_direction":
        usual = [wording.say("side", entry.side)]
    return Flag(oddity.code, entry.path, (str(oddity.others), *usual), entry.part, entry.document)
