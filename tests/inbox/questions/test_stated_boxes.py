"""From what a document states to its box, through the index."""

from tests.einvoices import EInvoice, Row, Who
from tests.papers import CLIENT, SUPPLIER
from tests.reader.test_statements import AGENT, CUSTOMS, DUTCH, IMPORTER, TAXED, UNTAXED, sale_page

OURS, FRENCH = Who(f"ES{CLIENT.tax_id}", "ES", "28013"), Who("FR11999999998", "FR")


def boxes(inbox, quarter="2026-Q3"):
    return {k: v for k, v in inbox.tax_return(303, CLIENT.tax_id, quarter).boxes.items() if v}


def test_a_sale_with_another_states_tax_is_in_no_box_and_is_listed(office):
    inbox = office.add({"a.txt": sale_page(DUTCH, TAXED.replace("IVA", "IVA NL"))})
    assert (boxes(inbox), office.codes()) == ({}, {"a.txt": "oss"})


def test_services_sold_outside_the_iva_area_are_in_box_120(office):
    body = f"Consultoría      1.000,00 / {UNTAXED} / "
    canaries = sale_page("Dos, S.L. / NIF B12345674 / 38002 Tenerife", body + "No sujeta a IVA")
    american = sale_page("Acme Inc. / Austin, TX 78701", body + "Inversión del sujeto pasivo")
    inbox = office.add({"a.txt": canaries, "b.txt": american.replace(b"V-1", b"V-2")})
    assert boxes(inbox) == {"120": 2000}


def test_a_customs_document_waits_in_its_importers_books(office):
    office.add({"dua.txt": (CUSTOMS + IMPORTER + AGENT).encode()})
    assert (office.codes(), office.codes(tax_id=SUPPLIER.tax_id)) == ({"dua.txt": "customs"}, {})


def test_goods_and_services_on_one_einvoice_have_a_key_each(office):
    sale = EInvoice((Row("K", 700, 0), Row("AE", 300, 0)), seller=OURS, buyer=FRENCH)
    rows = office.add({"a.xml": sale.cii()}).tax_return(349, CLIENT.tax_id, "2026-Q4").rows
    assert {row.key: row.amount for row in rows} == {"E": 700, "S": 300}


def test_an_einvoice_under_the_cash_basis_waits_for_its_payment(office):
    office.add({"a.xml": EInvoice(on_payment=True).ubl()})
    assert office.codes("2026-Q4") == {"a.xml": "cash_basis"}
