"""Purchases so large that they may be equipment, though none of their words says so."""

from collections.abc import Iterable, Iterator

from facturas.books.categorising import is_given
from facturas.books.entry import Entry

_LARGE = 100_000  # cents of base, where nothing says what was bought
_LARGE_IF_PROPOSED = 300_506  # where its words suggest an expense: a capital good's least price
_USUAL = 3  # invoices of one supplier, each at least a third of the largest, make a running cost


def unexplained(expenses: Iterable[Entry]) -> Iterator[Entry]:
    """Of each supplier, the largest."""
    by_supplier: dict[str, list[Entry]] = {}
    for entry in expenses:
        by_supplier.setdefault(entry.counterparty or entry.name or entry.key, []).append(entry)
    for own in by_supplier.values():
        if largest := max(filter(_may_be_equipment, own), key=lambda e: e.base, default=None):
            alike = sum(_USUAL * entry.base >= largest.base for entry in own)
            if alike < _USUAL:
                yield largest


def _may_be_equipment(entry: Entry) -> bool:
    if is_given(entry) or entry.irpf_share is not None or entry.is_correction:
        return False
    if entry.base <= (_LARGE_IF_PROPOSED if entry.category else _LARGE):
        return False
    is_service = entry.irpf or entry.rent or entry.regime == "eu_services"
    # The recargo is charged only on goods that are bought to be sold (LIVA 157).
    return not (is_service or entry.regime == "farm" or any(x.surcharge for x in entry.lines))
