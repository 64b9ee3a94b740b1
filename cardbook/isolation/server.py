"""The entry points of a fresh interpreter: to do one job, or to fork a child for each of many.

The server never reads a submission, so a child inherits nothing of any other student's.
"""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path

from cardbook.course.book import Book
from cardbook.isolation import child, sandbox
from cardbook.isolation.jobs import ALIVE, STATUS, reference_job
from cardbook.running.guard import Guard


def main(folder: str | None, extra: list[str]) -> None:
    """Do the job in `folder`; or, with none, serve the requests on standard input.

    A request is a line: the chapters to warm up and a job's folder, or `STATUS` and a child's id.
    """
    gc.set_threshold(100_000)  # these processes are short, and make little cyclic garbage
    book = Book(map(Path, extra))
    readable = sandbox.readable_paths(book.extra)
    if folder:
        child.run(Path(folder), book, readable)
    if sys.platform != "linux":
        raise RuntimeError("only Linux can fork safely")
    sandbox.die_with_parent()
    sandbox.protection()  # asks the kernel once, for all the children
    warm = set[str]()
    for request in sys.stdin:
        numbers, _, place = request.rstrip("\n").partition(" ")
        if numbers == STATUS:
            ended, status = os.waitpid(int(place), os.WNOHANG)
            print(os.waitstatus_to_exitcode(status) if ended else "", flush=True)
            continue
        for number in set(numbers.split(",")) - warm - {""}:
            warm.add(number)
            _warm_up(book, number)
            gc.freeze()  # a child's collector would otherwise touch, and so copy, every page
        alive = os.open(Path(place, ALIVE), os.O_WRONLY)
        if not (pid := os.fork()):
            child.run(Path(place), book, readable)
        os.close(alive)
        print(pid, flush=True)


def _warm_up(book: Book, number: str) -> None:
    """Check the reference once, so that each child finds everything imported and compiled."""
    with suppress(Exception):  # a child meets the same fault, and reports it
        if number == "pytest":
            import cardbook.checking.private  # noqa: F401
        else:
            from cardbook.explaining import prepare

            chapter = book.chapter(int(number))
            child.work_on([reference_job(chapter)], book, lambda _: Guard(), len)
            prepare(chapter)
