"""Word's DOCX as sections. Deleted changes, hidden text and comments are left out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from facturas.sources.limits import Refused
from facturas.sources.office.blocks import (
    A4,
    LINE_BREAK,
    PAGE_BREAK,
    START,
    Block,
    Box,
    Cell,
    Gap,
    Paragraph,
    Row,
    Run,
    Section,
    Table,
)
from facturas.sources.office.docx_styles import ALIGN, Styles, font_of, is_on, twips
from facturas.sources.office.packages import EMU, Package, child, count, outermost, points
from facturas.sources.office.worksheets import sections_of
from facturas.sources.office.xlsx import embedded_worksheet

# A fallback repeats a text box for older programs.
_UNREAD = ("del", "moveFrom", "Fallback", "pPr", "sdtPr")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": LINE_BREAK, "noBreakHyphen": "-"}
_COLUMN = "\v"  # a column break
_DAY_FIELD = re.compile(r"\s*(?:DATE|TIME|SAVEDATE|PRINTDATE)\b", re.IGNORECASE)
_FROM_PAGE = ("page", "leftMargin", "topMargin")


def docx_sections(package: Package) -> list[Section]:
    return _Document(package).sections()


class _Document:
    def __init__(self, package: Package) -> None:
        self._package, self._main = package, package.main_part
        self._styles = Styles(package.related_xml(self._main, "/styles"))
        self._parts = package.related(self._main)
        self._table_style = ""
        self._section = Section([])
        self._margins: dict[tuple[str, str], list[Block]] = {}  # a section inherits the last one's
        self._asides: list[Block] = []  # text that runs up the margin
        self._notes: list[tuple[str, str]] = []
        self._stamps: list[str] = []

    def sections(self) -> list[Section]:
        body = child(self._package.xml(self._main, needed=True), "body")
        if body.find(".//altChunk") is not None:
            raise Refused("word_not_converted")
        # Word marks where each page ended when it saved the file.
        breaks_known = body.find(".//lastRenderedPageBreak") is not None
        found: list[Section] = []
        for elements, form in _by_section(body):
            self._section = section = _section_of(form)
            blocks = _in_columns(self._blocks(elements), form)
            self._add_margins(section, form)
            if found and child(form, "type").get("val") == "continuous":
                found[-1].body += blocks
            else:
                found.append(replace(section, body=blocks, breaks_known=breaks_known))
            found[-1].body += self._pending_notes() + self._asides
            found[-1].stamps, self._asides = self._stamps, []
        return found

    def _add_margins(self, section: Section, form: Element) -> None:
        for each in outermost(form, "headerReference", "footerReference", skipping=("sectPr",)):
            part = self._package.xml(self._parts.get(each.get("id", ""), ""))
            self._margins[each.tag[:6], each.get("type", "default")] = self._blocks(part)
        section.header = self._margins.get(("header", "default"), [])
        section.footer = self._margins.get(("footer", "default"), [])
        if is_on({each.tag: each.attrib for each in form}, "titlePg"):
            section.first_header = self._margins.get(("header", "first"), [])
            section.first_footer = self._margins.get(("footer", "first"), [])

    def _pending_notes(self) -> list[Block]:
        """A footnote may hold the legend of an exemption."""
        wanted, self._notes = set(self._notes), []
        return [
            block
            for kind in sorted({kind for kind, _ in wanted})
            for note in self._package.related_xml(self._main, f"/{kind}s")
            if (kind, note.get("id")) in wanted
            for block in self._blocks(note)
        ]

    def _blocks(self, parent: Element) -> list[Block]:
        found: list[Block] = []
        frame: dict[str, str] | None = None
        for element in outermost(parent, "p", "tbl", skipping=_UNREAD):
            if element.tag == "tbl":
                found.append(self._table(element))
                frame = None
                continue
            blocks, own = self._paragraph(element)
            if own is None:
                found += blocks
            elif own == frame and isinstance(last := found[-1], Gap):
                last.boxes[0].blocks += blocks
            else:
                place = {"tblpX": "x", "tblpY": "y", "tblpXSpec": "xAlign"}
                place |= {"horzAnchor": "hAnchor", "vertAnchor": "vAnchor"}
                position = {name: own[key] for name, key in place.items() if key in own}
                found.append(self._floated(blocks, twips(own.get("w")) or None, position))
            frame = own
        return found

    def _paragraph(self, element: Element) -> tuple[list[Block], dict[str, str] | None]:
        """Its blocks, and its frame if it floats."""
        paragraph, properties = self._styles.of_paragraph(element, self._table_style)
        blocks: list[Block] = [Gap(new_page=True)] if is_on(properties, "pageBreakBefore") else []
        automatic = _automatic_runs(element)
        for run in outermost(element, "r", skipping=_UNREAD):
            form = self._styles.of_run(run, element, self._table_style)
            if is_on(form, "vanish"):
                continue
            text = "".join(map(self._text, run))
            # Its text boxes go with it to the new page, unless they come before a typed break.
            begins = text.startswith(PAGE_BREAK) and not any(each.text for each in paragraph.runs)
            if begins and (not paragraph.boxes or run.find("lastRenderedPageBreak") is not None):
                blocks, text = [Gap(new_page=True), *blocks], text[1:]
            for embedded in run.iterfind("object/OLEObject"):
                blocks += self._worksheet(embedded)
            text = text.upper() if is_on(form, "caps") else text
            paragraph.runs.append(Run(text, font_of(form), run in automatic))
            for drawing in outermost(run, "anchor", "inline", "pict", skipping=_UNREAD):
                blocks += self._drawing(drawing, paragraph)
        removed = element.find("pPr/rPr/del") is not None
        if not removed or paragraph.boxes or any(run.text for run in paragraph.runs):
            blocks.append(paragraph)
        frame = properties.get("framePr")
        return blocks, None if frame is None or "dropCap" in frame else frame

    def _worksheet(self, embedded: Element) -> list[Block]:
        """People paste a piece of Excel into Word, to have their sums worked out."""
        part = self._parts.get(embedded.get("id", ""), "")
        if not part.endswith((".xlsx", ".xlsm")) or embedded.get("DrawAspect") == "Icon":
            return []
        sheet = embedded_worksheet(Package(self._package.read(part)))
        return [block for section in sections_of(sheet) for block in section.body]

    def _text(self, element: Element) -> str:
        if element.tag == "t":
            return re.sub(r"[\r\n]", " ", element.text or "")
        if element.tag == "br":
            return {"page": PAGE_BREAK, "column": _COLUMN}.get(element.get("type", ""), LINE_BREAK)
        if element.tag in ("footnoteReference", "endnoteReference"):
            self._notes.append((element.tag.removesuffix("Reference"), element.get("id", "")))
        return (
            PAGE_BREAK
            if element.tag == "lastRenderedPageBreak"
            else _CHARACTERS.get(element.tag, "")
        )

    def _drawing(self, drawing: Element, paragraph: Paragraph) -> list[Block]:
        """Adds its text boxes to the paragraph, and returns the room that it takes above it."""
        if drawing.tag == "pict":
            paragraph.boxes += self._old_boxes(drawing, 0, 0, 1, 1, None)
            return []
        extent = child(drawing, "extent")
        width, height = points(extent.get("cx"), 0, EMU), points(extent.get("cy"), 0, EMU)
        across, down = child(drawing, "positionH"), child(drawing, "positionV")
        frame = Box([], width, points(across.findtext("posOffset"), 0, EMU))
        frame.align = ALIGN.get(across.findtext("align", ""), START)
        frame.x_on_page = across.get("relativeFrom") in _FROM_PAGE
        self._set_height(
            frame, down.get("relativeFrom"), points(down.findtext("posOffset"), 0, EMU)
        )
        if frame.y_on_page:
            room = self._section.height - 2 * frame.y - height
            frame.y += room * ALIGN.get(down.findtext("align", ""), START)
        if drawing.tag == "inline":
            frame.align = paragraph.align
        boxes = list(self._shapes(drawing, frame, height))
        if drawing.tag == "inline":
            return [Gap(max(0, height - (0 if boxes else paragraph.font.size)), boxes)]
        paragraph.boxes += boxes
        return []

    def _set_height(self, box: Box, origin: str | None, y: float) -> None:
        box.y_on_page = origin in (*_FROM_PAGE, "margin", "bottomMargin")
        origins = {"margin": self._section.top}
        origins["bottomMargin"] = self._section.height - self._section.bottom
        box.y = y + origins.get(origin or "", 0)

    def _shapes(self, parent: Element, frame: Box, height: float) -> Iterator[Box]:
        """A group places its members in coordinates of its own."""
        space = child(parent, "grpSpPr/xfrm")
        for shape in outermost(parent, "wsp", "wgp", "grpSp", "wpc", skipping=_UNREAD):
            own, tall, width = frame, height, frame.width or 0
            if parent.tag in ("wgp", "grpSp", "wpc"):
                place = child(shape, "spPr/xfrm" if shape.tag == "wsp" else "grpSpPr/xfrm")
                x, wide = _in_group(space, place, "x", width)
                y, tall = _in_group(space, place, "y", height)
                x += (wide - width) * frame.align
                own = replace(frame, width=wide, x=frame.x + x, y=frame.y + y)
            if shape.tag != "wsp":
                yield from self._shapes(shape, own, tall)
                continue
            blocks = self._blocks(child(shape, "txbx/txbxContent"))
            turned = count(child(shape, "spPr/xfrm").get("rot", "").lstrip("-"), 0) // 60_000 % 180
            if child(shape, "bodyPr").get("vert", "horz") != "horz" or 80 < turned < 100:
                self._asides += blocks
            elif blocks:
                yield replace(own, blocks=blocks, y=own.y + 3.6)

    def _old_boxes(
        self, parent: Element, x: float, y: float, across: float, down: float, top: Box | None
    ) -> Iterator[Box]:
        """VML, which Word 2007 wrote and watermarks still use."""
        for shape in parent:
            style = dict(re.findall(r"([\w-]+)\s*:\s*([^;]*)", shape.get("style", "")))
            if style.get("visibility") == "hidden" or shape.tag == "shapetype":
                continue
            left = x + across * points(style.get("margin-left") or style.get("left"))
            upper = y + down * points(style.get("margin-top") or style.get("top"))
            width, height = across * points(style.get("width")), down * points(style.get("height"))
            box = replace(top or Box([], None), width=width or None, x=left, y=upper)
            if not top:
                box.align = ALIGN.get(style.get("mso-position-horizontal", ""), START)
                box.x_on_page = style.get("mso-position-horizontal-relative") == "page"
                self._set_height(box, style.get("mso-position-vertical-relative"), upper)
            if stamp := child(shape, "textpath").get("string", "").strip():
                self._stamps.append(stamp[:40])
            elif shape.tag == "group":
                wide, _, tall = shape.get("coordsize", "").partition(",")
                x0, _, y0 = shape.get("coordorigin", "").partition(",")
                sx, sy = width / (count(wide) or 1), height / (count(tall) or 1)
                origin = box.x - sx * points(x0), box.y - sy * points(y0)
                yield from self._old_boxes(shape, *origin, sx, sy, box)
            elif blocks := self._blocks(child(shape, "textbox/txbxContent")):
                if "vertical" in child(shape, "textbox").get("style", ""):
                    self._asides += blocks
                else:
                    yield replace(box, blocks=blocks)

    def _table(self, element: Element) -> Block:
        form = child(element, "tblPr")
        outer, self._table_style = self._table_style, child(form, "tblStyle").get("val", "")
        rows: list[Row] = []
        above: dict[int, Cell] = {}
        for row in outermost(element, "tr", skipping=_UNREAD):
            if row.find("trPr/del") is None:
                rows.append(self._row(row, above))
        self._table_style = outer
        widths = [twips(column.get("w")) for column in element.iterfind("tblGrid/gridCol")]
        # Some programs write a token grid, and leave the columns to be fitted to their text.
        table = Table(rows, widths if sum(widths) > 15 * len(widths) else [], share=1)
        if (position := form.find("tblpPr")) is not None:
            return self._floated([table], sum(table.widths) or None, position.attrib)
        table.align = ALIGN.get(child(form, "jc").get("val", ""), START)
        table.left = 0 if table.align else twips(child(form, "tblInd").get("w")) - 5.4
        return table

    def _row(self, row: Element, above: dict[int, Cell]) -> Row:
        cells: list[Cell] = []
        column = count(child(row, "trPr/gridBefore").get("val"), 0)
        for element in outermost(row, "tc", skipping=_UNREAD):
            form = {each.tag: each.get("val", "continue") for each in child(element, "tcPr")}
            span = count(form.get("gridSpan")) or 1
            if form.get("vMerge") == "continue" and column in above:
                above[column].rows += 1
            elif form.get("hMerge") == "continue" and cells:
                cells[-1].columns += span
            else:
                blocks = [] if "cellDel" in form else self._blocks(element)
                level = ALIGN.get(form.get("vAlign", ""), START)
                cells.append(cell := Cell(blocks, column, span, level=level))
                above[column] = cell
            column += span
        return Row(cells, twips(child(row, "trPr/trHeight").get("val")))

    def _floated(self, blocks: list[Block], width: float | None, position: dict[str, str]) -> Gap:
        box = Box(blocks, width, twips(position.get("tblpX")))
        box.align = ALIGN.get(position.get("tblpXSpec", ""), START)
        box.x_on_page = position.get("horzAnchor") == "page"
        self._set_height(box, position.get("vertAnchor"), twips(position.get("tblpY")))
        return Gap(boxes=[box])


def _automatic_runs(paragraph: Element) -> set[Element]:
    """The results of the fields that give the day, which Word writes in either of two ways."""
    simple = (f for f in paragraph.iter("fldSimple") if _DAY_FIELD.match(f.get("instr", "")))
    found, instruction = {run for field in simple for run in field.iter("r")}, ""
    for run in outermost(paragraph, "r", skipping=_UNREAD):
        instruction += run.findtext("instrText", "")
        if _DAY_FIELD.match(instruction):
            found.add(run)
        if run.find("fldChar[@fldCharType='end']") is not None:
            instruction = ""
    return found


def _by_section(body: Element) -> Iterator[tuple[Element, Element]]:
    """A section's form comes at its end."""
    elements = Element("section")
    for element in outermost(body, "p", "tbl", skipping=_UNREAD):
        elements.append(element)
        if (form := element.find("pPr/sectPr")) is not None:
            yield elements, form
            elements = Element("section")
    yield elements, child(body, "sectPr")


