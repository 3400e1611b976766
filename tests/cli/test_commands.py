import json
import os
import subprocess

import pytest

from tests.papers import CLIENT, bill, zipped

Q3 = ("--own-tax-id", CLIENT.tax_id, "--quarter", "2026-Q3")


def test_the_demo_quarter(office):
    summary = office.json("demo")
    assert (
        summary["repercutido"]["vat_amount"],
        summary["soportado"]["vat_amount"],
        summary["net_vat"],
    ) == (504, 261, 243)
    assert (
        {"needs_review", "no_buyer"}
        <= summary["excluded_counts"].keys()
        <= {"needs_review", "no_buyer", "unreadable"}
    )
    assert os.listdir(office.home) == ["config.toml"]


def test_a_quarter_from_the_inbox_to_the_close(office, run):
    office.add(
        {
            "a.pdf": bill(total=12500),
            "[bold]\x1b[2J.pdf".replace("\x1b", "\x1b" * (os.name != "nt")): b"",
            "c.doc": b"x",
        }
    )
    assert "2 files" in run("index", office.folder)
    assert "[bold]" in (scan := run("scan")) and "\x1b" not in scan
    assert "Demo" in run(
        "clients",
        "add",
        CLIENT.tax_id,
        "--name",
        "Demo",
        "--folder",
        office.folder,
        "--activity",
        "A036533",
    )
    assert "121.00" in run("queue", *Q3)
    assert "now ok" in run(
        "decide", office.folder / "a.pdf", "--set", "total=121,00", "--why", "errata"
    )
    assert "recorded" in run(
        "decide", office.folder / "a.pdf", "--deductible", "50", "--for-supplier"
    )
    assert "undone" in run("undo", 2)
    assert "errata" in run("decisions")
    assert "-21.00" in run("clients", "--quarter", "3T2026")
    assert "F-1" in run("search", "suministros", office.folder)
    assert "(closed)" in run("close", *Q3)
    assert json.loads(run("modelo", "303", *Q3, "--json"))["boxes"]["46"] == -21
    for form in ("303", "111", "115", "349"):
        assert f"modelo {form}" in run("modelo", form, *Q3)
    assert "(closed)" not in run("reopen", *Q3)
    assert "1 row " in run("ledger", *Q3, "--output", office.place / "l.xlsx")
    assert "2 rows" in run("export", "--output", office.place / "e.csv")
    assert "0 would change" in run("reindex", "--dry-run")
    assert "Every file matches" in run("status", "--verify")
    assert "backups" in run("backup")
    assert "Demo" in run("clients", "remove", CLIENT.tax_id)
    assert json.loads(run("forget", office.folder, "--json"))["removed"] == 3
    assert "no folder" in run("status")


def test_extract_prints_a_line_for_each_document_with_the_path_as_given(office):
    office.put("a.zip", zipped({"a.pdf": bill().pdf(), "b.pdf": b""}))
    lines = [
        json.loads(line)
        for line in office.run("extract", "--json", "a.zip", cwd=office.folder).stdout.splitlines()
    ]
    assert [(x["path"], x["part"], x["status"]) for x in lines] == [
        ("a.zip", "a.pdf", "ok"),
        ("a.zip", "b.pdf", "unreadable"),
    ]
    assert "named_total +5" in office.run("extract", "--explain", office.folder / "a.zip").stdout
    assert not (office.home / "index.db").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "hint"),
    [
        (("vat", ".", "--own-tax-id", "B87654321", "--quarter", "2026-Q3"), 2, "should be 3"),
        (("vat", *Q3, "--qarter", "x"), 2, "--quarter"),
        (("vat", *Q3), 2, "FACTURAS_INBOX_DIRS"),
        (("serve",), 2, "FACTURAS_INBOX_DIRS"),
        (("index", "no such folder"), 1, "not a folder"),
        (("decide", "a.pdf", "--set", "total"), 2, "FIELD=VALUE"),
        (("undo", 9), 1, "facturas decisions"),
    ],
    ids=str,
)
def test_exit_statuses_and_hints(run, arguments, status, hint):
    assert hint in run(*arguments, status=status)


def test_folders_come_from_arguments_then_the_environment_then_the_config(office, run, monkeypatch):
    a, b, c = (office.put(f"{name}/x.doc", b"x").parent for name in "abc")
    office.configure(folders=[str(a)])
    assert json.loads(run("scan", "--json"))["folder"] == str(a)
    monkeypatch.setenv("FACTURAS_INBOX_DIRS", f"{b}{os.pathsep}{c}")
    assert json.loads(run("scan", "--json"))["counts"]["unsupported"] == 2
    assert json.loads(run("scan", c, "--json"))["folder"] == str(c)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(office):
    office.put("a.pdf", bill())
    screen, terminal = os.openpty()
    subprocess.run(
        office.command("index", office.folder),
        stderr=terminal,
        stdout=subprocess.PIPE,
        env=os.environ | {"TERM": "xterm"},
        check=True,
    )
    os.close(terminal)
    assert b"Reading" in os.read(screen, 100_000)
    os.close(screen)
