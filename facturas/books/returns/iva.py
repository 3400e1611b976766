"""Modelo 303, with the boxes that the form has had since 2025."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from facturas.books.entry import Entry, Line
from facturas.books.returns import Draft, DraftRow, Filing
from facturas.books.settle import settle
from facturas.books.totals import totals_of
from facturas.domain import rates
from facturas.domain.money import percent_of
from facturas.domain.periods import Period, Quarter

FIRST_YEAR = 2025
# Each pair is a base's box and its tax's.
_BY_RATE = {
    rates.SUPER_REDUCED_IVA: ("01", "03"),
    rates.REDUCED_IVA: ("04", "06"),
    rates.GENERAL_IVA: ("07", "09"),
}
_SURCHARGES = {
    rates.surcharges(rates.GENERAL_IVA)[1]: ("156", "158"),  # tobacco
    rates.surcharges(rates.SUPER_REDUCED_IVA)[0]: ("168", "170"),
    rates.surcharges(rates.REDUCED_IVA)[0]: ("19", "21"),
    rates.surcharges(rates.GENERAL_IVA)[0]: ("22", "24"),
}
_CORRECTED, _CORRECTED_SURCHARGE = ("14", "15"), ("25", "26")
_DEDUCTED = {"eu_goods": ("36", "37"), "eu_services": ("36", "37"), "import": ("32", "33")}
_UNTAXED = {
    "eu_goods": "59",
    "eu_services": "59",
    "export": "60",
    "outside_eu": "120",
    "reverse_charge": "122",
}
ACCRUED_BOXES = ("03", "06", "09", "11", "13", "15", "158", "170", "21", "24", "26")
DEDUCTIBLE_BOXES = ("29", "33", "37", "41", "42")
_RESULT = dict.fromkeys(ACCRUED_BOXES, 1) | dict.fromkeys(DEDUCTIBLE_BOXES, -1)
SUMS = {
    "27": dict.fromkeys(ACCRUED_BOXES, 1),
    "45": dict.fromkeys(DEDUCTIBLE_BOXES, 1),
    "46": _RESULT,
    "71": _RESULT,
}
_CASH_BASIS = {"issued": ("62", "63"), "received": ("74", "75")}
# The rows in the order of the form. A row may lack a base or a tax.
ROWS: tuple[tuple[str | None, str | None], ...] = (
    *_BY_RATE.values(), ("10", "11"), ("12", "13"), _CORRECTED, *_SURCHARGES.values(),
    _CORRECTED_SURCHARGE, (None, "27"), ("28", "29"), ("32", "33"), ("36", "37"), ("40", "41"),
    (None, "42"), (None, "45"), (None, "46"), (None, "71"),
    ("59", None), ("60", None), ("120", None), ("122", None), *_CASH_BASIS.values(),
)  # fmt: skip


def draft_303(filing: Filing) -> Draft:
    draft = Draft(assumptions=["in_full", "no_credit"])
    accrued = {entry.key: entry for entry in filing.cash_basis}
    for entry in filing.entries:
        share: dict[str, int] = defaultdict(int, _on_cash_basis(accrued.pop(entry.key, None)))
        for line in entry.lines:
            for box, cents in (_sale if entry.side == "issued" else _purchase)(entry, line):
                share[box] += cents
        odd = entry.side == "issued" and not entry.is_correction and _CORRECTED[0] in share
        if share or entry.side == "received":
            draft.add(entry.noting("odd_rate") if odd else entry, dict(share))
        else:
            draft.left_out.append(entry._replace(code="no_box"))
    for entry in accrued.values():
        if informed := _on_cash_basis(entry):
            draft.add(entry._replace(notes="").noting("cash_accrued"), informed)
    boxes = draft.boxes
    for total, terms in SUMS.items():
        boxes[total] = sum(sign * boxes.get(box, 0) for box, sign in terms.items())
    draft.boxes = {box: boxes[box] for row in ROWS for box in row if box and box in boxes}
    if len(quarters := Quarter.within(filing.period)) > 1:
        draft.rows = by_quarter(filing.entries, quarters)
    return draft


def accrued_on_cash_basis(
    period: Period, in_period: Iterable[Entry], others: Iterable[Entry]
) -> list[Entry]:
    """The cash-basis invoices that would fall in the period by the general rule (LIVA 75).

    `in_period` are settled. `others` are any that may have been paid in another period, as stored.
    """
    first, last = str(period.first), str(period.last)
    own = [e for e in in_period if e.code == "cash_basis" or "cash_paid" in e.notes]
    places = {entry.place for entry in own}
    paid = [e for e in others if "cash_paid" in e.notes and not first <= e.day <= last]
    standing = settle([e for e in paid if e.place not in places], own).counted
    found = [entry for entry in own if entry.code in ("", "cash_basis")] + standing
    return [entry for entry in found if first <= _accrual_day(entry) <= last]


def _accrual_day(entry: Entry) -> str:
    """As AEAT's mapping from the ledgers has it: a purchase goes by the date of its invoice."""
    return (entry.side == "issued" and entry.operation_date) or entry.issue_date or ""


