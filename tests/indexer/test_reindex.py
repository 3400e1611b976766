import json
import shutil
import sys
from importlib.util import find_spec

import pytest

from tests.papers import CLIENT, bill, picture_of, saved, text

UNKNOWN_LABEL = text("Base 100,00 / IVA 21% 21,00 / Total 121,00").replace(
    "Número".encode(), b"Correlativo"
)
RULES = '\ufeff[wordings]\nnumber = ["Correlativo"]'


def test_figures_move_only_with_reindex_which_reports_them_and_needs_no_file(office):
    inbox = office.add({"a.txt": UNKNOWN_LABEL, "b.pdf": bill("F-2")})
    inbox.sync()
    (office.home / "rules.toml").write_text(RULES, encoding="utf-8")
    before = office.vat("2026-Q4")
    assert (before.net_vat, before.index.stale) == (0, 2)
    office.folder.rename(office.place / "away")
    stored = (office.home / "index.db").read_bytes()
    trial = inbox.reindex(dry_run=True)
    assert (office.home / "index.db").read_bytes() == stored
    report = inbox.reindex()
    assert (report.changed, report.quarters, report.documents) == (trial.changed, trial.quarters, 2)
    assert [(c.before, c.after) for c in report.changed if c.field == "status"] == [
        ("needs_review", "ok")
    ]
    assert [
        (q.quarter, q.before, q.after) for q in report.quarters if q.own_tax_id == CLIENT.tax_id
    ] == [("2026-Q4", 0, -21)]
    after = office.vat("2026-Q4")
    assert (after.net_vat, after.index.stale) == (-21, 0)


def test_full_tries_again_what_broke_a_limit(office):
    office.put("a.txt", UNKNOWN_LABEL * 300)
    office.configure(parse_seconds=0.001)
    assert office.inbox.scan_folder().documents[0].status == "unreadable"
    office.configure()
    assert office.inbox.reindex().changed == []
    assert "status" in [change.field for change in office.inbox.reindex(full=True).changed]


# Workers and all: Python reports every socket that any of them connects.
NO_NETWORK = """
import sys
def refuse(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect", "socket.sendto"):
        open({log!r}, "a").write(event)
sys.addaudithook(refuse)
open({log!r} + ".loaded", "a").write("x")
"""


@pytest.mark.skipif(not find_spec("rapidocr"), reason="the ocr extra is not installed")
def test_ocr_is_picked_up_once_installed_is_stored_and_uses_no_network(office, monkeypatch):
    office.put("a.jpg", saved(picture_of(bill().pdf(), 150).crop((0, 0, 1240, 800)), "JPEG"))
    (row,) = office.inbox.scan_folder().documents
    assert (row.status, "[ocr]" in row.failed_checks[0]) == ("unreadable", True)
    office.configure(ocr=True)
    assert office.status().index.pending == 1
    log = office.place / "network"
    (office.place / "sitecustomize.py").write_text(NO_NETWORK.format(log=str(log)))
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", str(office.place))
        command = office.command("scan", office.folder, "--json")
        if sys.platform == "linux" and (strace := shutil.which("strace")):  # sees C libraries too
            command = [
                strace,
                "-f",
                "--seccomp-bpf",
                "-e",
                "trace=connect,sendto,sendmsg",
                "-o",
                str(office.place / "trace"),
                *command,
            ]
        (row,) = json.loads(office.start(command=command).communicate()[0])["documents"]
    traced = "".join(path.read_text() for path in office.place.glob("trace"))
    assert (row["status"], row["source"], "AF_INET" in traced) == ("ok", "ocr", False)
    assert len(log.with_suffix(".loaded").read_text()) > 1
    assert not log.exists()
    office.configure(ocr=False)
    assert office.inbox.reindex().changed == office.inbox.reindex(full=True).changed == []
