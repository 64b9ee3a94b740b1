import functools
import os
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from support import ROOT, needs, python


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.slow)
            item.add_marker(pytest.mark.timeout(420, func_only=True))  # a page's script can hang
            item.add_marker(pytest.mark.xdist_group("site"))  # so that it is built once


class Handler(SimpleHTTPRequestHandler):
    extensions_map = {".mjs": "text/javascript", ".wasm": "application/wasm"}

    def log_message(self, *_):
        pass


@contextmanager
def served(site):
    """The address of a site, which is two folders down from the server's root."""
    handler = functools.partial(Handler, directory=site.parent.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.parent.name}/{site.name}"
        server.shutdown()


@pytest.fixture
def serve():
    return served


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The whole site. CARDBOOK_SITE may name one that is built already."""
    if built := os.environ.get("CARDBOOK_SITE"):
        return Path(built).resolve()
    needs(shutil.which("npm"), "npm, to build the browser edition")
    out = tmp_path_factory.mktemp("served") / "courses" / "cards"
    done = python("-m", "cardbook.site", out, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return out


@pytest.fixture(scope="session")
def address(site):
    with served(site) as address:
        yield address
