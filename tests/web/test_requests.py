"""The review page over real HTTP: what it refuses, and what it serves."""

import io
import json
import re
import shutil
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from pypdf import PdfReader

import facturas
from examples.paper import pdf
from tests.office import Office, kill, until
from tests.papers import CLIENT, bill, facturae, facturae_invoice, plain_invoice, sale


class Site:
    def __init__(self, office, *command):
        """Serves the office's folder, unless another command is given."""
        self.office, self.command, self.cookie = office, command or ("review", office.folder), ""
        self.start()
        self.ask(f"/?{self.address.query}")

    def start(self):
        self.process = self.office.start(*self.command)
        self.address = urlsplit(self.process.stdout.readline().strip())

    def stop(self):
        kill(self.process)

    def level(self):
        """A screen does not wait for the files that are being read, so a test has to."""

        def is_level():
            response = self.ask_now("/state?look=1")
            return response.status != 200 or json.loads(response.text)["level"]

        until(is_level)

    @property
    def url(self):
        """For a browser: it lets it in, and leads to the home screen."""
        return self.address.geturl()

    def upload(self, path, field, name, data, form=None, **headers):
        parts = [(f'name="{key}"', value.encode()) for key, value in (form or {}).items()]
        parts.append((f'name="{field}"; filename="{name}"', data))
        body = b"".join(
            f"--cut-here\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode()
            + value
            + b"\r\n"
            for head, value in parts
        )
        kind = {"Content-Type": "multipart/form-data; boundary=cut-here"}
        return self.ask(path, body + b"--cut-here--\r\n", **kind, **headers)

    def ask(self, path, form=None, **headers):
        if form is None:
            self.level()
        return self.ask_now(path, form, **headers)

    def ask_now(self, path, form=None, **headers):
        usual = {"Cookie": self.cookie.partition(";")[0]}
        if form is not None:
            usual |= {
                "Origin": f"http://{self.address.netloc}",
                "Content-Type": "application/x-www-form-urlencoded",
            }
        headers = {
            name.replace("_", "-"): value for name, value in (usual | headers).items() if value
        }
        connection = HTTPConnection(self.address.netloc)
        body = urlencode(form, doseq=True) if isinstance(form, dict) else form
        connection.request("GET" if form is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.data = response.read()
        response.text = response.data.decode(errors="replace")
        connection.close()
        self.cookie = response.getheader("set-cookie") or self.cookie
        return response

    def document(self, name, part=None):
        return "/document/" + self.office.inbox.extract_invoice(name, part=part).id


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("site").resolve())
    files = {
        "a.pdf": bill(total=1),
        "two.pdf": pdf(bill("F-2").page(), bill("F-3").page()),
        "e.xml": facturae(facturae_invoice()),
    }
    office.add(files | {"t.txt": plain_invoice(1), "cut.pdf": b"", "w.doc": b"x"}).sync()
    made = Site(office)
    until(lambda: office.status().folders[0].watched)
    yield made
    office.close()


def test_the_token_is_exchanged_for_a_strict_cookie(site):
    assert (
        site.address.hostname == "127.0.0.1"
        and "HttpOnly" in site.cookie
        and "SameSite=strict" in site.cookie
    )
    assert site.address.query.partition("=")[2] not in site.cookie
    for path in (
        "/",
        "/?token=wrong",
        "/?token=%C3%B1",
        "/static/page.css",
        site.document("a.pdf") + "/page/1",
    ):
        assert site.ask(path, Cookie=None).status == 401


def test_other_hosts_and_other_sites_are_refused(site):
    document, form = site.document("a.pdf"), {"action": "exclude"}
    assert site.ask("/", Host="evil.example").status == 421
    assert site.ask("/pulse", Origin="http://evil.example").status == 403
    assert site.ask("/pulse", Sec_Fetch_Site="same-site").status == 403
    for origin in (None, "null", "http://evil.example", "http://127.0.0.1:1"):
        assert site.ask(document, form, Origin=origin).status == 403
    assert site.ask(document, form | {"why": "x" * 200_000}).status == 413
    assert site.office.inbox.decisions().decisions == []


