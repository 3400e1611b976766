"""The rows that AEAT's validations would refuse."""

from datetime import date

import pytest

from facturas.books.entry import Line
from facturas.books.ledger_checks import warnings_on
from facturas.inbox.wording import catalogue
from tests.books.records import BRITISH, IRISH, entry, line, sale

TODAY = date(2026, 10, 15)
UNTAXED = (line(rate=0),)
AHEAD = {"operation_date": "2026-08-16"}
ABROAD = {"regime": "outside_eu", "lines": UNTAXED}
CASES = [
    (sale(), None),
    (entry(), None),
    (sale(day="2026-10-15"), None),
    (entry(day="2026-10-16"), "issued_in_future"),
    (sale(counterparty="B12345670"), "id_invalid"),
    (sale(lines=(Line(None, 10000, 2100),)), "rate"),
    (entry(lines=(Line(1900, 10000, 1900),)), "rate"),
    (entry(lines=(Line(1200, 10000, 1200),), regime="farm"), None),
    (entry(lines=(Line(2100, 10000, 2105),)), None),
    (entry(lines=(Line(2100, 10000, 2106),)), "product"),
    (sale(notes="cash_paid", issue_date="2026-07-01"), None),
    (sale(notes="cash_paid", issue_date="2026-06-30"), "cash_rows"),
    (sale(**AHEAD), None),
    (sale(regime="export", lines=UNTAXED, **AHEAD), "issued_ahead"),
    (sale(regime="reverse_charge", lines=UNTAXED, **AHEAD), "issued_ahead"),
    (sale(None, counterparty="", listed="takings"), "summary_numbers"),
    (sale(counterparty="", lines=(Line(0, 300000, 0),)), None),
    (sale(counterparty="", lines=(Line(2100, 247935, 52066),)), "large_ticket"),
    (sale(counterparty="", country="US", **ABROAD), "buyer_id"),
    (sale(counterparty="123456789", country="US", **ABROAD), None),
    (sale(counterparty="123456789", country="ZZ", **ABROAD), "country"),
    (sale(counterparty=BRITISH, **ABROAD), None),
    (entry(counterparty=IRISH), None),
    (entry(counterparty="", **ABROAD), "supplier_id"),
    (entry("26ES00461130123456", counterparty="", regime="import"), None),
    (entry("DUA-1", counterparty="", regime="import"), "customs_number"),
    (entry(lines=(Line(2100, 10000, 2100, 520, 520),), deductible=0), None),
    (entry(lines=(Line(2100, 10000, 2100, 520, 520),)), "surcharge_deducted"),
]


@pytest.mark.parametrize(("booked", "warning"), CASES)
def test_warnings(booked, warning):
    assert warnings_on(booked, TODAY) == ([warning] if warning else [])


def test_every_warning_has_its_words():
    """The last is of the unified ledger alone."""
    assert {warning for _, warning in CASES if warning} | {"payee"} == catalogue()["ledger"].keys()
