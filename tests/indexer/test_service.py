"""A real `facturas watch`, with real file events. Each test ends equal to an index built anew."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import facturas
from facturas.store import replacing
from tests.office import kill, until, workers_of
from tests.papers import bill, plain_invoice
from tests.systems import linux_only, needs_links


def patched(office, code):
    """The service, with some of the system made to fail inside its process."""
    return [
        sys.executable,
        "-c",
        f"{code}\nfrom facturas.cli import main; main()",
        *office.command("watch", office.folder)[1:],
    ]


@linux_only("systemd's socket")
def test_it_reports_to_systemd_and_sigterm_ends_it_cleanly(office):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := f"\0facturas-test-{os.getpid()}")
        systemd.settimeout(60)
        service = office.watch(
            env=os.environ | {"NOTIFY_SOCKET": "@" + address[1:], "WATCHDOG_USEC": "3000000"}
        )
        assert (systemd.recv(99), systemd.recv(99)) == (b"READY=1", b"WATCHDOG=1")
        service.terminate()
        assert service.wait(60) == 0


def test_files_come_and_go(office):
    service = office.watch()
    office.put("a.pdf.part", bill()).rename(office.folder / "a.pdf")
    office.holds(1)
    outside = office.place / "4T" / "compras"
    outside.mkdir(parents=True)
    for n in range(3):
        (outside / f"{n}.txt").write_bytes(plain_invoice(n))
    outside.parent.rename(office.folder / "4T")
    (office.folder / "4T").rename(office.folder / "T4")
    office.holds(4)
    office.assert_as_if_rebuilt()
    (office.folder / "T4").rename(office.place / "out")
    office.holds(1)
    office.assert_as_if_rebuilt()
    until(lambda: not workers_of(service))
    log = (office.home / "service.log").read_text()
    assert "indexed" in log and "Suministros" not in log and "ERROR" not in log


def test_a_file_written_slowly_ends_as_one_ok_row(office):
    office.watch()
    data = bill().pdf()
    with (office.folder / "a.pdf").open("wb", buffering=0) as file:
        file.write(data[:700])
        until(lambda: office.status().unreadable)
        file.write(data[700:])
    until(lambda: office.status().counts.by_status == {"ok": 1})
    office.assert_as_if_rebuilt()


def test_a_young_file_that_fails_is_pending_not_unreadable(office):
    office.configure(settle_seconds=600)
    office.watch()
    (office.folder / "a.pdf").write_bytes(bill().pdf()[:700])
    office.put("b.pdf", bill())
    status = until(lambda: (s := office.status()).documents and s)
    assert (status.counts.by_status, status.index.pending, status.index.complete) == (
        {"ok": 1},
        1,
        False,
    )


def test_a_folder_that_goes_away_keeps_its_rows_and_is_followed_when_back(office):
    office.put("a.pdf", bill())
    inbox, away = office.inbox, office.place / "away"
    office.watch()
    office.folder.rename(away)
    until(lambda: "is offline" in office.log)
    office.folder.mkdir()
    status = inbox.index_status()
    assert (status.documents, status.index.complete, status.index.offline) == (
        1,
        False,
        [str(office.folder)],
    )
    office.folder.rmdir()
    away.rename(office.folder)
    office.put("b.pdf", bill("F-2"))
    office.holds(2)
    until(lambda: "is back" in office.log)
    shutil.rmtree(office.folder)
    office.put("c.pdf", bill("F-3"))
    office.holds(1)
    office.put("d.pdf", bill("F-4"))
    office.holds(2)
    office.assert_as_if_rebuilt()


@pytest.mark.parametrize("inside", ["", "nas"])
@linux_only("mount")
def test_an_unmounted_share_is_offline_not_empty(office, inside):
    disk, point = office.place / "disk", office.folder / inside
    for folder in (disk, point):
        folder.mkdir(exist_ok=True)
    if subprocess.run(["mount", "-t", "tmpfs", "none", disk], capture_output=True).returncode:
        pytest.skip("mounting is not allowed here")
    try:
        subprocess.run(["mount", "--bind", disk, point], check=True)
        office.put(point / "a.pdf", bill())
        office.watch()
        subprocess.run(["umount", "-l", point], check=True)
        until(lambda: office.vat().index.offline == [str(point)])
        assert office.vat().net_vat == -21
        subprocess.run(["mount", "--bind", disk, point], check=True)
        office.put(point / "b.pdf", bill("F-2"))
        office.holds(2)
        office.assert_as_if_rebuilt()
    finally:
        subprocess.run(["umount", "-l", point, disk])


@pytest.mark.slow
@linux_only("SIGSTOP")
def test_a_burst_of_30000_files_whose_events_are_lost(office):
    service = office.watch()
    folders = [office.folder / str(n) for n in range(30)]
    for folder in folders:
        folder.mkdir()
    service.send_signal(signal.SIGSTOP)  # the kernel's queue overflows meanwhile
    for n in range(30_000):
        (folders[n % 30] / f"{n}.doc").touch()
    office.put("last.pdf", bill())
    service.send_signal(signal.SIGCONT)
    until(
        lambda: (
            (s := office.status()).index.complete
            and (s.counts.unsupported, s.documents) == (30_000, 1)
        ),
        150,
    )
    assert office.inbox.index_status(verify=True).differences == []


NO_EVENTS = "from facturas.indexer.events import Listener; Listener.on_any_event = lambda *_: None"
WATCH_LIMIT = """
import errno
from watchdog.observers import inotify_c
add, calls = inotify_c.InotifyFD.add_callback, []
def limited(*arguments, **options):
    calls.append(1)
    if len(calls) > {}:
        raise OSError(errno.ENOSPC, "inotify watch limit reached")
    return add(*arguments, **options)
