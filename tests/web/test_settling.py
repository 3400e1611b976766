"""Settling over real HTTP: the queue, a decision's report, sheets, entries and the history."""

import html
import json
import re
from pathlib import Path
from urllib.parse import urlencode

import pytest

from examples.paper import Item
from facturas.books.entering import TYPES
from facturas.inbox.results.settling import SheetChoice
from facturas.inbox.settling import DecisionRequest, Settling
from facturas.inbox.wording import catalogue
from facturas.store import affected
from facturas.web import clicks, enter
from tests.lessons.pages import odd, page
from tests.office import Office
from tests.papers import CLIENT, OTHER, bill, sale, text, zipped
from tests.web.test_requests import Site

Q3 = f"client={CLIENT.tax_id}&quarter=2026-Q3"
LISTED = b"Dia;Turno;Efectivo;Tarjeta\n" + b"".join(
    b"%d/05/2026;Tarde;110,00;220,00\n" % day for day in range(13, 31)
)
DOLLARS = text("Base 100.00 USD / IVA 21% 21.00 USD / Total 121.00 USD", number="D-1")
FILES = {
    **{f"c/odd{n}.txt": odd(n) for n in range(1, 6)},
    **{f"c/wrong{n}.pdf": bill(f"W-{n}", 900 - 100 * n, total=1) for n in range(1, 4)},
    "c/venta.pdf": sale(),
    "c/luz.pdf": bill("FV26-000457", items=[Item("Gasóleo A", 10000, 21)]),
    "c/luz2.pdf": bill("FV26-001457", day="2026-08-16"),
    "c/closed.pdf": bill("C-1", day="2026-02-10"),
    "c/twin1.pdf": bill("T-1", 1000, day="2026-10-05"),
    "c/twin2.pdf": bill("T-1", 2000, day="2026-10-05"),
    "c/dollars.txt": DOLLARS.replace(b"15/11/2026", b"15/11/2027"),
    "c/hoja.csv": LISTED,
    "c/cut.pdf": bill().pdf()[:200],
    "c/cut.zip": zipped({"a.pdf": bill().pdf()})[:150],
    "c/old.xyz": b"of no known kind",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("site").resolve())
    inbox = office.add(FILES)
    inbox.add_client(CLIENT.tax_id, "Demo", ["c"])
    inbox.sync()
    inbox.close_quarter(CLIENT.tax_id, "2026-Q1")
    yield Site(office)
    office.close()


@pytest.fixture(autouse=True)
def undone_afterwards(request):
    yield
    if "site" in request.fixturenames:
        inbox = request.getfixturevalue("site").office.inbox
        for decision in inbox.decisions().decisions:
            if decision.state != "undone":
                inbox.undo(decision.number)


def words(response):
    body = re.sub(r"<[^>]*>", " ", response.text.partition("<main")[2].partition(">")[2])
    return " ".join(html.unescape(body).split())


def sent(site, path, form, **headers):
    """The screen that follows a form which is taken."""
    response = site.ask(path, form, **headers)
    assert response.status == 303, words(response)
    return site.ask(response.getheader("location"), **headers)


def href(response, id):
    return html.unescape(re.search(rf'id="{id}"[^>]* href="([^"]*)"', response.text)[1])


def address(site, name):
    (row,) = (r for r in site.office.inbox.scan_folder().documents if Path(r.path).name == name)
    return f"/document/{row.id}"


def test_a_group_shows_a_few_and_opens_to_all(site):
    queue = site.ask(f"/review?{Q3}")
    assert 'data-group="5"' in queue.text and queue.text.count('class="member"') == 3
    whole = html.unescape(re.search(r'href="(/review\?group=[^"]*)"', queue.text)[1])
    assert len(set(re.findall(r">(odd\d\.txt|wrong\d\.pdf)<", site.ask(whole).text))) == 5


def test_every_flag_is_reached(office, monkeypatch):
    monkeypatch.setattr("facturas.inbox.questions.queue_walk.DEFAULT_LIMIT", 2)
    inbox = office.add({f"{n}.txt": page(f"Número: F-{n} / Fecha: 15/08/2026") for n in range(3)})
    paths = [f"{n}.txt" for n in range(3)]
    inbox.record_decision(paths[0], paths=paths[1:], fields={"issuer_name": "Otro"}, who="mcp")
    first = Settling(inbox).queue(None, flags=True, group="")
    second = Settling(inbox).queue(first.queue.next_cursor, flags=True, group="")
    assert len({flag.path for flag in first.queue.flags + second.queue.flags}) == 3
    assert (first.flags_total, second.queue.next_cursor) == (3, None)
    assert Settling(inbox).queue(None, flags=False, group="").queue.next_cursor is None


