"""The manual names all that the program offers, and its examples print what it says."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
from dataclasses import fields
from pathlib import Path

import click
import pytest

import facturas
from facturas.inbox.wording import catalogue
from facturas.indexer.settings import Settings
from tests.office import PROGRAM
from tests.promises.interface import commands, tools

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
SHARED_OPTIONS = {"--home", "--json", "--limit", "--cursor"}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def row(text, start):
    (found,) = re.findall(rf"^\| `{start}(?: [\[A-Z].*)?` .*", text, re.MULTILINE)
    return found


def test_each_command_has_a_row_with_exactly_its_options():
    for name, command in commands():
        if not isinstance(command, click.Group):
            offered = {
                o for p in command.params for o in p.opts + p.secondary_opts if o[:2] == "--"
            }
            named = set(re.findall(r"--[a-z0-9-]+", row(page("commands"), name)))
            assert named - SHARED_OPTIONS == offered - SHARED_OPTIONS, name
    assert all(f"`{option}" in page("commands") for option in SHARED_OPTIONS)


def test_each_tool_has_a_row_with_exactly_its_arguments():
    for tool in tools():
        cell = row(page("mcp"), tool.name).split("|")[2]
        assert set(re.findall(r"`(\w+)`", cell)) == set(tool.input_schema["properties"])
        required = set(tool.input_schema.get("required", ()))
        assert set(re.findall(r"\*\*`(\w+)`", cell)) == required, tool.name


def test_each_method_setting_and_reason_for_exclusion_is_named():
    methods = [name for name in dir(facturas.Inbox) if not name.startswith("_")]
    assert [name for name in methods if not re.search(rf"[`.]{name}\b", page("mcp"))] == []
    assert [f.name for f in fields(Settings) if f"`{f.name}`" not in page("service")] == []
    taxes = page("tax") + page("income-tax")
    assert [code for code in catalogue()["excluded"] if f"`{code}`" not in taxes] == []


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
            file = (path.parent / target).resolve() if target else path
            assert file.exists(), f"{path.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", PAGES[file], re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w ]", "", h.lower()).replace(" ", "-") for h in headings
                ]


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"^python3 .*pytest.*", PAGES[ROOT / "README.md"], re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()


@pytest.fixture
def clone(office, monkeypatch):
    shutil.copytree(ROOT / "examples" / "inbox", office.place / "examples" / "inbox")
    monkeypatch.chdir(office.place)
    monkeypatch.setenv("FACTURAS_HOME", str(office.home))
    monkeypatch.setenv("COLUMNS", "200")


def test_the_commands_print_what_the_manual_shows(clone):
    blocks = re.findall(r"```console\n(.*?)```", "".join(PAGES.values()), re.DOTALL)
    examples = re.findall(r"^\$ facturas (.*)\n((?:[^$].*\n)*)", "".join(blocks), re.MULTILINE)
    assert len(examples) > 3
    for arguments, shown in examples:
        printed = subprocess.check_output([PROGRAM, *shlex.split(arguments)], encoding="utf-8")
        printed = printed.replace(os.sep, "/")
        loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed, loosely), printed


def test_the_python_example(clone):
    outcome = doctest.testfile(str(ROOT / "docs" / "mcp.md"), False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed
