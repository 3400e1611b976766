"""The cells of an XLSX, XLS, ODS or CSV file. What they mean is the reader's business."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable
from datetime import date, datetime

from facturas.domain.content import NO_VALUE, Cell, Sheet
from facturas.sources.limits import Refused
from facturas.sources.sheet_marks import Marks, marks_in
from facturas.sources.text import decoded

ROWS = 100_000  # in all the sheets of one file, without the empty ones
CELLS = 3_000_000
_WORKBOOK_STARTS = (b"PK", b"\xd0\xcf\x11\xe0")  # XLSX and ODS are ZIPs, XLS is OLE
_SEPARATORS = "\t;|,"  # the comma comes last, since Spanish amounts have it too
_SAMPLE = 50_000  # characters


class _Room:
    """What is left of one file's limits."""

    def __init__(self) -> None:
        self._rows, self._cells = ROWS, CELLS

    def rows(self, rows: Iterable[list[Cell]]) -> tuple[tuple[Cell, ...], ...]:
        kept: list[tuple[Cell, ...]] = []
        for row in rows:
            while row and row[-1] == "":
                row.pop()
            self._rows -= bool(row)
            self._cells -= len(row) or 1
            if self._rows < 0:
                raise Refused("too_many_rows", f"{ROWS:,}")
            if self._cells < 0:
                raise Refused("too_many_cells", f"{CELLS:,}")
            kept.append(tuple(row))
        return tuple(kept)


def sheets_in(data: bytes, skip: Collection[str] = ()) -> tuple[Sheet, ...]:
    """All but those named in `skip`. The bytes tell the format: many a `.xls` is really text."""
    if data.startswith(_WORKBOOK_STARTS):
        return _worksheets(data, skip)
    return (_delimited(data),)


def _worksheets(data: bytes, skip: Collection[str]) -> tuple[Sheet, ...]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError
    from python_calamine import SheetTypeEnum as Type
    from python_calamine import SheetVisibleEnum as Visibility

    room, sheets = _Room(), []
    marked = marks_in(data, CELLS)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for about in book.sheets_metadata:
                if about.typ != Type.WorkSheet or about.name in skip:
                    continue
                marks = marked.get(about.name, Marks())
                sheet = book.get_sheet_by_name(about.name)
                rows = sheet.to_python(skip_empty_area=False)
                cells = room.rows(_cells(rows, marks))
                hidden = about.visible != Visibility.Visible
                sheets.append(Sheet(about.name, cells, hidden, marks.hidden_among(cells)))
    except PasswordError as error:
        raise Refused("password") from error
    except (CalamineError, OSError) as error:
        raise Refused("sheet_damaged") from error
    return tuple(sheets)


def _cells(rows: Iterable[Iterable[object]], marks: Marks) -> Iterable[list[Cell]]:
    for number, values in enumerate(rows, 1):
        row = [value if type(value) is float else _cell(value) for value in values]
        for column in marks.without_value.get(number, ()):
            row += [""] * (column + 1 - len(row))
            row[column] = NO_VALUE
        yield row


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return _tidy(value)
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    return float(value) if type(value) is int else str(value)


def _tidy(text: str) -> str:
    if not text.isascii():
        text = re.sub("[\u200b-\u200f\ufeff]", "", unicodedata.normalize("NFC", text))
    return " ".join(text.split())


def _delimited(data: bytes) -> Sheet:
    try:
        text = decoded(data).removeprefix("\ufeff").rstrip("\x1a")
    except Refused as error:
        raise Refused("sheet_damaged") from error
    if text.lstrip().startswith("<"):
        raise Refused("sheet_is_markup")
    if not any(each in text for each in _SEPARATORS):
        raise Refused("unsupported", "no_columns")
    stated = re.match(r'"?sep=(.)"?\s', text)  # as Excel understands it
    separator = stated[1] if stated else _separator(text[:_SAMPLE])
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return Sheet("", _Room().rows([_field(field) for field in row] for row in rows))
    except csv.Error as error:
        raise Refused("sheet_damaged") from error


def _field(text: str) -> Cell:
    """Programs write `="0012"` or `'0012` to keep a number's zeros."""
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    elif text.count("\n") > 20:  # a quote that is never closed swallows the rows after it
        raise Refused("sheet_open_quote", _tidy(text[:40]))
    return _tidy(text.removeprefix("'"))


def _separator(text: str) -> str:
    """The first that most lines have, outside quotes. A title and notes may have none."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", text).splitlines() if line.strip()]
    counts = {each: sum(each in line for line in lines) for each in _SEPARATORS}
    return next(each for each in _SEPARATORS if 3 * counts[each] >= 2 * max(counts.values()))
