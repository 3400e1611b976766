"""What import-linter cannot see."""

import subprocess
import sys
from pathlib import Path

import facturas

PACKAGE = Path(facturas.__file__).parent


def test_the_faces_do_not_reach_behind_the_api():
    files = [path for face in ("cli", "mcp", "web") for path in (PACKAGE / face).rglob("*.py")]
    assert files
    assert [path.name for path in files if ".workspace" in path.read_text(encoding="utf-8")] == []


def test_only_workers_load_the_parsers():
    code = "import sys, facturas.cli, facturas.indexer.watcher, facturas.inbox.review; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "facturas.indexer.jobs" in loaded
    assert loaded & {"facturas.indexer.parse", "facturas.reader", "pypdfium2", "PIL"} == set()


def test_a_command_starts_without_what_only_some_need():
    code = "import sys, facturas.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert loaded & {"pebble", "psutil", "tomlkit", "mcp", "starlette", "openpyxl"} == set()
