"""The rows of AEAT's libros registro. Cells are named by their column's letter."""

from datetime import date
from decimal import Decimal

import pytest
from openpyxl.utils import get_column_letter

from facturas.books.entry import Line
from facturas.books.ledger import ISSUED, RECEIVED, issued_rows, parse_activity, received_rows
from facturas.domain.errors import UsageError
from tests.books.records import BRITISH, BUYER, IRISH, SELLER, entry, line, sale

DAY = date(2026, 8, 15)
UNTAXED, ASSESSED = (line(rate=0),), (line(self_assessed=True),)
START = {"A": 2026, "B": "3T", "C": "A", "D": "03", "E": "6533", "F": "F1", "I": DAY}
SALE = START | {"L": "F1", "P": SELLER, "Q": "Vende", "R": "01", "S": "S1"}
SALE |= {"U": 121, "V": 100, "W": 21, "X": 21}
PURCHASE = START | {"K": "F1", "M": DAY, "N": "1", "R": SELLER, "S": "Vende", "T": "01"}
PURCHASE |= {"U": "N", "V": "N", "W": "N", "Z": 121, "AA": 100, "AB": 21, "AC": 21, "AD": 21}
NO_IVA = {"U": 100, "W": 0, "X": 0, "S": None}


def filled(cells):
    return {letter: cell for letter, cell in cells.items() if cell is not None}


def rows(write, columns, *entries, activity="A036533"):
    letters = [get_column_letter(n + 1) for n in range(len(columns))]
    return [filled(dict(zip(letters, row, strict=True))) for row in write(entries, activity)]


@pytest.mark.parametrize(
    ("fields", "cells"),
    [
        ({}, {}),
        ({"day": "2026-10-01", "issue_date": "2026-08-15", "operation_date": "2026-10-01"},
         {"B": "4T", "J": date(2026, 10, 1), "R": "15"}),
        ({"day": "2026-09-30", "issue_date": None}, {"I": None}),
        ({"number": "S" * 25 + "N" * 20, "name": "x" * 41}, {"K": "S" * 20, "L": "N" * 20, "Q": "x" * 40}),
        ({"number": "S" + "N" * 20}, {"K": "S", "L": "N" * 20}),
        ({"number": None, "name": None}, {"L": None, "Q": None}),
        ({"type": "credit_note"}, {"F": "R1"}),
        ({"counterparty": "", "name": None}, {"F": "F2", "P": None, "Q": "VENTAS A CONSUMIDOR FINAL"}),
        ({"counterparty": "", "type": "credit_note"}, {"F": "R5", "P": None}),
        ({"counterparty": "", "regime": "export"}, {"P": None}),
        ({"counterparty": "", "regime": "outside_eu"}, {"P": None}),
        ({"counterparty": IRISH}, {"N": "02", "O": "IE", "P": IRISH}),
        ({"counterparty": "EL094259216"}, {"N": "02", "O": "GR", "P": "EL094259216"}),
        ({"counterparty": "XI980780684"}, {"N": "02", "O": "GB", "P": "XI980780684"}),
        ({"counterparty": BRITISH}, {"N": "06", "O": "GB", "P": BRITISH}),
        ({"counterparty": "EU" + "1" * 19}, {"N": "06", "P": "EU" + "1" * 18}),
        ({"counterparty": "GR094259216"}, {"N": "02", "O": "GR", "P": "EL094259216"}),
        ({"counterparty": "XI980780684", "regime": "outside_eu"}, {"N": "06", "O": "GB", "P": "XI980780684"}),
        ({"counterparty": "", "regime": "outside_eu", "country": "US"}, {"N": "06", "O": "US", "P": None}),
        ({"country": "IC", "regime": "outside_eu", "lines": UNTAXED}, NO_IVA | {"S": "N2"}),
        ({"rent": True, "lines": (line(rate=1000),)}, {"U": 110, "W": 10, "X": 10}),
        ({"notes": "cash_paid", "lines": UNTAXED, "regime": "eu_goods"},
         NO_IVA | {"T": "E5", "AA": DAY, "AB": 100, "AC": "04"}),
        ({"rent": True}, {"R": "12", "AH": "4"}),
        ({"rent": True, "irpf": 1}, {"R": "11", "AH": "4"}),
        ({"notes": "cash_paid"}, {"R": "07", "AA": DAY, "AB": 121, "AC": "04"}),
        ({"lines": (Line(2100, 10000, 2100, 520, 520),)},
         {"U": Decimal("126.20"), "Y": Decimal("5.2"), "Z": Decimal("5.2")}),
        ({"lines": (Line(None, 10000, 2100),)}, {"W": None}),
        ({"lines": UNTAXED, "regime": "exempt"}, NO_IVA | {"T": "E1"}),
        ({"lines": UNTAXED, "regime": "eu_goods"}, NO_IVA | {"T": "E5"}),
        ({"lines": UNTAXED, "regime": "export"}, NO_IVA | {"R": "02", "T": "E2"}),
        ({"lines": UNTAXED, "regime": "eu_services"}, NO_IVA | {"S": "N2"}),
        ({"lines": UNTAXED, "regime": "outside_eu"}, NO_IVA | {"S": "N2"}),
        ({"lines": UNTAXED, "regime": "reverse_charge"}, NO_IVA | {"S": "S2"}),
        ({"lines": UNTAXED, "regime": "not_subject"}, NO_IVA | {"S": "N1"}),
    ],
)  # fmt: skip
def test_a_sale(fields, cells):
    assert rows(issued_rows, ISSUED, sale()._replace(**fields), entry()) == [filled(SALE | cells)]


