"""books/corrections.py: fields as they are typed, and the reading with them put in."""

from dataclasses import replace
from datetime import date

import pytest

from facturas.books.corrections import check_fits, corrected, parse_fields
from facturas.domain.errors import FieldError
from facturas.domain.findings import failed, passed, refusal
from facturas.domain.invoice import Corrects, Reading, VatLine
from tests.books.records import INVOICE, SELLER, TAXED, UNTAXED, reading

REDUCED = VatLine(1000, 5000, 500)


def typed(found, **fields):
    return corrected(found, parse_fields(fields))


@pytest.mark.parametrize(
    ("name", "text", "parsed"),
    [
        ("type", "Credit_Note", {"type": "credit_note"}),
        ("tax_system", "igic", {"tax_system": "IGIC"}),
        ("invoice_number", " " + "x" * 200, {"invoice_number": "x" * 200}),
        ("invoice_number", " ", {"invoice_number": None}),
        ("issue_date", "3/7/26", {"issue_date": "2026-07-03"}),
        ("issuer_tax_id", "es b-12345674", {"issuer_tax_id": SELLER}),
        ("issuer_tax_id", "12-3456789", {"issuer_tax_id": "123456789"}),
        ("currency", "usD", {"currency": "USD"}),
        ("self_assessed_rate", "10 %", {"self_assessed_rate": 1000}),
        ("base_7,50", "1.250,00", {"base_7.5": 125000}),
        ("vat_21", " ", {"vat_21": 0}),
    ],
)
def test_what_can_be_typed(name, text, parsed):
    assert parse_fields({name: text}) == parsed


@pytest.mark.parametrize(
    ("name", "text", "says", "hint"),
    [
        (
            "totl",
            "1",
            "bad_field",
            "Use one of: type, invoice_number, .* base_21, vat_21, surcharge_21 ",
        ),
        ("total", "", "bad_empty", "it cannot be empty"),
        ("issuer_name", "x" * 201, "bad_text", "at most 200 characters"),
        ("issuer_name", "a\nb", "bad_text", "one line"),
        ("issuer_tax_id", "B12345670", "bad_tax_id", "Its control character should be 4"),
        ("issuer_tax_id", "unknown", "bad_tax_id", r"not a valid tax id\.$"),
        ("currency", "euro", "bad_currency", "such as EUR"),
        ("corrects_method", "both", "bad_choice", "one of: difference, substitution"),
        ("self_assessed_rate", "20", "bad_rate", "not an IVA rate"),
    ],
)
def test_a_refusal_names_the_field_and_says_how_to_mend_it(name, text, says, hint):
    with pytest.raises(FieldError, match=f"^{name}: .*{hint}") as caught:
        parse_fields({name: text})
    assert (caught.value.field, caught.value.says) == (name, says)


def test_with_several_rates_an_amount_must_name_its_rate():
    several = reading(vat=(TAXED, REDUCED))
    check_fits(several, {"base_21": 1, "total": 1})
    check_fits(reading(), {"vat_total": 1})
    check_fits(Reading(), {"vat_total": 1})
    with pytest.raises(FieldError, match=r"^vat_total: this invoice has several rates") as caught:
        check_fits(several, {"vat_total": 1})
    assert caught.value.says == "bad_several_rates"


def test_each_field_goes_to_its_place_and_nothing_else_moves():
    fields = {"invoice_number": "9", "issue_date": "1/8/26", "operation_date": "1/7/26"}
    found = typed(reading(), **fields, recipient_name="", other_amount="5", total="126")
    changes = {"number": "9", "recipient_name": None, "other": 500, "total": 12600}
    days = {"issue_date": date(2026, 8, 1), "operation_date": date(2026, 7, 1)}
    assert found == reading(**changes, **days)
    assert typed(found, operation_date="", other_amount="").invoice == replace(
        found.invoice, operation_date=None, other=0
    )


@pytest.mark.parametrize(
    ("printed", "fields", "lines"),
    [
        ((), {"base_amount": "100", "vat_total": "21"}, [TAXED]),
        ((), {"base_amount": "100", "vat_rate": "21"}, [TAXED]),
        ((), {"base_amount": "100"}, [UNTAXED]),
        ((), {"vat_total": "21"}, [VatLine(None, None, 2100)]),
        ((), {"vat_rate": "21"}, [VatLine(2100, None, 0)]),
        ((), {"base_amount": "100", "vat_total": "21,01"}, [VatLine(2100, 10000, 2101)]),
        ((), {"base_amount": "100", "vat_total": "21,02"}, [VatLine(None, 10000, 2102)]),
        ((TAXED,), {"vat_total": "10"}, [VatLine(1000, 10000, 1000)]),
        ((TAXED,), {"vat_total": "13"}, [VatLine(2100, 10000, 1300)]),
        ((TAXED,), {"vat_total": ""}, [UNTAXED]),
        ((TAXED,), {"vat_rate": "10"}, [VatLine(1000, 10000, 2100)]),
        ((UNTAXED,), {"vat_rate": "21", "vat_total": "5"}, [VatLine(2100, 10000, 500)]),
        # On a few cents several rates fit, and the printed one stays while it is among them.
        ((TAXED,), {"base_amount": "0,10", "vat_total": "0,01"}, [VatLine(2100, 10, 1)]),
        ((TAXED,), {"base_amount": "0,10", "vat_total": "0"}, [VatLine(0, 10, 0)]),
        ((TAXED,), {"surcharge_amount": "5,20"}, [VatLine(2100, 10000, 2100, 520, 520)]),
        ((TAXED,), {"surcharge_21": "1,75"}, [VatLine(2100, 10000, 2100, 175, 175)]),
        ((UNTAXED,), {"surcharge_amount": "1"}, [VatLine(0, 10000, 0, 0, 100)]),
        (
            (VatLine(2100, 1, 2100, 520, 520),),
            {"base_amount": "100"},
            [VatLine(2100, 10000, 2100, 520, 520)],
        ),
        ((REDUCED,), {"base_21": "100", "vat_21": "21"}, [TAXED, REDUCED]),
        ((UNTAXED,), {"base_10": "50"}, [VatLine(1000, 5000, 0), UNTAXED]),
        ((), {"vat_10": "5"}, [VatLine(1000, 0, 500)]),
        ((TAXED, REDUCED), {"base_21": "0", "vat_21": "0"}, [REDUCED]),
        ((VatLine(None, 7, 7),), {"base_21": "100", "vat_21": "21"}, [TAXED]),
    ],
)
def test_the_rate_lines_follow_the_typed_amounts(printed, fields, lines):
    assert list(typed(reading(vat=printed), **fields).invoice.vat) == lines


