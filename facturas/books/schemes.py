"""What a period's documents show that the general scheme of modelo 303 does not cover."""

from collections.abc import Iterator

from facturas.books.entry import Entry
from facturas.books.settle import Settled

# The notes that `treatment` leaves on an entry, each a kind of its own.
NOTES = frozenset(
    {"capital_good", "deferred_import", "margin_scheme", "simplified_scheme", "retailer_scheme"}
    | {"investment_gold", "group_scheme", "triangular", "foral"}
)
# The kind that each reason for leaving out a sale shows.
_OF_SALES = {
    "oss": "oss",
    "foreign_vat": "oss",
    "igic": "other_tax",
    "ipsi": "other_tax",
    "farm_scheme": "farm_scheme",
    "margin_scheme": "margin_scheme",
}
KINDS = NOTES | {*_OF_SALES.values(), "surcharge_paid", "exempt_sales"}


def shown_by(settled: Settled) -> dict[str, list[Entry]]:
    """Each kind with its documents. An ordinary quarter has none."""
    found: dict[str, list[Entry]] = {}
    for kind, entry in _signs(settled):
        found.setdefault(kind, []).append(entry)
    # Exempt sales give no right to deduct (LIVA 94), and beside others call for a prorrata (LIVA 102).
    if "exempt_sales" in found and not any(map(_bears_on_prorrata, settled.counted)):
        del found["exempt_sales"]
    return dict(sorted(found.items()))


def _signs(settled: Settled) -> Iterator[tuple[str, Entry]]:
    for entry in settled.left_out:
        if entry.side == "issued" and entry.code in _OF_SALES:
            yield _OF_SALES[entry.code], entry
        elif entry.code == "surcharge_regime":
            yield "surcharge_paid", entry
    for entry in settled.counted:
        if entry.notes:
            yield from ((note, entry) for note in entry.notes.split() if note in NOTES)
            if entry.side == "issued" and _is_exempt(entry):
                yield "exempt_sales", entry
        # Deducting nothing does not make a retailer's sales belong in a 303.
        if not entry.deductible and any(line.surcharge for line in entry.lines):
            yield "surcharge_paid", entry


def _is_exempt(sale: Entry) -> bool:
    return "margin_scheme" not in sale.notes and any(
        line.base and not line.vat and not line.rate and sale.regime_of(line) == "exempt"
        for line in sale.lines
    )


def _bears_on_prorrata(entry: Entry) -> bool:
    """A taxed sale, or a purchase whose IVA is deducted."""
    return bool(entry.vat and entry.deductible)
