"""The pages of `tests/layouts.py` typed again in Word, in a spreadsheet and as a web page.

They bring its many wordings, languages and notations to those formats.
"""

from html import escape
from itertools import groupby

import docx
import openpyxl
from docx.enum.text import WD_TAB_ALIGNMENT as Stop
from docx.shared import Pt
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.pagebreak import Break

from examples.paper import Mark
from tests.handmade import saved

_COLUMN, _ROW = 20, 13  # points


def _lines(page):
    """Each with its height on the page. What runs up the margin goes to the foot."""
    marks = [
        m._replace(x=50, y=800) if m.angle else m for m in page if isinstance(m, Mark) and m.text
    ]
    marks.sort(key=lambda mark: (round(mark.y / 3), mark.x))
    return [(3 * y, list(line)) for y, line in groupby(marks, lambda mark: round(mark.y / 3))]


def with_tabs(pages):
    document = docx.Document()
    section = document.sections[0]
    section.page_width, section.page_height = Pt(595), Pt(842)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(10)
    for number, page in enumerate(pages):
        above = 0
        for y, line in _lines(page):
            paragraph = document.add_paragraph()
            form = paragraph.paragraph_format
            form.page_break_before, form.line_spacing = bool(number and not above), 1
            form.space_before, form.space_after = Pt(max(0, y - above - _ROW)), 0
            for mark in line:
                form.tab_stops.add_tab_stop(
                    Pt(mark.x - 10), Stop.RIGHT if mark.right else Stop.LEFT
                )
                font = paragraph.add_run("\t" + mark.text).font
                font.size, font.name = Pt(mark.size), mark.font.partition("-")[0]
            above = y
    return saved(document)


def _in_grid(pages):
    """Each page's first row, and each text's row and column."""
    row = 0
    for page in pages:
        first, above, cells = row, 0, {}
        for y, line in _lines(page):
            row, above = row + max(1, round((y - above) / _ROW)), y
            for mark in line:
                column = round(mark.x / _COLUMN) + (not mark.right)
                while (row, column) in cells:
                    column += 1
                cells[row, column] = mark
        yield first, cells


def in_cells(pages):
    page = openpyxl.Workbook().active
    page.sheet_format.defaultColWidth, page.sheet_format.defaultRowHeight = _COLUMN / 5.6, _ROW
    for first, cells in _in_grid(pages):
        if first:
            page.row_breaks.append(Break(first))
        for place, mark in cells.items():
            cell = page.cell(*place, mark.text)
            cell.font = Font(name=mark.font.partition("-")[0], size=mark.size)
            cell.alignment = Alignment(horizontal="right" if mark.right else "left")
    return saved(page.parent)


def by_coordinates(pages):
    def placed(y, mark):
        side = f"right:{620 - mark.x}pt" if mark.right else f"left:{mark.x}pt"
        style = f"position:absolute;{side};top:{y - mark.size}pt;font-size:{mark.size}pt"
        return f'<span style="{style};font-family:{mark.font}">{escape(mark.text)}</span>'

    texts = ("".join(placed(y, m) for y, line in _lines(page) for m in line) for page in pages)
    style = "position:relative;height:842pt;page-break-after:always"
    return "".join(f'<div style="{style}">{text}</div>' for text in texts).encode()


RETYPED = {"a.docx": with_tabs, "a.xlsx": in_cells, "a.html": by_coordinates}
