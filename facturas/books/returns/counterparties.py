"""Modelo 349 (trade within the EU) and modelo 347 (each party's yearly total)."""

from collections import Counter, defaultdict
from dataclasses import replace

from facturas.books import cash_basis
from facturas.books.cash_basis import accrual_day
from facturas.books.entry import Entry
from facturas.books.payees import Payees
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Draft, DraftRow, Filing, filed_303
from facturas.books.returns.corrected_periods import CorrectedPeriods
from facturas.domain import places, taxid
from facturas.domain.periods import Period, Quarter, is_month, is_quarter, month_of, name_of

THRESHOLD = 300_506  # RGAT 33.1: a party is listed if its year, with IVA, is over this
MONTHLY_349 = 5_000_000  # RIVA 81: it is monthly once a quarter's sales pass this
_CASH_ROW = ":cash_basis"
_EU_KEYS = {
    ("issued", "eu_goods"): "E",
    ("issued", "eu_services"): "S",
    ("received", "eu_goods"): "A",
    ("received", "eu_services"): "I",
}


def draft_349(filing: Filing) -> Draft:
    draft = Draft()
    sold: dict[Quarter, int] = defaultdict(int)
    corrections = [entry for entry in filing.entries if entry.is_correction and _eu_bases(entry)]
    periods, corrected = CorrectedPeriods(filing, corrections), dict[str, tuple[str, Period]]()
    for entry in filing.entries:
        share = _eu_bases(entry)
        sold[Quarter.of_text(entry.day)] += sum(c for row, c in share.items() if row[0] in "ES")
        if not share:
            draft.left_out += [entry._replace(code="not_intra_eu")] * _is_with_abroad(entry)
        elif not entry.is_correction:
            draft.add(entry, share)
        elif period := periods.of(entry):
            corrected |= {f"{row}:{name_of(period)}": (row, period) for row in share}
            draft.add(entry, {f"{row}:{name_of(period)}": c for row, c in share.items()})
        else:
            draft.add(entry.noting("correction_netted"), share)
            if periods.is_undated(entry):
                values = entry.counterparty, entry.day
                draft.holds.append(Hold("data", "corrected_period", values, entry.document))
    if any(base > MONTHLY_349 for base in sold.values()) and not is_month(filing.period):
        draft.assumptions.append("monthly_349")
    draft = _as_rows(draft, Payees.known_to(filing.history), by_quarter=False)
    draft.rows = [
        _as_correction(draft, row, periods, *corrected[row.id]) if row.id in corrected else row
        for row in draft.rows
    ]
    if draft.rows and _is_due_monthly(filing):
        draft.holds.append(Hold("scheme", "349_monthly"))
    if filing.history.is_closed(filing.period):  # nothing that she could say would move it
        draft.holds = []
    draft.holds += _two_months_together(filing, sum(sold.values()))
    return draft


def _is_due_monthly(filing: Filing) -> bool:
    """For a quarter. Who passes the limit only in its last month still files the three together."""
    period = filing.period
    if not is_quarter(period) or period in filing.history.stated("349"):
        return False
    quarter, sold = Quarter.of(period.first), Counter[Quarter]()
    before = filing.history.eu_sales(Period(quarter.plus(-4).first, quarter.plus(-1).period.last))
    early = [entry for entry in filing.entries if entry.day < str(period.last.replace(day=1))]
    for entry in (*before, *early):
        if entry.side == "issued":
            sold[Quarter.of_text(entry.day)] += sum(_eu_bases(entry).values())
    return any(base > MONTHLY_349 for base in sold.values())


def _two_months_together(filing: Filing, sold: int) -> list[Hold]:
    """Who passes the limit in a quarter's second month files the first with it (RIVA 81)."""
    history, period = filing.history, filing.period
    if not is_month(period) or period.first.month % 3 != 2:
        return []
    quarter = Quarter.of(period.first)
    first = month_of(quarter.first)
    rows = [] if first in history.stated("349") else history.draft("349", first).rows
    if not rows or not _sales(rows) <= MONTHLY_349 < _sales(rows) + sold:
        return []
    earlier = (history.draft("349", quarter.plus(-n).period).rows for n in range(1, 5))
    if any(_sales(each) > MONTHLY_349 for each in earlier):  # it was monthly already
        return []
    return [Hold("data", "two_months_349", (name_of(first),), f"two months:{name_of(first)}")]


