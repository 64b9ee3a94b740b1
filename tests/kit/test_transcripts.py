"""The lines of a failure, pasted into a cell, give what the failure says that they gave."""

import pytest

from cardbook.checking.values import show
from cardbook.proving.verify import judge_of
from support import BOOK, edited

TEST = "        if not 0 < amount <= self.balance:\n"
TAKES_FIRST = "        if amount > self.balance:\n            self.balance = 0\n" + TEST
MONEY = edited("Money", TEST, TAKES_FIRST, chapter=8)
BET = edited("Bet", "return 2 * self._amount", "self._amount *= 2\n        return self._amount")
BURN = "def burn(cards, count):\n    yield from list(cards)[count:]\n"


@pytest.mark.parametrize(
    ("chapter", "name", "code", "gave"),
    [(8, "Money", MONEY, "0"), (1, "Bet", BET, "50"), (5, "burn", BURN, "(3, None)")],
)
def test_an_earlier_call_that_changed_the_object_is_among_the_lines(chapter, name, code, gave):
    judge = judge_of(BOOK, BOOK.chapter(chapter), code)
    failure, names = judge.mark(name).failures[0], dict(judge.namespace_of(name))
    exec(failure.setup, names)
    assert show(eval(failure.call, names)) == failure.gave == gave


def test_the_text_that_older_chapters_search_leaves_a_refused_call_out():
    judge = judge_of(BOOK, BOOK.chapter(8), MONEY)
    step = next(step for step in judge.mark("Money").steps if step.failure)
    probe = judge.examinations["Money"].runs[step.id].probe
    assert probe.evidence == "money = Money()\nmoney.balance\ngave      0\nexpected  100"
