"""Cribbage's cards, and the deck that makes them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

JACK = 11
SUITS = ("♣", "♢", "♡", "♠")
_RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")


@dataclass(frozen=True)
class Card(ABC):
    """A rank from 1 (ace) to 13 (king), and a suit. A card has no points of its own."""

    rank: int
    suit: str

    @property
    @abstractmethod
    def pips(self) -> int:
        """What the card adds towards 15 or 31."""


class RankCard(Card):
    """An ace to a ten.

    >>> ace = RankCard(1, "♣")
    >>> str(ace), ace.pips
    ('A♣', 1)
    """

    def __init__(self, rank: int, suit: str) -> None:
        if rank not in range(1, 11) or suit not in SUITS:
            raise ValueError(f"a rank card is 1 to 10 of ♣ ♢ ♡ ♠, not {rank!r} of {suit!r}")
        super().__init__(rank, suit)

    @property
    def pips(self) -> int:
        """The rank."""
        return self.rank

    def __str__(self) -> str:
        return f"{'A' if self.rank == 1 else self.rank}{self.suit}"


class FaceCard(Card):
    """A jack, queen or king.

    >>> king = FaceCard(13, "♣")
    >>> str(king), king.pips
    ('K♣', 10)
    """

    def __init__(self, rank: int, suit: str) -> None:
        if rank not in range(11, 14) or suit not in SUITS:
            raise ValueError(f"a face card is 11 to 13 of ♣ ♢ ♡ ♠, not {rank!r} of {suit!r}")
        super().__init__(rank, suit)

    @property
    def pips(self) -> int:
        """Always 10."""
        return 10

    def __str__(self) -> str:
        return f"{'JQK'[self.rank - 11]}{self.suit}"


class Deck(list[Card]):
    """A list of cards: all 52, unshuffled, unless others are given.

    >>> len(Deck())
    52
    >>> Deck.from_names("5♡ J♣")
    [RankCard(rank=5, suit='♡'), FaceCard(rank=11, suit='♣')]
    """

    def __init__(self, cards: Iterable[Card] | None = None) -> None:
        if cards is None:
            ranks = range(1, 14)
            cards = [self.make_card(rank, suit) for suit in "♣♢♡♠" for rank in ranks]
        super().__init__(cards)

    @classmethod
    def make_card(cls, rank: int, suit: str) -> Card:
        """A card of the class that its rank calls for."""
        return RankCard(rank, suit) if rank <= 10 else FaceCard(rank, suit)

    @classmethod
    def from_names(cls, names: str) -> Self:
        """A deck of just these cards, in this order."""
        return cls([cls.make_card(*read_name(name)) for name in names.split()])


def read_name(name: str) -> tuple[int, str]:
    """The rank and the suit in a card's name.

    >>> read_name("Q♡"), read_name("10♣")
    ((12, '♡'), (10, '♣'))
    """
    rank, suit = name[:-1], name[-1:]
    if rank not in _RANKS or suit not in SUITS:
        raise ValueError(f"a name is A, 2 to 10, J, Q or K and then ♣ ♢ ♡ or ♠, not {name!r}")
    return _RANKS.index(rank) + 1, suit
