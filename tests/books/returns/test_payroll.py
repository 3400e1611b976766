"""Wages in modelos 111 and 190."""

import os

import pytest

from facturas.books import entered
from tests.books.records import BUYER
from tests.books.returns.stated import LUIS, NOA, Books, amounts, fee, held, payslip

SUMMER = [payslip(f"2026-0{month}") for month in (7, 8, 9)]
COMMAND = f"facturas payroll --own-tax-id {BUYER} --quarter 2026-Q3"


def wages(draft):
    return draft.counts.get("01"), draft.boxes.get("02"), draft.boxes.get("03")


def total(month, gross=500000, people=3):
    return payslip(month, "", gross, payees=people, total=None)


def test_a_quarter_s_payslips_go_into_the_111_each_once():
    copy, own = SUMMER[0]._replace(path=b"/copy.pdf"), payslip("2026-07", BUYER)
    draft = Books([fee("F1", "2026-08-01")], [*SUMMER, copy, own]).of("111", "2026-Q3")
    assert wages(draft) == (1, 480000, 48000)
    assert (draft.boxes["28"], draft.boxes["30"]) == (63000, 63000)
    assert (draft.holds, draft.assumptions) == ([], [])
    assert wages(Books([], SUMMER).of("111", "2026-08")) == (1, 160000, 16000)


@pytest.mark.parametrize(
    ("papers", "so_far"),
    [
        (SUMMER[:2], ("3200.00", "320.00", "200.00")),
        ([*SUMMER, payslip("2026-07", gross=100000)], ("5800.00", "580.00", "400.00")),
        ([*SUMMER[:2], payslip("2026-09", gross=0)], ("3200.00", "320.00", "200.00")),
        (
            [*SUMMER, payslip("2026-07", gross=0, operation_date=None, issue_date="2026-07-15")],
            ("4800.00", "480.00", "300.00"),
        ),
    ],
)
def test_pay_that_is_known_in_part_is_asked_for_and_not_summed(papers, so_far):
    books = Books([], papers)
    draft = books.of("111", "2026-Q3")
    assert wages(draft) == (None, None, None)
    assert [hold.values for hold in draft.holds] == [(NOA, "2026-Q3", COMMAND, *so_far)]
    books.payroll("2026-Q3", 3200, 320, 200, NOA)
    draft = books.of("111", "2026-Q3")
    assert (wages(draft), draft.holds) == ((1, 320000, 32000), [])


def test_an_employee_is_expected_until_a_period_with_no_pay():
    books = Books([], SUMMER)
    assert held(books.of("111", "2026-Q2")) == []
    assert held(books.of("111", "2026-Q4")) == ["pay_unknown"]
    books.payroll("2026-Q4", 0, employee=NOA)
    assert held(books.of("111", "2026-Q4")) == held(books.of("111", "2027-Q1")) == []
    assert wages(books.of("111", "2026-Q4")) == (None, None, None)


def test_the_staff_s_totals_take_the_place_of_every_payslip():
    books = Books([], [*SUMMER, payslip("2026-08", "", 0)])
    assert held(books.of("111", "2026-Q3")) == ["payslips_unread"]
    books.payroll("2026-Q3", "9.000,00", 900, people=2)
    draft = books.of("111", "2026-Q3")
    assert (wages(draft), draft.holds) == ((2, 900000, 90000), [])
    assert held(books.of("111", "2026-Q4")) == ["totals_unknown"]


def test_totals_that_were_entered_add_up_unless_they_overlap_with_payslips():
    totals = [total("2026-07"), total("2026-07", 100000, 1), total("2026-08"), total("2026-09")]
    assert wages(Books([], totals).of("111", "2026-Q3")) == (4, 1600000, 160000)
    assert held(Books([], totals[:3]).of("111", "2026-Q3")) == ["totals_in_part"]
    assert held(Books([], totals + SUMMER).of("111", "2026-Q3")) == ["totals_in_part"]
    assert held(Books([], totals).of("190")) == ["totals_unknown"]  # for the fourth quarter


def test_a_month_that_was_entered_and_stated_is_suggested_once():
    books = Books([], [total("2026-07", 100000, 1)])
    books.payroll("2026-07", 1000, 100, people=1)
    (hold,) = books.of("111", "2026-Q3").holds
    assert hold.values[2:] == ("1", "1000.00", "100.00")


def test_a_closed_quarter_keeps_its_wages_in_the_year_s_111():
    books = Books([], SUMMER)
    books.close("2026-Q3")
    books.payroll("2026-Q3", 1, 0, 0, NOA)
    books.payroll("2026-Q4", 1000, 100, 60, NOA)
    assert wages(books.of("111")) == (1, 580000, 58000)


def test_a_quarter_that_was_closed_without_its_wages_says_so_until_they_are_recorded_as_filed():
    books = Books([], SUMMER[:1])
    books.close("2026-Q3")
    assert held(books.of("111")) == ["wages_since_close", "pay_unknown"]
    books.filed["111", "2026-Q3"] = {"01": 1, "02": 160000, "03": 16000}
    assert held(books.of("111")) == ["totals_unknown"]  # for the fourth quarter