def test_a_lesson_is_foreseen_reported_marked_listed_and_undone(site):
    document, form = address(site, "odd1.txt"), {"action": "confirm", "invoice_number": "1"}
    foreseen = " ".join(json.loads(site.ask(f"{document}/foresee", form).text)["lines"])
    assert "the value at “zarvel”" in foreseen and "that it settles: 4." in foreseen
    assert site.office.inbox.lessons().lessons == []
    saved = words(sent(site, document, form, Accept_Language="es"))
    assert "Guardado. Cuenta en el 3T 2026 como compra de Demo." in saved
    assert (
        "que resuelve: 4." in saved
        and "Demo, 3T 2026: el resultado del IVA varía en -315,00" in saved
    )
    assert 'data-lesson="invoice_number"' in site.ask(address(site, "odd2.txt")).text
    (lesson,) = site.office.inbox.lessons().lessons
    listed = words(site.ask("/history?show=lessons", Accept_Language="es"))
    assert "Número: 1 Aprendido de" in listed and "se ha aplicado: 4." in listed
    assert "odd1.txt" in words(site.ask(f"/history?client={CLIENT.tax_id}"))
    assert "Nothing has been decided" in words(site.ask(f"/history?client={OTHER.tax_id}"))
    assert "+315.00" in words(sent(site, "/history", {"undo": lesson.decision}))
    again = site.ask("/history", {"undo": lesson.decision}, Accept_Language="es")
    assert again.status == 409 and "already" not in again.text


def test_enter_alone_accepts_no_failed_sum(site):
    assert site.ask(address(site, "wrong1.pdf"), {"action": "confirm"}).status == 400


@pytest.mark.parametrize(
    ("name", "form", "said", "status"),
    [
        (
            "dollars.txt",
            {"action": "accept"},
            "It does not count yet. It is not in euros",
            "To review",
        ),
        ("twin1.pdf", {"action": "accept"}, "It does not count yet. Another document", "To review"),
        ("luz.pdf", {"recipient_tax_id": ""}, "It does not count yet.", "To review"),
        ("venta.pdf", {"deductible": "50"}, "changes no figure.", "Correct"),
        ("venta.pdf", {"deductible": "50", "invoice_number": "V-9"}, "%” has no effect", "Correct"),
        ("closed.pdf", {"deductible": "50"}, "is closed, and stays as filed", "Quarter closed"),
        ("luz.pdf", {"deductible": "50"}, "changes by +10.50", "Correct"),
    ],
)
def test_a_saved_decision_says_whether_it_counts(site, name, form, said, status):
    saved = sent(site, address(site, name), {"action": "save"} | form)
    assert said in words(saved) and "facturas decide" not in saved.text
    assert re.search(r'id="status">([^<]*)', saved.text)[1] == status


def test_a_double_click_records_one_decision(site):
    document, before = address(site, "wrong1.pdf"), len(site.office.inbox.decisions().decisions)
    form_id = re.search(r'name="form_id" value="(\w+)"', site.ask(document).text)[1]
    for _ in range(2):
        sent(site, document, {"action": "accept", "form_id": form_id})
    assert len(site.office.inbox.decisions().decisions) == before + 1


@pytest.mark.parametrize("whose", ["", Q3, f"client={CLIENT.tax_id}&year=2026"])
def test_next_goes_on_from_where_she_was(site, whose):
    saved = sent(site, f"{address(site, 'wrong2.pdf')}?{whose}", {"action": "exclude"})
    following = site.ask(href(saved, "next")).getheader("location")
    assert following.startswith(address(site, "wrong3.pdf"))
    skipped = site.ask(href(site.ask(following), "next")).getheader("location")
    assert not re.match("|".join(address(site, f"wrong{n}.pdf") for n in (1, 2, 3)), skipped)


