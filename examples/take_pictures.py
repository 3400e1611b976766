"""Follows docs/guia.md in Chromium, on the example office, and takes the manual's pictures.

Run it from the repository's root, with the `test` extra: python -m examples.take_pictures
"""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from examples.make_office import FIRM
from examples.paper import Bill, Item, Party, pdf
from facturas import Inbox

EXAMPLES = Path(__file__).parent
DOCS = EXAMPLES.parent / "docs"
WIDTH, QUARTER = 1180, "2026-Q3"
# Nothing waits in the example office, so it gets an invoice whose total is misprinted.
DOUBTFUL = Bill(
    "SI-3310",
    date(2026, 8, 21),
    Party("Suministros Ilusorios, S.L.", "B99900060", ("Calle Muestra, 12", "28004 Madrid")),
    FIRM,
    [Item("Electrodos y discos de corte", 100_000, 21)],
    total=125_000,
)


@contextmanager
def serving(home: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "facturas", "open", "--print", "--home", str(home)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def take(page: Page, name: str, height: int, part: str | None = None) -> None:
    """The top of the screen, or of one part of it, in few colours so that the file is small."""
    page.wait_for_load_state()
    expect(page.locator("#activity")).to_be_hidden()
    box = {"x": 0, "y": 0, "width": WIDTH, "height": height}
    if part:
        box = page.locator(part).bounding_box()
        box["height"] = min(height, box["height"])
    picture = Image.open(io.BytesIO(page.screenshot(clip=box, full_page=True))).convert("RGB")
    (path := DOCS / name).parent.mkdir(exist_ok=True)
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def press(page: Page, label: str) -> None:
    page.locator("a:visible, button:visible").filter(has_text=label).first.click()


def first_run(page: Page, folder: Path) -> None:
    page.get_by_label("O pegue la ruta de la carpeta").fill(str(folder))
    press(page, "Usar esta ruta")
    expect(page.get_by_text("No queda nada por leer")).to_be_visible()
    expect(page.locator("input[name=take]:checked")).to_have_count(5)
    take(page, "guia/primera-vez.png", 500, "section.card:has(input[name=take])")
    press(page, "Añadir los clientes marcados")


def settle(page: Page, in_english: Page) -> None:
    press(page, "Revisarlos")
    press(page, "Empezar")
    take(page, "guia/factura.png", 720)
    in_english.context.add_cookies(page.context.cookies())
    in_english.goto(page.url)
    take(in_english, "review.png", 720)
    page.keyboard.type("1.210,00")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Cuenta en el 3T 2026 como compra")).to_be_visible()
    page.keyboard.press("n")
    press(page, "Volver al trimestre")


def file_and_close(page: Page) -> None:
    press(page, "Modelo 303")
    take(page, "guia/modelo.png", 560)
    press(page, "Archivo para la AEAT")
    with page.expect_download():
        page.locator("#files").get_by_text("Descargar").click()
    press(page, "Resumen")
    press(page, "Cerrar el trimestre")
    take(page, "guia/cierre.png", 500, "#question")
    page.get_by_role("button", name="Cerrar el trimestre").click()
    expect(page.get_by_text("Trimestre cerrado.")).to_be_visible()


def main() -> None:
    expect.set_options(timeout=40_000)
    with tempfile.TemporaryDirectory() as place, sync_playwright() as playwright:
        folder = shutil.copytree(EXAMPLES / "office" / "clientes", Path(place, "Clientes"))
        (folder / "Talleres Utopia/compras/3T/SI-3310.pdf").write_bytes(pdf(DOUBTFUL.page()))
        chromium = os.environ.get("FACTURAS_CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        size = {"width": WIDTH, "height": 720}
        page, in_english = (browser.new_page(locale=tag, viewport=size) for tag in ("es", "en"))
        with serving(Path(place, "home")) as address:
            page.goto(address)
            first_run(page, folder)
            # Or the quarter before would not be ready, and its credit is in this one's return.
            machine = "Talleres Utopia/compras/2T/MF-88.pdf"
            Inbox([folder], Path(place, "home")).record_decision(machine, capital_good=True)
            page.goto(f"{page.url.partition('?')[0]}?quarter={QUARTER}")
            expect(page.get_by_text("Revisar documentos: 1")).to_be_visible()
            expect(page.get_by_text("Calculando")).to_have_count(0)
            take(page, "guia/clientes.png", 680)
            press(page, FIRM.name)
            take(page, "guia/trimestre.png", 620)
            settle(page, in_english)
            file_and_close(page)


if __name__ == "__main__":
    main()
