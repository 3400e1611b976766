import os
import shutil
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import facturas
from facturas.indexer import disk
from facturas.indexer.rules import Rules
from facturas.indexer.work import refused
from facturas.store import contents
from tests.office import every_row
from tests.papers import bill, plain_invoice, text
from tests.systems import linux_only, needs_links, not_on_windows


def names(office):
    rows = every_row(office.inbox)[0]
    return [Path(row["path"]).relative_to(office.folder).as_posix() for row in rows]


def heavy_pdf(content):
    stream = zlib.compress(content, 1)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R/Resources<</XObject<</A 5 0 R>>>>>>",
        b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(stream), stream),
        b"<</Subtype/Form/BBox[0 0 9 9]/Filter/FlateDecode/Length %d>>stream\n%b\nendstream"
        % (len(idle := zlib.compress(b"q Q " * 500_000)), idle),
    ]
    return (
        b"%PDF-1.4\n"
        + b"".join(b"%d 0 obj%b endobj\n" % pair for pair in enumerate(objects, 1))
        + b"trailer<</Root 1 0 R>>"
    )


def test_each_content_is_read_once_whatever_happens_to_its_files(office):
    def sync():
        done = office.inbox.sync()
        return done.files, done.read, done.removed

    first = office.put("a.pdf", bill())
    assert (sync(), sync()) == ((1, 1, 0), (1, 0, 0))
    shutil.copy(first, office.folder / "copy.pdf")
    first.rename(office.folder / "moved.pdf")
    assert sync() == (2, 0, 1)
    office.put("moved.pdf", bill(cents=20000))
    assert sync() == (2, 1, 0)
    office.assert_as_if_rebuilt()
    for path in office.folder.iterdir():
        path.unlink()
    assert (sync(), office.vat().index.complete) == ((0, 0, 2), True)


@not_on_windows("shows no time of change")
def test_a_replacement_with_the_same_size_and_mtime_is_noticed(office):
    office.add({"a.txt": plain_invoice(1)}).sync()
    assert len(plain_invoice(1)) == len(plain_invoice(2))
    assert (
        office.add({"a.txt": plain_invoice(2)}).scan_folder().documents[0].invoice_number == "T-2"
    )


def test_verify_finds_what_no_stamp_shows(office, monkeypatch):
    monkeypatch.setattr(disk, "stamp_of", lambda status: "as on a disk with no change time")
    inbox = office.add({"a.txt": plain_invoice(1), "gone.txt": plain_invoice(3)})
    inbox.sync()
    office.add({"a.txt": plain_invoice(2), "new.txt": plain_invoice(4)})
    (office.folder / "gone.txt").unlink()
    assert [d.code for d in inbox.index_status(verify=True).differences] == [
        "other_bytes",
        "not_on_disk",
        "not_indexed",
    ]
    inbox.sync()
    assert inbox.index_status(verify=True).differences == []


def test_litter_is_skipped_and_other_files_are_counted(office):
    litter = ("@eaDir/a.pdf", "#recycle/a.pdf", "._a.pdf", "~$a.pdf", "a.pdf.crdownload")
    inbox = office.add(
        dict.fromkeys(("A.PDF", *litter), bill()) | {"notes.doc": b"x", "list.xlsx": b"x"}
    )
    assert (names(office), inbox.scan_folder().counts.unsupported) == (["A.PDF"], 2)
    assert [Path(d.path).name for d in inbox.scan_folder(status="unsupported").documents] == [
        "list.xlsx",
        "notes.doc",
    ]


