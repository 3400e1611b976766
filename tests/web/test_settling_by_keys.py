"""What only a browser shows: the focus, the keys, clicks on words, and unsaved edits."""

import pytest
from playwright.sync_api import expect

from tests.lessons.pages import page as invoice
from tests.office import Office
from tests.papers import CLIENT, OTHER, bill
from tests.web.test_requests import Site
from tests.web.test_settling import LISTED

TWO_NUMBERS = "Factura nº: A-{0} / Nº de factura: B-{0} / Fecha: 15/08/2026"
FILES = {
    "c/first.txt": invoice(TWO_NUMBERS.format(1), 90000),
    "c/like.txt": invoice(TWO_NUMBERS.format(2), 80000),
    "c/second.txt": invoice(
        TWO_NUMBERS.format(3), 70000, seller=f"{OTHER.name} / CIF {OTHER.tax_id}"
    ),
    "c/third.pdf": bill("W-1", total=1),
    "c/words.txt": invoice("Número: Z-1 / Fecha: 3 de agosto de 2026", foot="Saldo –250,00 €"),
    "c/hoja.csv": LISTED,
    "c/sides.txt": invoice(
        "Número: S-1 / Fecha: 15/11/2026", seller=f"NIF {CLIENT.tax_id}", buyer=""
    ),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("site").resolve())
    inbox = office.add(FILES)
    inbox.add_client(CLIENT.tax_id, "Demo", ["c"])
    inbox.sync()
    yield Site(office)
    office.close()


def visit(site, page, path):
    page.goto(site.url)
    page.goto(f"http://{site.address.netloc}{path}")


def test_an_ordinary_doubt_takes_at_most_three_keys(site, page):
    def settle(name, keys):
        assert len(keys) <= 3
        expect(page.locator("h1")).to_have_text(name)
        expect(page.get_by_label("Número", exact=True)).to_be_focused()
        for key in keys:
            page.keyboard.press(key)
            if key == "Enter":
                expect(page.locator("#next")).to_be_focused()

    def number(name):
        return site.office.inbox.extract_invoice(f"c/{name}").invoice.invoice_number

    (other,), kept = {"A", "B"} - {number("first.txt")[0]}, number("second.txt")
    visit(site, page, f"/review?client={CLIENT.tax_id}&quarter=2026-Q3")
    page.keyboard.press("n")
    expect(page.locator("#foresight")).to_contain_text("Otros documentos que resuelve: 1.")
    settle("first.txt", ["ArrowDown", "Enter", "n"])
    settle("second.txt", ["Enter", "n"])
    expect(page.get_by_label("Total", exact=True)).to_be_focused()
    assert list(map(number, ("first.txt", "like.txt", "second.txt"))) == [
        f"{other}-1",
        f"{other}-2",
        kept,
    ]
    assert site.office.vat().net_vat == -(189 + 168 + 147)


def test_one_key_swaps_the_parties(site, page):
    visit(site, page, site.document("c/sides.txt"))
    issuer, recipient = (page.get_by_label(f"NIF del {who}") for who in ("emisor", "destinatario"))
    expect(issuer).to_be_focused()
    page.keyboard.press("ArrowDown")
    assert (issuer.input_value(), recipient.input_value()) == ("", CLIENT.tax_id)
    page.keyboard.type(OTHER.tax_id)
    page.keyboard.press("Enter")
    expect(page.locator("#report")).to_contain_text("Cuenta en el 4T 2026 como compra de Demo.")


def test_edits_are_not_discarded_without_a_word(site, page):
    visit(site, page, site.document("c/third.pdf"))
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.keyboard.type("121")
    page.keyboard.press("Alt+n")
    expect(page.locator("#unsaved")).to_be_visible()
    page.locator("#back").click(no_wait_after=True)
    expect(page.locator("#sound")).to_be_visible()
    expect(page.get_by_label("Total", exact=True)).to_have_value("121")
    assert asked == ["beforeunload"]
    page.keyboard.press("Alt+n")
    expect(page.locator("h1")).not_to_have_text("third.pdf")


def test_a_click_fills_the_whole_value_and_never_empties_a_field(site, page):
    visit(site, page, site.document("c/words.txt"))
    day, total = (page.get_by_label(label, exact=True) for label in ("Fecha", "Total"))
    day.fill("")
    page.locator('.word[data-text="agosto"]').click()
    expect(day).to_have_value("03/08/2026")
    total.focus()
    page.locator('.word[data-text="€"]').click()
    expect(total).to_have_value("-250,00")
    page.locator('.word[data-text="Saldo"]').click()
    expect(page.locator("#e-total")).to_have_text("«Saldo» no es un importe.")
    expect(total).to_have_value("-250,00")


def test_the_preview_follows_each_choice(site, page):
    visit(site, page, site.document("c/hoja.csv"))
    expect(page.get_by_label("Esta hoja contiene")).to_be_focused()
    for label, value in [
        ("Esta hoja contiene", "takings"),
        ("Tipo de IVA de sus filas", "10"),
        ("Columna C Efectivo", "total"),
        ("Columna D Tarjeta", "total"),
    ]:
        page.get_by_label(label).select_option(value)
        expect(page.get_by_label(label).locator("[selected]")).to_have_attribute("value", value)
    expect(page.locator("#sum")).to_contain_text("5.940,00")
    page.get_by_role("button", name="Guardar").click()
    expect(page.locator("#report")).to_contain_text("+540,00")
