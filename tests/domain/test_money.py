from decimal import Decimal

import pytest

from facturas.domain.errors import UsageError
from facturas.domain.money import (
    as_typed,
    divide,
    hundredths,
    net_of,
    parse_amount,
    parse_percent,
    percent_of,
    plain,
    rate_text,
)


@pytest.mark.parametrize(("halves", "rounded"), [(1, 1), (3, 2), (5, 3), (7, 4), (0, 0)])
def test_a_half_goes_away_from_zero_whether_its_neighbour_is_odd_or_even(halves, rounded):
    assert divide(halves, 2) == divide(-halves, -2) == rounded
    assert divide(-halves, 2) == divide(halves, -2) == -rounded
    assert hundredths(Decimal(halves) / 200) == rounded
    assert hundredths(Decimal(-halves) / 200) == -rounded


def test_less_than_a_half_goes_towards_zero():
    assert [divide(n, 100) for n in (49, 149, -149)] == [0, 1, -1]
    assert divide(7, 1) == 7


def test_tax_on_a_base_and_the_base_inside_a_price():
    assert (percent_of(250, 2100), percent_of(10000, 520)) == (53, 520)
    assert (net_of(12100, 2100), net_of(1000, 2100)) == (10000, 826)


@pytest.mark.parametrize(
    ("typed", "cents"),
    [
        ("1.250,5", 125050),
        ("1,250.05", 125005),
        ("1250", 125000),
        ("−12'50 €", -1250),
        ("+3 EUR", 300),
        ("1 250,00", 125000),
    ],
)
def test_amounts_as_they_are_typed(typed, cents):
    assert parse_amount(typed) == cents


def test_percentages_go_from_0_to_100():
    assert [parse_percent(t) for t in ("0", " 5,2 % ", "1.75", "100%")] == [0, 520, 175, 10000]


@pytest.mark.parametrize(
    ("parse", "typed", "says"),
    [
        (parse_percent, "100,01", "bad_percent"),
        (parse_percent, "-1", "bad_percent"),
        (parse_percent, "٢١", "bad_percent"),
        (parse_amount, "1,250", "bad_amount"),
    ],
)
def test_a_refusal_quotes_what_was_typed(parse, typed, says):
    with pytest.raises(UsageError, match=f"'{typed}' is not") as caught:
        parse(typed)
    assert caught.value.says == says


def test_a_number_from_a_program_keeps_its_cents_and_no_more():
    values = None, "1.250", 7, 0.1 + 0.2, 21.01, 21.0000001
    assert list(map(as_typed, values)) == ["", "1.250", "7", "0.3", "21.01", "21.0"]
    for value in (21.005, 21.000001):
        with pytest.raises(UsageError):
            parse_amount(as_typed(value))


def test_amounts_and_rates_as_text():
    assert [plain(cents) for cents in (0, -1, 123456)] == ["0.00", "-0.01", "1234.56"]
    assert (plain(105, ","), rate_text(2100), rate_text(175)) == ("1,05", "21", "1.75")
