"""What an answer prints is compared, by whichever way it reaches the screen."""

import pytest

from benchmarks.explaining import chapter_for, checker_for
from support import run_in

GREET = "def greet(name):\n    print('Hello', name)\n"
KEPT = "import sys\ndef greet(name, out=sys.stdout):\n    print('Hello', name, file=out)\n"
LOGGED = "from sys import stderr\ndef greet(name):\n    print('Hello', name); stderr.write('x')\n"


def task(reference):
    return {"name": "greet", "given": "", "reference": reference, "cases": [["greet('A')", ""]]}


@pytest.mark.parametrize("reference", [GREET, KEPT])
@pytest.mark.parametrize(
    ("code", "passes"),
    [
        (GREET, True),
        (KEPT, True),
        (LOGGED, True),
        (KEPT.replace("Hello", "Hi"), False),
        (KEPT.replace("stdout", "stderr"), False),
    ],
)
def test_a_stream_that_was_kept_counts_as_what_it_was(tmp_path, reference, code, passes):
    checker = checker_for(task(reference), tmp_path)
    assert checker.passes(checker.book.chapter(20), "greet", code) == passes


def test_in_a_kernel_too_and_the_notebook_still_prints_afterwards(kernel):
    client, folder = kernel
    chapter_for(task(GREET), folder, agrees=True)
    shown = run_in(client, "from cardbook import *\nbegin('20_task')", KEPT, "check('greet')")
    assert "greet: passes" in shown and "Hello" not in shown
    assert run_in(client, "greet('B')") == "Hello B"