@needs_links
def test_a_link_to_elsewhere_is_said_in_the_answers_and_never_followed(office):
    (outside := office.place / "outside").mkdir()
    (outside / "secret.pdf").write_bytes(bill("S-1").pdf())
    office.add({"sub/a.pdf": bill()})
    targets = {
        "link.pdf": outside / "secret.pdf",
        "linked": outside,
        "unmounted": office.place / "absent",
        "shortcut": office.folder / "sub",
        "sub/back": office.folder,
    }
    for name, target in targets.items():
        (office.folder / name).symlink_to(target)
    assert names(office) == ["link.pdf", "linked", "sub/a.pdf", "unmounted"]
    summary = office.vat()
    assert (summary.net_vat, summary.index.complete) == (-21, True)
    assert [Path(e.path).name for e in summary.excluded if "link" in e.reason] == [
        "link.pdf",
        "linked",
        "unmounted",
    ]
    for name in ("link.pdf", "linked", "unmounted"):
        (office.folder / name).unlink()
    office.add({"linked/b.pdf": bill("F-2")})
    assert names(office) == ["linked/b.pdf", "sub/a.pdf"]
    shutil.rmtree(office.folder / "linked")
    (office.folder / "linked").symlink_to(outside)
    assert names(office) == ["linked", "sub/a.pdf"]


@linux_only("names of any bytes")
def test_a_name_that_is_not_utf8_breaks_nothing(office):
    inbox = office.add({os.fsdecode(b"Mu\xf1oz/a\xf1o.pdf"): bill()})
    (row,) = inbox.scan_folder().documents
    assert (
        row.path.endswith(r"Mu\xf1oz/a\xf1o.pdf") and inbox.extract_invoice(row.path).status == "ok"
    )
    assert (
        inbox.export_csv("all.csv").rows,
        office.json("vat", "--own-tax-id", "B87654323", "--quarter", "2026-Q3")["net_vat"],
    ) == (1, -21)


def test_a_cloud_placeholder_is_not_opened_and_keeps_what_was_read(office, monkeypatch):
    office.add({"old.pdf": bill()}).sync()
    monkeypatch.setattr(disk, "is_placeholder", lambda status: True)
    monkeypatch.setattr(disk, "open_to_read", None)
    office.put("new.pdf", bill("F-2"))
    (office.folder / "old.pdf").chmod(0o640)
    new, old = office.inbox.scan_folder().documents
    assert ("not available" in new.failed_checks[0], old.status) == (True, "ok")


@pytest.mark.parametrize(
    ("content", "settings", "limit"),
    [
        (
            lambda: heavy_pdf(b"/A Do " * 100_000),
            {"parse_seconds": 3, "parse_memory_mb": 8000},
            "time limit of 3 s",
        ),
        (lambda: heavy_pdf(b" " * 300_000_000), {"parse_memory_mb": 200}, "memory limit of 200 MB"),
        (lambda: b"%PDF-" + bytes(2**20), {"max_file_mb": 1}, "limit of 1 MB"),
    ],
    ids=["hangs", "exhausts", "oversized"],
)
def test_a_file_past_a_limit_is_recorded_and_not_retried(office, content, settings, limit):
    office.configure(**settings)
    office.put("a.pdf", content())
    office.put("b.pdf", bill())
    bad, good = office.inbox.scan_folder().documents
    assert (bad.status, limit in bad.failed_checks[0], good.status) == ("unreadable", True, "ok")
    assert office.inbox.sync().read == 0


def test_a_file_that_was_too_slow_is_read_once_the_limit_is_raised(office):
    slow = text("Base 100,00 / IVA 21% 21,00 / Total 121,00" + " / Condiciones de venta" * 3000)
    office.put("a.txt", slow)
    office.put("copy/a.txt", slow)
    office.configure(parse_seconds=0.002)
    assert {row.status for row in office.inbox.scan_folder().documents} == {"unreadable"}
    office.configure(parse_seconds=0.001)
    assert office.inbox.sync().read == 0
    office.configure()
    assert office.inbox.extract_invoice("a.txt").status == "ok"
    assert [row.status for row in office.inbox.scan_folder().documents] == ["ok", "ok"]