def test_back_is_where_she_came_from_and_never_another_site(site):
    document, search = address(site, "luz.pdf"), "/search?q=457"
    found = site.ask(search).text
    assert "luz.pdf" in found and "luz2.pdf" not in found
    assert "luz.pdf" in site.ask("/search?q=FV26-457").text
    shown = site.ask(document, Referer=f"http://{site.address.netloc}{search}")
    action = html.unescape(re.search(r'action="([^"]*)" id="fields"', shown.text)[1])
    assert href(sent(site, action, {"action": "exclude"}), "back") == search
    for other in ("//other.example/x", "/\\other.example", "/\t/other.example", "javascript:x"):
        back = href(site.ask(f"{document}?{urlencode({'back': other})}"), "back")
        assert re.match(r"/(?![/\\\s])", back)


@pytest.mark.parametrize("name", ["cut.pdf", "cut.zip", "old.xyz"])
def test_a_damaged_file_is_downloaded(site, name):
    link = site.document(f"c/{name}") + "/file"
    assert link in site.ask("/files").text + site.ask("/files?kind=unsupported").text
    assert site.ask(link).data == FILES[f"c/{name}"]


def test_a_proposal_is_marked_and_a_category_holds_for_the_supplier(site):
    document, inbox = address(site, "luz.pdf"), site.office.inbox
    assert 'id="proposed"' in site.ask(document).text
    refused = site.ask("/categories", {"name": "Juguetes", "account": "100", "code": "G01"})
    assert refused.status == 400 and 'value="Juguetes"' in refused.text
    sent(site, "/categories", {"name": "Juguetes", "account": "600", "code": "G01"})
    form = {"action": "save", "category": "juguetes", "reach": "supplier", "capital_good": "yes"}
    assert site.ask(document, form | {"paid": "1/1/20"}).status == 400
    assert inbox.extract_invoice("c/luz2.pdf").category != "juguetes"
    assert 'id="proposed"' not in sent(site, document, form | {"irpf_share": "50"}).text
    assert inbox.extract_invoice("c/luz2.pdf").category == "juguetes"
    own, default = (each.choices for each in inbox.decisions().decisions[:2])
    assert (own, default) == ({"capital_good": True}, {"category": "juguetes", "irpf_share": 50})


def test_a_sheet_is_previewed_and_then_its_rows_count(site):
    (item,) = (d for d in site.office.inbox.review_queue().documents if d.path.endswith(".csv"))
    chooser = f"/document/{item.id}/columns"
    assert "Tarde" in site.ask(f"/document/{item.id}").text
    columns = {f"column.{n}": name for n, name in enumerate(["issue_date", "", "total", "total"])}
    form = {"kind": "takings", **columns}
    refused = site.ask(chooser, form)
    assert refused.status == 400 and "--column" not in refused.text
    preview = site.ask(chooser, form | {"rate": "10", "action": "preview"})
    assert "Documents: 18 · Total: 5,940.00" in words(preview)
    assert site.office.vat("2026-Q2").net_vat == 0
    assert "read as takings: 18." in words(sent(site, chooser, form | {"rate": "10"}))
    summary = site.office.vat("2026-Q2")
    assert summary.net_vat == 18 * 30
    (row,) = (each for each in summary.included if each.part == "row 10")
    shown = site.ask(f"/document/{row.id}", Accept_Language="es").text
    assert 'aria-current="true"><th scope="row">10<' in shown and "fila 10" in shown
    assert "20/05/2026" in shown and "22/05/2026" in shown


def test_a_sheet_of_no_client_is_given_one_or_excluded(office):
    inbox = office.add({"c/a.pdf": bill(), "loose/hoja.csv": LISTED})
    inbox.add_client(CLIENT.tax_id, "Demo", ["c"])
    settling, (item,) = Settling(inbox), inbox.review_queue().documents
    assert settling.sheet(item.id, None).needs_owner
    (excluded,) = settling.decide(item.id, DecisionRequest(exclude=True)).recorded
    assert settling.sheet(item.id, None).excluded_by == excluded.decision.number
    inbox.undo(excluded.decision.number)
    choice = SheetChoice("takings", ("issue_date", "", "total", ""), "10", owner=CLIENT.tax_id)
    settling.say_what_it_lists(item.id, choice, "")
    assert office.vat("2026-Q2").net_vat == 18 * 10


def test_undoing_an_entry_leaves_a_screen_that_says_so(site):
    form = {"client": CLIENT.tax_id, "issue_date": "4/7/26", "total_10": "110"}
    document = href(sent(site, "/enter?type=takings", form), "made")
    number = site.office.inbox.decisions().decisions[0].number
    undone = words(sent(site, document, {"action": "undo", "decision": number}))
    assert "Undone. Demo, Q3 2026: the IVA result changes by -10.00" in undone


