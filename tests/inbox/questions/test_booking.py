"""From documents to boxes, for the cases that are easily booked wrong. Figures follow the law."""

from pathlib import Path

import pytest

from examples.paper import Item, Party
from facturas import UsageError
from tests.inbox.worked_quarter import BREZO, worked_quarter
from tests.papers import CLIENT, SUPPLIER, bill, facturae, facturae_invoice, sale

OURS = CLIENT.tax_id
CARRIED = ("64", "66", "69", "72", "110", "78", "87")
CUSTOMS = b"""DOCUMENTO UNICO ADMINISTRATIVO (DUA)
MRN: 26ES00461130123456
Fecha de levante: 15/08/2026
8 Destinatario: Gestoria Demo, S.L. ESB87654323
14 Declarante: Suministros Ficticios, S.L. ESB12345674
Valor en aduana 9.500,00
"""


def boxes(inbox, form=303, quarter="2026-Q3"):
    """Without those that only carry the result down the form."""
    found = inbox.tax_return(form, OURS, quarter).boxes
    return {k: v for k, v in found.items() if v and k not in CARRIED}


def e_invoice(series, number):
    xml = facturae(facturae_invoice(number, "100.00", "21.00", "121.00", day="2026-08-15"))
    return xml.replace(b"F26-", series.encode())


def islander(town):
    return Party("Isla Ficticia, S.L.", "B99900029", ("Calle Mayor, 1", town))


def scheme(answer):
    return next((b.detail for b in answer.blockers if b.code == "scheme"), "")


@pytest.mark.parametrize(
    ("series", "number", "printed"), [("01", "2026/155", "2026/155"), ("A", "412", "A/0412")]
)
def test_an_e_invoice_and_its_pdf_are_deducted_once(office, series, number, printed):
    office.add({"a.xml": e_invoice(series, number), "a.pdf": bill(printed)})
    assert (office.vat().net_vat, office.codes()) == (-21, {"a.pdf": "duplicate"})


def test_they_are_one_although_one_was_received_in_another_quarter(office):
    inbox = office.add({"a.xml": e_invoice("A", "412"), "a.pdf": bill("A/0412")})
    inbox.record_decision("a.pdf", received="2026-10-05")
    assert [office.vat(q).net_vat for q in ("2026-Q3", "2026-Q4")] == [0, -21]


@pytest.mark.parametrize(("excluded", "net"), [("a.xml", 0), ("a.pdf", -21)])
def test_excluding_the_copy_that_counts_excludes_the_invoice_and_a_spare_one_does_not(
    office, excluded, net
):
    inbox = office.add({"a.xml": e_invoice("A", "412"), "a.pdf": bill("A/0412")})
    assert office.codes() == {"a.pdf": "duplicate"}
    inbox.record_decision(excluded, exclude=True)
    assert office.vat().net_vat == net


@pytest.mark.parametrize("replaced", [True, False])
def test_a_filed_invoice_is_not_late_under_another_spelling(office, replaced):
    office.add({"a.pdf": bill("C-1")}).close_quarter(OURS, "2026-Q3")
    if replaced:
        (office.folder / "a.pdf").unlink()
    office.add({"b.pdf": bill("C-01")})
    assert [office.vat(q).net_vat for q in ("2026-Q3", "2026-Q4")] == [-21, 0]
    assert office.vat().changes_effect == 0


def test_the_same_amount_under_another_number_is_flagged(office):
    inbox = office.add({"a.pdf": bill("F-1"), "b.pdf": bill("F-2")})
    flags = inbox.review_queue(OURS, "2026-Q3").flags
    assert (office.vat().net_vat, [f.code for f in flags]) == (-42, ["same_amount"])


def test_a_customs_document_is_the_importers_and_needs_only_base_and_iva(office):
    inbox = office.add({"dua.txt": CUSTOMS})
    assert office.codes() == {"dua.txt": "customs"}
    inbox.record_decision("dua.txt", fields={"base_amount": 10000, "vat_total": 2100}, accept=True)
    assert boxes(inbox) == {"32": 10000, "33": 2100, "45": 2100, "46": -2100, "71": -2100}
    agent = office.vat(tax_id=SUPPLIER.tax_id)
    assert (agent.net_vat, agent.excluded) == (0, [])
    inbox.record_decision("dua.txt", fields={"base_amount": 1000, "vat_total": 210})
    assert office.vat().included[0].total == 1210


def test_a_suppliers_share_and_the_clients_multiply(office):
    other = Party("Otro Ficticio, S.L.", "B99900029")
    inbox = office.add({"car.pdf": bill(cents=100000), "b.pdf": bill(issuer=other)})
    inbox.record_decision("car.pdf", deductible=50, applies_to="supplier")
    inbox.record_decision("b.pdf", deductible=46, applies_to="client")
    assert office.vat().soportado.vat_amount == 57.96  # 23 % of 210, and 46 % of 21


def test_a_shop_under_recargo_is_not_ready(office):
    stock = bill("F-2", items=[Item("Género", 50000, 21, 5.2)])
    office.add({"rent.pdf": bill(), "sale.pdf": sale()})
    assert office.vat().ready
    office.add({"stock.pdf": stock})
    assert "recargo" in scheme(office.vat())


def test_a_landlord_with_exempt_and_taxed_rents_is_not_ready(office):
    home = sale("V-2", 90000, rate=0, notes=["Exenta de IVA, art. 20.Uno.23 LIVA"])
    inbox = office.add({"a.pdf": bill(), "shop.pdf": sale(), "home.pdf": home})
    draft = inbox.tax_return(303, OURS, "2026-Q3")
    assert "prorrata" in scheme(draft) and draft.excluded_counts == {"no_box": 1}


