"""Changes of scheme, corrections and durable goods, where a plausible figure would be wrong."""

import pytest

from examples.paper import Item, Party
from facturas.domain.errors import FacturasError
from tests.inbox.years import DAYS, ID, boxes, exempt_sale, held, purchase, said, sales
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, sale

FRENCH = Party("Maison Exemple SARL", "FR96552100554")
LAWYER = Party("Luis Ficticio", "99900006N")


def credit_note(day, body, issuer=SUPPLIER, of="C-1"):
    head = f"FACTURA RECTIFICATIVA / Número: R-1 / Fecha: {day} / Rectifica la factura: {of}"
    parties = f"{issuer.name} / NIF: {issuer.tax_id} /  / Cliente / {CLIENT.name} / NIF: {ID}"
    return f"{head} /  / {parties} /  / {body}".replace(" / ", "\n").encode()


def test_a_credit_note_gives_back_only_what_its_original_deducted(office):
    note = credit_note("15/01/2026", "Base -1.000,00 / IVA 21% -210,00 / Total -1.210,00")
    files = {"r.txt": note, **purchase("c-1", 1000, "2025-11-03"), **sales()}
    inbox = office.add(files | purchase("c-2", 1000, DAYS[0]))
    inbox.set_profile(ID, 2025, prorrata=40, final_prorrata=50)
    inbox.set_profile(ID, 2026, prorrata=80, final_prorrata=100)
    assert boxes(inbox.tax_return(303, ID, "2026-Q1"), "29", "41") == [168, -105]
    assert inbox.tax_return(303, ID, "2026-Q4").boxes["44"] == 42  # 20 % of 210


@pytest.mark.parametrize("schemes", [("surcharge", "general"), ("exempt", "general")])
def test_receiving_an_invoice_later_gives_no_right_to_deduct(office, schemes):
    inbox = office.add(purchase("c-1", 2000, "2025-12-20"))
    for year, scheme in zip((2025, 2026), schemes, strict=True):
        inbox.set_profile(ID, year, scheme=scheme)
    inbox.record_decision("c-1.pdf", received="2026-01-10")
    assert inbox.tax_return(303, ID, "2026-Q1").boxes["45"] == 0


def test_the_309_asks_before_it_charges_recargo_on_a_machine(office):
    notes = ["Entrega intracomunitaria de bienes exenta art. 138 Directiva 2006/112/CE"]
    machine = bill(issuer=FRENCH, items=[Item("Máquina de envasado", 800_000, 0)], notes=notes)
    inbox = office.add({"m.pdf": machine})
    inbox.set_profile(ID, 2026, scheme="surcharge")
    assert "bears no recargo" in held(inbox.tax_return(309, ID, "2026-Q3"))["scheme"]
    for answer, owed in ((True, 1680), (False, 2096)):
        inbox.record_decision("m.pdf", capital_good=answer)
        draft = inbox.tax_return(309, ID, "2026-Q3")
        assert (draft.ready, draft.boxes["22"]) == (True, owed)


def test_the_sale_of_a_van_is_asked_about_before_it_moves_the_prorrata(office):
    van = sale("V-9", day="2026-12-01", items=[Item("Venta de furgoneta usada", 900_000, 21)])
    inbox = office.add({"van.pdf": van, **sales(), **exempt_sale("e-1", 40_000, DAYS[0])})
    inbox.add_client(ID, CLIENT.name, [])
    inbox.set_profile(ID, 2026, prorrata=50)
    assert "the year gives 50 %" in held(inbox.tax_return(303, ID, "2026-Q4"))["scheme"]
    inbox.record_decision("van.pdf", capital_good=True)
    blocker = held(inbox.tax_return(303, ID, "2026-Q4"))["scheme"]
    assert f"profile {ID} --year 2026 --final-prorrata 50" in blocker


def test_a_car_is_not_deducted_in_full_without_a_word(office):
    inbox = office.add({"c.pdf": bill(items=[Item("Vehículo turismo", 2_000_000, 21)])})
    assert "--deductible 50" in held(office.vat())["scheme"]
    inbox.record_decision("c.pdf", capital_good=True)
    assert "--deductible 50" in said(inbox.tax_return(303, ID, "2026-Q3"))["capital_in_full"]
    inbox.record_decision("c.pdf", deductible=50)
    draft = inbox.tax_return(303, ID, "2026-Q3")
    assert (draft.boxes["31"], "capital_in_full" in said(draft)) == (2100, False)


def test_a_negative_111_says_what_to_do(office):
    body = "Base -400,00 / IVA 21% -84,00 / IRPF 15% 60,00 / Total -424,00"
    inbox = office.add({"r.txt": credit_note("01/05/2026", body, LAWYER)})
    assert "box 08 at -400.00" in held(inbox.tax_return(111, ID, "2026-Q2"))["data"]
    with pytest.raises(FacturasError, match="Ask AEAT to correct"):
        inbox.export_return("a.111", 111, ID, "2026-Q2")


@pytest.mark.parametrize(
    ("cents", "day", "ready"),
    [
        (5_000_000, "2026-02-28", [True, True]),
        (5_000_001, "2026-02-28", [False, False]),
        (5_000_001, "2026-03-01", [True, False]),
    ],
)
def test_a_quarters_349_is_not_ready_once_it_is_due_by_the_month(office, cents, day, ready):
    abroad = {"recipient": FRENCH, "rate": 0, "notes": ["Reverse charge"]}
    inbox = office.add(
        {
            "a.pdf": sale("V-1", cents, day=day, **abroad),
            "b.pdf": sale("V-2", day=DAYS[1], **abroad),
        }
    )
    assert [inbox.tax_return(349, ID, q).ready for q in ("2026-Q1", "2026-Q2")] == ready
    assert inbox.tax_return(349, ID, month="2026-05").ready


def test_a_taxpayer_that_is_no_client_can_say_that_it_sold_a_capital_good(office):
    inbox = office.add({"van.pdf": sale(cents=900_000)})
    inbox.record_decision("van.pdf", capital_good=True, own_tax_id=ID)
    sold = inbox.totals(ID, direction="issued", quarter="2026-Q3")
    bought = inbox.totals(OTHER.tax_id, quarter="2026-Q3")
    assert ["Capital goods" in " ".join(each.notices) for each in (sold, bought)] == [True, False]
