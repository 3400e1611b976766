"""The small, visible worksheets of an XLSX file, with all that says how they are printed."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from xml.etree.ElementTree import Element

from facturas.sources.limits import MARKUP_MEGABYTES, MEGABYTE
from facturas.sources.office.blocks import END, MIDDLE, START, Block, Box, Paragraph, Run
from facturas.sources.office.fonts import Font
from facturas.sources.office.number_formats import BUILT_IN, printed
from facturas.sources.office.odf import side_by_side
from facturas.sources.office.packages import EMU, Package, child, count, outermost, points
from facturas.sources.office.worksheets import (
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_ROWS,
    Place,
    Shown,
    Worksheet,
)

_ALIGN = {"left": START, "top": START, "justify": START, "center": MIDDLE, "ctr": MIDDLE}
_ALIGN |= {"right": END, "r": END}
_CHARACTER = 5.6  # the unit of a column's width, in points
_LARGEST_PART = MEGABYTE
_ANCHORS = ("twoCellAnchor", "oneCellAnchor", "absoluteAnchor")
_TRUE = ("1", "true")
_CODE = re.compile(r'&(?:"[^"]*"|K[\w+-]{6}|\d{1,3}|.)')


def xlsx_worksheets(package: Package) -> Iterator[Worksheet]:
    book = _Workbook(package)
    parts = package.related(package.main_part, "/worksheet")
    for index, entry in enumerate(book.root.iterfind("sheets/sheet")):
        part = parts.get(entry.get("id", ""))
        visible = entry.get("state", "visible") == "visible"
        if part and visible and package.size(part) <= _LARGEST_PART:
            sheet = book.worksheet(entry.get("name", ""), part)
            areas = f"definedNames/definedName[@name='_xlnm.Print_Area'][@localSheetId='{index}']"
            ranges = re.findall(r"!([$A-Z\d]+):([$A-Z\d]+)", book.root.findtext(areas, ""))
            sheet.print_areas = [(place_of(a, 0), place_of(b, MOST_ROWS)) for a, b in ranges]
            yield sheet


def embedded_worksheet(package: Package) -> Worksheet:
    """The part of a workbook that shows in the document which holds it."""
    root = package.xml(package.main_part, needed=True)
    names = [each.get("name") for each in root.iterfind("sheets/sheet")]
    active = names[count(child(root, "bookViews/workbookView").get("activeTab"), 0) :][:1]
    sheet = next((s for s in xlsx_worksheets(package) if s.name in active), Worksheet(""))
    first, _, last = child(root, "oleSize").get("ref", "").partition(":")
    sheet.print_areas = [(place_of(first), place_of(last))] if last else []
    return sheet


def place_of(reference: str, missing: int = 0) -> Place:
    column = 0
    for letter in re.sub("[^A-Z]", "", reference)[:3]:
        column = column * 26 + ord(letter) - ord("A") + 1
    row = count(re.sub(r"\D", "", reference), 0)
    return row - 1 if row else missing, column - 1 if column else missing


def _text(holder: Element) -> str:
    return _unescaped("".join(t.text or "" for t in outermost(holder, "t", skipping=("rPh",))))


def _unescaped(text: str) -> str:
    """Excel writes a control character as `_x000D_`."""
    return re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda found: chr(int(found[1], 16)), text)


class _Workbook:
    def __init__(self, package: Package) -> None:
        self._package = package
        self.root = package.xml(package.main_part, needed=True)
        self._from_1904 = child(self.root, "workbookPr").get("date1904") in _TRUE

    @cached_property
    def _strings(self) -> list[str]:
        """Only a long list has too many to load, and then its workbook is taken for no invoice."""
        parts = self._package.related(self._package.main_part, "/sharedStrings").values()
        small = (part for part in parts if self._package.size(part) <= MARKUP_MEGABYTES * MEGABYTE)
        return [_text(each) for part in small for each in self._package.xml(part)]

    @cached_property
    def _styles(self) -> list[tuple[str, Font, Element]]:
        """Each one's number format, font and alignment."""
        root = self._package.related_xml(self._package.main_part, "/styles")
        own = root.iterfind("numFmts/numFmt")
        codes = BUILT_IN | {count(f.get("numFmtId")): f.get("formatCode", "") for f in own}
        fonts = {
            index: Font(0, child(font, "name").get("val", ""), font.find("b") is not None).sized(
                points(child(font, "sz").get("val"), 11)
            )
            for index, font in enumerate(root.iterfind("fonts/font"))
        }
        return [
            (
                codes.get(count(style.get("numFmtId"), 0), ""),
                fonts.get(count(style.get("fontId"), 0), Font()),
                child(style, "alignment"),
            )
            for style in root.iterfind("cellXfs/xf")
        ] or [("", Font(), Element("none"))]

    def worksheet(self, name: str, part: str) -> Worksheet:
        root, sheet = self._package.xml(part, needed=True), Worksheet(name)
        usual = child(root, "sheetFormatPr")
        sheet.usual_width = _CHARACTER * (points(usual.get("defaultColWidth")) or 10)
        sheet.usual_height = points(usual.get("defaultRowHeight")) or 15
        for each in root.iterfind("cols/col"):
            width = 0 if each.get("hidden") in _TRUE else _CHARACTER * points(each.get("width"), 10)
            columns = range(count(each.get("min")) - 1, min(count(each.get("max")), MOST_COLUMNS))
            sheet.widths.update(dict.fromkeys(columns, max(width, 0)))
        if not self._add_cells(sheet, root):
            return Worksheet(name)
        for merge in root.iterfind("mergeCells/mergeCell"):
            first, _, last = merge.get("ref", "").partition(":")
            (top, left), (bottom, right) = place_of(first), place_of(last)
            if cell := sheet.cells.get((top, left)):
                cell.rows, cell.columns = max(bottom - top + 1, 1), max(right - left + 1, 1)
        sheet.page_breaks = {count(each.get("id")) for each in root.iterfind("rowBreaks/brk")}
        sheet.paper.header = _margin(root.findtext("headerFooter/oddHeader", ""))
        sheet.paper.footer = _margin(root.findtext("headerFooter/oddFooter", ""))
        if child(root, "headerFooter").get("differentFirst") in _TRUE:
            sheet.paper.first_header = _margin(root.findtext("headerFooter/firstHeader", ""))
            sheet.paper.first_footer = _margin(root.findtext("headerFooter/firstFooter", ""))
        for anchor in outermost(self._package.related_xml(part, "/drawing"), *_ANCHORS):
            sheet.boxes += _boxes(anchor, sheet)
        return sheet

    def _add_cells(self, sheet: Worksheet, root: Element) -> bool:
        """False if it is too large to be an invoice."""
        hides_zeros = child(root, "sheetViews/sheetView").get("showZeros") in ("0", "false")
        row = -1
        for line in root.iterfind("sheetData/row"):
            row, column = count(line.get("r"), row + 2) - 1, -1
            height = max(points(line.get("ht"), sheet.usual_height), 0)
            sheet.heights[row] = 0 if line.get("hidden") in _TRUE else height
            for cell in line.iterfind("c"):
                column = place_of(cell.get("r", ""), column + 1)[1]
                value = self._value(cell)
                # A formula that gives empty text is stored as such.
                sheet.uncalculated |= value is None and cell.find("f") is not None
                if value in (None, "") or column >= MOST_COLUMNS or (hides_zeros and value == 0):
                    continue
                if row >= MOST_ROWS or len(sheet.cells) > MOST_CELLS:
                    return False
                assert value is not None
                sheet.cells[row, column] = self._shown(value, count(cell.get("s"), 0))
                sheet.cells[row, column].formula = cell.findtext("f", "")
        return True

    def _value(self, cell: Element) -> float | str | None:
        kind, text = cell.get("t", "n"), cell.findtext("v", "")
        if kind == "s":
            index = count(text, len(self._strings))
            return self._strings[index] if index < len(self._strings) else ""
        if kind == "inlineStr":
            return _text(cell)
        if kind == "b":
            return "VERDADERO" if text in _TRUE else "FALSO"
        with suppress(ValueError):
            if kind == "d":
                since = datetime(1904, 1, 1) if self._from_1904 else datetime(1899, 12, 30)
                return float((datetime.fromisoformat(text[:10]) - since).days)
            if kind == "n" and math.isfinite(number := float(text)):
                return number
        return None if kind == "n" and not text else text

    def _shown(self, value: float | str, style: int) -> Shown:
        code, font, alignment = self._styles[style if style < len(self._styles) else 0]
        is_text = isinstance(value, str)
        return Shown(
            printed(value, code, self._from_1904),
            font,
            _ALIGN.get(alignment.get("horizontal", ""), START if is_text else END),
            _ALIGN.get(alignment.get("vertical", ""), END),
            is_text and alignment.get("wrapText") in _TRUE,
        )