def test_a_sale_under_the_one_stop_shop_is_not_spanish_iva(office):
    buyer = Party("Jan Voorbeeld", "", ("Voorbeeldstraat 1", "1012 AB Amsterdam", "Países Bajos"))
    notes = ["Régimen de ventanilla única (OSS)"]
    office.add({"a.pdf": sale(recipient=buyer, tax="IVA NL", notes=notes)})
    assert (office.vat().net_vat, office.codes()) == (0, {"a.pdf": "oss"})
    assert "369" in scheme(office.vat())


@pytest.mark.parametrize(
    ("buyer", "legend"),
    [
        (islander("35001 Las Palmas"), "Operación no sujeta a IVA"),
        (islander("38001 Santa Cruz de Tenerife"), "Inversión del sujeto pasivo"),
        (Party("Imaginary Inc.", "", ("1 Example Street", "Dover, DE 19901", "Estados Unidos")), "No sujeta a IVA"),
    ],
)  # fmt: skip
def test_services_sold_outside_the_iva_area_fill_box_120(office, buyer, legend):
    items = [Item("Servicios de consultoría", 400000, 0)]
    inbox = office.add({"a.pdf": sale(recipient=buyer, items=items, notes=[legend])})
    assert boxes(inbox) == {"120": 4000}


def test_the_buyers_country_can_be_typed(office):
    inbox = office.add({"a.pdf": sale(rate=0, notes=["No sujeta a IVA"])})
    with pytest.raises(UsageError, match="not a country"):
        inbox.record_decision("a.pdf", fields={"recipient_country": "Canarias"})
    inbox.record_decision("a.pdf", fields={"recipient_country": "ic"})
    assert boxes(inbox) == {"120": 100}


def test_a_greek_customer_is_in_modelo_349_and_a_companys_rent_in_115(office):
    greek = Party("Paradeigma AE", "GR094259216", ("Athina",))
    untaxed = sale(recipient=greek, rate=0, notes=["Inversión del sujeto pasivo"])
    inbox = office.add({"a.pdf": untaxed, "b.pdf": bill(irpf=19)})
    assert [row.id for row in inbox.tax_return(349, OURS, "2026-Q3").rows] == ["S:EL094259216"]
    assert (boxes(inbox, 115)["03"], boxes(inbox, 111)) == (19, {})


def test_a_date_of_2062_waits_in_every_period(office):
    inbox = office.add({"read.pdf": bill(day="2062-08-15"), "typed.pdf": bill("F-2")})
    inbox.record_decision("typed.pdf", fields={"issue_date": "15/08/62"})
    assert office.codes() == {"read.pdf": "needs_review", "typed.pdf": "needs_review"}
    assert office.vat("2062-Q3").net_vat == 0
    with pytest.raises(UsageError, match="years ahead"):
        inbox.record_decision("read.pdf", accept=True)


def test_dollars_and_customs_sort_by_the_iva_at_stake(office):
    seller = Party("Imaginary Inc.", "", ("Dover, DE 19901", "United States"))
    files = {
        "a.pdf": bill(total=1),
        "dollars.pdf": bill("9", 500000, issuer=seller, rate=0, currency="ARS"),
        "dua.txt": CUSTOMS + b"B00 IVA 10.000,00 21,00 2.100,00\n",
    }
    inbox = office.add(files)
    for queue in (inbox.review_queue(OURS, "2026-Q3"), inbox.review_queue()):
        found = [(Path(item.path).name, item.vat_at_stake) for item in queue.documents]
        assert found == [("dua.txt", 2100), ("dollars.pdf", 1050), ("a.pdf", 21)]


def test_the_documents_behind_each_box_add_up_to_it(office):
    inbox = office.add(worked_quarter())
    inbox.set_profile(BREZO, 2026, since="2026-Q3")  # so that no credit comes in
    for form, counts in ((303, ""), (111, "07"), (115, "01")):
        for box, amount in inbox.tax_return(form, BREZO, "2026-Q3").boxes.items():
            behind = inbox.tax_return(form, BREZO, "2026-Q3", box=box).documents
            if not amount:
                continue
            assert behind
            assert box == counts or round(sum(d.boxes[box] for d in behind), 2) == amount, box


def test_cash_basis_invoices_are_reported_when_they_accrue_and_count_when_paid(office):
    notes = ["Régimen especial del criterio de caja"]
    files = {"sale.pdf": sale(cents=100000, notes=notes), "purchase.pdf": bill(notes=notes)}
    inbox = office.add(files | {"copy.pdf": files["sale.pdf"]})
    informed = {"62": 1000, "63": 210, "74": 100, "75": 21}
    assert boxes(inbox) == informed
    inbox.record_decision("sale.pdf", paid="2026-10-02")
    inbox.record_decision("purchase.pdf", paid="2026-09-30")
    assert boxes(inbox) == informed | {"28": 100, "29": 21, "45": 21, "46": -21, "71": -21}
    assert boxes(inbox, quarter="2026-Q4") == {
        "07": 1000,
        "09": 210,
        "27": 210,
        "46": 210,
        "71": 189,  # less the credit of the quarter before
    }
    inbox.close_quarter(OURS, "2026-Q3")
    assert boxes(inbox).items() >= informed.items()
