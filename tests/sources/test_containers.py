import base64
import email
import email.policy
import io

import pytest
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject

from facturas.sources import limits
from tests.papers import (
    bill,
    mail,
    plain_invoice,
    read,
    read_all,
    said,
    saved,
    text,
    zipped,
    zipped_without_flag,
)


def parts(data, name):
    return {r.part: said(r) for r in read_all(data, name)}


def test_members_are_parts_and_a_bad_one_loses_no_other():
    inner = zipped({"b.pdf": bill("F-2").pdf(), "__MACOSX/._b.pdf": b"x"})
    archive = zipped(
        {
            "año/a.pdf": bill().pdf(),
            "cut.pdf": b"%PDF-1.4",
            "notes.doc": b"x",
            "m.eml": mail({"in.zip": inner}),
        }
    )
    assert parts(archive, "a.zip") == {
        "año/a.pdf": [],
        "cut.pdf": ["pdf_damaged"],
        "notes.doc": ["unsupported"],
        "m.eml/in.zip/b.pdf": [],
    }


def test_a_forwarded_mail_is_opened_and_its_logo_is_no_document():
    outer = email.message_from_bytes(mail({}), policy=email.policy.default)
    outer.add_related(b"png", "image", "png", cid="<logo>", disposition="inline")
    outer.add_attachment(
        email.message_from_bytes(mail({"a.pdf": bill().pdf()}), policy=email.policy.default)
    )
    assert parts(outer.as_bytes(), "a.eml") == {"message.eml/a.pdf": []}


def test_an_invoice_written_in_the_mail_itself_is_read():
    assert read(mail({}, plain_invoice(1).decode()), "a.eml").status == "ok"


TERMS = {"condiciones.txt": b"Condiciones generales de uso"}
HTML = """<html><head><style>p { line-height: 1.25 }</style></head><body>
<p>Emisor: Uno, S.L.<br>CIF B12345674</p><h1>Factura n&ordm; H-1</h1><p>Fecha: 15/11/2026</p>
<p>Cliente: Dos, S.L.<br>NIF B87654323</p><table><tr><td>Base</td><td>100,00</td></tr>
<tr><td>IVA 21%</td><td><b>21,00</b></td></tr><tr><td>Total</td><td>121,00</td></tr></table>"""


def test_an_invoice_in_the_html_of_a_mail_is_read_beside_its_attachments():
    message = email.message_from_bytes(mail({}, "Vea la versión HTML"), policy=email.policy.default)
    message.add_alternative(HTML, "html")
    message.add_attachment(TERMS["condiciones.txt"], "text", "plain", filename="condiciones.txt")
    body, terms = read_all(message.as_bytes(), "a.eml")
    assert (body.status, body.invoice.number, body.invoice.vat_total) == ("ok", "H-1", 2100)
    assert terms.status == "not_an_invoice"


def test_so_is_one_that_charges_no_iva():
    body = text("Base 100,00 / Total 100,00 / Inversión del sujeto pasivo").decode()
    assert parts(mail(TERMS | {"a.pdf": bill().pdf()}, body), "a.eml")["body.txt"] == []


def test_a_light_picture_in_the_shape_of_a_page_is_no_logo():
    message = email.message_from_bytes(mail({"a.pdf": bill().pdf()}), policy=email.policy.default)
    for name, size in {"logo.png": (600, 150), "page.png": (600, 800)}.items():
        picture = saved(Image.new("L", size), "PNG")
        message.add_attachment(
            picture, "image", "png", filename=name, cid=f"<{name}>", disposition="inline"
        )
    assert parts(message.as_bytes(), "a.eml") == {"a.pdf": [], "page.png": ["needs_ocr"]}


def test_mail_as_programs_save_it():
    inner = mail({"a.pdf": bill().pdf()})
    assert parts(b"\xef\xbb\xbf" + inner, "a.eml") == {"a.pdf": []}
    unnamed = inner.replace(b"a.pdf", b"Uno S.L. 12").replace(b"octet-stream", b"pdf")
    assert parts(unnamed, "a.eml") == {"Uno S.L. 12": []}
    head = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    assert parts(head + base64.encodebytes(inner), "a.eml") == {"message.eml/a.pdf": []}


