import os
import shutil

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page on a phone. The test fails if the page logs an error or asks for anything but itself."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 844}), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))

    def open_page(path):
        page.on("request", lambda sent: sent.url.startswith(("data:", path.as_uri())) or faults.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert faults == []
