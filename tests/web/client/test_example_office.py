"""A client's screens over the example office. Each test that changes something has its own client."""

import io
import os
import re
import shutil
from datetime import datetime
from decimal import Decimal

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

import facturas
from tests.office import Office
from tests.test_example_office import ACADEMY, ARCHITECT, BAR, EXAMPLE, FIRM, RETAILER
from tests.web.client.screens import Screen
from tests.web.test_requests import Site

SHARES = "//*[@id='documents']//td[contains(@class, 'share')]"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("clients").resolve())
    shutil.copytree(EXAMPLE / "clientes", office.folder, dirs_exist_ok=True)
    sheet = shutil.copy(EXAMPLE / "clientes.csv", office.place)
    facturas.Inbox(None, office.home).load_clients(sheet, 2026)
    office.inbox.set_profile(ARCHITECT, 2026, income_tax="simplified", previous_income=9000)
    office.inbox.record_payroll(FIRM, 6000, withheld=600, people=2, quarter="2026-Q3")
    office.inbox.set_profile(FIRM, 2026, opening_credit=50_000)
    yield Site(office)
    office.close()


@pytest.mark.parametrize(
    "address",
    [
        f"{FIRM}/form/303?quarter=2026-Q3",  # with credit
        f"{ACADEMY}/form/303?quarter=2026-Q4",  # with box 44
        f"{ARCHITECT}/form/115?quarter=2026-Q3",
        f"{ARCHITECT}/form/130?quarter=2026-Q3",
        f"{FIRM}/form/111?quarter=2026-Q3",  # with wages
        f"{ACADEMY}/form/390?year=2026",
        f"{FIRM}/form/347?year=2026",
        f"{ARCHITECT}/form/180?year=2026",
    ],
)
def test_each_box_opens_to_what_adds_up_to_it(site, address):
    draft = Screen(site, f"/client/{address}")
    assert draft.all("//a[@data-box]")
    for link in draft.all("//a[@data-box]"):
        opened = Screen(site, (to := link.get("href").partition("#")[0]), site.ask_now(to))
        if "." not in link.text:
            assert f"a count, not an amount: {link.text}." in opened.text("documents")
            continue
        *parts, total = opened.figures("//*[@id='makeup']//td")
        assert sum(parts) == total == Decimal(link.text.replace(",", "")), link.get("data-box")
        if shares := opened.figures(SHARES):
            assert sum(shares) == parts[0], link.get("data-box")
        assert "Not from documents" not in opened.text("makeup"), link.get("data-box")


def test_the_rent_of_a_quarter_is_three_invoices(site):
    opened = Screen(site, f"/client/{ARCHITECT}/form/115?quarter=2026-Q3&box=03")
    assert opened.figures(SHARES) == [114] * 3  # 19 % of 600


def test_no_screen_names_a_command_or_shows_a_key(site):
    screens = ["", "/close", "/year", "/totals", "/missing", "/downloads", "/profile", "/payees"]
    screens += ["/premises", "/payroll", "/form/303/filed", "/form/180/state", "/left-out"]
    screens += [f"/form/{name}" for name in facturas.inbox.vocabulary.FORMS]
    for client, screen in ((c, s) for c in (ARCHITECT, RETAILER) for s in screens):
        address = f"/client/{client}{screen}?quarter=2026-Q4"
        shown = Screen(site, address, site.ask_now(address, Accept_Language="es"))
        words = " ".join(shown.all("//main//text()[not(ancestor::*[@id='folders'])]"))
        assert shown.status == 200, address
        assert not re.findall(r"facturas [a-z]+ -|--[a-z]|\w+_\w+|\bthe\b", words), address


