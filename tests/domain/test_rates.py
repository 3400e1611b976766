from datetime import date, timedelta

import pytest

from facturas.domain import rates


def on(day, rate, tax="IVA"):
    return rates.in_force(tax, rate, day, day)


def test_a_temporary_rate_holds_on_its_first_and_last_days():
    first, last, day = date(2024, 10, 1), date(2024, 12, 31), timedelta(1)
    assert [on(d, 750) for d in (first - day, first, last, last + day)] == [
        False,
        True,
        True,
        False,
    ]
    assert rates.in_force("IVA", 750, last, date(2025, 2, 1))
    assert not on(first, 750, "IGIC")


@pytest.mark.parametrize(
    ("rate", "legal"),
    [(0, True), (49, False), (50, True), (777, True), (1000, True), (1001, False)],
)
def test_ipsi_is_any_rate_within_its_range(rate, legal):
    assert on(date(2026, 1, 1), rate, "IPSI") is legal


def test_the_rates_that_code_asks_for_by_name():
    assert (rates.GENERAL_IVA, rates.REDUCED_IVA, rates.SUPER_REDUCED_IVA) == (2100, 1000, 400)
    assert (rates.USUAL_IVA, rates.USUAL_SURCHARGES) == ((2100, 1000, 400), (520, 140, 50))
    assert (rates.USUAL_IRPF, rates.RENT_IRPF) == ((1500, 700, 1900, 100, 200), 1900)
    assert (rates.surcharges(2100), rates.surcharges(0), rates.surcharges(1)) == (
        (520, 175),
        (),
        (),
    )
