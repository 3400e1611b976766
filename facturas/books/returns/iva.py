"""Modelo 303, with the boxes that the form has had since 2025."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal

from facturas.books import prorrata
from facturas.books.cash_basis import UNPAID, accrual_day, is_by_its_buyer, is_deferred
from facturas.books.entry import Entry, Line
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import (
    Draft,
    DraftRow,
    Filing,
    capital_goods,
    credit,
    filed_303,
    filed_since,
)
from facturas.books.returns.filed_303 import ACCRUED, DEDUCTIBLE
from facturas.books.settle import settle
from facturas.books.totals import totals_of
from facturas.domain import rates
from facturas.domain.money import percent_of
from facturas.domain.periods import (
    Period,
    Quarter,
    filing_period,
    is_month,
    is_quarter,
    is_year,
    year_period,
)

LineBoxes = Callable[[Entry, Line], Iterator[tuple[str, int]]]  # each box with its cents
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
_CAPITAL = {("28", "29"): ("30", "31"), ("32", "33"): ("34", "35"), ("36", "37"): ("38", "39")}
_UNTAXED = {
    "eu_goods": "59",
    "eu_services": "59",
    "export": "60",
    "outside_eu": "120",
    "reverse_charge": "122",
}
_RESULT = dict.fromkeys(ACCRUED, 1) | dict.fromkeys(DEDUCTIBLE, -1)
_RESULTS = ("46", "64", "66", "69", "71")  # a document puts the same in each
SUMS = {
    "27": dict.fromkeys(ACCRUED, 1),
    "45": dict.fromkeys(DEDUCTIBLE, 1),
    **dict.fromkeys(_RESULTS, _RESULT),
}
_CASH_BASIS = {"issued": ("62", "63"), "received": ("74", "75")}
# The rows in the order of the form. A row may lack a base or a tax.
ROWS: tuple[tuple[str | None, str | None], ...] = (
    *_BY_RATE.values(), ("10", "11"), ("12", "13"), _CORRECTED, *_SURCHARGES.values(),
    _CORRECTED_SURCHARGE, (None, "27"), ("28", "29"), ("30", "31"), ("32", "33"), ("34", "35"),
    ("36", "37"), ("38", "39"), ("40", "41"), *((None, box) for box in ("42", "44", "45", "46")),
    ("59", None), ("60", None), ("120", None), ("122", None), *_CASH_BASIS.values(),
    *((None, box) for box in ("64", "66", "110", "78", "87", "69", "71", "72", "73")),
)  # fmt: skip


def draft_303(filing: Filing) -> Draft:
    draft = from_documents(filing)
    boxes, period, profile = draft.boxes, filing.period, filing.profile
    draft.assumptions.append("in_full")
    draft.holds += capital_goods.sales_to_adjust(filing)
    draft.remarks += capital_goods.deducted_in_full(filing)
    was_filed = period in filing.history.stated("303") and not is_year(period)
    if period != filing_period(period.last, profile.monthly) and not was_filed:
        boxes["71"] = boxes["46"]
        draft.remarks.append(Remark("not_a_return"))
        if is_month(period) or is_quarter(period):
            says = "files_monthly" if profile.monthly else "files_quarterly"
            draft.holds.append(Hold("scheme", says, (str(period.last.year),)))
    elif credit.was_closed_without_credit(filing.history, period):
        boxes["71"] = boxes["46"]
        draft.assumptions.append("no_credit")
    else:
        _settle(draft, filing)
    draft.boxes = {box: boxes[box] for row in ROWS for box in row if box and box in boxes}
    if len(quarters := Quarter.within(period)) > 1:
        draft.rows = by_quarter(filing.entries, quarters, {period.last.year: filing.adjustment})
    return draft


def share_out(
    filing: Filing,
    cash_basis: Callable[[Entry | None], dict[str, int]],
    sale: LineBoxes,
    purchase: LineBoxes,
) -> Draft:
    """Puts each document in its boxes, by the rules of this form or of the 390."""
    draft = Draft()
    accrued = {entry.key: entry for entry in filing.cash_basis}
    for entry in filing.entries:
        share: dict[str, int] = defaultdict(int, cash_basis(accrued.pop(entry.key, None)))
        for line in entry.lines:
            for box, cents in (sale if entry.side == "issued" else purchase)(entry, line):
                share[box] += cents
        if share or entry.side == "received":
            draft.add(entry, dict(share))
        else:
            draft.left_out.append(entry._replace(code="no_box"))
    for entry in accrued.values():
        if informed := cash_basis(entry):
            draft.add(_only_accrued(entry), informed)
    return draft


def _only_accrued(entry: Entry) -> Entry:
    """Of what was noted, only whose cash basis it is bears on the boxes that inform."""
    kept = "buyer_on_cash" if is_by_its_buyer(entry) else ""
    return entry._replace(notes=kept).noting("cash_accrued")


def from_documents(filing: Filing) -> Draft:
    """The boxes down to 46, and those that only inform."""
    draft = share_out(filing, on_cash_basis, _sale, _purchase)
    draft.shares = [(_noted(entry, share), share) for entry, share in draft.shares]
    boxes = draft.boxes
    if filing.adjustment or filing.year_end:
        boxes["44"] = filing.adjustment
    for total in ("27", "45", "46"):
        boxes[total] = sum(sign * boxes.get(box, 0) for box, sign in SUMS[total].items())
    return draft


def _noted(entry: Entry, share: Mapping[str, int]) -> Entry:
    if entry.is_correction:
        return entry
    if entry.side == "issued":
        return entry.noting("odd_rate") if _CORRECTED[0] in share else entry
    if entry.capital_good and entry.base < rates.CAPITAL_GOOD:
        return entry.noting("small_capital_good")
    return entry


def _settle(draft: Draft, filing: Filing) -> None:
    """Boxes 64 to 73: from the period's own result to what is paid, carried or claimed."""
    history, period, boxes = filing.history, filing.period, draft.boxes
    brought = credit.brought_to(history, period)
    refund = credit.asks_refund(period, filing.profile)
    boxes |= dict.fromkeys(("64", "66"), boxes["46"])  # box 65 is 100 % outside the foral lands
    boxes |= credit.offset(boxes["46"], brought.total, refund)
    draft.assumptions += ["no_credit"] * (not brought.links and not brought.stated_on)
    draft.remarks += [*brought.remarks, *credit.on_what_is_left(brought, boxes, period)]
    draft.holds += brought.holds
    stated = history.stated("303")
    if period not in stated and not history.is_closed(period):
        draft.holds += filed_since.doubts(history, period, brought.links)
    filed = filed_303.result_in(stated.get(period, {}))
    if filed is not None and filed != boxes["71"]:
        draft.remarks.append(Remark("filed_otherwise", (filed,)))
    if period.last.month != 12:
        return
    if left := boxes["87"] + boxes.get("72", 0):
        draft.remarks.append(Remark("may_ask_refund", (left, str(period.last.year))))
    draft.holds += adjustments_missing(filing)
    if (
        filing.year_end and filing.year_end.remarks and not brought.holds
    ):  # box 44 rests on them all
        earlier = filed_303.periods_of(period.last.year, filing.profile, stated)[:-1]
        drafts = (each for each in earlier if credit.source_of(history, each) == "draft")
        draft.holds += next(filter(None, (credit.not_ready(history, each) for each in drafts)), [])


