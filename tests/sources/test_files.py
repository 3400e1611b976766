"""PDF and text files, sound and unsound."""

import io
import unicodedata

import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter

from examples.paper import HEIGHT, WIDTH, Picture, pdf
from tests.papers import bill, content_of, read, said, saved, text

INVOICE = text("Base 100,00 € / IVA 21% 21,00 € / Total 121,00 €").decode()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"", "empty"),
        ("a.pdf", b"<html>error</html>", "not_pdf"),
        ("a.pdf", bill().pdf()[:600], "pdf_damaged"),
        ("a.pdf", pdf(bill().page(), encrypt="secret"), "password"),
        ("a.pdf", pdf(*[[]] * 201), "too_many_pages"),
        ("a.pdf", pdf([]), "blank"),
        ("a.pdf", pdf([Picture(0, 0, WIDTH, HEIGHT, Image.new("L", (9, 9)))]), "needs_ocr"),
        ("a.txt", b"x " * 500_001, "too_much_text"),
        ("a.txt", bill().pdf() + bytes(range(256)), "not_text"),
        ("a.xml", b"<a><b></a>", "xml_damaged"),
        ("a.jpg", saved(Image.effect_noise((300, 300), 50), "JPEG")[:900], "picture_damaged"),
        ("a.png", saved(Image.new("1", (11_000, 11_000)), "PNG"), "too_many_pixels"),
        ("a.zip", b"PK\x03\x04", "zip_damaged"),
        ("a.eml", b"\x00\x01", "not_mail"),
        ("a.csv", b"a b", "unsupported"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(name, data, cause):
    reading = read(data, name)
    assert (reading.status, said(reading)) == ("unreadable", [cause])


@pytest.mark.parametrize(
    "data",
    [
        *(INVOICE.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        INVOICE.replace("\n", "\r\n").encode(),
        INVOICE.replace(" 1", "\t1").encode(),
        unicodedata.normalize("NFD", INVOICE).encode(),
        INVOICE.replace("\n", "\0\0\n").encode(),
    ],
    ids=["bom", "utf-16", "cp1252", "crlf", "tabs", "accents apart", "padded with NUL"],
)
def test_text_as_people_save_it_reads_the_same(data):
    assert read(data, "a.txt").invoice == read(INVOICE).invoice


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_reads_the_same(degrees):
    writer = PdfWriter()
    writer.add_page(PdfReader(io.BytesIO(bill().pdf())).pages[0]).rotate(degrees)
    writer.write(turned := io.BytesIO())
    assert read(turned.getvalue()).invoice == read(bill().pdf()).invoice


def test_each_frame_of_a_tiff_is_a_page():
    frames = [Image.new("L", (60, 80), 255)] * 2
    content = content_of(saved(frames[0], "TIFF", save_all=True, append_images=frames[1:]), "a.tif")
    assert (len(content.members[0].pages), content.ocr) == (2, "wanted")
