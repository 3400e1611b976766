"""Every screen that links lead to, read in Spanish, has no English."""

import re
import shutil
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urljoin, urlsplit

from examples.paper import pdf
from facturas.store.home import shipped
from tests.office import Office
from tests.papers import CLIENT, bill, facturae, facturae_invoice
from tests.sentences import ENGLISH
from tests.web.test_requests import Site

# Paths and files' names are hers. A code with an underscore is never a word of Spanish.
NAMES = re.compile(r"\S*/\S*|\S+\.[a-z]{2,4}\b")
CODES = re.compile(r"\b[a-z]+_[a-z_]+\b|\b\d{4}-Q\d\b|(?<!\w)--[a-z]+")
SAID = ("aria-label", "placeholder", "alt", "title", "data-label")


class Screen(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.texts, self.links = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.texts += [named[name] for name in SAID if named.get(name)]
        if tag == "a" and "download" not in named:
            self.links.append(named.get("href") or "")

    def handle_data(self, text):
        self.texts.append(text)


def kind_of(address):
    """Screens that differ only in their period or their box are visited once."""
    url = urlsplit(address)
    query = [(k, v if k in ("show", "kind", "by") else "") for k, v in parse_qsl(url.query)]
    if url.path.startswith(("/document", "/folders")):
        return url.path
    return url.path, *sorted(pair for pair in query if pair[0] not in ("back", "quarter", "year"))


def english_on(site, start):
    found, waiting, seen = {}, [start], {kind_of(start)}
    for address in waiting:
        response = site.ask_now(address, Accept_Language="es")
        if "html" not in (response.getheader("content-type") or ""):
            continue
        screen = Screen(response.text)
        for text in screen.texts:
            if ENGLISH.search(words := NAMES.sub("", text)) or CODES.search(words):
                found.setdefault(text.strip(), address)
        for link in (urljoin(address, each).partition("#")[0] for each in screen.links):
            # The folder chooser lists this machine's own names.
            if link[0] == "/" and "/choose" not in link and kind_of(link) not in seen:
                seen.add(kind_of(link))
                waiting.append(link)
    return found, waiting


def test_no_screen_has_english(tmp_path):
    office = Office(tmp_path.resolve())
    shutil.copytree(shipped("examples") / "inbox" / "compras", office.folder / "compras")
    files = {
        "dos.pdf": pdf(bill("F-2", total=1).page(), bill("F-3", irpf=15).page()),
        "dólares.pdf": bill("F-4", day="2026-08-16", currency="USD"),
        "e.xml": facturae(facturae_invoice()),
        "ventas.csv": b"Fecha;Concepto;Importe\n15/7/2026;a;10,00\n16/7/2026;b;20,00\n",
        "roto.pdf": b"",
        "viejo.doc": b"x",
    }
    try:
        inbox = office.add(files)
        inbox.add_client(CLIENT.tax_id, "Almendro", [office.folder])
        inbox.set_profile(CLIENT.tax_id, 2026, prorrata=60)
        inbox.record_decision("compras/catering.pdf", deductible=50, nature="services")
        takings = {"issue_date": "3/7/26", "total": "550", "vat_rate": "10"}
        inbox.enter(CLIENT.tax_id, takings)
        (site := Site(office)).level()
        found, visited = english_on(site, "/?quarter=2026-Q3")
    finally:
        office.close()
    assert found == {}
    assert len(visited) > 30
