import io
import json

import pytest
from PIL import Image
from pypdf import PdfWriter

from facturas import FacturasError, UsageError
from tests.papers import bill, facturae, facturae_invoice, picture_of, plain_invoice, saved


def joined(*bills):
    writer = PdfWriter()
    for each in bills:
        writer.append(io.BytesIO(each.pdf()))
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_page_comes_with_its_options_and_failed_checks(office):
    inbox = office.add({"two.pdf": joined(bill("F-1"), bill("F-2", total=99900))})
    first, second = inbox.view_document("two.pdf"), inbox.view_document("two.pdf", page=2)
    assert (first.page, first.status, first.failed_checks) == (1, "ok", [])
    assert (second.page, second.pages, second.invoice.invoice_number) == (2, [2], "F-2")
    assert "total_math" in [check.id for check in second.failed_checks]
    assert second.options["invoice_number"][0].value == "F-2"
    assert Image.open(io.BytesIO(second.picture)).format == "JPEG"
    assert first.picture != second.picture == inbox.view_document("two.pdf", second.part).picture
    assert second.untrusted_text is None and "picture" not in second.model_dump()
    for part, page in ((first.part, 2), (None, 3), (None, 0)):
        with pytest.raises(UsageError, match="Its pages are: 1"):
            inbox.view_document("two.pdf", part, page=page)


def test_a_scan_that_could_not_be_read_is_still_shown(office):
    inbox = office.add({"scan.png": saved(picture_of(bill().pdf(), 40), "PNG")})
    seen = inbox.view_document("scan.png")
    assert (seen.status, seen.invoice, bool(seen.picture)) == ("unreadable", None, True)
    assert "OCR" in seen.warnings[0]


def test_what_has_no_picture_gives_its_text(office, tmp_path):
    inbox = office.add({"a.txt": plain_invoice(1), "b.xml": facturae(facturae_invoice())})
    for name, number in (("a.txt", "T-1"), ("b.xml", "0450")):
        seen = inbox.view_document(name, page=1)
        assert seen.picture is None and number in seen.untrusted_text
    with pytest.raises(FacturasError, match="no picture"):
        inbox.view_document("a.txt", output_path=tmp_path / "a.jpg")


def test_it_says_why_a_sound_document_is_left_out_or_odd(office):
    usual = {f"{n}.pdf": bill(f"F-{n}", 10000 + n) for n in range(5)}
    inbox = office.add(usual | {"copy.pdf": bill("F-0"), "odd.pdf": bill("F-9", 5_000_000)})
    assert inbox.view_document("copy.pdf").left_out != [] == inbox.view_document("0.pdf").left_out
    (flag,) = inbox.view_document("odd.pdf").flags
    assert flag.startswith("odd_amount: Its total is 60,500.00")


def test_the_command_writes_the_picture_once(office, run, tmp_path):
    office.add({"a.pdf": bill(total=99900)}).sync()
    command = "view", office.folder / "a.pdf", "--output", tmp_path / "a.jpg"
    printed = run(*command)
    assert "FAILED" in printed and "Options" in printed
    assert Image.open(tmp_path / "a.jpg").height > 1000
    assert "never overwritten" in run(*command, status=1)
    assert json.loads(run(*command[:2], "--json"))["page"] == 1
