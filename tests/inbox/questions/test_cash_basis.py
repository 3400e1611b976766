"""IVA that counts when it is paid."""

from pathlib import Path

import pytest

from facturas.domain.errors import FacturasError
from tests.inbox.years import ID, QUARTERS, boxes, held, said
from tests.papers import bill, sale

CASH = ["Régimen especial del criterio de caja"]


def test_a_client_on_the_cash_basis_deducts_any_purchase_when_it_pays(office):
    inbox = office.add(
        {
            "v.pdf": sale(cents=1_000_000, day="2026-02-01", notes=CASH),
            "c.pdf": bill(cents=400_000, day="2026-02-02"),
        }
    )
    inbox.record_decision("v.pdf", paid="2026-04-01")
    inbox.set_profile(ID, 2026, cash_basis=True)
    assert "no day of payment: 1" in held(inbox.tax_return(303, ID, "2026-Q1"))["waiting"]
    assert "purchases_unpaid" in said(inbox.tax_return(303, ID, "2026-Q2"))
    yearly = inbox.tax_return(347, ID, year=2026)
    assert yearly.ready
    assert [(row.amount, row.parts["Q1"], row.parts.get("cash_amount")) for row in yearly.rows] == [
        (4840, 0, None),
        (12100, 0, 12100),
    ]
    inbox.record_decision("c.pdf", paid="2026-05-05")
    first = inbox.export_return("a.303", 303, ID, "2026-Q1")
    assert boxes(first, "29", "63", "74", "75", "71") == [None, 2100, 4000, 840, 0]
    # It is on the cash basis, and no supplier of its is.
    assert Path(first.path).read_text(encoding="latin-1")[328:][112:114] == "12"
    assert boxes(inbox.tax_return(303, ID, "2026-Q2"), "09", "29", "71") == [2100, 840, 1260]


def test_an_unpaid_sale_is_followed_to_the_end_of_the_next_year(office):
    inbox = office.add({"v.pdf": sale(cents=1_000_000, day="2025-11-03", notes=CASH)})
    inbox.dismiss_blocker("waiting", ID, quarter="2025-Q4")
    assert inbox.tax_return(303, ID, "2025-Q4").ready
    assert "347" in [each.form for each in forms_of(inbox, "2025-Q4")]
    inbox.close_quarter(ID, "2025-Q4")
    assert "V-1 2025-11-03" in held(office.vat("2026-Q3"))["waiting"]
    for quarter in QUARTERS[:3]:
        inbox.dismiss_blocker("waiting", ID, quarter=quarter)
    assert inbox.tax_return(303, ID, "2026-Q3").ready
    with pytest.raises(FacturasError, match="--paid 2026-12-31"):
        inbox.dismiss_blocker("waiting", ID, quarter="2026-Q4")
    inbox.record_decision("v.pdf", paid="2027-03-01")
    last = inbox.tax_return(303, ID, "2026-Q4")
    assert (last.ready, last.boxes["09"]) == (True, 2100)


def forms_of(inbox, quarter):
    inbox.add_client(ID, "Cliente", [])
    return inbox.clients_overview(quarter).clients[0].forms


def test_a_sale_that_is_paid_later_is_still_a_sale_of_its_quarter(office):
    inbox = office.add({"v.pdf": sale(notes=CASH), "c.pdf": bill()})
    inbox.record_decision("v.pdf", paid="2026-10-01")
    assert office.vat("2026-Q3").ready
