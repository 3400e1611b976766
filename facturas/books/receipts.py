"""Telling a receipt that pays an invoice from one that is the only paper of its expense."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date

from facturas.books.entry import Entry
from facturas.domain.invoice import INVOICE_TYPES, compact

RECEIPT = "receipt"  # the code of one that nobody has accepted
INVOICED = "receipt_invoiced"  # of one that was accepted before its invoice came
KEY_START = "receipt|"  # of every receipt with a date
# How many days after its invoice a payment may come. An advance comes before it.
_SOONEST, _LATEST = -31, 180
# A number that could not as well be a day, a year or a postcode on the receipt.
_DISTINCTIVE = re.compile(r"(?=.*\d)(?=.*[A-Z]).{2,}|\d{6,}")


def is_accepted(entry: Entry) -> bool:
    return entry.key.startswith(KEY_START) and not entry.code


def beside_its_invoice(accepted: Entry, invoice: Entry) -> Entry:
    """With the same month and amounts it is a payment like any other. Otherwise a person must say,
    since the last receipt of a rent looks like an advance on its first invoice. One that only a
    lesson booked was never said to be an expense of its own.
    """
    marks = {((e.issue_date or "")[:7], e.total, e.irpf) for e in (accepted, invoice)}
    return accepted._replace(
        code=RECEIPT if len(marks) == 1 or not accepted.decisions else INVOICED
    )


def invoices_paid(entries: Iterable[Entry], text_of: Callable[[Entry], str]) -> dict[str, Entry]:
    """By the key of each receipt among these entries, an invoice among them that it pays.

    An excluded receipt still takes its invoice, which would otherwise claim the next month's.
    """
    parties: dict[tuple[str, str], tuple[dict[str, Entry], dict[str, Entry]]] = {}
    for entry in sorted(entries, key=lambda e: (e.issue_date or "", e.key)):
        receipts, invoices = parties.setdefault((entry.side, entry.counterparty), ({}, {}))
        if entry.code == RECEIPT or entry.key.startswith(KEY_START):
            receipts[entry.key] = entry
        elif _can_be_paid(entry):
            invoices[entry.key] = entry
    paid: dict[str, Entry] = {}
    for receipts, invoices in parties.values():
        if receipts and invoices:
            paid |= _of_one_party([*receipts.values()], [*invoices.values()], text_of)
    return paid


def _can_be_paid(entry: Entry) -> bool:
    is_invoice = entry.type in INVOICE_TYPES and not entry.was_receipt
    return is_invoice and entry.code != "excluded" and bool(entry.issue_date)


def _of_one_party(
    receipts: Sequence[Entry], invoices: Sequence[Entry], text_of: Callable[[Entry], str]
) -> dict[str, Entry]:
    """A receipt pays the invoices whose numbers it prints, else those that come to its amount.

    They are then paid, so one invoice for 900,00 does not explain a year of rent receipts.
    """
    paid: dict[str, Entry] = {}
    taken: set[str] = set()
    by_number = {compact(invoice.number or ""): invoice for invoice in invoices}
    for receipt in receipts:
        printed = [w for w in map(compact, text_of(receipt).split()) if _DISTINCTIVE.fullmatch(w)]
        named = [by_number[number] for number in dict.fromkeys(printed) if number in by_number]
        # If it asks for more than they do, the number is its own, and alike by chance.
        if named and (receipt.total or 0) <= sum(abs(invoice.total or 0) for invoice in named):
            paid[receipt.key] = named[0]
            taken.update(invoice.key for invoice in named)
    # Those that come after their invoices choose first, as an advance is the rarer case.
    for soonest in (0, _SOONEST):
        for receipt in receipts:
            if receipt.key in paid or not receipt.issue_date or not receipt.total:
                continue
            unpaid = [
                i
                for i in invoices
                if i.key not in taken and soonest <= _days(i, receipt) <= _LATEST
            ]
            if run := _coming_to(receipt.total, unpaid):
                paid[receipt.key] = run[0]
                taken.update(invoice.key for invoice in run)
    return paid


def _days(invoice: Entry, receipt: Entry) -> int:
    issued, received = (date.fromisoformat(e.issue_date or "") for e in (invoice, receipt))
    return (received - issued).days


def _coming_to(total: int, invoices: Sequence[Entry]) -> Sequence[Entry]:
    """The oldest invoice for that amount, else a run of them, as when a month is paid at once."""
    if same := [invoice for invoice in invoices if invoice.total == total]:
        return same[:1]
    starts, so_far = {0: 0}, 0
    for end, invoice in enumerate(invoices, 1):
        so_far += invoice.total or 0
        if (start := starts.get(so_far - total)) is not None:
            return invoices[start:end]
        starts[so_far] = end
    return []