def test_a_typed_withholding_finds_its_rate_on_the_whole_base():
    def withholding(**fields):
        invoice = typed(reading(irpf=350, irpf_rate=700, irpf_base=5000), **fields).invoice
        return invoice.irpf, invoice.irpf_rate, invoice.irpf_base

    assert withholding(irpf_amount="15") == (1500, 1500, None)
    assert withholding(irpf_amount="15", irpf_rate="19") == (1500, 1900, None)
    assert withholding(irpf_amount="") == (0, None, None)
    assert withholding(issuer_name="Otro") == (350, 700, 5000)


def test_what_is_typed_is_no_longer_derived():
    def provenance(**fields):
        invoice = typed(reading(derived=("vat", "total"), stated_vat_total=1), **fields).invoice
        return invoice.derived, invoice.stated_vat_total

    assert provenance(total="121") == (("vat",), 1)
    assert provenance(vat_total="21") == provenance(vat_21="20") == (("total",), None)
    assert provenance(vat_21="21") == (("vat", "total"), 1)


@pytest.mark.parametrize(
    ("fields", "left"),
    [
        ({"issuer_name": "Otro"}, ["amounts", "issue_date"]),
        ({"issue_date": "1/8/26"}, ["amounts"]),
        ({"vat_total": "21"}, ["issue_date"]),
        ({"base_10": "1"}, ["issue_date"]),
    ],
)
def test_a_typed_value_settles_only_its_own_doubt(fields, left):
    doubtful = reading(doubts=(failed("amounts", "x"), failed("issue_date", "x")))
    assert [doubt.id for doubt in typed(doubtful, **fields).doubts] == left


def test_the_checks_run_again_but_a_qr_code_that_disagreed_still_does():
    wrong, code = reading(total=1), failed("qr_code", "x")
    wrong = replace(wrong, checks=(*wrong.checks, code, passed("qr_code", "y")))
    assert typed(wrong, total="121").checks == (code, *reading().checks)
    assert typed(reading(number=None), type="simplified_invoice").status == "ok"


def test_typing_into_an_unreadable_file_or_a_customs_document_makes_an_invoice():
    found = typed(Reading(problem=refusal("needs_ocr")), total="1")
    assert (found.type, found.origin, found.status) == ("invoice", "typed", "needs_review")
    assert typed(Reading(problem=refusal("needs_ocr")), type="quote").type == "quote"
    assert typed(reading("other", legends=("customs",)), total="1").type == "invoice"
    assert typed(reading("quote"), total="-1").type == "quote"


@pytest.mark.parametrize(
    ("was", "fields", "kind", "in_doubt"),
    [
        ("invoice", {"total": "-0,01"}, "credit_note", False),
        ("invoice", {"total": "0"}, "invoice", False),
        ("invoice", {"total": "-1", "type": "invoice"}, "invoice", False),
        ("invoice", {"type": "credit_note", "total": "0,01"}, "credit_note", True),
        ("invoice", {"type": "credit_note", "total": "0"}, "credit_note", False),
        ("invoice", {"type": "credit_note", "corrects_method": "difference"}, "credit_note", False),
        ("credit_note", {"type": "credit_note"}, "credit_note", False),
    ],
)
def test_the_sign_and_the_type(was, fields, kind, in_doubt):
    other = failed("parties", "x")
    found = typed(reading(was, doubts=(other,)), **fields)
    assert found.type == kind
    assert found.doubts == (other, *[failed("sign", "sign_unclear")] * in_doubt)


def test_the_original_is_typed_a_field_at_a_time():
    first = typed(reading(), original_base="50")
    assert first.invoice == replace(INVOICE, corrects=Corrects(None, "difference", 5000))
    second = typed(first, corrects_number="F-0", corrects_method="substitution", original_vat="1")
    assert second.invoice.corrects == Corrects("F-0", "substitution", 5000, 100)


def test_untaxed_lines_of_two_natures_stay_apart_until_their_base_is_typed():
    goods, services = (VatLine(0, 5000, 0, legend=x) for x in ("eu_goods", "reverse_charge"))
    found = reading(vat=(VatLine(2100, 10000, 2100), goods, services))
    assert corrected(found, {"vat_21": 2101}).invoice.vat[1:] == (goods, services)
    assert corrected(found, {"base_0": 7000}).invoice.vat[1:] == (VatLine(0, 7000, 0),)