def test_a_retailer_has_the_309_and_a_monthly_filer_its_months(site):
    summary = Screen(site, f"/client/{RETAILER}?quarter=2026-Q3")
    assert "Draft modelo 309" in summary.text() and "Modelo 303" not in summary.text()
    profile = summary.follow("Profile").send("@id='settings'", scheme="general", monthly="yes")
    assert "The profile is saved" in profile.text("done")
    forms = Screen(site, summary.address).text("forms")
    assert all(f"Modelo 303 IVA {m} 2026" in forms for m in ("July", "August", "September"))
    assert Screen(site, summary.address).follow("Returns").address.endswith("303?month=2026-09")


def test_a_blocker_leads_to_the_form_that_mends_it_and_back(site):
    draft = Screen(site, f"/client/{ARCHITECT}/form/180?year=2026")
    assert draft.blockers == ["data"]
    form, typed = draft.follow("Premises of B99900235"), {"street": "Mayor", "postcode": "28013"}
    refused = form.send("@id='premises'", reference="123", **typed)
    assert refused.status == 400 and refused.all("//*[@id='f-street']/@value") == ["Mayor"]
    typed |= {"street_type": "CL", "number": "1", "municipality": "Madrid"}
    mended = refused.send("@id='premises'", no_reference="yes", municipality_code="28079", **typed)
    assert (mended.address.startswith(draft.address), mended.blockers) == (True, [])


def test_a_partys_province_is_given_from_its_row(site):
    draft = Screen(site, f"/client/{FIRM}/form/347?year=2026")
    mended = draft.follow("Give its province").send("@id='payee'", province="Sevilla")
    assert "Province 41" in mended.text("rows") and "Give its" not in mended.text("rows")


def test_pay_is_entered_for_a_quarter_and_shown_behind_its_box(site):
    form = Screen(site, f"/client/{BAR}/form/111?quarter=2026-Q4").follow("Payroll")
    draft = form.send("@id='payroll'", people="3", gross="9.000", withheld="450,50")
    assert "The whole staff450.50" in draft.open("//a[@data-box='03']").text("makeup")


def test_what_was_filed_is_recorded_and_the_year_shows_the_difference(site):
    form = Screen(site, f"/client/{BAR}/form/303?quarter=2026-Q1").follow("Record what was filed")
    refused = form.send("@id='record-filed'", box_27="100", box_71="mucho")
    assert refused.all("//input[@aria-invalid]/@name") == ["box_71"]
    draft = refused.send("@id='record-filed'", box_71="60", other_1="43", figure_1="0", box_45="40")
    assert "71 differs60.00" in draft.text("filed")
    (filed,) = site.office.inbox.list_filed("303", BAR, "2026-Q1").returns
    assert filed.boxes == {"27": 100, "45": 40, "71": 60, "43": 0}
    assert "Q1 2026" in Screen(site, f"/client/{BAR}/form/390?year=2026").text("differences")


def test_a_profile_changes_only_what_she_changed(site):
    opened = Screen(site, f"/client/{BAR}/profile?year=2027")
    site.office.inbox.set_profile(BAR, 2027, phone="600000000", sii=True)
    refused = opened.send("@id='settings'", iban="ES00", refund="yes")
    assert refused.all("//input[@aria-invalid]/@name") == ["iban"]
    saved = refused.send("@id='settings'", iban="", prorrata="80")
    now = site.office.inbox.client_profile(BAR, 2027)
    assert (now.phone, now.sii, now.refund, now.prorrata) == ("600000000", True, True, 80)
    assert saved.send("@id='settings'").status == 400
    saved.send("@id='settings'", prorrata="", refund=None)
    now = site.office.inbox.client_profile(BAR, 2027)
    assert (now.refund, now.prorrata, now.sii) == (False, None, True)


def test_each_group_of_the_totals_opens_to_its_documents(site):
    totals = Screen(site, f"/client/{ARCHITECT}/totals?year=2026&by=party")
    assert len(totals.all("//*[@id='chart']//*[@class='now']")) == 2
    rent = totals.follow("Inmuebles Ficticios")
    assert (rent.figures(SHARES), rent.text("total")) == ([726] * 12, "8,712.00")


