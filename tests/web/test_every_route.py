"""Walks every route that the page has, whenever it was added, and tries each guard on it."""

import inspect
import re
from html.parser import HTMLParser
from urllib.parse import quote, urlencode

import pytest

from examples.paper import Party
from facturas.hosting.door import Door
from facturas.hosting.host import Host
from facturas.web.app import SCREENS, build_app
from tests.office import Office
from tests.papers import CLIENT, bill, sale
from tests.systems import WINDOWS
from tests.web.test_requests import Site

# It opens a tag in text, and an attribute inside either kind of quotes.
MARKUP = "<x-x> \" onx=1 ' ony=1"
NAME = "x ' ony=1" if WINDOWS else MARKUP  # as much of it as a file's name may hold
ROUTES = [pytest.param(*screen, id=f"{screen[0]} {screen[1]}") for screen in SCREENS]
# What a module asks of the address or the form, as in `visit.query("box")`.
_NAMED = re.compile(r"""(?:query|get|ticked|path|form)[(\[]"([a-z_]+)\"""")


class Page(HTMLParser):
    """Its forms, and whatever in it could run or come from elsewhere."""

    def __init__(self, text):
        super().__init__()
        self.faults, self.forms = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.faults += [tag] * (tag in ("x-x", "style") or (tag == "script" and "src" not in named))
        for name, value in attributes:
            elsewhere = name in ("href", "src", "action") and re.match(r"(?!mailto)\w+:|//", value)
            self.faults += [name] * bool(name.startswith("on") or name == "style" or elsewhere)
        if tag == "form":
            self.forms.append((named.get("method", "get"), named.get("action", ""), {}))
        elif tag in ("input", "textarea", "button") and self.forms and "name" in named:
            typed = tag != "button" and named.get("type", "text") in ("text", "search")
            self.forms[-1][2].setdefault(named["name"], MARKUP if typed else named.get("value", ""))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Every name that a person or a document can give holds markup."""
    office = Office(tmp_path_factory.mktemp("routes").resolve())
    files = {
        f"{NAME}/{NAME}.pdf": bill(total=1, issuer=Party(MARKUP, "B99900029")),
        f"{NAME}/b.pdf": bill("F-2"),
        f"{NAME}/v.pdf": sale(),
        f"{NAME}/{NAME}.doc": b"x",
        f"{NAME} 2/{NAME}.pdf": b"",
    }
    inbox = office.add(files)
    fields = {"issuer_name": MARKUP, "invoice_number": MARKUP}
    inbox.record_decision(f"{NAME}/b.pdf", fields=fields, why=MARKUP)
    office.configure(folders=[str(office.folder)])
    made = Site(office, "review")
    made.samples = {
        "tax_id": CLIENT.tax_id,
        "id": inbox.extract_invoice(f"{NAME}/{NAME}.pdf").id,
        "number": "1",
        "form": "303",
    }
    yield made
    office.close()


def filled(path, samples):
    names = re.findall(r"{(\w+)", path)
    assert set(names) <= set(samples), f"Give the fixture a sample for each part of {path}."
    return re.sub(r"{(\w+)[^}]*}", lambda part: quote(samples[part[1]], safe=""), path)


def harmless(response):
    assert response.status < 500, response.text
    assert response.getheader("content-security-policy").startswith("default-src 'none';")
    assert response.getheader("x-content-type-options") == "nosniff"
    assert re.match(r"/(?![/\\])", response.getheader("location", "/"))
    kind = response.getheader("content-type", "text/plain").partition(";")[0]
    if kind != "text/html":
        attached = response.getheader("content-disposition", "").startswith("attachment")
        assert attached or kind in ("text/plain", "application/json", "image/jpeg", "image/png")
        return []
    page = Page(response.text)
    assert page.faults == []
    return page.forms


def test_no_route_is_served_but_those_that_are_walked(office):
    routes = build_app(Host(office.inbox), Door(office.home))._app.routes
    assert [route.path for route in routes] == [*(path for _, path, _ in SCREENS), "/static"]


def test_the_walk_would_see_markup():
    assert Page(f"<p>{MARKUP}").faults == ["x-x"]
    assert "onx" in Page(f'<a title="{MARKUP}">').faults
    assert "ony" in Page(f"<a title='{MARKUP}'>").faults


@pytest.mark.parametrize(
    ("method", "path", "screen"), [*ROUTES, ("GET", "/static/page.css", None), ("GET", "/x", None)]
)
def test_it_needs_the_token_our_host_and_our_origin(site, method, path, screen):
    address, form = filled(path, site.samples), {"a": "1"} if method == "POST" else None
    name, _, session = site.cookie.partition(";")[0].partition("=")
    refusals = [
        ({"Cookie": None}, 401),
        ({"Cookie": f"{name}=9{session}"}, 401),
        ({"Host": "other.example"}, 421),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
    ]
    if (method, path) != ("GET", "/"):
        refusals += [({"Sec_Fetch_Site": site}, 403) for site in ("cross-site", "same-site")]
    if form:
        refusals += [({"Origin": None}, 403)]
    for headers, status in refusals:
        response = site.ask_now(address, form, **headers)
        assert (response.status, harmless(response)) == (status, []), headers


@pytest.mark.parametrize(("method", "path", "screen"), sorted(ROUTES, key=lambda r: r.values[0]))
def test_markup_stays_text(site, method, path, screen):
    site.office.inbox.add_client(CLIENT.tax_id, MARKUP, [NAME])  # an earlier form may remove it
    names = sorted({*_NAMED.findall(inspect.getsource(inspect.getmodule(screen))), "quarter"})
    address, usual = filled(path, site.samples), {"quarter": "2026-Q3"}
    form = dict.fromkeys(names, MARKUP) if method == "POST" else None
    for part in re.findall(r"{(\w+)", path):
        harmless(site.ask_now(filled(path, site.samples | {part: MARKUP}), form))
    forms = harmless(site.ask(f"{address}?{urlencode(usual)}", form, Accept_Language="es"))
    for name in names if method == "GET" else ():
        harmless(site.ask_now(f"{address}?{urlencode(usual | {name: MARKUP})}"))
    # Each of its forms, with markup typed into every field. One of each kind is enough.
    for action, (how, _, fields) in {each[1].partition("#")[0]: each for each in forms}.items():
        if how == "post" and not action.startswith("/folders"):  # the walk needs its folder
            harmless(site.ask_now(action, fields or {"a": ""}))
        elif how == "get":
            harmless(site.ask_now(f"{action.partition('?')[0] or address}?{urlencode(fields)}"))
