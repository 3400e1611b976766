"""Text that a PDF holds but does not show, and text that it shows but does not hold."""

import io
import random
import string
from dataclasses import replace

import pytest
from PIL import Image
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, RectangleObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from examples.paper import HEIGHT, WIDTH, Mark, Picture, lines, pdf
from facturas.domain.content import Member, Word
from facturas.indexer.parse import ocr_failed, reread
from facturas.indexer.rules import Rules
from facturas.reader import lexicon
from facturas.reader.layout import stamps_of
from facturas.reader.member import read_members
from facturas.sources.pictures import picture_of as decoded
from facturas.store.contents import Content
from tests.papers import bill, content_of, picture_of, read, said, saved, text
from tests.sources.test_ocr import needs_ocr

PRINTED = text("Base 100,00 / IVA 21% 21,00 / Total 121,00", number="F26-1100").decode()
RULES = Rules("", "test")
SIDE = 300


def marks(printed):
    return lines(30, 30, printed.replace("\n\n", "\n \n").splitlines(), 11)


def scan(layer, hidden="invisible", stamp=""):
    """A picture of the invoice, with what a scanner made of it."""
    picture = ImageReader(picture_of(pdf(marks(PRINTED)), 144).crop((0, 0, 2 * SIDE, 2 * SIDE)))
    canvas = Canvas(buffer := io.BytesIO(), (SIDE, SIDE))
    if hidden != "beneath":
        canvas.drawImage(picture, 0, 0, SIDE, SIDE)
    canvas.saveState()
    canvas.setFillAlpha(0 if hidden == "clear" else 1)
    for mark in marks(layer):
        canvas.setFont(mark.font, mark.size)
        canvas.drawString(mark.x, SIDE - mark.y, mark.text, mode=3 * (hidden == "invisible"))
    canvas.restoreState()
    if hidden == "beneath":
        canvas.drawImage(picture, 0, 0, SIDE, SIDE)
    canvas.rotate(30)
    canvas.drawString(200, 0, stamp)
    canvas.save()
    return buffer.getvalue()


def words_of(data):
    return content_of(data).members[0].pages[0].words


def read_twice(scanner, ocr, confidence=99):
    """As if the scanner had read one text, and OCR another."""
    (page,) = content_of(pdf(marks(ocr))).members[0].pages
    words = tuple(word._replace(confidence=confidence) for word in page.words)
    page = replace(page, words=words, ocr=True, layer=words_of(pdf(marks(scanner))))
    (reading,) = read_members([Member(pages=(page,))], lexicon.load())
    return reading


@pytest.mark.parametrize("hidden", ["invisible", "clear", "beneath"])
def test_a_scanners_text_is_not_trusted_until_ocr_has_run(hidden):
    content = content_of(scan(PRINTED.replace("1100", "11OO"), hidden))
    for later in (content, reread(content, RULES), ocr_failed(content, RULES, ("crashed",))):
        (reading,) = later.readings
        assert "layer_unchecked" in said(reading)
        assert (reading.status, reading.invoice.total) == ("needs_review", 12100)
    assert content.ocr == "wanted"


def test_a_poor_layer_does_not_rule_an_invoice_out():
    assert said(read(scan("Sumin1stros Fict\nT0ta1 l2l,OO\n" * 12))) == ["needs_ocr"]


@needs_ocr
@pytest.mark.parametrize(
    "layer",
    [PRINTED.replace("1100", "11OO").replace("B876", "8876"), "Sumin1stros\nT0ta1 l2l,OO\n" * 9],
    ids=["misread", "poor"],
)
def test_ocr_reads_a_scan_afresh_and_the_stored_words_read_the_same(layer):
    content = content_of(scan(layer), ocr=True)
    (reading,) = content.readings
    assert reading.status == "ok"
    assert (reading.invoice.number, reading.invoice.recipient_tax_id) == ("F26-1100", "B87654323")
    stored = Content("id", "old", content.ocr, content.packed_readings, content.packed_members)
    assert reread(stored, RULES).readings == content.readings


@pytest.mark.parametrize(
    ("scanner", "ocr", "doubt"),
    [
        (PRINTED.replace("1100", "1108"), PRINTED, "layer_differs"),
        (PRINTED.replace("15/11", "16/11"), PRINTED, "layer_differs"),
        (PRINTED, PRINTED.replace("1100", "11OO"), "layer_differs"),
        (PRINTED, PRINTED.replace("NIF B87654323", ""), "layer_unconfirmed"),
        (PRINTED, "Suministros", "layer_unchecked"),
        (PRINTED, "", "layer_unchecked"),
    ],
    ids=["number", "date", "letters", "buyer", "no invoice", "nothing"],
)
def test_what_ocr_does_not_confirm_is_for_review(scanner, ocr, doubt):
    reading = read_twice(scanner, ocr)
    assert (reading.status, said(reading)[0]) == ("needs_review", doubt)


def test_the_scanners_sums_stand_where_ocr_misreads_one_and_confirms_the_rest():
    misread = PRINTED.replace("% 21,00", "% 27,00")
    reading = read_twice(PRINTED, misread)
    assert (reading.status, reading.invoice.vat_total) == ("ok", 2100)
    assert "ocr_unsure" in said(read_twice(PRINTED, misread, confidence=60))