def test_a_payslip_with_no_date_is_asked_about_wherever_its_name_allows_and_may_be_dismissed():
    slip = payslip("2026-07", gross=0, operation_date=None, path=b"/2026/3T/noa.pdf")
    assert [bool(hold.id) for hold in Books([], [slip]).of("111", "2026-Q3").holds] == [True]
    assert Books([], [slip]).of("111", "2026-Q1").holds == []


def test_an_employee_s_row_needs_what_no_payslip_says():
    books = Books([], [payslip(f"2026-{month}") for month in (10, 11, 12)])
    (hold,) = books.of("190").holds
    assert hold.values[1].endswith(
        "--birth-year YEAR --family 1|2|3 --contract 1|2|3|4 --province PROVINCE"
    )
    books.payee(NOA, birth_year=1990, family=2, contract=1, province="28")
    assert books.of("190").holds[0].values[1].endswith(f"{BUYER} --spouse ID")
    books.payee(NOA, spouse=LUIS)
    draft = books.of("190")
    (row,) = draft.rows
    assert (row.id, row.name, row.amount, row.parts) == (
        *(f"A:{NOA}", "Noa Rey"),
        *(480000, {"withheld": 48000}),
    )
    assert (row.details["social_security"], draft.holds, draft.differences) == ("300.00", [], [])


def test_wages_that_were_filed_hold_the_190_back_until_its_rows_add_up_to_them():
    books = Books(filed={("111", "2026-Q4"): {"01": 2, "02": 900000, "03": 90000}})
    for employee in (NOA, LUIS):
        assert held(books.of("190")) == ["wages_not_squared"]
        books.payroll(2026, 4500, 450, 290, employee)
        books.payee(employee, name="X Y", birth_year=1990, family=3, contract=1, province="28")
    draft = books.of("190")
    assert amounts(draft) == {f"A:{LUIS}": 450000, f"A:{NOA}": 450000}
    assert (draft.holds, draft.differences) == ([], [])


def test_a_year_s_pay_is_asked_for_in_each_quarter_until_they_account_for_it():
    books = Books()
    books.payroll(2026, 9000, 900, 600, NOA)
    assert [held(books.of("111", f"2026-Q{n}")) for n in (1, 4)] == [["pay_by_year"]] * 2
    books.payroll("2026-Q4", 4500, 450, 300, NOA)
    assert held(books.of("111", "2026-Q4")) == []
    assert books.of("111", "2026-Q3").holds[0].values == (NOA, "2026-Q3", COMMAND, 450000)
    books.payroll("2026-Q3", 4500, 450, 300, NOA)
    assert held(books.of("111")) == held(books.of("111", "2025-Q4")) == []


def test_the_staff_s_totals_account_for_a_year_s_pay_too():
    books = Books()
    books.payroll(2026, 4500, 450, 300, NOA)
    books.payroll("2026-Q4", 4500, 450, people=1)
    assert held(books.of("111")) == []


@pytest.mark.parametrize("when", ["2026-08", "2026-Q3"])
def test_an_employee_s_stated_pay_beside_entered_totals_is_not_ignored(when):
    books = Books([], [total(f"2026-0{month}") for month in (7, 8, 9)])
    books.payroll(when, 1500, 150, 90, NOA)
    assert "totals_in_part" in held(books.of("111", "2026-Q3"))
    books.payroll("2026-Q3", 16500, 1650, people=4)
    draft = books.of("111", "2026-Q3")
    assert (wages(draft), draft.holds) == ((4, 1650000, 165000), [])
    assert draft.remarks == [
        ("totals_include", ("2026-Q3", NOA)),
        ("quarter_includes", ("2026-Q3", "2026-07, 2026-08, 2026-09")),
    ]


def test_equal_totals_for_a_month_add_up_and_are_asked_about():
    books = Books([], [total(f"2026-0{month}") for month in (7, 7, 8, 9)])
    draft = books.of("111", "2026-Q3")
    assert (wages(draft), held(draft)) == ((6, 2000000, 200000), ["totals_twice"])
    books.close("2026-Q3")
    assert draft.holds[0].id and draft.holds[0] in books.of("111").holds
    books.frozen.clear()
    books.payroll("2026-07", 5000, 500, people=3)
    assert held(books.of("111", "2026-Q3")) == []


def test_an_entry_may_repeat_a_payslip_but_not_another_entry():
    typed = SUMMER[0]._replace(path=os.path.join(entered.folder_of(BUYER), b"july"))
    assert wages(Books([], [*SUMMER, typed]).of("111", "2026-Q3")) == (1, 480000, 48000)
    (hold,) = Books([], [*SUMMER[1:], typed, typed]).of("111", "2026-Q3").holds
    assert (hold.says, hold.values[3]) == ("pay_in_part", "6400.00")


@pytest.mark.parametrize("when", ["2026-Q1", "2026-Q2", "2026-Q3", "2026-12"])
def test_pay_for_a_part_of_the_year_gives_no_190_that_is_ready(when):
    books = Books()
    books.payroll(when, 4500, 450, 300, NOA)
    draft = books.of("190")
    assert (draft.rows, held(draft)) == ([], ["pay_in_part"])
