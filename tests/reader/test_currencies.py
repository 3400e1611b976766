"""Which currency an invoice is in, and which of its euro amounts repeat its sums."""

import pytest

from tests.papers import CLIENT, read, said, text

AMERICAN = "Cloudy Inc. / San Francisco, CA 94105 / United States"
SWEDISH = "Nord AB / VAT SE999900001201"
GERMAN = "Wolke GmbH / VAT DE999000119"


def abroad(amount, seller=AMERICAN, note=""):
    head = f"{seller} /  / INVOICE / Invoice number: A-1 / Invoice date: 3 July 2026"
    rest = f"Bill to: {CLIENT.name} / VAT ID ES{CLIENT.tax_id} /  / Subtotal  {amount} / Total  {amount}"
    return read(f"{head} /  / {rest}{' / ' * 12}{note}".replace(" / ", "\n"))


@pytest.mark.parametrize(
    ("amount", "currency", "cents"),
    [
        ("CA$100.00", "CAD", 10000),
        ("MX$1,000.00", "MXN", 100000),
        ("RMB 80.00", "CNY", 8000),
        ("JPY 10,000", "JPY", 1000000),
    ],
)
def test_signs_that_name_one_currency(amount, currency, cents):
    invoice = abroad(amount).invoice
    assert (invoice.currency, invoice.total) == (currency, cents)


@pytest.mark.parametrize(
    ("amount", "seller", "note", "doubted"),
    [
        ("1 000,00 kr", GERMAN, "", True),
        ("¥100.00", GERMAN, "", True),
        ("C$100.00", GERMAN, "", True),
        ("100,00 zł", GERMAN, "Capital 3.000,00 €", True),
        ("100.00", GERMAN, "All amounts in US dollars", True),
        ("100.00", AMERICAN, "", True),
        ("100,00", SWEDISH, "", True),
        ("100,00", SWEDISH, "All amounts in EUR", False),
        ("€100.00", AMERICAN, "", False),
        ("100,00", GERMAN, "", False),
    ],
)
def test_euros_are_assumed_only_where_nothing_speaks_against_them(amount, seller, note, doubted):
    assert ("may_not_be_euros" in said(abroad(amount, seller, note))) == doubted


def test_a_spanish_invoice_needs_no_sign():
    assert read(text("Base 100,00 / IVA 21% 21,00 / Total 121,00")).status == "ok"


@pytest.mark.parametrize(
    ("note", "repeats"),
    [
        ("Share capital: 90.00 EUR", False),
        ("Next month your plan will cost €90.00", False),
        ("At today's exchange rate that is €90.00", True),
        ("Total in euros €90.00", True),
    ],
)
def test_a_euro_figure_repeats_a_sum_only_if_its_words_say_so(note, repeats):
    assert bool(abroad("$100.00", note=note).invoice.printed_euros) == repeats