inotify_c.InotifyFD.add_callback = limited
"""


@pytest.mark.parametrize(
    ("code", "seconds"),
    [
        (NO_EVENTS, 1),
        *(pytest.param(WATCH_LIMIT.format(n), 300, marks=linux_only("inotify")) for n in (0, 1)),
    ],
    ids=["no events", "limit at start", "limit later"],
)
def test_without_events_the_sweep_finds_everything(office, code, seconds):
    office.configure(sweep_seconds=seconds)
    office.watch(command=patched(office, code))
    (office.folder / "new").mkdir()
    until(lambda: seconds == 1 or "no file events" in office.log)
    office.put("new/a.pdf", bill())
    office.holds(1)
    office.assert_as_if_rebuilt()


@linux_only("setpriv")
def test_a_file_and_a_folder_without_permission_for_a_while(office):
    hidden = office.put("sub/b.pdf", bill("F-2")).parent
    # Root reads everything unless it gives up the capabilities to do so.
    plain = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    office.watch(command=[*plain, *office.command("watch", office.folder)])
    os.close(os.open(path := office.folder / "a.pdf", os.O_CREAT, 0))
    hidden.chmod(0)
    status = until(lambda: (s := office.status()).unreadable and s.index.offline and s)
    assert (status.unreadable[0].code, status.index.offline, status.documents) == (
        "no_permission",
        [str(hidden)],
        2,
    )
    path.chmod(0o600)
    path.write_bytes(bill().pdf())
    hidden.chmod(0o700)
    until(lambda: (s := office.status()).counts.by_status == {"ok": 2} and s.index.complete)
    office.assert_as_if_rebuilt()


@pytest.mark.parametrize("fault", ["deleted", "corrupt"])
def test_a_lost_index_is_rebuilt_and_nothing_else_is_touched(office, fault):
    office.add({"a.pdf": bill()}).record_decision("a.pdf", deductible=50)
    office.watch()
    kept = {name: (office.home / name).read_bytes() for name in ("decisions.db", "config.toml")}
    before = office.log.count("indexed")
    index = office.home / "index.db"
    replacing.remove(index) if fault == "deleted" else index.write_bytes(b"garbage!" * 4096)
    until(lambda: office.log.count("indexed") > before)
    assert (office.vat().net_vat, bool(office.status().rebuilt_at)) == (-10.5, True)
    assert kept == {name: (office.home / name).read_bytes() for name in kept}


def test_new_wordings_are_loaded_and_new_code_restarts_the_service(office):
    package = shutil.copytree(Path(facturas.__file__).parent, office.place / "code" / "facturas")
    shutil.copytree(
        facturas.store.home.shipped("migrations"), package / "migrations", dirs_exist_ok=True
    )
    office.watch(
        command=[sys.executable, "-m", "facturas", *office.command("watch", office.folder)[1:]],
        cwd=package.parent,
    )
    (office.home / "rules.toml").write_text('[wordings]\nnumber = ["Correlativo"]')
    office.put("a.txt", plain_invoice(1).replace("Número".encode(), b"Correlativo"))
    until(lambda: office.status().counts.by_status == {"ok": 1})
    with (package / "domain" / "rates.toml").open("a") as rates:
        rates.write("# upgraded\n")
    office.put("b.txt", plain_invoice(2))
    office.holds(2)
    assert (office.log.count("upgraded"), office.log.count("watching")) == (1, 2)


def test_a_killed_service_covers_nothing(office):
    service = office.watch()
    kill(service)
    time.sleep(0.01)
    office.put("a.pdf", bill())
    assert (office.status().folders[0].watched, office.vat().net_vat) == (False, -21)


@linux_only("setpriv")
def test_a_home_that_cannot_be_locked_is_refused_at_the_start(office):
    office.inbox.sync()
    plain = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    (office.home / "locks").chmod(0o500)
    process = office.start(command=[*plain, *office.command("watch", office.folder)])
    assert process.wait(60) == 1
    (office.home / "locks").chmod(0o700)
    assert "Cannot write to" in office.log and "Traceback" not in office.log


@needs_links
def test_a_link_is_noticed_as_it_comes_and_goes(office):
    (outside := office.place / "outside").mkdir()
    office.watch()

    def listed():
        return [row.status for row in office.inbox.scan_folder().documents]

    (office.folder / "linked").symlink_to(outside)
    until(lambda: listed() == ["unreadable"])
    (office.folder / "linked").unlink()
    until(lambda: listed() == [])
