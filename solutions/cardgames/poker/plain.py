"""The evaluator that is taught: look up every five of the cards, and keep the best."""

from collections.abc import Sequence
from itertools import combinations

from cardgames.poker.cards import Card, prime_product_from_hand
from cardgames.poker.census import ranking
from cardgames.poker.hands import is_flush, strength


def evaluate(cards: Sequence[int]) -> int:
    """The place of the best five of 5 to 7 cards, from 1 (a royal flush) to 7462.

    >>> evaluate([Card(name) for name in "As Ks Qs Js Ts 2d".split()])
    1
    """
    if len(cards) not in (5, 6, 7):
        raise ValueError(f"a hand is 5 to 7 cards, not {len(cards)}")
    if len(set(cards)) < len(cards):
        raise ValueError("a card is in the hand twice")
    places = ranking(strength)
    fives = combinations(map(Card, cards), 5)
    return min(places[is_flush(five), prime_product_from_hand(five)] for five in fives)