def prepared(site, client, form, **sent):
    report = Screen(site, f"/client/{client}/downloads?quarter=2026-Q3").send(form, **sent)
    return report, [site.ask_now(href).data for href in report.all("//a[@download]/@href")]


def test_the_lists_and_ledgers_say_what_they_hold(site):
    report, (data,) = prepared(site, ARCHITECT, "@id='listing'", format="xlsx")
    assert ("Rows written: 5" in report.text(), load_workbook(io.BytesIO(data)).active.max_row) == (
        True,
        6,
    )
    assert report.follow("See all that is left out").status == 200
    for kind in ("ledger", "unified"):
        _, (data,) = prepared(site, ARCHITECT, "@id='ledgers'", format=kind)
        assert len(load_workbook(io.BytesIO(data)).sheetnames) == 2
    released = site.ask(f"/client/{ARCHITECT}/export?quarter=2026-Q3", {"format": "csv"})
    assert released.data.count(b"\n") == 6
    assert "Prepare it again" in Screen(site, f"/client/{BAR}/downloads/0123").text("done")


def test_a_file_for_aeat_says_what_it_lacks_before_it_is_taken(site):
    report, (data,) = prepared(site, ARCHITECT, ".//@value='115'", format="aeat")
    assert report.blockers == ["data"] and "all the same" in report.text("files")
    report.follow("Open the profile").send("@id='settings'", surnames="Ejemplo", given_name="Marta")
    report, (data,) = prepared(site, ARCHITECT, ".//@value='115'", format="aeat")
    assert report.blockers == [] and data.startswith(b"<T115020263T") and b"MARTA" in data


def test_an_accounting_export_uses_her_accounts_and_then_gives_only_what_is_new(site):
    chart = b"Cuenta;Nombre;NIF\n41000077;Inmuebles Ficticios;B99900235\n62100000;Alquileres;\n"
    sent = site.upload(f"/client/{ARCHITECT}/accounts", "accounts", "plan.csv", chart)
    assert "Subaccounts read: 2, of 8 digits" in Screen(site, "", sent).text("done")
    asked = {"format": "accounting", "program": "sage"}
    assert prepared(site, ARCHITECT, "@id='accounting'", first_number="x", **asked)[0].status == 400
    report, files = prepared(site, ARCHITECT, "@id='accounting'", **asked)
    assert "Entries: 5" in report.text("sums") and any(b"41000077" in each for each in files)
    report, files = prepared(site, ARCHITECT, "@id='accounting'", format="accounting")
    assert files == [] and "Exported before: 5" in report.text("sums")


def test_the_year_fills_in_and_the_draft_and_the_message_are_copied(site, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(site.url)
    client = f"http://{site.address.netloc}/client/{ACADEMY}"
    page.goto(f"{client}/year?year=2026")
    expect(page.locator("[data-form='390']")).to_contain_text("No está listo")
    page.goto(f"{client}?quarter=2026-Q1")
    expect(page.locator("[data-form='303'] .state")).to_have_text("Listo")
    page.goto(f"{client}/form/303/filed?quarter=2026-Q1")
    page.locator("#f-box_27").fill("1")
    page.get_by_role("button", name="Rellenar las vacías").click()
    expect(page.locator("#f-box_27")).to_have_value("1")
    expect(page.locator("#f-box_110")).to_have_value("0,00")
    (broken := site.office.folder / "Academia Espejismo/roto.pdf").write_bytes(b"%PDF-")
    os.utime(broken, (datetime(2026, 9, 15).timestamp(),) * 2)
    page.goto(f"{client}/missing?quarter=2026-Q3")
    page.get_by_role("button", name="Copiar el mensaje").click()
    expect(page.locator("#copied")).to_have_text("Copiado.")
    assert "roto.pdf" in page.evaluate("navigator.clipboard.readText()")
