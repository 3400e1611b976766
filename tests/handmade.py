"""Invoices as people make them in Word, in a spreadsheet and as web pages, each with its truth.

python-docx and openpyxl write them, and LibreOffice saves them again in other formats.
"""

import io
import random
import shutil
import subprocess
from dataclasses import dataclass
from datetime import date
from html import escape

import docx
import openpyxl
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.enum.text import WD_TAB_ALIGNMENT as Stop
from docx.oxml import parse_xml
from docx.shared import Cm, Pt
from openpyxl.styles import Alignment, Font

from examples.paper import money
from tests.papers import CLIENT, SUPPLIER

needs_libreoffice = pytest.mark.skipif(
    not shutil.which("soffice"),
    reason="LibreOffice writes this test's files: install libreoffice-writer and libreoffice-calc",
)
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
SELLER = [SUPPLIER.name, f"CIF: {SUPPLIER.tax_id}", "Calle Inventada, 12", "28001 Madrid"]
BUYER = [
    "Cliente:",
    CLIENT.name,
    f"NIF: {CLIENT.tax_id}",
    "Avenida del Ejemplo, 3",
    "46001 Valencia",
]
_WORK = ["Reparación de persiana", "Mano de obra", "Desplazamiento", "Material eléctrico diverso"]
_WORK += ["Diseño y maquetación del catálogo de primavera, con dos rondas de correcciones"]


@dataclass
class Invoice:
    number: str = "2026-014"
    day: date = date(2026, 8, 3)
    items: tuple = (("Reparación de persiana", 2, 61725),)  # with the quantity and the price
    rate: int = 21
    withheld: int = 0

    @classmethod
    def drawn(cls, rng):
        count = rng.choice([1, 2, 3, 5, 8, 45])
        return cls(
            rng.choice(["2026-{:03}", "{}/2026", "F26-{:04}", "A-{}"]).format(rng.randint(1, 400)),
            date(2026, rng.randint(1, 9), rng.randint(1, 28)),
            tuple(
                (rng.choice(_WORK), rng.randint(1, 9), rng.randint(10, 900) * rng.choice([100, 37]))
                for _ in range(count)
            ),
            rng.choice([21, 21, 10]),
            rng.choice([0, 0, 15]),
        )

    @property
    def base(self):
        return sum(quantity * price for _, quantity, price in self.items)

    def share(self, percent):
        return (self.base * percent + 50) // 100

    @property
    def total(self):
        return self.base + self.share(self.rate) - self.share(self.withheld)

    @property
    def truth(self):
        amounts = self.base, self.share(self.rate), self.share(self.withheld), self.total
        return self.number, self.day, SUPPLIER.tax_id, CLIENT.tax_id, *amounts

    def heading(self, rng):
        number = rng.choice(["Nº de factura:", "Factura nº", "Número:", "Nº Factura"])
        return [(number, self.number), (rng.choice(["Fecha:", "Fecha"]), f"{self.day:%d/%m/%Y}")]

    def rows(self):
        return [["Concepto", "Cantidad", "Precio", "Importe"]] + [
            [text, str(quantity), money(price), money(quantity * price)]
            for text, quantity, price in self.items
        ]

    def sums(self, rng):
        euro = rng.choice(["", " €", "€"])
        sums = [(rng.choice(["Base imponible", "Subtotal", "BASE IMPONIBLE"]), self.base)]
        sums.append(
            (rng.choice(["IVA {}%", "I.V.A. ({} %)"]).format(self.rate), self.share(self.rate))
        )
        if self.withheld:
            sums.append((f"Retención IRPF {self.withheld}%", -self.share(self.withheld)))
        sums.append((rng.choice(["TOTAL", "Total factura", "Total a pagar"]), self.total))
        return [(caption, money(cents) + euro) for caption, cents in sums]


def fields(reading):
    """In the order of `Invoice.truth`."""
    if not (i := reading.invoice):
        return None
    parties = i.issuer_tax_id, i.recipient_tax_id
    return i.number, i.issue_date, *parties, i.base, i.vat_total, i.irpf, i.total


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def converted(paths, ending, folder):
    """One start of LibreOffice for all the files, with a profile of its own."""
    profile = f"-env:UserInstallation={(folder.parent / 'libreoffice').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", ending, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=900)
    return [folder / f"{path.stem}.{ending}" for path in paths]


# Word


def add_xml(paragraph, xml):
    paragraph._p.append(parse_xml(xml.replace(">", f" {NAMESPACES}>", 1)))


