"""Entered costs that may count twice: beside their invoice, or a quarter's beside its months'."""

from collections.abc import Iterable, Iterator, Sequence

from facturas.books.entered import is_cost
from facturas.books.entry import Entry
from facturas.domain.periods import Quarter

INVOICED, MAYBE_INVOICED = "cost_invoiced", "maybe_invoiced"  # a code, and a note
_MARGIN = 0.1  # a monthly fee may change during the period


def beside_invoices(costs: Sequence[Entry], standing: Iterable[Entry]) -> list[Entry]:
    """The same costs. One is left out once its supplier's invoice of that day and amount has come.

    One that is only alike, within its month, is noted. An invoice stands for one cost.
    """
    amounts = {cost.base for cost in costs if cost.base}
    invoices = [
        entry
        for entry in (standing if amounts else ())
        if entry.side == "received" and entry.type != "other"
        if entry.total in amounts or entry.base in amounts
    ]
    found = dict(enumerate(costs))
    for is_sure, matches in ((True, _is_its_invoice), (False, _may_be_its_invoice)):
        for n, cost in found.items():
            if not cost.code and (invoice := next((e for e in invoices if matches(cost, e)), None)):
                invoices.remove(invoice)
                found[n] = cost._replace(code=INVOICED) if is_sure else cost.noting(MAYBE_INVOICED)
    return list(found.values())


def _is_its_invoice(cost: Entry, invoice: Entry) -> bool:
    is_same = cost.counterparty and cost.day == invoice.issue_date and invoice.code != "no_buyer"
    return bool(is_same) and _may_be_its_invoice(cost, invoice)


def _may_be_its_invoice(cost: Entry, invoice: Entry) -> bool:
    if cost.day[:7] != invoice.day[:7] or cost.base not in (invoice.base, invoice.total):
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
