"""Entered costs that may count twice: beside their invoice, or a quarter's beside its months'."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from facturas.books.entered import is_cost
from facturas.books.entry import Entry
from facturas.domain.periods import Quarter

INVOICED, MAYBE_INVOICED = "cost_invoiced", "maybe_invoiced"  # a code, and a note
_MARGIN = 0.1  # a monthly fee may change during the period


class Pair(NamedTuple):
    cost: Entry
    invoice: Entry
    is_sure: bool


def likely_invoices(costs: Iterable[Entry], entries: Iterable[Entry]) -> list[Entry]:
    """Those with the month and amount of one of the costs. A close or `received` moves the day on
    which an invoice counts, so its own date is compared.
    """
    wanted = {(cost.day[:7], cost.base) for cost in costs if cost.base}
    months = {month for month, _ in wanted}
    return [
        entry
        for entry in (entries if wanted else ())
        if entry.side == "received" and entry.type != "other"
        if (month := _month(entry)) in months
        if (month, entry.total) in wanted or (month, entry.base) in wanted
    ]


def pairs_among(costs: Sequence[Entry], standing: Iterable[Entry]) -> list[Pair]:
    """A supplier's invoice of a cost's day and amount is surely its own, and one that is only
    alike, within its month, may be. An invoice stands for one cost.
    """
    # In one order, whichever period is asked about.
    invoices = sorted(likely_invoices(costs, standing), key=lambda e: (e.issue_date or "", e.key))
    found: dict[Entry, Pair] = {}
    for is_sure, matches in ((True, _is_its_invoice), (False, _may_be_its_invoice)):
        for cost in sorted(costs if invoices else (), key=lambda cost: (cost.day, cost.path)):
            if cost not in found and (own := next((e for e in invoices if matches(cost, e)), None)):
                invoices.remove(own)
                found[cost] = Pair(cost, own, is_sure)
    return list(found.values())


def marked(costs: Iterable[Entry], pairs: Iterable[Pair]) -> Iterator[Entry]:
    """The same costs. One is left out once its invoice has come, and noted if it may have."""
    is_sure = {pair.cost.path: pair.is_sure for pair in pairs}
    for cost in costs:
        if cost.path not in is_sure:
            yield cost
        else:
            yield (
                cost._replace(code=INVOICED) if is_sure[cost.path] else cost.noting(MAYBE_INVOICED)
            )


def _month(invoice: Entry) -> str:
    return (invoice.issue_date or invoice.day)[:7]


def _is_its_invoice(cost: Entry, invoice: Entry) -> bool:
    is_same = cost.counterparty and cost.day == invoice.issue_date and invoice.code != "no_buyer"
    return bool(is_same) and _may_be_its_invoice(cost, invoice)


def _may_be_its_invoice(cost: Entry, invoice: Entry) -> bool:
    if cost.day[:7] != _month(invoice) or cost.base not in (invoice.base, invoice.total):
        return False
    if cost.counterparty:
        return cost.counterparty == invoice.counterparty
    return cost.category == invoice.category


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
