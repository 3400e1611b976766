"""Modelo 349 (trade within the EU) and modelo 347 (each party's yearly total)."""

from collections import defaultdict

from facturas.books.entry import Entry
from facturas.books.returns import Draft, DraftRow, Filing
from facturas.domain import taxid
from facturas.domain.periods import Quarter

THRESHOLD = 300_506  # RGAT 33.1: a party is listed if its year, with IVA, is over this
_MONTHLY_349 = 5_000_000  # RIVA 81: it is monthly once a quarter's sales pass this
_EU_KEYS = {
    ("issued", "eu_goods"): "E",
    ("issued", "eu_services"): "S",
    ("received", "eu_goods"): "A",
    ("received", "eu_services"): "I",
}


def draft_349(filing: Filing) -> Draft:
    draft = Draft()
    sold: dict[Quarter, int] = defaultdict(int)
    for entry in filing.entries:
        share: dict[str, int] = defaultdict(int)
        for line in entry.lines:
            key = _EU_KEYS.get((entry.side, entry.regime_of(line)))
            if key and (line.self_assessed or not line.vat):
                share[f"{key}:{taxid.as_in_vies(entry.counterparty)}"] += line.base
                sold[Quarter.of_text(entry.day)] += line.base if key in "ES" else 0
        if share:
            noted = entry.noting("correction_netted") if entry.is_correction else entry
            draft.add(noted, dict(share))
        elif _is_with_abroad(entry):
            draft.left_out.append(entry._replace(code="not_intra_eu"))
    if any(base > _MONTHLY_349 for base in sold.values()):
        draft.assumptions.append("monthly_349")
    return _as_rows(draft, by_quarter=False)


def _is_with_abroad(entry: Entry) -> bool:
    foreign_id = entry.counterparty and taxid.country(entry.counterparty) != "ES"
    return bool(foreign_id or entry.country or entry.regime in ("export", "outside_eu"))


def draft_347(filing: Filing) -> Draft:
    everyone = Draft()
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
        # Business premises and reverse charge are declared on lines of their own (RGAT 34.1).
        apart = ":reverse_charge" if entry.regime == "reverse_charge" else ""
        if entry.rent and (entry.vat or entry.irpf):
            apart = ":rent"
        elif entry.rent:  # the rent of premises is never exempt (LIVA 20.Uno.23)
            entry = entry.noting("exempt_rent")
        amount = sum(line.charged for line in lines)
        if entry.irpf and not filing.withheld_in_347:
            everyone.left_out.append(entry._replace(code="withheld"))
        else:
            everyone.add(entry, {f"{key}:{entry.counterparty}{apart}": amount})
    sums: dict[str, int] = defaultdict(int)
    for row, amount in everyone.boxes.items():
        sums[_party(row)] += amount
    withheld = "withheld_included" if filing.withheld_in_347 else "withheld_left_out"
    draft = Draft(left_out=everyone.left_out, assumptions=["over_threshold", withheld])
    for entry, share in everyone.shares:
        if abs(sums[_party(next(iter(share)))]) > THRESHOLD:
            draft.add(entry, share)
        else:
            draft.left_out.append(entry._replace(code="under_threshold"))
    return _as_rows(draft, by_quarter=True)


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


def _as_rows(draft: Draft, by_quarter: bool) -> Draft:
    names: dict[str, str | None] = {}
    quarters = {row: dict.fromkeys(("Q1", "Q2", "Q3", "Q4"), 0) for row in draft.boxes}
    for entry, share in sorted(draft.shares, key=lambda pair: (pair[0].day, pair[0].key)):
        for row, amount in share.items():
            names[row] = entry.name or names.get(row)
            quarters[row][f"Q{(int(entry.day[5:7]) + 2) // 3}"] += amount
    draft.rows = [
        DraftRow(
            row,
            amount,
            row.split(":")[0],
            row.split(":")[1],
            names[row],
            quarters[row] if by_quarter else {},
        )
        for row, amount in sorted(draft.boxes.items())
    ]
    draft.boxes = {}
    return draft
