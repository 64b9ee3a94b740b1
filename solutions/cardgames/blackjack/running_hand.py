"""A faster hand, for long simulations. `Hand` is the one to learn from."""

from cardgames.blackjack.cards import Card
from cardgames.blackjack.hands import Hand


class RunningHand(Hand):
    """A hand that keeps its totals as it goes. So its cards must change through `add` alone.

    >>> hand = RunningHand(Card(1, "♣"), Card(6, "♡"))
    >>> hand.hard(), hand.value()
    (7, 17)
    """

    def __init__(self, *cards: Card) -> None:
        self.cards = []
        self._hard = self._bonus = 0
        for card in cards:
            self.add(card)

    def add(self, card: Card) -> None:
        self.cards.append(card)
        points = card.hardValue
        self._hard += points
        if points == 1:
            self._bonus = 10

    def hard(self) -> int:
        return self._hard

    def soft(self) -> int:
        return self._hard + self._bonus

    def value(self) -> int:
        return self._hard if self._hard > 11 else self._hard + self._bonus

    def blackjack(self) -> bool:
        return self._hard == 11 and self._bonus == 10 and len(self.cards) == 2
