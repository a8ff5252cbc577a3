"""A page in the system's Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    """A Playwright browser. Skips the test if there is no Chromium."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed: there is no chromium on the PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as it:
        yield it


@contextmanager
def new_page(browser, width=1280, height=860):
    """A page with storage of its own. An uncaught error in its scripts fails the test."""
    errors = []
    with browser.new_context(viewport={"width": width, "height": height}) as context:
        context.set_default_timeout(15_000)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors, errors


@contextmanager
def browser_page(**size):
    with chromium() as browser, new_page(browser, **size) as page:
        yield page
