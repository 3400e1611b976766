"""Modelo 390, from invoices to boxes, and against what was filed."""

import pytest

from tests.inbox.years import (
    DAYS,
    ID,
    QUARTERS,
    boxes,
    filed,
    held,
    purchase,
    said,
    year_with_credit,
)
from tests.papers import sale

Q1, Q2, Q3, Q4 = QUARTERS


@pytest.fixture
def inbox(office):
    inbox = office.add(year_with_credit())
    inbox.record_decision("m-1.pdf", capital_good=True)
    inbox.set_profile(ID, 2026, opening_credit=300)
    return inbox


def draft(inbox, **arguments):
    return inbox.tax_return(390, ID, year=2026, **arguments)


def differences(result):
    return [(d.period, d.box, d.amount, d.code, d.invoice_number) for d in result.differences]


def test_the_year(inbox):
    result = draft(inbox)
    assert result.boxes == {
        "05": 40_000, "06": 8400, "33": 40_000, "34": 8400, "47": 8400,
        "603": 1700, "604": 170, "605": 30_000, "606": 6300, "48": 31_700, "49": 6470,
        "613": 8000, "614": 1680, "50": 8000, "51": 1680, "64": 8150, "65": 250, "84": 250,
        "85": 300, "86": -50, "95": 400, "97": 150, "98": 0, "662": 300, "99": 40_000, "108": 40_000,
    }  # fmt: skip
    assert (result.ready, result.differences) == (True, [])
    assert {"390_squares", "390_on_drafts", "390_design"} <= said(result).keys()
    assert [(row.id, row.amount) for row in result.rows] == [
        *zip(QUARTERS, (400, -500, 0, -150), strict=True)
    ]
    assert [each.invoice_number for each in draft(inbox, box="51").documents] == ["M-1"]
    assert len(draft(inbox, box=Q2).documents) == 4

    inbox.set_profile(ID, 2026, refund=True)
    for quarter in QUARTERS:
        inbox.close_quarter(ID, quarter)
    refunded = draft(inbox)
    assert boxes(refunded, "86", "95", "97", "98", "662") == [-50, 400, 0, 450, 0]
    assert (refunded.ready, "390_on_drafts" in said(refunded)) == (True, False)


def test_each_difference_from_what_was_filed_is_explained(office, inbox, run):
    filed(inbox, Q1, "27=2100 45=1260 110=300 78=300 71=540")  # without c-2
    filed(inbox, Q2, "27=2100.02 45=2570 71=-469.98")  # c-4 went into the next
    filed(inbox, Q3, "27=2100 45=1930 110=400 78=170 71=0")
    filed(inbox, Q4, "27=2000 45=2250 71=-250")
    result = draft(inbox)
    assert differences(result) == [
        (Q1, "45", 140, "not_filed", "C-2"),
        (Q2, "27", -0.02, "rounding", None),
        (Q2, "45", 30, "other_period", "C-4"),
        (Q3, "45", -30, "other_period", "C-4"),
        (Q3, "110", 69.98, "credit", None),
        (Q4, "27", 100, "unexplained", None),
    ]
    assert boxes(result, "86", "95", "97", "662") == [-50, 540, 250, 230]
    assert "-110.00 away" in said(result)["390_out"]
    assert [(blocker.code, blocker.count) for blocker in result.blockers] == [("data", 4)]
    table = run("modelo", "390", office.folder, "--own-tax-id", ID, "--year", 2026)
    assert "Differences from what was filed" in table
    inbox.dismiss_blocker("data", ID, year=2026)
    assert draft(inbox).ready
    filed(inbox, Q4, "27=1900 71=-350")
    assert "2026-Q4" in held(draft(inbox))["data"]


def test_what_changed_after_a_close_is_a_difference_and_moves_no_box(office, inbox):
    inbox.close_quarter(ID, Q1)
    before = draft(inbox).boxes
    office.add({"late.pdf": sale("V-9", day=DAYS[0])})
    (office.folder / "c-2.pdf").unlink()
    result = draft(inbox)
    assert (result.boxes, result.ready) == (before, False)
    assert differences(result) == [
        (Q1, "46", 140, "removed", "C-2"),
        (Q1, "46", 21, "added", "V-9"),
    ]


def test_a_document_that_was_filed_and_does_not_count_here(office, inbox):
    office.add(purchase("c-9", 50, DAYS[0]))
    inbox.record_decision("c-9.pdf", exclude=True)
    filed(inbox, Q1, "09=2100 29=1410.50 71=389.50")
    assert differences(draft(inbox)) == [(Q1, "29", -10.5, "filed_not_counted", "C-9")]


def test_a_period_filed_elsewhere_needs_its_figures_and_its_documents(office):
    inbox = office.add({k: v for k, v in year_with_credit().items() if v.day.month > 3})
    inbox.record_decision("m-1.pdf", capital_good=True)
    inbox.set_profile(ID, 2026, since=Q2)
    assert "303 of 2026-Q1 is not known" in held(draft(inbox))["data"]
    filed(inbox, Q1, "27=2100 45=1400 71=700")
    assert "lacks the operations of 2026-Q1" in held(draft(inbox))["data"]
