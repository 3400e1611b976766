"""Who is still let in after the page has been stopped and started again."""

import socket
import stat
import time
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from facturas.hosting.door import SESSION_SECONDS, Door
from tests.office import Office, until
from tests.systems import WINDOWS
from tests.web.test_requests import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("restarts").resolve())
    yield Site(office, "watch", "--web")
    office.close()


def test_a_bookmark_goes_on_working_but_an_old_token_alone_does_not(site):
    old = site.address
    site.stop()
    site.start()
    assert site.address.port == old.port and site.address.query != old.query
    assert site.ask("/").status == 200 and site.ask(f"/?{old.query}").status == 303
    assert site.ask(f"/?{old.query}", Cookie=None).status == 401
    assert WINDOWS or stat.S_IMODE((site.office.home / "page").stat().st_mode) == 0o600


def test_open_gives_an_address_of_the_running_page_that_works_once(site, monkeypatch):
    from click.testing import CliRunner

    from facturas.cli import main

    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: not opened.append(urlsplit(address)))
    assert CliRunner().invoke(main, ["open", "--home", str(site.office.home)]).exit_code == 0
    assert opened[0].netloc == site.address.netloc
    assert [site.ask(f"/?{opened[0].query}", Cookie=None).status for _ in "12"] == [303, 401]


def test_a_second_page_leaves_the_first_ones_address_alone(site):
    second = Door(site.office.home)
    with second.claimed():
        second.listen_on(1)
    assert Door(site.office.home).port == site.address.port
    assert not second.is_session(site.cookie.partition(";")[0].partition("=")[2])


def test_she_can_shut_out_every_other_browser(site):
    another = site.cookie.partition(";")[0]
    assert site.ask("/shut-out", {"a": ""}).status == 303
    assert site.ask("/").status == 200 and site.ask("/", Cookie=another).status == 401
    assert site.ask(f"/?{site.address.query}", Cookie=None).status == 401


def taken(port):
    with suppress(OSError):  # Wine does not free a killed process's port at once
        return socket.create_server(("127.0.0.1", port))
    return None


def test_what_another_program_on_its_port_could_have_seen_is_void(site):
    port, session = site.address.port, site.cookie.partition(";")[0].partition("=")[2]
    site.stop()
    with until(lambda: taken(port)):
        site.command = ("open", "--print")  # which starts the page, since none is running
        site.start()
    assert site.address.port != port
    assert site.ask("/", Cookie=f"facturas-{site.address.port}={session}").status == 401
    assert site.ask(f"/?{site.address.query}").status == 303


def test_folders_chosen_on_the_page_are_kept_until_they_are_forgotten(site):
    office = site.office
    office.put("x.doc", b"x")
    for refused in (office.home, office.place / "none"):
        assert site.ask("/folders", {"folder": str(refused)}).status == 400
    assert site.ask("/folders", {"folder": f"“{office.folder}”"}).status == 303
    site.stop()
    site.start()
    assert "Nothing is left to read. Files: 1." in site.ask("/").text
    assert site.ask("/folders/forget", {"folder": str(office.folder)}).status == 303
    assert "Or paste the folder" in site.ask("/").text
    assert office.status().folders[0].files == 0 and (office.folder / "x.doc").exists()


def test_a_cookie_and_an_address_expire_and_neither_does_for_the_other(office, monkeypatch):
    door, now = Door(office.home), time.time()
    session, ticket = door.session(), door.address_for_once().partition("=")[2]
    assert not door.admits(session) and not door.is_session(ticket)
    monkeypatch.setattr(time, "time", lambda: now + 310)
    assert door.is_session(session) and not door.admits(ticket)
    monkeypatch.setattr(time, "time", lambda: now + SESSION_SECONDS + 10)
    assert not door.is_session(session)
