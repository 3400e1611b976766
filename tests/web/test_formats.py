"""The page shows each kind of file that is read."""

import pytest

from tests.handmade import Invoice, saved, sheet, web_page, word
from tests.office import Office
from tests.outlook import Msg
from tests.papers import bill
from tests.sources.test_office_faults import HEIC
from tests.sources.test_outlook_and_7z import seven_zipped
from tests.web.test_requests import Site

FILES = {
    "a.docx": saved(word(Invoice())),
    "a.xlsx": saved(sheet(Invoice()).parent),
    "a.html": web_page(Invoice(), more="<p>&lt;script&gt;alert(1)&lt;/script&gt;"),
    "a.heic": HEIC,
    "a.msg": Msg({"a.pdf": bill().pdf()}).saved(),
    "a.7z": seven_zipped({"a.docx": saved(word(Invoice()))}),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("site").resolve())
    office.add(FILES).sync()
    yield Site(office)
    office.close()


@pytest.mark.parametrize("name", FILES)
def test_it_has_a_picture_and_can_be_downloaded(site, name):
    address = site.document(name)
    page = site.ask(address).text
    assert f'href="{address}/page/1"' in page
    assert "<script>alert" not in page
    assert site.ask(f"{address}/page/1").data.startswith(b"\xff\xd8")
    assert site.ask(f"{address}/file").getheader("content-disposition").startswith("attachment")
