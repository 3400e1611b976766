"""The overview's forms and their last days."""

from examples.paper import Party
from tests.papers import CLIENT, bill, sale
from tests.web.test_requests import Site

ID, Q4 = CLIENT.tax_id, "2026-Q4"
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