def text_box(paragraph, lines, x, y, origin="paragraph", old=False):
    """As Word writes it: twice, the second time for older programs. Places are in centimetres."""
    text = "".join(
        f'<w:p><w:pPr><w:spacing w:after="0"/></w:pPr><w:r><w:t>{escape(line)}</w:t></w:r></w:p>'
        for line in lines
    )
    content, height = f"<w:txbxContent>{text}</w:txbxContent>", 0.6 * len(lines) + 0.4
    across, down = ("page", "page") if origin == "page" else ("column", "paragraph")
    relative = "page" if origin == "page" else "text"
    vml = f"""<w:pict><v:rect style="position:absolute;margin-left:{x}cm;margin-top:{y}cm;width:7cm;
        height:{height}cm;mso-position-horizontal-relative:{relative};mso-position-vertical-relative:{relative}">
        <v:textbox>{content}</v:textbox></v:rect></w:pict>"""
    size = f'cx="{Cm(7)}" cy="{Cm(height)}"'
    drawing = f"""<w:drawing><wp:anchor simplePos="0" relativeHeight="1" behindDoc="0" locked="0"
        layoutInCell="1" allowOverlap="1"><wp:simplePos x="0" y="0"/>
        <wp:positionH relativeFrom="{across}"><wp:posOffset>{Cm(x)}</wp:posOffset></wp:positionH>
        <wp:positionV relativeFrom="{down}"><wp:posOffset>{Cm(y)}</wp:posOffset></wp:positionV>
        <wp:extent {size}/><wp:wrapNone/><wp:docPr id="{int(x * 100 + y)}" name="Cuadro"/><a:graphic>
        <a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"><wps:wsp>
        <wps:cNvSpPr txBox="1"/><wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>
        <a:prstGeom prst="rect"><a:avLst/></a:prstGeom></wps:spPr><wps:txbx>{content}</wps:txbx>
        <wps:bodyPr/></wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing>"""
    both = f"""<mc:AlternateContent><mc:Choice Requires="wps">{drawing}</mc:Choice>
        <mc:Fallback>{vml}</mc:Fallback></mc:AlternateContent>"""
    add_xml(paragraph, f"<w:r>{vml if old else both}</w:r>")


def _table(holder, rows, widths, right_from=9):
    table = holder.add_table(len(rows), len(widths))
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    for row, texts in zip(table.rows, rows, strict=True):
        for index, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.width, (cell.text, *more) = Cm(widths[index]), text.split("\n")
            for line in more:
                cell.add_paragraph(line)
            for paragraph in cell.paragraphs if index >= right_from else ():
                paragraph.alignment = Align.RIGHT
    return table


def _lines(holder, lines, align=None, indent=0):
    for line in lines:
        paragraph = holder.add_paragraph(line)
        paragraph.alignment, paragraph.paragraph_format.left_indent = align, Cm(indent)


def _word_parties(document, style):
    if style == "table":
        _table(document, [["\n".join(SELLER), "\n".join(BUYER)]], [8, 8])
    elif style == "tabs":
        for left, right in zip([*SELLER, ""], BUYER, strict=True):
            document.add_paragraph(f"{left}\t{right}").paragraph_format.tab_stops.add_tab_stop(
                Cm(9)
            )
    elif style in ("box", "old box", "page box"):
        place = (11.5, 3.5, "page") if style == "page box" else (9, 0)
        text_box(document.add_paragraph(SELLER[0]), BUYER, *place, old=style == "old box")
        _lines(document, [*SELLER[1:], "", "", ""])
    else:
        section = document.sections[0]
        if style == "footer":
            _lines(section.header, SELLER[:1])
            _lines(section.footer, [" · ".join(SELLER)], Align.CENTER)
        else:
            _lines(section.header if style == "header" else document, SELLER)
        _lines(document, ["", *BUYER], indent=8)


