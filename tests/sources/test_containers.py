import email
import email.policy

import pytest

from facturas.sources import limits
from tests.papers import bill, mail, read, read_all, said, zipped


def parts(data, name):
    return {r.part: said(r) for r in read_all(data, name)}


def test_members_are_parts_and_a_bad_one_loses_no_other():
    inner = zipped({"b.pdf": bill("F-2").pdf(), "__MACOSX/._b.pdf": b"x"})
    archive = zipped(
        {
            "año/a.pdf": bill().pdf(),
            "cut.pdf": b"%PDF-1.4",
            "notes.docx": b"x",
            "m.eml": mail({"in.zip": inner}),
        }
    )
    assert parts(archive, "a.zip") == {
        "año/a.pdf": [],
        "cut.pdf": ["pdf_damaged"],
        "notes.docx": ["unsupported"],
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
    from tests.papers import plain_invoice

    assert read(mail({}, plain_invoice(1).decode()), "a.eml").status == "ok"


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
