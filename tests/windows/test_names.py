"""Paths that mean something else to Windows."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path, PureWindowsPath

import pytest

import facturas
from facturas.hosting.host import Host
from facturas.store.backups import checked_tokens
from facturas.store.schema import uri_of
from tests.office import Office
from tests.papers import bill
from tests.systems import windows_only

CHECKOUT = Path(__file__).parents[2]
SHARE = os.environ.get("FACTURAS_TEST_SHARE")


def test_a_server_is_no_host_to_sqlite():
    assert uri_of(PureWindowsPath(r"\\nas\año 1\x.db")) == "file:////nas/a%C3%B1o%201/x.db"
    assert uri_of(PureWindowsPath(r"C:\a#b\x.db")) == "file:///C:/a%23b/x.db"


@pytest.mark.skipif(not SHARE, reason="FACTURAS_TEST_SHARE names no share to write in")
def test_the_home_and_the_folders_may_lie_on_a_share():
    with tempfile.TemporaryDirectory(dir=SHARE + os.sep) as place:
        Office(Path(place)).add({"a.pdf": bill()}).record_decision("a.pdf", deductible=50)
        # By this name, since Wine resolves the home's to the folder behind the share.
        assert len(checked_tokens(Path(place, "home", "decisions.db"))) == 1


@windows_only
@pytest.mark.parametrize("name", ["a.pdf:y.csv", "sub/c:y.csv", "why?.csv", "a|b.csv"])
def test_an_output_gets_no_name_that_windows_takes_for_something_else(office, name):
    inbox = office.add({"a.pdf": bill(), "sub/b.pdf": bill("F-2")})
    for write in (inbox.export_csv, inbox.backup):
        with pytest.raises(facturas.UsageError, match="Windows does not allow"):
            write(f"{office.folder}/{name}")
    assert sorted(os.listdir(office.folder)) == ["a.pdf", "sub"]


def test_the_whole_system_disk_is_no_folder_to_watch(office):
    with pytest.raises(facturas.UsageError, match="Choose the folder that holds"):
        Host(office.inbox).add_folder(office.place.anchor)


def test_a_folder_may_be_typed_with_either_slash_and_is_said_once(office, run):
    office.add({"a.pdf": bill()})
    assert "a.pdf" in run("search", "Suministros", office.folder.as_posix())
    assert f"{os.sep}a.pdf" not in run("scan", office.folder)


def test_a_decision_needs_no_account_name(office, monkeypatch):
    for name in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(name, raising=False)
    assert office.add({"a.pdf": bill()}).record_decision("a.pdf", deductible=50).decision.who


@pytest.mark.skipif(
    not (shutil.which("git") and (CHECKOUT / ".git").exists()), reason="needs git and a clone"
)
def test_a_clone_on_windows_keeps_the_bytes_of_the_examples():
    name = "examples/inbox/compras/catering.pdf"
    command = ["git", "-c", "core.autocrlf=true", "cat-file", "--filters", f"HEAD:{name}"]
    assert subprocess.check_output(command, cwd=CHECKOUT) == (CHECKOUT / name).read_bytes()
