"""An entry as its taxpayer's profile leaves it."""

from collections.abc import Callable
from dataclasses import replace

from facturas.books import cash_basis, prorrata
from facturas.books.decisions import DecidedDocument
from facturas.books.entry import Entry
from facturas.books.no_deduction import under_scheme
from facturas.books.profile import Profile
from facturas.books.treatment import may_be_capital_good


def under_profile(
    entry: Entry, profile_of: Callable[[int], Profile], document: DecidedDocument
) -> Entry:
    """The right to deduct arises with the purchase (LIVA 98), however late its invoice comes."""
    counting, invoice = profile_of(int(entry.day[:4])), document.reading.invoice
    if entry.side != "received":
        asks = entry.side == "issued" and prorrata.applies(counting)
        choices = document.choices
        if choices.capital_good and not entry.capital_good:  # that was said of its buyer
            choices = replace(choices, capital_good=None)
        if asks and invoice and may_be_capital_good(entry, invoice, choices):
            entry = entry.noting("asset_sold")
        return under_scheme(entry, counting, document)
    bought = profile_of(int((entry.operation_date or entry.issue_date or entry.day)[:4]))
    entry = under_scheme(entry, counting if bought.deducts else bought, document)
    return cash_basis.deducted_when_paid(entry, document.choices) if bought.cash_basis else entry
