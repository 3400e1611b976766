"""An entry among the user's programs that opens the page."""

import os
import shlex
from pathlib import Path

from facturas.domain.errors import FacturasError, cause_of
from facturas.hosting.installing import command_line, windowless
from facturas.inbox.access.paths import StrPath
from facturas.store.home import Home


def _desktop_entry(words: list[str]) -> tuple[Path, str]:
    def quoted(word: str) -> str:
        # Once for the command line, and once more for the file's own escapes.
        inner = "".join("\\" + c if c in '"`$\\' else c for c in word)
        return '"' + inner.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n") + '"'

    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=facturas",
        "Icon=x-office-spreadsheet",
        "Categories=Office;",
        "Exec=" + " ".join(map(quoted, words)),
    ]
    return data / "applications" / "facturas.desktop", "\n".join(lines) + "\n"


def _command_file(words: list[str]) -> tuple[Path, str]:
    path = Path.home() / "Applications" / "facturas.command"
    return path, f"#!/bin/sh\nexec {shlex.join(words)}\n"


def _batch_file(words: list[str]) -> tuple[Path, str]:
    data = Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming")
    line = " ".join(f'"{word.replace("%", "%%")}"' for word in [windowless(words[0]), *words[1:]])
    path = data / "Microsoft" / "Windows" / "Start Menu" / "Programs" / "facturas.cmd"
    return path, f'@chcp 65001 >nul\r\n@start "" {line}\r\n'


_BY_PLATFORM = {"linux": _desktop_entry, "darwin": _command_file, "win32": _batch_file}


def write_shortcut(home: StrPath | None, platform: str) -> Path:
    path, text = _BY_PLATFORM[platform](command_line("open", "--home", str(Home(home).path)))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))
        path.chmod(0o700)
    except OSError as error:
        raise FacturasError(
            "Cannot write the shortcut {path}: {cause}.", path=path, cause=cause_of(error)
        ) from error
    return path
