"""A search is bounded by all the work that it causes, wherever that work is done."""

import builtins
import itertools

import pytest

from cardbook.explaining.meters import Exhausted, short_iterators
from mistakes import judged
from support import answer, edited

TALLY = """
from collections import Counter

def tally(deals, rng):
    results = Counter()
    for _ in range(deals):
        deck = Deck()
        rng.shuffle(deck)
        results[len(play(deck))] += 1
    return results
"""
EVALUATE = """
from itertools import combinations

def evaluate(cards):
    if not 5 <= len(set(cards)) == len(cards) <= 7:
        raise ValueError("it takes five to seven different cards")
    table, best = ranking(strength), 7462
    for five in combinations(cards, 5):
        best = min(best, table[is_flush(five), prime_product_from_hand(five)])
    return best
"""


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("rng.shuffle(deck)", "rng.sample(deck, 52)", "rng.sample(deck, 52)"),
        ("rng.shuffle(deck)", "deck = rng.shuffle(deck)", "deck = rng.shuffle(deck)"),
        ("+= 1", "= 1", "results[len(play(deck))] = 1"),
    ],
)
def test_work_in_the_students_other_answers_is_counted(monkeypatch, old, new, line):
    monkeypatch.setattr(builtins, "played", played := itertools.count(), raising=False)
    earlier = [answer(name, 10) for name in ("Card", "Hand", "Deck", "discard")]
    play = edited("play", "    hand = Hand()\n", "    hand = Hand()\n    next(played)\n", 10)
    code = "\n\n".join([*earlier, play, TALLY.replace(old, new)])
    result = judged(10, "tally", code)
    assert line in result.lines
    assert 0 < next(played) < 4000  # a search that took them for free would play 5,000 or more


@pytest.mark.parametrize(
    ("old", "new"), [("min(", "max("), ("is_flush(five)", "is_flush(cards)"), ("7462", "0")]
)
def test_a_table_that_is_made_once_is_paid_for_once(old, new):
    earlier = [answer(name, 13) for name in ("Card", "is_flush", "straight_top", "strength")]
    code = "\n\n".join([*earlier, EVALUATE.replace(old, new)])
    result = judged(13, "evaluate", code)
    assert result.mended
    assert any(new in line for line in result.lines)


@pytest.mark.parametrize("endless", ["count(1)", "cycle('ab')"])
def test_a_trial_cannot_list_an_endless_iterator(endless):
    with short_iterators():
        assert len(list(itertools.islice(eval(endless, vars(itertools).copy()), 100))) == 100
        with pytest.raises(Exhausted):
            list(itertools.islice(eval(endless, vars(itertools).copy()), 100_000))
    assert isinstance(itertools.count, type)
