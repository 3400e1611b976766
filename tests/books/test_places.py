"""Sales and purchases with no IVA: where the other party is, and what each line is."""

from datetime import date

import pytest

from facturas.books.returns import Filing
from facturas.books.returns.forms import FORMS
from facturas.domain.invoice import Corrects, VatLine
from facturas.domain.periods import Quarter
from tests.books.records import BRITISH, BUYER, IRISH, SELLER, TAXED, UNTAXED, posted, reading

ULSTER, GREEK = "XI980780684", "GR094259216"


def booked(side, legends="", choices=None, **fields):
    found = reading(**{"legends": tuple(legends.split()), "vat": (UNTAXED,)} | fields)
    return posted(found, SELLER if side == "issued" else BUYER, **choices or {})[side]


def draft(form, *entries):
    return FORMS[form].draft(Filing(list(entries), Quarter(2026, 3).period))


def share(form, entry):
    assert not entry.code
    return {k: v for _, each in draft(form, entry).shares for k, v in each.items()}


@pytest.mark.parametrize(
    ("legends", "buyer", "country", "box"),
    [
        ("", BUYER, "IC", "120"),
        ("not_subject", BUYER, "IC", "120"),
        ("reverse_charge", BUYER, "IC", "120"),
        ("exempt", BUYER, "EA", "120"),
        ("goods", BUYER, "IC", "60"),
        ("export", BUYER, "EA", "60"),
        ("not_subject", None, "US", "120"),
        ("", None, "ZZ", "120"),
        ("goods", None, "US", "60"),
        ("located_abroad not_subject", BUYER, None, "120"),
        ("reverse_charge", BUYER, "ES", "122"),
        ("reverse_charge", BUYER, "DE", "122"),  # a foreign firm under its Spanish id
        ("", GREEK, None, "59"),
        ("goods", ULSTER, "GB", "59"),
        ("", ULSTER, None, "120"),
        ("", IRISH, "US", "59"),
        ("exempt rent", None, "US", None),
        ("exempt", None, "FR", None),
        ("exempt", BUYER, "ES", None),
    ],
)
def test_the_box_of_a_sale(legends, buyer, country, box):
    entry = booked("issued", legends, recipient_tax_id=buyer, recipient_country=country)
    assert share("303", entry) == ({box: 10000} if box else {})
    assert [e.code for e in draft("303", entry).left_out] == ([] if box else ["no_box"])


def test_a_sale_within_the_canaries_fills_no_box():
    assert not share("303", booked("issued", "exempt", issuer_country="IC", recipient_country="IC"))


def test_an_untaxed_sale_to_the_eu_waits_for_the_buyers_vat_number():
    entry = booked("issued", "reverse_charge", recipient_tax_id=None, recipient_country="DE")
    assert entry.code == "recipient_unknown"


def test_what_was_assumed_is_noted():
    abroad = {"recipient_tax_id": None, "recipient_country": "US"}
    assert booked("issued", "services not_subject", **abroad).notes == ""
    assert booked("issued", "exempt", **abroad).notes == "services_assumed buyer_abroad"


OUTSIDE = {"12": 10000, "13": 2100, "28": 10000, "29": 2100}
INSIDE = {"10": 10000, "11": 2100, "36": 10000, "37": 2100}


@pytest.mark.parametrize(
    ("legends", "fields", "boxes", "rows"),
    [
        ("", {"issuer_tax_id": GREEK}, INSIDE, {"I:EL094259216": 10000}),
        ("goods", {"issuer_tax_id": ULSTER}, INSIDE, {f"A:{ULSTER}": 10000}),
        ("", {"issuer_tax_id": ULSTER}, OUTSIDE, {}),
        ("not_subject", {"issuer_country": "IC", "recipient_country": "ES"}, OUTSIDE, {}),
        ("not_subject", {"issuer_country": "IC", "recipient_country": "IC"}, {}, {}),
        ("exempt", {"issuer_country": "IC", "recipient_country": "ES"}, {}, {}),
    ],
)
def test_the_boxes_of_a_purchase(legends, fields, boxes, rows):
    entry = booked("received", legends, **fields)
    assert (share("303", entry), share("349", entry)) == (boxes, rows)


