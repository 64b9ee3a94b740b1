"""The 7,462 different hands of five cards, and their order."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, prod
from typing import Any

from cardgames.poker.cards import RANKS, SUITS, Card, prime_product_from_hand
from cardgames.poker.hands import is_flush


def distinct_hands() -> Iterator[tuple[list[Card], int]]:
    """A hand of each value, with how many hands tie with it, itself included.

    >>> counts = [count for hand, count in distinct_hands()]
    >>> len(counts), sum(counts)
    (7462, 2598960)
    """
    cards = {rank: [Card(rank + suit) for suit in SUITS] for rank in RANKS}
    for ranks in combinations_with_replacement(RANKS, 5):
        repeats = Counter(ranks).values()
        count = prod(comb(4, times) for times in repeats)
        if len(repeats) == 5:
            yield [cards[rank][0] for rank in ranks], 4
            count -= 4
        if count:  # Taking the suits in turn makes no flush, and repeats no card.
            yield [cards[rank][turn % 4] for turn, rank in enumerate(ranks)], count


@lru_cache(maxsize=8)
def ranking(strength: Callable[[list[Card]], Any]) -> Mapping[tuple[bool, int], int]:
    """Each hand's place from 1 down to 7462, by whether it is a flush and by its prime product.

    The hands are sorted by `strength`, once: the table is kept for later calls.
    """
    hands = sorted((hand for hand, _ in distinct_hands()), key=strength, reverse=True)
    return {
        (is_flush(hand), prime_product_from_hand(hand)): place
        for place, hand in enumerate(hands, start=1)
    }
