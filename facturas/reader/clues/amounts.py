"""Clues for a base with its cuota, and for the total."""

from facturas.reader.candidates.figures import Figure, lines_apart, same_row
from facturas.reader.candidates.pairs import Pair
from facturas.reader.candidates.roles import TOTALS
from facturas.reader.clues import Clues

PAIR: Clues[Pair] = {
    "quota_named_vat": lambda p: p.quota.named("vat"),
    "quota_named_tax": lambda p: p.quota.named("tax") and not p.quota.named("vat"),
    "base_named": lambda p: p.base.named("base"),
    "base_named_subtotal": lambda p: p.base.named("subtotal", "total", "amount"),
    "rate_printed": lambda p: p.rate_printed,
    "base_and_quota_in_one_row": lambda p: p.quota.rows or same_row(p.base, p.quota),
    "base_close_to_quota": lambda p: lines_apart(p.base, p.quota) < 8,
    "product_exact": lambda p: p.gap <= 1,
    "quota_in_item_line": lambda p: p.quota.item,
    "base_in_item_line": lambda p: p.base.item,
    "quota_one_of_many": lambda p: p.one_of_many,
}


def _total_among_other_words(figure: Figure) -> bool:
    named = figure.beside in TOTALS or (figure.under in TOTALS and figure.first_under)
    return named and figure.claim == "none" and not figure.item


def _named_amount(figure: Figure) -> bool:
    in_a_column = figure.under in TOTALS and not figure.first_under and not figure.item
    return in_a_column or figure.claim in ("amount", "subtotal")


TOTAL: Clues[Figure] = {
    "named_invoice_total": lambda f: f.claim == "invoice_total",
    "named_payable": lambda f: f.claim == "payable",
    "named_total": lambda f: f.claim == "total",
    "total_among_other_words": _total_among_other_words,
    "named_amount": _named_amount,
    "total_in_item_line": lambda f: f.item and f.under in ("total", "invoice_total"),
}
