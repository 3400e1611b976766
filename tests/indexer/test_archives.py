"""One member never loses its archive, and a member keeps its identity and its name."""

import hashlib

import pytest
from PIL import Image

from facturas.inbox.questions import pictures
from facturas.inbox.questions.document import open_file
from facturas.sources.pictures import picture_of
from tests.indexer.test_sync import heavy_pdf
from tests.papers import bill, facturae, facturae_invoice, mail, saved, zipped, zipped_without_flag


def rows(inbox):
    return {row.part: row.status for row in inbox.scan_folder().documents}


def test_a_picture_just_under_the_limit_fits_in_memory(office):
    huge = saved(Image.new("RGB", (11_000, 10_000), "white"), "PNG", compress_level=1)
    office.put("a.zip", zipped({"a.pdf": bill().pdf(), "huge.png": huge}))
    good, picture = office.inbox.scan_folder().documents
    assert (good.status, "needs OCR" in picture.failed_checks[0]) == ("ok", True)


@pytest.mark.parametrize(("mode", "kind"), [("1", "TIFF"), ("P", "PNG"), ("I;16", "PNG")])
def test_a_huge_picture_is_reduced_upright_and_whole(mode, kind):
    picture = Image.new("L", (8000, 4000), "white")
    picture.paste("black", (0, 3000, 2000, 4000))
    (exif := Image.Exif())[274] = 6  # to be turned clockwise
    small = picture_of(saved(picture.convert(mode), kind, exif=exif), 1, 500_000)
    assert small.size == (500, 1000)
    assert [small.getpixel(at)[0] for at in ((50, 100), (450, 100), (499, 999))] == [0, 255, 255]


def test_a_member_past_a_limit_loses_no_other(office):
    office.configure(parse_memory_mb=200)
    files = {"a.pdf": bill().pdf(), "heavy.pdf": heavy_pdf(b" " * 300_000_000)}
    path = office.put("a.eml", mail(files | {"b.xml": facturae(facturae_invoice())}))
    expected = {"a.pdf": "ok", "heavy.pdf": "unreadable", "b.xml": "ok"}
    assert rows(office.inbox) == expected
    assert "memory limit" in office.inbox.extract_invoice(path, part="heavy.pdf").model_dump_json()
    assert office.inbox.sync().read == 0
    assert (office.inbox.reindex().changed, rows(office.inbox)) == ([], expected)


def test_a_decoded_name_keeps_the_id_that_older_decisions_name(office):
    raw = "Muñoz.pdf".encode()
    data = zipped_without_flag(raw, bill().pdf())
    former = f"{hashlib.sha256(data).hexdigest()}|{raw.decode('cp437')}"
    inbox = office.add({"a.zip": data})
    for _ in range(2):
        (row,) = inbox.scan_folder().documents
        assert (row.part, row.id) == ("Muñoz.pdf", hashlib.sha256(former.encode()).hexdigest()[:20])
        inbox.reindex()


def test_the_second_member_of_a_name_downloads_with_its_ending(office):
    twice = mail({"factura.pdf": bill().pdf(), "FACTURA.pdf": (second := bill("F-2").pdf())})
    workspace = office.add({"a.eml": twice.replace(b"FACTURA.pdf", b"factura.pdf")}).workspace
    file = open_file(workspace, "a.eml", "factura.pdf (2)")
    assert pictures.original(workspace, file) == ("factura (2).pdf", second)
