"""Which doubts bear on which form. A doubtful fuel invoice is no reason to hold back a 349."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from facturas.books.entry import OUTSIDE_IVA, TO_REVIEW, UNDATED, Entry
from facturas.books.receipts import RECEIPT
from facturas.books.returns.counterparties import THRESHOLD
from facturas.books.settle import Settled
from facturas.books.waiting import QUEUED
from facturas.domain import rates, taxid
from facturas.domain.money import percent_of

# With any of these codes a sale is still a sale, though it does not count here or yet.
SOLD = TO_REVIEW | OUTSIDE_IVA | {"after_close", "ticket_counted", RECEIPT}


def _is_professional_fee(entry: Entry) -> bool:
    withheld = (percent_of(entry.irpf_base, rate) for rate in rates.PROFESSIONAL_IRPF)
    return bool(entry.irpf) and any(abs(cents - entry.irpf) < 2 for cents in withheld)


def _may_hide_withholding(entry: Entry) -> bool:
    """A withholding that was not read leaves the sums open, or the total in doubt."""
    is_company = entry.counterparty[:1] in ("A", "B")  # it suffers withholding only on rent
    return entry.code == "needs_review" and (not entry.figures or entry.rent or not is_company)


def _may_be_in_111(entry: Entry) -> bool:
    withheld = entry.irpf or entry.withheld_on or _may_hide_withholding(entry)
    return entry.side == "received" and bool(withheld) and not entry.rent


def _may_be_in_115(entry: Entry) -> bool:
    withheld = entry.irpf or entry.withheld_on or _may_hide_withholding(entry)
    return (
        entry.side == "received"
        and bool(withheld)
        and (entry.rent or not _is_professional_fee(entry))
    )


def _may_be_in_349(entry: Entry) -> bool:
    if entry.code == "customs":
        return False
    if entry.counterparty and taxid.is_valid(entry.counterparty):
        return taxid.in_other_eu_state(entry.counterparty)
    return not entry.vat or not entry.figures  # trade within the EU is invoiced with no IVA


def _may_be_in_309(entry: Entry) -> bool:
    """A purchase that plainly bears Spanish IVA leaves its buyer nothing to work out."""
    if entry.side != "received" or entry.code == "customs":
        return False
    foreign = bool(entry.counterparty) and taxid.country(entry.counterparty) != "ES"
    return foreign or not entry.figures or not (entry.lines and all(n.vat for n in entry.lines))


def _may_be_in_347(entry: Entry) -> bool:
    foreign = entry.counterparty and taxid.country(entry.counterparty) != "ES"
    return entry.code != "customs" and not (foreign and taxid.is_valid(entry.counterparty))


def _income(receipts: Sequence[Entry], settled: Settled) -> list[Entry]:
    """An expense with no IVA moves no box. Exempt income limits what can be deducted."""
    return [receipt for receipt in receipts if receipt.side == "issued"]


def _withholding(receipts: Sequence[Entry], settled: Settled) -> list[Entry]:
    return [receipt for receipt in receipts if receipt.side == "received" and receipt.irpf]


def _over_the_threshold(receipts: Sequence[Entry], settled: Settled) -> list[Entry]:
    sums: Counter[tuple[str, str, str]] = Counter()
    for entry in (*settled.counted, *receipts):
        sums[entry.side, entry.counterparty, entry.day[:4]] += entry.total or 0
    over: set[tuple[str, str, str]] = set()
    for side, party, year in sums:  # what has no date may be of any year
        undated = 0 if year == UNDATED else sums[side, party, UNDATED]
        if abs(sums[side, party, year] + undated) > THRESHOLD:
            over |= {(side, party, year), (side, party, UNDATED)}
    return [r for r in receipts if not r.total or (r.side, r.counterparty, r.day[:4]) in over]


@dataclass(frozen=True, slots=True)
class Bearing:
    could_hold: Callable[[Entry], bool] | None  # a document that waits; None for every one
    needs_receipts: Callable[[Sequence[Entry], Settled], list[Entry]]
    needs_sales: bool = False
    deducts: bool = False  # so it depends on the taxpayer's scheme, and on what was deducted before
    # If it does not: the schemes that still bear on it. A Basque taxpayer files every form there.
    schemes: tuple[str, ...] = ("foral",)


IVA = Bearing(None, _income, needs_sales=True, deducts=True)
# A form that is not here is held back by all that holds back the IVA.
BY_FORM = {
    "111": Bearing(_may_be_in_111, _withholding),
    "115": Bearing(_may_be_in_115, _withholding),
    "190": Bearing(_may_be_in_111, _withholding),
    "180": Bearing(_may_be_in_115, _withholding),
    "309": Bearing(
        _may_be_in_309, lambda receipts, settled: [], schemes=("foral", "other_tax", "equipment")
    ),
    "349": Bearing(_may_be_in_349, lambda receipts, settled: [], schemes=("foral", "triangular")),
    "347": Bearing(_may_be_in_347, _over_the_threshold, needs_sales=True),
}
# Not among those, since an expense with no IVA need wait for a person only if a 130 is filed.
INCOME_TAX = Bearing(
    None,
    lambda receipts, settled: list(receipts),
    needs_sales=True,
    # These leave in doubt which IVA is a cost, or whether the method is the profile's.
    schemes=(
        *("foral", "simplified_scheme", "surcharge_paid", "retailer_scheme"),
        *("exempt_sales", "margin_scheme", "other_trade"),
    ),
)


def on_form(form: str | None) -> Bearing:
    return INCOME_TAX if form == "130" else BY_FORM.get(form or "", IVA)


def receipts_for(bears: Bearing, settled: Settled) -> list[Entry]:
    """The receipts that nobody has decided on, and that would change a form."""
    if not (receipts := [entry for entry in settled.left_out if entry.code == RECEIPT]):
        return []
    needed = bears.needs_receipts(receipts, settled)
    return list(filter(bears.could_hold, needed))


def receipts_needed(settled: Settled) -> list[Entry]:
    """Those that would change any form."""
    forms = (IVA, *BY_FORM.values())
    return list({e.place: e for bears in forms for e in receipts_for(bears, settled)}.values())


def queued(settled: Settled) -> list[Entry]:
    """The taxpayer's own documents that wait for a person."""
    return [entry for entry in settled.left_out if entry.code in QUEUED] + receipts_needed(settled)


def purchases_with_no_sale(settled: Settled) -> int:
    """How many purchases a period has, if it has no sale at all."""
    if any(entry.side == "issued" for entry in settled.counted):
        return 0
    if any(entry.side == "issued" and entry.code in SOLD for entry in settled.left_out):
        return 0
    return len(settled.sound)
