"""A return is not ready on top of an earlier one that has come apart from the books."""

from tests.inbox.years import DAYS, ID, boxes, filed, held, purchase, sales


def of(inbox, quarter):
    return inbox.tax_return(303, ID, quarter)


def test_a_purchase_that_was_filed_is_not_deducted_again_in_silence(office):
    inbox = office.add({**sales(days=DAYS[:3]), **purchase("c-1", 1000, "2026-03-28")})
    filed(inbox, "2026-Q1", "27=2100 45=210 71=1890")
    assert of(inbox, "2026-Q2").ready
    inbox.record_decision("c-1.pdf", received="2026-04-02")
    assert "0.00 in box 45, and its 303 was filed with 210.00" in held(of(inbox, "2026-Q2"))["data"]
    inbox.dismiss_blocker("data", ID, quarter="2026-Q2")
    assert of(inbox, "2026-Q2").ready
    assert of(inbox, "2026-Q3").ready


def test_a_close_does_not_hide_what_a_filed_month_lacks(office):
    inbox = office.add(sales(days=("2026-01-10", "2026-01-26", "2026-04-10")))
    inbox.set_profile(ID, 2026, monthly=True)
    filed(inbox, "2026-01", "71=2100")
    inbox.close_quarter(ID, "2026-Q1")
    assert "2026-01 give 4,200.00" in held(inbox.tax_return(303, ID, month="2026-04"))["data"]
    filed(inbox, "2026-01", "71=4200")
    assert inbox.tax_return(303, ID, month="2026-04").ready


def test_a_credit_given_after_the_close_holds_back_the_next_return(office):
    inbox = office.add(sales(days=DAYS[:2]))
    inbox.close_quarter(ID, "2026-Q1")
    recorded = inbox.set_profile(ID, 2026, credit_from={"2025-Q4": 1000.0})
    assert any("2026-Q1 is closed" in notice for notice in recorded.notices)
    assert "now leaves 1,000.00" in held(of(inbox, "2026-Q2"))["data"]
    inbox.reopen_quarter(ID, "2026-Q1")
    inbox.close_quarter(ID, "2026-Q1")
    assert (of(inbox, "2026-Q1").boxes["71"], of(inbox, "2026-Q2").ready) == (1100, True)


def test_a_refund_asked_for_after_the_close_is_not_offset_too(office):
    inbox = office.add({**purchase("c-1", 1000, "2025-11-03"), **sales(days=DAYS[:1])})
    inbox.close_quarter(ID, "2025-Q4")
    inbox.set_profile(ID, 2025, refund=True)
    assert f"profile {ID} --year 2025 --carry" in held(of(inbox, "2026-Q1"))["data"]
    filed(inbox, "2025-Q4", "73=210")
    first = of(inbox, "2026-Q1")
    assert (first.ready, boxes(first, "110", "71")) == (True, [0, 2100])


def test_reopening_a_quarter_casts_no_doubt_on_its_late_purchase(office):
    inbox = office.add(sales(days=DAYS[:2]))
    inbox.close_quarter(ID, "2026-Q1")
    office.add(purchase("c-1", 1000, DAYS[0])).close_quarter(ID, "2026-Q2")
    inbox.reopen_quarter(ID, "2026-Q1")
    assert of(inbox, "2026-Q2").ready
    assert [of(inbox, quarter).boxes["45"] for quarter in ("2026-Q1", "2026-Q2")] == [0, 210]


def test_the_347_needs_the_whole_year(office):
    inbox = office.add(sales(days=DAYS[2:]))
    filed(inbox, "2026-Q1", "71=0")
    assert inbox.tax_return(347, ID, year=2026).ready
    filed(inbox, "2026-Q2", "71=400")
    assert "operations for 2026-Q2," in held(inbox.tax_return(347, ID, year=2026))["data"]
    inbox.set_profile(ID, 2026, since="2026-Q3")
    assert "begin on 2026-07-01" in held(inbox.tax_return(347, ID, year=2026))["data"]
