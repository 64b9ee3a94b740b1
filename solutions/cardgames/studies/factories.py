"""The exercises of chapter 3 that are no part of the game."""

from collections.abc import Callable
from typing import TypeVar

from cardgames.blackjack.cards import Card, card_factory
from cardgames.blackjack.suits import Suit

__all__ = ["HouseCard", "Suit", "full_pack"]

AnyCard = TypeVar("AnyCard")


class HouseCard(Card):
    """A card class that carries its factories with it.

    >>> HouseCard.make(1, "♠"), HouseCard.parse("10♡")
    (AceCard(rank=1, suit='♠'), Card(rank=10, suit='♡'))
    """

    __slots__ = ()

    @staticmethod
    def make(rank: int, suit: str) -> Card:
        """A card of the class that its rank calls for."""
        return card_factory(rank, suit)

    @staticmethod
    def parse(text: str) -> Card:
        """The card that prints as `text`, with or without spaces around it."""
        text = text.strip()
        name, suit = text[:-1], text[-1:]
        names = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
        ranks = {each: rank for rank, each in enumerate(names, start=1)}
        if name not in ranks:
            raise ValueError(f"a card is a rank and a suit, such as 'Q♠', not {text!r}")
        return HouseCard.make(ranks[name], suit)


def full_pack(factory: "Callable[[int, str], AnyCard]") -> "list[AnyCard]":
    """All 52 cards, as `factory` makes them: suit by suit, from the ace to the king.

    >>> pack = full_pack(card_factory)
    >>> len(pack), pack[0], pack[-1]
    (52, AceCard(rank=1, suit='♣'), FaceCard(rank=13, suit='♠'))
    """
    return [factory(rank, suit.value) for suit in Suit for rank in range(1, 14)]