def _sales(rows: list[DraftRow]) -> int:
    return sum(row.parts.get("change", row.amount) for row in rows if row.key in ("E", "S"))


def _eu_bases(entry: Entry) -> dict[str, int]:
    """By row."""
    share: dict[str, int] = {}
    for line in entry.lines:
        key = _EU_KEYS.get((entry.side, entry.regime_of(line)))
        if key and (line.self_assessed or not line.vat):
            row = f"{key}:{taxid.as_in_vies(entry.counterparty)}"
            share[row] = share.get(row, 0) + line.base
    return share


def _as_correction(
    draft: Draft, row: DraftRow, periods: CorrectedPeriods, corrects: str, period: Period
) -> DraftRow:
    """Its amount becomes the period's new total."""
    before = periods.declared(corrects, period)
    corrections = [entry for entry, share in draft.shares if row.id in share]
    total = (before or 0) + row.amount
    if before is None or total < 0 or not periods.is_declared_known(corrects, period, corrections):
        draft.holds.append(periods.asking(corrects, period))
    parts = {"before": before or 0, "change": row.amount}
    return replace(row, amount=total, parts=parts, details={"corrects": name_of(period)})


def _is_with_abroad(entry: Entry) -> bool:
    foreign_id = entry.counterparty and taxid.country(entry.counterparty) != "ES"
    return bool(foreign_id or entry.country or entry.regime in ("export", "outside_eu"))


def draft_347(filing: Filing) -> Draft:
    """A cash-basis invoice is declared as it accrued, and again as it was paid (RGAT 34.1.j)."""
    everyone, paid = Draft(), Counter[str]()
    first, last = str(filing.period.first), str(filing.period.last)
    for entry in filing.entries:
        lines = entry.lines
        if taxid.country(entry.counterparty) != "ES":
            everyone.left_out.append(entry._replace(code=_why_no_row(entry)))
            continue
        # Exports and imports are not declared (RGAT 33.2), but the taxed lines of an export are.
        if entry.regime in ("export", "import"):
            lines = tuple(line for line in lines if line.vat and entry.regime == "export")
            if not lines:
                everyone.left_out.append(entry._replace(code="goods_abroad"))
                continue
        key = "B" if entry.side == "issued" else "A"
        # Business premises, reverse charge and the cash basis have lines of their own (RGAT 34.1).
        apart = ":reverse_charge" if entry.regime == "reverse_charge" else ""
        if entry.rent and (entry.vat or entry.irpf):
            apart = ":rent"
        elif entry.rent:  # the rent of premises is never exempt (LIVA 20.Uno.23)
            entry = entry.noting("exempt_rent")
        on_cash = cash_basis.is_under_the_scheme(entry)
        row = f"{key}:{entry.counterparty}{apart}{_CASH_ROW * on_cash}"
        amount = sum(line.charged for line in lines)
        accrued = not cash_basis.is_deferred(entry) or first <= accrual_day(entry) <= last
        if entry.irpf and not filing.withheld_in_347:
            everyone.left_out.append(entry._replace(code="withheld"))
        elif accrued or on_cash:
            everyone.add(entry, {row: amount * accrued})
            if on_cash and entry.code != cash_basis.UNPAID and first <= entry.day <= last:
                paid[row] += amount
    sums, as_paid = Counter[str](), Counter[str]()
    for row, amount in everyone.boxes.items():
        sums[_party(row)] += amount
        as_paid[_party(row)] += paid[row] if row.endswith(_CASH_ROW) else amount
    withheld = "withheld_included" if filing.withheld_in_347 else "withheld_left_out"
    draft = Draft(left_out=everyone.left_out, assumptions=["over_threshold", withheld])
    for entry, share in everyone.shares:
        party = _party(next(iter(share)))
        if max(abs(sums[party]), abs(as_paid[party])) > THRESHOLD:
            draft.add(entry, share)
        else:
            draft.left_out.append(entry._replace(code="under_threshold"))
    payees = Payees.known_to(filing.history)
    unpaid = (e for e in filing.entries if e.code == cash_basis.UNPAID)
    listed = {
        entry.place for entry in unpaid if cash_basis.is_under_the_scheme(entry)
    }  # as waiting
    draft.left_out = [entry for entry in draft.left_out if entry.place not in listed]
    draft = _as_rows(draft, payees, by_quarter=True)
    for each in draft.rows:  # AEAT's design wants no quarters on the cash basis
        if filing.profile.cash_basis or each.id.endswith(_CASH_ROW):
            each.parts.update(dict.fromkeys(each.parts, 0))
        if each.id.endswith(_CASH_ROW):
            each.parts["cash_amount"] = paid[each.id]
    if filing.profile.cash_basis or any(row.endswith(_CASH_ROW) for row in everyone.boxes):
        draft.remarks.append(Remark("cash_347"))
    draft.holds += _part_of_the_year(filing)
    return _with_provinces(draft, filing, payees)


