"""OpenDocument's styles and text, which ODT and ODS share. Hidden text and comments are left out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from facturas.sources import limits
from facturas.sources.office.blocks import (
    A4,
    END,
    LINE_BREAK,
    MIDDLE,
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
    Tab,
    Table,
)
from facturas.sources.office.fonts import Font
from facturas.sources.office.packages import child, count, outermost, points

ALIGN = {"center": MIDDLE, "middle": MIDDLE, "end": END, "right": END, "bottom": END, "char": 0.8}
SHAPES = ("frame", "custom-shape", "rect", "ellipse", "g")
UNREAD = ("tracked-changes", "annotation", "forms", "note-citation", "title", "desc", "script")
_CHARACTERS = {"tab": "\t", "line-break": LINE_BREAK, "soft-page-break": PAGE_BREAK}
_DAY_FIELDS = ("date", "modification-date", "print-date")
_REGIONS = {"region-left": START, "region-center": MIDDLE, "region-right": END}
Style = dict[str, str]


class Styles:
    """The automatic styles of the content and of the page's margins may share names."""

    def __init__(self, common: Element, own: Element) -> None:
        self._styles = {
            (style.get("family", ""), style.get("name", "")): style
            for holder in (child(common, "styles"), child(own, "automatic-styles"))
            for style in holder
            if style.tag in ("style", "default-style")
        }
        self._found: dict[tuple[str, str], Style] = {}

    def get(self, family: str, name: str | None) -> Style:
        key = family, name or ""
        if key not in self._found:
            self._found[key] = {}  # which ends a loop of styles
            style = self._styles.get(key, Element("none"))
            found = dict(self.get(family, style.get("parent-style-name")) if name else {})
            found["master-page-name"] = style.get("master-page-name", "")
            for properties in style:
                size = properties.get("font-size", "")
                if size.endswith("%"):
                    scale = points(size[:-1], 100) / 100
                    size = f"{points(found.get('font-size'), 12) * scale:.1f}pt"
                found |= properties.attrib | ({"font-size": size} if size else {})
                if (stops := properties.find("tab-stops")) is not None:
                    found["tabs"] = " ".join(f"{s.get('position')}:{s.get('type')}" for s in stops)
            self._found[key] = found
        return self._found[key]


def font_of(style: Style) -> Font:
    font = Font(0, style.get("font-name", ""), style.get("font-weight") == "bold")
    return font.sized(points(style.get("font-size"), 12))


