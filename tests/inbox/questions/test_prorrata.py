"""The general prorrata, from invoices to boxes."""

import openpyxl
import pytest

from tests.inbox.years import (
    DAYS,
    ID,
    QUARTERS,
    boxes,
    exempt_sale,
    filed,
    held,
    purchase,
    said,
    sales,
)

Q1, Q2, Q3, Q4 = QUARTERS


def bearing(*euros):
    """A purchase in each quarter, with this much IVA."""
    return {
        name: paper
        for n, (vat, day) in enumerate(zip(euros, DAYS, strict=True), 1)
        for name, paper in purchase(f"c-{n}", vat * 10, day, rate=10).items()
    }


@pytest.fixture
def inbox(office):
    """Sales of 60,100 taxed and 39,900 exempt, and IVA borne of 3,000 and then 500."""
    return office.add(
        sales(15_025) | exempt_sale("e-1", 39_900, DAYS[0]) | bearing(1000, 1000, 1000, 500)
    )


def draft(inbox, quarter):
    return inbox.tax_return(303, ID, quarter)


def test_the_final_percentage_is_proposed_and_then_confirmed(inbox):
    inbox.set_profile(ID, 2026, prorrata=80)
    for quarter in (Q1, Q2, Q3):
        early = draft(inbox, quarter)
        assert (boxes(early, "28", "29", "44"), early.ready) == ([10_000, 800, None], True)
    proposed = draft(inbox, Q4)
    assert boxes(proposed, "28", "29", "44", "45") == [5000, 305, -570, -265]
    assert "--final-prorrata 61" in held(proposed)["scheme"]
    assert (
        "60,100.00 with a right to deduct out of 100,000.00" in said(proposed)["prorrata_proposed"]
    )

    inbox.set_profile(ID, 2026, final_prorrata=61)
    last, summary = draft(inbox, Q4), inbox.vat_summary(ID, Q4)
    assert (last.boxes, last.ready, summary.ready) == (proposed.boxes, True, True)
    assert summary.net_vat == last.boxes["46"] == 3155.25 + 265
    assert (summary.soportado.base_amount, summary.soportado.vat_amount) == (5000, 305)
    year = inbox.tax_return(303, ID, year=2026)
    assert year.boxes["45"] == sum(row.parts["45"] for row in year.rows) == 2135
    always = inbox.vat_summary(ID, None, "2020-01-01", "2030-12-31")
    assert (always.net_vat, always.ready) == (12_621 - 2135, True)
    yearly = inbox.tax_return(390, ID, year=2026)
    assert boxes(yearly, "48", "49", "522", "64") == [35_000, 2705, -570, 2135]
    assert boxes(yearly, "99", "105", "115", "116", "118") == [60_100, 39_900, 100_000, 60_100, 61]
    assert (yearly.ready, yearly.differences) == (True, [])


def test_the_case_in_aeats_manual(office):
    inbox = office.add(
        sales(14_000) | exempt_sale("e-1", 44_000, DAYS[0]) | bearing(400, 400, 480, 160)
    )
    inbox.set_profile(ID, 2026, prorrata=73, final_prorrata=56)
    assert boxes(draft(inbox, Q4), "29", "44") == [89.6, -217.6]


def test_a_suppliers_share_and_the_prorrata_multiply(inbox):
    inbox.set_profile(ID, 2026, prorrata=80, final_prorrata=60)
    inbox.record_decision("c-1.pdf", deductible=50, applies_to="supplier")
    assert boxes(draft(inbox, Q2), "28", "29") == [5000, 400]
    last = draft(inbox, Q4)
    assert (boxes(last, "29", "44"), last.ready) == ([150, 900 - 1200], True)
    assert "is 60 %, but the year's sales give 61 %" in said(last)["prorrata_differs"]


