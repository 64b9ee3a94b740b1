"""Slips in how an object keeps its state, which are found with the reference and without it."""

import pytest

from benchmarks.explaining import checker_for
from cardbook.rendering.report import message

PURSE = """class Purse:
    def __init__(self, limit):
        if not 1 <= limit <= 500:
            raise ValueError("no such purse")
        self.limit = limit
        self._coins = []

    @property
    def worth(self):
        return sum(self._coins)

    def put(self, coin):
        if sum(self._coins) + coin > self.limit:
            raise ValueError("too full")
        self._coins.append(coin)

    def offer(self, coin):
        if sum(self._coins) + coin > self.limit:
            return False
        self._coins.append(coin)
        return True

    def last(self):
        return self._coins[-1]

    def widen(self, limit):
        gain = limit - self.limit
        self.limit = limit
        return gain
"""
FILLED = "p = Purse(30)\np.put(5)\np.put(20)\n"
CASES = [
    "Purse(30).worth",
    "Purse(0)",
    f"{FILLED}p.worth",
    f"{FILLED}(p.worth, p.worth)",
    f"{FILLED}p.put(6)",
    f"{FILLED}try:\n    p.put(10)\nexcept ValueError:\n    pass\np.worth",
    f"{FILLED}(p.offer(2), p.worth)",
    f"{FILLED}(p.offer(9), p.worth)",
    f"{FILLED}(p.last(), p.last(), p.worth)",
    f"{FILLED}(p.widen(50), p.limit)",
    "Purse(12).widen(99)",
]
STORED_FIRST = (
    """        if sum(self._coins) + coin > self.limit:
            raise ValueError("too full")
        self._coins.append(coin)
""",
    """        self._coins.append(coin)
        if sum(self._coins) > self.limit:
            raise ValueError("too full")
""",
)
HAS_A_TOTAL = ("self._coins = []\n", "self._coins = []\n        self._total = 0\n")
ADDS_UP = (
    "return sum(self._coins)",
    "for coin in self._coins:\n            self._total += coin\n        return self._total",
)


def judged(folder, handout, *edits):
    task = {"name": "Purse", "given": "", "reference": PURSE, "cases": [[c, ""] for c in CASES]}
    checker, code = checker_for(task, folder, handout=handout), PURSE
    for old, new in edits:
        assert old in code
        code = code.replace(old, new, 1)
    return checker.check(checker.book.chapter(20), "Purse", code)[0]


@pytest.fixture(params=[False, True], ids=["with the reference", "in a student's copy"])
def result_of(request, tmp_path):
    return lambda *edits: judged(tmp_path, request.param, *edits)


def told(result):
    return result.failures[0].cause, *result.lines


def test_a_value_that_is_stored_before_the_call_is_refused(result_of):
    assert told(result_of(STORED_FIRST)) == ("refused-too-late", "self._coins.append(coin)")


def test_that_is_found_though_a_later_call_meets_another_fault(result_of):
    result = result_of(STORED_FIRST, ("return gain", "return str(limit**2)"))
    assert told(result) == ("refused-too-late", "self._coins.append(coin)")


def test_a_property_that_adds_to_what_its_last_reading_left(result_of):
    result = result_of(HAS_A_TOTAL, ADDS_UP)
    assert told(result) == ("asking-changes", "self._total += coin")
    assert result.mended


def test_a_method_that_takes_what_it_should_only_look_at(result_of):
    result = result_of(("return self._coins[-1]", "return self._coins.pop()"))
    assert told(result) == ("asking-changes", "return self._coins.pop()")
    assert "return self._coins[-1]" in result.mended


def test_a_change_that_is_right_in_one_case_and_not_in_another(result_of):
    old = "if sum(self._coins) + coin > self.limit:\n            return False\n"
    new = "self._coins.append(coin)\n        if sum(self._coins) > self.limit:\n"
    again = "self._coins.append(coin)\n        return True"
    result = result_of((old, f"{new}            return False\n"), (again, "return True"))
    assert told(result) == ("needless-change", "self._coins.append(coin)", "return False")


def test_a_result_that_is_worked_out_after_its_value_has_gone(result_of):
    result = result_of(
        ("        gain = limit - self.limit\n", ""), ("return gain", "return limit - self.limit")
    )
    assert told(result) == ("overwritten-first", "self.limit = limit", "return limit - self.limit")
    assert result.mended


def test_a_chain_of_comparisons_that_no_number_fits(result_of):
    result = result_of(("not 1 <= limit <= 500", "1 > limit > 500"))
    assert told(result) == ("never-true", "if 1 > limit > 500:")


def test_a_change_that_other_cases_need_is_not_called_needless(result_of):
    result = result_of(("self._coins.append(coin)\n        return True", "return True"))
    assert "should leave the object as it was" not in result.failures[0].explanation


def test_a_stored_total_that_one_method_does_not_keep_up(tmp_path):
    kept = 'full")\n        self._coins.append(coin)\n'
    result = judged(
        tmp_path,
        False,
        HAS_A_TOTAL,
        ("return sum(self._coins)", "return self._total"),
        (kept, f"{kept}        self._total += coin\n"),
    )
    cause, *lines = told(result)
    assert cause == "stored-goes-wrong"
    assert lines == ["return self._total", "self._total += coin", "self._coins.append(coin)"]
    assert "Purse.offer" in message(result.failures[0])