def test_a_sweep_tries_again_what_release_one_found_too_slow(office):
    inbox = office.add({"a.pdf": bill()})
    inbox.sync()
    with inbox.workspace.store.writing() as writer:
        stored = contents.of_file(writer.db, os.fsencode(office.folder / "a.pdf"))
        writer.replace_content(refused(stored.id, Rules("", stored.rules), ("too_slow", "30")))
    assert (inbox.sync().read, office.vat().net_vat) == (1, -21)


def test_a_missing_folder_keeps_its_rows_until_it_is_forgotten(office):
    inbox = office.add({"a.pdf": bill()})
    inbox.sync()
    office.folder.rename(office.place / "away")
    for _ in ("renamed away", "then recreated empty"):
        summary = office.vat()
        assert (summary.net_vat, summary.index.complete, summary.index.offline) == (
            -21,
            False,
            [str(office.folder)],
        )
        assert inbox.extract_invoice("a.pdf").status == "ok"
        office.folder.mkdir(exist_ok=True)
    assert inbox.forget(office.folder).removed == 1
    assert (office.vat().net_vat, office.vat().index.complete) == (0, True)


def test_the_text_of_a_deleted_file_is_purged(office, monkeypatch):
    inbox = office.add({"a.txt": text("Palabrarrara"), "b.txt": plain_invoice(1)})
    assert len(inbox.search_documents("palabrarrara").documents) == 1
    (office.folder / "a.txt").unlink()
    assert inbox.search_documents("palabrarrara").documents == []
    monkeypatch.setattr(contents, "ORPHAN_SECONDS", 0)
    inbox.sync()
    with closing(sqlite3.connect(office.home / "index.db")) as db:
        assert db.execute("SELECT count(*) FROM contents").fetchone() == (1,)
    assert not any(b"labrarrara" in path.read_bytes() for path in office.home.glob("index.db*"))


def test_a_script_without_a_main_guard_can_use_the_api(office):
    path = office.put("a.pdf", bill())
    (script := office.place / "script.py").write_text(
        f"import facturas\nprint(facturas.read({str(path)!r})[0].invoice.total)"
    )
    assert (
        subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "121.0\n"
    )


def test_a_share_is_not_taken_for_a_local_disk(monkeypatch, tmp_path):
    disks = psutil.disk_partitions(all=True)
    share = disks[0]._replace(mountpoint=str(tmp_path / "nas"), fstype="cifs")
    monkeypatch.setattr(
        psutil,
        "disk_partitions",
        lambda all: [share._replace(mountpoint=tmp_path.anchor, fstype="ext4"), share],
    )
    assert [disk.is_local(os.fsencode(tmp_path / name)) for name in ("nas/clientes", "nas2")] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    "config", ["sweep_secs = 1", "workers = -1", 'folders = "x"', 'folders = ["Z:\\Clientes"]']
)
def test_a_bad_setting_says_what_is_wrong(office, config):
    (office.home / "config.toml").write_text(config)
    with pytest.raises(facturas.FacturasError, match=r"config\.toml.*(Use|must be|single quotes)"):
        facturas.Inbox([office.folder], office.home)


def test_a_file_that_was_too_large_is_read_once_the_limit_allows(office):
    office.configure(max_file_mb=0.001)
    assert office.add({"a.pdf": bill()}).scan_folder().documents[0].status == "unreadable"
    office.configure(max_file_mb=1)
    assert office.vat().net_vat == -21


def test_a_file_written_into_a_bare_mount_point_removes_no_rows(office):
    office.add({"a.pdf": bill()}).sync()
    with closing(sqlite3.connect(office.home / "index.db")) as db, db:
        db.execute("UPDATE folders SET identity = '0:1'")  # it was on another device
    (office.folder / "a.pdf").rename(office.place / "a.pdf")
    office.put("scan.pdf", bill("F-2", 500))
    summary = office.vat()
    assert (summary.net_vat, summary.index.offline) == (-21, [str(office.folder)])
    (office.place / "a.pdf").rename(office.folder / "a.pdf")
    assert office.vat().net_vat == -22.05