class Text:
    """Turns the text of one part into blocks."""

    def __init__(self, styles: Styles) -> None:
        self.styles = styles
        self.asides: list[Block] = []  # footnotes, and text that runs up the margin
        self.stamps: list[str] = []
        self.top_margin = 0.0
        self._deleting: set[str] = set()
        self._deletions: set[str] = set()

    def blocks(self, parent: Element, around: Style | None = None) -> list[Block]:
        found: list[Block] = []
        for element in parent:
            if element.tag in ("p", "h"):
                found += self._paragraph(element, around)
            elif element.tag == "table":
                found += self._table(element)
            elif element.tag in SHAPES:
                found.append(Gap(boxes=list(self.boxes(element))))
            elif element.tag == "soft-page-break":
                found.append(Gap(new_page=True))
            elif element.tag == "tracked-changes":
                deleted = (region for region in element if region.find("deletion") is not None)
                self._deletions = {region.get("id", "") for region in deleted}
            elif element.tag in ("change-start", "change-end"):
                self._mark(element)
            elif element.tag not in UNREAD and not _is_hidden(element):
                found += self.blocks(element, around)
        return found

    def _mark(self, element: Element) -> None:
        """Deleted text is mostly kept apart, but may be left in its place between two marks."""
        if element.tag == "change-end":
            self._deleting.discard(element.get("change-id", ""))
        elif (change := element.get("change-id", "")) in self._deletions:
            self._deleting.add(change)

    def _paragraph(self, element: Element, around: Style | None) -> list[Block]:
        style = around or self.styles.get("paragraph", element.get("style-name"))
        if any(map(_is_hidden, element.iterfind(".//hidden-paragraph"))):
            return []
        stops = [stop.partition(":") for stop in style.get("tabs", "").split()[:64]]
        left, spacing = points(style.get("margin-left")), style.get("line-height", "")
        paragraph = Paragraph(
            font=font_of(style),
            align=ALIGN.get(style.get("text-align", ""), START),
            tabs=tuple(Tab(left + points(at), ALIGN.get(kind, START)) for at, _, kind in stops),
            left=left,
            right=points(style.get("margin-right")),
            first=points(style.get("text-indent")),
            before=points(style.get("margin-top")),
            after=points(style.get("margin-bottom")),
            spacing=min(points(spacing[:-1], 100) / 100, 4) if spacing.endswith("%") else 1,
        )
        before: list[Block] = [Gap(new_page=True)] if _begins_page(style) else []
        self._inline(element, style, paragraph, before)
        after = [Gap(new_page=True)] if style.get("break-after") == "page" else []
        return [*before, paragraph, *after]

    def _inline(self, parent: Element, style: Style, into: Paragraph, before: list[Block]) -> None:
        def add(text: str) -> None:
            if text and style.get("display") != "none" and not self._deleting:
                capitals = style.get("text-transform") == "uppercase"
                automatic = parent.tag in _DAY_FIELDS and parent.get("fixed") != "true"
                into.runs.append(Run(text.upper() if capitals else text, font_of(style), automatic))

        add(re.sub(r"[ \t\r\n]+", " ", parent.text or ""))
        for element in parent:
            if element.tag == "s":
                add(" " * min(count(element.get("c")), 500))
            elif element.tag == "soft-page-break" and not into.runs:
                before.insert(0, Gap(new_page=True))  # its text boxes are on the new page too
            elif element.tag in _CHARACTERS:
                add(_CHARACTERS[element.tag])
            elif element.tag in ("change-start", "change-end"):
                self._mark(element)
            elif element.tag == "note":
                self.asides += self.blocks(element)
            elif element.tag in SHAPES and element.get("anchor-type") == "as-char":
                boxes = [replace(box, x=0, y=0, align=into.align) for box in self.boxes(element)]
                before.append(Gap(max(0, points(element.get("height")) - into.font.size), boxes))
            elif element.tag in SHAPES:
                into.boxes += self.boxes(element)
            elif element.tag not in UNREAD and not _is_hidden(element):
                own = self.styles.get("text", element.get("style-name"))
                self._inline(element, style | own, into, before)
            add(re.sub(r"[ \t\r\n]+", " ", element.tail or ""))

    def boxes(self, shape: Element, group: Element | None = None) -> Iterator[Box]:
        anchored = shape if group is None else group
        if shape.tag == "g":
            for member in outermost(shape, *SHAPES):
                yield from self.boxes(member, anchored)
            return
        holder = child(shape, "text-box") if shape.tag == "frame" else shape
        if shape.get("display") in ("none", "screen") or not (blocks := self.blocks(holder)):
            return
        if child(shape, "enhanced-geometry").get("text-path") == "true":
            self.stamps.append(" ".join("".join(holder.itertext()).split())[:40])
            return
        style = self.styles.get("graphic", anchored.get("style-name"))
        if "rotate" in shape.get("transform", "") or style.get("writing-mode", "")[:2] in (
            "tb",
            "bt",
        ):
            self.asides += blocks
            return
        on_page = anchored.get("anchor-type") == "page"
        across, down = style.get("horizontal-rel", ""), style.get("vertical-rel", "")
        align = ALIGN.get(style.get("horizontal-pos", ""), START) if group is None else START
        y = points(shape.get("y")) + (self.top_margin if down == "page-content" else 0)
        yield Box(
            blocks,
            points(shape.get("width")) or None,
            0 if align else points(shape.get("x")),
            y + 3.6,
            align,
            x_on_page=across in ("page", "page-start-margin") or (on_page and not across),
            y_on_page=on_page or down in ("page", "page-content"),
        )

    def _table(self, element: Element) -> list[Block]:
        style = self.styles.get("table", element.get("style-name"))
        widths: list[float] = []
        for column in outermost(element, "table-column", skipping=("table-row",)):
            width = self.styles.get("table-column", column.get("style-name")).get("column-width")
            repeated = count(column.get("number-columns-repeated"))
            limits.check_columns(len(widths) + repeated)
            widths += [points(width)] * repeated
        align = ALIGN.get(style.get("align", ""), START)
        left = 0 if align else points(style.get("margin-left"))
        table = Table([], widths if all(widths) else [], 1, left, align)
        found: list[Block] = [Gap(new_page=True), table] if _begins_page(style) else [table]
        for row in outermost(element, "table-row", "soft-page-break"):
            if row.tag == "soft-page-break":
                found += [Gap(new_page=True), table := replace(table, rows=[])]
            else:
                table.rows.append(self._row(row))
        return [] if style.get("display") == "false" else found

    def _row(self, row: Element) -> Row:
        cells, column = [], 0
        for element in row:
            repeated = count(element.get("number-columns-repeated"))
            limits.check_columns(column + repeated)
            if element.tag == "table-cell":
                style = self.styles.get("table-cell", element.get("style-name"))
                cell = Cell(self.blocks(element), column, *spans_of(element))
                cell.level = ALIGN.get(style.get("vertical-align", ""), START)
                cells += [replace(cell, column=column + index) for index in range(repeated)]
            column += repeated
        style = self.styles.get("table-row", row.get("style-name"))
        return Row(cells, points(style.get("min-row-height") or style.get("row-height")))


