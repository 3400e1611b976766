"""What lies just outside the allowed folders: a neighbour, the home, a link, a parent."""

import os

import pytest

from facturas import FacturasError, Inbox, UsageError
from facturas.inbox.access.paths import printable, resolved, shown
from facturas.inbox.access.workspace import Workspace
from facturas.inbox.exports.output import checked_path, new_file
from facturas.store.scope import Scope
from tests.systems import linux_only, needs_links


@pytest.fixture
def place(tmp_path):
    """Only `clientes` and `otros` are allowed, and the home lies inside the first."""
    for name in ("clientes/sub", "clientes/home", "clientes/home-2", "clientes-2", "otros"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "a.txt").write_text("Factura")
    (tmp_path / "clientes" / "link").symlink_to(tmp_path / "clientes-2")
    return tmp_path.resolve()


@pytest.fixture
def workspace(place):
    return Workspace([place / "clientes", place / "otros"], place / "clientes" / "home")


FORBIDDEN = [
    "../clientes-2",
    "home",
    "sub/../home",
    pytest.param("link", marks=needs_links),
    "..",
    "missing",
]


@pytest.mark.parametrize("folder", ["sub", "home-2", "../otros"])
def test_a_relative_path_starts_at_the_first_folder(place, workspace, folder):
    expected = os.fsencode((place / "clientes" / folder).resolve())
    assert workspace.inside(folder, os.path.isdir, "folder") == expected
    assert workspace.scope_of(folder) == Scope((expected,))
    assert workspace.scope_of(folder, recursive=False) == Scope((expected,), False)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_a_forbidden_folder_is_refused_just_as_a_missing_one(place, workspace, folder):
    with pytest.raises(FacturasError) as caught:
        workspace.scope_of(folder)
    allowed = f"{place / 'clientes'}, {place / 'otros'}"
    assert str(caught.value).startswith(
        f"There is no such folder inside the allowed folders ({allowed})."
    )


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_no_file_there_is_read_or_written(place, folder):
    inbox = Inbox([place / "clientes"], place / "clientes" / "home")
    with pytest.raises(FacturasError, match="no such file inside"):
        inbox.extract_invoice(f"{folder}/a.txt")
    with pytest.raises(FacturasError, match="no such folder inside"):
        inbox.export_csv(f"{folder}/out.csv")
    assert list(place.rglob("out.csv")) == []


def test_with_no_folder_nothing_is_allowed(place):
    workspace = Workspace([], place / "home")
    assert not workspace.allows(os.fsencode(place / "otros"))
    with pytest.raises(UsageError, match="No folder was named"):
        workspace.inside(place / "otros", os.path.isdir, "folder")


def test_a_tool_writes_inside_the_folders_and_a_command_anywhere(place, workspace, monkeypatch):
    monkeypatch.chdir(place / "clientes-2")
    for anywhere, folder in ((False, "clientes"), (True, "clientes-2")):
        found = checked_path(workspace, "out.CSV", (".csv",), anywhere)
        assert found == os.fsencode(place / folder / "out.CSV")
    assert checked_path(workspace, "../out.csv", (".csv",), True) == os.fsencode(place / "out.csv")


@pytest.mark.parametrize("name", ["out.txt", "out.csv/", "a\n.csv"])
def test_an_output_needs_its_ending_and_a_printable_name(workspace, name):
    with pytest.raises(UsageError, match=r"must end in \.csv or \.xlsx"):
        checked_path(workspace, name, (".csv", ".xlsx"), False)


@needs_links
def test_a_dangling_link_is_not_written_through(place, workspace):
    (link := place / "clientes" / "out.csv").symlink_to(place / "clientes-2" / "out.csv")
    with pytest.raises(FacturasError, match=r"out\.csv already exists"):
        checked_path(workspace, "out.csv", (".csv",), False)
    with pytest.raises(FacturasError, match="already exists"), new_file(os.fsencode(link)):
        pass
    assert not link.exists()


def test_a_file_that_appears_during_an_export_is_kept(place):
    path = place / "otros" / "out.csv"
    with pytest.raises(FacturasError, match="already exists"), new_file(os.fsencode(path)):
        path.write_text("theirs")
    assert (path.read_text(), sorted(os.listdir(path.parent))) == ("theirs", ["a.txt", "out.csv"])


@pytest.mark.parametrize(
    ("on_disk", "typed"),
    [
        pytest.param(b"n\xf1.txt", "n\\xf1.txt", marks=linux_only("names of any bytes")),
        ("n\u0303.txt".encode(), "\u00f1.txt"),
        ("\u00f1.txt".encode(), "n\u0303.txt"),
    ],
)
def test_a_name_is_found_as_it_is_shown_or_typed(place, on_disk, typed):
    path = os.path.join(os.fsencode(place), on_disk)
    open(path, "wb").close()
    assert resolved(typed, os.fsencode(place)) == resolved(shown(path)) == path


def test_what_is_no_path_is_a_usage_error():
    with pytest.raises(UsageError, match="is not a path"):
        resolved("a\0b")
    assert printable("a\udcf1") == "a\\udcf1"
