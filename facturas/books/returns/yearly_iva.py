"""Modelo 390, the year's summary of IVA, with the boxes of its 2025 design.

Its operations are those of the year's 303s, split further. Its results are those that were filed.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from facturas.books import prorrata
from facturas.books.entry import Entry, Line
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Draft, DraftRow, Filing, credit, iva, squaring
from facturas.books.returns.credit import Credit, Link
from facturas.domain import rates
from facturas.domain.money import percent_of
from facturas.domain.periods import name_of

DESIGN = 2025
Pair = tuple[str, str]  # a base's box and its tax's
_RATES = (rates.SUPER_REDUCED_IVA, rates.REDUCED_IVA, rates.GENERAL_IVA, *rates.TEMPORARY_IVA)


def _pair(base: int) -> Pair:
    return f"{base:02}", f"{base + 1:02}"


def _by_rate(*bases: int) -> dict[int | None, Pair]:
    """In the order of `_RATES`. Only a late purchase of goods can still bear a temporary rate."""
    return dict(zip(_RATES, map(_pair, bases), strict=False))


_SALES, _CASH_SALES = _by_rate(1, 3, 5), _by_rate(643, 645, 647)
_FROM_THE_EU = {"eu_goods": _by_rate(21, 23, 25), "eu_services": _by_rate(545, 547, 551)}
_REVERSE_CHARGE, _CORRECTED, _CORRECTED_SURCHARGE = _pair(27), _pair(29), _pair(43)
_SURCHARGES = {
    rates.surcharges(rates.SUPER_REDUCED_IVA)[0]: _pair(35),
    rates.surcharges(rates.REDUCED_IVA)[0]: _pair(599),
    rates.surcharges(rates.GENERAL_IVA)[0]: _pair(601),
    rates.surcharges(rates.GENERAL_IVA)[1]: _pair(41),  # tobacco
}
# By where it comes from and whether it is a capital good: the boxes of each rate, and their total.
_DEDUCTED = {
    ("domestic", False): (_by_rate(190, 603, 605, 724, 697, 695), _pair(48)),
    ("domestic", True): (_by_rate(196, 611, 613), _pair(50)),
    ("import", False): (_by_rate(202, 619, 621, 732, 759, 757), _pair(52)),
    ("import", True): (_by_rate(208, 623, 625), _pair(54)),
    ("eu_goods", False): (_by_rate(214, 627, 629, 736, 767, 765), _pair(56)),
    ("eu_goods", True): (_by_rate(220, 631, 633), _pair(58)),
    ("eu_services", False): (_by_rate(587, 635, 637), _pair(597)),
}
_FARM, _CORRECTED_DEDUCTION = _pair(60), ("639", "62")
_UNTAXED = {
    "eu_goods": "103",
    "eu_services": "103",
    "export": "104",
    "exempt": "105",
    "outside_eu": "110",
    "reverse_charge": "125",
}
_CASH_BASIS = {"62": "654", "63": "655", "74": "656", "75": "657"}  # from the boxes of the 303
_ACCRUED = (
    *_SALES.values(), *_CASH_SALES.values(),
    *(pair for boxes in _FROM_THE_EU.values() for pair in boxes.values()),
    _REVERSE_CHARGE, _CORRECTED,
)  # fmt: skip
_SURCHARGED = (*_SURCHARGES.values(), _CORRECTED_SURCHARGE)
_TURNOVER = ("99", "653", *dict.fromkeys(_UNTAXED.values()))
_OWED = {tax: 1 for _, tax in (*_ACCRUED, *_SURCHARGED)}
_TO_DEDUCT = (*(total[1] for _, total in _DEDUCTED.values()), "61", "62", "63", "522")
SUMS = {
    "33": {base: 1 for base, _ in _ACCRUED},
    "34": {tax: 1 for _, tax in _ACCRUED},
    "47": _OWED,
    "64": dict.fromkeys(_TO_DEDUCT, 1),
    **dict.fromkeys(("65", "84", "86"), _OWED | dict.fromkeys(_TO_DEDUCT, -1)),
    "108": dict.fromkeys(_TURNOVER, 1) | {"107": -1},
}
ROWS: tuple[tuple[str | None, str | None], ...] = (
    *_ACCRUED, _pair(33), *_SURCHARGED, (None, "47"),
    *(pair for by_rate, total in _DEDUCTED.values() for pair in (*by_rate.values(), total)),
    _FARM, _CORRECTED_DEDUCTION,
    *((None, box) for box in ("63", "522", "64", "65", "84", "85", "86", "95", "96", "97", "98", "662")),
    *((box, None) for box in (*_TURNOVER, "107", "108")),
    _pair(654), _pair(656), ("115", None), ("116", None), ("118", None),
)  # fmt: skip


def draft_390(filing: Filing) -> Draft:
    draft, year = _from_documents(filing), filing.period.last.year
    followed = credit.follow(filing.history, date(year + 1, 1, 1), date(year, 1, 1))
    links = [link for link in followed.links if link.period.last.year == year]
    boxes = draft.boxes
    if adjusted := sum(filing.history.stated("303").get(k.period, {}).get("43", 0) for k in links):
        boxes["63"] = adjusted
    if filing.adjustment or filing.year_end:
        boxes["522"] = filing.adjustment
    if (end := filing.year_end) and end.turnover and end.remarks:
        boxes |= {"115": end.turnover.total, "116": end.turnover.with_right, "118": end.percentage}
    for total, terms in SUMS.items():
        boxes[total] = sum(sign * boxes.get(box, 0) for box, sign in terms.items())
    boxes |= _results(links, followed, year)
    boxes["86"] -= boxes["85"]
    draft.boxes = {box: boxes[box] for row in ROWS for box in row if box and box in boxes}
    draft.rows = list(map(_row, links))
    draft.differences, holds = squaring.squared(filing, links)
    draft.holds += [*holds, *followed.holds, *iva.adjustments_missing(filing)]
    draft.remarks += _remarks(filing, links, boxes)
    if not draft.holds and not draft.differences and (gap := _out_by(boxes)):
        draft.holds.append(Hold("data", "390_unsquared", (gap,), f"390:{gap}"))
    return draft


def _from_documents(filing: Filing) -> Draft:
    draft = iva.share_out(filing, _on_cash_basis, _sale, _purchase)
    draft.assumptions.append("in_full")
    for by_rate, (_, total) in _DEDUCTED.values():
        if rest := draft.boxes.get(total, 0) - sum(
            draft.boxes.get(b, 0) for _, b in by_rate.values()
        ):
            draft.holds.append(Hold("data", "390_no_rate", (total, rest), f"rate:{total}:{rest}"))
    return draft


def _on_cash_basis(entry: Entry | None) -> dict[str, int]:
    """Turnover goes by accrual (LIVA 121.Cuatro), though the tax goes by payment."""
    share = {_CASH_BASIS[box]: cents for box, cents in iva.on_cash_basis(entry).items()}
    return share | {"653": share["654"]} if "654" in share else share


def _sale(entry: Entry, line: Line) -> Iterator[tuple[str, int]]:
    taxed, cash = line.vat or line.rate, entry.has("cash_paid")
    if not (turnover := "99" if taxed else _UNTAXED.get(entry.regime_of(line))):
        return
    if not (cash and line.vat):
        yield turnover, line.base
    if entry.capital_good:
        yield "107", line.base
    if taxed:
        boxes = (_CASH_SALES if cash else _SALES).get(line.rate, _CORRECTED)
        yield from zip(
            _CORRECTED if entry.is_correction else boxes, (line.base, line.vat), strict=True
        )
    if line.surcharge:
        boxes = _SURCHARGES.get(
            0 if entry.is_correction else line.surcharge_rate, _CORRECTED_SURCHARGE
        )
        yield from zip(boxes, (line.base, line.surcharge), strict=True)


def _purchase(entry: Entry, line: Line) -> Iterator[tuple[str, int]]:
    regime = entry.regime_of(line)
    if regime == "eu_services" and entry.capital_good:  # as in the 303's boxes 38 and 39
        regime = "eu_goods"
    if line.self_assessed:
        boxes = (
            _FROM_THE_EU[regime].get(line.rate, _CORRECTED)
            if regime in _FROM_THE_EU
            else _REVERSE_CHARGE
        )
        yield from zip(
            _CORRECTED if entry.is_correction else boxes, (line.base, line.vat), strict=True
        )
    if not (vat := entry.deducted(line.vat)):
        return
    if regime == "farm":
        pairs = [_FARM]
    elif entry.is_correction:
        pairs = [_CORRECTED_DEDUCTION]
    else:
        origin = regime if (regime, False) in _DEDUCTED else "domestic"
        by_rate, total = _DEDUCTED[origin, entry.capital_good]
        pairs = [by_rate[line.rate], total] if line.rate in by_rate else [total]
    for pair in pairs:
        yield from zip(pair, (percent_of(line.base, entry.deductible), vat), strict=True)


def _results(links: Sequence[Link], left: Credit, year: int) -> dict[str, int]:
    *earlier, last = links
    used = [part for link in links for part in link.used]
    unused = [part for part in left.parts if part.arose != last.period]
    results = {
        "85": sum(part.cents for part in used if part.arose.last.year < year),
        "95": sum(max(0, link.boxes.get("71", 0)) for link in links),
        "97": last.boxes.get("72", 0),
        "98": last.boxes.get("73", 0),
        "662": sum(part.cents for part in unused if part.arose.last.year == year),
    }
    monthly_refunds = sum(link.boxes.get("73", 0) for link in earlier)
    return results | {"96": monthly_refunds} if monthly_refunds else results


def _out_by(boxes: Mapping[str, int]) -> int:
    """The year's result is what was paid, less what was claimed or is left to offset."""
    return boxes["86"] - boxes["95"] + sum(boxes.get(box, 0) for box in ("96", "97", "98", "662"))


