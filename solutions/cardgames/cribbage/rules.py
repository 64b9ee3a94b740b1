"""The five ways in which a hand scores, each an object."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import TypeVar

from cardgames.cribbage.cards import JACK, Card

Item = TypeVar("Item")


@dataclass(frozen=True)
class Combination:
    """Some cards that score together."""

    name: str
    cards: Sequence[Card]
    points: int

    def __str__(self) -> str:
        return f"{self.points:2}  {self.name:8} {' '.join(map(str, self.cards))}"


class Rule(ABC):
    """One way of scoring."""

    @abstractmethod
    def find(self, hand: Sequence[Card], starter: Card) -> Iterable[Combination]:
        """Each combination of this kind."""

    def points(self, hand: Sequence[Card], starter: Card) -> int:
        """What the combinations of this kind come to."""
        return sum(found.points for found in self.find(hand, starter))


def powerset(items: Sequence[Item]) -> Iterator[tuple[Item, ...]]:
    """Every selection of the items, from none of them to all.

    >>> list(powerset("ab"))
    [(), ('a',), ('b',), ('a', 'b')]
    """
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


class Fifteens(Rule):
    """Two points for each group of cards whose pips add up to 15."""

    def find(self, hand: Sequence[Card], starter: Card) -> Iterator[Combination]:
        for group in powerset([*hand, starter]):
            if sum(card.pips for card in group) == 15:
                yield Combination("fifteen", group, 2)


class Pairs(Rule):
    """Two points for each two cards of one rank. Three of a kind is three pairs."""

    def find(self, hand: Sequence[Card], starter: Card) -> Iterator[Combination]:
        for one, other in combinations([*hand, starter], 2):
            if one.rank == other.rank:
                yield Combination("pair", (one, other), 2)


class Runs(Rule):
    """A point a card for each of the longest runs of three or more. The ace is low."""

    def find(self, hand: Sequence[Card], starter: Card) -> Iterator[Combination]:
        cards = sorted([*hand, starter], key=lambda card: card.rank)
        for length in (5, 4, 3):
            runs = [
                group
                for group in combinations(cards, length)
                if all(card.rank == group[0].rank + step for step, card in enumerate(group))
            ]
            for run in runs:
                yield Combination("run", run, length)
            if runs:
                return


class Flush(Rule):
    """Four points for a hand of one suit, or five with the starter. A crib needs all five."""

    def __init__(self, *, crib: bool = False) -> None:
        self.crib = crib

    def find(self, hand: Sequence[Card], starter: Card) -> Iterator[Combination]:
        suits = {card.suit for card in hand}
        if suits == {starter.suit}:
            yield Combination("flush", (*hand, starter), 5)
        elif len(suits) == 1 and not self.crib:
            yield Combination("flush", tuple(hand), 4)


class Nobs(Rule):
    """One point for holding the jack of the starter's suit."""

    def find(self, hand: Sequence[Card], starter: Card) -> Iterator[Combination]:
        for card in hand:
            if card.rank == JACK and card.suit == starter.suit:
                yield Combination("nobs", (card,), 1)
