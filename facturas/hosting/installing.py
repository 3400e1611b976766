"""Settings for the system's service manager and for MCP clients, with absolute paths."""

import os
import plistlib
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

import tomlkit

from facturas.domain.errors import FacturasError
from facturas.inbox.access.paths import StrPath
from facturas.inbox.api import Inbox
from facturas.indexer.settings import read_text
from facturas.store import replacing
from facturas.store.home import Home, shipped

_UNIT = "facturas.service"
_NO_NETWORK = "RestrictAddressFamilies=AF_UNIX"
# Left to its defaults, Task Scheduler stops a task after 72 hours, and on battery.
# It restarts only a launch that failed. The repetition brings back a service that has died.
_TASK = """<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <LogonTrigger><Repetition><Interval>PT5M</Interval></Repetition><UserId>{user}</UserId></LogonTrigger>
  </Triggers>
  <Settings>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <RestartOnFailure><Interval>PT1M</Interval><Count>255</Count></RestartOnFailure>
  </Settings>
  <Actions><Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec></Actions>
</Task>
"""


@dataclass(frozen=True, slots=True)
class Definition:
    """A service as one system wants it described, where that goes, and the command that loads it."""

    text: str
    path: str
    command: str


def command_line(*arguments: str) -> list[str]:
    """Through this interpreter, since a desktop program's PATH is not the terminal's."""
    return [sys.executable, "-m", "facturas", *arguments]


def windowless(program: str) -> str:
    return program.replace("python.exe", "pythonw.exe")


def unit_path() -> Path:
    return (
        Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        / "systemd"
        / "user"
        / _UNIT
    )


def _for_systemd(word: str) -> str:
    escaped = "".join(f"\\x{ord(c):02x}" if c in '"\\' or c < " " else c for c in word)
    return '"' + escaped.replace("%", "%%").replace("$", "$$") + '"'


def _launchd_agent(words: list[str]) -> Definition:
    agent = {
        "Label": "facturas",
        "ProgramArguments": words,
        "RunAtLoad": True,
        "KeepAlive": True,
        "ProcessType": "Background",
    }
    path = "~/Library/LaunchAgents/facturas.plist"
    return Definition(
        plistlib.dumps(agent).decode(), path, f"launchctl bootstrap gui/$(id -u) {path}"
    )


def _scheduled_task(words: list[str]) -> Definition:
    user = "\\".join(filter(None, (os.environ.get("USERDOMAIN"), os.environ.get("USERNAME"))))
    text = _TASK.format(
        user=escape(user),
        program=escape(windowless(words[0])),
        arguments=escape(subprocess.list2cmdline(words[1:])),
    )
    return Definition(
        text.encode("ascii", "xmlcharrefreplace").decode(),
        "facturas.xml",
        "schtasks /Create /TN facturas /XML facturas.xml",
    )


def _systemd_unit(words: list[str]) -> Definition:
    start = "ExecStart=" + " ".join(map(_for_systemd, words))
    lines = (shipped("systemd") / _UNIT).read_text(encoding="utf-8").splitlines()
    text = "".join((start if line.startswith("ExecStart=") else line) + "\n" for line in lines)
    if "--web" in words:
        text = text.replace(_NO_NETWORK, f"{_NO_NETWORK} AF_INET")
    return Definition(
        text,
        str(unit_path()),
        f"systemctl --user daemon-reload && systemctl --user enable --now {_UNIT}",
    )


_BY_PLATFORM = {"linux": _systemd_unit, "darwin": _launchd_agent, "win32": _scheduled_task}


def definition(
    inbox: Inbox, platform: str, with_folders: bool, web: bool = False, port: int = 0
) -> Definition:
    """With the page it needs no folder, since one can be chosen there."""
    workspace = inbox.workspace
    if not web:
        workspace.need_folders()
    folders = [os.fsdecode(folder) for folder in workspace.folders] if with_folders else []
    page = ["--web"] * web + ["--port", str(port)] * bool(port)
    words = command_line("watch", *page, "--home", str(workspace.home.path), *folders)
    return _BY_PLATFORM[platform](words)


def serve_command(inbox: Inbox, allow_decisions: bool) -> list[str]:
    """What an MCP client has to run."""
    workspace = inbox.workspace
    workspace.need_folders()
    flags = ["--home", str(workspace.home.path), *["--allow-decisions"] * allow_decisions]
    return command_line("serve", *flags, *map(os.fsdecode, workspace.folders))


def save_folders(place: StrPath | None, folders: list[str]) -> Path:
    """Into config.toml, keeping its other settings and comments."""
    (home := Home(place)).create()
    config = tomlkit.parse(read_text(home.config))
    config["folders"] = folders
    with home.writing_files():
        (draft := home.config.with_suffix(".new")).write_text(tomlkit.dumps(config), "utf-8")
        replacing.replace(draft, home.config)
    return home.config


def _systemctl(*arguments: str) -> tuple[bool, str]:
    try:
        done = subprocess.run(
            ["systemctl", "--user", *arguments],
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, str(error)
    return done.returncode == 0, (done.stdout or done.stderr).strip()


def install_unit(unit: Definition) -> str | None:
    """Writes the unit and starts it. Returns why it could not be started, if it could not."""
    unit_path().parent.mkdir(parents=True, exist_ok=True)
    unit_path().write_text(unit.text, encoding="utf-8", errors="surrogateescape")
    for step in (["daemon-reload"], ["enable", _UNIT], ["restart", _UNIT]):
        worked, said = _systemctl(*step)
        if not worked:
            return said
    return None


def unit_state() -> str:
    return _systemctl("is-active", _UNIT)[1] if unit_path().exists() else "not installed"


def uninstall_unit() -> Path:
    if not unit_path().exists():
        raise FacturasError(
            "The service is not installed: there is no {unit_path}.", unit_path=unit_path()
        )
    _systemctl("disable", "--now", _UNIT)
    unit_path().unlink()
    _systemctl("daemon-reload")
    return unit_path()


def quoted(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
