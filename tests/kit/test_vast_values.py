"""A change that makes a vast value in one operation uses up neither time nor memory."""

import pytest

from cardbook.checking.engine import Examination
from cardbook.explaining.meters import EACH, Exhausted, Ticker, with_small_numbers
from cardbook.explaining.trials import workshop_for
from cardbook.proving.verify import judge_of
from support import BOOK, answer

CODE = f"""{answer("bit_field", 13)}

def is_flush(cards):
    return bit_field(1, 0, 1_000_000) == 0
"""


def test_a_vast_shift_in_an_earlier_answer_is_stopped_in_a_trial_and_nowhere_else():
    judge = judge_of(BOOK, BOOK.chapter(13), CODE)
    examination = Examination(judge.script, "is_flush", judge.loaded.namespace, judge.guard)
    with workshop_for(examination) as workshop:
        workshop.build(workshop.original)
        error = workshop.ticked(lambda: workshop.names["is_flush"]([]), 100)
    assert isinstance(error, Exhausted)
    assert judge.loaded.namespace["bit_field"](1, 0, 1_000_000) == 1


def after(code, **names):
    exec(with_small_numbers(code), names := {EACH: Ticker(), **names})
    return names["x"]


@pytest.mark.parametrize(
    "code", ["x = n * '9'", "x = [0]\nx = x * n", "x = [0]\nx *= n - 1", "x = big * big"]
)
def test_a_vast_product_is_stopped(code):
    with pytest.raises(Exhausted):
        after(code, n=10**7, big=1 << 60_000)


@pytest.mark.parametrize(
    "code",
    [
        "x = n * n ** 2 * -n / 2 * 1.5",
        "x = n * [1] + [2] * n",
        "x = y = [1]\ny *= n % 2 + 1",
        "x = 2\nx *= n if n else 0",
        "x = 2\nx **= n",
        "x = (lambda *a, **k: a)(*[n], n*n)",
        "def f():\n    return *[n], n\nx = f()",
        "from math import *\nx = [a for *a, b in [(1, 2)]]",
        "class Row:\n    def __mul__(self, by):\n        return sum(by)\nx = Row() * [n, 1]",
        "x = n * 'ab', n * (1,), type(n * [1])",
        "x = n * 2 + len('a * b')  # c * d",
    ],
)
def test_any_other_star_means_what_it_did(code):
    exec(code, plain := {"n": 3})
    assert after(code, n=3) == plain["x"]
