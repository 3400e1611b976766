"""Backups that make themselves, a loss that is noticed, and the way back."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from facturas import FacturasError
from facturas.store import backups
from tests.office import until
from tests.papers import CLIENT, bill, sale

ID = CLIENT.tax_id


@pytest.fixture
def worked(office):
    """Half of a purchase is deducted, and the quarter is closed at 199.50."""
    inbox = office.add({"sale.pdf": sale(cents=100000), "a.pdf": bill()})
    inbox.record_decision("a.pdf", deductible=50)
    inbox.backup(office.place / "older.db")
    inbox.close_quarter(ID, "2026-Q3")
    return office


def filed(office):
    return (summary := office.vat()).closed, summary.net_vat


def lacks(office):
    return office.status().journal_missing


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return [line for line in db.iterdump() if line.startswith("INSERT")]


def damage(path, table="decisions"):
    """Overwrites one table's first page, so that the file still opens."""
    with closing(sqlite3.connect(path)) as db:
        query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        page, size = db.execute(query, (table,)).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


LOSSES = {
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "garbage": lambda path: path.write_bytes(b"garbage!" * 999),
}


@pytest.mark.parametrize("with_index", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_journal_is_refused_until_it_is_restored(worked, loss, with_index):
    LOSSES[loss](worked.home / "decisions.db")
    if with_index:
        (worked.home / "index.db").unlink()
    for ask in (worked.vat, worked.inbox.backup, worked.inbox.decisions):
        with pytest.raises(FacturasError, match="facturas restore"):
            ask()
    restored = worked.inbox.restore()
    assert (restored.recovered, restored.missing, filed(worked), lacks(worked)) == (
        *(2, 0),
        *((True, 199.5), 0),
    )


@pytest.mark.parametrize("with_index", [False, True])
def test_an_older_journal_is_noticed_and_keeps_the_newer_backup(worked, with_index):
    shutil.copy(worked.place / "older.db", worked.home / "decisions.db")
    if with_index:
        (worked.home / "index.db").unlink()
    assert (filed(worked), lacks(worked)) == ((False, 199.5), 1)
    (worked.home / "index.db").unlink()
    assert lacks(worked) == 1
    worked.inbox.restore()
    assert (filed(worked), lacks(worked)) == ((True, 199.5), 0)


def test_a_running_service_goes_on_after_a_restore(worked):
    service = worked.watch()
    (worked.home / "decisions.db").unlink()
    worked.put("late.pdf", bill("F-2", 20000))
    until(lambda: "facturas restore" in worked.log)
    worked.run("restore")
    worked.holds(3)
    assert (service.poll(), filed(worked), worked.vat("2026-Q4").net_vat) == (
        None,
        (True, 199.5),
        -42,
    )


def test_putting_the_newer_journal_back_by_hand_ends_the_alarm(worked):
    journal, newer = worked.home / "decisions.db", worked.inbox.backup().output_path
    shutil.copy(worked.place / "older.db", journal)
    assert lacks(worked) == 1
    shutil.copy(newer, journal)
    assert lacks(worked) == 0


def test_what_was_done_since_the_loss_is_carried_over(worked):
    worked.inbox.record_decision("sale.pdf", nature="goods")
    shutil.copy(worked.place / "older.db", worked.home / "decisions.db")
    inbox = worked.add({"b.pdf": bill("F-2", day="2026-10-05")})
    inbox.undo(inbox.record_decision("b.pdf", exclude=True).decision.number)
    inbox.record_decision("b.pdf", deductible=10)
    inbox.undo(1)
    assert (inbox.close_quarter(ID, "2026-Q3").net_vat, lacks(worked)) == (189, 2)
    restored = inbox.restore()
    assert (restored.recovered, restored.carried_over, lacks(worked)) == (2, 5, 0)
    assert (filed(worked), worked.vat("2026-Q4").net_vat) == ((True, 199.5), -2.1)
    assert [(d.number, d.state) for d in inbox.decisions().decisions] == [
        *((4, "in_force"), (3, "undone"), (2, "in_force"), (1, "undone"))
    ]
    assert [(c.state, c.net_vat) for c in inbox.list_closes(ID).closes] == [
        *(("reopened", 189), ("closed", 199.5))
    ]


def test_going_back_on_purpose_is_reported_until_the_loss_is_accepted(worked, run):
    assert "Nothing is missing" in run("restore")
    assert "Still missing: 1 record." in run("restore", worked.place / "older.db")
    assert (filed(worked), lacks(worked)) == ((False, 199.5), 1)
    assert "The journal lacks 1 record" in run("status")
    assert "Going on without 1" in run("restore", worked.place / "older.db", "--accept-loss")
    (worked.home / "index.db").unlink()
    assert lacks(worked) == 0


def test_with_no_backup_she_must_say_that_she_starts_again(worked):
    shutil.rmtree(worked.home / "backups")
    (worked.home / "decisions.db").unlink()
    with pytest.raises(FacturasError, match="accept-loss"):
        worked.inbox.restore()
    assert worked.inbox.restore(accept_loss=True).missing == 2
    assert (filed(worked), lacks(worked)) == ((False, 189), 0)


def test_a_damaged_backup_is_passed_over(worked):
    damage(worked.home / "backups" / "decisions-latest.db")
    (worked.home / "decisions.db").unlink()
    restored = worked.inbox.restore()
    assert ("daily" in restored.restored_from, restored.missing, lacks(worked)) == (True, 1, 1)


@pytest.mark.parametrize("name", ["nowhere.db", "home/index.db", "clientes/a.pdf", "older.db"])
def test_what_is_no_sound_journal_is_not_restored(worked, name):
    damage(worked.place / "older.db")
    with pytest.raises(FacturasError, match="Nothing was changed"):
        worked.inbox.restore(worked.place / name)
    assert filed(worked) == (True, 199.5)


def test_a_damaged_journal_is_not_backed_up_nor_written_to(worked):
    damage(worked.home / "decisions.db", "closed_returns")
    with pytest.raises(FacturasError, match="facturas restore"):
        worked.inbox.backup(target := worked.place / "copy.db")
    assert not target.exists()
    next((worked.home / "backups").glob("*daily*")).unlink()  # as on another day
    with pytest.raises(FacturasError, match="facturas restore"):
        worked.inbox.record_decision("a.pdf", deductible=10)
    assert Path(worked.inbox.restore().set_aside).exists()
    assert worked.inbox.tax_return(303, ID, "2026-Q3").boxes["46"] == 199.5


def test_the_latest_backup_follows_every_kind_of_write(worked):
    inbox = worked.inbox
    inbox.add_client(ID, "Demo", [worked.folder])
    inbox.reopen_quarter(ID, "2026-Q3")
    inbox.undo(1)
    inbox.close_quarter(ID, "2026-Q3")
    assert dump(worked.home / "backups" / "decisions-latest.db") == dump(
        worked.home / "decisions.db"
    )


def test_daily_backups_rotate_and_hers_stay(worked):
    hers, home = Path(worked.inbox.backup().output_path), worked.inbox.workspace.home
    next(home.backups.glob("*daily*")).unlink()
    for week in range(60):
        backups.keep_daily(home, date(2025, 1, 1) + timedelta(weeks=week))
    days = sorted(path.stem[-10:] for path in home.backups.glob("*daily*"))
    assert (len(days), days[:2], days[-1]) == (17, ["2025-03-05", "2025-04-02"], "2026-02-18")
    assert hers.exists()


def test_a_backups_folder_that_cannot_be_written_stops_no_decision(office, caplog):
    (office.home / "backups").write_text("in the way")
    office.add({"a.pdf": bill()}).record_decision("a.pdf", deductible=50)
    assert (office.vat().net_vat, "Cannot back up" in caplog.text) == (-10.5, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs setpriv")
def test_a_read_only_home_can_be_backed_up_and_is_refused_in_words(worked):
    # Root writes anywhere unless it gives up the capability to do so.
    plain = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    for path in (paths := [worked.home, *worked.home.rglob("*")]):
        path.chmod(0o500 if path.is_dir() else 0o400)
    backup, watch = (
        subprocess.run(
            [*plain, *worked.command(*words)], capture_output=True, text=True, timeout=150
        )
        for words in (("backup", "--output", worked.place / "copy.db"), ("watch", worked.folder))
    )
    for path in paths:
        path.chmod(0o700)
    assert backup.returncode == 0, backup.stderr
    assert dump(worked.place / "copy.db") == dump(worked.home / "decisions.db")
    assert (watch.returncode, watch.stderr.startswith("Error: Cannot write to")) == (1, True)


def test_an_old_sqlite_is_named_as_the_cause(worked, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    with pytest.raises(FacturasError, match=r"needs 3\.37"):
        worked.vat()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 37, 0))
    assert filed(worked) == (True, 199.5)