def _row(link: Link) -> DraftRow:
    """One of the year's 303s, as the results took it."""
    return DraftRow(
        name_of(link.period),
        link.boxes.get("71", 0),
        parts={
            box: link.boxes[box] for box in ("27", "45", "46", "110", "78") if box in link.boxes
        },
        details={"source": "closed" if link.source == "old_close" else link.source},
    )


def _remarks(filing: Filing, links: Sequence[Link], boxes: Mapping[str, int]) -> Iterator[Remark]:
    profile, year = filing.profile, filing.period.last.year
    gap = _out_by(boxes)
    yield Remark("390_out", (gap,)) if gap else Remark("390_squares")
    if drafts := [name_of(link.period) for link in links if link.source == "draft"]:
        yield Remark("390_on_drafts", (", ".join(drafts),))
    if profile.exempt_from_390 or profile.sii or profile.redeme:
        yield Remark("390_not_due")
    if year > DESIGN:
        yield Remark("390_design", (str(DESIGN), str(year)))
    if "653" in boxes:
        yield Remark("390_cash_turnover")
    if "96" in boxes:
        yield Remark("390_monthly_refunds")
    yield Remark("390_unfilled_prorrata" if prorrata.applies(profile) else "390_unfilled")


def is_behind(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    """A box that sums others has all their documents behind it, and a 303's row those of its period."""
    if "-" in box:
        return iva.is_behind(box, entry, share) if "Q" in box else entry.day.startswith(box)
    return any(each in share for each in SUMS.get(box, (box,)))