def _word_sums(document, style, sums, items):
    if style == "merged":
        for caption, amount in sums:
            cells = items.add_row().cells
            cells[0].merge(cells[2]).text, cells[3].text = caption, amount
            cells[0].paragraphs[0].alignment = cells[3].paragraphs[0].alignment = Align.RIGHT
        return
    document.add_paragraph()
    if style == "above":
        _table(document, list(zip(*sums, strict=True)), [16 / len(sums)] * len(sums))
    elif style == "one row":
        _table(document, [["\n".join(each) for each in zip(*sums, strict=True)]], [12, 4], 0)
    elif style == "nested":
        outer = _table(document, [["Forma de pago: transferencia", ""]], [7, 9])
        _table(outer.cell(0, 1), sums, [5, 3.5], 1)
    elif style == "tall cell":
        table = _table(document, [["", *pair] for pair in sums], [7, 5, 4], 2)
        table.cell(0, 0).merge(table.cell(len(sums) - 1, 0)).text = "Gracias por su confianza"
    elif style == "box":
        text_box(document.add_paragraph(), [f"{c}:\t{a}" for c, a in sums], 9, 0)
        _lines(document, [""] * 6)
    elif style == "stop":
        for caption, amount in sums:
            form = document.add_paragraph(f"{caption}\t{amount}").paragraph_format
            form.left_indent = Cm(8)
            form.tab_stops.add_tab_stop(Cm(16), Stop.RIGHT)
    else:
        between = {"tabs": "\t\t\t", "spaces": " " * 30, "dots": "." * 40}[style]
        _lines(
            document,
            [between.join(pair) for pair in sums],
            Align.RIGHT if style == "dots" else None,
        )


def word(invoice, rng=None, document=None):
    """A python-docx document, which a test may still add to."""
    rng, document = rng or random.Random(0), document or docx.Document()
    section, normal = document.sections[0], document.styles["Normal"]
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = Cm(2.5)
    normal.font.name = rng.choice(["Calibri", "Arial", "Times New Roman"])
    normal.font.size, normal.paragraph_format.space_after = (
        Pt(rng.choice([10, 11, 12])),
        Pt(rng.choice([0, 4])),
    )
    document.add_paragraph().add_run("FACTURA").font.size = Pt(20)
    _word_parties(
        document,
        rng.choice(["table", "tabs", "box", "old box", "page box", "header", "footer", "lines"]),
    )
    document.add_paragraph()
    heading, style = invoice.heading(rng), rng.choice(["lines", "left", "above", "one line"])
    if style in ("left", "above"):
        _table(document, heading if style == "left" else list(zip(*heading, strict=True)), [4, 4])
    else:
        pairs = [" ".join(pair) for pair in heading]
        _lines(document, pairs if style == "lines" else ["\t\t".join(pairs)])
    document.add_paragraph()
    items = _table(document, invoice.rows(), [8, 2.5, 2.5, 3], 1)
    styles = [
        "merged",
        "above",
        "one row",
        "nested",
        "tall cell",
        "box",
        "stop",
        "tabs",
        "spaces",
        "dots",
    ]
    _word_sums(document, rng.choice(styles), invoice.sums(rng), items)
    return document


# Spreadsheets


def sheet(invoice, rng=None, page=None, top=1, formulas=False):
    """An openpyxl worksheet. Only a program that calculates can give formulas their results."""
    rng, page = rng or random.Random(0), page or openpyxl.Workbook().active
    euros = rng.choice(
        [
            "#,##0.00",
            '#,##0.00\\ "€"',
            "0.00",
            "_-* #,##0.00\\ [$€-C0A]_-;\\-* #,##0.00\\ [$€-C0A]_-",
        ]
    )
    for column, width in zip("ABCD", (rng.choice([34, 45]), 18, 20, 16), strict=True):
        page.column_dimensions[column].width = width
    page.sheet_properties.pageSetUpPr = openpyxl.worksheet.properties.PageSetupProperties(
        fitToPage=True
    )
    page.page_setup.fitToHeight = 0

    def put(row, column, value, form="General", formula=None):
        cell = page.cell(row, column, formula if formulas and formula else value)
        cell.number_format = form
        return cell

    put(top, 1, "FACTURA").font = Font(size=20, bold=True)
    if rng.random() < 0.5:
        page.merge_cells(start_row=top, end_row=top, start_column=1, end_column=4)
        page.cell(top, 1).alignment = Alignment(horizontal="center")
    if (style := rng.choice(["cells", "cells", "one cell", "header"])) == "header":
        page.oddHeader.left.text = "\n".join(SELLER[:2])
    elif style == "one cell":
        put(top + 2, 1, "\n".join(SELLER)).alignment = Alignment(wrap_text=True, vertical="top")
        page.merge_cells(start_row=top + 2, end_row=top + 6, start_column=1, end_column=1)
    for index, line in enumerate(SELLER if style == "cells" else ()):
        put(top + 2 + index, 1, line)
    for index, line in enumerate(BUYER):
        put(top + 2 + index, 3, line)
    (number, _), (day, _) = invoice.heading(rng)
    dated = rng.choice(["dd/mm/yyyy", "d/m/yy", "yyyy-mm-dd", 'd" de "mmmm" de "yyyy', "d-mmm-yy"])
    places = rng.choice([[(8, 3), (8, 4), (9, 3), (9, 4)], [(8, 1), (9, 1), (8, 2), (9, 2)]])
    for (down, column), value in zip(
        places, (number, invoice.number, day, invoice.day), strict=True
    ):
        cell = put(top + down, column, value, dated if value is invoice.day else "General")
        cell.alignment = Alignment(horizontal="left")
    row = top + 11
    for column, caption in enumerate(invoice.rows()[0], 1):
        put(row, column, caption).alignment = Alignment(horizontal="right" if column > 1 else None)
    for text, quantity, price in invoice.items:
        put(row := row + 1, 1, text).alignment = Alignment(wrap_text=True)
        put(row, 2, quantity)
        put(row, 3, price / 100, euros)
        put(row, 4, quantity * price / 100, euros, f"=B{row}*C{row}")
    base, captions = row + 2, [caption for caption, _ in invoice.sums(rng)]
    put(base, 2, captions[0])
    put(base, 4, invoice.base / 100, euros, f"=SUM(D{top + 12}:D{row})")
    taxes = [("IVA", invoice.rate, 1), ("Retención IRPF", invoice.withheld, -1)][
        : len(captions) - 2
    ]
    rate_apart = rng.random() < 0.5
    for row, (name, rate, sign) in enumerate(taxes, base + 1):
        put(row, 2, name if rate_apart else captions[row - base])
        if rate_apart:
            put(row, 3, rate / 100, rng.choice(["0%", "0.00%"]))
        formula = f"={sign}*ROUND(D{base}*{rate}/100,2)"
        put(row, 4, sign * invoice.share(rate) / 100, euros, formula)
    put(row + 1, 2, captions[-1]).font = Font(bold=True)
    put(row + 1, 4, invoice.total / 100, euros, f"=SUM(D{base}:D{row})")
    return page


