import io

import py7zr
import pytest
from PIL import Image

from facturas.sources import limits
from tests.handmade import Invoice, fields, saved, sheet, web_page, word
from tests.outlook import Msg, compound_file
from tests.papers import bill, mail, read_all, said, zipped
from tests.papers import saved as saved_picture

PDF = bill().pdf()


def parts(data, name):
    return {r.part: said(r) for r in read_all(data, name)}


def seven_zipped(members, **options):
    with py7zr.SevenZipFile(buffer := io.BytesIO(), "w", **options) as archive:
        for name, data in members.items():
            archive.writestr(data, name)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.zip", zipped),
        ("a.7z", seven_zipped),
        ("a.eml", mail),
        ("a.msg", lambda m: Msg(m).saved()),
    ],
)
def test_every_container_gives_the_same_parts(name, pack):
    members = {
        "año.pdf": PDF,
        "b.docx": saved(word(Invoice())),
        "sin extensión": saved(word(Invoice("2026-015"))),
        "c.xlsx": saved(sheet(Invoice()).parent),
        "d.html": web_page(Invoice()),
        "e.7z": seven_zipped({"f.pdf": PDF}),
        "cut.docx": saved(word(Invoice()))[:5000],
        "g.rar": b"Rar!",
    }
    assert parts(pack(members), name) == {
        **{part: [] for part in ("año.pdf", "b.docx", "sin extensión", "c.xlsx", "d.html")},
        "e.7z/f.pdf": [],
        "cut.docx": ["office_damaged"],
        "g.rar": ["unsupported"],
    }


def test_a_message_may_be_the_invoice_itself():
    html = web_page(invoice := Invoice()).decode().encode("cp1252")
    (reading,) = read_all(Msg(html=html).saved(), "a.msg")
    assert (reading.part, said(reading), fields(reading)) == ("body.txt", [], invoice.truth)


def test_forwarded_and_signed_messages_are_opened_and_logos_and_links_are_told_apart():
    logo = saved_picture(Image.new("RGB", (200, 60)), "PNG")
    message = Msg(
        {
            "RV: factura": Msg({"a.pdf": PDF}),
            "smime.p7m": {0x3701: mail({"b.pdf": PDF}), 0x370E: "multipart/signed"},
            "image001.png": {0x3701: logo, 0x370E: "image/png", 0x3712: "image001@x"},
            "en OneDrive.pdf": {0x3705: 7},
        }
    )
    assert parts(message.saved(), "a.msg") == {
        "RV: factura/a.pdf": [],
        "smime.p7m/b.pdf": [],
        "en OneDrive.pdf": ["attachment_elsewhere"],
    }


def test_forwarding_has_the_limit_on_depth():
    message = Msg({"a.pdf": PDF})
    for _ in range(limits.ARCHIVE_DEPTH - 1):
        message = Msg({"m": message})
    assert parts(message.saved(), "a.msg") == {"m/m/a.pdf": []}
    assert parts(Msg({"m": message}).saved(), "a.msg") == {"m/m/m": ["nested_too_deep"]}


def test_a_message_cut_short_anywhere_says_so():
    data = Msg({"a.pdf": PDF, "b.txt": b"x" * 9000}).saved()
    causes = {
        cause for n in range(8, len(data) - 512, 997) for cause in parts(data[:n], "a.msg")[None]
    }
    assert causes == {"mail_damaged"}


def test_other_files_under_outlooks_ending():
    assert parts(mail({"a.pdf": PDF}), "a.msg") == {"a.pdf": []}
    assert parts(compound_file({"WordDocument": b"x"}), "a.msg") == {None: ["not_mail"]}


@pytest.mark.parametrize("names_too", [False, True])
def test_a_7z_with_a_password_says_so(names_too):
    data = seven_zipped({"a.pdf": PDF}, password="secreto", header_encryption=names_too)
    assert parts(data, "a.7z") == {None: ["password"]}


def test_a_damaged_7z_keeps_what_comes_before_the_damage():
    data = seven_zipped(
        {"a.pdf": PDF, "b.txt": b"marca", "c.txt": b""}, filters=[{"id": py7zr.FILTER_COPY}]
    )
    assert parts(data.replace(b"marca", b"marco"), "a.7z") == {
        "a.pdf": [],
        "b.txt": ["archive_damaged"],
        "c.txt": ["empty"],
    }
    assert parts(data[:-20], "a.7z") == {None: ["archive_damaged"]}
    assert parts(zipped({"a.pdf": PDF}), "a.7z") == {None: ["misnamed"]}


def test_a_7z_past_a_limit_is_refused_before_it_is_unpacked():
    fast = [{"id": py7zr.FILTER_ZSTD, "level": 1}]
    bomb = seven_zipped(
        {"a.txt": bytes(limits.ARCHIVE_MEGABYTES * limits.MEGABYTE + 1)}, filters=fast
    )
    assert parts(bomb, "a.7z") == {None: ["unpacks_too_large"]}
    many = seven_zipped({f"{n}.txt": b"x" for n in range(limits.ARCHIVE_MEMBERS + 1)}, filters=fast)
    assert parts(many, "a.7z") == {None: ["too_many_members"]}
