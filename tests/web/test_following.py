"""In a browser, from an empty home: a screen follows the index, or says why it cannot."""

import re

import pytest
from playwright.sync_api import expect

from tests.office import Office
from tests.papers import CLIENT, OTHER, bill, sale
from tests.web.test_requests import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("following").resolve(), settle_seconds=600)
    office.add({"Demo/a.pdf": bill(), "Demo/v.pdf": sale()})
    yield Site(office, "review")
    office.close()


def enter(page, site, path=None):
    page.goto(site.url)
    if path:
        page.goto(f"http://{site.address.netloc}{path}")


def test_a_first_run_needs_nothing_but_the_page(site, page):
    enter(page, site)
    field = page.get_by_label("O pegue la ruta")
    field.fill("clientes")
    field.press("Enter")
    expect(page.locator("#e-folder")).to_contain_text("No existe la carpeta")
    enter(page, site, f"/folders/choose?at={site.office.place}")
    page.get_by_role("link", name="clientes", exact=True).click()
    page.get_by_role("button", name="Usar la carpeta «clientes»").click()
    expect(page.get_by_label("NIF: Demo")).to_have_value(CLIENT.tax_id)

    # What she is typing, and where, outlasts an update.
    name = page.get_by_label("Nombre: Demo")
    name.fill("La Demo")
    name.press("Home")
    site.office.put("Nube/a.pdf", bill("N-1", recipient=OTHER))
    expect(page.get_by_label("NIF: Nube")).to_have_value(OTHER.tax_id)
    page.keyboard.type("¡")
    expect(name).to_have_value("¡La Demo")
    page.get_by_role("button", name="Añadir los clientes marcados").dblclick()
    expect(page.locator(".board tbody tr")).to_have_count(2)
    expect(page.get_by_role("link", name="¡La Demo")).to_be_visible()
    assert str(site.office.folder) in (site.office.home / "config.toml").read_text()


def test_it_says_that_it_is_reading_and_keeps_the_focus(site, page):
    enter(page, site, "/?quarter=2026-Q3")
    link = page.locator(f"#client-{CLIENT.tax_id}").get_by_role("link", name="303")
    link.focus()
    # A new file that cannot be read is taken to be half written, so it stays pending.
    (half := site.office.folder / "Demo/b.pdf").write_bytes(b"%PDF-1.7")
    expect(page.locator("#activity")).to_have_text("Leyendo archivos: quedan 1")
    expect(page.locator(".board")).not_to_contain_text("Documentos listos")
    expect(link).to_be_focused()
    half.write_bytes(bill("F-2", 50000).pdf())
    expect(page.locator(".board")).to_contain_text("-105,00 €")
    expect(page.locator("#activity")).to_be_hidden()
    expect(link).to_be_focused()


def test_it_goes_on_after_a_refused_form_and_a_restart(site, page):
    enter(page, site, "/clients/new")
    page.locator("#f-tax_id").fill("B1")
    for _ in range(2):
        with page.expect_navigation():
            page.locator("#f-tax_id").press("Enter")
    expect(page.locator("#refusal")).to_be_visible()
    site.stop()
    expect(page.locator("#alert-lost")).to_be_visible()
    page.locator("#f-tax_id").press("Enter")  # it is not sent
    site.office.put("Nuevo/x.doc", b"x")
    site.start()
    expect(page.get_by_label("Nombre: Nuevo")).to_be_visible()
    expect(page.locator("#alert-lost")).to_be_hidden()
    expect(page.locator("#f-tax_id")).to_have_value("B1")
    expect(page).to_have_url(re.compile("/clients/new$"))


def test_a_box_that_loses_its_last_invoice_does_not_go_on_showing_it(site, page):
    enter(page, site, f"/client/{CLIENT.tax_id}?quarter=2026-Q3&box=09")
    expect(page.locator("main")).to_contain_text("v.pdf")
    (site.office.folder / "Demo/v.pdf").unlink()
    expect(page.locator("main:not(.stale)", has_text="v.pdf")).to_have_count(0)


def test_it_says_when_what_is_on_view_goes_and_when_it_is_shut_out(site, page):
    enter(page, site, site.document("Demo/b.pdf"))
    (path := site.office.folder / "Demo/b.pdf").rename(away := site.office.place / "b.pdf")
    expect(page.locator("#alert-gone")).to_be_visible()
    away.rename(path)
    expect(page.locator("#alert-gone")).to_be_hidden()
    site.ask("/shut-out", {"a": ""})
    expect(page.locator("#alert-locked")).to_be_visible()