# Web pages

_STYLES = """body {font-family: Arial; font-size: 14px} .r {text-align: right} td, th {padding: 4px}
.flex {display: flex; justify-content: space-between} .grid {display: grid; grid-template-columns: 1fr 1fr}
.left {float: left; width: 48%} .right {float: right; width: 48%} .sums {width: 320px; margin-left: auto}
dt {float: left; clear: left; width: 180px} @media (max-width: 600px) {.flex {display: none}}"""


def _html_table(rows, attributes='width="100%"'):
    cells = (
        "".join(f"<td{' class=r' * bool(i)}>{text}</td>" for i, text in enumerate(row))
        for row in rows
    )
    return f"<table {attributes}>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def web_page(invoice, rng=None, more=""):
    rng = rng or random.Random(0)
    seller, buyer = "<br>".join(SELLER), "<br>".join(BUYER)
    parties = rng.choice([
        f'<table width="100%"><tr valign="top"><td>{seller}<td>{buyer}</table>',
        f'<div class="flex"><div>{seller}</div><div class="r">{buyer}</div></div>',
        f'<div class="grid"><address>{seller}</address><p>{buyer}</p></div>',
        f'<div class="left">{seller}</div><div class="right">{buyer}</div><div style="clear:both"></div>',
        f'<div class="row"><div class="col-md-6">{seller}</div><div class="col-md-6">{buyer}</div></div>',
        f"<p>{seller}</p><hr><p>{buyer}</p>",
    ])  # fmt: skip

    def pairs(each):
        return rng.choice([
            _html_table(each, 'align="right"'),
            _html_table(zip(*each, strict=True)),
            "".join(f"<p><b>{caption}</b> <span>{value}</span></p>" for caption, value in each),
            "<dl>" + "".join(f"<dt>{caption}</dt><dd>{value}</dd>" for caption, value in each) + "</dl>",
            '<div class="sums">' + "".join(
                f'<div class="flex"><span>{caption}</span><span>{value}</span></div>' for caption, value in each
            ) + "</div>",
            "".join(f'<div>{caption}<span style="float:right">{value}</span></div>' for caption, value in each),
        ])  # fmt: skip

    body = f"""<h1>Factura</h1>{parties}<br>{pairs(invoice.heading(rng))}<br clear=all>
        {_html_table(invoice.rows())}<br>{pairs(invoice.sums(rng))}{more}"""
    if rng.random() < 0.3:  # as in an e-mail
        body = f'<table width="100%"><tr><td align="center"><table width="700"><tr><td>{body}</table></table>'
    head = f'<meta charset="utf-8"><title>Pedido 77</title><style>{_STYLES}</style>'
    return f"<!DOCTYPE html><html><head>{head}</head><body>{body}</body></html>".encode()