def _boxes(anchor: Element, sheet: Worksheet) -> Iterator[tuple[Place, Box]]:
    """The text boxes of a group stand where their own offsets put them."""
    row, column = (count(anchor.findtext(f"from/{tag}"), 0) for tag in ("row", "col"))
    if child(anchor, "clientData").get("fPrintsWithSheet") == "0" or row >= MOST_ROWS:
        return
    x, y = (points(anchor.findtext(f"from/{tag}Off"), 0, EMU) for tag in ("col", "row"))
    last = min(count(anchor.findtext("to/col"), column), MOST_COLUMNS)
    spanned = sum(map(sheet.width, range(column, last))) - x
    spanned += points(anchor.findtext("to/colOff"), 0, EMU)
    origin = child(anchor, "grpSp/grpSpPr/xfrm/chOff")
    for shape in outermost(anchor, "sp", skipping=("Fallback",)):
        blocks: list[Block] = [_paragraph(each) for each in shape.iterfind("txBody/p")]
        if not blocks or child(shape, "nvSpPr/cNvPr").get("hidden") in _TRUE:
            continue
        width = points(child(shape, "spPr/xfrm/ext").get("cx"), 0, EMU) or max(spanned, 0)
        box = Box(blocks, width or None, x, y + 3.6)
        if origin.attrib:
            own = child(shape, "spPr/xfrm/off")
            dx, dy = (points(own.get(a), 0, EMU) - points(origin.get(a), 0, EMU) for a in "xy")
            box = replace(box, x=box.x + dx, y=box.y + dy)
        yield (row, min(column, MOST_COLUMNS)), box


def _paragraph(element: Element) -> Paragraph:
    runs = [
        Run(
            "\n" if run.tag == "br" else run.findtext("t", ""),
            Font(0, "Calibri").sized(points(child(run, "rPr").get("sz"), 11, 0.01)),
        )
        for run in outermost(element, "r", "br", "fld")
    ]
    return Paragraph(runs, align=_ALIGN.get(child(element, "pPr").get("algn", ""), START))


def _margin(code: str) -> list[Block]:
    """A header or a footer, such as `&LEjemplo SL&RPágina &P`. Its date is the day of printing."""
    pieces = re.split("&([LCR])", "&C" + _unescaped(code).replace("&&", "\0"))
    parts = dict(zip(pieces[1::2], pieces[2::2], strict=True))
    columns: list[tuple[list[Block], float]] = []
    for side, align in (("L", START), ("C", MIDDLE), ("R", END)):
        text = _CODE.sub("", re.sub("&[PN]", "1", parts.get(side, ""))).replace("\0", "&")
        columns.append(([Paragraph([Run(text, Font(9))], Font(9))], align))
    return [side_by_side(columns)] if code else []
