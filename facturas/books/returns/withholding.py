"""Modelo 111 and modelo 115: IRPF withheld from suppliers and from wages."""

from collections.abc import Mapping

from facturas.books.entry import Entry
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Draft, Filing, History
from facturas.books.returns.payroll import Payroll
from facturas.domain import rates, taxid
from facturas.domain.periods import Period, Quarter, filing_periods, is_year, name_of

SUMS_111 = {"28": {"03": 1, "09": 1}, "30": {"03": 1, "09": 1}}
SUMS_115 = {"05": {"03": 1}}
WAGES_111 = ("01", "02", "03")  # people, paid and withheld
ROWS_111 = tuple((None, box) for box in (*WAGES_111, "07", "08", "09", *SUMS_111))


def draft_111(filing: Filing) -> Draft:
    draft = invoices_of_111(filing)
    people, paid, withheld = _wages(filing, draft)
    if not paid:
        draft.assumptions.append("invoices_only")
        return _held_if_negative(draft, filing)
    draft.counts = {"01": people} | draft.counts
    draft.boxes = {"02": paid, "03": withheld} | draft.boxes
    draft.boxes |= dict.fromkeys(SUMS_111, withheld + draft.boxes["09"])
    return _held_if_negative(draft, filing)


def _held_if_negative(draft: Draft, filing: Filing) -> Draft:
    """AEAT's designs have no sign for these boxes."""
    box = next((box for box, cents in draft.boxes.items() if cents < 0), None)
    if box and not is_year(filing.period):
        draft.holds.append(Hold("data", "withholding_negative", (box, draft.boxes[box])))
    return draft


def _wages(filing: Filing, draft: Draft) -> tuple[int, int, int]:
    """The figures of `WAGES_111`. What they assume or lack goes into the draft."""
    history, payroll, year = filing.history, Payroll(filing), filing.period.first.year
    parts = []
    for period in filing_periods(year, False) if is_year(filing.period) else [filing.period]:
        wages = payroll.of_period(period)
        paid = [pay for pay in wages.paid if pay.gross]
        today = [sum(getattr(p, n) for p in paid) for n in ("people", "gross", "withheld")]
        frozen = _frozen_wages(history, period)
        parts.append(frozen or today)
        if frozen is None:
            draft.holds += wages.holds
            draft.remarks += wages.remarks
        elif not _was_drafted_with_wages(history, period):
            continue
        elif today == frozen and all(hold.id for hold in wages.holds):
            draft.holds += wages.holds  # as they were, so that their dismissals still hold
        else:
            id = f"closed wages:{name_of(period)}:{today}"
            draft.holds.append(Hold("data", "wages_since_close", (name_of(period),), id))
    people, gross, withheld = zip(*parts, strict=True)
    if payroll.has_used_payslips and any(gross):
        draft.remarks.append(Remark("wages_from_payslips"))
    return max(people), sum(gross), sum(withheld)


def _frozen_wages(history: History, period: Period) -> list[int] | None:
    """None if the period is open, or is a month that a quarter with wages does not tell apart."""
    if not history.is_closed(period):
        return None
    if frozen := history.closed_draft("111", period):
        return [(frozen.counts | frozen.boxes).get(box, 0) for box in WAGES_111]
    quarter = history.closed_draft("111", Quarter.of(period.first).period)
    return None if quarter and "02" in quarter.boxes else [0] * len(WAGES_111)


def _was_drafted_with_wages(history: History, period: Period) -> bool:
    """Not by release 1.0.0, which had none, nor if a person has said which ones were filed."""
    is_stated = "03" in history.stated("111").get(period, {})
    return bool(history.closed_draft("111", period)) and not is_stated


def invoices_of_111(filing: Filing) -> Draft:
    # 19 % is also withheld on hired equipment, so the rate alone never makes a person's invoice rent.
    entries = [
        e.noting("not_rent") if _at_rent_rate(e) else e for e in filing.entries if not e.rent
    ]
    return _draft(entries, "07", "08", "09", tuple(SUMS_111))


def draft_115(filing: Filing) -> Draft:
    entries = filing.entries
    draft = _draft([entry for entry in entries if entry.rent], "01", "02", "03", tuple(SUMS_115))
    draft.left_out += [
        e._replace(code="not_rent") for e in entries if not e.rent and _at_rent_rate(e)
    ]
    return _held_if_negative(draft, filing)


def is_behind(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    """Every box of these forms sums or counts the same invoices, but for the 111's wages."""
    return box not in WAGES_111 or "08" not in share


def _at_rent_rate(entry: Entry) -> bool:
    return any(
        abs(entry.irpf_base * rate / 10_000 - entry.irpf) < 2 for rate in rates.RENT_IRPF_RATES
    )


def _draft(
    entries: list[Entry], payees: str, base: str, withheld: str, results: tuple[str, ...]
) -> Draft:
    draft = Draft({base: 0, withheld: 0})
    for entry in entries:
        if taxid.country(entry.counterparty) == "ES":
            draft.add(entry, {base: entry.irpf_base, withheld: entry.irpf})
        else:
            draft.left_out.append(entry._replace(code="non_resident"))
    draft.counts[payees] = len({entry.counterparty for entry, _ in draft.shares})
    draft.boxes |= dict.fromkeys(results, draft.boxes[withheld])
    return draft
