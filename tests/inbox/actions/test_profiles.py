"""Profiles and figures as filed, and a client named by its name."""

import json

import pytest

import facturas
from facturas.domain.errors import FacturasError, UsageError
from tests.mcp.client import Stdio
from tests.papers import CLIENT, OTHER, bill, sale

ID, Q3 = CLIENT.tax_id, "2026-Q3"
ORDINARY = {"a/compra.pdf": bill(), "a/venta.pdf": sale(cents=50000)}


def test_a_profile_is_a_decision_that_is_shown_listed_and_undone(office, run):
    made = run("profile", ID, "--year", 2026, "--monthly", "--opening-credit", "1.234,56", "--json")
    run("profile", ID, "--year", 2026, "--company-code", 12, "--account-digits", 8)
    shown = json.loads(run("profile", "--own-tax-id", ID, "--year", 2026, "--json"))
    assert (shown["monthly"], shown["opening_credit"], shown["company_code"]) == (True, 1234.56, 12)
    assert "1,234.56" in run("profile", ID, "--year", 2026)
    assert "credit" not in run("profile", ID, "--year", 2027)
    assert "opening_credit 1234.56" in run("decisions")
    run("undo", json.loads(made)["decision"]["number"])
    assert office.inbox.client_profile(ID, 2026).stated == ["company_code", "account_digits"]
    assert "--year" in run("profile", ID, "--monthly", status=2)
    assert "would be 61" in run("profile", ID, "--year", 2026, "--prorrata", "60,1", status=2)


def test_a_close_records_the_draft_and_what_she_says_was_filed_wins(office, run):
    inbox = office.add(ORDINARY)
    assert inbox.list_filed(303, ID).returns == []
    inbox.close_quarter(ID, Q3)
    (closed,) = inbox.list_filed(303, ID, year=2026).returns
    assert (closed.period, closed.boxes["71"], closed.recorded) == (Q3, 84, [])
    said = run("filed", 303, "--own-tax-id", ID, "--quarter", "3T2026", "--box", "71=-1.000,50")
    assert "other figures in these boxes: 71" in said
    later = inbox.record_filed(303, ID, {"9": 105, "71": -1000}, Q3)
    (filed,) = inbox.list_filed(303, ID, Q3).returns
    assert (filed.boxes["71"], filed.boxes["27"], filed.differs) == (-1000, 105, {"71": 84})
    assert inbox.tax_return(303, ID, "2026-Q4").boxes["110"] == 1000
    inbox.undo(later.decision.number)
    assert "-1,000.50" in run("filed", 303, "--own-tax-id", ID)
    assert inbox.tax_return(303, ID, Q3).boxes["71"] == 84  # the close never moves


def test_figures_are_filed_for_a_period_that_their_form_has(office, run):
    inbox = office.inbox
    assert "--monthly" in inbox.record_filed(303, ID, {"71": 5}, month="7/2026").notices[0]
    run("filed", 390, "--own-tax-id", ID, "--year", 2025, "--box", "86=-50")
    assert [r.period for r in inbox.list_filed(303, ID, Q3).returns] == ["2026-07"]
    assert inbox.list_filed(390, ID).returns[0].boxes == {"86": -50}
    for form, period in (
        (303, {"year": 2026}),
        (390, {"quarter": Q3}),
        (309, {"month": "2026-07"}),
    ):
        with pytest.raises(UsageError, match="is filed for"):
            inbox.record_filed(form, ID, {"1": 1}, **period)
    assert "one period" in run("filed", 303, "--own-tax-id", ID, "--box", "71=1", status=2)
    assert "BOX=EUROS" in run("filed", 303, "--own-tax-id", ID, "--box", "71", status=2)


def test_a_monthly_filers_close_records_its_months(office):
    inbox = office.add(ORDINARY)
    inbox.set_profile(ID, 2026, monthly=True)
    inbox.close_quarter(ID, Q3)
    found = {r.period: r.boxes["71"] for r in inbox.list_filed(303, ID).returns}
    assert found == {"2026-07": 0, "2026-08": 84, "2026-09": 0}


@pytest.fixture
def two(office):
    inbox = office.add(ORDINARY)
    (office.folder / "b").mkdir()
    inbox.add_client(ID, "Gestoría Muñoz, S.L.", ["a"])
    inbox.add_client("99900006N", "Muñoz Ruiz, Ana", ["b"])
    return office


def test_a_name_is_taken_wherever_a_tax_id_is(two, run):
    name, inbox = "gestoria munoz", two.inbox
    assert two.vat(tax_id=name).own_tax_id == inbox.tax_return(303, name, Q3).own_tax_id == ID
    assert inbox.review_queue(name).total == 0
    assert inbox.add_client(name, activity="A036533").name == "Gestoría Muñoz, S.L."
    assert inbox.set_profile(name, 2026, company_code=1).own_tax_id == ID
    assert ID in run("close", two.folder, "--own-tax-id", name, "--quarter", Q3)
    assert "84.00" in run("filed", 303, "--own-tax-id", name)
    assert inbox.remove_client("Ana Muñoz").tax_id == "99900006N"


