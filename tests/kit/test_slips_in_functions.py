"""Beginners' functions, often with two faults. The tasks and programs are model-written."""

import pytest

from benchmarks.explaining import checker_for
from support import BOTH


@BOTH
@pytest.mark.parametrize(
    ("stem", "sign", "cause", "mended"),
    [
        ("border_sum", "j == len(grid[0]):", "off-by-one", "if is_border(grid, i, j) == True"),
        ("border_sum", "cols = len(grid[0])\n    s = 0", "empty-case", "if not grid:"),
        ("border_sum", "< 1:\n        return []", "wrong-result", "< 1:\n        return 0"),
        ("late_trains", "delays.remove(d)", "changed-while-looping", "for d in"),
        (
            "late_trains",
            "late.append(entry[0], wait)",
            "arguments-not-packed",
            "((entry[0], wait))",
        ),
        ("late_titles", "reverse=True)\n    temp.sort(", "too-late", "t[0])\n    temp.sort("),
        ("to_base", "str(q % 2)", "wrong-type", 'return "0"'),
        ("to_snake", "name = name.lower()\n    final", "extra-statement", "):\n    final ="),
        ("persistence", "moves =+ 1", "operator-backwards", "moves += 1"),
        ("persistence", "total = 0\n    for i in str", "product-of-zero", "total = 1"),
        ("persistence", 'if letter != "0"', "needless-test", "in word:\n            n = n *"),
    ],
)
def test_the_cause_and_the_mend(judged, handout, stem, sign, cause, mended):
    result = judged(stem, sign, handout)
    assert result.failures[0].cause == cause
    assert mended in result.mended


def test_among_several_lines_each_cause_names_its_own(judged):
    said = judged("late_trains", '"No late trains"').failures[0].explanation
    assert said.startswith("`if late > grace` stands outside a loop")
    assert '`"No late trains"` is not the result' in said


def test_a_list_is_not_shown_as_it_seems_in_mid_sort(judged):
    (quote,) = judged("late_trains", "found = found.sort(").failures[0].quotes
    assert quote.values == "where found was [('A1', 10), ('C3', 25)]"


def test_a_local_list_that_has_to_be_a_tuple_needs_no_copy(judged):
    assert judged("late_trains", "pool.remove(worst)", True).failures[0].cause != "not-copied"


@pytest.mark.parametrize(
    ("stem", "sign", "lucky"),
    [("to_base", "in range(8)", "str(range(8))"), ("late_titles", "x = loans.sort(", "a[2] - 1")],
)
def test_no_mend_only_happens_to_serve(judged, stem, sign, lucky):
    assert lucky not in judged(stem, sign, True).mended


def test_a_function_that_returns_something_is_not_said_to_give_none(judged):
    result = judged("to_base", "        '-' + res\n")
    assert result.mended and "None" not in result.failures[0].explanation


def test_a_lone_function_is_not_said_to_hold_its_own_fault(judged):
    assert judged("drop_brackets", "text.index(ch)").failures[0].cause != "in-method"


COUNTDOWN = """class Countdown:
    def __init__(self, n=2):
        self.n = n

    def __iter__(self):
        return iter(range(self.n, 0, -1))
"""
NEXT = """
    def __next__(self):
        if self.n > 0:
            self.n -= 1
            return self.n + 1
"""
ITEMS = "iter(range(self.n, 0, -1))"
STEPPER = COUNTDOWN.partition("\n\n")[0].replace("Countdown", "Stepper") + NEXT


@pytest.mark.parametrize(
    ("call", "code", "cause"),
    [
        ("sum(1 for _ in Countdown())", COUNTDOWN.replace(ITEMS, "self") + NEXT, "never-stops"),
        ("iter(Countdown())", STEPPER + COUNTDOWN.replace(ITEMS, "Stepper()"), "half-an-iterator"),
        ("Countdown().n", COUNTDOWN.replace("self.n = n", "self.n = None"), "fixed-value"),
    ],
)
def test_the_cause_is_one_that_the_answer_can_have(tmp_path, call, code, cause):
    task = {"name": "Countdown", "given": "", "reference": COUNTDOWN, "cases": [[call, ""]]}
    checker = checker_for(task, tmp_path, handout=True)
    result, _ = checker.check(checker.book.chapter(20), "Countdown", code)
    assert result.failures[0].cause == cause
