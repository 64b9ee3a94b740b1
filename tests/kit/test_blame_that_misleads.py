"""Changes that pass, and would blame the wrong thing. The tasks and programs are model-written."""

import pytest

from support import BOTH


@BOTH
@pytest.mark.parametrize(
    ("task", "sign", "senseless"),
    [
        ("hide_words", "if w != words[-1]:", "is not words"),
        ("hill_walk", "if height not in self.spots:", "height != self.spots"),
        ("stock_after", "stock[item] = qty", "dict(stock)[item]"),
        ("shopping_list", "self.c.most_common()", "._keep_positive"),
    ],
)
def test_a_change_that_makes_no_sense_is_not_offered(judged, handout, task, sign, senseless):
    result = judged(task, sign, handout)
    assert result.failures
    assert senseless not in result.improved


@pytest.mark.parametrize(
    ("task", "sign", "line"),
    [
        ("hill_walk", "self.log = [start]\n        self.up = 0", "return self.log.pop()"),
        ("hill_walk", "self.climbed -= gone", "self.climbed -= gone - self.seen[-1]"),
        ("coin_purse", "self._list = list()", "self._list = list()"),
    ],
)
def test_a_running_total_is_blamed_on_the_method_that_spoils_it(judged, task, sign, line):
    result = judged(task, sign)
    assert result.failures[0].cause == "stored-goes-wrong"
    assert line in result.lines
