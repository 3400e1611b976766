"""A date that cannot be right, whether it was read or typed."""

from datetime import date

import pytest

from facturas.books import flags
from facturas.books.corrections import check_dates, corrected
from facturas.domain.errors import FieldError
from tests.books.records import UNTAXED, entry, reading

TODAY = date(2026, 12, 1)


@pytest.mark.parametrize(
    ("issued", "operated", "absurd"),
    [
        ("2036-12-31", None, False),
        ("2037-01-01", None, True),
        ("2062-08-15", None, True),
        ("2002-01-01", None, False),
        ("2001-12-31", None, True),
        ("2026-08-15", "2027-08-16", False),
        ("2026-08-15", "2027-08-17", True),
        ("2026-08-15", "2021-08-11", False),
        ("2026-08-15", "2021-08-10", True),
    ],
)
def test_it_is_in_doubt(issued, operated, absurd):
    typed = corrected(reading(vat=(UNTAXED,)), {"issue_date": issued, "operation_date": operated})
    assert [f.says for f in typed.failures] == ["date_absurd"] * absurd


def test_what_no_check_would_doubt_is_refused():
    far = reading(issue_date=date(2062, 8, 15)).invoice
    for arguments, field in (
        (("2062-01-01", None, None), "received"),
        ((None, "2062-01-01", None), "paid"),
        ((None, None, far), "issue_date"),
    ):
        with pytest.raises(FieldError, match=f"{field}: 2062-.* is years ahead"):
            check_dates(*arguments, TODAY)
    check_dates("2031-01-01", None, reading().invoice, TODAY)
    check_dates(None, None, far, date(2062, 8, 15))  # an old release still takes today's invoices


def test_a_date_only_months_ahead_is_flagged_by_the_clock():
    entries = entry("F1", day="2027-03-03"), entry("F2", day="2027-03-04")
    assert [(f.code, f.path) for f in flags.future_dates(entries, TODAY)] == [
        ("future_date", b"/F2.pdf")
    ]
