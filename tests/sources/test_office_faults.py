"""Damaged, huge, locked and misnamed files of the formats that are laid out."""

import io
import random
import re
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from facturas.indexer.parse import page_picture
from facturas.sources import limits
from facturas.sources.formats import format_of
from tests.handmade import NAMESPACES, Invoice, saved, sheet, web_page, word
from tests.outlook import compound_file
from tests.papers import bill, content_of, read, read_all, said, zipped
from tests.sources.test_ocr import needs_ocr

DOCX, XLSX = saved(word(Invoice())), saved(sheet(Invoice()).parent)
# An invented invoice, F-77 for 242,00, stored on its side as a phone does.
HEIC = Path(__file__).with_name("photo.heic").read_bytes()
LOCKED = compound_file({"EncryptionInfo": b"x", "EncryptedPackage": b"x" * 5000})


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return {name: package.read(name) for name in package.namelist()}


def with_body(xml, prologue=""):
    document = f"{prologue}<w:document {NAMESPACES}><w:body>{xml}</w:body></w:document>"
    return zipped(members(DOCX) | {"word/document.xml": document})


def open_document(kind, body, manifest=""):
    content = f"<document-content><body><{kind}>{body}</{kind}></body></document-content>"
    mime = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mime, "content.xml": content, "META-INF/manifest.xml": manifest})


def paragraph(text):
    return f"<w:p><w:r>{text}</w:r></w:p>"


def bomb(data):
    return zipped(members(data) | {"filler": bytes(limits.ARCHIVE_MEGABYTES * limits.MEGABYTE)})


