"""Three ways in which cards stay out of a game (chapter 5)."""

import random
from collections.abc import Iterable, Iterator
from itertools import islice

from cardgames.blackjack import Card, Deck

__all__ = ["PiquetDeck", "burn", "cut_point"]


class PiquetDeck(Deck):
    """The 32 cards of piquet: the aces, and the sevens to the kings.

    >>> len(PiquetDeck())
    32
    """

    def __init__(self, *, rng: random.Random | None = None) -> None:
        super().__init__(rng=rng)
        self.cards = [card for card in self.cards if card.rank == Card.Ace or card.rank >= 7]


def burn(cards: Iterable[object], count: int) -> Iterator[object]:
    """An iterator over all but the first `count` cards.

    >>> list(burn("AKQJ", 1))
    ['K', 'Q', 'J']
    """
    return islice(cards, count, None)


def cut_point(target: int, rng: random.Random) -> int:
    """Where a dealer who aims at `target` puts the cut card: up to six cards either side.

    >>> 46 <= cut_point(52, random.Random()) <= 58
    True
    """
    return rng.randint(target - 6, target + 6)
