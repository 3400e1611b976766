"""Writes the example office: five clients, and their papers of 2026. Every name and id is invented.

Run it from the repository's root: python -m examples.make_office
"""

import calendar
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path

import docx
import openpyxl

from examples.paper import Bill, Item, Mark, Party, lines, money, pdf

YEAR = 2026
MONTHS, QUARTERS = range(1, 13), range(1, 5)
Files = dict[str, bytes]

ARCHITECT = Party("Marta Ejemplo Ruiz", "99900020A", ("Calle del Supuesto, 4", "28005 Madrid"))
BAR = Party("Bar La Quimera, S.L.", "B99900201", ("Plaza Imaginaria, 1", "37002 Salamanca"))
FIRM = Party("Talleres Utopía, S.L.", "B99900219", ("Polígono Inventado, 9", "47012 Valladolid"))
RETAILER = Party("Pilar Modelo Gil", "99900021G", ("Calle de la Fábula, 2", "50001 Zaragoza"))
ACADEMY = Party("Academia Espejismo, S.L.", "B99900227", ("Calle de la Prueba, 8", "41003 Sevilla"))

LANDLORD = Party("Inmuebles Ficticios, S.L.", "B99900235")
BUILDER = Party("Promociones Ilusión, S.L.", "B99900243")
HOTEL = Party("Hotel Ensueño, S.L.", "B99900250")
GROCER = Party("Distribuciones Jauja, S.L.", "B99900268")
STEEL = Party("Aceros Imaginarios, S.L.", "B99900276")
MACHINES = Party("Maquinaria Fabulosa, S.L.", "B99900284")
WHOLESALER = Party("Hilos Hipotéticos, S.L.", "B99900292")
STATIONER = Party("Papelera Supuesta, S.L.", "B99900300")
SCHOOL = Party("Colegio Arcadia, S.L.", "B99900318")


def _filed(side: str, bills: Iterable[Bill]) -> Files:
    """By side and quarter, as most offices keep them."""
    return {f"{_folder(side, b.day)}/{b.number.replace('/', '-')}.pdf": b.pdf() for b in bills}


def _folder(side: str, day: date) -> str:
    return f"{side}/{(day.month + 2) // 3}T"


def _in_quarter(quarter: int, day: int = 15) -> date:
    return date(YEAR, 3 * quarter - 1, day)


