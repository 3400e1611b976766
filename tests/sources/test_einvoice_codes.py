"""The codes and words of EN 16931, each in both syntaxes."""

from datetime import date

import pytest

from tests.einvoices import EInvoice, Row, Who
from tests.papers import read, said

FRENCH, DUTCH_CONSUMER = Who("FR11999999998", "FR"), Who(country="NL")
EXEMPT = (Row("E", rate=0),)


@pytest.fixture(params=["ubl", "cii"])
def stated(request):
    return lambda **fields: read(getattr(EInvoice(**fields), request.param)(), "a.xml")


@pytest.mark.parametrize("code", ["381", "262", "296", "308", "420", "458", "502", "503", "532"])
def test_every_kind_of_credit_note_subtracts(stated, code):
    reading = stated(code=code)
    assert (reading.status, reading.type, reading.invoice.total) == ("ok", "credit_note", -12100)


@pytest.mark.parametrize("code", ["380", "383", "386", "389", "500", "501"])
def test_other_codes_are_invoices(stated, code):
    reading = stated(code=code)
    assert (reading.status, reading.type, reading.invoice.total) == ("ok", "invoice", 12100)


@pytest.mark.parametrize("code", ["384", "471", "472", "473"])
def test_a_corrected_invoice_is_clear_only_if_it_is_negative(stated, code):
    less, more = stated(code=code, rows=(Row(base=-100),)), stated(code=code)
    assert (less.status, less.invoice.corrects.method) == ("ok", "difference")
    assert (more.type, said(more)) == ("credit_note", ["correction_positive"])


def test_a_negative_credit_note_may_add_or_subtract(stated):
    reading = stated(code="381", rows=(Row(base=-100),))
    assert (said(reading), reading.invoice.total) == (["credit_note_negative"], -12100)


@pytest.mark.parametrize(
    ("fields", "legends"),
    [
        ({"on_payment": True}, {"cash_basis"}),
        ({"note": "Régimen especial del criterio de caja"}, {"cash_basis"}),
        ({"note": "No acogido al régimen especial del criterio de caja"}, set()),
        ({"on_payment": True, "seller": FRENCH, "rows": (Row("AE", rate=0),)}, {"reverse_charge"}),
        ({"rows": (Row("E", rate=0, code="VATEX-EU-F"),)}, {"margin_scheme"}),
        ({"rows": (Row("E", rate=0, code="vatex-eu-d"),)}, {"margin_scheme"}),
        ({"rows": (Row("E", rate=0, code="VATEX-EU-309"),)}, {"margin_scheme", "travel_scheme"}),
        ({"rows": (Row("E", rate=0, code="VATEX-EU-IC"),)}, {"eu_goods"}),
        ({"rows": (Row("E", rate=0, code="VATEX-EU-148-A"),)}, {"export"}),
        ({"rows": (Row("E", rate=0, code="VATEX-EU-132-1I"),)}, {"exempt"}),
        ({"rows": (Row("E", rate=0, reason="Exenta por el art. 21 LIVA"),)}, {"export"}),
        ({"rows": EXEMPT, "note": "Exenta, artículo 25 Ley 37/1992"}, {"exempt", "eu_goods"}),
        ({"rows": EXEMPT, "note": "Según el art. 21 de la LSSI, le informamos"}, {"exempt"}),
        (
            {"rows": (Row("E", rate=0, reason="No sujeta por inversión del sujeto pasivo"),)},
            {"reverse_charge"},
        ),
        ({"rows": EXEMPT, "unit": "KGM"}, {"exempt", "goods"}),
        ({"rows": EXEMPT, "unit": "TNE", "item": "Transporte de mercancías"}, {"exempt"}),
        ({"rows": EXEMPT, "unit": "HUR"}, {"exempt", "services"}),
        ({"item": "Alquiler del local, noviembre"}, {"rent"}),
        ({"item": "Alquiler de andamios"}, set()),
        ({"item": "Furgoneta de reparto"}, {"asset"}),
        ({"item": "Alta en el régimen simplificado"}, set()),
        ({"note": "Las exportaciones están exentas (art. 21)"}, set()),
    ],
)
def test_legends_from_codes_and_words(stated, fields, legends):
    reading = stated(**fields)
    assert (reading.status, set(reading.invoice.legends)) == ("ok", legends)


def test_goods_and_services_on_one_sale_stay_apart(stated):
    rows = (Row("K", 700, 0), Row("AE", 300, 0))
    lines = stated(rows=rows, buyer=FRENCH).invoice.vat
    assert [(v.legend, v.base) for v in lines] == [("eu_goods", 70000), ("reverse_charge", 30000)]


@pytest.mark.parametrize(
    ("buyer", "place"),
    [
        (Who("ESB87654323", "ES", "28013"), "ES"),
        (Who("ESB87654323", "ES", "38002"), "IC"),
        (Who("ESB87654323", "ES", "52001"), "EA"),
        (Who(country="FR", postcode="35000"), "FR"),
        (Who(country="US"), "US"),
        (Who("ESB87654323"), None),
    ],
)
def test_the_buyers_place(stated, buyer, place):
    assert stated(buyer=buyer).invoice.recipient_country == place


def test_the_one_stop_shop_charges_the_buyers_tax(stated):
    note = "Régimen de ventanilla única (OSS)"
    abroad = stated(note=note, buyer=DUTCH_CONSUMER).invoice
    assert (abroad.tax_system, abroad.legends) == ("foreign", ("one_stop_shop",))
    for invoice in (stated(note=note).invoice, stated(buyer=DUTCH_CONSUMER).invoice):
        assert (invoice.tax_system, invoice.legends) == ("IVA", ())


def test_the_tax_point_outranks_the_delivery(stated):
    invoice = stated(tax_point="2026-09-30", delivered="2026-10-02").invoice
    assert invoice.operation_date == date(2026, 9, 30)


@pytest.mark.parametrize(
    ("format", "text", "day", "doubts"),
    [
        ("610", "202609", date(2026, 9, 30), []),
        ("610", "202611", None, []),
        ("616", "202610", date(2026, 3, 8), []),
        ("616", "202640", None, ["operation_date_unread"]),
        ("203", "202609301015", date(2026, 9, 30), []),
        ("610", "202613", None, ["operation_date_unread"]),
        ("102", "ayer", None, ["operation_date_unread"]),
    ],
)
def test_an_optional_date_never_makes_it_unreadable(format, text, day, doubts):
    reading = read(EInvoice(delivered=text, delivered_format=format).cii(), "a.xml")
    assert (reading.invoice.operation_date, said(reading)) == (day, doubts)


@pytest.mark.parametrize(("registry", "tax_id"), [("HRB 123456", None), ("B87654323", "B87654323")])
def test_a_number_in_the_trade_register_is_no_tax_id(stated, registry, tax_id):
    assert stated(buyer=Who(registry=registry)).invoice.recipient_tax_id == tax_id