def _section_of(form: Element) -> Section:
    size, margins = child(form, "pgSz"), child(form, "pgMar")
    sides = (abs(twips(margins.get(side), 72)) for side in ("left", "right", "top", "bottom"))
    left, right, top, bottom = sides
    width, height = twips(size.get("w"), A4[0]), twips(size.get("h"), A4[1])
    return Section([], max(width, 100), max(height, 100), left, right, top, bottom)


def _in_columns(blocks: list[Block], form: Element) -> list[Block]:
    """Newspaper columns, which people use to put the buyer beside the seller."""
    columns: list[list[Block]] = [[]]
    for block in blocks:
        if not isinstance(block, Paragraph):
            columns[-1].append(block)
            continue
        columns[-1].append(part := replace(block, runs=[]))
        for run in block.runs:
            first, *others = run.text.split(_COLUMN)
            part.runs.append(run._replace(text=first))
            for other in others:
                columns.append([part := replace(block, runs=[Run(other, run.font)], boxes=[])])
    if not 1 < len(columns) <= count(child(form, "cols").get("num")):
        return [block for column in columns for block in column]
    section = _section_of(form)
    width = max(section.width - section.left - section.right, 100) / len(columns)
    cells = [Cell(column, index) for index, column in enumerate(columns)]
    return [Table([Row(cells)], [width] * len(columns))]


def _in_group(space: Element, place: Element, axis: str, length: float) -> tuple[float, float]:
    """A member's offset and length along one axis of a group of this length."""

    def value(element: Element, tag: str, name: str) -> float:
        return points(child(element, tag).get(name), 0, EMU)

    whole = value(space, "chExt", "c" + axis)
    scale = length / whole if whole > 0 else 1
    offset = value(place, "off", axis) - value(space, "chOff", axis)
    return offset * scale, value(place, "ext", "c" + axis) * scale
