"""Closing, the lists of a crowded quarter, and a client's folders."""

from datetime import date

import pytest

from facturas.domain.periods import Quarter
from tests.office import Office, until
from tests.papers import CLIENT, OTHER, bill, plain_invoice, sale, text
from tests.web.client.screens import Screen
from tests.web.test_requests import Site

ID = CLIENT.tax_id
BASE = f"/client/{ID}"
NEXT = str(Quarter.of(date.today()).plus(1))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("quarter").resolve())
    files = {f"bar/t{n}.txt": plain_invoice(n) for n in range(55)}
    wrong = "Base 100,00 / IVA 21% 21,00 / Total 999,00"
    files |= {f"bar/w{n}.txt": text(wrong, number=f"W-{n}") for n in range(70)}
    files |= {"bar/nota.txt": b"Aviso", "bar/c.pdf": bill("C-1", day="2026-02-10")}
    files |= {"bar/v.pdf": sale(cents=100_000, day="2025-11-10"), "otra carpeta/x.txt": b"Nada"}
    office.add(files).add_client(ID, "Bar", ["bar"], "A036533")
    yield Site(office)
    office.close()


def names(screen, id):
    return screen.all(f"//*[@id='{id}']/table//a/text()")


def test_paging_one_table_moves_no_other_and_each_reaches_its_end(site):
    first = Screen(site, f"{BASE}?quarter=2026-Q4")
    assert first.text("waiting") == "70"
    pages = list(first.pages("excluded"))
    assert len({name for page in pages for name in names(page, "left-out")}) == 70
    assert names(pages[-1], "documents") == names(first, "documents")
    pages = list(pages[-1].pages("included"))
    assert len({name for page in pages for name in names(page, "documents")}) == 55
    assert len(names(pages[-1], "left-out")) == 20
    assert (
        site.ask(pages[-1].address.replace("included=", "listed=") + "&show=misfiled").status == 400
    )


def test_a_boxs_sum_is_of_all_its_pages(site):
    opened = Screen(site, f"{BASE}?quarter=2026-Q4&box=28")
    shares = "//td[contains(@class, 'share')]"
    every = [share for page in opened.pages("documents") for share in page.figures(shares)]
    assert sum(every) == opened.figures("//*[@id='makeup']//td")[0] == 55 * 56 // 2


def test_what_is_in_no_figure_is_counted_and_listed(site):
    summary = Screen(site, f"{BASE}?quarter=2026-Q1")
    assert "Nothing was left out" not in summary.text()
    others = summary.follow("Of other periods").pages("listed")
    listed = [name for page in others for name in names(page, "listed")]
    assert f"Of other periods: {len(listed)}" in summary.text() and "v.pdf" in listed
    papers = Screen(site, f"{BASE}?quarter=2026-Q3").follow("Not invoices: 1")
    assert names(papers, "listed") == ["nota.txt"]


def test_a_blocker_is_dismissed_where_it_is_shown(site):
    summary = Screen(site, f"{BASE}?quarter=2026-Q1")
    assert summary.blockers == ["no_sales"]
    after = summary.send(".//@value='no_sales'", why="Cerrado por obras")
    assert (after.blockers, after.all("//@data-dismissed")) == ([], ["no_sales"])
    assert site.office.inbox.decisions().decisions[0].why == "Cerrado por obras"
    assert summary.send(".//@value='no_sales'", code="unread").status == 409


@pytest.mark.parametrize(("quarter", "cause"), [("2026-Q4", "waiting"), (NEXT, "not_ended")])
def test_what_is_not_ready_is_closed_only_if_she_says_so(site, quarter, cause):
    asked = Screen(site, f"{BASE}?quarter={quarter}").follow("Close the quarter")
    assert cause in asked.blockers
    assert asked.send("@id='close'", action="close").status == 400
    assert not site.office.vat(quarter).closed


def test_closing_freezes_what_she_saw_and_reopening_shows_what_it_sets_aside(site):
    office, asked = site.office, Screen(site, f"{BASE}/close?quarter=2025-Q4")
    assert asked.figures("//tr[@data-form='303']//td[3]") == [210] and asked.blockers == []
    office.put("bar/late.pdf", bill("L-1", day="2025-11-12"))
    until(lambda: office.vat("2025-Q4").net_vat == 189)  # its event may take a moment to arrive
    site.level()
    asked = asked.send("@id='close'", action="close")
    assert asked.status == 409 and asked.figures("//tr[@data-form='303']//td[3]") == [189]
    closed = asked.send("@id='close'", action="close")
    assert office.vat("2025-Q4").closed
    (office.folder / "bar/late.pdf").unlink()
    until(lambda: office.vat("2025-Q4").changes_since_close)
    asked = closed.follow("Reopen")
    assert "from 189.00 € to 210.00 €" in asked.text("question") and office.vat("2025-Q4").closed
    opened = asked.send("@id='reopen'", action="reopen")
    assert opened.text("result") == "210.00 €" and "189.00 €" in opened.text("reopened")
    assert "71 189.00" in opened.follow("See that close").text("closes")


def test_the_released_form_still_closes_and_reopens_at_once(site):
    for action, status in (("close", 303), ("close", 409), ("reopen", 303), ("reopen", 409)):
        assert site.ask(f"{BASE}/close?quarter=2026-Q2", {"action": action}).status == status
        assert site.office.vat("2026-Q2").closed == (action == "close")


def test_a_client_is_renamed_gives_up_a_folder_and_is_removed(site):
    inbox, folder = site.office.inbox, str(site.office.folder / "otra carpeta")
    inbox.add_client(OTHER.tax_id, "Nube", [folder], "A036732")
    ours, theirs = (Screen(site, f"/client/{id}/profile") for id in (ID, OTHER.tax_id))
    assert folder in theirs.text("folders") and theirs.all("//*[@id='f-activity']/@value")
    taken = {"action": "add_folder", "folder": f' "{folder}" '}
    assert ours.send("@id='add-folder'", **taken).status == 400
    assert theirs.send("@id='describe'", action="describe", name=" ").status == 400
    theirs = theirs.send("@id='describe'", action="describe", name="Nube Alta", activity="")
    (row,) = (c for c in inbox.clients_overview().clients if c.tax_id == OTHER.tax_id)
    assert (row.name, row.activity, row.folders) == ("Nube Alta", None, [folder])
    theirs.send(".//@name='freed'", action="free_folder")
    assert folder in ours.send("@id='add-folder'", **taken).text("folders")
    assert ours.send(".//@value='remove'", action="remove").address == "/"
    assert ID not in [client.tax_id for client in inbox.clients_overview().clients]