GOODS, SERVICES = (
    VatLine(0, 70000, 0, legend="eu_goods"),
    VatLine(0, 30000, 0, legend="reverse_charge"),
)
BOTH = "eu_goods reverse_charge goods"


def test_goods_and_services_on_one_invoice_get_a_key_each():
    sale = booked("issued", BOTH, recipient_tax_id=IRISH, vat=(TAXED, GOODS, SERVICES))
    assert share("349", sale) == {f"E:{IRISH}": 70000, f"S:{IRISH}": 30000}
    assert (share("303", sale), sale.notes) == ({"07": 10000, "09": 2100, "59": 100000}, "")
    purchase = booked("received", BOTH, issuer_tax_id=IRISH, vat=(GOODS, SERVICES))
    assert share("349", purchase) == {f"A:{IRISH}": 70000, f"I:{IRISH}": 30000}
    assert share("303", purchase) == {"10": 100000, "11": 21000, "36": 100000, "37": 21000}


def test_a_decided_nature_holds_for_every_line():
    sale = booked(
        "issued", BOTH, {"nature": "goods"}, recipient_tax_id=IRISH, vat=(GOODS, SERVICES)
    )
    assert share("349", sale) == {f"E:{IRISH}": 100000}


def test_an_exempt_line_beside_reverse_charge_stays_untaxed():
    lines = VatLine(0, 5000, 0, legend="exempt"), SERVICES
    assert share("303", booked("issued", "exempt reverse_charge", vat=lines)) == {"122": 30000}
    assert booked("received", "exempt reverse_charge", vat=lines).vat == 6300


def test_a_substitution_of_several_natures_takes_off_its_original():
    corrects = Corrects("F-0", "substitution", 120000, 0)
    fields = {"type": "credit_note", "corrects": corrects, "vat": (GOODS, SERVICES)}
    purchase = booked("received", BOTH, issuer_tax_id=IRISH, **fields)
    assert (purchase.base, purchase.vat) == (-20000, -4200)


@pytest.mark.parametrize(
    ("supplier", "rate", "choices", "form"),
    [
        (SELLER, 1900, {}, "115"),
        (SELLER, 760, {}, "115"),
        (SELLER, 1900, {"nature": "services"}, "111"),
        (SELLER, 1500, {}, "111"),
        ("12345678Z", 1900, {}, "111"),
    ],
)
def test_a_company_withheld_at_the_rate_of_rents_is_a_landlord(supplier, rate, choices, form):
    fields = {"issuer_tax_id": supplier, "vat": (TAXED,), "irpf_rate": rate, "irpf": rate}
    entry = booked("received", "", choices, **fields)
    assert [name for name in ("111", "115") if share(name, entry)] == [form]
    assert ("rent_assumed" in entry.notes) == (form == "115")


def test_modelo_347_lists_all_that_it_leaves_out():
    large = VatLine(2100, 400000, 84000)
    codes = {
        "under_threshold": booked("issued", vat=(TAXED,)),
        "in_349": booked("issued", recipient_tax_id=IRISH),
        "goods_abroad": booked("issued", "export", recipient_tax_id=BRITISH),
        "party_abroad": booked("issued", recipient_tax_id=None, recipient_country="US"),
        "no_party": booked("issued", recipient_tax_id=None, vat=(TAXED,)),
        "recipient_unknown": booked("issued", recipient_tax_id=None, vat=(large,)),
    }
    found = draft("347", *codes.values())
    assert not found.rows
    assert {e.code: e._replace(code="") for e in found.left_out} == codes


def test_modelo_349_lists_the_trade_abroad_that_it_leaves_out():
    found = draft("349", booked("issued", recipient_tax_id=BRITISH), booked("issued", vat=(TAXED,)))
    assert [(e.counterparty, e.code) for e in found.left_out] == [(BRITISH, "not_intra_eu")]


@pytest.mark.parametrize(("base", "monthly"), [(5_000_000, False), (5_000_001, True)])
def test_modelo_349_says_when_it_may_be_monthly(base, monthly):
    sale = booked("issued", "eu_goods", recipient_tax_id=IRISH, vat=(VatLine(0, base, 0),))
    spring = booked("issued", "eu_goods", recipient_tax_id=IRISH, issue_date=date(2026, 6, 30))
    assert ("monthly_349" in draft("349", sale, spring).assumptions) == monthly
