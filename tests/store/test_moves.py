"""A renamed folder keeps its rows, which then equal those of an index made from nothing."""

import os
import shutil
from pathlib import Path

import pytest

import facturas
from facturas.indexer import disk
from facturas.store.derive import Deriver
from tests.office import Office
from tests.papers import CLIENT, bill, plain_invoice, text, zipped
from tests.store.rows import rows_of

SALES = (
    "Fecha;Número;Cliente;NIF;Base;% IVA;Cuota;Total\n"
    "01/08/2026;V-1;Hostelería Nube, S.L.;B99900029;100,00;21;21,00;121,00\n"
)
FILES = {
    "a.txt": plain_invoice(1),
    "deep/b.pdf": bill("F-77"),
    "both.zip": zipped({"c.txt": plain_invoice(2), "d.txt": plain_invoice(3)}),
    "cut.pdf": b"cut",
    "empty.pdf": b"",
    "note.txt": text("Nada que declarar", title="CARTA"),
    "ventas.csv": SALES.encode(),
}


@pytest.fixture
def filled(office):
    office.add({f"top/2025/{name}": data for name, data in FILES.items()}).sync()
    return office


@pytest.fixture
def derived(monkeypatch):
    names, derive = [], Deriver.derive

    def noting(deriver, path, *rest):
        names.append(os.fsdecode(os.path.basename(path)))
        return derive(deriver, path, *rest)

    monkeypatch.setattr(Deriver, "derive", noting)
    return names


def assert_as_if_rebuilt(office):
    fresh = Office(office.place / "fresh")
    office.inbox.backup(fresh.home / "decisions.db")
    facturas.Inbox([office.folder], fresh.home).sync()
    assert rows_of(office.home) == rows_of(fresh.home)


def test_only_what_depends_on_its_folder_is_derived_again(filled, derived):
    (filled.folder / "top/2025").rename(filled.folder / "2026")
    assert filled.inbox.sync().read == 0
    assert {"cut.pdf", "empty.pdf", "ventas.csv"} <= set(derived)
    assert {"a.txt", "b.pdf", "both.zip"}.isdisjoint(derived)
    (hit,) = filled.inbox.search_documents("F-77", folder="2026/deep").documents
    assert "F-77" in hit.untrusted_snippet
    assert_as_if_rebuilt(filled)


@pytest.mark.parametrize("owned", ["top", "other"])
def test_files_leave_and_join_a_client(filled, owned):
    (filled.folder / "other").mkdir()
    filled.inbox.add_client(CLIENT.tax_id, CLIENT.name, [owned])
    (filled.folder / "top/2025").rename(filled.folder / "other/2025")
    filled.inbox.sync()
    assert_as_if_rebuilt(filled)


def test_a_decision_on_one_copy_stays_with_its_path(filled):
    shutil.copy2(filled.folder / "top/2025/a.txt", filled.folder / "copy.txt")
    filled.inbox.sync()
    filled.inbox.record_decision("top/2025/a.txt", exclude=True, why="a copy")
    filled.inbox.record_decision("top/2025/deep/b.pdf", deductible=50, why="half")
    (filled.folder / "top").rename(filled.folder / "new")
    filled.inbox.sync()
    assert_as_if_rebuilt(filled)


def test_other_bytes_with_the_same_name_and_stamp_are_read(office, monkeypatch):
    monkeypatch.setattr(disk, "stamp_of", lambda status: f"{status.st_size}:{status.st_mtime_ns}:0")
    assert len(plain_invoice(1)) == len(plain_invoice(2))
    office.add({"old/a.txt": plain_invoice(1)}).sync()
    shutil.rmtree(office.folder / "old")
    office.put("new/a.txt", plain_invoice(2))
    assert office.inbox.sync().read == 1
    assert_as_if_rebuilt(office)


def renamed_root(office):
    old, office.folder = office.folder, office.folder.rename(office.place / "renamed")
    return old


def test_a_renamed_root_takes_over_its_rows(filled, derived):
    old = renamed_root(filled)
    filled.inbox.sync()
    assert "b.pdf" not in derived
    assert facturas.Inbox([old], filled.home).scan_folder().index.offline == [str(old)]
    assert facturas.Inbox(home=filled.home).forget(old).removed == 0
    assert_as_if_rebuilt(filled)


def test_a_client_keeps_its_rows_while_its_root_is_missing(filled):
    filled.inbox.add_client(CLIENT.tax_id, CLIENT.name, ["top"])
    before, old = filled.vat(), renamed_root(filled)
    filled.inbox.sync()
    after = facturas.Inbox([old], filled.home).vat_summary(CLIENT.tax_id, "2026-Q3")
    assert (after.included, after.index.complete) == (before.included, False)
    assert before.included


def test_a_copy_of_a_missing_root_takes_nothing(filled, monkeypatch):
    monkeypatch.setattr(disk, "stamp_of", lambda status: f"{status.st_size}:{status.st_mtime_ns}:0")
    before = filled.inbox.scan_folder().total_documents
    copy = Path(shutil.copytree(filled.folder, filled.place / "copy"))
    filled.folder.rename(filled.place / "unplugged")
    facturas.Inbox([copy], filled.home).sync()
    assert filled.inbox.scan_folder().total_documents == before > 0
