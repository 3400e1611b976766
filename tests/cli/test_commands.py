import json
import os
import plistlib
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from facturas.cli import main
from facturas.store.home import shipped
from tests.papers import CLIENT, bill, zipped

Q3 = ("--own-tax-id", CLIENT.tax_id, "--quarter", "2026-Q3")


@pytest.fixture
def run(office):
    def invoke(*arguments, status=0):
        result = CliRunner().invoke(
            main, [*map(str, arguments), "--home", str(office.home)], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result.stdout if status == 0 else result.output

    return invoke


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
            "c.docx": b"x",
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
    a, b, c = (office.put(f"{name}/x.docx", b"x").parent for name in "abc")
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


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_service_install_writes_the_config_and_the_unit(office, run, monkeypatch):
    monkeypatch.setenv(
        "PATH", str(office.place)
    )  # no systemctl: this machine's services stay as they are
    unit = office.place / "config" / "systemd" / "user" / "facturas.service"
    assert (
        str(office.folder) in run("service", "install", office.folder, "--print")
        and not unit.exists()
    )
    run("service", "install", office.folder)
    assert f'ExecStart="{sys.executable}"' in unit.read_text()
    assert (
        f'folders = ["{office.folder}"]' in (config := (office.home / "config.toml").read_text())
        and "ocr = false" in config
    )
    run("service", "uninstall")
    assert "not installed" in run("service", "status")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_units(office, run):
    odd = office.put('100% "años" $HOME/x.docx', b"x").parent
    (written := office.place / "facturas.service").write_text(
        run("service", "install", odd, "--print")
    )
    for unit in (written, shipped("systemd") / "facturas.service"):
        command = ["systemd-analyze", "--user", "verify", "--recursive-errors=no", unit]
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            env=os.environ | {"XDG_RUNTIME_DIR": str(office.place)},
        )
        assert (done.returncode, done.stderr) == (0, "")


def test_the_other_systems_get_their_own_files(office, run):
    odd = office.put("R&D años/x.docx", b"x").parent
    assert plistlib.loads(
        run("service", "install", odd, "--print", "--platform", "darwin").encode()
    )["ProgramArguments"][-1] == str(odd)
    task = ElementTree.fromstring(run("service", "install", odd, "--print", "--platform", "win32"))
    assert task.findtext(".//{*}ExecutionTimeLimit") == "PT0S" and task.findtext(
        ".//{*}Arguments"
    ).endswith(f'"{odd}"')


def test_mcp_config_is_absolute_and_starts_a_server(office, run, monkeypatch):
    from tests.mcp.client import Stdio

    monkeypatch.chdir(office.place)
    server = json.loads(run("mcp-config", "clientes"))["mcpServers"]["facturas"]
    monkeypatch.chdir(office.home)
    assert Stdio(office, command=[server["command"], *server["args"]]).call("scan_folder")[
        "folder"
    ] == str(office.folder)
    assert run("mcp-config", office.folder, "--client", "claude-code").startswith(
        "claude mcp add facturas -- "
    )