ENTRIES = [
    ("takings", {"total_10": "110", "total_21": "121"}, "changes by +31.00"),
    (
        "sale",
        {"invoice_number": "M-1", "recipient_tax_id": OTHER.tax_id, "base_21": "100"},
        "+21.00",
    ),
    (
        "purchase",
        {"invoice_number": "M-2", "issuer_tax_id": OTHER.tax_id, "base_10": "100"},
        "-10.00",
    ),
    (
        "sale",
        {"document_type": "simplified_invoice", "invoice_number": "S", "base_4": "50"},
        "+2.00",
    ),
    ("payroll", {"base_amount": "3.000", "irpf_amount": "300", "employees": "2"}, "as payroll of"),
    ("social_security", {"total": "300"}, "for IRPF alone"),
    ("depreciation", {"total": "250"}, "for IRPF alone"),
    ("expense", {"total": "40", "category": "interest"}, "for IRPF alone"),
]


@pytest.mark.parametrize(("kind", "fields", "said"), ENTRIES)
def test_each_kind_of_entry(site, kind, fields, said):
    form = {"client": CLIENT.tax_id, "issue_date": "4/7/26", **fields}
    made = sent(site, f"/enter?type={kind}", form)
    assert said in words(made) and "It counts" in words(made) and "--set" not in made.text
    assert site.ask(href(made, "made")).status == 200


def test_the_page_has_every_type_of_entry_and_names_every_fact(site):
    offered = {*enter.FORMS, *re.findall(r'value="(\w+)"', site.ask("/enter?type=sale").text)}
    assert offered >= TYPES.keys()
    assert {f"fact_{kind}" for kind in affected._BY_FACT} <= catalogue()["decide"].keys()


def test_a_refused_entry_keeps_what_was_typed(site):
    form = {"client": CLIENT.tax_id, "issue_date": "4/7/26", "base_21": "100"}
    refused = site.ask("/enter?type=purchase", form)
    assert refused.status == 400 and 'value="4/7/26"' in refused.text
    assert 'id="e-issuer_tax_id"></span>' not in refused.text


def test_a_rate_is_given_or_comes_with_the_ecbs_file(site):
    document = address(site, "dollars.txt")
    assert 'data-focus="exchange_rate"' in site.ask(document).text
    assert "-16.80" in words(sent(site, document, {"action": "save", "exchange_rate": "1,25"}))
    site.office.inbox.undo(site.office.inbox.decisions().decisions[0].number)
    assert site.upload("/rates", "file", "eurofxref.zip", b"not this").status == 400
    rates = zipped({"eurofxref-hist.csv": b"Date,USD,\n2027-11-15,1.05,\n"})
    assert site.upload("/rates", "file", "eurofxref-hist.zip", rates).status == 303
    assert "15/11/2027" in site.ask("/rates").text and "It counts in" in site.ask(document).text
    assert site.office.vat("2027-Q4").net_vat == -20
    (added,) = site.office.home.glob("eurofxref*")
    added.unlink()


@pytest.mark.parametrize(
    ("field", "line", "value"),
    [
        ("irpf_amount", "IRPF 15% |-150,00|", "150,00"),
        ("total", "|–250,00|", "-250,00"),
        ("total", "|250,00-|", "-250,00"),
        ("total", "|(250,00)|", "-250,00"),
        ("total", "1.250,00 |€|", "1.250,00"),
        ("total", "|€|", ""),
        ("total", "|Total|", ""),
        ("base", "|$1,250.50|", "1.250,50"),
        ("base", "1 |250,00|", "1.250,00"),
        ("rate", "IVA |(21%)|", "21"),
        ("issue_date", "Fecha: 3 de |agosto| de 2026", "03/08/2026"),
        ("issue_date", "|Fecha:15.08.26|", "15/08/2026"),
        ("issue_date", "|agosto|", ""),
        ("issuer_tax_id", "CIF: B |12.345.674|", "B12345674"),
        ("invoice_number", "|Nº:F-12/26,|", "F-12/26"),
        ("issuer_name", "|S.L.|", "S.L."),
    ],
)
def test_a_clicked_word_gives_the_value_that_it_is_part_of(field, line, value):
    assert clicks.filling(field, *map(str.strip, line.split("|")), is_refund=False) == value


def test_a_refunds_withholding_is_negative():
    assert clicks.filling("irpf_amount", "", "150,00", "", is_refund=True) == "-150,00"
