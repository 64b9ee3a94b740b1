"""With no mend, a step's other cases and the failing run together rank the lines."""

import pytest

from benchmarks.explaining import checker_for
from cardbook.explaining import clues
from support import BOTH, lines_of

FARE = """def fare(stops, age, bags):
    price = 140 + stops * 35
    if stops > 8:
        price = price - (stops - 8) * 11
    if bags:
        price = price + bags * 60 - 15
    if age < 16:
        price = price * 2 // 5
    if age > 64:
        price = price - price // 3
    return price
"""
FARES = ["fare(2, 30, 0)", "fare(12, 30, 1)", "fare(9, 70, 2)", "fare(3, 9, 0)", "fare(11, 8, 1)"]
LOCKERS = """class Lockers:
    def __init__(self):
        self.used = {}

    def hire(self, name, days):
        self.used[name] = days

    def owed(self, name):
        days = self.used[name]
        weeks = days // 7 * 900
        extra = days % 7 * 170
        return weeks + extra
"""


@pytest.fixture
def failure_of(tmp_path, monkeypatch):
    monkeypatch.setattr("cardbook.explaining.findings.BUDGET", 0)

    def check(reference, calls, old, new, handout=True):
        name = reference.split()[1].partition("(")[0].rstrip(":")
        task = {"name": name, "given": "", "reference": reference}
        task["cases"] = [[call, ""] for call in calls]
        checker = checker_for(task, tmp_path, handout=handout)
        assert old in reference
        result, _ = checker.check(checker.book.chapter(20), name, reference.replace(old, new))
        assert not result.mended
        return result.failures[0]

    return check


@BOTH
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("price = price * 2 // 5", "price = max(price // 2, 100)"),
        ("price = price - (stops - 8) * 11", "price = min(price, 140 + 8 * 35)"),
    ],
)
def test_the_line_that_only_failing_cases_run_is_shown(failure_of, old, new, handout):
    assert new in lines_of(failure_of(FARE, FARES, old, new, handout))


def test_the_cases_after_the_first_failure_clear_the_lines_that_they_pass_through(failure_of):
    calls = ["fare(12, 9, 1)", *FARES]
    wrong = "price = max(price // 2, 100)"
    failure = failure_of(FARE, calls, "price = price * 2 // 5", wrong)
    assert (failure.call, lines_of(failure)) == (calls[0], [wrong])


def test_no_line_is_shown_where_many_are_as_likely(failure_of):
    failure = failure_of(FARE, ["fare(12, 9, 1)"], "price * 2 // 5", "price * 3 // 7")
    assert (failure.quotes, failure.cause) == ((), "")


def test_a_method_is_named_where_none_of_its_lines_stands_out(failure_of):
    steps = "".join(f"        extra = extra + days * {n} - days\n" for n in range(2, 8))
    calls = ["x = Lockers()\nx.hire('a', 9)\nx.used", "x = Lockers()\nx.hire('a', 9)\nx.owed('a')"]
    failure = failure_of(LOCKERS, calls, "        return weeks", f"{steps}        return weeks")
    assert (failure.quotes, failure.cause) == ((), "likely-in-method")
    assert failure.explanation.startswith("The fault is probably in Lockers.owed,")


@pytest.mark.parametrize("order", ["abc", "bac", "acb"])
def test_the_values_under_any_line_are_those_of_the_call_that_went_wrong(
    failure_of, monkeypatch, order
):
    monkeypatch.setattr("cardbook.explaining.suspects.LIKELY", 0)
    setup = "x = Lockers()\nx.hire('a', 7)\nx.hire('b', 13)\nx.hire('c', 14)\n"
    call = ", ".join(f"x.owed({name!r})" for name in order)
    wrong = "extra = min(days % 7, abs(5)) * 170"
    failure = failure_of(LOCKERS, [f"{setup}({call})"], "extra = days % 7 * 170", wrong)
    assert wrong in lines_of(failure)
    assert failure.quotes[0].values == "where days was 13"


def test_a_none_that_is_right_for_other_cases_is_not_blamed_alone(task_called):
    task, check = task_called("park_lorry", handout=True)
    assert "if wanted in lane:" in check(task["wrong"][4]).lines
    assert check(task["wrong"][14]).lines != ("return None",)


def test_each_clue_has_a_weight_and_each_weight_a_clue(failure_of, monkeypatch):
    seen, weighed = set(), clues.weighed

    def spy(found, weights):
        seen.update(*found.values())
        return weighed(found, weights)

    monkeypatch.setattr(clues, "weighed", spy)
    failure_of(FARE, FARES, "price * 2 // 5", "price * 3 // 7")
    assert seen == clues.weights().keys()