def test_two_members_with_one_name_stay_apart():
    message = email.message_from_bytes(mail({"a.pdf": bill().pdf()}), policy=email.policy.default)
    message.add_attachment(bill("F-2").pdf(), "application", "pdf", filename="a.pdf")
    assert list(parts(message.as_bytes(), "a.eml")) == ["a.pdf", "a.pdf (2)"]


def with_flag(archive):
    marked = bytearray(archive)
    marked[archive.index(b"PK\x01\x02") + 8] |= 1  # the central directory's "encrypted" bit
    return bytes(marked)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (
            lambda: zipped({f"{n}.txt": "x" for n in range(limits.ARCHIVE_MEMBERS + 1)}),
            "too_many_members",
        ),
        (
            lambda: zipped({"a.txt": bytes(limits.ARCHIVE_MEGABYTES * limits.MEGABYTE + 1)}),
            "unpacks_too_large",
        ),
        (
            lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": "x"})})})}),
            "nested_too_deep",
        ),
        (lambda: with_flag(zipped({"a.pdf": bill().pdf()})), "password"),
        (lambda: zipped({}), "nothing_inside"),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    assert said(read(make(), "a.zip")) == [cause]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Óptica Muñoz nº 1.pdf", "utf-8"),
        ("Óptica Muñoz nº 1.pdf", "cp850"),
        ("Óptica Muñoz nº 1.pdf", "cp1252"),
        ("Teléfono.pdf", "cp1252"),
        ("Gestoría.pdf", "cp850"),
        ("ÁVILA.pdf", "cp850"),
    ],
)
def test_an_accented_name_in_a_zip_that_does_not_say_its_encoding(name, encoding):
    assert parts(zipped_without_flag(name.encode(encoding), bill().pdf()), "a.zip") == {name: []}


def test_an_attachment_with_no_ending_is_known_by_its_bytes():
    files = {"factura": bill().pdf(), "Fra. 12.2026": bill("F-2").pdf(), "b.doc": zipped(TERMS)}
    expected = {"factura": [], "Fra. 12.2026": [], "b.doc": ["unsupported"]}
    assert parts(mail(files), "a.eml") == parts(zipped(files), "a.zip") == expected


def with_attachments(data, files, change=lambda writer, attached: None):
    writer = PdfWriter(clone_from=io.BytesIO(data))
    change(writer, [writer.add_attachment(*file).pdf_object for file in files.items()])
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_damaged_attachment_of_a_pdf_has_its_row_and_loses_no_other():
    def damage(writer, attached):
        attached[0]["/EF"]["/F"][NameObject("/Filter")] = NameObject("/Unheard")

    files = {"a.pdf": bill("F-2").pdf(), "b.pdf": bill("F-3").pdf()}
    data = with_attachments(bill().pdf(), files, damage)
    assert parts(data, "x.pdf") == {None: [], "a.pdf": ["attachment_damaged"], "b.pdf": []}


@pytest.mark.parametrize("listed_too", [False, True])
def test_a_file_attached_to_a_page_is_read_once(listed_too):
    def to_page(writer, attached):
        note = {"/Subtype": NameObject("/FileAttachment"), "/FS": attached[0]}
        writer.add_annotation(0, DictionaryObject({NameObject(k): v for k, v in note.items()}))
        if not listed_too:
            del writer.root_object["/Names"]

    data = with_attachments(bill().pdf(), {"a.pdf": bill("F-2").pdf()}, to_page)
    assert parts(data, "x.pdf") == {None: [], "a.pdf": []}


def test_an_attachment_past_the_depth_has_its_row():
    data = bill().pdf()
    for level in range(limits.ARCHIVE_DEPTH + 1):
        data = with_attachments(bill(f"N-{level}").pdf(), {"a.pdf": data})
    assert list(parts(data, "x.pdf").values()) == [[]] * 4 + [["nested_too_deep"]]
