"""Money, periods, tax ids and the checks."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.paper import money
from facturas import Inbox, UsageError
from facturas.domain.checks import run_checks
from facturas.domain.invoice import Invoice, VatLine
from facturas.domain.money import parse_amount, percent_of
from facturas.domain.periods import Quarter, parse_day


@given(st.integers(-(10**12), 10**12))
def test_amounts_are_typed_either_way_and_round_symmetrically(cents):
    assert parse_amount(money(cents)) == parse_amount(f"{cents / 100:.2f}") == cents
    assert percent_of(-cents, 2100) == -percent_of(cents, 2100)


def test_halves_round_up_and_a_lone_dot_groups_thousands():
    assert (percent_of(50, 2100), parse_amount("1.250"), parse_amount("12.5 €")) == (
        11,
        125000,
        1250,
    )


@pytest.mark.parametrize("typed", ["", "1,250", "1.2.3", "0.125", "1e9", "nan", "9" * 12])
def test_an_ambiguous_amount_is_refused(typed):
    with pytest.raises(UsageError, match="not an amount"):
        parse_amount(typed)


def test_quarters_and_days_as_people_write_them():
    assert {Quarter.parse(text) for text in ("2026-Q3", "2026q3", "3T2026", "T3 2026")} == {
        Quarter(2026, 3)
    }
    assert parse_day("3/7/26") == parse_day("2026-07-03") == date(2026, 7, 3)
    assert Quarter(2026, 4).period.last == date(2026, 12, 31)


@pytest.mark.parametrize(
    ("typed", "kind", "reason"),
    [
        ("12.345.678-z", "DNI", None),
        ("Y1234567X", "NIE", None),
        ("M1234567L", "NIF_KLM", None),
        ("ES B-12/345674", "CIF", None),
        ("Q1234567D", "CIF", None),
        ("12345678A", "DNI", "should be Z"),
        ("B1234567D", "CIF", "should be 4"),
        ("Q12345674", "CIF", "should be D"),
        ("00000000T", "DNI", "zero"),
        ("IE9990008U", None, "foreign"),
        ("hola", None, "not shaped"),
    ],
)
def test_tax_ids(typed, kind, reason):
    verdict = Inbox.validate_tax_id(typed)
    assert (verdict.kind, verdict.valid) == (kind, reason is None)
    assert reason is None or reason in verdict.reason


def failures(line, day=date(2026, 1, 20), kind="invoice", **fields):
    invoice = Invoice(
        "1",
        day,
        issuer_tax_id="B12345674",
        vat=(line,),
        **({"total": line.base + line.amount} | fields),
    )
    return [finding.id for finding in run_checks(invoice, kind) if not finding.passed]


def test_a_rate_is_legal_by_date_except_on_a_correction():
    line = VatLine(500, 10000, 500)
    assert failures(line, date(2024, 3, 1)) == failures(line, kind="credit_note") == []
    assert failures(line) == ["vat_rate_standard"]


def test_the_rounding_allowance_grows_with_the_lines():
    assert (
        failures(VatLine(2100, 10000, 2105))
        == failures(VatLine(2100, 1200, 264), item_count=24)
        == []
    )
    assert failures(VatLine(2100, 10000, 2106)) == ["vat_math"]


def test_each_sum_has_its_check():
    line = VatLine(2100, 10000, 2100)
    assert failures(line, total=12200) == ["total_math"]
    assert failures(line, stated_vat_total=2000) == ["vat_total_math"]
    assert failures(line, irpf=1400, irpf_rate=1500, total=10700) == ["irpf_math"]
