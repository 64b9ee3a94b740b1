"""The solitaire library."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardgames.solitaire import Card, Deck, Hand, discard, first_win, play, tally, trace

deals = given(st.permutations(Deck()))
quickly = settings(derandomize=True, max_examples=30, deadline=None)


def parse(text):
    return [Card(*face) for face in text.split()]


def test_cards_are_equal_and_hash_by_rank_and_suit():
    assert Card("7", "♥") == Card("7", "♥") != Card("7", "♦")
    assert len(set(Deck() + Deck())) == len(Deck()) == 52


@pytest.mark.parametrize("face", [("1", "♠"), (1, "♠"), ("A2", "♠"), ("", "♠"), ("A", "♡")])
def test_a_bad_card_is_refused(face):
    with pytest.raises(ValueError, match="ranks are"):
        Card(*face)


def test_piles_are_lists_that_print_compactly():
    hand = Hand(parse("T♦ A♠"))
    assert isinstance(hand, list) and isinstance(Deck(), list)
    assert (str(hand), len(str(Deck()))) == ("T♦ A♠", 52 * 3 - 1)
    assert type(hand[:1]) is list


@pytest.mark.parametrize(
    ("dealt", "left"),
    [
        ("", ""),
        ("7♠ 7♥ 7♦", "7♠ 7♥ 7♦"),
        ("2♣ 9♥ K♦ 7♠", "2♣ 9♥ K♦ 7♠"),
        ("2♠ 9♥ K♦ 2♥", ""),
        ("2♠ 9♥ K♦ 7♠", "2♠ 7♠"),
        ("2♠ 9♥ K♦ 2♥ 8♦", "8♦"),
        ("J♥ 7♥ K♥ 5♦ Q♠ 4♥", "J♥ 4♥"),
        ("7♥ 4♣ 3♠ A♦ 6♠ K♣ 3♣ 7♠", ""),
    ],
)
def test_play(dealt, left):
    hand = play(iter(parse(dealt)))
    assert type(hand) is Hand and str(hand) == left


@quickly
@deals
def test_a_game_leaves_no_move_anywhere_and_the_deal_untouched(cards):
    dealt = list(cards)
    hand = play(cards)
    assert cards == dealt
    assert not any(discard(Hand(hand[:end])) for end in range(len(hand) + 1))


@quickly
@deals
def test_the_trace_is_the_game_and_accounts_for_every_card(cards):
    moves = list(trace(cards))
    assert [move.dealt for move in moves if move.dealt] == cards
    assert moves[-1].hand == play(cards)
    accounted = [card for move in moves for card in move.removed] + moves[-1].hand
    assert len(accounted) == 52 and set(accounted) == set(cards)


def test_the_first_win_is_the_first():
    games, cards = first_win(random.Random(1))
    assert set(cards) == set(Deck()) and not play(cards)
    assert (tally(games - 1, random.Random(1))[0], tally(games, random.Random(1))[0]) == (0, 1)
    with pytest.raises(RuntimeError, match="no win"):
        first_win(random.Random(1), limit=games - 1)


def test_the_odds_are_the_known_ones():
    left = tally(20_000, random.Random(0))
    # Each allowance is three standard errors.
    assert left[0] / 20_000 == pytest.approx(0.0071, abs=0.0018)
    assert sum(left.elements()) / 20_000 == pytest.approx(13.3, abs=0.16)
