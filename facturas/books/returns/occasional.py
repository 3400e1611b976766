"""Modelo 309: the IVA and recargo that a taxpayer with no 303 works out on its own purchases."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from facturas.books.entry import Entry
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Draft, Filing
from facturas.domain import rates

FIRST_YEAR = 2023
Row = tuple[str, str, str]  # the boxes of a base, its rate and its tax
# The form has four rows for each tax and leaves their rates open. The usual rates keep one each.
_IVA: dict[int, Row] = {
    rates.SUPER_REDUCED_IVA: ("01", "02", "03"),
    rates.REDUCED_IVA: ("04", "05", "06"),
    rates.GENERAL_IVA: ("07", "08", "09"),
}
_OTHER_IVA = ("25", "26", "27")
_SURCHARGES: dict[int, Row] = {
    rates.surcharges(rates.SUPER_REDUCED_IVA)[0]: ("10", "11", "12"),
    rates.surcharges(rates.REDUCED_IVA)[0]: ("13", "14", "15"),
    rates.surcharges(rates.GENERAL_IVA)[0]: ("16", "17", "18"),
}
_OTHER_SURCHARGE = ("19", "20", "21")
_ROWS = (*_IVA.values(), _OTHER_IVA, *_SURCHARGES.values(), _OTHER_SURCHARGE)
_TAXES = {tax: 1 for _, _, tax in _ROWS}
SUMS = {"22": _TAXES, "24": _TAXES}
ROWS: tuple[tuple[str | None, str | None], ...] = (
    *((base, tax) for base, _, tax in _ROWS),
    (None, "22"),
    (None, "24"),
)


def draft_309(filing: Filing) -> Draft:
    draft = Draft()
    used: dict[Row, set[int]] = defaultdict(set)
    by_event: Counter[bool] = Counter()  # whether it is goods from the EU
    for entry in filter(is_declared, filing.entries):
        share: dict[str, int] = defaultdict(int)
        for row, rate, base, tax, eu_goods in _taxes(entry):
            share[row[0]] += base
            share[row[2]] += tax
            used[row].add(rate)
            by_event[eu_goods] += tax
        draft.add(entry, dict(share))
    total = by_event.total()
    draft.boxes |= {"22": total, "24": total}
    draft.boxes = {box: draft.boxes[box] for row in ROWS for box in row if box in draft.boxes}
    for row in used.keys() & {_OTHER_IVA, _OTHER_SURCHARGE}:
        named = ", ".join(f"{rate / 100:g}" for rate in sorted(used[row]))
        draft.remarks.append(Remark("309_rate", (row[1], named)))
        if len(used[row]) > 1:
            draft.holds.append(Hold("scheme", "309_rates", (row[2], named)))
    draft.remarks.sort()
    if total < 0:  # box 24 has no sign
        draft.holds.append(Hold("scheme", "309_negative", (-total,)))
    if not draft.shares:
        draft.remarks.append(Remark("309_not_due"))
    if len(by_event) > 1:
        draft.remarks.append(Remark("309_two_events", (by_event[True], by_event[False])))
    if True in by_event and filing.profile.scheme == "exempt":
        draft.remarks.append(Remark("309_threshold"))
    return draft


def is_declared(entry: Entry) -> bool:
    """The IVA of an import is paid at customs instead."""
    return any(line.self_assessed for line in entry.lines)


def is_behind(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    return box in SUMS or box in share


def _taxes(entry: Entry) -> Iterator[tuple[Row, int, int, int, bool]]:
    """Each with its row, its rate, its base, its amount, and whether it is on goods from the EU."""
    for line in entry.lines:
        if not line.self_assessed:
            continue
        rate, eu_goods = line.rate or 0, entry.regime_of(line) == "eu_goods"
        yield _IVA.get(rate, _OTHER_IVA), rate, line.base, line.vat, eu_goods
        if line.surcharge_rate:
            row = _SURCHARGES.get(line.surcharge_rate, _OTHER_SURCHARGE)
            yield row, line.surcharge_rate, line.base, line.surcharge, eu_goods
