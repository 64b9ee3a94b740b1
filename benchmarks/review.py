"""The review page: how long the next answer takes, beside a static page of the same size.

python benchmarks/review.py [--students 1000]
"""

import argparse
import json
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from typer.testing import CliRunner

from cardbook.commands.app import app
from cardbook.course.book import Book
from cardbook.grading.sample_class import write_sample_class
from cardbook.grading.store.assignments import digest
from cardbook.grading.store.folder import Term
from cardbook.grading.store.marks import Mark
from cardbook.review.desk import Desk
from cardbook.review.guard import Guard
from cardbook.review.piles import Pile
from cardbook.review.server import address, listen

QUESTION, TIMES = "1.Card", 40


class _Static(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        """Say nothing."""


def large_class(folder: Path, size: int) -> Term:
    """Ten graded hand-ins, dealt to many. No two answers count as the same, which is the worst
    case, and every other question is marked already."""
    download, _ = write_sample_class(folder, Book().select("1"), 10, seed=0)
    grade = ["grade", str(download), "--out", str(folder / "out")]
    CliRunner().invoke(app, grade, catch_exceptions=False)
    term = Term(folder / "out")
    assignment = term.assignments[term.current]
    models = [student for student in assignment.students if QUESTION in student.answers]
    assignment.students, assignment.matches = [], []
    for number in range(size):
        model, name = models[number % len(models)], f"s{number}"
        answers = {key: digest(key, number) for key in model.answers}
        assignment.students.append(replace(model, key=name, name=name, answers=answers))
    term.save(assignment)
    term.marks.add(
        Mark(assignment.id, s.key, key, "Tam", "", comment=f"Comment {answer[0]}", answer=answer)
        for s in assignment.students
        for key, answer in s.answers.items()
        if key != QUESTION
    )
    return term


def timed(title: str, step: Callable[[int], object]) -> float:
    """Print what a step takes, client and server together. Returns the median CPU time."""
    clock, cpu = [], []
    for number in range(TIMES):
        start = time.perf_counter(), time.process_time()
        step(number)
        clock.append(1000 * (time.perf_counter() - start[0]))
        cpu.append(1000 * (time.process_time() - start[1]))
    by_clock = f"{statistics.median(clock):.1f} by the clock, {max(clock):.0f} at worst"
    print(f"{title:26}{statistics.median(cpu):6.1f} ms of CPU; {by_clock}")
    return statistics.median(cpu)


def measure(term: Term, folder: Path) -> None:
    """Make the page's own requests, over a real socket."""
    assignment, guard = term.assignments[term.current], Guard()
    question = next(each for each in assignment.questions if each.key == QUESTION)
    ids, browser = [*Pile(assignment, question, term.marks).answers], _browser()
    static = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Static, directory=str(folder)))
    with listen(Desk(term, "Tam"), guard) as server, static:
        for each in (server, static):
            threading.Thread(target=each.serve_forever, daemon=True).start()
        browser(address(server, guard.token))
        origin = f"http://127.0.0.1:{server.port}"
        urls = [f"{origin}/{assignment.id}/mark/{QUESTION}/answers/{id}" for id in ids]
        mark = json.dumps({"seen": [], "comment": "Good."}).encode("utf-8")
        (folder / "page.html").write_bytes(browser(urls[0]))

        def save_and_go_on(number: int) -> None:
            browser(Request(urls[number], mark, {"Origin": origin}))
            browser(urls[number + 1])

        page = f"http://127.0.0.1:{static.server_port}/page.html"
        peer = timed("a static page", lambda _: browser(page))
        ours = timed("the next answer", lambda number: browser(urls[number]))
        timed("a mark saved, then next", save_and_go_on)
        print(f"With {len(ids)} students, the next answer costs {ours / peer:.0f} static pages.")
        server.shutdown()
        static.shutdown()


def _browser() -> Callable[[str | Request], bytes]:
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    return lambda request: bytes(opener.open(request).read())


def main() -> None:
    """Run what the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    with tempfile.TemporaryDirectory() as scratch:
        measure(large_class(Path(scratch), parser.parse_args().students), Path(scratch))


if __name__ == "__main__":
    main()
