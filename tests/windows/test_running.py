"""The service and the page, where Windows starts and serves them differently."""

import os
import subprocess
import sys
import threading

import pytest

from facturas.hosting.installing import windowless
from facturas.indexer.events import Listener
from tests.office import until
from tests.papers import bill
from tests.systems import windows_only
from tests.web.test_requests import Site


def after(office, code, *arguments):
    """A command, in a process that runs some code first."""
    start = f"{code}\nfrom facturas.cli import main; main()"
    return [sys.executable, "-c", start, *office.command(*arguments)[1:]]


def test_a_restart_keeps_each_argument_whole_and_gives_the_exit_status():
    again = ["-c", "import sys; print(ascii(sys.argv[1:])); sys.exit(7)", 'Mis "años"', "a b\\"]
    code = f"from facturas.hosting.service import start_again; start_again({again!a})"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout.strip(), done.returncode) == (ascii(again[2:]), 7)


@pytest.mark.parametrize("arguments", [("index",), ("watch", "--web")], ids=["index", "watch"])
def test_it_works_with_no_window_and_so_no_streams(office, arguments):
    office.put("a.pdf", bill())
    code = "import sys; sys.stdin = sys.stdout = sys.stderr = None"
    program, *rest = after(office, code, *arguments, office.folder)
    process = office.start(command=[windowless(program), *rest])
    office.holds(1)
    if "--web" in arguments:
        until((office.home / "page").exists)
        assert office.run("open", "--print").stdout.startswith("http://127.0.0.1:")
    else:
        assert process.wait(60) == 0


def test_scripts_and_styles_keep_their_types_whatever_the_registry_says(office, monkeypatch):
    code = "import mimetypes\nfor e in ('.js', '.css', '.svg'): mimetypes.add_type('text/plain', e)"
    command, start = after(office, code, "review", office.folder), office.start
    monkeypatch.setattr(office, "start", lambda *_: start(command=command))
    site = Site(office)
    types = [
        site.ask(f"/static/{name}").getheader("Content-Type").partition(";")[0]
        for name in ("live.js", "page.css", "icon.svg")
    ]
    assert types == ["text/javascript", "text/css", "image/svg+xml"]


@windows_only
def test_reading_a_file_is_not_asked_for_as_an_event(office):
    from watchdog.observers import winapi

    listener = Listener(os.fsencode(office.folder), threading.Event())
    listener.start()
    try:
        (emitter,) = listener._observer.emitters
        assert not emitter.notify_filter & winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        until(lambda: office.put("a.pdf", b"x") and listener.has_hints)
    finally:
        listener.stop()
