from datetime import date
from fractions import Fraction
from random import Random

import pytest

from facturas.books.choices import Choices, parse_choices
from facturas.books.decisions import DecidedDocument
from facturas.books.exchange import check_given, to_euros
from facturas.books.posting import Location, entries_of, findings_in
from facturas.domain.checks import expected_total
from facturas.domain.errors import UsageError
from facturas.domain.exchange_rates import ExchangeRates, RateFiles, RateTable
from facturas.domain.invoice import Corrects, VatLine
from tests.books.records import BUYER, IRISH, UNTAXED, reading

# Friday 2 January to Friday 9 January. The rates are invented.
WEEK = """Date,USD,RUB,CHF,
2026-01-09,1.1,N/A,0.93,
2026-01-08,1.2,N/A,0.93,
2026-01-05,1.25,N/A,0.93,
2026-01-02,1.1721,90,0.93,
"""
ONE_DAY = "Date, USD, CHF, \r\n23 February 2026, 1.0939, 0.9186, \r\n"


def rates(*texts, unreadable=()):
    return ExchangeRates(lambda: RateFiles([RateTable(t) for t in (WEEK, *texts)], unreadable))


def dollars(day="2026-01-05", **fields):
    return reading(**{"currency": "USD", "issue_date": date.fromisoformat(day)} | fields)


def booked(found, table=None, **choices):
    location = Location(b"/a.pdf", 0, "doc", BUYER, table or rates())
    entries = entries_of(location, DecidedDocument(found, Choices(**choices)))
    return next(entry for entry in entries if entry.taxpayer == BUYER)


def sums(entry):
    return entry.base, entry.vat, entry.total


def test_a_saturday_takes_fridays_rate_and_the_iva_is_self_assessed_on_the_euros():
    entry = booked(dollars("2026-01-03", issuer_tax_id=IRISH, vat=(UNTAXED,)))
    assert (entry.code, *sums(entry)) == ("", 8532, 1792, 8532)
    assert entry.conversion == "USD|ecb|1.1721|2026-01-02"
    assert "ecb_rate" in entry.notes


def test_the_rate_is_of_the_operation_and_not_of_the_issue_or_the_payment():
    found = dollars("2026-01-09", operation_date=date(2026, 1, 5))
    assert sums(booked(found, paid="2026-01-08", received="2026-01-09")) == (8000, 1680, 9680)


@pytest.mark.parametrize(
    ("day", "currency", "others", "says"),
    [
        ("2026-01-11", "USD", (), None),  # no rate can have been fixed since Friday
        ("2026-01-12", "USD", (), "rates_end"),
        ("2026-01-12", "USD", (ONE_DAY,), "rates_gap"),
        ("2026-02-23", "USD", (ONE_DAY,), None),
        ("2026-02-24", "USD", (ONE_DAY,), "rates_end"),
        ("2026-01-01", "USD", (), "rates_gap"),
        ("2026-01-02", "RUB", (), None),
        ("2026-01-05", "RUB", (), "rate_not_quoted"),
        ("2026-01-05", "MAD", (), "rate_not_quoted"),
        ("2026-03-05", "MAD", (), "rate_not_quoted"),
    ],
)
def test_with_no_rate_of_its_day_it_waits_and_says_why(day, currency, others, says):
    entry = booked(dollars(day, currency=currency), rates(*others))
    assert entry.code == ("currency" if says else "")
    assert [finding.says for finding in findings_in(entry.findings)] == [says] * bool(says)


@pytest.mark.parametrize(
    "text",
    ["", "Date,USD,", WEEK[:-9], WEEK.replace(",", ";"), WEEK.replace("2026-01-09", "09/01/2026")],
)
def test_a_file_that_is_cut_short_or_was_saved_again_is_no_table(text):
    with pytest.raises(ValueError):
        RateTable(text)


def test_a_rate_changes_neither_the_key_nor_the_figures_that_copies_share():
    for found in (dollars(), dollars(number=None, type="simplified_invoice")):
        one, other = booked(found), booked(found, exchange_rate="1.2")
        assert one.total != other.total
        assert (one.key, one.figures) == (other.key, other.figures)


