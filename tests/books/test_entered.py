import pytest

from facturas.books import entered, entering
from facturas.books.corrections import corrected, parse_fields
from facturas.books.decisions import DecidedDocument
from facturas.books.posting import Location, entries_of, findings_in
from facturas.domain.errors import FieldError
from tests.books.records import BUYER, IRISH, SELLER, THIRD

PURCHASE = {"issuer_tax_id": SELLER, "invoice_number": "F-1"}
PAYROLL = {"type": "payroll", "base_amount": "4.000,00", "irpf_amount": 480}


def booked(**typed):
    fact = entering.fact_for(BUYER, {"issue_date": "15/08/2026"} | typed, (), "abc")
    location = Location(entered.path_of(fact), 0, "doc", BUYER)
    (entry,) = entries_of(location, DecidedDocument(entering.reading_of(fact)))
    assert entry.taxpayer == BUYER
    return entry


@pytest.mark.parametrize(
    ("typed", "lines", "total"),
    [
        ({"total": "550", "vat_rate": "10 %"}, [(1000, 50000, 5000)], 55000),
        ({"total": 100.05, "vat_rate": 10}, [(1000, 9095, 910)], 10005),
        (
            {"total_10": 440, "total_21": "121,00"},
            [(2100, 10000, 2100), (1000, 40000, 4000)],
            56100,
        ),
        ({"base_21": 100, "base_0": 5}, [(2100, 10000, 2100), (0, 500, 0)], 12600),
        ({"base_amount": 100, "total": 104}, [(400, 10000, 400)], 10400),
        ({"vat_total": 21, "total": 121}, [(2100, 10000, 2100)], 12100),
        ({"base_amount": 100, "vat_rate": 21, "irpf_rate": 15}, [(2100, 10000, 2100)], 10600),
        ({"total": -110, "vat_rate": 10}, [(1000, -10000, -1000)], -11000),
    ],
)
def test_the_amounts_that_follow_are_worked_out(typed, lines, total):
    entry = booked(**typed)
    assert (entry.side, entry.code, entry.day) == ("issued", "", "2026-08-15")
    assert ([line[:3] for line in entry.lines], entry.total) == (lines, total)


@pytest.mark.parametrize(
    ("typed", "side", "type", "other"),
    [
        ({}, "issued", "simplified_invoice", ""),
        ({"invoice_number": "1", "recipient_tax_id": THIRD}, "issued", "invoice", THIRD),
        (PURCHASE, "received", "invoice", SELLER),
        (PURCHASE | {"recipient_tax_id": BUYER}, "received", "invoice", SELLER),
        (PURCHASE | {"base_amount": -100}, "received", "credit_note", SELLER),
    ],
)
def test_the_other_party_gives_the_side(typed, side, type, other):
    entry = booked(**{"base_amount": 100, "vat_rate": 21} | typed)
    assert (entry.code, entry.side, entry.type, entry.counterparty) == ("", side, type, other)


@pytest.mark.parametrize(
    ("seller", "regime"),
    [
        ({"issuer_tax_id": IRISH}, "eu_services"),
        ({"issuer_name": "Nimbus Inc.", "tax_system": "foreign"}, "outside_eu"),
    ],
)
def test_a_purchase_from_abroad_is_self_assessed(seller, regime):
    entry = booked(**seller, invoice_number="9", base_amount=100, vat_rate=0)
    assert (entry.code, entry.regime, entry.vat) == ("", regime, 2100)


@pytest.mark.parametrize(
    ("typed", "check"),
    [
        (PURCHASE | {"base_amount": 100, "vat_rate": 21, "total": 125}, "total_math"),
        (PURCHASE | {"base_21": 100, "vat_21": 12}, "vat_math"),
        ({"total": 115, "vat_rate": 15}, "vat_rate_standard"),
        ({"issuer_tax_id": SELLER, "total": 121, "vat_rate": 21}, "invoice_number"),
    ],
)
def test_it_is_checked_like_any_other(typed, check):
    entry = booked(**typed)
    assert (entry.code, [f.id for f in findings_in(entry.findings)]) == ("needs_review", [check])


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"total": 110}, "vat_rate"),
        ({"base_amount": 100}, "vat_rate"),
        ({"vat_rate": 10}, "base_amount"),
        ({"total": 0, "vat_rate": 10}, "total"),
        ({"total": 106, "vat_rate": 21, "irpf_rate": 15}, "base_amount"),
        ({"total_10": 110, "vat_rate": 21}, "total_10"),
        ({"total_10": 110, "base_10": 100}, "total_10"),
        ({"total_10": "much"}, "total_10"),
        ({"vat_21": 21}, "base_21"),
        ({"total": 110, "vat_rate": 10, "issue_date": ""}, "issue_date"),
        ({"colour": "red"}, "colour"),
        ({"paid": "2026-09-01"}, "paid"),
        ({"type": "quote"}, "type"),
        (PURCHASE | {"type": "takings"}, "type"),
        (PURCHASE | {"recipient_tax_id": THIRD}, "recipient_tax_id"),
        ({"recipient_tax_id": BUYER}, "issuer_tax_id"),
        ({"employees": 2}, "employees"),
        (PAYROLL, "employees"),
        (PAYROLL | {"employees": 2, "irpf_amount": ""}, "irpf_amount"),
        (PAYROLL | {"employees": 2, "total": 3600}, "total"),
        (PAYROLL | {"employees": 2, "vat_rate": 21}, "vat_rate"),
    ],
)
def test_what_would_have_to_be_guessed_is_refused_by_its_field(typed, field):
    with pytest.raises(FieldError) as refused:
        booked(**typed)
    assert refused.value.field == field


def test_payroll_is_booked_as_a_payslip_is():
    total, one = booked(**PAYROLL, employees=3), booked(**PAYROLL, recipient_tax_id="99900006N")
    assert (total.type, total.irpf_base, total.irpf, total.lines) == ("payroll", 400000, 48000, ())
    assert (total.counterparty, total.payees, total.operation_date) == ("", 3, "2026-08-01")
    assert (one.counterparty, one.payees, one.irpf) == ("99900006N", 0, 48000)


@pytest.mark.parametrize(
    ("first", "correction", "lines"),
    [
        ({"total": 110, "vat_rate": 10}, {"total": "220"}, [(1000, 20000, 2000)]),
        ({"total": 121, "vat_rate": 10}, {"vat_rate": "21"}, [(2100, 10000, 2100)]),
        (
            {"total_10": 11, "total_21": 1},
            {"total_21": 121},
            [(2100, 10000, 2100), (1000, 1000, 100)],
        ),
        ({"total_10": 11, "total_21": 1}, {"total_21": 0}, [(1000, 1000, 100)]),
    ],
)
def test_correcting_the_total_of_takings_corrects_their_base_and_iva(first, correction, lines):
    fact = entering.fact_for(BUYER, {"issue_date": "2026-08-15"} | first, (), "abc")
    reading = entering.reading_of(fact)
    typed = entering.with_what_follows(entered.path_of(fact), reading.invoice, correction)
    after = corrected(reading, parse_fields(typed))
    assert (after.failures, [(v.rate, v.base, v.amount) for v in after.invoice.vat]) == ([], lines)
    assert entering.with_what_follows(b"/a.pdf", reading.invoice, correction) == correction
