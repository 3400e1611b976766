import pytest

from facturas.books.entry import Line
from facturas.domain.invoice import VatLine
from tests.books.records import BRITISH, BUYER, IRISH, SELLER, TAXED, UNTAXED, line, posted, reading


def treated(side, legends, fields, choices):
    found = reading(legends=tuple(legends.split()), **fields)
    entry = posted(found, BUYER if side == "received" else SELLER, **choices)[side]
    return entry.code, entry.regime, entry.notes


NO_IVA = {"vat": (UNTAXED,)}
IGIC = {"tax_system": "IGIC", "vat": (VatLine(700, 10000, 700),)}
IPSI = {"tax_system": "IPSI", "vat": (VatLine(400, 10000, 400),)}


@pytest.mark.parametrize("side", ["issued", "received"])
@pytest.mark.parametrize(
    ("legends", "fields", "choices", "code", "notes"),
    [
        ("", {}, {}, "", ""),
        ("", {"tax_system": "foreign"}, {}, "foreign_vat", ""),
        ("", {"currency": "USD"}, {}, "currency", ""),
        ("", IGIC, {}, "igic", ""),
        ("", IPSI, {}, "ipsi", ""),
        ("cash_basis", {}, {}, "cash_basis", ""),
        ("cash_basis", {}, {"paid": "2026-09-01"}, "", "cash_paid"),
        ("margin_scheme", NO_IVA, {}, "margin_scheme", ""),
        ("margin_scheme", {}, {}, "", ""),
    ],
)
def test_what_stays_out_on_either_side(side, legends, fields, choices, code, notes):
    assert treated(side, legends, fields, choices) == (code, "domestic", notes)


@pytest.mark.parametrize(
    ("legends", "customer", "choices", "expected"),
    [
        ("", BUYER, {}, ("", "exempt", "no_box")),
        ("", None, {}, ("", "exempt", "no_box")),
        ("margin_scheme", BUYER, {"accept": True}, ("", "exempt", "margin_scheme no_box")),
        ("not_subject", BUYER, {}, ("", "not_subject", "no_box")),
        ("farm_scheme", BUYER, {}, ("farm_scheme", "domestic", "")),
        ("reverse_charge", BUYER, {}, ("", "reverse_charge", "")),
        ("reverse_charge", None, {}, ("", "outside_eu", "")),
        ("", IRISH, {}, ("", "eu_services", "services_assumed")),
        ("goods", IRISH, {}, ("", "eu_goods", "")),
        ("eu_goods", IRISH, {}, ("", "eu_goods", "")),
        ("eu_goods", IRISH, {"nature": "services"}, ("", "eu_services", "")),
        ("", IRISH, {"nature": "goods"}, ("", "eu_goods", "")),
        ("eu_goods", None, {}, ("recipient_unknown", "domestic", "")),
        ("export", IRISH, {}, ("", "export", "")),
        ("export", None, {}, ("", "export", "")),
        ("", BRITISH, {}, ("", "outside_eu", "services_assumed")),
    ],
)
def test_the_regime_of_an_untaxed_sale(legends, customer, choices, expected):
    assert treated("issued", legends, NO_IVA | {"recipient_tax_id": customer}, choices) == expected


SURCHARGED = {"vat": (VatLine(2100, 10000, 2100, 520, 520),)}
ASSUMED = "services_assumed self_assessed"


@pytest.mark.parametrize(
    ("legends", "fields", "choices", "expected"),
    [
        ("", NO_IVA, {}, ("", "domestic", "")),
        ("goods", IGIC, {}, ("igic", "import", "")),
        ("", IPSI, {"nature": "goods"}, ("ipsi", "import", "")),
        ("goods", {"currency": "USD"}, {}, ("currency", "domestic", "")),
        ("", {"derived": ("vat",)}, {"accept": True}, ("vat_not_itemised", "domestic", "")),
        ("", {"derived": ("vat",), "stated_vat_total": 2100}, {}, ("", "domestic", "")),
        ("", SURCHARGED, {}, ("surcharge_regime", "domestic", "")),
        ("", SURCHARGED, {"deductible": 0}, ("", "domestic", "")),
        ("customs", {}, {}, ("", "import", "")),
        ("farm_scheme", {}, {}, ("", "farm", "")),
        ("", {"issuer_tax_id": IRISH}, {}, ("", "domestic", "foreign_id_iva")),
        ("", NO_IVA | {"issuer_tax_id": IRISH}, {}, ("", "eu_services", ASSUMED)),
        ("goods", NO_IVA | {"issuer_tax_id": IRISH}, {}, ("", "eu_goods", "self_assessed")),
        ("", NO_IVA | {"issuer_tax_id": BRITISH}, {}, ("", "outside_eu", ASSUMED)),
        ("goods", NO_IVA | {"issuer_tax_id": BRITISH}, {}, ("import_goods", "import", "")),
        (
            "outside_eu",
            NO_IVA | {"issuer_tax_id": None, "tax_system": "foreign"},
            {},
            ("", "outside_eu", ASSUMED),
        ),
        ("reverse_charge", NO_IVA, {}, ("", "reverse_charge", "self_assessed")),
    ],
)
def test_the_regime_of_a_purchase(legends, fields, choices, expected):
    assert treated("received", legends, fields, choices) == expected


@pytest.mark.parametrize(
    ("fields", "assessed"),
    [
        ({}, Line(2100, 10000, 2100, self_assessed=True)),
        ({"self_assessed_rate": 1000}, Line(1000, 10000, 1000, self_assessed=True)),
        ({"self_assessed_rate": 0}, Line(0, 10000, 0)),
    ],
)
def test_only_the_untaxed_lines_are_self_assessed(fields, assessed):
    found = reading(vat=(TAXED, UNTAXED), legends=("reverse_charge",))
    assert posted(found, fields=fields)["received"].lines == (line(), assessed)