@needs_ocr
@pytest.mark.parametrize("hidden", ["invisible", "beneath"])
def test_a_stamp_typeset_over_a_scan_outlives_the_scanners_text(hidden):
    (page,) = content_of(scan(PRINTED, hidden, "ANULADA"), ocr=True).members[0].pages
    assert [word.text for word in page.words if word.confidence == 100] == ["ANULADA"]
    assert stamps_of(page) == ["ANULADA"]


def test_text_printed_over_a_letterhead_is_no_scanners():
    letterhead = Picture(0, 0, WIDTH, HEIGHT, Image.new("RGB", (60, 85), "ivory"))
    content = content_of(pdf([letterhead, *marks(PRINTED)]))
    assert (content.ocr, content.readings[0].status) == ("", "ok")


def test_nor_is_text_under_a_watermark_that_lets_it_through():
    canvas = Canvas(buffer := io.BytesIO(), (WIDTH, HEIGHT))
    for mark in marks(PRINTED):
        canvas.drawString(mark.x, HEIGHT - mark.y, mark.text)
    watermark = ImageReader(Image.new("RGBA", (60, 85), (200, 0, 0, 40)))
    canvas.drawImage(watermark, 0, 0, WIDTH, HEIGHT, mask="auto")
    canvas.save()
    content = content_of(buffer.getvalue())
    assert (content.ocr, content.readings[0].status) == ("", "ok")


def test_a_scan_under_a_long_visible_stamp_is_given_to_ocr():
    picture = Picture(0, 0, WIDTH, HEIGHT, picture_of(bill().pdf(), 50))
    stamp = lines(30, 740, ["Copia firmada por la oficina del registro general de entrada"] * 6)
    assert content_of(pdf([picture, *stamp])).ocr == "wanted"


@pytest.mark.parametrize("shift", [1, 3, 13, 25, "noise"])
def test_gibberish_is_no_text(shift):
    letters = string.ascii_lowercase
    if shift == "noise":
        cipher = "".join(random.Random(1).sample(string.punctuation + string.ascii_uppercase, 26))
    else:
        cipher = letters[shift:] + letters[:shift]
    garbled = PRINTED.lower().translate(str.maketrans(letters, cipher))
    assert said(read(pdf(marks(garbled)))) == ["needs_ocr"]


def test_words_outside_the_crop_box_are_not_read():
    writer = PdfWriter(clone_from=io.BytesIO(pdf([*marks(PRINTED), Mark(30, 600, "Total 9,99")])))
    writer.pages[0].cropbox = RectangleObject((10, 400, WIDTH, HEIGHT))
    writer.write(buffer := io.BytesIO())
    found = [word.text for word in words_of(buffer.getvalue())]
    assert "121,00" in found and "9,99" not in found


@pytest.mark.parametrize("kind", ["note", "stamp", "hidden"])
def test_annotations_are_read_without_a_form(kind):
    writer = PdfWriter(clone_from=io.BytesIO(pdf(marks(PRINTED))))
    note = FreeText(text="ANULADA", rect=(300, 500, 400, 530))
    note.flags = 2 if kind == "hidden" else 4
    if kind == "stamp":
        drawn = DecodedStreamObject()
        drawn.set_data(b"BT /F1 14 Tf 5 8 Td (ANULADA) Tj ET")
        drawn[NameObject("/Subtype")] = NameObject("/Form")
        drawn[NameObject("/BBox")] = RectangleObject((0, 0, 100, 30))
        drawn[NameObject("/Resources")] = writer.pages[0]["/Resources"]
        note[NameObject("/Subtype")] = NameObject("/Stamp")
        note[NameObject("/AP")] = DictionaryObject({NameObject("/N"): writer._add_object(drawn)})
    writer.add_annotation(0, note)
    writer.write(buffer := io.BytesIO())
    found = [word for word in words_of(buffer.getvalue()) if word.text == "ANULADA"]
    assert [3000 <= word.x0 < 3100 for word in found] == ([] if kind == "hidden" else [True])


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("white", [65535, 4095])
def test_deep_greys_keep_their_ink(kind, white):
    picture = Image.new("I;16", (20, 20), white)
    picture.putpixel((5, 5), white // 5)
    grey = decoded(saved(picture, kind), 1, 1000).convert("L")
    assert (grey.getpixel((5, 5)), grey.getpixel((0, 0))) == pytest.approx((51, 255), abs=1)


@pytest.mark.parametrize(("misread", "confidence"), [("887654323", 99), ("88765432", 40)])
def test_a_buyers_id_that_ocr_misread_is_not_dropped_in_silence(misread, confidence):
    (page,) = content_of(bill().pdf()).members[0].pages
    words = tuple(
        Word(misread, *word[1:6], confidence) if word.text == "B87654323" else Word(*word[:6], 99)
        for word in page.words
        if word.text != "NIF:"
    )
    member = Member(pages=(replace(page, words=words, ocr=True),))
    assert [said(reading) for reading in read_members([member], lexicon.load())] == [["id_misread"]]
