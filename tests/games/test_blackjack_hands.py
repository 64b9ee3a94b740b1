"""Hands and piles, and the quick stand-ins that a simulation uses."""

import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardgames.blackjack import Card, Deck, DrawPile, Hand, Pile, Scorer, card_factory, parse_cards
from cardgames.blackjack.quick import QuickCard, QuickHand, QuickRandom
from cardgames.studies.subclasses import OneEyedJack

RANKS = st.lists(st.integers(1, 13), max_size=9)


def faces(cards):
    return " ".join(str(card).strip() for card in cards)


@pytest.mark.parametrize(
    ("text", "hard", "soft", "value"),
    [
        ("", 0, 0, 0),
        ("5 6", 11, 11, 11),
        ("A A", 2, 12, 12),
        ("A A K", 12, 22, 12),
        ("A A A 6", 9, 19, 19),
        ("K Q A", 21, 31, 21),
        ("K Q 5", 25, 25, 25),
    ],
)
def test_totals(text, hard, soft, value):
    hand = Hand(*parse_cards(text))
    assert (hand.hard(), hand.soft(), hand.value()) == (hard, soft, value)


@settings(derandomize=True, deadline=None)
@given(RANKS)
def test_the_value_is_the_best_of_every_way_to_count_the_aces(ranks):
    ways = {sum(way) for way in product(*[(1, 11) if r == 1 else (min(r, 10),) for r in ranks])}
    hand = Hand(*(card_factory(rank, "♠") for rank in ranks))
    assert hand.value() == max((way for way in ways if way <= 21), default=min(ways))
    assert hand.busted() == (min(ways) > 21)
    assert hand.blackjack() == (len(ranks) == 2 and 21 in ways)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(RANKS, st.integers(0, 3))
def test_a_quick_hand_equals_the_plain_one(ranks, dealt):
    plain = Hand(*(card_factory(rank, "♠") for rank in ranks))
    quick = QuickHand(*(QuickCard(rank, "♠") for rank in ranks[:dealt]))
    for rank in ranks[dealt:]:
        quick.add(QuickCard(rank, "♠"))
    for method in ("hard", "value", "size", "blackjack", "busted"):
        assert getattr(quick, method)() == getattr(plain, method)()


@pytest.mark.parametrize("size", [0, 1, 2, 52, 64, 416])
def test_a_quick_shuffle_equals_the_plain_one(size):
    plain, quick = list(range(size)), list(range(size))
    random.Random(size).shuffle(plain)
    QuickRandom(size).shuffle(quick)
    assert quick == plain


@pytest.mark.parametrize("text", ["1", "11", "♠", "Ax", "7♥"])
def test_a_malformed_card_is_refused(text):
    with pytest.raises(ValueError, match="a card is written like"):
        parse_cards(text)


def test_discarding_takes_the_exact_card():
    pile = Pile(*parse_cards("7♣ 7♡ 2♡"))
    pile.discard(Card(7, "♡"))
    assert faces(pile) == "7♣ 2♡"
    with pytest.raises(ValueError, match="no 7♡"):
        pile.discard(Card(7, "♡"))


def test_a_refused_draw_takes_nothing():
    pile = DrawPile(*parse_cards("2 3")) + Pile(*parse_cards("4"))
    with pytest.raises(ValueError, match="cannot draw 4"):
        pile.draw_many(4)
    assert faces(pile.draw_many(3)) == "2♠ 3♠ 4♠"


def test_scorers_do_not_share_a_table():
    table = {1: 4, 13: 3, 12: 2, 11: 1}
    bridge = Scorer(table)
    table[1] = 11
    assert (bridge.total(Deck()), Scorer(table).total(Deck())) == (40, 68)


@pytest.mark.parametrize(
    ("others", "soft", "value"), [("K", 21, 21), ("A", 12, 12), ("K 5", 26, 16)]
)
def test_a_hand_asks_any_card_for_its_soft_value(others, soft, value):
    hand = Hand(OneEyedJack("♠"), *parse_cards(others))
    assert (hand.soft(), hand.value()) == (soft, value)
