"""The small, visible worksheets of an ODS file, which stores each cell's text as it is shown."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from facturas.sources.limits import MEGABYTE
from facturas.sources.office import odf
from facturas.sources.office.blocks import END, START, Paragraph
from facturas.sources.office.packages import Package, child, count, outermost, points
from facturas.sources.office.worksheets import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Shown, Worksheet
from facturas.sources.office.xlsx import place_of

_LARGEST_PART = 4 * MEGABYTE  # all the worksheets share one
_WHOLE_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}"  # 03/08/26
    r"|\d{4}[^\d:]{1,12}\d{1,2}(?:[^\d:]{1,3}\d{1,2}(?![\d:]))?"  # 2026-ago-03, 2026. 08. 03
    r"|\d{1,2}[^\d:]{3,22}\d{2,4}"  # 3 de agosto de 2026
    r"|[^\W\d]{3,10}\.? \d{1,2}, \d{4}"  # August 3, 2026
)


def ods_worksheets(package: Package) -> Iterator[Worksheet]:
    if package.size("content.xml") > _LARGEST_PART:
        return
    common, content = package.xml("styles.xml"), package.xml("content.xml", needed=True)
    text = odf.Text(odf.Styles(common, content))
    for table in content.iterfind("body/spreadsheet/table"):
        style = text.styles.get("table", table.get("style-name"))
        sheet = Worksheet(table.get("name", ""), usual_width=64, usual_height=12.8)
        if style.get("display") == "false" or not _add_cells(sheet, table, text):
            continue
        sheet.paper = odf.master_page(common, style.get("master-page-name") or "Default")
        ranges = re.findall(r"\.([$A-Z\d]+):[^:]*?\.([$A-Z\d]+)", table.get("print-ranges", ""))
        sheet.print_areas = [(place_of(first), place_of(last)) for first, last in ranges]
        for shape in outermost(child(table, "shapes"), *odf.SHAPES):
            sheet.boxes += [((0, 0), box) for box in text.boxes(shape)]
        for _, box in sheet.boxes:
            box.x_on_page = box.y_on_page = False
        yield sheet


def _add_cells(sheet: Worksheet, table: Element, text: odf.Text) -> bool:
    """False if it is too large to be an invoice."""
    usual: list[str | None] = []  # the style of each column's cells
    for each in outermost(table, "table-column", skipping=("table-row",)):
        width = text.styles.get("table-column", each.get("style-name")).get("column-width")
        for _ in range(min(count(each.get("number-columns-repeated")), MOST_COLUMNS - len(usual))):
            sheet.widths[len(usual)] = 0 if _is_hidden(each) else abs(points(width, 64))
            usual.append(each.get("default-cell-style-name"))
    first = 0
    for line in outermost(table, "table-row"):
        style = text.styles.get("table-row", line.get("style-name"))
        repeated = count(line.get("number-rows-repeated"))
        if first + repeated > MOST_ROWS and line.find("table-cell/p") is not None:
            return False
        if style.get("break-before") == "page":
            sheet.page_breaks.add(first)
        for row in range(first, min(first + repeated, MOST_ROWS)):
            height = abs(points(style.get("row-height"), 12.8))
            sheet.heights[row] = 0 if _is_hidden(line) else height
            _add_row(sheet, line, row, usual, text)
            if len(sheet.cells) > MOST_CELLS:
                return False
        first += repeated
    return True


def _add_row(
    sheet: Worksheet, line: Element, row: int, usual: list[str | None], text: odf.Text
) -> None:
    first = 0
    for cell in line:
        repeated = count(cell.get("number-columns-repeated"))
        filled = len(cell) or cell.get("value-type") or cell.get("formula")
        for column in range(first, min(first + repeated, MOST_COLUMNS)) if filled else ():
            for shape in outermost(cell, *odf.SHAPES, skipping=("annotation",)):
                sheet.boxes += [((row, column), box) for box in text.boxes(shape)]
            name = cell.get("style-name") or (usual[column] if column < len(usual) else None)
            style = text.styles.get("table-cell", name)
            hidden = "hidden-and" in style.get("cell-protect", "")
            if cell.tag == "table-cell" and style.get("print-content") != "false" and not hidden:
                sheet.cells[row, column] = _shown(cell, style, text)
                sheet.uncalculated |= not len(cell) and cell.get("formula") is not None
        first += repeated


def _shown(cell: Element, style: odf.Style, text: odf.Text) -> Shown:
    paragraphs = [block for block in text.blocks(cell, style) if isinstance(block, Paragraph)]
    shown = "\n".join("".join(run.text for run in each.runs) for each in paragraphs)
    # The file says which day it is, so neither 07/03 nor a foreign month is left to be guessed.
    if day := re.match(r"(\d{4})-(\d\d)-(\d\d)", cell.get("date-value", "")):
        plain = f"{day[3]}/{day[2]}/{day[1]}"
        shown = _WHOLE_DATE.sub(plain, shown, 1) if paragraphs else plain
    elif not paragraphs:  # some libraries write the value alone
        shown = cell.get("string-value") or cell.get("value", "").replace(".", ",")
    is_text = cell.get("value-type", "string") == "string"
    align = style.get("text-align") if style.get("text-align-source") != "value-type" else None
    columns, rows = odf.spans_of(cell)
    return Shown(
        shown,
        odf.font_of({"font-size": "10pt"} | style),
        odf.ALIGN.get(align, START) if align else START if is_text else END,
        START
        if style.get("vertical-align") == "top"
        else odf.ALIGN.get(style.get("vertical-align", ""), END),
        is_text and style.get("wrap-option") == "wrap",
        columns,
        rows,
        cell.get("formula", ""),
    )


def _is_hidden(row_or_column: Element) -> bool:
    return row_or_column.get("visibility") in ("collapse", "filter")
