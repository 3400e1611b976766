"""Modelo 303, with the boxes that the form has had since 2025."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from facturas.books.entry import Entry, Line
from facturas.books.returns import Draft, DraftRow, Filing
from facturas.books.totals import totals_of
from facturas.domain import rates
from facturas.domain.money import percent_of
from facturas.domain.periods import Quarter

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
# The rows in the order of the form. A row may lack a base or a tax.
ROWS: tuple[tuple[str | None, str | None], ...] = (
    *_BY_RATE.values(), ("10", "11"), ("12", "13"), _CORRECTED, *_SURCHARGES.values(),
    _CORRECTED_SURCHARGE, (None, "27"), ("28", "29"), ("32", "33"), ("36", "37"), ("40", "41"),
    (None, "42"), (None, "45"), (None, "46"), (None, "71"),
    ("59", None), ("60", None), ("120", None), ("122", None),
)  # fmt: skip


def draft_303(filing: Filing) -> Draft:
    draft = Draft(assumptions=["in_full", "no_credit"])
    for entry in filing.entries:
        share: dict[str, int] = defaultdict(int)
        for line in entry.lines:
            for box, cents in (_sale if entry.side == "issued" else _purchase)(entry, line):
                share[box] += cents
        odd = entry.side == "issued" and not entry.is_correction and _CORRECTED[0] in share
        draft.add(entry.noting("odd_rate") if odd else entry, dict(share))
    boxes = draft.boxes
    boxes["27"] = sum(boxes.get(box, 0) for box in ACCRUED_BOXES)
    boxes["45"] = sum(boxes.get(box, 0) for box in DEDUCTIBLE_BOXES)
    boxes["46"] = boxes["71"] = boxes["27"] - boxes["45"]
    draft.boxes = {box: boxes[box] for row in ROWS for box in row if box and box in boxes}
    if len(quarters := Quarter.within(filing.period)) > 1:
        draft.rows = by_quarter(filing.entries, quarters)
    return draft


def is_behind(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    """A box that sums other boxes has all their documents behind it, and so has a quarter's row."""
    if "-Q" in box:
        return str(Quarter.of_text(entry.day)) == box
    summed = {"27": ACCRUED_BOXES, "45": DEDUCTIBLE_BOXES}.get(box, (box,))
    return box in ("46", "71") or any(each in share for each in summed)


def _sale(entry: Entry, line: Line) -> Iterator[tuple[str, int]]:
    if not line.vat and not line.rate:
        if entry.regime in _UNTAXED:
            yield _UNTAXED[entry.regime], line.base
        return
    boxes = _CORRECTED if entry.is_correction else _BY_RATE.get(line.rate or 0, _CORRECTED)
    yield from zip(boxes, (line.base, line.vat), strict=True)
    if line.surcharge:
        boxes = _SURCHARGES.get(
            0 if entry.is_correction else line.surcharge_rate, _CORRECTED_SURCHARGE
        )
        yield from zip(boxes, (line.base, line.surcharge), strict=True)


def _purchase(entry: Entry, line: Line) -> Iterator[tuple[str, int]]:
    if line.self_assessed:
        boxes = ("10", "11") if entry.regime in ("eu_goods", "eu_services") else ("12", "13")
        yield from zip(
            _CORRECTED if entry.is_correction else boxes, (line.base, line.vat), strict=True
        )
    base, vat = percent_of(line.base, entry.deductible), percent_of(line.vat, entry.deductible)
    if vat and entry.regime == "farm":
        yield "42", vat
    elif vat:
        boxes = ("40", "41") if entry.is_correction else _DEDUCTED.get(entry.regime, ("28", "29"))
        yield from zip(boxes, (base, vat), strict=True)


def by_quarter(counted: Iterable[Entry], quarters: Iterable[Quarter]) -> list[DraftRow]:
    groups: dict[Quarter, list[Entry]] = {quarter: [] for quarter in quarters}
    for entry in counted:
        groups[Quarter.of_text(entry.day)].append(entry)
    rows = []
    for quarter, entries in groups.items():
        totals = totals_of(entries)
        accrued = totals.accrued.vat + totals.accrued.surcharge
        rows.append(
            DraftRow(
                str(quarter),
                totals.net,
                parts={"27": accrued, "45": totals.deductible.vat, "46": totals.net},
            )
        )
    return rows
