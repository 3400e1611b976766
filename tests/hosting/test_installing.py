"""The files and settings that `service install` and `mcp-config` write."""

import json
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from facturas.hosting.shortcut import write_shortcut
from facturas.store.home import shipped
from tests.systems import linux_only


@linux_only("its unit and its menu")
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
    odd = office.put('100% "años" $HOME/x.doc', b"x").parent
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
    odd = office.put("R&D años/x.doc", b"x").parent
    assert plistlib.loads(
        run("service", "install", odd, "--print", "--platform", "darwin").encode()
    )["ProgramArguments"][-1] == str(odd)
    task = ElementTree.fromstring(run("service", "install", odd, "--print", "--platform", "win32"))
    assert task.findtext(".//{*}ExecutionTimeLimit") == "PT0S" and task.findtext(
        ".//{*}Arguments"
    ).endswith(f'"{odd}"')
    assert int(task.findtext(".//{*}RestartOnFailure/{*}Count")) <= 255
    assert task.findtext(".//{*}LogonTrigger/{*}Repetition/{*}Interval") == "PT5M"
    assert task.findtext(".//{*}MultipleInstancesPolicy") == "IgnoreNew"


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


def test_the_service_may_serve_the_page_on_every_system_with_no_folder(office, run):
    def printed(platform, *flags):
        return run("service", "install", "--print", "--platform", platform, *flags)

    assert "\nRestrictAddressFamilies=AF_UNIX\n" in printed("linux", office.folder)
    unit = printed("linux", "--web", "--port", 8123)
    assert "\nRestrictAddressFamilies=AF_UNIX AF_INET\n" in unit
    assert '"watch" "--web" "--port" "8123"' in unit
    assert "--web" in plistlib.loads(printed("darwin", "--web").encode())["ProgramArguments"]
    task = ElementTree.fromstring(printed("win32", "--web"))
    assert "watch --web" in task.findtext(".//{*}Arguments")


@linux_only("its unit and its menu")
def test_a_shortcut_opens_the_page(office, run, monkeypatch):
    for name in ("PATH", "HOME", "APPDATA"):  # with no systemctl on the PATH
        monkeypatch.setenv(name, str(office.place))
    run("service", "install", "--web")
    entry = (office.place / "data/applications/facturas.desktop").read_text()
    assert f'Exec="{sys.executable}" "-m" "facturas" "open" "--home" "{office.home}"\n' in entry
    odd = office.place / "100% $años"
    assert '100%% \\\\$años"' in write_shortcut(odd, "linux").read_text()
    assert '100%% $años"' in write_shortcut(odd, "win32").read_text()
    assert shlex.split(write_shortcut(odd, "darwin").read_text())[-1] == str(odd)
