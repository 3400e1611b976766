"""The cells of a spreadsheet, also as LibreOffice writes it, and the limits on one."""

from datetime import date

import pytest

from facturas.domain.content import NO_VALUE
from facturas.reader.lists.listing import read_table
from facturas.reader.lists.tables import books_in
from facturas.sources import spreadsheet
from facturas.sources.limits import Refused
from facturas.sources.spreadsheet import sheets_in
from tests.handmade import converted, needs_libreoffice
from tests.papers import CLIENT, content_of, read_all, said, text
from tests.workbooks import SALES, xlsx


@pytest.mark.parametrize(
    "data",
    [
        "Título\n\nAño;Base\n1;2,5\n".encode("cp1252"),
        'Título\r\rAño,Base\r1,"2,5"\r'.encode("utf-8-sig"),
        "Título\t\r\n\t\r\nAño\tBase\r\n1\t2,5\r\n".encode("utf-16"),
        'sep=|\nAño | Base\n="1"|\'2,5'.encode(),
    ],
)
def test_text_in_any_encoding_and_with_any_separator(data):
    assert sheets_in(data)[0].rows[-2:] == (("Año", "Base"), ("1", "2,5"))


@pytest.mark.parametrize(
    ("limit", "cause"), [("ROWS", "too_many_rows"), ("CELLS", "too_many_cells")]
)
def test_the_limits_hold_for_all_the_tabs_together(monkeypatch, limit, cause):
    monkeypatch.setattr(spreadsheet, limit, 4)
    assert len(sheets_in(xlsx({"a": [[1], [2]], "b": [[3], [4]]}))) == 2
    with pytest.raises(Refused) as refused:
        sheets_in(xlsx({"a": [[1], [2]], "b": [[3], [4], [5]]}))
    assert refused.value.finding.says == cause


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<html><table><tr><td>1;2", "sheet_is_markup"),
        (b"\xd0\xcf\x11\xe0" * 300, "sheet_damaged"),
    ],
)
def test_what_is_no_spreadsheet(data, cause):
    with pytest.raises(Refused) as refused:
        sheets_in(data)
    assert refused.value.finding.says == cause


def books():
    """With formulas, which only LibreOffice works out."""

    def dress(book):
        for sheet in book:
            sheet.sheet_properties.pageSetUpPr.fitToPage = True
            for letter in "ABCDEFGH":
                sheet.column_dimensions[letter].width = 18
            for cell in (cell for row in sheet.iter_rows(min_row=4) for cell in row):
                if cell.column == 1:
                    cell.number_format = "dd/mm/yyyy"
                elif cell.value is not None and not str(cell.value)[0].isalpha():
                    cell.number_format = "0%" if cell.value in (0.21, 0.1) else "#,##0.00"

    sales = [["Listado de facturas emitidas"], [], SALES.split(";")]
    for n, (base, rate) in enumerate([(1234.5, 0.21), (80, 0.1), (19.99, 0.21)], 4):
        sums = f"=ROUND(E{n}*F{n},2)", f"=E{n}+G{n}"
        sales.append([date(2026, 7, 10 + n), f"V-{n}", "Nube", "B99900029", base, rate, *sums])
    sales.append(["Total", None, None, None, "=SUM(E4:E6)", None, "=SUM(G4:G6)", "=SUM(H4:H6)"])
    takings = [["Caja de julio"], [], ["Día", "Ventas 10 %", "Ventas 21 %", "Total"]]
    takings += [[date(2026, 7, 10 + n), 110 * n, 12.1, f"=B{n}+C{n}"] for n in (4, 5, 6)]
    return {"sales": xlsx(sales, dress), "takings": xlsx(takings, dress)}


EXPECTED = {
    "sales": [(14, 123450, 25925), (15, 8000, 800), (16, 1999, 420)],
    "takings": [(14, 41000, 4210), (15, 51000, 5210), (16, 61000, 6210)],
}


@needs_libreoffice
@pytest.mark.parametrize(
    "ending",
    [
        "ods",
        "pdf",
        *(pytest.param(each, marks=pytest.mark.slow) for each in ("xlsx", "xls", "csv")),
    ],
)
def test_as_libreoffice_writes_them(tmp_path_factory, ending):
    def hide(book):
        book.active.row_dimensions[3].hidden = True

    place = tmp_path_factory.getbasetemp() / "written"
    place.mkdir(exist_ok=True)
    files = books() | {"marks": xlsx([["a", "b"], [1, "=1/0"], [2, 3]], hide)}
    for name, data in files.items():
        (place / f"{name}.xlsx").write_bytes(data)
    *lists, marks = converted([place / f"{name}.xlsx" for name in files], ending, place / ending)
    for path in lists:
        if ending == "pdf":
            assert [said(reading) for reading in read_all(path.read_bytes())] == [["printed_list"]]
            continue
        (table,), _ = books_in(content_of(path.read_bytes(), path.name).members[0].sheets)
        listing = read_table(table, CLIENT.tax_id, ["", path.name])
        assert (listing.kind, listing.doubts) == (path.stem, [])
        sound = [row.invoice for row in listing.rows if not row.failures()]
        assert [(i.issue_date.day, i.base, i.vat_total) for i in sound] == EXPECTED[path.stem]
    if ending in ("xlsx", "xls", "ods"):
        (sheet,) = sheets_in(marks.read_bytes())
        assert (sheet.rows[1], sheet.hidden_rows) == ((1, NO_VALUE), (3,))


def test_an_invoice_that_lists_its_deliveries_is_no_printed_list():
    deliveries = (
        "Fecha        Albarán    Base\n01/08/2026   A-1       40,00\n08/08/2026   A-2       60,00\n"
    )
    (reading,) = read_all(
        text(f"{deliveries}\nBase imponible 100,00\nIVA 21% 21,00\nTotal 121,00"), "a.txt"
    )
    assert (reading.type, reading.problem) == ("invoice", None)
