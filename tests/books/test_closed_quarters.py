"""books/closing.py: late purchases, the four years to deduct, and changes since a close."""

import pytest

from facturas.books.closing import Change, changes, move_to_counting_day, move_to_own_day
from facturas.books.entry import BLANK, UNDATED
from facturas.domain.periods import Quarter
from tests.books.records import THIRD, entry, line, sale

Q3, Q4 = Quarter(2026, 3), Quarter(2026, 4)


def moved(found, *closed, filed_on=None, seen=False):
    return move_to_counting_day(found, closed, filed_on, seen)


def test_a_late_purchase_goes_to_the_first_open_quarter_and_can_be_put_back():
    purchase = entry(notes="cash_paid no_box")
    assert moved(purchase, Q4) == move_to_own_day(purchase) == purchase
    assert moved(purchase, Q3).day == "2026-10-01"
    late = moved(purchase, Q3, Q4)
    assert late == purchase._replace(
        day="2027-01-01", own_day="2026-08-15", notes="cash_paid no_box late"
    )
    assert move_to_own_day(late) == purchase


@pytest.mark.parametrize(
    ("found", "seen", "day"),
    [
        (sale(), False, "2026-08-15"),
        (entry(), True, "2026-10-01"),
        (entry(code="needs_review"), False, "2026-10-01"),
        (entry(code="needs_review"), True, "2026-08-15"),
        (entry(code="igic"), False, "2026-08-15"),
        (entry(day=UNDATED), False, UNDATED),
        (entry(day=BLANK), False, BLANK),
    ],
)
def test_what_a_closed_quarter_moves(found, seen, day):
    assert moved(found, Q3, seen=seen).day == day
    assert move_to_own_day(moved(found, Q3, seen=seen)) == found


def test_what_was_filed_stays_on_the_day_on_which_it_was_filed():
    assert moved(entry(), Q3, filed_on="2026-08-15") == entry()
    assert moved(sale(), filed_on="2026-04-01") == sale()._replace(
        day="2026-04-01", own_day="2026-08-15"
    )


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"issue_date": "2022-08-15"}, ""),
        ({"issue_date": "2022-08-14"}, "expired"),
        ({"operation_date": "2022-08-14"}, "expired"),
        ({"issue_date": "2022-08-14", "code": "igic"}, "igic"),
        ({"issue_date": "2022-08-14", "side": "issued"}, ""),
        ({"issue_date": None}, ""),
    ],
)
def test_iva_can_be_deducted_for_four_years_to_the_day(fields, code):
    assert moved(entry(day="2026-08-15", **fields)).code == code


def test_a_purchase_that_expired_only_by_being_moved_counts_again_when_put_back():
    late = moved(entry(issue_date="2022-09-01"), Q3)
    assert (late.code, move_to_own_day(late).code) == ("expired", "")
    assert move_to_own_day(moved(entry(issue_date="2020-01-01"), Q3)).code == "expired"


def test_each_change_comes_with_its_effect_on_the_result():
    gone, edited, new = entry("F1"), entry("F2", 30000), sale("F3", 1000)
    assert changes([entry("F2"), gone], [new, edited]) == [
        Change("removed", gone, 2100),
        Change("changed", edited, -4200),
        Change("added", new, 210),
    ]


def test_a_document_read_again_under_another_number_is_one_change():
    renumbered = entry("F9", 20000, document="doc F1")
    assert changes([entry()], [renumbered]) == [Change("changed", renumbered, -2100)]


def test_a_move_or_another_name_is_no_change():
    assert changes([entry()], [entry(path=b"/b.pdf", document="copy", name="Otro")]) == []


@pytest.mark.parametrize(
    "fields",
    [
        {"side": "issued"},
        {"lines": (line(1),)},
        {"deductible": 0},
        {"regime": "import"},
        {"irpf": 1},
        {"rent": True},
        {"counterparty": THIRD},
        {"issue_date": "2026-08-16"},
        {"operation_date": "2026-08-01"},
    ],
)
def test_whatever_a_return_depends_on_is_a_change(fields):
    assert [change.kind for change in changes([entry()], [entry(**fields)])] == ["changed"]


def test_a_purchase_that_was_waiting_at_the_close_says_so():
    assert moved(entry(), Q3, seen=True).notes == "late pending_at_close"


def test_self_assessed_iva_stays_in_the_quarter_in_which_it_accrued():
    purchase = entry(lines=(line(self_assessed=True),))
    assert moved(purchase, Q3) == purchase
