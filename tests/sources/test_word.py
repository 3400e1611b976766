"""Invoices made in Word."""

import io
import random

import docx
import pytest
from docx.enum.section import WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_BREAK
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import qn

from facturas.indexer.parse import page_picture
from tests import handmade
from tests.handmade import Invoice, add_xml, fields, saved, text_box, word
from tests.papers import bill, content_of, picture_of, read, read_all, said
from tests.papers import saved as saved_picture


def words_of(document):
    (member,) = content_of(saved(document), "a.docx").members
    return [word for page in member.pages for word in page.words]


def text_of(document):
    return " ".join(word.text for word in words_of(document))


@pytest.mark.parametrize("seed", range(12))
def test_an_ordinary_invoice_needs_no_review(seed):
    invoice = Invoice.drawn(rng := random.Random(seed))
    reading = read(saved(word(invoice, rng)), "a.docx")
    assert (said(reading), fields(reading)) == ([], invoice.truth)


def test_deleted_changes_and_hidden_text_are_not_read():
    document = docx.Document()
    document.styles.add_style("Oculto", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = document.add_paragraph("Total ")
    add_xml(paragraph, "<w:del><w:r><w:delText>999,00</w:delText><w:tab/></w:r></w:del>")
    add_xml(paragraph, "<w:moveFrom><w:r><w:t>888,00</w:t></w:r></w:moveFrom>")
    add_xml(paragraph, "<w:ins><w:r><w:t>12</w:t></w:r></w:ins>")
    paragraph.add_run("777").font.hidden = True
    paragraph.add_run("666", "Oculto")
    paragraph.add_run("1,00", "Oculto").font.hidden = False
    add_xml(paragraph, "<w:r><w:instrText>=SUM(ABOVE)</w:instrText></w:r>")
    document.add_comment(paragraph.runs[0], "555,00")
    table = document.add_table(1, 1)
    table.cell(0, 0).text = "444,00"
    table.rows[0]._tr.insert(
        0, docx.oxml.parse_xml(f"<w:trPr {handmade.NAMESPACES}><w:del/></w:trPr>")
    )
    assert text_of(document) == "Total 121,00"


def test_a_text_box_is_read_once_and_never_on_top_of_other_text():
    document = docx.Document()
    text_box(document.add_paragraph("Primera línea del cuerpo"), ["Cuadro"], 0, 0)
    body, box = (next(w for w in words_of(document) if w.text == t) for t in ("Primera", "Cuadro"))
    assert text_of(document).count("Cuadro") == 1
    assert box.bottom <= body.top + 30 or body.bottom <= box.top + 30


def test_a_cell_merged_downwards_does_not_push_the_rows_beside_it_apart():
    document = docx.Document()
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Notas"
    for row, texts in enumerate((("Base", "100,00"), ("IVA", "21,00"))):
        table.cell(row, 1).text, table.cell(row, 2).text = texts
    at = {word.text: word for word in words_of(document)}
    assert at["Notas"].top == at["Base"].top == at["100,00"].top < at["IVA"].top == at["21,00"].top
    assert at["Notas"].x1 < at["Base"].x0 == at["IVA"].x0 < at["100,00"].x0


def test_the_first_page_may_have_a_header_of_its_own():
    document = docx.Document()
    (section := document.sections[0]).different_first_page_header_footer = True
    section.first_page_header.add_paragraph("Membrete")
    section.header.add_paragraph("Sigue")
    section.footer.add_paragraph("Pie")
    document.add_paragraph("Uno")
    document.add_page_break()
    document.add_paragraph("Dos")
    assert text_of(document) == "Membrete Uno Sigue Dos Pie"


@pytest.mark.parametrize("between", ["page", "section", "nothing"])
def test_each_invoice_of_a_mail_merge_is_a_document(between):
    first, second = Invoice(), Invoice("2026-015")
    document = word(first, random.Random(3))
    if between == "page":
        document.add_page_break()
    elif between == "section":
        document.add_section(WD_SECTION.NEW_PAGE)
    readings = read_all(saved(word(second, random.Random(3), document)), "a.docx")
    assert [(r.part, said(r), fields(r)) for r in readings] == [
        ("page 1", [], first.truth),
        ("page 2", [], second.truth),
    ]


def test_a_text_box_goes_to_the_page_on_which_word_last_saw_its_paragraph():
    document = docx.Document()
    document.add_paragraph("Uno")
    text_box(paragraph := document.add_paragraph(), ["Cuadro"], 9, 0)
    add_xml(paragraph, "<w:r><w:lastRenderedPageBreak/><w:t>Dos</w:t></w:r>")
    pages = content_of(saved(document), "a.docx").members[0].pages
    assert [[word.text for word in page.words] for page in pages] == [["Uno"], ["Dos", "Cuadro"]]


def test_a_piece_of_a_workbook_pasted_into_a_document_is_read():
    document = docx.Document()
    document.add_paragraph(", ".join(handmade.SELLER))
    book = saved(handmade.sheet(Invoice()).parent)
    part = Part(PackURI("/word/embeddings/Hoja1.xlsx"), "application/octet-stream", book)
    link = f'xmlns:r="urn:r" r:id="{document.part.relate_to(part, RELATIONSHIP_TYPE.PACKAGE)}"'
    add_xml(document.add_paragraph(), f"<w:r><w:object><v:OLEObject {link}/></w:object></w:r>")
    assert fields(read(saved(document), "a.docx")) == Invoice().truth


def test_newspaper_columns_stand_side_by_side():
    document = docx.Document()
    document.sections[0]._sectPr.find(qn("w:cols")).set(qn("w:num"), "2")
    document.add_paragraph("Total").add_run().add_break(WD_BREAK.COLUMN)
    document.paragraphs[0].add_run("121,00")
    caption, value = words_of(document)
    assert (caption.top, caption.x1 < value.x0) == (value.top, True)


@pytest.mark.parametrize(
    ("field", "doubts"), [("TIME", ["date_automatic"]), ("MERGEFIELD DATE", [])]
)
def test_a_date_that_word_renews_is_doubted(field, doubts):
    document = word(Invoice(), random.Random(3))
    (typed,) = document.element.xpath("//w:t[contains(., '03/08/2026')]")
    typed.text = typed.text.replace("03/08/2026", "")
    paragraph = docx.text.paragraph.Paragraph(typed.getparent().getparent(), document)
    for xml in (
        "begin",
        f"<w:instrText> {field} </w:instrText>",
        "separate",
        "<w:t>03/08/2026</w:t>",
        "end",
    ):
        inside = xml if "<" in xml else f'<w:fldChar w:fldCharType="{xml}"/>'
        add_xml(paragraph, f"<w:r>{inside}</w:r>")
    reading = read(saved(document), "a.docx")
    assert (said(reading), fields(reading)) == (doubts, Invoice().truth)


def test_a_watermark_is_read_as_a_stamp():
    document = word(Invoice())
    shape = '<v:shape style="rotation:315"><v:textpath string="BORRADOR"/></v:shape>'
    add_xml(document.sections[0].header.add_paragraph(), f"<w:r><w:pict>{shape}</w:pict></w:r>")
    assert read(saved(document), "a.docx").status != "ok"


def test_a_scan_pasted_into_a_document_goes_to_ocr_but_a_logo_does_not():
    scan = saved_picture(picture_of(bill().pdf(), 80), "PNG")
    (pasted := docx.Document()).add_picture(io.BytesIO(scan))
    content = content_of(data := saved(pasted), "a.docx")
    assert (content.ocr, said(content.readings[0])) == ("wanted", ["needs_ocr"])
    assert page_picture(data, "document", None, 1) == page_picture(scan, "picture", None, 1)
    (with_logo := word(Invoice())).add_picture(io.BytesIO(scan), height=docx.shared.Cm(2))
    assert content_of(saved(with_logo), "a.docx").ocr == ""


def test_an_invoice_kept_as_docx_and_as_pdf_counts_once(office):
    invoice = Invoice("F-1", bill().day, (("Material", 1, 10000),))
    office.add({"F-1.docx": saved(word(invoice)), "F-1.pdf": bill()})
    assert (office.vat().net_vat, list(office.codes().values())) == (-21, ["duplicate"])
