"""Canasta's cards, put together from mixins (chapter 12).

The model, an abstract card with ranked, natural and wild mixins, follows the essay *OO Design and
Card Games*.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import ClassVar

__all__ = [
    "SUITS",
    "Ace",
    "Card",
    "Deck",
    "Deuce",
    "HighRank",
    "Joker",
    "LowRank",
    "Natural",
    "Ranked",
    "Trey",
    "Wild",
    "canasta_bonus",
    "is_meld",
]

SUITS = ("♣", "♢", "♡", "♠")


class Card(ABC):
    """What the game may ask of any card. A card equals only itself: the deck has two of each."""

    @abstractmethod
    def points(self) -> int:
        """What the card is worth."""

    @abstractmethod
    def matches(self, other: "Card") -> bool:
        """Whether the two cards can lie together in a meld."""

    def replace_me(self) -> bool:
        """Whether a player who draws this card lays it down and draws again."""
        return False

    def safe_discard(self) -> bool:
        """Whether discarding this card keeps the next player from taking the pile."""
        return False

    def __str__(self) -> str:
        return type(self).__name__

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Ranked:
    """A mixin for a card with a rank and a suit. A class narrows `ranks` to those it stands for.

    >>> print(HighRank(12, "♡"), repr(HighRank(12, "♡")))
    Q♡ HighRank(12, '♡')
    """

    ranks: ClassVar[Collection[int]] = range(1, 14)

    def __init__(self, rank: int, suit: str) -> None:
        if rank not in self.ranks:
            allowed = ", ".join(map(str, self.ranks))
            raise ValueError(f"{type(self).__name__} cannot have rank {rank!r}, only {allowed}")
        if suit not in SUITS:
            raise ValueError(f"a suit is one of ♣ ♢ ♡ ♠, not {suit!r} (spelt {suit!a})")
        self.rank = rank
        self.suit = suit

    def __str__(self) -> str:
        letters = {1: "A", 11: "J", 12: "Q", 13: "K"}
        return f"{letters.get(self.rank, self.rank)}{self.suit}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.rank}, {self.suit!r})"


class Natural:
    """A mixin for a card that stands for its own rank. It needs `Ranked` beside it.

    >>> five = LowRank(5, "♣")
    >>> five.matches(LowRank(5, "♡")), five.matches(LowRank(6, "♣")), five.matches(Joker())
    (True, False, True)
    """

    rank: int

    def matches(self, other: Card) -> bool:
        """True for a natural card of the same rank, and for any card that is not natural."""
        if isinstance(other, Natural):
            return self.rank == other.rank
        return isinstance(other, Card)


class Wild:
    """A mixin for a card that can stand for any other."""

    def matches(self, other: Card) -> bool:
        """Always true."""
        return True


class Joker(Wild, Card):
    """Wild, with no rank or suit."""

    def points(self) -> int:
        """Always 50."""
        return 50


class Deuce(Ranked, Wild, Card):
    """A two: it has a rank and a suit, and yet it is wild.

    >>> Deuce(2, "♣").matches(Ace(1, "♡"))
    True
    """

    ranks = (2,)

    def points(self) -> int:
        """Always 20."""
        return 20


class Trey(Ranked, Natural, Card):
    """A three. A red one is a bonus, and a black one blocks the discard pile.

    >>> [(three.points(), three.replace_me()) for three in (Trey(3, "♢"), Trey(3, "♠"))]
    [(100, True), (5, False)]
    """

    ranks = (3,)

    @property
    def red(self) -> bool:
        """Whether this is a diamond or a heart."""
        return self.suit in ("♢", "♡")

    def points(self) -> int:
        """100 if red, and 5 if black."""
        return 100 if self.red else 5

    def replace_me(self) -> bool:
        """True for a red three."""
        return self.red

    def safe_discard(self) -> bool:
        """True for a black three."""
        return not self.red


class LowRank(Ranked, Natural, Card):
    """A four, five, six or seven."""

    ranks = range(4, 8)

    def points(self) -> int:
        """Always 5."""
        return 5


class HighRank(Ranked, Natural, Card):
    """An eight, nine, ten, jack, queen or king."""

    ranks = range(8, 14)

    def points(self) -> int:
        """Always 10."""
        return 10


class Ace(Ranked, Natural, Card):
    """An ace, whose rank is 1."""

    ranks = (1,)

    def points(self) -> int:
        """Always 20."""
        return 20


class Deck(list[Card]):
    """Two packs and four jokers, unshuffled. Each of the 108 is an object of its own.

    >>> len(Deck()), sum(card.points() for card in Deck())
    (108, 1580)
    """

    def __init__(self) -> None:
        super().__init__(Joker() for _ in range(4))
        for suit in SUITS * 2:
            self.extend([Ace(1, suit), Deuce(2, suit), Trey(3, suit)])
            self.extend(LowRank(rank, suit) for rank in range(4, 8))
            self.extend(HighRank(rank, suit) for rank in range(8, 14))


def is_meld(cards: Collection[Card], *, going_out: bool = False) -> bool:
    """Whether these cards may be laid down together.

    >>> is_meld([Ace(1, "♠"), Ace(1, "♡"), Joker()])
    True
    >>> is_meld([Ace(1, "♠"), Joker(), Joker()])
    False
    """
    naturals = [card for card in cards if isinstance(card, Natural)]
    wilds = len(cards) - len(naturals)
    if len(cards) < 3 or len(naturals) < 2 or wilds > 3:
        return False
    ranks = {card.rank for card in naturals}
    if ranks == {3}:  # only black threes are safe discards
        return going_out and all(card.safe_discard() for card in cards)
    return len(ranks) == 1


def canasta_bonus(cards: Collection[Card]) -> int:
    """500 for a meld of seven or more naturals, 300 if some are wild, and 0 for anything else.

    >>> kings = [HighRank(13, suit) for suit in SUITS * 2]
    >>> canasta_bonus(kings[:7]), canasta_bonus([*kings[:6], Joker()]), canasta_bonus(kings[:6])
    (500, 300, 0)
    """
    if len(cards) < 7 or not is_meld(cards):
        return 0
    return 500 if all(isinstance(card, Natural) for card in cards) else 300
