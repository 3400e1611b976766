"""The example office in a browser, from an empty home to a filed quarter and a closed year."""

import shutil
from datetime import date

import pytest
from selenium.webdriver.common.keys import Keys

from examples.paper import pdf
from examples.take_pictures import DOUBTFUL
from tests.office import Office, until
from tests.test_example_office import BAR, EXAMPLE, FIRM, takings_of
from tests.web import webdriver
from tests.web.test_requests import Site

# The workshop's year, from what its papers print. Sale n of 24 is of 2,000 + 100 n, six a quarter.
SOLD = [sum(2000 + 100 * n for n in range(first, first + 6)) for first in (1, 7, 13, 19)]
CHARGED = [base * 21 // 100 for base in SOLD]
# Steel of 4,000 each quarter, a machine of 18,000 in May, and supplies of 1,000 in August.
BORNE = [840, 840 + 3780, 840 + 210, 840]
NET = [charged - borne for charged, borne in zip(CHARGED, BORNE, strict=True)]
RESULTS = [NET[0], NET[1], NET[2] + NET[1], NET[3]]  # the second quarter leaves a credit


@pytest.fixture(params=[webdriver.chromium, webdriver.firefox], ids=lambda start: start.__name__)
def tab(request, tmp_path):
    with request.param(tmp_path / "downloads") as driver:
        yield webdriver.Tab(driver)


@pytest.fixture
def site(tmp_path):
    office = Office(tmp_path.resolve())
    shutil.copytree(EXAMPLE / "clientes", office.folder, dirs_exist_ok=True)
    office.put("Talleres Utopia/compras/3T/SI-3310.pdf", pdf(DOUBTFUL.page()))
    yield Site(office, "review")
    office.close()


def test_from_an_empty_home_to_a_closed_year(tab, site, tmp_path):
    first_run(tab, site)
    settle_the_doubt(tab, site)
    mark_the_machine(tab, site)
    for quarter in (1, 2):
        close(tab, site, quarter)
    file_the_third_quarter(tab, site, tmp_path / "downloads")
    restart(tab, site)
    for quarter in (3, 4):
        close(tab, site, quarter)
    check_the_year(tab)


def home(tab, site, quarter):
    tab.driver.get(f"http://{site.address.netloc}/?quarter=2026-Q{quarter}")


def box(tab, number):
    return tab.figure(f"a[data-box='{number}']")


def first_run(tab, site):
    tab.driver.get(site.url)
    tab.fill("folder", str(site.office.folder))
    tab.press("Usar esta ruta")
    tab.sees("No queda nada por leer")
    tab.until(lambda: len(tab.texts("[name=take]:checked")) == 5, "five clients proposed")
    tab.press("Añadir los clientes marcados")
    home(tab, site, 3)
    tab.press("Bar La Quimera", f"#client-{BAR}")
    _, at_10, _, at_21 = takings_of(3)  # less 10 % of food of 9,500, and 21 % of drinks of 3,000
    assert float(tab.figure("#result")) == round(at_10 + at_21 - 950 - 630, 2)


def settle_the_doubt(tab, site):
    home(tab, site, 3)
    tab.press("Revisar documentos: 1", f"#client-{FIRM}")
    tab.press("Empezar")
    tab.type("mucho" + Keys.ENTER)  # the focus starts on the doubtful field
    tab.until(lambda: tab.one("[name=total][aria-invalid][value=mucho]"), "refusal")
    tab.fill("total", "1.210,00" + Keys.ENTER)
    tab.sees("Cuenta en el 3T 2026 como compra")


def mark_the_machine(tab, site):
    home(tab, site, 2)
    tab.press("Talleres Utopía", f"#client-{FIRM}")
    tab.press("MF-88.pdf")
    tab.click("[name=capital_good] [value=yes]")
    tab.press("Guardar")
    tab.sees("Cuenta en el 2T 2026 como compra")


def close(tab, site, quarter):
    home(tab, site, quarter)
    tab.press("Talleres Utopía", f"#client-{FIRM}")
    assert tab.figure("#result") == NET[quarter - 1]
    tab.press("Cerrar el trimestre")
    assert tab.figure("[data-form='303'] .figure") == RESULTS[quarter - 1]
    is_running = quarter == 4 and date.today().year == 2026
    assert len(tab.texts("[data-blocker]")) == is_running, tab.texts("[data-blocker]")
    if is_running:
        tab.click("[name=anyway]")
    tab.press("Cerrar el trimestre", "#close")
    tab.sees("Trimestre cerrado.")


def file_the_third_quarter(tab, site, downloads):
    home(tab, site, 3)
    tab.press("303", f"#client-{FIRM}")
    drafted = [box(tab, number) for number in ("07", "09", "29", "78", "71")]
    assert drafted == [SOLD[2], CHARGED[2], BORNE[2], -NET[1], RESULTS[2]]
    tab.click("a[data-box='29']")
    tab.until(lambda: sorted(tab.texts("td.share")) == ["210,00", "840,00"], "two purchases")

    tab.press("Archivo para la AEAT")
    assert tab.texts("[data-blocker]") == []
    tab.press("Descargar", "#files", leaves=False)
    until(lambda: any(path.stat().st_size for path in downloads.glob("*.303")))
    written = next(downloads.glob("*.303")).read_text("latin-1")
    assert FIRM in written and f"{RESULTS[2] * 100:017}" in written

    tab.press("Modelos")
    tab.press("Registrar lo presentado")
    tab.click("#copy-draft")
    tab.press("Guardar")
    tab.sees("2.520,00", "#filed")


def restart(tab, site):
    site.stop()
    tab.sees("conexión", "#alert-lost")
    site.start()
    tab.until(lambda: not tab.one("#alert-lost").is_displayed(), "new connection")


def check_the_year(tab):
    tab.press("El año")
    assert tab.texts("#quarters .tag.good") == ["Cerrado"] * 4
    assert tab.figure("#quarters .sum td:last-child") == sum(NET)
    tab.press("Modelo 390")
    assert tab.texts("[data-blocker], #differences") == []
    assert [box(tab, number) for number in ("47", "64", "65")] == [
        sum(CHARGED),
        sum(BORNE),
        sum(NET),
    ]
    assert box(tab, "95") == sum(result for result in RESULTS if result > 0)
    tab.press("347", ".forms-of")
    # Two customers take the odd and the even sales. The supplies stay under the threshold.
    bases = [sum(2000 + 100 * n for n in range(first, 25, 2)) for first in (1, 2)] + [16000, 18000]
    expected = [f"{base * 121 // 100:,},00".replace(",", ".", 1) for base in bases]
    assert sorted(tab.texts("#rows a[data-box]")) == sorted(expected)
