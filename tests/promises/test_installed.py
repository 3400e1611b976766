"""The program as installed, run away from the checkout. FACTURAS_PROGRAM names which."""

import json
import subprocess
import urllib.request
from pathlib import Path

import pytest

from tests.mcp.client import Stdio
from tests.office import PROGRAM, until
from tests.papers import bill


@pytest.fixture(autouse=True)
def elsewhere(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def test_demo():
    printed = subprocess.check_output([PROGRAM, "demo", "--json"])
    assert json.loads(printed)["net_vat"] == 243


def test_serve_demo(office):
    server, period = Stdio(office, "--demo"), {"own_tax_id": "B87654323", "quarter": "2026-Q3"}
    summary = until(lambda: (s := server.call("vat_summary", **period))["index"]["complete"] and s)
    assert summary["net_vat"] == 243


def test_watch_and_its_unit(office):
    office.put("a.pdf", bill())
    office.watch()
    assert office.status().counts.by_status == {"ok": 1}
    unit = office.run("service", "install", office.folder, "--print", "--platform", "linux")
    assert "Type=notify" in unit.stdout


def test_review(office):
    address = office.start("review", "--demo").stdout.readline().strip()
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    assert "Almendro" in browser.open(address).read().decode()
    assert browser.open(address.partition("/?")[0] + "/static/page.css").status == 200


def test_the_name_that_mcp_settings_use():
    printed = subprocess.check_output([Path(PROGRAM).with_stem("facturas-inbox-mcp"), "--help"])
    assert b"--allow-decisions" in printed