def test_a_client_wide_share_that_stood_for_the_prorrata_is_not_applied_twice_in_silence(inbox):
    number = inbox.record_decision("c-1.pdf", deductible=80, applies_to="client").decision.number
    inbox.close_quarter(ID, Q1)
    assert draft(inbox, Q3).ready
    assert "in place of a prorrata, so box 44 is empty" in held(draft(inbox, Q4))["scheme"]
    inbox.set_profile(ID, 2026, prorrata=80, final_prorrata=61)
    assert f"facturas undo {number}" in held(inbox.vat_summary(ID, Q2))["scheme"]
    assert "cut twice" in held(draft(inbox, Q4))["scheme"]
    inbox.undo(number)
    assert [draft(inbox, quarter).boxes["29"] for quarter in (Q1, Q2)] == [800, 800]
    last = draft(inbox, Q4)
    assert (boxes(last, "29", "44"), last.ready) == ([305, -570], True)


def test_a_closed_quarter_keeps_its_percentage_and_its_adjustment(office, inbox):
    inbox.add_client(ID, "Clínica", activity="A05831")
    inbox.set_profile(ID, 2026, prorrata=80)
    closed = inbox.close_quarter(ID, Q4)
    assert (closed.net_vat, closed.changes_since_close) == (3420.25, [])
    assert "should be the final one of 2026" in held(inbox.vat_summary(ID, "2027-Q1"))["scheme"]
    inbox.set_profile(ID, 2026, final_prorrata=70)
    assert boxes(draft(inbox, Q4), "29", "44") == [305, -570]
    assert inbox.vat_summary(ID, Q4).net_vat == inbox.list_closes(ID).closes[0].net_vat == 3420.25
    found = inbox.tax_return(390, ID, year=2026).differences
    assert [(d.box, d.code, d.amount) for d in found] == [
        ("46", "changed", -45),
        ("44", "prorrata_since", 270),
    ]

    office.add(purchase("c-9", 1000, DAYS[3], rate=10))  # late, so at next year's percentage
    assert draft(inbox, "2027-Q1").boxes["29"] == 70
    inbox.record_decision("c-1.pdf", capital_good=True)
    inbox.export_ledger("libros.xlsx", ID, Q4)
    sheet = openpyxl.load_workbook(office.folder / "libros.xlsx")["RECIBIDAS"]
    rows = [
        [sheet[f"{column}{n}"].value for column in ("F", "U", "AC", "AD")]
        for n in range(4, sheet.max_row + 1)
    ]
    assert rows == [
        ["F1", "S", 1000, 800],
        ["F1", "N", 1000, 800],
        ["F1", "N", 1000, 800],
        ["F1", "N", 500, 305],
        ["SF", "N", None, -570],
    ]


def test_periods_filed_elsewhere_count_by_what_they_deducted(office):
    inbox = office.add(
        sales(days=DAYS[2:]) | {k: v for k, v in bearing(0, 0, 1000, 500).items() if k > "c-3"}
    )
    inbox.set_profile(ID, 2026, prorrata=80, since=Q3)
    filed(inbox, Q1, "27=2000 45=800 71=1200")
    filed(inbox, Q2, "71=1200")
    assert "cannot give it" in held(draft(inbox, Q4))["scheme"]
    inbox.set_profile(ID, 2026, final_prorrata=61)
    assert "Box 44 leaves out 2026-Q2" in held(draft(inbox, Q4))["data"]
    filed(inbox, Q2, "29=800")
    last = draft(inbox, Q4)
    assert (boxes(last, "29", "44"), last.ready) == ([305, -570], True)


def test_the_adjustment_waits_for_the_whole_year(office, inbox):
    inbox.set_profile(ID, 2026, prorrata=80, final_prorrata=61)
    inbox.close_quarter(ID, Q3)
    office.add(purchase("c-9", 100, DAYS[0], total=1))
    assert "documents to review in 2026-Q1" in held(inbox.vat_summary(ID, Q4))["waiting"]
    assert "rests on the 303 of 2026-Q1" in held(draft(inbox, Q4))["waiting"]


def test_a_year_too_early_for_the_303_keeps_its_adjustment_when_closed(office):
    inbox = office.add(purchase("c-1", 1000, "2024-02-01") | sales(1000, ["2024-11-01"]))
    inbox.set_profile(ID, 2024, prorrata=80, final_prorrata=100)
    assert (
        inbox.vat_summary(ID, "2024-Q4").net_vat
        == inbox.close_quarter(ID, "2024-Q4").net_vat
        == 168
    )
