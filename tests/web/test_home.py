"""The home screen, adding clients, and mending what the whole office depends on."""

import html
import re
import shutil

import pytest

from examples.paper import Party
from tests.office import Office, until
from tests.papers import CLIENT, OTHER, bill, sale
from tests.web.test_every_route import Page
from tests.web.test_requests import Site

HOME, Q3 = "/?quarter=2026-Q3", "2026-Q3"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("home").resolve())
    files = {
        "demo/a.pdf": bill(),
        "demo/v.pdf": sale(recipient=Party("Lejano, S.L.", "B99900201")),
        "demo/wrong.pdf": bill("F-2", total=1),
        "nube 1/a.pdf": bill("N-1", recipient=OTHER),
        "otra/nota.txt": b"Aviso",
    }
    office.add(files).add_client(CLIENT.tax_id, "Demo", ["demo"])
    yield Site(office)
    office.close()


def text_of(response, id, tag="span"):
    return html.unescape(re.search(rf'id="{id}"[^>]*>(.*?)</{tag}>', response.text, re.S)[1])


def name_of(site, tax_id):
    return site.office.inbox.client_profile(tax_id).name


def test_a_row_says_what_is_due_and_leads_to_each_blocker(site):
    row = text_of(site.ask(HOME), f"client-{CLIENT.tax_id}", "tr")
    assert '<time datetime="2026-10-20">' in row and "/form/303?quarter=2026-Q3" in row
    (address,) = re.findall(r'data-blocker="waiting" href="([^"]+)">Review documents: 1', row)
    assert "wrong.pdf" in site.ask(address).text
    assert CLIENT.tax_id in site.ask(HOME + "&find=d%C3%A9m&show=blocked").text
    for query in ("&show=ready", "&find=nadie"):
        assert "No client fits" in site.ask(HOME + query).text


def test_a_quarter_with_no_invoice_is_not_shown_as_ready(site):
    row = text_of(site.ask("/?quarter=2025-Q1"), f"client-{CLIENT.tax_id}", "tr")
    assert "No invoice in this quarter" in row and "Documents ready" not in row


def test_a_name_changes_only_if_she_says_so(site):
    form = {"tax_id": "b-87654323", "name": "Otro", "activity": "A05411"}
    refused = site.ask("/clients", form)
    assert refused.status == 400 and "already a client, named “Demo”" in text_of(refused, "e-name")
    assert 'value="A05411"' in refused.text and 'name="rename"' in refused.text
    assert site.ask("/clients", form | {"name": "DEMO"}).status == 303
    assert name_of(site, CLIENT.tax_id) == "Demo"
    for name in ("Otro", "Demo"):
        assert site.ask("/clients", form | {"name": name, "rename": "on"}).status == 303
        assert name_of(site, CLIENT.tax_id) == name


def test_a_path_may_be_in_quotes_and_a_double_click_counts_once(site):
    folder = site.office.folder / "nube 1"
    form = {"tax_id": OTHER.tax_id, "name": "Nube", "folder": f' "{folder}" ', "form_id": "1"}
    first = site.ask("/clients", form)
    assert site.office.inbox.remove_client(OTHER.tax_id).folders == [str(folder)]
    assert site.ask("/clients", form).getheader("location") == first.getheader("location")
    assert name_of(site, OTHER.tax_id) is None


def test_a_client_that_no_screen_lists_yet_is_said_to_be_so(site):
    added = site.ask("/clients", {"tax_id": "B99900219", "name": "Sin papeles"})
    assert "with no folder or invoice yet: 1" in site.ask(added.getheader("location")).text


def test_one_bad_row_keeps_every_proposed_client_out(site):
    form = {"proposed": "more", "take": [".a", ".b"], "tax_id.a": "B99900227", "name.a": "Bien"}
    refused = site.ask("/clients/proposed", form | {"tax_id.b": "B1", "name.b": "Mal"})
    assert refused.status == 400 and name_of(site, "B99900227") is None


def test_a_spreadsheet_is_shown_with_its_renamings_before_it_is_loaded(site):
    sheet = f"NIF;Nombre;Carpeta\n{CLIENT.tax_id};Demo Dos;demo\n99900020A;Marta;clientes/otra\n"
    shown = site.upload("/clients/sheet", "sheet", "a.csv", sheet.encode(), {"year": "2026"})
    assert "Renamed: it is now “Demo”" in shown.text and name_of(site, "99900020A") is None
    ((_, action, fields),) = Page(shown.text).forms
    assert site.ask(action, fields).status == 303
    rows = {row.name: row.folders for row in site.office.inbox.clients_overview().clients}
    assert rows == {
        "Demo Dos": [str(site.office.folder / "demo")],
        "Marta": [str(site.office.folder / "otra")],
    }
    bad = site.upload("/clients/sheet", "sheet", "a.csv", b"NIF;Nombre\nB1;Mal\n", {"year": "2026"})
    assert bad.status == 400 and "Row 2" in text_of(bad, "refusal", "p")


def test_folders_that_were_named_stay_as_they_are(site):
    assert site.ask(f"/folders/choose?at={site.office.place}").status == 409
    assert site.ask("/folders", {"folder": str(site.office.place)}).status == 409
    for folder in (site.office.folder, site.office.folder / "demo"):
        assert site.ask("/folders/forget", {"folder": str(folder)}).status in (400, 409)
    assert site.office.status().documents == 5


def test_a_folder_that_is_gone_for_good_is_forgotten(site):
    site.office.inbox.add_client("B99900235", "Se fue", [site.office.put("fue/x.doc", b"x").parent])
    shutil.rmtree(gone := site.office.folder / "fue")
    assert f'value="{gone}"' in site.ask("/folders").text
    assert site.ask("/folders/forget", {"folder": str(gone)}).status == 303
    assert site.office.status().index.offline == []


def test_stale_readings_are_read_again(site):
    (site.office.home / "rules.toml").write_text('[wordings]\nnumber = ["Correlativo"]')
    assert 'href="/folders#readings"' in site.ask(HOME).text
    assert site.ask("/reindex", {"form_id": "2"}).status == 303
    said = site.ask("/folders").text
    assert "Documents read again: 0" in said and "concerns them: 5" in said
    assert "older rules" not in site.ask(HOME).text and site.office.status().index.stale == 0


def test_a_lost_journal_is_restored_even_if_the_page_starts_without_it(site):
    home, copy = site.office.home, site.ask("/backup", {"a": ""}).data
    site.stop()
    (home / "decisions.db").unlink()
    site.start()
    lost = site.ask(HOME, Accept_Language="es")
    assert lost.status == 409 and "Recuperar de las copias" in lost.text
    assert "Tick the box" in site.ask("/restore", {"way": "without"}).text
    assert site.ask("/restore", {"way": "automatic"}).status == 303
    assert "Marta" in site.ask(HOME).text
    until(lambda: site.office.status().folders[0].watched)

    shutil.rmtree(home / "backups")
    (home / "decisions.db").write_bytes(b"damaged" * 1000)
    assert site.ask("/restore", {"way": "automatic"}).status == 409
    sure = {"way": "file", "sure": "on"}
    assert site.upload("/restore", "copy", "a.db", b"not one", sure).status == 409
    assert site.upload("/restore", "copy", "a.db", copy, sure).status == 303
    assert "Marta" in site.ask(HOME).text
