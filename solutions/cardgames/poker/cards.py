"""A card that is an `int`, and a deck of them."""

import math
import random
from collections.abc import Iterable
from typing import Self

RANKS = "23456789TJQKA"
PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
SUITS = {"s": 1, "h": 2, "d": 4, "c": 8}


class Card(int):
    """A card, made from its name or its number: `xxxbbbbb bbbbbbbb cdhsrrrr xxpppppp`.

    That is a bit for the rank (b), a bit for the suit (cdhs), the rank (r), and its prime (p).

    >>> king = Card("Kd")
    >>> int(king), king.rank, king.suit, king.bitrank, king.prime
    (134236965, 11, 4, 2048, 37)
    >>> Card(134236965), king.pretty_string
    (Card('Kd'), '[ K ♦ ]')
    """

    __slots__ = ()

    def __new__(cls, value: str | int) -> Self:
        if isinstance(value, str):
            if len(value) != 2 or value[0] not in RANKS or value[1] not in SUITS:
                raise ValueError(f"a card is one of {RANKS} and then s, h, d or c, not {value!r}")
            rank, suit = RANKS.index(value[0]), SUITS[value[1]]
        else:
            rank, suit = (value >> 8) & 0b1111, (value >> 12) & 0b1111
            if rank >= len(RANKS) or suit not in SUITS.values():
                raise ValueError(f"{value} is no card's number")
        number = (1 << (16 + rank)) | (suit << 12) | (rank << 8) | PRIMES[rank]
        if not isinstance(value, str) and value != number:
            raise ValueError(f"{value} is no card's number")
        return super().__new__(cls, number)

    @property
    def rank(self) -> int:
        """0 (deuce) to 12 (ace)."""
        return (self >> 8) & 0b1111

    @property
    def suit(self) -> int:
        """1 (spades), 2 (hearts), 4 (diamonds) or 8 (clubs)."""
        return (self >> 12) & 0b1111

    @property
    def bitrank(self) -> int:
        """The rank as one bit of thirteen."""
        return self >> 16

    @property
    def prime(self) -> int:
        """2 (deuce) to 41 (ace)."""
        return self & 0b111111

    @property
    def pretty_string(self) -> str:
        """The card for a player to read."""
        symbol = {1: "♠", 2: "♥", 4: "♦", 8: "♣"}[self.suit]
        return f"[ {RANKS[self.rank]} {symbol} ]"

    def __str__(self) -> str:
        letters = {bit: letter for letter, bit in SUITS.items()}
        return RANKS[self.rank] + letters[self.suit]

    def __repr__(self) -> str:
        return f"Card({str(self)!r})"


class Deck:
    """The 52 cards, shuffled.

    >>> deck = Deck(rng=random.Random(1))
    >>> len(deck.draw(5)), len(deck)
    (5, 47)
    """

    def __init__(self, *, rng: random.Random | None = None) -> None:
        self.cards = [Card(rank + suit) for rank in RANKS for suit in SUITS]
        self.rng = random.Random() if rng is None else rng
        self.shuffle()

    def __len__(self) -> int:
        return len(self.cards)

    def shuffle(self) -> None:
        """Put the cards that are left in a random order."""
        self.rng.shuffle(self.cards)

    def draw(self, n: int = 1) -> list[Card]:
        """Take `n` cards from the top. If too few are left, take none and raise `ValueError`."""
        if not 0 <= n <= len(self):
            raise ValueError(f"cannot draw {n} from a deck of {len(self)}")
        drawn = self.cards[:n]
        del self.cards[:n]
        return drawn


def card_strings_to_int(names: Iterable[str]) -> list[Card]:
    """The cards with these names."""
    return [Card(name) for name in names]


def prime_product_from_hand(cards: Iterable[int]) -> int:
    """A number that tells which ranks a hand holds, whatever their order and their suits.

    >>> prime_product_from_hand(card_strings_to_int(["2c", "2d", "4s"]))
    20
    """
    return math.prod(card & 0b111111 for card in cards)


def card_list_to_pretty_str(cards: Iterable[int]) -> str:
    """The cards for a player to read.

    >>> card_list_to_pretty_str([Card("Kd"), 529159])
    '[ K ♦ ] [ 5 ♠ ]'
    """
    return " ".join(Card(card).pretty_string for card in cards)
