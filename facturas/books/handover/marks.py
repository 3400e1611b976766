"""What has been exported, and how today's vouchers compare with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.books.facts import Fact
from facturas.books.handover.vouchers import Voucher
from facturas.books.twins import numbers_alike

KIND = "export"  # of the facts, each named for its format


class Mark(NamedTuple):
    """One voucher as it was exported. It has no path, so its file may move.

    The journal stores the fields in this order.
    """

    key: str
    document: str
    side: str
    name: str
    # A difference in any of these is a change.
    day: str
    issue_date: str
    number: str
    party: str
    total: int
    base: int
    vat: int
    deducted: int
    withheld: int
    account: str
    rates: str

    def differences(self, other: "Mark") -> list[str]:
        compared = self._fields[self._fields.index("day") :]
        return [name for name in compared if getattr(self, name) != getattr(other, name)]


def key_of(entry: Entry) -> str:
    """Two tickets with no number share a key if they share their seller, day and total."""
    return f"{entry.key}|{entry.document}" if entry.key.startswith("?") else entry.key


def mark_of(voucher: Voucher) -> Mark:
    entry, booked = voucher.entry, voucher.booked
    rates = {f"{item.rate}+{item.surcharge_rate} {item.regime}" for item in booked}
    return Mark(
        key=key_of(entry),
        document=entry.document,
        side=entry.side,
        name=voucher.name,
        day=entry.day,
        issue_date=entry.issue_date or "",
        number=entry.number or "",
        party=entry.counterparty,
        total=voucher.total,
        base=entry.base,
        vat=sum(item.vat + item.surcharge for item in booked),
        deducted=sum(item.vat for item in booked if item.kind == "deducted"),
        withheld=entry.irpf,
        account=voucher.items[0].account.group if voucher.items else "",
        rates=", ".join(sorted(rates)),
    )


def marks_in(facts: Iterable[Fact]) -> dict[str, Mark]:
    """By key, each as it was last exported."""
    marks: dict[str, Mark] = {}
    for fact in facts:
        for key in fact.value["replaced"]:
            marks.pop(key, None)
        marks |= {row[0]: Mark._make(row) for row in fact.value["marks"]}
    return marks


@dataclass(frozen=True, slots=True)
class Comparison:
    before: dict[str, Mark]  # by today's key, for those that have been exported
    unmatched: list[Mark]  # of any period


def compare(
    today: Sequence[Mark], marks: Mapping[str, Mark], copies: Mapping[str, Sequence[Entry]]
) -> Comparison:
    """An invoice is known again though its number was mended, or another copy of it now counts."""
    left = dict(marks)
    before = {now.key: left.pop(now.key) for now in today if now.key in left}
    by_document: dict[str, list[Mark]] = defaultdict(list)
    by_figures: dict[object, list[Mark]] = defaultdict(list)
    for mark in left.values():
        by_document[mark.document].append(mark)
        by_figures[_figures(mark)].append(mark)

    def same_document(now: Mark) -> Iterator[Mark]:
        yield from by_document.get(now.document, ())
        yield from (marks[copy.key] for copy in copies.get(now.key, ()) if copy.key in marks)

    def same_figures(now: Mark) -> Iterator[Mark]:
        for mark in by_figures.get(_figures(now), ()):
            if not (now.number and mark.number) or numbers_alike(now.number, mark.number):
                yield mark

    for alike in (same_document, same_figures):
        for now in [each for each in today if each.key not in before]:
            if found := next((mark for mark in alike(now) if mark.key in left), None):
                before[now.key] = left.pop(found.key)
    return Comparison(before, list(left.values()))


def _figures(mark: Mark) -> object:
    return mark.side, mark.party, mark.issue_date, mark.total
