"""One Chromium for a module, and a new tab in Spanish for each test."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("FACTURAS_CHROMIUM") or shutil.which("chromium")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no browser: install chromium, or set FACTURAS_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """A script's error, or anything that the content policy blocks, fails the test."""
    context = browser.new_context(locale="es-ES", viewport={"width": 1366, "height": 768})
    tab, faults = context.new_page(), []
    tab.on("pageerror", faults.append)
    tab.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    yield tab
    context.close()
    assert faults == []
