"""The show: what four cards and the starter are worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardgames.cribbage.cards import Card
from cardgames.cribbage.rules import Combination, Fifteens, Flush, Nobs, Pairs, Runs


@dataclass(frozen=True)
class Score:
    """A hand, its starter, and each combination that they make."""

    hand: Sequence[Card]
    starter: Card
    combinations: Sequence[Combination]

    def __post_init__(self) -> None:
        if len(self.hand) != 4:
            raise ValueError(f"a hand is four cards, not {len(self.hand)}")
        if len({(card.rank, card.suit) for card in [*self.hand, self.starter]}) < 5:
            raise ValueError("the hand and the starter must be five different cards")

    @property
    def total(self) -> int:
        """The points of all the combinations."""
        return sum(found.points for found in self)

    def __iter__(self) -> Iterator[Combination]:
        return iter(self.combinations)

    def __len__(self) -> int:
        return len(self.combinations)

    def __str__(self) -> str:
        return "\n".join([*map(str, self), f"{self.total:2}  in all"])


def score(hand: Sequence[Card], starter: Card, *, crib: bool = False) -> Score:
    """Everything that a hand of four, or a crib, scores with this starter.

    >>> from cardgames.cribbage import Deck
    >>> *hand, starter = Deck.from_names("2♣ 9♢ 10♡ 8♠ 4♣")
    >>> print(score(hand, starter))
     2  fifteen  2♣ 9♢ 4♣
     3  run      8♠ 9♢ 10♡
     5  in all
    """
    rules = [Fifteens(), Pairs(), Runs(), Flush(crib=crib), Nobs()]
    return Score(hand, starter, [found for rule in rules for found in rule.find(hand, starter)])
