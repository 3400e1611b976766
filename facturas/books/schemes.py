"""What a taxpayer's documents show that the general scheme of modelo 303 does not cover."""

from collections.abc import Callable, Iterator
from datetime import date

from facturas.books.cash_basis import UNPAID
from facturas.books.entry import Entry
from facturas.books.profile import Profile
from facturas.books.settle import Settled
from facturas.domain.periods import Period

# The notes that `treatment` and `no_deduction` leave on an entry, each a kind of its own.
NOTES = frozenset(
    {"capital_good", "deferred_import", "margin_scheme", "simplified_scheme", "retailer_scheme"}
    | {"investment_gold", "group_scheme", "triangular", "foral", "taxed_sale", "other_trade"}
    | {"equipment"}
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
KINDS = NOTES | {*_OF_SALES.values(), "surcharge_paid", "exempt_sales", "cash_basis"}
_OF_A_RETAILER = ("surcharge_paid", "retailer_scheme")
_NOT_COVERED = frozenset(
    {"simplified_scheme", "farm_scheme", "group_scheme", "investment_gold", "other_tax", "foral"}
)
# Each of these has advice of its own.
_MENDED = frozenset(
    {"exempt_sales", "capital_good", "margin_scheme", "taxed_sale", "other_trade", "cash_basis"}
    | {"equipment"}
)
NEVER_DISMISSED = ("not_covered", "other_trade", "taxed_sale")


def _bears_iva(entry: Entry) -> bool:
    return bool(entry.vat and entry.deductible)


def _is_deducted(entry: Entry) -> bool:
    return entry.side == "received" and _bears_iva(entry)


# The kinds that are facts about the taxpayer, each with the entries whose effect it changes.
# The other kinds change only the document that shows them.
LASTING: dict[str, Callable[[Entry], bool]] = {
    # Exempt sales give no right to deduct (LIVA 94), and beside others call for a prorrata (LIVA 102).
    "exempt_sales": _is_deducted,
    "investment_gold": _is_deducted,
    "surcharge_paid": _bears_iva,
    "retailer_scheme": _bears_iva,
    "simplified_scheme": _bears_iva,
    "farm_scheme": _bears_iva,
    "group_scheme": _bears_iva,
    "other_tax": _bears_iva,
    "foral": lambda entry: True,
}


def shown_by(settled: Settled) -> dict[str, list[Entry]]:
    """Each kind with its documents. An ordinary quarter has none."""
    found: dict[str, list[Entry]] = {}
    noted = [entry for entry in settled.counted if entry.notes or not entry.deductible]
    for entry in (*settled.left_out, *noted):
        for kind in _kinds(entry):
            found.setdefault(kind, []).append(entry)
    if "exempt_sales" in found and not changes("exempt_sales", settled):
        del found["exempt_sales"]
    return dict(sorted(found.items()))


def changes(kind: str, settled: Settled) -> bool:
    """Whether a lasting scheme would change the figures of these entries."""
    return any(map(LASTING[kind], settled.counted))


def is_answered(kind: str, profile: Profile, earlier: bool) -> bool:
    """Whether a year's profile accounts for a document of that year, or of an `earlier` one."""
    if kind == "exempt_sales":
        has_percentage = profile.prorrata is not None or profile.final_prorrata is not None
        return has_percentage or not profile.deducts
    if earlier and "scheme" in profile.stated and profile.scheme != "other":
        return True
    return kind in _OF_A_RETAILER and profile.scheme == "surcharge"


def way_out(kind: str, profile: Profile) -> str:
    """How its blocker is settled, as a key of the catalogue's section `settling`."""
    if kind in _NOT_COVERED:
        denied = "scheme" in profile.stated and profile.scheme != "other"
        return "contradicted" if denied else "not_covered"
    if kind in _OF_A_RETAILER:
        return "retailer"
    return kind if kind in _MENDED else "documents"


def ignores_cash_basis(entry: Entry) -> bool:
    """A taxed sale that does not say so, as every one under that scheme must (RF 6.1.p)."""
    return entry.side == "issued" and bool(entry.vat) and not entry.has("cash_paid")


def lasting_in(entry: Entry) -> str | None:
    """The lasting kinds that it shows, as words with blanks between, for the index to find.

    An unpaid cash-basis invoice bears on later periods too, so it is found there under its code.
    """
    if entry.code == UNPAID:
        return UNPAID
    return " ".join(sorted(LASTING.keys() & _kinds(entry))) or None


def evidence_for(period: Period) -> Period:
    """A scheme holds for a calendar year, and goes on into the next unless it is given up."""
    return Period(date(max(period.first.year - 1, 1), 10, 1), date(period.last.year, 12, 31))


def _kinds(entry: Entry) -> Iterator[str]:
    if entry.code:
        if entry.side == "issued" and entry.code in _OF_SALES:
            yield _OF_SALES[entry.code]
        elif entry.code == "surcharge_regime":
            yield "surcharge_paid"
        return
    if entry.notes:
        yield from (note for note in entry.notes.split() if note in NOTES)
        if entry.side == "issued" and _is_exempt(entry):
            yield "exempt_sales"
    # Deducting nothing does not make a retailer's sales belong in a 303.
    if not entry.deductible and any(line.surcharge for line in entry.lines):
        yield "surcharge_paid"


def _is_exempt(sale: Entry) -> bool:
    return not sale.has("margin_scheme") and any(
        line.base and not line.vat and not line.rate and sale.regime_of(line) == "exempt"
        for line in sale.lines
    )
