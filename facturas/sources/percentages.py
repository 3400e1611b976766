"""Cells that show a percentage. One that shows 100 % holds 1, as does one that shows 1."""

from dataclasses import replace

from facturas.domain.content import Cell, Sheet
from facturas.sources.office.ods import ods_worksheets
from facturas.sources.office.packages import Package
from facturas.sources.office.xlsx import xlsx_worksheets


def with_whole_percentages(data: bytes, sheets: tuple[Sheet, ...]) -> tuple[Sheet, ...]:
    """A workbook's sheets, with 100 % as text. Only XLSX and ODS files tell how a cell is shown."""
    if not data.startswith(b"PK") or not any(1 in row for sheet in sheets for row in sheet.rows):
        return sheets
    package = Package(data)
    printed = ods_worksheets(package) if package.kind == "ods" else xlsx_worksheets(package)
    marked = {
        (sheet.name, *place)
        for sheet in printed
        for place, cell in sheet.cells.items()
        if cell.text.rstrip().endswith("%")
    }

    def as_shown(name: str, number: int, row: tuple[Cell, ...]) -> tuple[Cell, ...]:
        cells = enumerate(row)
        return tuple("100 %" if c == 1 and (name, number, n) in marked else c for n, c in cells)

    return tuple(
        replace(sheet, rows=tuple(as_shown(sheet.name, *row) for row in enumerate(sheet.rows)))
        for sheet in sheets
    )
