"""Each platform's way to stop a loop, tried on this one. The browser's is tried in tests/site."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardbook.checking import engine
from cardbook.course.book import Book
from cardbook.proving.verify import judge_of
from cardbook.running import deadline
from cardbook.running.deadline import TimedOut
from cardbook.running.guard import Guard
from support import write


@pytest.fixture(params=["alarm", "thread", "monitoring"])
def means(request, monkeypatch):
    if request.param == "monitoring" and sys.version_info < (3, 12):
        pytest.skip("needs Python 3.12")
    if request.param == "thread":
        monkeypatch.delattr(signal, "setitimer", raising=False)
    if request.param == "monitoring":
        monkeypatch.setattr(deadline, "_has_signals", lambda: False)
    return request.param


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while True:\n    try: sum(range(9))\n    except Exception: pass",
        "while True:\n    try:\n        while True: pass\n    except: pass",
    ],
)
def test_a_loop_is_stopped(means, loop):
    with pytest.raises(TimedOut), Guard().watch("loop", 0.05):
        exec(loop, {})


def test_a_loop_is_stopped_outside_the_main_thread():
    def loop():
        with deadline.deadline(0.05):
            exec("while True: pass", {})

    with ThreadPoolExecutor() as pool, pytest.raises(TimedOut):
        pool.submit(loop).result()


def test_quick_code_is_left_alone_and_its_output_is_cut(means):
    with Guard().watch("print", 60) as output:
        print("x" * 100_000)
    assert (len(output.text), output.cut) == (64 * 1024, True)


def test_a_step_that_cannot_run_in_a_browser_is_not_counted_there(dice, monkeypatch):
    checks = (dice / "checks.py").read_text(encoding="utf-8")
    write(dice / "checks.py", checks.replace("points=2", "points=2, browser=False"))
    monkeypatch.setattr(engine, "IN_BROWSER", True)
    book, right = Book([dice]), (dice / "answers.py").read_text(encoding="utf-8")
    result = judge_of(book, book.chapter(20), right).verdict("Die")
    assert (result.status, result.points, result.max_points) == ("failed", 1, 3)
    assert "cannot run in a browser" in result.notes[0]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there are no alarms here")
@pytest.mark.parametrize("code", ["signal.alarm(0)", "signal.signal(signal.SIGALRM, lambda *_: 0)"])
def test_a_block_that_spoils_the_alarm_leaves_the_next_one_its_deadline(code):
    guard, before = (
        Guard(),
        (signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)),
    )
    with guard.series():
        with guard.watch("spoil", 1):
            exec(code, {"signal": signal})
        with pytest.raises(TimedOut), guard.watch("loop", 0.05):
            exec("for _ in range(10**9): pass", {})
    assert signal.getsignal(signal.SIGALRM) == before[0]
    assert signal.getitimer(signal.ITIMER_REAL)[1] == before[1][1]
