import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from support import ROOT, needs, python

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
PATH = "courses/cards"


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.slow)


class Handler(SimpleHTTPRequestHandler):
    extensions_map = {".mjs": "text/javascript", ".wasm": "application/wasm"}

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The whole site, built under a sub-path."""
    needs(shutil.which("npm"), "npm, to build the browser edition")
    out = tmp_path_factory.mktemp("served") / PATH
    done = python("-m", "cardbook.site", out, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return out


@pytest.fixture(scope="session")
def address(site):
    handler = functools.partial(Handler, directory=site.parent.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{PATH}"
        server.shutdown()


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    needs(program, "Chromium on PATH")
    with sync_playwright() as playwright:
        # No name resolves, so not even a worker or the browser itself can reach another host.
        closed = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=program, args=[*FLAGS, closed])
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Opens pages in a fresh profile. A request to another server is refused, and is a failure."""
    contexts, strays = [], []

    def open_page(url, **options):
        origin = "/".join(url.split("/")[:3])
        context = chromium.new_context(**{"viewport": {"width": 1200, "height": 900}, **options})
        context.set_default_timeout(120_000)
        context.route(
            lambda target: not target.startswith((f"{origin}/", "blob:", "data:")),
            lambda route: (strays.append(route.request.url), route.abort()),
        )
        contexts.append(context)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert strays == []
