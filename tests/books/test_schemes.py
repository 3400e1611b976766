"""What documents show that the general scheme does not cover."""

import pytest

from facturas.books import schemes
from facturas.books.settle import settle
from facturas.books.totals import totals_of
from facturas.domain.invoice import VatLine
from facturas.inbox.wording import catalogue
from tests.books.records import BUYER, IRISH, SELLER, TAXED, UNTAXED, posted, reading

NO_IVA = {"vat": (UNTAXED,)}
SURCHARGED = {"vat": (VatLine(2100, 10000, 2100, 520, 520),)}
CONSUMER = {"recipient_tax_id": None, "recipient_country": "NL"}


def booked(side, legends="", choices=None, **fields):
    found = reading(legends=tuple(legends.split()), **fields)
    return posted(found, SELLER if side == "issued" else BUYER, **choices or {})[side]


def sold(*arguments, **fields):
    return booked("issued", *arguments, **fields)


def bought(*arguments, **fields):
    return booked("received", *arguments, **fields)


def shown(*entries):
    apart = [e._replace(key=f"#{n}", number=None) for n, e in enumerate(entries)]
    return {kind: len(found) for kind, found in schemes.shown_by(settle(apart)).items()}


def test_an_ordinary_quarter_shows_none():
    assert not shown(
        *(sold(), bought(), sold(**SURCHARGED), bought(**NO_IVA)),
        *(sold("export", **NO_IVA), sold("not_subject", **NO_IVA)),
        sold(recipient_tax_id=IRISH, **NO_IVA),
        bought("simplified_scheme retailer_scheme ticketbai group_scheme"),  # the supplier's affair
        bought("margin_scheme", {"accept": True}, **NO_IVA),
    )


@pytest.mark.parametrize(
    ("entry", "kind"),
    [
        (bought(**SURCHARGED), "surcharge_paid"),
        (bought("", {"deductible": 0}, **SURCHARGED), "surcharge_paid"),
        (sold("one_stop_shop", **CONSUMER), "oss"),
        (sold(tax_system="foreign"), "oss"),
        (sold("margin_scheme", **NO_IVA), "margin_scheme"),
        (sold("margin_scheme travel_scheme", {"accept": True}, **NO_IVA), "margin_scheme"),
        (sold("margin_scheme", vat=(TAXED, UNTAXED)), "margin_scheme"),
        (sold("simplified_scheme"), "simplified_scheme"),
        (sold("retailer_scheme"), "retailer_scheme"),
        (sold("group_scheme"), "group_scheme"),
        (sold("investment_gold"), "investment_gold"),
        (sold("triangular eu_goods", recipient_tax_id=IRISH, **NO_IVA), "triangular"),
        (sold("ticketbai"), "foral"),
        (sold("farm_scheme"), "farm_scheme"),
        (sold(tax_system="IGIC", vat=(VatLine(700, 10000, 700),)), "other_tax"),
        (bought("customs deferred_import"), "deferred_import"),
    ],
)
def test_each_scheme_that_a_document_shows(entry, kind):
    assert shown(entry, sold(), bought()) == {kind: 1}


def test_every_kind_has_its_words():
    assert catalogue()["scheme"].keys() == schemes.KINDS
    assert catalogue()["assumption"].keys() >= schemes.NOTES


def test_recargo_that_was_decided_to_be_deductible_is_settled():
    assert not shown(bought("", {"deductible": 10000}, **SURCHARGED))


def test_a_margin_that_was_typed_in_is_settled():
    typed = {"fields": {"base_21": 10000, "vat_21": 2100}}
    assert not shown(sold("margin_scheme", typed, vat=(TAXED, UNTAXED)), bought())


def test_exempt_sales_matter_only_beside_deductions():
    exempt = sold("exempt", **NO_IVA)
    assert shown(exempt, sold(), bought()) == shown(exempt, bought()) == {"exempt_sales": 1}
    assert not shown(exempt, sold())
    assert not shown(exempt, bought("", {"deductible": 0}), bought(**NO_IVA))


@pytest.mark.parametrize(
    ("legends", "base", "choices", "likely"),
    [
        ("asset", 300506, {}, True),
        ("asset", 300505, {}, False),
        ("", 900000, {}, False),
        ("asset rent", 900000, {}, False),
        ("asset", 900000, {"nature": "services"}, False),
        ("asset", 900000, {"deductible": 0}, False),
    ],
)
def test_a_likely_capital_good(legends, base, choices, likely):
    entry = bought(legends, choices, vat=(VatLine(2100, base, round(base * 0.21)),))
    assert shown(entry) == ({"capital_good": 1} if likely else {})


@pytest.mark.parametrize(
    ("fields", "choices", "vat"),
    [
        (CONSUMER, {}, 0),
        (CONSUMER | {"tax_system": "foreign"}, {}, 0),
        ({"recipient_tax_id": None}, {}, 0),
        ({"recipient_country": "FR"}, {}, 0),
        ({"recipient_tax_id": None}, {"fields": {"tax_system": "IVA"}}, 2100),
        ({"recipient_tax_id": None, "recipient_country": "ES"}, {}, 2100),
        ({}, {}, 2100),
    ],
)
def test_the_one_stop_shop_is_spanish_iva_only_for_a_buyer_in_spain(fields, choices, vat):
    assert totals_of(settle([sold("one_stop_shop", choices, **fields)]).counted).net == vat


def test_iva_charged_through_the_one_stop_shop_is_not_deducted_unless_accepted():
    assert bought("one_stop_shop", issuer_tax_id=IRISH).code == "oss_purchase"
    assert bought("one_stop_shop", {"accept": True}, issuer_tax_id=IRISH).code == ""
    assert bought(issuer_tax_id="EU372000041").code == "oss_purchase"
    assert bought("one_stop_shop").code == ""


@pytest.mark.parametrize(
    ("legends", "supplier", "code"),
    [("goods", None, "import_goods"), ("services", None, "currency"), ("goods", IRISH, "currency")],
)
def test_an_invoice_in_dollars_waits_only_if_it_would_count(legends, supplier, code):
    foreign = {"currency": "USD", "tax_system": "foreign", "issuer_tax_id": supplier}
    assert bought(f"{legends} outside_eu", **foreign, **NO_IVA).code == code


@pytest.mark.parametrize(
    ("entry", "kinds"),
    [
        (bought(**SURCHARGED), "surcharge_paid"),
        (sold("exempt ticketbai", **NO_IVA), "exempt_sales foral"),
        (sold("simplified_scheme")._replace(code="excluded"), None),
        (sold("margin_scheme", **NO_IVA), None),
        (sold(), None),
    ],
)
def test_the_schemes_that_outlast_their_document(entry, kinds):
    assert schemes.lasting_in(entry) == kinds
