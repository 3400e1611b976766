"""The page's own words for what holds a return back, and where its links lead."""

import re

import pytest

from facturas.inbox.results.books import Blocker
from facturas.inbox.wording import catalogue
from facturas.web.mending import beyond, mends, where

SECTIONS = ("blocker", "settling", "hold", "assumption", "file", "handover", "ledger", "totals")
COMMAND = re.compile(r"facturas (?!has\b)[a-z]+|--[a-z]|[Rr]un `")


@pytest.mark.parametrize("section", SECTIONS)
def test_no_message_on_the_page_names_a_command(section):
    usual, for_page = catalogue()[section], catalogue()[f"page_{section}"]
    assert [key for key, texts in (usual | for_page).items() if COMMAND.search(texts[0])] == []
    for key, (text, _) in for_page.items():
        assert set(re.findall(r"\{\d", text)) <= set(re.findall(r"\{\d", usual[key][0])), key


def blocker(code, *subjects):
    return Blocker(code=code, count=1, detail="", subjects=list(subjects))


def test_each_subject_has_its_link_once():
    held = blocker("data", *[("credit_unknown", ("2025-Q4",))] * 2, ("final_unknown", ("2025",)))
    back = "back=%2Fclient%2FB1%2Fform%2F303%3Fquarter%3D2026-Q1"
    assert [mend.address for mend in mends(held, "B1", "2026-Q1", "303")] == [
        f"/client/B1/form/303/filed?quarter=2025-Q4&{back}",
        f"/client/B1/profile?year=2025&{back}#f-final_prorrata",
    ]


def test_a_blocker_with_no_words_beside_it_leads_to_them_unless_there_is_one_plain_way():
    waiting, sales = blocker("waiting", ("waiting", ())), blocker("no_sales", ("no_sales", ()))
    assert where(waiting, "B1", "2026-Q3") == "/review?client=B1&quarter=2026-Q3"
    assert where(sales, "B1", "2026-Q3") == "/client/B1?quarter=2026-Q3#blockers"


def test_a_form_does_not_repeat_what_the_summary_has_said():
    stale, earlier = ("stale", ()), ("earlier", ("2026-Q1", "incomplete"))
    shown = Blocker(code="incomplete", count=1, detail="Old rules.", subjects=[stale])
    both = Blocker(code="incomplete", count=2, detail="Old rules. Q1.", subjects=[stale, earlier])
    assert [(b.detail, b.subjects) for b in beyond([shown, both], [shown])] == [("Q1.", [earlier])]
