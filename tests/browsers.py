"""Fixtures for Chromium and Firefox, neither of which can reach another host."""

import shutil
from contextlib import ExitStack, contextmanager

import pytest

from support import needs

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="session")
def driver():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver


def on_path(*names):
    program = next(filter(None, map(shutil.which, names)), None)
    needs(program, f"{names[0]} on PATH")
    return program


@pytest.fixture(scope="session")
def chromium(driver):
    program = on_path("chromium", "chromium-browser", "google-chrome")
    # No name resolves, so not even a worker or the browser itself can reach another host.
    closed = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with driver.chromium.launch(executable_path=program, args=[*FLAGS, closed]) as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox(driver):
    """An ordinary Firefox, which Playwright drives by WebDriver BiDi."""
    settings = {
        "network.dns.disabled": True,
        "browser.download.alwaysOpenPanel": False,  # it would keep the focus from the page
    }
    options = {"channel": "moz-firefox", "firefox_user_prefs": settings}
    program = on_path("firefox-esr", "firefox")
    with driver.firefox.launch(executable_path=program, **options) as browser:
        yield browser


@contextmanager
def profile(browser, **options):
    """A fresh profile. A request to another server is a failure."""
    strays = []

    def note(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            strays.append(request.url)

    with browser.new_context(**{"viewport": {"width": 1200, "height": 900}, **options}) as context:
        context.set_default_timeout(240_000)
        context.on("request", note)
        yield context
    assert strays == []


@pytest.fixture
def open_page(chromium):
    """Opens each page in a fresh profile."""
    with ExitStack() as profiles:

        def open_page(url, **options):
            page = profiles.enter_context(profile(chromium, **options)).new_page()
            page.goto(url)
            return page

        yield open_page


@pytest.fixture(scope="module")
def chromium_profile(chromium):
    """One profile for a module's tests, so that Python is fetched and compiled once."""
    with profile(chromium) as context:
        yield context


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def each_profile(request):
    """The same, in each browser."""
    with profile(request.getfixturevalue(request.param)) as context:
        yield context