def test_converted_amounts_always_add_up_and_each_is_within_half_a_cent():
    random = Random(7)
    for _ in range(300):
        sign, rate = random.choice((1, -1)), f"{random.uniform(0.3, 200):.4f}"
        bases = {each: sign * random.randrange(1, 10**6) for each in (2100, 1000, 0)}
        lines = tuple(VatLine(each, base, base * each // 10000) for each, base in bases.items())
        invoice = dollars(vat=lines, irpf=sign * 1234, other=sign * 55).invoice
        euros = to_euros(invoice, rate, None).invoice
        assert euros.total == expected_total(euros)
        for before, after in zip(invoice.vat, euros.vat, strict=True):
            assert abs(after.base - before.base / Fraction(rate)) <= Fraction(1, 2)
            assert abs(after.amount - before.amount / Fraction(rate)) <= Fraction(1, 2)


def test_the_original_that_a_substitution_prints_is_converted_too():
    corrects = Corrects("F-0", "substitution", 5000, 1050)
    assert sums(booked(dollars(type="credit_note", corrects=corrects)))[:2] == (4000, 840)


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ((("base", 8200), ("vat", 1722), ("total", 9922)), (8200, 1722, 9922)),
        ((("", 8200), ("", 1722), ("", 9922)), (8200, 1722, 9922)),
        ((("total", 9923),), (8201, 1722, 9923)),
        ((("vat", 1722),), (8200, 1722, 9922)),
        ((("base", 8200), ("total", 9923)), (8200, 1723, 9923)),
        ((("vat", 1680), ("total", 9922)), (8000, 1680, 9680)),  # the total is the card's charge
        ((("", 300600), ("", 500)), (8000, 1680, 9680)),  # share capital, and a fee
    ],
)
def test_printed_euros_win(printed, expected):
    assert sums(booked(dollars(printed_euros=printed))) == expected


def test_printed_euros_need_no_rate_and_keep_a_refunds_sign():
    late = dollars("2026-03-02", vat=(VatLine(2100, -10000, -2100),), printed_euros=(("", 1890),))
    assert sums(booked(late)) == (-9000, -1890, -10890)
    assert sums(booked(dollars(currency="MAD", printed_euros=(("total", 1210),))))[0] == 1000
    assert booked(dollars(currency="MAD", printed_euros=(("", 1210),))).code == "currency"


def test_a_printed_total_that_fits_another_dollar_waits_until_a_rate_is_given():
    found = dollars(printed_euros=(("total", 7500),))
    assert findings_in(booked(found).findings)[0].says == "euros_disagree"
    assert sums(booked(found, exchange_rate="1.25")) == (8000, 1680, 9680)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("1,1721", "1.1721"), (" 1.250 ", "1.25"), ("4.350,25", "4350.25"), (170, "170")],
)
def test_a_rate_is_typed_with_either_mark(typed, stored):
    assert parse_choices({}, {"exchange_rate": typed}, False, False).exchange_rate == stored


@pytest.mark.parametrize("typed", ["0", "0,000", "-1.1", "1.1.1", "nan", "1e9", "", "1/2"])
def test_what_is_no_rate_is_refused(typed):
    with pytest.raises(UsageError, match="not an exchange rate"):
        parse_choices({}, {"exchange_rate": typed}, False, False)


@pytest.mark.parametrize(
    ("currency", "given", "says"),
    [
        ("USD", "1.19", None),
        ("USD", "0.8", "bad_upside_down"),
        ("USD", "12.5", "bad_far_rate"),
        ("CHF", "0.95", None),
        ("CHF", "1.075", "bad_upside_down"),
        ("MAD", "10.8", None),
        ("MAD", "0.0926", "bad_upside_down"),
        ("KWD", "0.36", None),
        ("KWD", "2.78", "bad_upside_down"),
        ("EUR", "1.1", "bad_in_euros"),
    ],
)
def test_a_rate_that_is_a_slip_is_refused(currency, given, says):
    try:
        check_given(dollars(currency=currency).invoice, given, rates())
    except UsageError as error:
        assert error.says == says
    else:
        assert says is None
