from openpyxl import load_workbook
from playwright.sync_api import expect

from examples.paper import Party
from tests.papers import CLIENT, bill


def test_correct_the_wrong_total_undo_it_and_export(office, page):
    page.goto(office.start("review", "--demo").stdout.readline().strip())
    page.get_by_role("link", name="Estudio Ficticio Almendro").click()
    expect(page.locator("#result")).to_have_text("243,00 €")
    page.get_by_role("link", name="informática.pdf").click()
    expect(page.locator("#findings")).to_contain_text("los importes suman 1.210,00")
    total = page.get_by_label("Total", exact=True)
    total.focus()
    expect(page.locator(".found.active")).to_have_attribute("data-field", "total")
    page.locator('.word[data-text="210,00"]').click()
    expect(total).to_have_value("210,00")
    expect(page.locator("#findings")).to_contain_text("El total dice 210,00")
    total.fill("1.210")
    expect(page.locator("#sound")).to_be_visible()
    total.press("Enter")
    expect(page.locator("#status")).to_have_text("Correcta")
    page.locator("#back").click()
    expect(page.locator("#result")).to_have_text("33,00 €")
    page.get_by_role("link", name="informática.pdf").click()
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.locator("#status")).to_have_text("Por revisar")
    page.locator("#back").click()
    expect(page.locator("#result")).to_have_text("243,00 €")
    page.get_by_role("link", name="Descargas").click()
    page.get_by_role("button", name="Exportar a Excel").click()
    with page.expect_download() as download:
        page.locator("#files a[download]").click()
    download.value.save_as(saved := office.place / "export.xlsx")
    assert load_workbook(saved).active.max_row == 1 + 5


def test_new_files_keys_markup_and_closing(office, page):
    markup = "<img src=x onerror=alert(1)> S.L."
    page.goto(office.start("watch", office.folder, "--web").stdout.readline().strip())
    expect(page.get_by_text("Aún no hay clientes")).to_be_visible()
    office.put("a.pdf", bill(cents=90000, total=1))
    office.put("b&amp;.pdf", bill("F-2", total=1))
    office.holds(2)
    office.inbox.record_decision("a.pdf", fields={"issuer_name": markup})
    office.put("c.pdf", bill("F-3", issuer=Party("<b>Negrita</b>, S.L.", "B99900029")))
    page.locator(f"tr:has([value='{CLIENT.tax_id}']) [name=take]").check()
    page.get_by_role("button", name="Añadir los clientes marcados").click()
    page.get_by_role("link", name="Por revisar").click()
    expect(page.get_by_role("cell", name=markup)).to_be_visible()
    page.get_by_role("link", name="a.pdf").click()
    for key, selector, shown in (
        ("a", "#status", "Correcta"),
        ("n", "h1", "b&amp;.pdf"),
        ("x", "#status", "Excluido"),
    ):
        page.wait_for_load_state()
        page.keyboard.press(key)
        expect(page.locator(selector)).to_have_text(shown)
    office.holds(3)
    page.goto(page.url.split("/document")[0] + f"/client/{CLIENT.tax_id}?quarter=2026-Q3")
    expect(page.get_by_role("cell", name="<b>Negrita</b>, S.L.")).to_be_visible()
    assert page.locator("main img, main b").count() == 0
    page.get_by_role("link", name="Cerrar el trimestre").click()
    page.get_by_label("Sé que no está listo").check()
    page.get_by_role("button", name="Cerrar el trimestre").click()
    expect(page.get_by_role("link", name="Reabrir")).to_be_visible()
    (office.folder / "c.pdf").unlink()
    expect(page.get_by_role("heading", name="Cambios desde el cierre")).to_contain_text("21,00")
