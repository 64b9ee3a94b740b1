"""How long a student waits in the browser edition: for Python to start, and for a failing check.

python run.py site
python benchmarks/browser.py _build/site benchmarks/mistakes/held_out.toml

Each chapter gets a new kernel in Chromium, and its solved cells are run. Then the first mistake of
each answer is made, and its `check` is timed by the clock, from sending the cell to the reply.
"""

import argparse
import shutil
import statistics
import threading
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter

FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
OPEN = "path => window.jupyterapp.commands.execute('docmanager:open', {path}).then(() => 0)"
CLOSE = f"async () => {{ const w = {NOTEBOOK}; await w.sessionContext.shutdown(); w.dispose() }}"
RUN = f"""async code => {{
    const run = {NOTEBOOK}.sessionContext.session.kernel.requestExecute({{code}});
    let text = "";
    run.onIOPub = ({{content}}) => {{ text += content.text ?? content.data?.["text/plain"] ?? "" }};
    await run.done;
    return text;
}}"""


class Handler(SimpleHTTPRequestHandler):
    """Serves the site quietly."""

    def log_message(self, *_: object) -> None:
        """Say nothing."""


@contextmanager
def jupyterlite(site: Path) -> Iterator[Page]:
    """The browser edition of a site, open in Chromium."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(site)))
    with server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=FLAGS
        ) as browser:
            page = browser.new_page()
            page.set_default_timeout(240_000)
            page.goto(f"http://127.0.0.1:{server.server_port}/lite/lab/index.html")
            page.wait_for_function("() => window.jupyterapp")
            page.evaluate("() => window.jupyterapp.restored.then(() => 0)")
            yield page
        server.shutdown()


def start(page: Page, chapter: Chapter) -> float:
    """Open a chapter and run its solved cells. Returns how long Python took to start."""
    started = time.perf_counter()
    page.evaluate(OPEN, f"{chapter.name}.ipynb")
    page.wait_for_function(f"() => {NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")
    seconds = time.perf_counter() - started
    for cell in editions.solved(chapter).cells:
        if cell.cell_type == "code" and not cell.source.startswith(("check(", "progress(")):
            page.evaluate(RUN, cell.source)
    return seconds


def main() -> None:
    """Print the time of each check, and then a summary."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("mistakes", type=Path)
    options = parser.parse_args()
    answers = tomllib.loads(options.mistakes.read_text(encoding="utf-8"))["answer"]
    book, starts, checks = Book(), [], []
    with jupyterlite(options.site) as page:
        for number, group in groupby(answers, lambda answer: answer["chapter"]):
            starts.append(start(page, chapter := book.chapter(number)))
            for answer in group:
                name, edit = answer["exercise"], answer["mistake"][0]["edit"]
                page.evaluate(RUN, answer["code"].replace(*edit, 1))
                started = time.perf_counter()
                said = page.evaluate(RUN, f"check({name!r})")
                seconds = time.perf_counter() - started
                print(f"{seconds:5.1f} s  {number:2} {said.splitlines()[0]}", flush=True)
                if "✗" in said and "did not finish" not in said:  # that waits out its limit
                    checks.append(seconds)
                page.evaluate(RUN, chapter.answer(name))
            page.evaluate(CLOSE)
    for title, times in (("starts", starts), ("failing checks", checks)):
        median = statistics.median(times)
        print(f"{len(times)} {title}: median {median:.1f} s, most {max(times):.1f} s")


if __name__ == "__main__":
    main()
