from datetime import date

import pytest

from facturas.domain.errors import UsageError
from facturas.domain.periods import (
    ALL_TIME,
    Period,
    Quarter,
    month_period,
    name_of,
    parse_day,
    parse_filing_period,
    parse_period,
    year_period,
)


@pytest.mark.parametrize(
    ("number", "first", "last"),
    [(1, "01-01", "03-31"), (2, "04-01", "06-30"), (3, "07-01", "09-30"), (4, "10-01", "12-31")],
)
def test_a_quarter_holds_its_first_and_last_days(number, first, last):
    quarter, days = Quarter(2026, number), (f"2026-{first}", f"2026-{last}")
    assert quarter.period == Period(*map(date.fromisoformat, days))
    assert list(map(Quarter.of_text, days)) == [quarter, quarter]


def test_quarters_run_on_across_years():
    assert (Quarter(2026, 4).plus(1), Quarter(2026, 1).plus(-5)) == (
        Quarter(2027, 1),
        Quarter(2024, 4),
    )
    touched = Quarter.within(Period(date(2025, 9, 30), date(2026, 4, 1)))
    assert list(map(str, touched)) == ["2025-Q3", "2025-Q4", "2026-Q1", "2026-Q2"]


def test_the_first_and_last_years_and_short_ones():
    assert [Quarter.parse(t).year for t in ("1986-Q1", "2099-Q4", " 3t26 ")] == [1986, 2099, 2026]
    assert [parse_day(t).year for t in (" 1.1.1986 ", " 2099-12-31 ", "1-1-99")] == [
        1986,
        2099,
        2099,
    ]
    assert year_period(2026) == Period(date(2026, 1, 1), date(2026, 12, 31))


def test_a_period_is_a_quarter_or_two_days_which_may_be_the_same():
    assert parse_period("2026-Q3", None, None) == parse_period(None, "1/7/26", "30/9/26")
    assert parse_period(None, "1/7/26", "1/7/26") == Period(date(2026, 7, 1), date(2026, 7, 1))


@pytest.mark.parametrize(
    ("parse", "arguments", "says", "hint"),
    [
        (Quarter.parse, ["2026-Q5"], "bad_value", "Write it as 2026-Q3"),
        (Quarter.parse, ["1985-Q4"], "bad_value", "is not a quarter"),
        (year_period, [2100], "bad_value", "from 1986 to 2099"),
        (parse_day, ["31/6/26"], "bad_date", "from 1986 to 2099. Write it as 2026-07-03"),
        (parse_day, ["1985-12-31"], "bad_date", "is not a date"),
        (parse_day, ["1/1/0100"], "bad_date", "is not a date"),
        (parse_period, ["2026-Q3", "1/7/26", None], "bad_value", "Give either a quarter"),
        (parse_period, ["2026-Q3", None, "1/7/26"], "bad_value", "Give either a quarter"),
        (parse_period, ["2026-Q3", "1/7/26", "1/7/26"], "bad_value", "Give either a quarter"),
        (parse_period, [None, "1/7/26", None], "bad_value", "Give either a quarter"),
        (parse_period, [None, None, "1/7/26"], "bad_value", "Give either a quarter"),
        (parse_period, [None, "2/7/26", "1/7/26"], "bad_order", "2026-07-02 is after"),
    ],
)
def test_what_is_refused(parse, arguments, says, hint):
    with pytest.raises(UsageError, match=hint) as caught:
        parse(*arguments)
    assert caught.value.says == says


def test_all_time_is_every_day_that_can_be_typed():
    assert parse_period(None, "1/1/1986", "31/12/2099") == ALL_TIME


@pytest.mark.parametrize("typed", ["2028-02", " 2028/2 ", "02/2028", "2-2028"])
def test_a_month_as_people_type_it(typed):
    assert month_period(typed) == Period(date(2028, 2, 1), date(2028, 2, 29))


@pytest.mark.parametrize("typed", ["", "2026", "2026-13", "2026-00", "1985-12", "07/26"])
def test_what_is_no_month(typed):
    with pytest.raises(UsageError, match="is not a month"):
        month_period(typed)


def test_a_period_is_named_as_it_is_typed():
    assert [name_of(parse_filing_period(text)) for text in ("3T2026", "2026-7")] == [
        "2026-Q3",
        "2026-07",
    ]
