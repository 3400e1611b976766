"""The credit that one 303 leaves to the next, from invoices to boxes."""

import pytest

from facturas.domain.errors import FacturasError
from tests.inbox.years import (
    DAYS,
    ID,
    PATIENT,
    QUARTERS,
    boxes,
    filed,
    held,
    purchase,
    said,
    sales,
    year_with_credit,
)

Q1, Q2, Q3, Q4 = QUARTERS
COLUMNS = ("27", "45", "66", "110", "78", "87", "71", "72", "73")


@pytest.fixture
def inbox(office):
    inbox = office.add(year_with_credit())
    inbox.record_decision("m-1.pdf", capital_good=True)
    inbox.set_profile(ID, 2026, opening_credit=300)
    return inbox


def draft(inbox, quarter=None, **period):
    return inbox.tax_return(303, ID, quarter, **period)


def test_credit_over_four_quarters(inbox):
    drafts = [draft(inbox, quarter) for quarter in QUARTERS]
    assert [(*boxes(each, *COLUMNS), each.outcome, each.ready) for each in drafts] == [
        (2100, 1400, 700, 300, 300, 0, 400, None, None, "pay", True),
        (2100, 2600, -500, 0, 0, 0, -500, 500, None, "carry", True),
        (2100, 1900, 200, 500, 200, 300, 0, None, None, "nil", True),
        (2100, 2250, -150, 300, 0, 300, -150, 150, None, "carry", True),
    ]
    assert [inbox.vat_summary(ID, quarter).net_vat for quarter in QUARTERS] == [
        700,
        -500,
        200,
        -150,
    ]
    assert "credit_opening" in said(drafts[0])
    assert "2026-Q1 .. 2026-Q3" in said(drafts[3])["credit_drafts"]
    next_year = draft(inbox, "2027-Q1")
    assert (next_year.boxes["110"], "credit_not_refunded" in said(next_year)) == (450, True)

    inbox.set_profile(ID, 2026, refund=True)
    last = draft(inbox, Q4)
    assert (*boxes(last, *COLUMNS), last.outcome) == (
        2100,
        2250,
        -150,
        300,
        300,
        0,
        -450,
        None,
        450,
        "refund",
    )
    assert (draft(inbox, Q2).outcome, draft(inbox, "2027-Q1").boxes["110"]) == ("carry", 0)


def test_a_capital_good_is_suggested_and_then_has_its_own_boxes(office):
    inbox = office.add(year_with_credit())
    suggested = draft(inbox, Q2)
    assert boxes(suggested, "29", "31") == [2600, None]
    assert "--capital-good" in held(suggested)["scheme"]
    for answer, expected in (
        (False, [12538.1, 2600, None, None]),
        (True, [4538.1, 920, 8000, 1680]),
    ):
        inbox.record_decision("m-1.pdf", capital_good=answer)
        decided = draft(inbox, Q2)
        assert (boxes(decided, "28", "29", "30", "31"), decided.ready) == (expected, True)


def test_it_is_not_ready_on_top_of_a_period_that_is_not(office, inbox):
    office.add(purchase("c-9", 100, DAYS[0], total=1))
    assert inbox.vat_summary(ID, Q3).ready
    assert "303 of 2026-Q1, which is not ready" in held(draft(inbox, Q3))["waiting"]
    with pytest.raises(FacturasError, match="cannot be dismissed"):
        inbox.dismiss_blocker("waiting", ID, Q3)
    assert "2026-Q1" in held(inbox.close_quarter(ID, Q2))["waiting"]
    inbox.reopen_quarter(ID, Q2)
    filed(inbox, Q1, "71=400")
    third = draft(inbox, Q3)
    assert (third.ready, third.boxes["110"], "2026-Q1" in said(third)["credit_filed"]) == (
        True,
        500,
        True,
    )


def test_what_was_filed_outweighs_the_close_and_the_close_the_documents(office, inbox):
    inbox.close_quarter(ID, Q1)
    inbox.close_quarter(ID, Q2)
    before = draft(inbox, Q1).boxes
    (office.folder / "m-1.pdf").unlink()
    inbox.set_profile(ID, 2026, opening_credit=5000)
    assert draft(inbox, Q1).boxes == before
    third = draft(inbox, Q3)
    assert (third.boxes["110"], "2026-Q2" in said(third)["credit_closed"]) == (500, True)
    filed(inbox, Q2, "71=-450")
    assert boxes(draft(inbox, Q3), "110", "78", "87") == [450, 200, 250]


def test_a_monthly_filer(office):
    july, august = "2026-07-10", "2026-08-10"
    inbox = office.add(sales(1000, (july, august)) | purchase("c-1", 1500, july))
    assert "--monthly" in held(draft(inbox, month="2026-08"))["scheme"]
    inbox.set_profile(ID, 2026, monthly=True)
    assert inbox.vat_summary(ID, month="2026-07").net_vat == -105
    assert boxes(second := draft(inbox, month="2026-08"), "46", "110", "78", "71") == [
        210,
        105,
        105,
        105,
    ]
    assert second.ready
    assert ("--month" in held(whole := draft(inbox, Q3))["scheme"], whole.outcome) == (True, None)
    assert inbox.close_quarter(ID, Q3).ready
    inbox.set_profile(ID, 2026, redeme=True)
    closed = draft(inbox, month="2026-08")
    assert (closed.closed, closed.boxes) == (True, second.boxes)
    inbox.reopen_quarter(ID, Q3)
    assert boxes(draft(inbox, month="2026-07"), "71", "73") == [-105, 105]
    assert boxes(draft(inbox, month="2026-08"), "110", "71") == [0, 210]


def test_a_month_of_a_closed_quarter_has_only_its_own_withholding(office):
    fees = purchase("h-1", 100, "2026-07-10", issuer=PATIENT, irpf=15)
    inbox = office.add(fees | purchase("h-2", 200, "2026-08-10", issuer=PATIENT, irpf=15))
    inbox.close_quarter(ID, Q3)
    august = inbox.tax_return(111, ID, month="2026-08")
    assert (august.boxes["09"], august.changes_since_close) == (30, [])


def test_cash_basis_invoices_are_reported_in_the_month_in_which_they_accrue(office):
    notes = ["Régimen especial del criterio de caja"]
    inbox = office.add(purchase("c-1", 100, "2026-07-10", notes=notes))
    inbox.record_decision("c-1.pdf", paid="2026-08-20")
    assert boxes(draft(inbox, month="2026-07"), "29", "74", "75") == [None, 100, 21]
    assert boxes(draft(inbox, month="2026-08"), "29", "74", "75") == [21, None, None]


def test_the_commands(office, inbox, run):
    table = run("modelo", "303", office.folder, "--own-tax-id", ID, "--quarter", Q2, "--concise")
    assert ("To carry forward: 500.00" in table, "c-3.pdf" in table) == (True, False)
    month = run("vat", office.folder, "--own-tax-id", ID, "--month", "2026-05")
    assert "Result: -500.00" in month
    both = ("--month", "2026-05", "--quarter", Q2)
    assert "alone" in run("vat", office.folder, "--own-tax-id", ID, *both, status=2)
