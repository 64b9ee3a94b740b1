"""Holding, riffling and shuffling a few things (chapter 4)."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

__all__ = ["Packet", "fair_shuffle", "riffle"]


class Packet:
    """A few cards that can be counted and looked through, but not changed.

    >>> packet = Packet(["A♠", "K♡"])
    >>> len(packet), list(packet)
    (2, ['A♠', 'K♡'])
    """

    def __init__(self, cards: Iterable[object]) -> None:
        self._cards = list(cards)

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[object]:
        return iter(self._cards)


def riffle(cards: Sequence[object]) -> Iterator[object]:
    """An even number of cards after a perfect riffle, which keeps the top card on top.

    >>> list(riffle([1, 2, 3, 4, 5, 6]))
    [1, 4, 2, 5, 3, 6]
    """
    half = len(cards) // 2
    for place in range(half):
        yield cards[place]
        yield cards[half + place]


def fair_shuffle(items: list[Any], rng: random.Random) -> None:
    """Shuffle in place, so that every order is equally likely (Fisher and Yates).

    >>> items = [1, 2, 3, 4]
    >>> fair_shuffle(items, random.Random(1))
    >>> items
    [2, 4, 3, 1]
    """
    for place in range(len(items)):
        pick = rng.randrange(place, len(items))
        items[place], items[pick] = items[pick], items[place]