@pytest.mark.parametrize(
    ("fields", "cells"),
    [
        ({}, {}),
        ({"deductible": 5000}, {"AD": Decimal("10.5")}),
        ({"day": "2026-09-01"}, {"M": date(2026, 9, 1)}),
        ({"day": "2026-07-01"}, {}),
        ({"issue_date": None}, {"I": None}),
        ({"operation_date": "2026-09-01"}, {"J": date(2026, 9, 1), "M": date(2026, 9, 1)}),
        ({"number": "N" * 41}, {"K": "N" * 40}),
        ({"number": None, "counterparty": "", "name": None}, {"K": None, "P": "06", "R": None, "S": None}),
        ({"regime": "import"}, {"F": "F5", "R": BUYER}),
        ({"type": "other"}, {"F": "F6"}),
        ({"regime": "farm"}, {"T": "02"}),
        ({"regime": "eu_goods", "lines": ASSESSED}, {"T": "09", "Z": 100}),
        ({"regime": "eu_services", "lines": ASSESSED}, {"T": "09", "Z": 100}),
        ({"regime": "reverse_charge", "lines": ASSESSED}, {"V": "S", "Z": 100}),
        ({"rent": True}, {"T": "12", "AN": "4"}),
        ({"notes": "cash_paid", "lines": ASSESSED}, {"T": "07", "Z": 100, "AG": DAY, "AH": 100, "AI": "04"}),
    ],
)  # fmt: skip
def test_a_purchase(fields, cells):
    found = rows(received_rows, RECEIVED, entry()._replace(**fields), sale())
    assert found == [filled(PURCHASE | cells)]


def test_purchases_are_numbered_by_day_with_a_row_for_each_rate():
    entries = entry("F3"), entry("F2", lines=(line(), *UNTAXED)), entry("F9", day="2026-07-01")
    found = [(row["K"], row["N"]) for row in rows(received_rows, RECEIVED, *entries)]
    assert found == [("F9", "1"), ("F2", "2"), ("F2", "2"), ("F3", "3")]


@pytest.mark.parametrize("activity", ["A018612", "D"])
def test_every_row_of_a_landlord_has_the_propertys_situation(activity):
    (sold,) = rows(issued_rows, ISSUED, sale(lines=UNTAXED, regime="exempt"), activity=activity)
    (bought,) = rows(received_rows, RECEIVED, entry(), activity=activity)
    assert (sold["AH"], bought["AN"]) == ("4", "4")


def test_the_activity_code():
    assert parse_activity("a03 653.3") == "A036533"
    (row,) = rows(issued_rows, ISSUED, sale(), activity=parse_activity("C"))
    assert (row["C"], "D" in row, "E" in row) == ("C", False, False)
    with pytest.raises(UsageError, match="'A06' is not an activity code") as caught:
        parse_activity("A06")
    assert caught.value.says == "bad_activity"
