import pytest
from PIL import Image

from examples.paper import Mark, Party, Picture, lines, pdf
from facturas.domain.content import Member, Page, Word
from facturas.reader import lexicon
from facturas.reader.member import read_members
from tests.papers import bill, content_of, picture_of, read, said, saved, text

try:
    import rapidocr  # noqa: F401
except ImportError:
    needs_ocr = pytest.mark.skip(reason="the ocr extra is not installed")
else:
    needs_ocr = pytest.mark.filterwarnings("default")

SMALL = pdf(
    lines(
        30,
        30,
        text("Base 100,00 / IVA 21% 21,00 / Total 121,00", number="F-4471")
        .decode()
        .replace("\n\n", "\n \n")
        .splitlines(),
        11,
    )
)


def small_page():
    return picture_of(SMALL, 150).crop((0, 0, 520, 520))


def photo():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(
        small_page().rotate(92, Image.Resampling.BICUBIC, True, fillcolor="white"),
        "JPEG",
        exif=exif,
        quality=70,
    )


@needs_ocr
@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.jpg", photo),
        ("a.png", lambda: saved(small_page().rotate(180), "PNG")),
        ("a.tif", lambda: saved(small_page().rotate(270), "TIFF")),
        ("a.pdf", lambda: saved(small_page(), "PDF", resolution=150)),
    ],
)
def test_pictures_any_way_up(name, make):
    reading = read(make(), name, ocr=True)
    invoice = reading.invoice
    assert (
        reading.origin,
        reading.status,
        invoice.number,
        invoice.issuer_tax_id,
        invoice.total,
    ) == ("ocr", "ok", "F-4471", "B12345674", 12100)


@needs_ocr
def test_an_issuers_id_inside_a_picture_of_a_text_pdf():
    logo = picture_of(pdf([Mark(5, 14, "CIF: B12345674", 11)]), 200).crop((0, 0, 300, 56))
    data = bill(
        issuer=Party("Suministros Ficticios, S.L."), extras=[Picture(48, 98, 108, 20, logo)]
    ).pdf()
    assert content_of(data).ocr == "wanted"
    reading = read(data, ocr=True)
    assert (reading.status, reading.invoice.issuer_tax_id) == ("ok", "B12345674")


@needs_ocr
def test_the_wide_blanks_of_a_typewriter_part_no_cells():
    typed = text("Base 100,00 / 21 % IVA 21,00 / Total 121,00", number="FAC 4/471").decode()
    page = pdf(lines(30, 30, typed.splitlines(), 11, "Courier-Bold"))
    reading = read(saved(picture_of(page, 150).crop((0, 0, 520, 420)), "PNG"), "a.png", ocr=True)
    assert (reading.status, reading.invoice.number) == ("ok", "FAC 4/471")


@needs_ocr
def test_a_picture_of_nothing_stays_in_sight():
    assert said(read(saved(Image.new("L", (200, 200), 200), "PNG"), "a.png", ocr=True)) == [
        "illegible"
    ]


@pytest.mark.parametrize("blurred", ["F-1", "15/08/2026"])
def test_a_number_or_date_read_without_confidence_is_for_review(blurred):
    (page,) = content_of(bill().pdf()).members[0].pages
    words = tuple(Word(*word[:6], 70 if word.text == blurred else 99) for word in page.words)
    (reading,) = read_members(
        [Member(pages=(Page(1, page.width, page.height, words, ocr=True),))], lexicon.load()
    )
    assert said(reading) == ["ocr_unsure"]