WIDE = '<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="999999"/></w:tcPr></w:tc></w:tr></w:tbl>'
BOX = b'<p style="position:absolute;top:%dpx">x'
CASES = {
    "cut.docx": ("office_damaged", lambda: DOCX[:-100]),
    "cut.xlsx": ("office_damaged", lambda: XLSX[:-100]),
    "cut.heic": ("picture_damaged", lambda: HEIC[:5000]),
    "noise.odt": ("office_damaged", lambda: b"x"),
    "broken.docx": ("office_damaged", lambda: with_body("<w:p>")),
    "empty.docx": ("empty", lambda: b""),
    "blank.docx": ("blank", lambda: with_body("<w:p/>")),
    "blank.html": ("blank", lambda: b"<html><script>render()</script>"),
    "locked.docx": ("password", lambda: LOCKED),
    "locked.xlsx": ("password", lambda: LOCKED),
    "locked.odt": ("password", lambda: open_document("text", "", "<encryption-data/>")),
    "locked.ods": ("password", lambda: open_document("spreadsheet", "", "<encryption-data/>")),
    "pdf.docx": ("misnamed", lambda: bill().pdf()),
    "pdf.html": ("misnamed", lambda: bill().pdf()),
    "pdf.xlsx": ("misnamed", lambda: bill().pdf()),
    "xlsx.docx": ("misnamed", lambda: XLSX),
    "docx.xlsx": ("misnamed", lambda: DOCX),
    "docx.zip": ("misnamed", lambda: DOCX),
    "doc.docx": ("misnamed_old_word", lambda: compound_file({"WordDocument": b"x"})),
    "binary.html": ("not_html", lambda: bytes(range(256))),
    "entities.docx": ("xml_entities", lambda: with_body("", '<!DOCTYPE d [<!ENTITY a "b">]>')),
    "bomb.docx": ("unpacks_too_large", lambda: bomb(DOCX)),
    "huge.docx": ("too_much_markup", lambda: with_body(" " * 11 * limits.MEGABYTE)),
    "huge.html": ("too_much_markup", lambda: b"<p>x" * 3 * limits.MEGABYTE),
    "long.docx": ("too_much_text", lambda: with_body(paragraph(f"<w:t>{'x' * 1_000_001}</w:t>"))),
    "pages.docx": ("over_pages", lambda: with_body(paragraph('<w:t>x</w:t><w:br w:type="page"/>') * 201)),
    "wide.docx": ("too_many_table_columns", lambda: with_body(WIDE)),
    "wide.odt": (
        "too_many_table_columns",
        lambda: open_document("text", '<table><table-column number-columns-repeated="999999999"/></table>'),
    ),
    "tags.html": ("too_many_elements", lambda: b"<br>" * (limits.HTML_TAGS + 1)),
    "imported.docx": ("word_not_converted", lambda: with_body("<w:altChunk/>")),
    "deep.html": ("markup_too_deep", lambda: b"<div>" * 5000 + b"x"),
    "boxes.html": ("too_many_boxes", lambda: b"".join(BOX % (20 * n) for n in range(2001))),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_the_row_names_the_cause(name):
    cause, make = CASES[name]
    assert said(read(make(), name)) == [cause]


def test_an_odt_may_be_named_as_a_docx():
    content = content_of(open_document("text", "<p>Hola<s c='3'/>mundo</p>"), "a.docx")
    assert content.texts == ("Hola mundo",)


@pytest.mark.parametrize(
    ("name", "data"), [("a.docx", DOCX), ("a.xlsx", XLSX)], ids=["docx", "xlsx"]
)
def test_no_value_of_an_attribute_is_a_fault_of_ours(name, data):
    parts = {part: xml for part, xml in members(data).items() if len(xml) < 50_000}
    main = next(part for part in parts if part.endswith(("/document.xml", "/sheet1.xml")))
    values = list(re.finditer(rb'(?<==")[^":]*(?=")', parts[main]))[2:]
    rng = random.Random(0)
    for _ in range(60):
        xml = parts[main]
        for found in sorted(rng.sample(values, 4), key=lambda each: -each.start()):
            odd = rng.choice([b"", b"0", b"-5", b"99999999", b"x", b"1e999", b"nan"])
            xml = xml[: found.start()] + odd + xml[found.end() :]
        assert all("fault" not in said(r) for r in read_all(zipped(parts | {main: xml}), name))


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.docx", DOCX), ("a.xlsx", XLSX), ("a.html", web_page(Invoice())), ("a.heic", HEIC)],
    ids=["docx", "xlsx", "html", "heic"],
)
def test_each_has_a_picture_with_ink_where_its_words_are(name, data):
    page = content_of(data, name).members[0].pages[0]
    picture = Image.open(io.BytesIO(page_picture(data, format_of(name), None, 1))).convert("L")
    scale = picture.width / page.width
    assert picture.height == pytest.approx(page.height * scale, abs=3)
    assert picture.height > picture.width
    boxes = [[side * scale for side in word[1:5]] for word in page.words] or [(0, 0, *picture.size)]
    assert all(picture.crop(box).getextrema()[0] < 160 for box in boxes)


def test_a_heic_photo_waits_for_ocr():
    assert said(read(HEIC, "IMG_0001.HEIC")) == ["needs_ocr"]


@needs_ocr
def test_a_heic_photo_is_read_by_ocr():
    reading = read(HEIC, "IMG_0001.HEIC", ocr=True)
    assert (reading.status, reading.invoice.number, reading.invoice.total) == ("ok", "F-77", 24200)


@pytest.mark.parametrize(
    "shown",
    [
        "08/03/26",
        "26-08-03",
        "2026-08-03",
        "2026-ago-03",
        "2026. 08. 03",
        "3 de August de 2026",
        "Aug 3, 2026",
    ],
)
def test_an_ods_gives_the_day_that_it_stores_in_whatever_language_it_was_saved(shown):
    row = "<table-row><table-cell {}><p>{}</p></table-cell></table-row>".format
    rows = row("", "Factura") + row('date-value="2026-08-03"', shown) + row("", "Total")
    data = open_document("spreadsheet", f'<table name="a">{rows}</table>')
    assert (
        " ".join(w.text for w in content_of(data, "a.ods").members[0].pages[0].words)
        == "Factura 03/08/2026 Total"
    )
