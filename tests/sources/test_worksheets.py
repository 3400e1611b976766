"""Invoices made in a spreadsheet, and how they are told from lists."""

import random
from datetime import date

import openpyxl
import pytest

from facturas.sources.office.workbooks import workbook_member
from tests.handmade import Invoice, fields, saved, sheet
from tests.papers import CLIENT, OTHER, SUPPLIER, read, read_all, said

SECOND = Invoice("2026-015", items=(("Mano de obra", 3, 4000),))


def text_of(page):
    return " ".join(
        w.text for each in workbook_member(saved(page.parent)).pages for w in each.words
    )


def with_rows(rows):
    page = openpyxl.Workbook().active
    for row in rows:
        page.append(row)
    return page


@pytest.mark.parametrize("seed", range(12))
def test_an_ordinary_invoice_needs_no_review(seed):
    invoice = Invoice.drawn(rng := random.Random(seed))
    reading = read(saved(sheet(invoice, rng).parent), "a.xlsx")
    assert (said(reading), fields(reading)) == ([], invoice.truth)


@pytest.mark.parametrize(("cents", "tax"), [(10000, 21), (125000, 262.5), (12345, 25.9245)])
def test_amounts_that_were_given_no_format_are_read(cents, tax):
    parties = [[SUPPLIER.name], [f"CIF {SUPPLIER.tax_id}"], [], ["Cliente", CLIENT.tax_id], []]
    sums = [["Base", cents / 100], ["IVA 21%", tax], ["Total", cents / 100 + tax]]
    page = with_rows([["Factura nº", 14], ["Fecha", date(2026, 8, 3)], [], *parties, *sums])
    reading = read(saved(page.parent), "a.xlsx")
    assert (said(reading), reading.invoice.number) == ([], "14")
    assert (reading.invoice.base, reading.invoice.vat_total) == (cents, round(100 * tax))


def test_what_is_hidden_or_beside_the_print_area_is_not_read():
    page = sheet(Invoice())
    page["A30"], page["E3"], page["A31"], page["H4"] = "fila", "columna", "formato", "margen"
    page.row_dimensions[30].hidden = page.column_dimensions["E"].hidden = True
    page["A31"].number_format, page["A32"], page.print_area = ";;;", "visible", "A1:F40"
    sheet(SECOND, page=page.parent.create_sheet()).sheet_state = "hidden"
    assert {"fila", "columna", "formato", "margen", SECOND.number, "visible"} & set(
        text_of(page).split()
    ) == {"visible"}


@pytest.mark.parametrize("where", ["tab", "below", "outside the print area"])
def test_each_invoice_of_a_workbook_is_a_document(where):
    page = sheet(Invoice())
    if where == "tab":
        sheet(SECOND, page=page.parent.create_sheet())
    else:
        sheet(SECOND, page=page, top=31)
    if where == "outside the print area":
        page.print_area = "A31:D60"
    readings = read_all(saved(page.parent), "a.xlsx")
    assert [(said(r), fields(r)) for r in readings] == [([], Invoice().truth), ([], SECOND.truth)]


def test_the_other_tabs_of_a_template_add_no_document():
    page = sheet(Invoice())
    clients = page.parent.create_sheet("Clientes")
    for row in (["Nombre", "NIF"], [CLIENT.name, CLIENT.tax_id], [OTHER.name, OTHER.tax_id]):
        clients.append(row)
    assert fields(read(saved(page.parent), "a.xlsx")) == Invoice().truth


def test_formulas_that_were_never_worked_out_are_named_as_the_cause():
    assert said(read(saved(sheet(Invoice(), formulas=True).parent), "a.xlsx")) == ["uncalculated"]


def test_an_invoice_saved_as_csv_says_what_to_do():
    rows = sheet(Invoice()).iter_rows(values_only=True)
    text = "\n".join(";".join(str(c or "").replace("\n", " ") for c in row) for row in rows)
    assert said(read(text, "a.csv")) == ["invoice_in_bare_cells"]


HEAD = ["Nº factura", "Fecha", "Cliente", "NIF", "Base", "IVA", "Total"]
SALES = [[f"V-{n}", date(2026, 7, n), OTHER.name, OTHER.tax_id, 100, 21, 121] for n in (1, 2, 3)]
OWNER = [[SUPPLIER.name, SUPPLIER.tax_id]]
TAKINGS = [
    ["Fecha", "Base", "IVA", "Total"],
    *([date(2026, 7, n), 100, 10, 110] for n in range(1, 9)),
]


@pytest.mark.parametrize(
    "rows",
    [
        [HEAD, *SALES],
        [HEAD, SALES[0]],
        [["Facturas emitidas"], *OWNER, HEAD, *SALES, ["Total", None, None, None, 300, 63, 363]],
        [["FACTURA"], *OWNER, HEAD, *SALES],
        [*OWNER, HEAD, *SALES, [], ["Factura V-4 anulada"]],
        [*OWNER, HEAD, *SALES, *[[]] * 12, ["Factura 4"]],
        [["Tipo", *HEAD], *(["Factura", *row] for row in SALES)],
        [["Factura", "Fecha", None, None, "Importes"], [None] * 4 + HEAD[4:], *SALES],
        [["Factura simplificada"], *OWNER, *TAKINGS],
        *(
            [
                *title,
                HEAD,
                [*SALES[0][:1], day, "Ana", CLIENT.tax_id, 100, 21, 121],
                [*SALES[1][:1], day, *SALES[1][2:]],
            ]
            for day in ("3 Jul 2026", 46206, 20260703, "03/07", "ayer", None)
            for title in ([], [["FACTURA"], *OWNER])
        ),
        [["Fecha", "Concepto", "Importe"], [date(2026, 7, 1), "Factura 12", -121]],
    ],
)
def test_a_list_is_not_taken_for_an_invoice(rows):
    member = workbook_member(saved(with_rows(rows).parent))
    assert (member.pages, len(member.sheets)) == ((), 1)


@pytest.mark.parametrize(
    "heading",
    [
        [["F A C T U R A"]],
        [["Factura nº 12/2026"]],
        [["N.º DE FACTURA:", 12]],
        [["FRA. Nº", "A-12", "Fecha", date(2026, 7, 1)]],
        [["Nº factura", "Fecha", "Cliente"], ["V-1", date(2026, 7, 1), 43]],
        [["Nº factura", "Fecha", "Total"], ["V-1", date(2026, 7, 1), 121]],
        [["Factura rectificativa R-1"]],
        [["Minuta de honorarios"]],
        [["Invoice #", "0012"]],
        [["Factura de alquiler del mes de julio"]],
        [["Número", "V-1"]],
    ],
)
def test_an_invoice_is_not_taken_for_a_list(heading):
    parties = [[f"CIF {SUPPLIER.tax_id}"], [f"NIF {CLIENT.tax_id}"]]
    sums = [["Base", 100], ["IVA 21%", 21], ["Total", 121]]
    days = [
        ["Fecha", "Servicio", "Importe"],
        *([date(2026, 7, n), "Porte", 12.5] for n in range(1, 9)),
    ]
    member = workbook_member(saved(with_rows([*heading, *parties, *days, *sums]).parent))
    assert (len(member.pages), member.sheets) == (1, ())
