from dataclasses import replace
from datetime import date

import pytest

from facturas.books.keys import figures_of, invoice_key, recipient_of
from facturas.domain.invoice import Reading
from tests.books.records import BUYER, reading


def test_the_key_is_issuer_year_kind_and_number_however_that_is_spelt():
    assert invoice_key(reading()) == invoice_key(reading(number="f/ 1")) == "B12345674|2026|F|F1"
    assert invoice_key(reading("simplified_invoice")) == "B12345674|2026|F|F1"
    assert invoice_key(reading(issue_date=date(2025, 8, 15))) == "B12345674|2025|F|F1"


def test_a_credit_note_may_have_the_number_of_an_invoice():
    assert invoice_key(reading("credit_note")) == "B12345674|2026|R|F1"


def test_an_issuer_with_no_id_goes_by_its_name():
    assert invoice_key(reading(issuer_tax_id=None, issuer_name="Acme, Inc.")) == "ACMEINC|2026|F|F1"


@pytest.mark.parametrize(
    "found",
    [
        Reading(type="invoice"),
        reading("proforma"),
        reading(issue_date=None),
        reading(number=None),
        reading(number="--"),
        reading(issuer_tax_id=None, issuer_name=None),
    ],
)
def test_there_is_no_key_unless_all_its_parts_are_known(found):
    assert invoice_key(found) == ""


def test_the_figures_are_the_date_and_the_amounts():
    assert figures_of(reading()) == "2026-08-15|10000|2100|12100"
    assert figures_of(replace(reading(), invoice=None)) == ""


def test_only_a_valid_recipient_tells_copies_apart():
    assert recipient_of(reading()) == BUYER
    assert recipient_of(reading(recipient_tax_id="B87654320")) == recipient_of(Reading()) == ""
