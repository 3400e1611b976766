"""Photos and worn paper, through the real OCR."""

import pytest
from PIL import Image, ImageChops, ImageDraw

pytest.importorskip("rapidocr", reason="the ocr extra is not installed")

from examples.paper import Mark, Party, Picture, lines, pdf
from facturas.reader.layout import sheets_of, stamps_of
from facturas.sources.ocr_characters import Character
from facturas.sources.ocr_lines import Line
from facturas.sources.ocr_words import check, runs_of
from tests.damage import DAMAGES, damaged
from tests.papers import bill, content_of, picture_of, read, said, saved

ROWS = [
    ("Número:", "T26-40917"),
    ("Fecha:", "15/11/2026"),
    ("Menú del día con bebida", "10,00"),
    ("Base imponible", "10,00"),
    ("IVA 10 %", "1,00"),
    ("Total", "11,00"),
]


def ticket(*extras, dpi=200):
    head = ["Hostelería Nube, S.L.", "CIF B99900029", "Calle de la Muestra, 12, 28004 Madrid"]
    marks = lines(15, 25, [*head, "FACTURA SIMPLIFICADA"], 10, "Courier")
    for row, (caption, value) in enumerate(ROWS):
        y = 90 + 12 * row
        marks += [Mark(15, y, caption, 10, "Courier"), Mark(285, y, value, 10, "Courier", True)]
    marks.append(Mark(15, 180, "Gracias por su visita, y conserve este papel", 10, "Courier"))
    return picture_of(pdf([*marks, *extras]), dpi).crop((0, 0, 300 * dpi // 72, 200 * dpi // 72))


def seen(picture):
    content = content_of(saved(picture, "PNG"), "a.png", ocr=True)
    return content.readings[0], content.members[0].pages[0]


def substance(reading):
    invoice = reading.invoice
    return reading.status, invoice.number, str(invoice.issue_date), invoice.total


RIGHT = ("ok", "T26-40917", "2026-11-15", 1100)


@pytest.mark.parametrize(("damage", "seed"), [*((name, 1) for name in DAMAGES), ("photo", 2)])
def test_a_caption_and_its_value_stay_in_one_row(damage, seed):
    reading, page = seen(damaged(ticket(), damage, seed))
    rows = [" ".join(cell.text for cell in phrase.row) for phrase in sheets_of(page)[0].phrases]
    assert {"Fecha: 15/11/2026", "Base imponible 10,00", "Total 11,00"} <= set(rows)
    assert substance(reading) == RIGHT


def test_the_box_of_a_value_is_where_it_lies_on_curled_paper():
    reading, page = seen(damaged(ticket(), "curl", 2))
    (word,) = (word for word in page.words if word.text == "T26-40917")
    x0, top, x1, bottom = reading.evidence["invoice_number"].box
    assert page.bend
    assert (5 * (x0 + x1), 5 * (top + bottom)) == pytest.approx(
        ((word.x0 + word.x1) / 2, (word.top + word.bottom) / 2), abs=(word.bottom - word.top) / 5
    )


@pytest.mark.parametrize("lean", [-0.12, 0.12])
def test_a_column_that_leans_stays_a_column(lean):
    shear = (1, lean, -60 - 280 * lean, 0, 1, 0)
    picture = ticket().transform(
        (960, 556), Image.Transform.AFFINE, shear, Image.Resampling.BICUBIC, fillcolor="white"
    )
    (sheet,) = sheets_of(seen(picture)[1])
    starts = [line[0].x0 for line in sheet.lines]
    assert max(starts) - min(starts) < 0.6 * sheet.size


def test_a_small_ticket_in_a_large_picture():
    table = Image.new("RGB", (2400, 3200), "tan")
    table.paste(ticket(dpi=100), (1500, 600))
    assert substance(seen(table)[0]) == RIGHT


@pytest.mark.parametrize("angle", [14, 35, -45])
def test_a_stamp_keeps_its_angle(angle):
    stamp = picture_of(pdf([Mark(10, 30, "ANULADA", 28)]), 200).crop((0, 0, 440, 110))
    paper = Image.new("RGB", (833, 1000), "white")
    paper.paste(ticket())
    paper.paste(stamp.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor="white"), (200, 560))
    assert stamps_of(seen(paper)[1]) == ["ANULADA"]


def test_a_pale_watermark_behind_the_text_is_a_stamp():
    mark = picture_of(pdf([Mark(140, 560, "ANULADA", 90, "Helvetica-Bold", angle=45)]), 100)
    pale = mark.point(lambda grey: 210 + grey * 45 // 255)
    assert stamps_of(seen(ImageChops.multiply(picture_of(bill().pdf(), 100), pale))[1]) == [
        "ANULADA"
    ]


def test_a_number_that_runs_off_the_picture_is_for_review():
    picture = ticket()
    ImageDraw.Draw(picture).rectangle((400, 260, 833, 460), "white")
    reading, _ = seen(picture.crop((0, 0, 776, picture.height)))
    assert "ocr_unsure" in said(reading)


def test_an_issuers_id_in_tiny_print_up_a_margin_that_is_a_picture():
    line = "Suministros Ficticios, S.L. Inscrita en el Registro Mercantil. CIF B12345674"
    strip = picture_of(pdf([Mark(2, 6, line, 4.5)]), 360).crop((0, 0, 900, 45))
    margin = Picture(10, 400, 9, 180, strip.rotate(90, expand=True))
    data = bill(issuer=Party("Suministros Ficticios, S.L."), extras=[margin]).pdf()
    reading = read(data, ocr=True)
    assert (reading.status, reading.invoice.issuer_tax_id) == ("ok", "B12345674")


def spelled(text, **rivals):
    """A word as OCR leaves it, if it hesitated over some characters: `_8="B"`."""

    characters = [Character(c, 10 * n, 0.99, rivals.get(f"_{c}", "")) for n, c in enumerate(text)]
    runs = runs_of(Line(0, 0, 200, 30, 0), characters)
    check(runs, recogniser=None, most=0)
    return runs[0].text, runs[0].sure > 0.9


def test_captions_and_checksums_settle_only_what_the_recogniser_hesitated_over():
    assert spelled("IUA", _U="V") == ("IVA", True)
    assert spelled("108", _8="%")[0] == "10%"
    assert spelled("IUA") == ("IUA", True)
    assert spelled("%l.V.A.:") == ("%I.V.A.:", True)
    assert spelled("812345674", _8="B") == ("B12345674", False)
    assert spelled("B12845674", _8="3")[0] == "B12845674"


def test_the_ring_of_a_numbers_caption_is_put_back():
    read_as = ["Serie/NFactura", "N':T491", "N?", "NIF", "N'Dour"]
    assert [spelled(text)[0] for text in read_as] == [
        "Serie/NºFactura",
        "Nº:T491",
        "Nº",
        "NIF",
        "N'Dour",
    ]


@pytest.mark.parametrize("code", ["F26-11OO", "2O26/15", "20l26", "1909:3002/58"])
def test_a_character_that_looks_like_a_digit_is_never_sure(code):
    assert spelled(code) == (code, False)
