"""Retailers under recargo and exempt clients, from invoices to boxes."""

import openpyxl
import pytest

from examples.paper import Item, Party
from facturas.domain.errors import FacturasError
from tests.papers import CLIENT, bill, sale

ID, Q3 = CLIENT.tax_id, "2026-Q3"
FRENCH = Party("Imaginaire SARL", "FR96552100554", ("1 rue Fictive", "75001 Paris"))
STOCK = bill("FR-1", 100000, issuer=FRENCH, rate=0, notes=["Entrega intracomunitaria de bienes"])
SHOP = {
    "luz.pdf": bill(),
    "género.pdf": bill("S-1", items=[Item("Pan", 20000, 21, 5.2)]),
    "venta.pdf": sale(cents=50000),
}


def under(scheme, office, files):
    inbox = office.add(files)
    inbox.add_client(ID, "Tienda", [office.folder], "A036533")
    inbox.set_profile(ID, 2026, scheme=scheme)
    return inbox


def row(inbox, quarter=Q3):
    return inbox.clients_overview(quarter).clients[0]


def test_a_retailer_deducts_nothing_anywhere_and_owes_nothing(office):
    inbox = under("surcharge", office, SHOP)
    inbox.record_decision("luz.pdf", deductible=100)
    summary = office.vat()
    assert (summary.soportado.documents, summary.soportado.vat_amount) == (2, 0)
    assert (summary.net_vat, summary.ready, office.codes()) == (
        0,
        True,
        {"venta.pdf": "retailer_sale"},
    )
    assert "under_surcharge" in [each.code for each in summary.assumptions]
    assert (row(inbox).net_vat, row(inbox).ready, row(inbox).forms) == (0, True, [])
    inbox.export_ledger(path := office.place / "libros.xlsx", ID, Q3, anywhere=True)
    head, *rows = openpyxl.load_workbook(path)["RECIBIDAS"].values
    assert [each[head.index("Cuota Deducible")] for each in rows[2:]] == [0, 0]
    office.assert_as_if_rebuilt()


@pytest.mark.parametrize("scheme", ["surcharge", "exempt"])
def test_neither_gets_a_303_or_a_390_whatever_is_dismissed(office, scheme):
    inbox = under(scheme, office, {"luz.pdf": bill()})
    for draft in (inbox.tax_return(303, ID, Q3), inbox.tax_return(390, ID, year=2026)):
        assert (draft.boxes, draft.ready) == ({}, False)
        assert [f"files no {draft.form}" in each.detail for each in draft.blockers] == [True]
    with pytest.raises(FacturasError):
        inbox.dismiss_blocker("scheme", ID, Q3)
    assert (office.vat().ready, office.vat().soportado.vat_amount) == (True, 0)
    inbox.close_quarter(ID, Q3)
    assert inbox.list_filed(303, ID).returns == []


def test_stock_of_1000_from_france_pays_262(office):
    inbox = under("surcharge", office, {**SHOP, "francia.pdf": STOCK})
    draft = inbox.tax_return(309, ID, Q3)
    assert draft.boxes == {"07": 1000, "09": 210, "16": 1000, "18": 52, "22": 262, "24": 262}
    assert (draft.ready, len(draft.documents)) == (True, 1)
    assert office.vat().net_vat == row(inbox).net_vat == 262
    assert [(f.form, f.due) for f in row(inbox).forms] == [
        ("309", "2026-10-20"),
        ("349", "2026-10-20"),
    ]
    assert [(r.id, r.amount) for r in inbox.tax_return(349, ID, Q3).rows] == [
        (f"A:{FRENCH.tax_id}", 1000)
    ]
    for setting in ({"capital_good": True}, {"nature": "services"}):  # neither bears recargo
        number = inbox.record_decision("francia.pdf", **setting).decision.number
        assert inbox.tax_return(309, ID, Q3).boxes["24"] == 210
        inbox.undo(number)


def test_an_exempt_client_pays_no_recargo_and_a_general_one_no_309(office):
    inbox = under("exempt", office, {"francia.pdf": STOCK})
    draft = inbox.tax_return(309, ID, Q3)
    assert (draft.boxes["24"], "309_threshold" in [a.code for a in draft.assumptions]) == (
        210,
        True,
    )
    inbox.set_profile(ID, 2026, scheme="general")
    draft = inbox.tax_return(309, ID, Q3)
    assert (draft.boxes, draft.ready, office.vat().net_vat) == ({}, False, 0)


def test_the_scheme_holds_from_its_year_and_leaves_a_closed_quarter_alone(office):
    inbox = office.add({"a.pdf": bill(day="2025-12-31"), "b.pdf": bill("F-2", day="2026-01-01")})
    office.add({"c.pdf": bill("F-3")}).close_quarter(ID, Q3)
    recorded = inbox.set_profile(ID, 2026, scheme="surcharge")

    def deducted():
        return [office.vat(q).soportado.vat_amount for q in ("2025-Q4", "2026-Q1", Q3)]

    assert deducted() == [21, 0, 21]
    assert [(q.quarter, q.effect, q.closed) for q in recorded.quarters] == [
        *(("2026-Q1", 21, False), (Q3, 21, True))
    ]
    inbox.undo(recorded.decision.number)
    assert deducted() == [21, 21, 21]


@pytest.mark.parametrize(
    ("scheme", "paper", "mends"),
    [
        ("exempt", sale(), "--scheme general --prorrata P"),
        ("surcharge", sale(irpf=19), "--scheme other"),
    ],
)
def test_a_sale_that_the_scheme_cannot_hold_is_never_ready(office, scheme, paper, mends):
    inbox = under(scheme, office, {"venta.pdf": paper})
    assert f"facturas profile {ID} --year 2026 {mends}" in office.vat().blockers[0].detail
    with pytest.raises(FacturasError, match="cannot be dismissed"):
        inbox.dismiss_blocker("scheme", ID, Q3)


def test_a_doubtful_domestic_purchase_holds_back_the_summary_but_not_the_309(office):
    cash = bill(notes=["Régimen especial del criterio de caja"])
    inbox = under("surcharge", office, {"francia.pdf": STOCK, "caja.pdf": cash})
    assert (office.vat().ready, inbox.tax_return(309, ID, Q3).ready) == (False, True)
    inbox.dismiss_blocker("waiting", ID, Q3)
    assert office.vat().ready
    office.add({"dólares.pdf": bill("FR-2", issuer=FRENCH, rate=0, total=1)})
    assert not inbox.tax_return(309, ID, Q3).ready
