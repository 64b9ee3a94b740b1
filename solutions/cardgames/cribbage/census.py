"""Scoring all 12,994,800 shows, by scoring equivalent ones once.

A show is a hand and its starter. Fifteens, pairs and runs see only the five ranks. The suits
matter only as a flush of four, a flush of five, or nobs. Shows that agree in all of that are
equivalent.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations_with_replacement, pairwise, product

from cardgames.cribbage.cards import JACK, SUITS, Card, Deck
from cardgames.cribbage.scoring import score

_Suiting = tuple[tuple[str, ...], int]
"""A suit for each of five ranks, and the position of the starter among them."""


def score_table(*, crib: bool = False) -> dict[int, int]:
    """How many of all the shows make each score, lowest score first."""
    table = Counter[int]()
    for hand, starter, count in distinct_shows(Deck()):
        table[score(hand, starter, crib=crib).total] += count
    return dict(sorted(table.items()))


def distinct_shows(deck: Iterable[Card]) -> Iterator[tuple[list[Card], Card, int]]:
    """A hand and a starter of each kind from a full deck, with how many shows they stand for.

    >>> sum(count for hand, starter, count in distinct_shows(Deck()))
    12994800
    """
    cards = {(card.rank, card.suit): card for card in deck}
    if cards.keys() != set(product(range(1, 14), SUITS)):
        raise ValueError("the deck must hold all 52 cards")
    for ranks in combinations_with_replacement(range(1, 14), 5):
        # The suits fall in the same ways for any ranks with the same repeats and the same jacks.
        shape = tuple(JACK if rank == JACK else ranks.index(rank) for rank in ranks)
        for (suits, cut), count in _suitings(shape):
            hand = [cards[key] for key in zip(ranks, suits, strict=True)]
            starter = hand.pop(cut)
            yield hand, starter, count


@cache
def _suitings(shape: tuple[int, ...]) -> list[tuple[_Suiting, int]]:
    """One suiting of each kind, and how many there are of that kind."""
    kinds = defaultdict[tuple[bool, bool, bool], list[_Suiting]](list)
    for suits in product(SUITS, repeat=5):
        cards = list(zip(shape, suits, strict=True))
        if any(a[0] == b[0] and a[1] >= b[1] for a, b in pairwise(cards)):
            continue  # a card twice, or the same cards in another order
        for cut, suit in enumerate(suits):
            hand = cards[:cut] + cards[cut + 1 :]
            held = {suit for _, suit in hand}
            kinds[len(held) == 1, held == {suit}, (JACK, suit) in hand].append((suits, cut))
    return [(alike[0], len(alike)) for alike in kinds.values()]
