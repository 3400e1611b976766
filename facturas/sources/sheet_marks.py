"""What a workbook tells and its cells do not: hidden rows, and formulas with no value."""

import html
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from facturas.sources.limits import ARCHIVE_MEGABYTES, MEGABYTE, Refused

_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"[^>]*')
# An error, or a formula that was never worked out. One that gives empty text has `t="str"`.
_WITHOUT_VALUE = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?:[^>]* t="e"'
    rb'|(?![^>]* t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>)'
)
_FAR_CELL = re.compile(rb'<c r="([A-Z]{2,3}(?=\d)|[A-Z](?=\d{6}))(\d+)"[^>/]*><(?:v>|is>|f)')
_ODS_ROW = re.compile(
    rb"<table:table ([^>]*)|<table:table-row\b([^>]*)(?:/>|>(.*?)</table:table-row>)", re.DOTALL
)
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell\b([^>]*)")


@dataclass(slots=True)
class Marks:
    """Rows count from 1, and columns from 0."""

    hidden: list[range] = field(default_factory=list)
    without_value: dict[int, list[int]] = field(default_factory=dict)  # columns, by row

    def hidden_among(self, rows: Sequence[object]) -> tuple[int, ...]:
        spans = (range(each.start, min(each.stop, len(rows) + 1)) for each in self.hidden)
        return tuple(number for span in spans for number in span if rows[number - 1])


def marks_in(data: bytes, most_cells: int) -> dict[str, Marks]:
    """By the sheet's name. It refuses what would take too much memory to load."""
    if not data.startswith(b"PK"):
        return _of_xls(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            if sum(part.file_size for part in book.infolist()) > ARCHIVE_MEGABYTES * MEGABYTE:
                raise Refused("unpacks_too_large", str(ARCHIVE_MEGABYTES))
            if "content.xml" in book.namelist():
                return _of_ods(book.read("content.xml"))
            return {name: _of_xlsx(book.read(part), most_cells) for name, part in _parts(book)}
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError) as error:
        raise Refused("sheet_damaged") from error


def _of_xls(data: bytes) -> dict[str, Marks]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),
            ignore_workbook_corruption=True,  # as many invoicing programs write them
        )
    except MemoryError:
        raise
    except Exception as error:  # it raises whatever a damaged record leads to
        raise Refused("password" if "encrypted" in str(error) else "sheet_damaged") from error
    found = {}
    for sheet in book.sheets():
        marks = found[sheet.name] = Marks()
        marks.hidden = [range(n + 1, n + 2) for n, row in sheet.rowinfo_map.items() if row.hidden]
        for n in range(sheet.nrows):
            kinds = enumerate(sheet.row_types(n))
            if errors := [column for column, kind in kinds if kind == xlrd.XL_CELL_ERROR]:
                marks.without_value[n + 1] = errors
    return found


def _attribute(tag: bytes, name: bytes) -> str:
    found = re.search(rb'\b%b="([^"]*)"' % name, tag)
    return html.unescape(found[1].decode(errors="replace")) if found else ""


def _parts(book: zipfile.ZipFile) -> list[tuple[str, str]]:
    """Each worksheet's name, with the file that holds it."""
    links = re.findall(rb"Relationship [^>]*", book.read("xl/_rels/workbook.xml.rels"))
    targets = {_attribute(link, b"Id"): _attribute(link, b"Target") for link in links}
    sheets = re.findall(rb"<(?:\w+:)?sheet [^>]*", book.read("xl/workbook.xml"))
    return [
        (_attribute(sheet, b"name"), posixpath.join("xl", target).lstrip("/"))
        for sheet in sheets
        if (target := targets.get(_attribute(sheet, b"id")))
    ]


def column_index(letters: str) -> int:
    index = 0
    for letter in letters:
        index = 26 * index + ord(letter) - ord("A") + 1
    return index - 1


def _of_xlsx(xml: bytes, most_cells: int) -> Marks:
    # A sheet is loaded as one rectangle, so a single stray cell can make it huge.
    width = height = 1
    for far in _FAR_CELL.finditer(xml):
        width, height = max(width, column_index(far[1].decode()) + 1), max(height, int(far[2]))
        if width * height > 4 * most_cells:
            raise Refused("sheet_far_cell", (far[1] + far[2]).decode())
    marks = Marks()
    for row in _HIDDEN_ROW.findall(xml) if b" hidden=" in xml else ():
        if (number := _attribute(row, b"r")).isdecimal():
            marks.hidden.append(range(int(number), int(number) + 1))
    for cell in _WITHOUT_VALUE.finditer(xml) if b"<f" in xml or b't="e"' in xml else ():
        marks.without_value.setdefault(int(cell[2]), []).append(column_index(cell[1].decode()))
    return marks


def _times(tag: bytes, what: bytes) -> int:
    repeated = _attribute(tag, b"number-%b-repeated" % what) if b"-repeated" in tag else ""
    return int(repeated) if repeated.isdecimal() else 1


def _of_ods(xml: bytes) -> dict[str, Marks]:
    found: dict[str, Marks] = {}
    if b"table:visibility" not in xml and b"table:formula" not in xml:
        return found
    marks, number = Marks(), 1
    for match in _ODS_ROW.finditer(xml):
        table, row, cells = match.groups(b"")
        if table:
            marks, number = found.setdefault(_attribute(table, b"name"), Marks()), 1
            continue
        after = number + _times(row, b"rows")
        if b'visibility="collapse"' in row or b'visibility="filter"' in row:
            marks.hidden.append(range(number, after))
        column = 0
        for cell in _ODS_CELL.findall(cells) if b"table:formula" in cells else ():
            if b'value-type="error"' in cell:
                marks.without_value.setdefault(number, []).append(column)
            column += _times(cell, b"columns")
        number = after
    return found