def spans_of(cell: Element) -> tuple[int, int]:
    columns, rows = (count(cell.get(f"number-{way}-spanned")) or 1 for way in ("columns", "rows"))
    return columns, rows


def _is_hidden(element: Element) -> bool:
    return element.get("display") == "none" or element.get("is-hidden") == "true"


def _begins_page(style: Style) -> bool:
    return style.get("break-before") == "page" or bool(style.get("master-page-name"))


def master_page(common: Element, name: str) -> Section:
    """An empty section with the size, the header and the footer of a page style."""
    masters = {page.get("name"): page for page in common.iterfind("master-styles/master-page")}
    master = masters.get(name, next(iter(masters.values()), Element("none")))
    layouts = common.iterfind("automatic-styles/page-layout")
    layout = next((e for e in layouts if e.get("name") == master.get("page-layout-name")), master)
    form = child(layout, "page-layout-properties")
    sides = ("left", "right", "top", "bottom")
    left, right, top, bottom = (abs(points(form.get(f"margin-{side}"), 57)) for side in sides)
    width, height = points(form.get("page-width"), A4[0]), points(form.get("page-height"), A4[1])
    section = Section([], max(width, 100), max(height, 100), left, right, top, bottom)
    text = Text(Styles(common, common))

    def margin(page: Element, tag: str) -> list[Block] | None:
        if (element := page.find(tag)) is None or element.get("display") == "false":
            return None
        regions = [(text.blocks(e), _REGIONS[e.tag]) for e in element if e.tag in _REGIONS]
        return [side_by_side(regions)] if regions else text.blocks(element)

    later = masters.get(master.get("next-style-name"), master)
    section.header, section.footer = margin(later, "header") or [], margin(later, "footer") or []
    section.first_header = margin(master, "header-first") or margin(master, "header") or []
    section.first_footer = margin(master, "footer-first") or margin(master, "footer") or []
    section.first_footer += text.asides
    section.stamps = text.stamps
    return section


def side_by_side(parts: list[tuple[list[Block], float]]) -> Table:
    """The left, middle and right of a spreadsheet's header, each with its alignment."""
    cells = [
        Cell([replace(b, align=align) if isinstance(b, Paragraph) else b for b in blocks], index)
        for index, (blocks, align) in enumerate(parts)
    ]
    return Table([Row(cells)], share=1)
