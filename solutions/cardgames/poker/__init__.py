"""Poker, with each card packed into an `int` (chapter 13).

The encoding, the prime products and the numbering of hands from 1 to 7462 are Cactus Kev's. The
card and the deck cover what those of the `texasholdem` package do.

`evaluate` here is the fast one. `cardgames.poker.plain.evaluate` is the one that is taught.
"""

from cardgames.poker.cards import (
    PRIMES,
    RANKS,
    SUITS,
    Card,
    Deck,
    card_list_to_pretty_str,
    card_strings_to_int,
    prime_product_from_hand,
)
from cardgames.poker.census import distinct_hands, ranking
from cardgames.poker.fast import evaluate
from cardgames.poker.hands import Category, is_flush, straight_top, strength

__all__ = [
    "PRIMES",
    "RANKS",
    "SUITS",
    "Card",
    "Category",
    "Deck",
    "card_list_to_pretty_str",
    "card_strings_to_int",
    "distinct_hands",
    "evaluate",
    "is_flush",
    "prime_product_from_hand",
    "ranking",
    "straight_top",
    "strength",
]
