"""Windows neither replaces nor removes a file that is open."""

import os
import sqlite3
import threading

import pytest

from facturas import FacturasError
from facturas.inbox.wording import Wording
from facturas.indexer.opening import open_to_read
from facturas.store import replacing
from facturas.store.database import IndexLost
from tests.papers import CLIENT, bill
from tests.systems import windows_only


def held_for_a_moment(path):
    threading.Timer(0.5, path.open("rb").close).start()


def test_she_may_rename_and_delete_a_file_while_it_is_read(office):
    path = office.put("año ż.pdf", b"%PDF-\r\n\x1a.")
    with open_to_read(os.fsencode(path)) as file:
        path.rename(office.folder / "b.pdf").unlink()
        assert file.read() == b"%PDF-\r\n\x1a."
    with pytest.raises(FileNotFoundError):
        open_to_read(os.fsencode(path))


def test_a_file_of_the_home_that_is_open_for_a_moment_is_waited_for(office):
    office.add({"a.pdf": bill()}).record_decision("a.pdf", deductible=50)
    office.inbox.sync()
    (other := office.folder / "other").mkdir()
    held_for_a_moment(office.home / "folders")
    office.inbox.add_client(CLIENT.tax_id, "Demo", [other])
    assert os.fsencode(other) in office.inbox.workspace.home.roots()
    copy = office.inbox.backup().output_path
    held_for_a_moment(office.home / "decisions.db")
    assert office.inbox.restore(copy).missing == 0
    (office.home / "index.db").write_bytes(b"garbage!" * 4096)
    held_for_a_moment(office.home / "index.db")
    assert office.vat().net_vat == -10.5


@windows_only
@pytest.mark.parametrize("name", ["folders", "index.db"])
def test_one_that_stays_open_is_named_and_the_disk_is_not_blamed(office, monkeypatch, name):
    monkeypatch.setattr(replacing, "PATIENCE", 0.1)
    office.add({"a.pdf": bill()}).sync()
    (office.home / name).write_bytes(b"garbage!" * 4096)
    with (office.home / name).open("rb"), pytest.raises(FacturasError) as raised:
        office.vat()
    assert str(raised.value).startswith(f"{office.home / name} is open in another program")
    assert "abierto en otro programa" in Wording("es").sentence(raised.value)
    assert office.vat().net_vat == -21


@windows_only
def test_an_index_found_damaged_during_a_read_of_our_own_is_rebuilt(office, monkeypatch):
    monkeypatch.setattr(replacing, "PATIENCE", 0.1)
    office.add({"a.pdf": bill()}).sync()
    store, damage = office.inbox.workspace.store, sqlite3.DatabaseError()
    damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    with pytest.raises(IndexLost), store.reading(snapshot=False), store.writing():
        raise damage
    assert not (office.home / "index.db").exists()
    assert office.vat().net_vat == -21
