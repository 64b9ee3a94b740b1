"""Which two of the six cards dealt to give to the crib."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from cardgames.cribbage.cards import Card, Deck
from cardgames.cribbage.scoring import score


@dataclass(frozen=True)
class Discard:
    """Four cards to keep, two to throw, and the kept hand's average over the 46 starters."""

    keep: tuple[Card, ...]
    throw: tuple[Card, ...]
    average: float


def best_discard(six: Sequence[Card]) -> Discard:
    """The discard that leaves the best hand on average. It ignores the crib and the play.

    >>> best = best_discard(Deck.from_names("5♣ 5♢ 5♡ J♠ 2♣ 9♢"))
    >>> print(*best.throw, round(best.average, 2))
    2♣ 9♢ 16.65
    """
    return max(_discards(six), key=lambda discard: discard.average)


def _discards(six: Sequence[Card]) -> Iterator[Discard]:
    dealt = {(card.rank, card.suit) for card in six}
    if not len(six) == len(dealt) == 6:
        raise ValueError("a deal is six different cards")
    starters = [card for card in Deck() if (card.rank, card.suit) not in dealt]
    for keep in combinations(six, 4):
        throw = tuple(card for card in six if card not in keep)
        yield Discard(keep, throw, fmean(score(keep, starter).total for starter in starters))
