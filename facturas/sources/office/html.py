"""A web page as it would be printed. Nothing that it links to is fetched, and no script is run."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from facturas.domain.content import Page
from facturas.sources import limits
from facturas.sources.formats import ending_by_start
from facturas.sources.limits import MEGABYTE, Refused
from facturas.sources.office.blocks import (
    END,
    LINE_BREAK,
    MIDDLE,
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
from facturas.sources.office.css import Style, StyleSheet
from facturas.sources.office.fonts import Font
from facturas.sources.office.packages import count, points
from facturas.sources.office.typesetting import pages_of
from facturas.sources.text import decoded

_PIXEL, _MARGIN = 0.75, 30
_PAPER = 680, 962  # A4 at the scale at which browsers shrink a page to fit it
_ALIGN = {"center": MIDDLE, "middle": MIDDLE, "right": END, "end": END, "flex-end": END}
_ALIGN |= {"bottom": END, "left": START, "start": START}
_INLINE = ("inline", "contents")
_NEW_PAGE = ("always", "page")
_DEEPEST = 120


class _Inherited(NamedTuple):
    font: Font = Font(11)
    align: float = START
    keeps_blanks: bool = False
    wraps: bool = True
    capitals: bool = False
    visible: bool = True
    depth: int = 0
    room: float = _PAPER[0] - 2 * _MARGIN
    share: float | None = None  # of its parent's room, if the element says

    def within(self, style: Style) -> "_Inherited":
        if self.depth > _DEEPEST:
            raise Refused("markup_too_deep", str(_DEEPEST))
        size = _length(style.get("font-size"), self.font.size, self.font.size, self.font.size)
        bold = style.get("font-weight", "bold" if self.font.bold else "") in ("bold", "600", "700")
        blanks, visibility = style.get("white-space"), style.get("visibility")
        width = style.get("width") or style.get("flex-basis") or style.get("min-width")
        part = min(_length(width, whole=self.room) / self.room, 1)
        share = part if part > 0.01 else None
        return _Inherited(
            Font(0, style.get("font-family", self.font.family), bold).sized(size),
            _ALIGN.get(style.get("text-align", ""), self.align),
            blanks.startswith("pre") if blanks else self.keeps_blanks,
            blanks not in ("pre", "nowrap") if blanks else self.wraps,
            self.capitals or style.get("text-transform") == "uppercase",
            visibility == "visible" if visibility else self.visible,
            self.depth + 1,
            max(self.room * (share or 1), 1),
            share,
        )


class _Column(NamedTuple):
    """One of several things that stand side by side."""

    blocks: list[Block]
    share: float | None
    at_right: bool = False


@dataclass(slots=True)
class _Flow:
    """The content of one block, as it is gathered."""

    inherited: _Inherited
    blocks: list[Block] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    columns: list[_Column] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)

    def write(self, text: str | None, how: _Inherited) -> None:
        if not text or not how.visible or how.font.size < 2:
            return
        if not how.keeps_blanks:
            text = re.sub(r"[ \t\r\n\f]+", " ", text)
            if not self.runs or self.runs[-1].text.endswith((" ", LINE_BREAK)):
                text = text.lstrip(" ")
        if text:
            self.runs.append(Run(text.upper() if how.capitals else text, how.font))

    def _paragraph(self) -> list[Block]:
        runs, how, self.runs = self.runs, self.inherited, []
        if not runs:
            return []
        if runs[-1].text == LINE_BREAK:
            runs.pop()
        return [Paragraph(runs, how.font, how.align, wraps=how.wraps)]

    def add_column(self, column: _Column) -> None:
        if not column.at_right and (text := self._paragraph()):
            self.columns.append(_Column(text, None))
        if sum(each.share or 0 for each in (*self.columns, column)) > 1.02:
            self.end_line()
        self.columns.append(column)

    def end_line(self) -> None:
        text = self._paragraph()
        if self.columns:
            between = [_Column(text, None)] if text else []
            left = [each for each in self.columns if not each.at_right]
            right = [each for each in reversed(self.columns) if each.at_right]
            filler = [_Column([], None)] if right and not between and not left else []
            text = [_abreast([*left, *between, *filler, *right], bool(right), self.inherited.align)]
        self.blocks += text
        self.columns = []

    def add_block(self, blocks: list[Block], style: Style) -> None:
        """A block after one thing that floats left, such as a caption, stands beside it."""
        beside = len(self.columns) == 1 and not self.runs and "clear" not in style
        if beside and not self.columns[0].at_right and (self.columns[0].share or 0) < 0.6:
            self.columns.append(_Column(blocks, None))
            blocks = []
        self.end_line()
        self.blocks += blocks

    def finished(self) -> list[Block]:
        self.end_line()
        return [Gap(boxes=self.boxes), *self.blocks] if self.boxes else self.blocks


def web_pages(data: bytes) -> tuple[Page, ...]:
    if (ending := ending_by_start(data)) not in ("", "html", "xml"):
        raise Refused("misnamed", f".{ending}")
    try:
        text = decoded(data)
    except Refused as error:
        raise Refused("not_html") from error
    return html_pages(text)


def html_pages(text: str) -> tuple[Page, ...]:
    from lxml import etree  # type: ignore[import-untyped]

    # A page saved as one file holds its pictures and fonts as text.
    text = re.sub(r";base64,[A-Za-z0-9+/=]+", "", text)
    if len(text) > limits.MARKUP_MEGABYTES * MEGABYTE:
        raise Refused("too_much_markup", str(limits.MARKUP_MEGABYTES))
    if text.count("<") > limits.HTML_TAGS:
        raise Refused("too_many_elements", f"{limits.HTML_TAGS:,}")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # The parser would drop what follows the end, where a mail program puts the next part.
    text = re.sub(r"</(?:html|body)\s*>", "", text, flags=re.IGNORECASE)
    if (root := etree.fromstring(text.encode(errors="replace") or b" ", parser)) is None:
        return ()
    if parser.error_log.filter_from_fatals():  # it gave up, and the rest of the page is lost
        raise Refused("markup_too_deep", str(_DEEPEST))
    sheets = (s.text or "" for s in root.iter("style") if s.get("media", "").strip() != "screen")
    blocks = _Page(StyleSheet(sheets)).content(root, {}, _Inherited())
    return pages_of([Section(blocks, *_PAPER, _MARGIN, _MARGIN, _MARGIN, _MARGIN)])


class _Page:
    def __init__(self, sheet: StyleSheet) -> None:
        self._sheet = sheet

    def _shown(self, parent: Any, strays: _Flow, how: _Inherited) -> list[tuple[Any, Style]]:
        """The children of a part of a table. Text between them is moved out of the table."""
        for text in (parent.text, *(each.tail for each in parent)):
            strays.write(text, how)
        styled = ((each, self._sheet.style_of(each)) for each in parent)
        return [(each, style) for each, style in styled if not _is_hidden(style)]

    def content(self, element: Any, style: Style, how: _Inherited) -> list[Block]:
        display = style.get("display", "").removeprefix("inline-")
        if display == "table":
            return self._table(element, style, how)
        if display == "grid" or (display == "flex" and "column" not in _direction(style)):
            return self._items(element, style, how)
        self._fill(flow := _Flow(how), element, how)
        return flow.finished()

    def _fill(self, flow: _Flow, parent: Any, how: _Inherited) -> None:
        flow.write(parent.text, how)
        for element in parent:
            if not _is_hidden(style := self._sheet.style_of(element)):
                self._add(flow, element, style, how.within(style))
            flow.write(element.tail, how)

    def _add(self, flow: _Flow, element: Any, style: Style, how: _Inherited) -> None:
        display, share = style.get("display", "inline"), how.share
        if element.tag == "br":
            flow.runs.append(Run(LINE_BREAK, how.font))
        elif element.tag in ("input", "select"):
            flow.write(f" {_entered(element)} ", how)
        elif style.get("position") == "absolute" and "top" in style:
            box = Box(self.content(element, style, how), _length(style.get("width")) or None)
            box.x, box.y = _length(style.get("left")), _length(style.get("top"))
            if "right" in style and "left" not in style:
                box.x, box.align = -_length(style["right"]), END
            flow.boxes.append(box)
        elif (side := style.get("float")) in ("left", "right"):
            if "clear" in style:
                flow.end_line()
            flow.add_column(_Column(self.content(element, style, how), share, side == "right"))
        elif display in _INLINE or (display == "inline-block" and not share and not len(element)):
            apart = " " if any(name.startswith(("margin", "padding")) for name in style) else ""
            flow.write(apart, how)
            self._fill(flow, element, how)
            flow.write(apart, how)
        elif display.startswith("inline-") or display == "table-cell":
            flow.add_column(_Column(self.content(element, style, how), share))
        else:
            flow.add_block(_spaced(self.content(element, style, how), style, how), style)

    def _items(self, parent: Any, style: Style, how: _Inherited) -> list[Block]:
        """Of a flexible box or a grid."""
        columns = _bare(parent.text, how)
        grows = False
        for element in parent:
            if not _is_hidden(own := self._sheet.style_of(element)):
                inner = how.within(own)
                columns.append(_Column(self.content(element, own, inner), inner.share))
                grows |= "flex" in own or "flex-grow" in own
            columns += _bare(element.tail, how)
        if "grid" in style["display"]:
            across = _tracks(style.get("grid-template-columns", ""))
            cells = [Cell(each.blocks, index % across) for index, each in enumerate(columns)]
            rows = [Row(cells[first : first + across]) for first in range(0, len(cells), across)]
            return [Table(rows, share=1)]
        justified = style.get("justify-content", "")
        lines: list[list[_Column]] = [[]]
        for column in columns:
            if sum(each.share or 0 for each in (*lines[-1], column)) > 1.02 and _wraps(style):
                lines.append([])
            lines[-1].append(column)
        spread = grows or justified.startswith("space")
        return [_abreast(line, spread, _ALIGN.get(justified, START)) for line in lines if line]

    def _table(self, element: Any, style: Style, how: _Inherited) -> list[Block]:
        if "text-align" not in style:  # as mail programs show a table inside a centred cell
            how = how._replace(align=START)
        rows: list[Row] = []
        others = _Flow(how)  # a caption, or what a browser moves out of the table
        taken: dict[int, int] = {}  # the row at which each column is free again

        def add_row(cells: list[tuple[Any, Style]], around: _Inherited, level: str) -> None:
            row, column = Row([]), 0
            for each, own in cells:
                while taken.get(column, 0) > len(rows):
                    column += 1
                columns = min(count(each.get("colspan")), 50) or 1
                limits.check_columns(column + columns)
                cell = Cell(self.content(each, own, around.within(own)), column, columns)
                cell.rows = count(each.get("rowspan")) or 1
                cell.level = _ALIGN.get(own.get("vertical-align", level), START)
                taken.update(dict.fromkeys(range(column, column + columns), len(rows) + cell.rows))
                row.cells.append(cell)
                column += columns
            rows.append(row)

        def add_group(parent: Any, around: _Inherited) -> None:
            loose = []
            shown = self._shown(parent, others, around)
            for each, own in sorted(shown, key=lambda pair: pair[0].tag == "tfoot"):
                display, inner = own.get("display", ""), around.within(own)
                if display == "table-row" or each.tag == "tr":
                    level = own.get("vertical-align", "middle")
                    add_row(self._shown(each, others, inner), inner, level)
                elif display == "table-cell":
                    loose.append((each, own))
                elif display.endswith("group") or each.find("tr") is not None:
                    add_group(each, inner)
                else:
                    self._add(others, each, own, inner)
            if loose:
                add_row(loose, around, "top")

        add_group(element, how)
        floats = style.get("float") in ("left", "right")
        table = Table(rows, share=1 if floats else how.share, align=_block_alignment(style))
        return [*others.finished(), table]


def _is_hidden(style: Style) -> bool:
    flat = any(_length(style.get(name), 1) == 0 for name in ("height", "max-height", "width"))
    far = min(_length(style.get(name)) for name in ("left", "top", "text-indent")) < -700
    return (
        style.get("display") == "none"
        or style.get("visibility") == "collapse"
        or _length(style.get("opacity"), 1) == 0
        or (flat and style.get("overflow") == "hidden")
        or far
    )


def _length(text: str | None, default: float = 0, em: float = 11, whole: float = 0) -> float:
    for unit, size in (("rem", 12), ("em", em), ("%", whole / 100)):
        if text and text.endswith(unit):
            return points(text.removesuffix(unit)) * size if size else default
    return points(text, default, _PIXEL)


def _direction(style: Style) -> str:
    return style.get("flex-direction") or style.get("flex-flow", "")


def _wraps(style: Style) -> bool:
    return "wrap" in (style.get("flex-wrap") or style.get("flex-flow", "")).split()


def _tracks(template: str) -> int:
    if repeated := re.match(r"repeat\(\s*([\w-]+)", template):
        return min(count(repeated[1], 2), 12) or 1
    return min(len(re.sub(r"\([^()]*\)", "", template).split()), 12) or 1


def _entered(element: Any) -> str:
    if element.tag == "select":
        options = element.findall(".//option[@selected]") or element.findall(".//option")
        return options[0].text or "" if options else ""
    typed = element.get("type", "text").lower() in ("text", "number", "date", "email", "tel")
    return element.get("value", "") if typed else ""


def _bare(text: str | None, how: _Inherited) -> list[_Column]:
    (flow := _Flow(how)).write(text, how)
    return [_Column(blocks, None)] if (blocks := flow.finished()) else []


def _block_alignment(style: Style) -> float:
    sides = style.get("margin", "").split()
    if style.get("margin-left") == "auto" or sides[3:] == ["auto"]:
        return MIDDLE if style.get("margin-right") == "auto" else END
    return MIDDLE if "auto" in sides else _ALIGN.get(style.get("table-align", ""), START)


def _abreast(columns: list[_Column], spread: bool, align: float) -> Table:
    limits.check_columns(len(columns))
    row = Row([Cell(column.blocks, index) for index, column in enumerate(columns)])
    given = [column.share for column in columns if column.share]
    if not given and not spread:
        return Table([row], align=align)
    rest = max(1 - sum(given), 0.2) / max(len(columns) - len(given), 1)
    shares = [column.share or rest for column in columns]
    return Table([row], shares=[share / max(sum(shares), 1) for share in shares], align=align)


def _spaced(blocks: list[Block], style: Style, how: _Inherited) -> list[Block]:
    """A block with its margins and its page breaks."""
    if _block_alignment(style) == END and how.share and style["display"] != "table":
        blocks = [Table([Row([Cell(blocks, 0)])], shares=[how.share], align=END)]
    if blocks and isinstance(first := blocks[0], Gap) and first.boxes and len(blocks) == 1:
        blocks = [replace(first, height=_length(style.get("height")))]
    gaps = []
    for side, edge in (("before", "top"), ("after", "bottom")):
        room = 0.0
        for name in ("margin", "padding"):
            sides = style.get(name, "").split() or ["0"]
            shorthand = sides[2] if edge == "bottom" and len(sides) > 2 else sides[0]
            room += _length(style.get(f"{name}-{edge}", shorthand), em=how.font.size)
        breaks = style.get(f"page-break-{side}") or style.get(f"break-{side}")
        gaps.append(Gap(max(0, min(room, 40)), new_page=breaks in _NEW_PAGE))
    return [gaps[0], *blocks, gaps[1]] if blocks or any(gap.new_page for gap in gaps) else []
