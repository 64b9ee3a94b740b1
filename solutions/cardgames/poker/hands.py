"""What five cards make."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

from cardgames.poker.cards import Card


class Category(IntEnum):
    """The kinds of hand. A greater one beats a lesser.

    >>> print(max(Category.FLUSH, Category.FULL_HOUSE))
    full house
    """

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


def is_flush(cards: Sequence[Card]) -> bool:
    """Whether five cards are all of one suit."""
    shared = 0b1111 << 12
    for card in cards:
        shared &= card
    return shared != 0


def straight_top(cards: Sequence[Card]) -> int | None:
    """The top rank of the straight that five cards make, if they do. In A2345 it is the five's.

    >>> straight_top([Card(name) for name in "As 2d 3c 4h 5s".split()])
    3
    """
    ranks = 0
    for card in cards:
        ranks |= card.bitrank
    lowest = min(card.rank for card in cards)
    if ranks == 0b11111 << lowest:
        return lowest + 4
    return 3 if ranks == 0b1_0000_0000_1111 else None


def strength(cards: Sequence[Card]) -> tuple[int, ...]:
    """The category of five cards, then the ranks that break a tie. The greater tuple wins.

    >>> strength([Card(name) for name in "2s 7d Ac 2h 7s".split()])
    (<Category.TWO_PAIR: 2>, 5, 0, 12)
    """
    top = straight_top(cards)
    if top is not None:
        return (Category.STRAIGHT_FLUSH if is_flush(cards) else Category.STRAIGHT, top)
    counts = Counter(card.rank for card in cards)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    categories = {
        (4, 1): Category.FOUR_OF_A_KIND,
        (3, 2): Category.FULL_HOUSE,
        (3, 1, 1): Category.THREE_OF_A_KIND,
        (2, 2, 1): Category.TWO_PAIR,
        (2, 1, 1, 1): Category.PAIR,
        (1, 1, 1, 1, 1): Category.FLUSH if is_flush(cards) else Category.HIGH_CARD,
    }
    return (categories[tuple(counts[rank] for rank in ranks)], *ranks)
