"""Faster stand-ins for a card, a hand and a shuffle, for long simulations.

This module is not for study. Its classes hold no rule of play, and tests hold each equal to the
plain one, which is the one to learn.
"""

import random
from collections.abc import MutableSequence
from typing import Any

from cardgames.blackjack.cards import card_factory


class QuickCard:
    """What the game asks of a card, stored so that reading it calls no property.

    >>> QuickCard(1, "♣").softValue
    11
    """

    __slots__ = ("hardValue", "rank", "softValue", "suit")

    def __init__(self, rank: int, suit: str) -> None:
        card = card_factory(rank, suit)
        self.rank, self.suit = rank, suit
        self.hardValue, self.softValue = card.hardValue, card.softValue


class QuickHand:
    """What the game asks of a hand, with totals kept as it goes. Only `add` may change `cards`.

    >>> hand = QuickHand(QuickCard(1, "♣"), QuickCard(6, "♡"))
    >>> hand.hard(), hand.value()
    (7, 17)
    """

    __slots__ = ("_ace", "_hard", "cards")

    def __init__(self, *cards: QuickCard) -> None:
        self.cards = [*cards]
        hard, ace = 0, False
        for card in cards:
            hard += card.hardValue
            ace = ace or card.rank == 1
        self._hard, self._ace = hard, ace

    def add(self, card: QuickCard) -> None:
        self.cards.append(card)
        self._hard += card.hardValue
        if card.rank == 1:
            self._ace = True

    def hard(self) -> int:
        return self._hard

    def value(self) -> int:
        return self._hard + 10 if self._ace and self._hard <= 11 else self._hard

    def size(self) -> int:
        return len(self.cards)

    def blackjack(self) -> bool:
        return self._ace and self._hard == 11 and len(self.cards) == 2

    def busted(self) -> bool:
        return self._hard > 21


class QuickRandom(random.Random):
    """Shuffles into the same order as `Random`, without a Python call for each card."""

    def shuffle(self, x: MutableSequence[Any]) -> None:
        getrandbits = self.getrandbits
        for last in range(len(x) - 1, 0, -1):
            bits = (last + 1).bit_length()
            chosen = getrandbits(bits)
            while chosen > last:
                chosen = getrandbits(bits)
            x[last], x[chosen] = x[chosen], x[last]