def adjustments_missing(filing: Filing) -> Iterator[Hold]:
    """Those that the end of the year calls for, and that the draft does not have."""
    yield from capital_goods.adjustments_due(filing)
    history, year = filing.history, filing.period.last.year
    if not prorrata.applies(filing.profile) and (share := history.client_share()):
        turnover = prorrata.turnover_of(history.counted(year_period(year)))
        if turnover.with_right < turnover.total and share.percentage:
            values = prorrata.as_text(share.percentage), str(share.decision), str(year)
            yield Hold("scheme", "share_for_prorrata", values, f"share_for_prorrata:{year}")


def outcome_of(boxes: Mapping[str, int]) -> Literal["pay", "nil", "carry", "refund"] | None:
    """None for a sum that is no return."""
    if "110" not in boxes:
        return None
    if boxes["71"] < 0:
        return "refund" if "73" in boxes else "carry"
    return "pay" if boxes["71"] else "nil"


def accrued_on_cash_basis(
    period: Period, in_period: Iterable[Entry], others: Iterable[Entry]
) -> list[Entry]:
    """The cash-basis invoices that would fall in the period by the general rule (LIVA 75).

    `in_period` are settled. `others` are any that may have been paid in another period, as stored.
    """
    first, last = str(period.first), str(period.last)
    own = [e for e in in_period if is_deferred(e)]
    places = {entry.place for entry in own}
    paid = [e for e in others if e.has("cash_paid") and not first <= e.day <= last]
    standing = settle([e for e in paid if e.place not in places], own).counted
    found = [entry for entry in own if entry.code in ("", UNPAID)] + standing
    return [entry for entry in found if first <= accrual_day(entry) <= last]


def on_cash_basis(entry: Entry | None) -> dict[str, int]:
    taxed = [line for line in entry.lines if line.vat and not line.self_assessed] if entry else []
    if not entry or not taxed:
        return {}
    base, tax = _CASH_BASIS[entry.side]
    return {base: sum(line.base for line in taxed), tax: sum(line.vat for line in taxed)}


def is_behind(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    """A box that sums other boxes has all their documents behind it, and so has a quarter's row."""
    if "-Q" in box:
        return str(Quarter.of_text(entry.day)) == box
    if box in (*_RESULTS, "72", "73"):
        return not entry.has("cash_accrued")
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
    base, vat = percent_of(line.base, entry.deductible), entry.deducted(line.vat)
    if vat and regime == "farm":
        yield "42", vat
    elif vat:
        boxes = _DEDUCTED.get(regime, ("28", "29"))
        boxes = _CAPITAL[boxes] if entry.capital_good else boxes
        yield from zip(("40", "41") if entry.is_correction else boxes, (base, vat), strict=True)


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
