"""Modelo 111 (its boxes for invoices) and modelo 115: IRPF withheld from suppliers."""

from collections.abc import Mapping

from facturas.books.entry import Entry
from facturas.books.returns import Draft, Filing
from facturas.domain import rates, taxid

SUMS_111 = {"28": {"09": 1}, "30": {"09": 1}}
SUMS_115 = {"05": {"03": 1}}


def draft_111(filing: Filing) -> Draft:
    # 19 % is also withheld on hired equipment, so the rate alone never makes a person's invoice rent.
    entries = [
        e.noting("not_rent") if _at_rent_rate(e) else e for e in filing.entries if not e.rent
    ]
    draft = _draft(entries, "07", "08", "09", tuple(SUMS_111))
    draft.assumptions.append("invoices_only")
    return draft


def draft_115(filing: Filing) -> Draft:
    entries = filing.entries
    draft = _draft([entry for entry in entries if entry.rent], "01", "02", "03", tuple(SUMS_115))
    draft.left_out += [
        e._replace(code="not_rent") for e in entries if not e.rent and _at_rent_rate(e)
    ]
    return draft


def is_behind(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    """Every box of these forms sums or counts the same documents."""
    return True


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
