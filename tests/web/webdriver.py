"""Chromium or Firefox as they are installed. Playwright drives only its own build of Firefox."""

import os
import shutil
from decimal import Decimal

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.web.conftest import CHROMIUM


def chromium(downloads):
    if not (CHROMIUM and (driver := shutil.which("chromedriver"))):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in ("headless", "disable-background-networking", "accept-lang=es-ES"):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root otherwise
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def firefox(downloads):
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    if not (program and (driver := shutil.which("geckodriver"))):
        pytest.skip("needs firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("intl.accept_languages", "es-ES")
    options.set_preference("browser.download.folderList", 2)  # the folder below
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


class Tab:
    """A screen redraws itself as the index moves, so each step is tried until it holds."""

    def __init__(self, driver):
        self.driver = driver
        driver.set_window_size(1366, 900)

    def until(self, step, what):
        try:
            wait = WebDriverWait(self.driver, 90, 0.05, [WebDriverException])
            return wait.until(lambda _: step())
        except WebDriverException:
            pytest.fail(f"No {what} at {self.driver.current_url}:\n{self.one('body').text}")

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [each.text for each in self.driver.find_elements(By.CSS_SELECTOR, selector)]

    def sees(self, words, within="body"):
        self.until(lambda: words in self.one(within).text, f"{words!r} in {within}")

    def figure(self, selector):
        shown = self.until(lambda: self.one(selector).text, selector)
        return Decimal(shown.rstrip(" €").replace(".", "").replace(",", "."))

    def click(self, selector):
        self.until(lambda: self.one(selector).click() is None, selector)

    def press(self, words, within="main", leaves=True):
        """The first link or button with these words. Waits for the screen that it leads to."""

        def step():
            path = f".//*[self::a or self::button][contains(., '{words}')]"
            found = self.one(within).find_elements(By.XPATH, path)
            return any(each.click() is None for each in found if each.is_displayed())

        self.driver.execute_script("window.left = false")
        self.until(step, repr(words))
        if leaves:
            loaded = "return window.left === undefined && document.readyState == 'complete'"
            self.until(lambda: self.driver.execute_script(loaded), f"screen after {words!r}")

    def fill(self, name, value):
        field = self.until(lambda: self.one(f"input[name='{name}']:not([type=hidden])"), name)
        field.clear()
        field.send_keys(value)

    def type(self, keys):
        self.driver.switch_to.active_element.send_keys(keys)
