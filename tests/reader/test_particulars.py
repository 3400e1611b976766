"""Provinces, cadastral references, subkeys and payslips, where the page prints them."""

from datetime import date

import pytest

from examples.paper import Party, pdf
from facturas.domain.invoice import Payslip
from tests.einvoices import EInvoice, Who
from tests.layouts import Generated
from tests.papers import bill, read, text
from tests.payslips import payslip

SHOP, FLAT = "9872023VH5797S0001WX", "13077A018000390000MS"
RENT = "Alquiler del local / {} / Base 100,00 / IVA 21% 21,00 / IRPF 19% -19,00 / Total 102,00"


def test_each_party_has_the_province_of_its_own_address():
    seller = Party("Uno, S.L.", "B12345674", ("Calle de Toledo, 4", "08001 Barcelona"))
    buyer = Party("Dos, S.L.", "B87654323", ("Calle Real, 1", "28100 Alcobendas"))
    invoice = read(bill(issuer=seller, recipient=buyer).pdf()).invoice
    assert (invoice.issuer_province, invoice.recipient_province) == ("08", "28")


@pytest.mark.parametrize("seed", range(12))
def test_the_seller_s_province_is_found_wherever_its_id_is_printed(seed):
    invoice = read(pdf(*Generated(seed).pages)).invoice
    assert (invoice.issuer_province, invoice.recipient_province) == ("28", "08")


@pytest.mark.parametrize("syntax", [EInvoice.ubl, EInvoice.cii])
def test_an_e_invoice_gives_its_provinces_and_its_property(syntax):
    parties = {
        "seller": Who("ESB12345674", "ES", "08001"),
        "buyer": Who("ESB87654323", "FR", "35000"),
    }
    invoice = read(syntax(EInvoice(item=f"Alquiler local {SHOP}", **parties)), "a.xml").invoice
    assert (invoice.issuer_province, invoice.recipient_province) == ("08", None)
    assert invoice.premises == (SHOP,)


def test_a_party_with_no_address_in_spain_does_not_take_the_other_s():
    here = Party("Dos, S.L.", "B87654323", ("Calle Real, 1", "28100 Alcobendas"))
    for address in ((), ("1 rue Fictive", "35000 Rennes", "France")):
        other = Party("Uno, S.L.", "B12345674", address)
        assert read(bill(issuer=other, recipient=here).pdf()).invoice.issuer_province is None
        assert read(bill(issuer=here, recipient=other).pdf()).invoice.recipient_province is None


@pytest.mark.parametrize(
    ("printed", "found"),
    [
        (f"Ref. catastral: {SHOP}", (SHOP,)),
        ("Finca 9872023 VH5797S 0001 WX de Madrid", (SHOP,)),
        (f"{SHOP} y {FLAT}", (FLAT, SHOP)),
        ("Ref. catastral: 9872023VH5797S0002WX", ()),
    ],
)
def test_a_cadastral_reference_is_known_by_its_check_letters(printed, found):
    assert read(text(RENT.format(printed))).invoice.premises == found


@pytest.mark.parametrize(
    ("rate", "words", "key"),
    [
        (7, "Retención reducida por inicio de actividad", "G03"),
        (7, "Honorarios", None),
        (15, "Asesoría sobre el inicio de actividad", None),
        (1, "Transportista en estimación objetiva", "H04"),
        (1, "Montaje de módulos de cocina", None),
        (2, "Actividad forestal", "H03"),
        (2, "Actividad forestal y actividad agrícola", None),
    ],
)
def test_a_subkey_is_read_only_where_the_words_and_the_rate_agree(rate, words, key):
    sums = f"Base 100,00 / IVA 21% 21,00 / IRPF {rate}% -{rate},00 / Total {121 - rate},00"
    assert read(text(f"{words} / {sums}")).invoice.payee_key == key


@pytest.mark.parametrize(
    "period",
    ["julio de 2026", "del 1 al 31 de julio de 2026", "01/07/2026 - 31/07/2026", "07/2026"],
)
def test_a_payslip_that_adds_up_is_read(period):
    assert read(payslip(period)).invoice.payslip == Payslip(
        "B87654323", "Y9990011K", "Noa Prueba Rey", date(2026, 7, 1), 160000, 16000, 134000
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"net": "1.340,01"},
        {"more": "Anticipo    200,00", "net": "1.140,00"},
        {"more": "Salario en especie    50,00"},
        {"base": "1.500,00"},
        {"period": "01/01/2026 - 30/06/2026"},
        {"more": "Periodo: agosto de 2026"},
    ],
)
def test_any_other_payslip_gives_its_employee_and_no_figure(changes):
    slip = read(payslip(**changes)).invoice.payslip
    assert (slip.employee, slip.gross, slip.withheld) == ("Y9990011K", 0, 0)


def test_an_employer_who_is_a_person_is_not_taken_for_the_employee():
    slip = read(payslip().replace("CIF B87654323", "NIF 99900003D")).invoice.payslip
    assert (slip.employer, slip.employee) == ("99900003D", "Y9990011K")
