"""Writing CSV and XLSX, in which a document's text never becomes a formula."""

import csv
import errno
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from facturas.books.ledger import Cell
from facturas.domain.content import EXPORT_CREATOR
from facturas.domain.errors import FacturasError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_EXCEL_ROWS = 1_048_576


def _csv_text(cell: Cell) -> object:
    if type(cell) is str:
        return "'" + cell if cell.startswith(_FORMULA_STARTS) else cell
    return str(cell).replace(".", ",") if type(cell) is Decimal else cell


def write_csv(name: str, rows: Iterable[Sequence[Cell]]) -> None:
    """As a Spanish Excel opens it: semicolons, decimal commas, and a BOM for the accents."""
    with open(name, "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(map(_csv_text, row) for row in rows)


def write_xlsx(
    name: str,
    sheets: Mapping[str, Iterable[Sequence[Cell]]],
    header_rows: int,
    widths: Sequence[int],
) -> None:
    from lxml.etree import SerialisationError  # type: ignore[import-untyped]
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    book.properties.creator = EXPORT_CREATOR
    packed = io.BytesIO()  # openpyxl leaves its archive open if a write to it fails
    try:
        _fill(book, sheets, header_rows, widths)
        book.save(packed)
    except BaseException as error:
        _discard(book)
        if isinstance(error, SerialisationError):  # how lxml reports a write that failed
            raise _as_os_error(str(error)) from error
        raise
    with open(name, "wb") as file:
        file.write(packed.getbuffer())


def _as_os_error(name: str) -> OSError:
    """From libxml2's name for it, such as IO_ENOSPC."""
    number = getattr(errno, name.removeprefix("IO_"), errno.EIO)
    return OSError(number, os.strerror(number))


def _discard(book: Any) -> None:
    """Closes and deletes the sheets' temporary files, for which openpyxl has no method.

    Left alone they keep a full disk full, and each prints a traceback when it is collected.
    """
    from lxml.etree import LxmlError

    for sheet in book.worksheets:
        writer = sheet._writer
        steps = [sheet._rows.close] if sheet._rows else []
        for step in [*steps, writer.close, writer.cleanup] if writer else []:
            with suppress(OSError, ValueError, StopIteration, RuntimeError, LxmlError):
                step()


def _fill(
    book: Any,
    sheets: Mapping[str, Iterable[Sequence[Cell]]],
    header_rows: int,
    widths: Sequence[int],
) -> None:
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = f"A{header_rows + 1}"
        for column, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        for number, row in enumerate(rows, 1):
            if number > _EXCEL_ROWS:
                raise FacturasError(
                    "A sheet holds at most {excel_rows:,} rows. Export to .csv, or a shorter period.",
                    excel_rows=_EXCEL_ROWS,
                )
            cells = [_cell(sheet, value) for value in row]
            for cell in filter(None, cells) if number <= header_rows else ():
                cell.font = Font(bold=True)
            sheet.append(cells)
        sheet.close()


def _cell(sheet: Any, value: Cell) -> Any:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if value is None:
        return None
    if isinstance(value, str):
        cell = WriteOnlyCell(
            sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value).translate({0xFFFE: " ", 0xFFFF: " "})
        )
        cell.data_type, cell.number_format = "s", "@"  # openpyxl takes a leading = for a formula
    else:
        cell = WriteOnlyCell(sheet, value)  # type: ignore[arg-type]
        cell.number_format = (
            "dd/mm/yyyy"
            if isinstance(value, date)
            else "0.00"
            if isinstance(value, Decimal)
            else "0"
        )
    return cell
