"""Poker: the packed card, the deck, and both evaluators."""

import pickle
import random
import subprocess
import sys
from collections import Counter
from itertools import combinations, combinations_with_replacement

import pytest
import treys

from cardgames.poker import (
    RANKS,
    SUITS,
    Card,
    Category,
    Deck,
    card_strings_to_int,
    distinct_hands,
    evaluate,
    plain,
    strength,
)

NAMES = [rank + suit for rank in RANKS for suit in SUITS]
PACK = card_strings_to_int(NAMES)
COUNTS = [40, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540]
both = pytest.mark.parametrize("evaluator", [evaluate, plain.evaluate], ids=["fast", "plain"])


def named(names):
    return card_strings_to_int(names.split())


def test_the_published_numbers():
    assert named("Kd 5s Jc") == [134236965, 529159, 33589533]


def test_a_card_comes_back_from_its_number_and_from_a_pickle():
    assert [str(Card(int(card))) for card in PACK] == NAMES
    assert [f"{card}" for card in pickle.loads(pickle.dumps(PACK))] == NAMES


@pytest.mark.parametrize("value", ["", "K", "Kdd", "kd", "KD", "10d", "dK", 0, -1, True])
def test_a_malformed_card_is_refused(value):
    with pytest.raises(ValueError, match="card"):
        Card(value)


def test_no_card_survives_a_flipped_bit():
    for card in PACK:
        for bit in range(40):
            with pytest.raises(ValueError, match="no card"):
                Card(card ^ (1 << bit))


def test_a_deck_deals_each_card_once():
    deck = Deck(rng=random.Random(1))
    drawn = deck.draw() + deck.draw(0) + deck.draw(51)
    assert sorted(drawn) == sorted(PACK)
    assert drawn == Deck(rng=random.Random(1)).cards != Deck(rng=random.Random(2)).cards


@pytest.mark.parametrize("n", [53, -1])
def test_a_refused_draw_takes_nothing(n):
    deck = Deck()
    with pytest.raises(ValueError, match="cannot draw"):
        deck.draw(n)
    assert len(deck) == 52


@both
def test_there_are_7462_ranks(evaluator):
    assert sorted(evaluator(hand) for hand, _ in distinct_hands()) == list(range(1, 7463))


def test_the_counts_over_every_hand_of_five():
    dealt = Counter(map(evaluate, combinations(PACK, 5)))
    assert dealt == {evaluate(hand): count for hand, count in distinct_hands()}
    categories = Counter()
    for hand, _ in distinct_hands():
        categories[strength(hand)[0]] += dealt[evaluate(hand)]
    assert [categories[category] for category in reversed(Category)] == COUNTS


def test_treys_agrees_on_every_rank_and_on_100000_hands_of_seven():
    rng, theirs = random.Random(13), treys.Evaluator()
    numbers = [treys.Card.new(name) for name in NAMES]
    assert numbers == PACK
    hands = [hand for hand, _ in distinct_hands()]
    hands += [rng.sample(numbers, 7) for _ in range(100_000)]
    assert [hand for hand in hands if evaluate(hand) != theirs.evaluate(hand, [])] == []


@pytest.mark.parametrize("size", [5, 6, 7])
def test_the_fast_evaluator_equals_the_plain_one_on_every_entry_of_its_tables(size):
    hands = [
        [PACK[4 * rank + turn % 4] for turn, rank in enumerate(ranks)]
        for ranks in combinations_with_replacement(range(13), size)
        if max(Counter(ranks).values()) <= 4
    ]
    hands += combinations(PACK[size % 4 :: 4], size)
    assert [hand for hand in hands if evaluate(hand) != plain.evaluate(hand)] == []


@both
@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("Ac 2d 3h 4s 5c", "Ac Ad Ah Ks Qc"),
        ("2c 3d 4h 5s 6c", "Ac 2d 3h 4s 5c"),
        ("2c 2d 3h 4s 5c", "Qc Kd Ah 2s 3c"),
        ("8c 7d 6h 5s 2c", "8c 7d 6h 4s 3c"),
        ("7c 7d 2h 2s Ac", "6c 6d 3h 3s Ac"),
        ("8c 8d 8h 5s 5c 5d 2h", "Ac Kc Qc Jc 9c"),
    ],
)
def test_close_calls(evaluator, better, worse):
    assert evaluator(named(better)) < evaluator(named(worse))


@both
@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ([], "5 to 7"),
        (PACK[:4], "5 to 7"),
        (PACK[:8], "5 to 7"),
        (PACK, "5 to 7"),
        *[([PACK[0]] * size, "twice") for size in (5, 7)],
        ([PACK[-1]] * 7, "twice"),
        ([*PACK[:6], PACK[2]], "twice"),
        ([*PACK[:4], 0], "no card"),
        ([*PACK[:6], PACK[9] + 1], "no card"),
        ([*PACK[:4], PACK[9] + (1 << 32)], "no card"),
    ],
)
def test_a_bad_hand_is_refused(evaluator, cards, words):
    with pytest.raises(ValueError, match=words):
        evaluator(cards)


@pytest.mark.parametrize("size", [5, 6, 7])
def test_a_repeat_is_refused_wherever_it_is(size):
    for cards in (PACK[:size], PACK[-4 * size :: 4]):
        for one, other in combinations(range(size), 2):
            hand = cards.copy()
            hand[one] = int(hand[other])
            with pytest.raises(ValueError, match="twice"):
                evaluate(hand)


def test_the_fast_evaluator_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(evaluate)) is evaluate


def test_importing_builds_no_table():
    code = """
from cardgames import poker
def built():
    tables = ["_narrow", "_wide", "_fives", "_by_ranks", "_by_suit"]
    sizes = [len(getattr(poker.fast, name)) for name in tables]
    return [size > 0 for size in [poker.ranking.cache_info().currsize, *sizes]]
before = built()
poker.evaluate(poker.Deck().draw(5))
print(before, built())
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == f"{[False] * 6} {[True] * 6}"
