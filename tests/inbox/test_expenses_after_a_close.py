"""What comes late, or goes, after a close counts once in totals, modelo 130 and the exports."""

import pytest

import facturas
from tests.inbox.test_expenses import TICKET, books, expenses, exported, paper
from tests.inbox.test_income_tax import ID, Q1, Q2, pay, sale, trader
from tests.inbox.test_spreadsheets import takings
from tests.papers import SUPPLIER

Q3 = "2026-Q3"


def sums(inbox, **asked):
    return inbox.totals(ID, "month", **asked).base_amount


def says(result, words):
    return [notice for notice in result.notices if words in notice]


def retailer(office, files):
    profile = {"income_tax": "normal", "social_security": False, "company_code": 3}
    return trader(office, files, scheme="surcharge", **profile)


@pytest.mark.parametrize("moved_by", ["close", "received"])
def test_a_cost_gives_way_to_an_invoice_that_counts_in_a_later_quarter(office, moved_by):
    inbox = books(office, paper("P-0", "02/01/2026", 10))
    pay(inbox, "2026-03-15", 1_000, category="professionals", issuer_tax_id=SUPPLIER.tax_id)
    assert exported(office, "first")[1]("6") == 1_010
    if moved_by == "close":
        inbox.close_quarter(ID, Q1)
    office.add(paper("P-1", "15/03/2026", 1_000))
    if moved_by == "received":
        inbox.record_decision("P-1.txt", received="2026-04-10")
    assert expenses(inbox, Q2) == (1_010, [])
    first = inbox.totals(ID, quarter=Q1)
    assert (first.base_amount, first.excluded_counts) == (10, {"cost_invoiced": 1})
    assert "later: 1." in says(first, "not in its sums")[0]
    year = inbox.totals(ID, year=2026)
    assert (sums(inbox, quarter=Q2), year.base_amount) == (1_000, 1_010)
    assert not says(year, "not in its sums")
    result, on = exported(office, "second", Q2, new=True)
    assert (on("6"), [change.kind for change in result.changes]) == (1_000, ["gone"])
    assert "Delete the cost's entry" in result.changes[0].reason


def test_a_late_invoice_is_compared_with_the_costs_of_its_own_month(office):
    inbox = books(office, paper("P-0", "02/01/2026", 10))
    march, _ = (
        pay(inbox, day, 300, category="insurance", issuer_tax_id=SUPPLIER.tax_id).document.path
        for day in ("2026-03-31", "2026-04-30")
    )
    inbox.close_quarter(ID, Q1)
    office.add(paper("P-1", "15/03/2026", 300))
    (asked,) = (b.detail for b in inbox.tax_return(130, ID, Q2).blockers if b.code == "data")
    assert march in asked and "2026-04-30" not in asked
    assert exported(office, "a", Q2)[0].warning_counts == {"maybe_entered": 1}


def test_a_close_keeps_a_retailers_documents_when_their_files_go(office):
    files = sale("v-1", 5_000, "2026-02-01") | sale("v-2", 1_000, "2026-02-02") | TICKET
    inbox = retailer(office, files)
    inbox.record_decision("T-55.txt", irpf_share=100)
    before = inbox.tax_return(130, ID, Q2).boxes
    assert (before["01"], before["02"]) == (7_260, 121)
    inbox.close_quarter(ID, Q1)
    (office.folder / "v-1.pdf").unlink()
    (office.folder / "T-55.txt").unlink()
    (office.folder / "v-2.pdf").rename(office.folder / "moved.pdf")
    draft = inbox.tax_return(130, ID, Q2)
    assert (draft.boxes["01"], draft.boxes["02"]) == (7_260, 121)
    assert [each.documents for each in draft.assumptions if each.code == "file_gone"] == [2]
    sold = inbox.totals(ID, quarter=Q1, direction="issued")
    assert (sold.base_amount, len(says(sold, "file is gone"))) == (6_000, 1)
    result, on = exported(office, "a")
    assert (on("7"), on("6"), result.changes_since_close) == (-7_260, 121, 2)
    assert result.warning_counts == {"file_gone": 2}
    assert inbox.export(office.place / "a.csv", ID, Q1).rows == 2
    changes = inbox.vat_summary(ID, Q1).changes_since_close
    assert [(change.code, change.effect) for change in changes] == [("removed", 0)] * 2
    inbox.reopen_quarter(ID, Q1)
    assert sums(inbox, quarter=Q1, direction="issued") == 1_000


def test_a_ticket_thrown_away_for_its_invoice_is_not_kept(office):
    inbox = books(office, TICKET)
    exported(office, "first")
    inbox.close_quarter(ID, Q1)
    (office.folder / "T-55.txt").unlink()
    note = "Factura emitida en sustitución de la factura simplificada T-55"
    office.add(paper("F-10", "14/04/2026", 100, note=note))
    assert (sums(inbox, year=2026), sums(inbox, quarter=Q1)) == (100, 0)
    changes = exported(office, "second", Q2, new=True)[0].changes
    assert [(change.invoice_number, change.kind) for change in changes] == [("T-55", "gone")]


@pytest.mark.parametrize("office_of", [books, retailer])
def test_takings_that_are_mended_after_the_close_count_once(office, office_of):
    inbox = office_of(office, {"caja.csv": takings((13, 110), (14, 220))})
    typed = inbox.enter(ID, {"issue_date": "2026-07-06", "total": 550, "vat_rate": 10})
    inbox.close_quarter(ID, Q3)
    office.add({"caja.csv": takings((13, 110), (14, 330))})
    inbox.undo(typed.decision.number)
    assert inbox.totals(ID, quarter=Q3, direction="issued").total == 440
    (office.folder / "caja.csv").unlink()
    assert inbox.totals(ID, quarter=Q3, direction="issued").total == 330


def test_a_subfolder_says_that_its_totals_are_short_and_exports_a_close_whole(office):
    inbox = retailer(
        office, sale("a/v-1", 1_000, "2026-02-01") | sale("b/v-2", 2_000, "2026-02-02")
    )
    part = facturas.Inbox([office.folder / "a"], office.home)
    assert not says(inbox.totals(ID, year=2026, direction="issued"), "may be short")
    assert says(part.totals(ID, year=2026, direction="issued"), "may be short")
    inbox.close_quarter(ID, Q1)
    result = part.export(office.place / "a", ID, Q1, format="sage")
    assert (result.debit, result.changes_since_close) == (3_630, 0)
    assert [each.path.replace("\\", "/") for each in result.warnings] == ["…/v-2.pdf"]
