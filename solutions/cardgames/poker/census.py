"""The 7,462 different hands of five cards, and their order."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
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


@cache
def _hands_by_key() -> dict[tuple[bool, int], list[Card]]:
    return {(is_flush(hand), prime_product_from_hand(hand)): hand for hand, _ in distinct_hands()}


@lru_cache(maxsize=8)
def ranking(strength: Callable[[list[Card]], Any]) -> Mapping[tuple[bool, int], int]:
    """Each hand's place from 1 down to 7462, by whether it is a flush and by its prime product.

    The hands are sorted by `strength`, once: the table is kept for later calls.
    """
    hands = _hands_by_key()
    keys = sorted(hands, key=lambda key: strength(hands[key].copy()), reverse=True)
    return {key: place for place, key in enumerate(keys, start=1)}