def test_every_screen_answers_in_both_languages_under_a_strict_policy(site):
    client = f"/client/{CLIENT.tax_id}"
    screens = [
        "/",
        client,
        f"{client}?quarter=2026-Q3&box=29",
        f"{client}?quarter=2024-Q1",
        "/review",
        "/search?q=material",
        "/files",
        "/files?kind=unsupported",
    ]
    for path in screens + [
        site.document(name) for name in ("a.pdf", "e.xml", "t.txt", "cut.pdf", "w.doc")
    ]:
        for language, word in (
            ("es-ES,en;q=0.5", "Por revisar"),
            ("ca", "Por revisar"),
            ("en-GB", "To review"),
        ):
            response = site.ask(path, Accept_Language=language)
            assert (response.status, word in response.text) == (200, True), path
            assert response.getheader("content-security-policy").startswith(
                "default-src 'none'; script-src 'self';"
            )
    assert "484.00 EUR" in site.ask(site.document("e.xml")).text


def test_documents_are_reached_by_id_and_only_in_the_allowed_folders(site):
    (elsewhere := site.office.place / "elsewhere").mkdir()
    (elsewhere / "s.pdf").write_bytes(bill("S-1").pdf())
    id = facturas.Inbox([elsewhere], site.office.home).extract_invoice("s.pdf").id
    for path in (id, f"{id}/file", f"{id}/page/1", "..%2F..%2Fetc%2Fpasswd", "a.pdf"):
        assert site.ask(f"/document/{path}").status == 404
    assert site.ask(site.document("a.pdf") + "/page/2").status == 404


def test_one_invoice_of_a_longer_pdf_downloads_alone(site):
    document = site.document("two.pdf", "page 2")
    (page,) = PdfReader(io.BytesIO(site.ask(document + "/file").data)).pages
    assert "F-3" in page.extract_text() and site.ask(document + "/page/2").data.startswith(
        b"\xff\xd8"
    )


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("total", "12,3,4"),
        ("issue_date", "31/2/26"),
        ("issuer_tax_id", "B1"),
        ("vat.0", "<b>"),
        ("deductible", "150"),
    ],
)
def test_a_bad_value_gets_a_message_beside_it_and_what_was_typed_is_kept(site, field, typed):
    response = site.ask(
        site.document("a.pdf"), {"action": "save", "issuer_name": "Otro nombre", field: typed}
    )
    assert response.status == 400 and f'id="e-{field}"></span>' not in response.text
    assert (
        'value="Otro nombre"' in response.text
        and f'value="{typed.replace("<", "&lt;").replace(">", "&gt;")}"' in response.text
    )


def test_bad_queries_are_explained(site):
    assert "1.250,00" in site.ask("/search?amount=mucho").text
    for path in (
        "/?quarter=x",
        "/client/nadie",
        "/review?cursor=x",
        f"/client/{CLIENT.tax_id}?box=999",
    ):
        assert site.ask(path).status == 400


def test_an_old_form_does_not_take_back_a_newer_decision(site):
    address, inbox = site.document("t.txt"), site.office.inbox
    form = dict(
        re.findall(r'<input[^>]* name="([^"]+)"[^>]* value="([^"]*)"', site.ask(address).text)
    )
    assert form["invoice_number"] == "T-1"
    inbox.record_decision("t.txt", fields={"invoice_number": "T-99"})
    assert (
        site.ask(address, form | {"action": "save", "reach": "", "paid": "1/12/26"}).status == 303
    )
    assert inbox.extract_invoice("t.txt").invoice.invoice_number == "T-99"


def test_the_page_says_what_is_not_ready_and_settles_an_unread_file(office):
    files = {"bar/a.pdf": bill(), "bar/v.pdf": sale(), "bar/nota.txt": b"Aviso"}
    inbox = office.add(files | {"bar/&amp;caja.xlsx": b"takings"})
    inbox.add_client(CLIENT.tax_id, "Bar", ["bar"])
    (sheet,) = inbox.review_queue().documents
    site, quarter = Site(office), f"/client/{CLIENT.tax_id}?quarter=2026-Q3"
    page = site.ask(quarter, Accept_Language="es").text
    assert 'data-blocker="unread"><strong>No está listo.' in page
    assert "&amp;amp;caja.xlsx" in page
    assert "Unread files: 1" in site.ask("/?quarter=2026-Q3").text
    assert "nota.txt" in site.ask(quarter + "&show=not_invoices").text
    assert f"/document/{sheet.id}" in site.ask("/review").text
    assert site.ask(f"/document/{sheet.id}/file").data == b"takings"
    assert site.ask(f"/document/{sheet.id}", {"action": "exclude"}).status == 303
    assert "data-blocker" not in site.ask(quarter).text
    shutil.move(office.folder / "bar", office.place / "away")
    until(lambda: "Files missing" in site.ask("/?quarter=2026-Q3").text)
    assert "Al día" not in site.ask("/folders", Accept_Language="es").text