def _without_times(package: io.BytesIO) -> bytes:
    """Word and Excel files are ZIPs that record when they were written."""
    with zipfile.ZipFile(package) as old, zipfile.ZipFile(fixed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if name == "docProps/core.xml":
                data = re.sub(rb"\d{4}-\d\d-\d\dT[\d:]{8}", b"2026-01-01T00:00:00", data)
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            new.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return fixed.getvalue()


def _workbook(title: str, rows: Iterable[Sequence[object]]) -> bytes:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row in ([title], [], *rows):
        sheet.append(list(row))
    for letter in "ABCDEFGH":
        sheet.column_dimensions[letter].width = 24
    book.save(package := io.BytesIO())
    return _without_times(package)


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    return "".join(";".join(row) + "\r\n" for row in rows).encode("utf-8-sig")


def _in_word(bill: Bill) -> bytes:
    assert bill.recipient
    document = docx.Document()
    document.add_heading(bill.title, 1)
    for block in (
        bill.issuer.block(),
        [f"Número: {bill.number}", f"Fecha: {bill.day:%d/%m/%Y}"],
        ["Cliente", *bill.recipient.block()],
    ):
        document.add_paragraph("\n".join(block))
    items = [("Concepto", "Importe"), *((item.text, money(item.cents)) for item in bill.items)]
    for rows in (items, [(label, f"{money(cents)} €") for label, cents in bill.sums()]):
        table = document.add_table(0, 2)
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
        document.add_paragraph()
    document.save(package := io.BytesIO())
    return _without_times(package)


def _subscription(quarter: int) -> bytes:
    """100 dollars. The last one also says what the card was charged."""
    day = date(YEAR, 3 * quarter - 2, 3)
    details = [
        f"Invoice number: NC-{1000 + quarter}",
        f"Date of issue: {calendar.month_name[day.month]} {day.day}, {YEAR}",
    ]
    sums = [("Design software, three months", "$100.00"), ("Subtotal", "$100.00")]
    sums += [("Total", "$100.00 USD"), *[("Total in EUR", "€90.00")] * (quarter == 4)]
    seller = [
        "Nimbus Imaginary Inc.",
        "1 Example Street",
        "San Francisco, CA 94105",
        "United States",
    ]
    buyer = ["Bill to", ARCHITECT.name, *ARCHITECT.address, f"VAT: ES{ARCHITECT.tax_id}"]
    page = [Mark(50, 66, "Invoice", 15, "Helvetica-Bold"), *lines(50, 90, details)]
    page += [*lines(50, 150, seller), *lines(330, 150, buyer)]
    for n, (label, amount) in enumerate(sums):
        y = 280 + 18 * n + 20 * bool(n)
        page += [Mark(330 if n else 50, y, label), Mark(543, y, amount, right=True)]
    return pdf(page)


def architect() -> Files:
    """Her customers withhold 15 %, and she withholds 19 % of her studio's rent."""
    fees = [
        Bill(
            f"{YEAR}-{q:02}",
            _in_quarter(q),
            ARCHITECT,
            BUILDER,
            [Item("Honorarios de proyecto", 500000 + 100000 * q)],
            irpf=15,
        )
        for q in QUARTERS
    ]
    rent = [
        Bill(
            f"A-{month:02}",
            date(YEAR, month, 1),
            LANDLORD,
            ARCHITECT,
            [Item("Alquiler del local", 60000)],
            irpf=19,
            notes=["Referencia catastral: 9999901VK4799N0001WX"],
        )
        for month in MONTHS
    ]
    in_word = fees.pop(2)
    return {
        **_filed("ventas", fees),
        f"{_folder('ventas', in_word.day)}/{in_word.number}.docx": _in_word(in_word),
        **_filed("compras", rent),
        **{f"compras/{q}T/NC-{1000 + q}.pdf": _subscription(q) for q in QUARTERS},
    }


def _days_open(quarter: int) -> Iterator[date]:
    day = date(YEAR, 3 * quarter - 2, 1)
    while (day.year, (day.month + 2) // 3) == (YEAR, quarter):
        if day.weekday():  # it closes on Mondays
            yield day
        day += timedelta(1)


def bar() -> Files:
    """A sheet of daily takings for each quarter, with IVA included at two rates."""
    files = {}
    for q in QUARTERS:
        days = [
            (day, 28000 + 4500 * day.weekday() + 735 * (day.toordinal() % 13), 605 * (day.day % 4))
            for day in _days_open(q)
        ]
        whole = "TOTAL", sum(day[1] for day in days), sum(day[2] for day in days)
        rows = [
            (day, low / 100, high / 100, (low + high) / 100) for day, low, high in (*days, whole)
        ]
        headings = "Fecha", "Ventas 10 % (IVA incluido)", "Ventas 21 % (IVA incluido)", "Total"
        files[f"ventas/{q}T/caja.xlsx"] = _workbook(f"Caja diaria {q}T {YEAR}", [headings, *rows])
    stock = [
        Bill(
            f"DJ-{200 + q}",
            _in_quarter(q, 10),
            GROCER,
            BAR,
            [Item("Alimentación", 800000 + 50000 * q, 10), Item("Cervezas y vinos", 300000)],
            layout="grid",
        )
        for q in QUARTERS
    ]
    return files | _filed("compras", stock)


def firm() -> Files:
    """One list of the year's sales, with the PDFs of some, and a machine bought in May."""
    sales = [
        Bill(
            f"TU-{n:03}",
            date(YEAR, (n + 1) // 2, 10 if n % 2 else 24),
            FIRM,
            BUILDER if n % 2 else HOTEL,
            [Item("Estructura metálica", 200000 + 10000 * n)],
        )
        for n in range(1, 25)
    ]
    rows: list[Sequence[object]] = [
        ("Fecha", "Nº factura", "Cliente", "NIF", "Base imponible", "% IVA", "Cuota IVA", "Total")
    ]
    for sale in sales:
        assert sale.recipient
        base, vat, total = (cents / 100 for _, cents in sale.sums())
        rows.append((sale.day, sale.number, *sale.recipient[:2], base, 21, vat, total))
    purchases = [
        Bill(f"AI-{700 + q}", _in_quarter(q), STEEL, FIRM, [Item("Perfiles de acero", 400000)])
        for q in QUARTERS
    ]
    machine = [Item("Máquina plegadora hidráulica", 1800000)]
    purchases.append(Bill("MF-88", date(YEAR, 5, 20), MACHINES, FIRM, machine))
    return {
        "ventas/facturas emitidas.xlsx": _workbook(f"Facturas emitidas {YEAR}", rows),
        **_filed("ventas", sales[::6]),
        **_filed("compras", purchases),
    }


def retailer() -> Files:
    """She pays recargo de equivalencia on her stock, and so files no 303."""
    stock = [Item("Hilos y lanas", 250000, 21, 5.2)]
    bills = (
        Bill(f"HH-{40 + q}", _in_quarter(q), WHOLESALER, RETAILER, stock, layout="grid")
        for q in QUARTERS
    )
    return _filed("compras", bills)


def academy() -> Files:
    """Its classes are exempt and its translations taxed, so it deducts by prorrata."""
    exempt = ["Operación exenta de IVA, artículo 20.Uno.9 de la Ley 37/1992."]
    sales, purchases = [], []
    for q in QUARTERS:
        classes, translations = Item("Clases de inglés", 450000, 0), Item("Traducciones", 550000)
        sales += [
            Bill(f"AE-{2 * q - 1:02}", _in_quarter(q, 5), ACADEMY, SCHOOL, [classes], notes=exempt),
            Bill(f"AE-{2 * q:02}", _in_quarter(q, 20), ACADEMY, HOTEL, [translations]),
        ]
        supplies = [Item("Material de oficina", 100000)]
        purchases.append(Bill(f"PS-{90 + q}", _in_quarter(q), STATIONER, ACADEMY, supplies))
    return _filed("ventas", sales) | _filed("compras", purchases)


def office() -> Files:
    clients = [
        (ARCHITECT, "Marta Ejemplo", architect(), "A05411", "General", ""),
        (BAR, "Bar La Quimera", bar(), "A036732", "General", ""),
        (FIRM, "Talleres Utopia", firm(), "A033141", "General", ""),
        (RETAILER, "Pilar Modelo", retailer(), "A036514", "Recargo de equivalencia", ""),
        (ACADEMY, "Academia Espejismo", academy(), "A039339", "General", "60 %"),
    ]
    files = {}
    rows = [("NIF", "Nombre", "Carpeta", "Actividad", "Régimen", "Prorrata")]
    for client, name, papers, activity, scheme, prorrata in clients:
        rows.append((client.tax_id, client.name, f"clientes/{name}", activity, scheme, prorrata))
        files |= {f"clientes/{name}/{path}": data for path, data in papers.items()}
    return files | {"clientes.csv": _csv(rows)}


def write(folder: Path) -> None:
    for name, data in office().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


if __name__ == "__main__":
    write(Path(__file__).parent / "office")
