"""A `yield` in `__next__` makes `list(...)` endless, and no deadline can interrupt that."""

from inspect import isgeneratorfunction

import pytest

from benchmarks.explaining import Checker, chapter_for, handed_out
from cardbook.course.book import Book
from cardbook.explaining.meters import may_swell
from cardbook.live.watching import replay_of
from cardbook.proving.verify import judge_of
from cardbook.rendering.replays import replay_text
from cardbook.running.iterators import NeverEnds, bounded

COUNTDOWN = """class Countdown:
    def __init__(self, start):
        self._left = start

    def __iter__(self):
        return self

    def __next__(self):
        if self._left == 0:
            raise StopIteration
        self._left -= 1
        return self._left
"""
YIELDS = COUNTDOWN.replace("return self._left", "yield self._left")
# So many items stand for no end, so that a fault in the kit fails a test and spares the machine.
ALL = "import itertools\nlist(itertools.islice(Countdown(2), 300_000))"


@pytest.fixture(params=["the instructor's", "a student's"])
def book_with(request, tmp_path):
    def make(call):
        task = {"name": "Countdown", "given": "", "reference": COUNTDOWN, "cases": [[call, ""]]}
        home = chapter_for(task, tmp_path, True)
        return Book([handed_out(home) if request.param == "a student's" else home])

    return make


@pytest.mark.parametrize("call", [ALL, "next(Countdown(2))"])
def test_it_is_named_and_mended(book_with, call):
    book = book_with(call)
    result, _ = Checker(book).check(book.chapter(20), "Countdown", YIELDS)
    assert result.failures[0].cause == "next-yields"
    assert ("1,000 items" in result.failures[0].raised) == (call == ALL)
    assert "yield self._left" in result.lines
    assert result.mended.strip() == COUNTDOWN.strip()


def test_a_replay_ends_too(book_with):
    book = book_with(ALL)
    replay = replay_of(judge_of(book, book.chapter(20), YIELDS), "Countdown", None)
    assert "1,000 items" in replay_text(replay)


def test_one_that_is_never_called_costs_nothing(book_with):
    book = book_with(ALL)
    unused = YIELDS.replace("return self\n", "return reversed(range(self._left))\n")
    assert Checker(book).passes(book.chapter(20), "Countdown", unused)


def test_the_class_is_left_as_it_was():
    exec(YIELDS, names := {})
    with pytest.raises(NeverEnds), bounded([names["Countdown"]]):
        for _ in zip(range(300_000), names["Countdown"](2), strict=False):
            pass
    assert isgeneratorfunction(names["Countdown"].__next__)


def test_the_search_knows_not_to_make_one():
    beside = f"{COUNTDOWN}\n    def rest(self):\n        yield from self\n"
    assert [may_swell(each) for each in (YIELDS, COUNTDOWN, beside)] == [True, False, False]


ROW = "class Row:\n    def __getitem__(self, at):\n        return [4, 5][at]\n"


def test_a_getitem_that_yields_is_stopped_and_is_never_made(tmp_path):
    call = "import itertools\nlist(itertools.islice(Row(), 300_000))"
    task = {"name": "Row", "given": "", "reference": ROW, "cases": [[call, ""]]}
    book, yields = Book([chapter_for(task, tmp_path, True)]), ROW.replace("return", "yield")
    failure = Checker(book).check(book.chapter(20), "Row", yields)[0].failures[0]
    assert "1,000 items" in failure.raised and "Your __getitem__" in failure.explanation
    assert may_swell(yields) and not may_swell(ROW)
