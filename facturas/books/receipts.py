"""Telling a receipt that pays an invoice from one that is the only paper of its expense."""

from collections.abc import Iterable
from datetime import date

from facturas.books.entry import Entry
from facturas.domain.invoice import INVOICE_TYPES, compact

RECEIPT = "receipt"  # the code of one that nobody has accepted
# How many days after its invoice a payment may come. An advance comes before it.
_SOONEST, _LATEST = -31, 180


def invoices_paid(entries: Iterable[Entry]) -> dict[str, Entry]:
    """By the key of each receipt among these entries, the invoice among them that it pays.

    A receipt pays the invoice whose number it prints, else the nearest one for the same amount.
    That invoice is then paid, so one invoice for 900,00 does not explain a year of rent receipts.
    """
    receipts: dict[str, Entry] = {}
    invoices: dict[tuple[str, str], dict[str, Entry]] = {}
    for entry in entries:
        if entry.code == RECEIPT:
            receipts[entry.key] = entry
        elif entry.type in INVOICE_TYPES and entry.code != "excluded":
            invoices.setdefault((entry.side, entry.counterparty), {})[entry.key] = entry
    paid: dict[str, Entry] = {}
    pairs = []
    for receipt in receipts.values():
        for invoice in invoices.get((receipt.side, receipt.counterparty), {}).values():
            if not receipt.issue_date or not invoice.issue_date:
                continue
            days = (
                date.fromisoformat(receipt.issue_date) - date.fromisoformat(invoice.issue_date)
            ).days
            if not _SOONEST <= days <= _LATEST:
                continue
            if receipt.number and compact(receipt.number) == compact(invoice.number or ""):
                paid[receipt.key] = invoice
            elif receipt.total and receipt.total == invoice.total:
                pairs.append((days < 0, abs(days), receipt.key, invoice.key, invoice))
    taken = {invoice.key for invoice in paid.values()}
    for *_, key, _, invoice in sorted(pairs, key=lambda pair: pair[:4]):
        if key not in paid and invoice.key not in taken:
            paid[key] = invoice
            taken.add(invoice.key)
    return paid
