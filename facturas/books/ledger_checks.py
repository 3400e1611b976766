"""The validations of AEAT's ledger design that a row can break and only a person can mend.

Comments give their numbers in the sheets of issued and of received invoices.
"""

import re
from collections.abc import Iterator
from datetime import date

from facturas.books import ledger
from facturas.books.entry import Entry, Line
from facturas.domain import rates, taxid
from facturas.domain.checks import rounding_allowance
from facturas.domain.money import percent_of
from facturas.domain.periods import Quarter

_LARGEST_TICKET = 300_000
_CUSTOMS_NUMBER = re.compile(r"\d\d[A-Z]{2}[A-Z0-9]{14}")


def warnings_on(entry: Entry, today: date) -> list[str]:
    """Keys of the catalogue's section `ledger`. An ordinary invoice has none."""
    own = _of_sale(entry) if entry.side == "issued" else _of_purchase(entry)
    return sorted({*own, *_of_either(entry, today)})


def _of_either(entry: Entry, today: date) -> Iterator[str]:
    if (entry.issue_date or "") > str(today):  # issued 1, received 25
        yield "issued_in_future"
    if entry.counterparty and taxid.is_valid(entry.counterparty) is False:  # 2
        yield "id_invalid"
    for line in entry.lines if entry.regime != "farm" else ():
        if line.vat and line.rate not in rates.ever("IVA"):  # issued 39, received 38
            yield "rate"
        elif _is_miscalculated(line):  # issued 21, received 33
            yield "product"
    accrued = (entry.side == "issued" and entry.operation_date) or entry.issue_date or entry.day
    if entry.has("cash_paid") and Quarter.of_text(accrued) != Quarter.of_text(entry.day):
        yield "cash_rows"  # issued 11


def _is_miscalculated(line: Line) -> bool:
    """AEAT states no tolerance, so what passes as rounding on an invoice passes here."""
    return abs(percent_of(line.base, line.rate or 0) - line.vat) > rounding_allowance(None)


def _of_sale(entry: Entry) -> Iterator[str]:
    codes = [ledger.sale_codes(entry, line) for line in entry.lines]
    if ledger.is_issued_ahead(entry) and any(scheme != "15" for scheme, _, _ in codes):  # 25
        yield "issued_ahead"
    if ledger.invoice_kind(entry) == "F4":
        if not entry.number:
            yield "summary_numbers"
    elif ledger.invoice_kind(entry) in ("F2", "R5"):
        if abs(entry.base + entry.vat) > _LARGEST_TICKET:  # 34
            yield "large_ticket"
    elif not entry.counterparty:  # 33
        yield "buyer_id"
    elif ledger.lacks_country(entry):  # 2
        yield "country"


def _of_purchase(entry: Entry) -> Iterator[str]:
    if entry.regime == "import":
        if not _CUSTOMS_NUMBER.fullmatch(entry.number or ""):  # 28
            yield "customs_number"
    elif not entry.counterparty:  # 2
        yield "supplier_id"
    elif ledger.lacks_country(entry):
        yield "country"
    if entry.deductible and any(line.surcharge for line in entry.lines):  # 33
        yield "surcharge_deducted"
