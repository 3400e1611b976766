"""A workbook: the invoices that were made in it as pages, and its other worksheets as cells."""

from facturas.domain.content import Member, Page, Sheet
from facturas.sources.formats import ending_by_start
from facturas.sources.limits import Refused
from facturas.sources.office import forms
from facturas.sources.office.ods import ods_worksheets
from facturas.sources.office.packages import Package, check_not_encrypted
from facturas.sources.office.typesetting import pages_of
from facturas.sources.office.worksheets import MOST_ROWS, sections_of
from facturas.sources.office.xlsx import xlsx_worksheets
from facturas.sources.spreadsheet import sheets_in


def workbook_member(data: bytes) -> Member:
    check_not_encrypted(data)
    if (ending := ending_by_start(data)) not in ("", "zip", "xml", "html"):
        raise Refused("misnamed", f".{ending}")
    if ending == "zip":
        pages, names = _printed_forms(Package(data))
        return Member(pages=pages, sheets=sheets_in(data, names))
    if any(map(_is_bare_form, sheets := sheets_in(data))):
        raise Refused("invoice_in_bare_cells")
    return Member(sheets=sheets)


def _is_bare_form(sheet: Sheet) -> bool:
    """Of an XLS or a CSV file only the values are known: not their formats, nor what is hidden."""
    if sheet.hidden or len(sheet.rows) > MOST_ROWS:
        return False
    return forms.is_form(
        {
            (row, column): cell if isinstance(cell, str) else f"{cell:.{2 if cell % 1 else 0}f}"
            for row, cells in enumerate(sheet.rows)
            for column, cell in enumerate(cells)
            if cell != ""
        }
    )


def _printed_forms(package: Package) -> tuple[tuple[Page, ...], list[str]]:
    """And the names of their worksheets. Any other worksheet may be a list."""
    if (kind := package.kind) in ("docx", "odt"):
        raise Refused("misnamed", f".{kind}")
    every = ods_worksheets(package) if kind == "ods" else xlsx_worksheets(package) if kind else ()
    sheets = [sheet for sheet in every if forms.is_form(sheet.texts())]
    if any(sheet.uncalculated for sheet in sheets):
        raise Refused("uncalculated")
    pages = pages_of(section for sheet in sheets for section in sections_of(sheet))
    return pages, [sheet.name for sheet in sheets]
