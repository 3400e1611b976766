"""The overview's forms and their last days."""

import pytest

from examples.paper import Party
from facturas.inbox.office.board import standing_of
from tests.papers import CLIENT, bill, sale
from tests.payslips import payslip
from tests.web.test_requests import Site

ID, Q3, Q4 = CLIENT.tax_id, "2026-Q3", "2026-Q4"
LAWYER = Party("Ana Ficticia", "99900006N")


def due(inbox, quarter=Q4):
    (row,) = inbox.clients_overview(quarter).clients
    return [f"{f.form} {f.period} {'filed' if f.filed else f.due}" for f in row.forms]


def test_a_client_owes_what_its_documents_call_for(office, run):
    fee, rent = bill(issuer=LAWYER, irpf=15), bill("A-1", irpf=19, day="2026-10-01")
    inbox = office.add({"minuta.pdf": fee, "local.pdf": rent})
    inbox.add_client(ID, "Demo", [office.folder])
    assert due(inbox, "2026-Q3") == ["111 2026-Q3 2026-10-20", "303 2026-Q3 2026-10-20"]
    assert "115 by 2027-01-20; 180, 190, 303, 390 by 2027-02-01" in run("clients", "--quarter", Q4)
    inbox.record_decision("minuta.pdf", exclude=True)
    inbox.close_quarter(ID, Q4)
    inbox.record_filed(390, ID, {"86": 0}, year=2026)
    assert due(inbox) == [
        *("115 2026-Q4 filed", "180 2026 2027-02-01", "303 2026-Q4 filed", "390 2026 filed")
    ]


def test_the_347_is_owed_once_a_partys_year_is_over_the_threshold(office):
    half = sale(cents=124176, day="2026-02-01")  # 1,502.53 with its IVA
    files = {"a.pdf": half, "copia/a.pdf": half, "b.pdf": sale("V-2", 124176)}
    inbox = office.add(files)
    inbox.add_client(ID, "Demo", [office.folder])
    assert not any(each.startswith("347") for each in due(inbox))
    office.add({"c.pdf": sale("V-3", 1000)})
    assert due(inbox)[-1] == "347 2026 2027-03-01"


def test_the_overview_says_what_it_does_not_know(office):
    inbox = office.inbox
    inbox.add_client(ID, "Demo", [office.folder])
    inbox.set_profile(ID, 2026, since=Q4)
    assert due(inbox, "2026-Q3") == ["303 2026-Q3 filed"]
    assert "Holidays are not known" in inbox.clients_overview(Q4).due_dates
    assert due(inbox, "2017-Q4") == []
    assert "before 2018 are not known" in inbox.clients_overview("2017-Q4").due_dates


def test_wages_call_for_a_111_and_a_190(office):
    inbox = office.inbox
    inbox.add_client(ID, "Demo", [office.folder])
    inbox.set_profile(ID, 2026, scheme="exempt")
    inbox.record_payroll(ID, quarter="2026-Q3", gross=3000, withheld=0, people=1)
    assert (due(inbox, "2026-Q3"), due(inbox)) == (
        ["111 2026-Q3 2026-10-20"],
        ["190 2026 2027-02-01"],
    )


def test_the_page_shows_them(office):
    inbox = office.add({"local.pdf": bill(irpf=19)})
    inbox.add_client(ID, "Demo", [office.folder])
    inbox.set_profile(ID, 2026, scheme="surcharge")
    site = Site(office)
    page = site.ask("/?quarter=2026-Q3").text
    assert "/form/115?" in page and '<time datetime="2026-10-20">20/10/2026</time>' in page
    assert "Recargo" in page and page.count("<time") == 1 and "Holidays are not known" in page
    assert site.ask(f"/client/{ID}?quarter=2026-Q3").status == 200


def with_payslips(office, *months):
    return office.add({f"{month}.txt": payslip(f"{month} de 2026").encode() for month in months})


def standing(inbox):
    return standing_of(inbox.clients_overview(Q3).clients[0])


@pytest.mark.parametrize("months", [["julio"], ["junio"]])
def test_a_close_that_lacks_wages_says_so_and_leaves_the_111_due(office, months):
    office.add({"v.pdf": sale()})
    inbox = with_payslips(office, *months)
    inbox.add_client(ID, "Demo", [office.folder])
    closed = inbox.close_quarter(ID, Q3)
    assert not closed.ready and "closed without the wages" in closed.blockers[0].detail
    assert due(inbox, Q3) == ["111 2026-Q3 2026-10-20", "303 2026-Q3 filed"]
    assert standing(inbox) != "done"
    inbox.record_filed(111, ID, {"01": 1, "02": 1600, "03": 160}, quarter=Q3)
    assert standing(inbox) == "done"


def test_wages_that_turn_up_after_a_close_leave_the_111_due_until_it_is_closed_with_them(office):
    inbox = office.add({"v.pdf": sale()})
    inbox.add_client(ID, "Demo", [office.folder])
    assert inbox.close_quarter(ID, Q3).ready
    with_payslips(office, "julio", "agosto", "septiembre")
    assert due(inbox, Q3)[0] == "111 2026-Q3 2026-10-20"
    inbox.reopen_quarter(ID, Q3)
    assert (inbox.close_quarter(ID, Q3).ready, standing(inbox)) == (True, "done")


def test_a_question_that_was_dismissed_does_not_keep_a_closed_form_due(office):
    inbox = office.add({"v.pdf": sale()})
    inbox.add_client(ID, "Demo", [office.folder])
    total = {"type": "payroll", "base_amount": 900, "irpf_amount": 90, "employees": 1}
    for month in (7, 7, 8, 9):
        inbox.enter(ID, total | {"issue_date": f"2026-0{month}-28"})
    inbox.dismiss_blocker("data", ID, Q3)
    assert (inbox.close_quarter(ID, Q3).ready, standing(inbox)) == (True, "done")


def test_the_table_of_closes_has_each_forms_result(office, run):
    person = Party("Marta Ejemplo", "12345678Z")
    abroad = {"rate": 0, "issuer": Party("Madeup Ltd", "IE9990008U"), "notes": ["Reverse charge"]}
    papers = {"v.pdf": bill("V-1", 500000, "2026-02-01", issuer=person, recipient=CLIENT)}
    papers["c.pdf"] = bill("C-1", 100000, "2026-02-01", recipient=person, **abroad)
    inbox, whose = office.add(papers), person.tax_id
    inbox.add_client(whose, person.name, [office.folder])
    inbox.set_profile(whose, 2026, scheme="exempt", income_tax="normal", previous_income=30000)
    inbox.close_quarter(whose, "2026-Q1")
    boxes, table = inbox.list_closes(whose).closes[0].boxes, run("closes", "--own-tax-id", whose)
    assert boxes["309"]["24"] == 210 and boxes["130"]["19"]
    assert all(each in table for each in ("309", "130", "210.00", f"{boxes['130']['19']:.2f}"))