def _part_of_the_year(filing: Filing) -> list[Hold]:
    """A 303 that was filed elsewhere names no party, so only its documents can give their totals."""
    year, since = filing.period, filing.profile.since or ""
    if since > str(year.first):
        return [Hold("data", "347_since", (since,), f"347 since:{since}")]
    days = {entry.day for entry in filing.entries}
    lacking = ", ".join(
        name_of(period)
        for period, boxes in filing.history.stated("303").items()
        if period.last.year == year.last.year and filed_303.shows_trade(boxes)
        if not any(str(period.first) <= day <= str(period.last) for day in days)
    )
    return [Hold("data", "347_no_documents", (lacking,), f"347:{lacking}")] if lacking else []


def _with_provinces(draft: Draft, filing: Filing, payees: Payees) -> Draft:
    """The figures stand without them, so the draft only says what its file will wait for."""
    of_party: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in filing.entries:
        of_party[entry.counterparty].append(entry)
    for row in draft.rows:
        if province := payees.province(row.tax_id or "", of_party[row.tax_id]):
            row.details["province"] = places.without_islands(province)
    if lacking := without_province(draft):
        command = f"facturas payee {lacking[0]} --own-tax-id {filing.taxpayer} --province PROVINCE"
        draft.remarks.append(Remark("provinces_347", (str(len(lacking)), command)))
    if premises_let(draft):
        draft.remarks.append(Remark("premises_347"))
    return draft


def without_province(draft: Draft) -> list[str]:
    return sorted({row.tax_id or "" for row in draft.rows if "province" not in row.details})


def premises_let(draft: Draft) -> list[Entry]:
    """A landlord's invoices for premises. The 347's file lists each property, whatever its rent."""
    small = [entry for entry in draft.left_out if entry.code == "under_threshold"]
    entries = *(entry for entry, _ in draft.shares), *small
    return [e for e in entries if e.side == "issued" and e.rent and (e.vat or e.irpf)]


def _why_no_row(entry: Entry) -> str:
    """For an invoice whose other party has no Spanish id."""
    if entry.regime in ("eu_goods", "eu_services"):
        return "in_349"
    if entry.regime in ("export", "import"):
        return "goods_abroad"
    if _is_with_abroad(entry):
        return "party_abroad"
    return "recipient_unknown" if _needs_an_id(entry) else "no_party"


def _needs_an_id(entry: Entry) -> bool:
    """A full invoice that passes the threshold by itself cannot be declared without its buyer.

    Tickets and takings name nobody, and are not declared (RGAT 33.2).
    """
    full = entry.side == "issued" and entry.type != "simplified_invoice"
    return full and abs(entry.base + entry.vat) > THRESHOLD


def lacks_its_buyer(entry: Entry) -> bool:
    """Whether modelo 347 waits for its buyer's id."""
    return not entry.counterparty and _why_no_row(entry) == "recipient_unknown"


def _party(row: str) -> str:
    return ":".join(row.split(":")[:2])


def _as_rows(draft: Draft, payees: Payees, by_quarter: bool) -> Draft:
    names: dict[str, str | None] = {}
    quarters = {row: dict.fromkeys(("Q1", "Q2", "Q3", "Q4"), 0) for row in draft.boxes}
    for entry, share in sorted(draft.shares, key=lambda pair: (pair[0].day, pair[0].key)):
        for row, amount in share.items():
            names[row] = entry.name or names.get(row)
            day = accrual_day(entry) if cash_basis.is_deferred(entry) else entry.day
            quarters[row][f"Q{(int(day[5:7]) + 2) // 3}"] += amount
    draft.rows = [
        DraftRow(
            row,
            amount,
            row.split(":")[0],
            row.split(":")[1],
            payees.name(row.split(":")[1], ()) or names[row],
            quarters[row] if by_quarter else {},
        )
        for row, amount in sorted(draft.boxes.items())
    ]
    draft.boxes = {}
    return draft