def test_an_ambiguous_name_is_refused_with_the_candidates_in_scope(two):
    with pytest.raises(UsageError, match=rf"S\.L\. \({ID}\); Muñoz Ruiz, Ana \(99900006N\)"):
        two.vat(tax_id="Muñoz")
    narrow = facturas.Inbox(two.folder / "a", two.home)
    assert narrow.tax_id_of("Muñoz") == ID

    def refusal(typed):
        with pytest.raises(UsageError) as raised:
            narrow.tax_id_of(typed)
        return str(raised.value).replace(typed, "")

    assert refusal("Ana Muñoz") == refusal("Nadie")
    assert "control character" in refusal("B87654324")


def test_a_client_with_no_folder_is_found_by_documents_not_yet_indexed(office):
    office.inbox.add_client(ID, "Demo")
    office.add(ORDINARY)
    assert office.inbox.tax_id_of("demo") == ID


def test_the_facts_of_a_client_of_other_folders_stay_out_of_reach(two):
    """Even though it is the buyer on an invoice in scope."""
    (two.folder / "c").mkdir()
    two.inbox.add_client(OTHER.tax_id, OTHER.name, ["c"])
    two.inbox.set_profile(OTHER.tax_id, 2026, phone="600112233")
    narrow = facturas.Inbox(two.folder / "a", two.home)
    for call in (
        lambda: narrow.client_profile(OTHER.tax_id),
        lambda: narrow.set_profile(OTHER.tax_id, 2026, monthly=True),
        lambda: narrow.list_filed(303, OTHER.tax_id),
        lambda: narrow.record_filed(303, OTHER.tax_id, {"71": 1}, Q3),
        lambda: narrow.record_payroll(OTHER.tax_id, 1000, withheld=100, people=1, quarter=Q3),
        lambda: narrow.set_payee("45678901G", OTHER.tax_id, province="28"),
        lambda: narrow.export_return("o.303", 303, OTHER.tax_id, Q3, force=True),
        lambda: narrow.export_unified_ledger("o.xlsx", OTHER.tax_id, Q3),
    ):
        with pytest.raises(FacturasError, match="not in these folders"):
            call()
    assert narrow.decisions().decisions == []


@pytest.mark.parametrize("folders", [["c"], []])
def test_a_draft_shows_nothing_stated_of_a_client_of_other_folders(two, folders):
    hidden = "12345678Z"
    (two.folder / "c").mkdir()
    two.inbox.add_client(hidden, "Juana Ruiz", folders)
    whole = facturas.Inbox(None, two.home)
    whole.set_profile(hidden, 2026, opening_credit="777,11")
    whole.record_payroll(hidden, "1777,77", withheld="177,77", people=2, quarter=Q3)
    narrow = facturas.Inbox(two.folder / "a", two.home)
    for form, box, stated in (("303", "110", 777.11), ("111", "03", 177.77)):
        assert whole.tax_return(form, hidden, Q3).boxes[box] == stated
        draft = narrow.tax_return(form, hidden, Q3)
        assert "77" not in str(draft.boxes)
        assert "incomplete" in [blocker.code for blocker in draft.blockers]


def test_the_tools_do_the_same_over_stdio(two):
    (two.folder / "lista.csv").write_text(f"NIF,Nombre,Dígitos\n{OTHER.tax_id},Nube,8", "utf-8")
    server, whose = Stdio(two, two.folder, "--allow-decisions"), {"own_tax_id": "gestoria"}
    made = server.call("set_profile", **whose, year=2026, prorrata=80, opening_credit="1.234,56")
    assert (made["decision"]["who"], made["prorrata"]) == ("mcp", 80)
    assert server.call("client_profile", **whose, year=2026)["opening_credit"] == 1234.56
    server.call("record_filed", form=111, **whose, boxes={"7": 2, "9": 300.5}, quarter=Q3)
    (filed,) = server.call("list_filed", form="111", **whose)["returns"]
    assert filed["boxes"] == {"07": 2, "09": 300.5}
    assert server.call("load_clients", path="lista.csv", year=2026)["clients"][0]["new"]
    first = server.call("clients_overview", quarter=Q3)["clients"][0]
    assert [(f["form"], f["filed"]) for f in first["forms"]] == [("111", True), ("303", False)]
    assert "99900006N" in server.error("client_profile", own_tax_id="Muñoz")
    prompt = server.ask("prompts/get", name="close_quarter", arguments=whose | {"quarter": Q3})
    assert ID in prompt["messages"][0]["content"]["text"]