def _on_cash_basis(entry: Entry | None) -> dict[str, int]:
    taxed = [line for line in entry.lines if line.vat and not line.self_assessed] if entry else []
    if not entry or not taxed:
        return {}
    base, tax = _CASH_BASIS[entry.side]
    return {base: sum(line.base for line in taxed), tax: sum(line.vat for line in taxed)}


def is_behind(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    """A box that sums other boxes has all their documents behind it, and so has a quarter's row."""
    if "-Q" in box:
        return str(Quarter.of_text(entry.day)) == box
    if box in ("46", "71"):
        return "cash_accrued" not in entry.notes
    return any(each in share for each in SUMS.get(box, (box,)))


def _sale(entry: Entry, line: Line) -> Iterator[tuple[str, int]]:
    if not line.vat and not line.rate:
        if box := _UNTAXED.get(entry.regime_of(line)):
            yield box, line.base
        return
    boxes = _CORRECTED if entry.is_correction else _BY_RATE.get(line.rate or 0, _CORRECTED)
    yield from zip(boxes, (line.base, line.vat), strict=True)
    if line.surcharge:
        boxes = _SURCHARGES.get(
            0 if entry.is_correction else line.surcharge_rate, _CORRECTED_SURCHARGE
        )
        yield from zip(boxes, (line.base, line.surcharge), strict=True)


def _purchase(entry: Entry, line: Line) -> Iterator[tuple[str, int]]:
    regime = entry.regime_of(line)
    if line.self_assessed:
        boxes = ("10", "11") if regime in ("eu_goods", "eu_services") else ("12", "13")
        yield from zip(
            _CORRECTED if entry.is_correction else boxes, (line.base, line.vat), strict=True
        )
    base, vat = percent_of(line.base, entry.deductible), percent_of(line.vat, entry.deductible)
    if vat and regime == "farm":
        yield "42", vat
    elif vat:
        boxes = ("40", "41") if entry.is_correction else _DEDUCTED.get(regime, ("28", "29"))
        yield from zip(boxes, (base, vat), strict=True)


def by_quarter(
    counted: Iterable[Entry],
    quarters: Iterable[Quarter],
    adjustments: Mapping[int, int] | None = None,
) -> list[DraftRow]:
    """`adjustments` are each year's box 44."""
    groups: dict[Quarter, list[Entry]] = {quarter: [] for quarter in quarters}
    for entry in counted:
        groups[Quarter.of_text(entry.day)].append(entry)
    rows = []
    for quarter, entries in groups.items():
        totals = totals_of(entries)
        accrued = totals.accrued.vat + totals.accrued.surcharge
        deducted = totals.deductible.vat
        if adjustments and quarter.number == 4:
            deducted += adjustments.get(quarter.year, 0)
        net = accrued - deducted
        rows.append(DraftRow(str(quarter), net, parts={"27": accrued, "45": deducted, "46": net}))
    return rows
