"""Short ways to set up a moment of play, and to see what came of it. The checks use them.

>>> wager = wager_on("K♣ 6♡")
>>> wager.hand.add(dealing("4♠ 9♢")())
>>> faces(wager.hand), wager.bet
('K♣ 6♡ 4♠', Decimal('10'))
"""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import islice

from cardgames.blackjack import Card, Dealer, Display, Hand, Player, Wager, parse_cards

__all__ = ["Log", "dealing", "faces", "hand_of", "wager_on"]


def faces(cards: Iterable[Card]) -> str:
    """The first 60 cards as text, since `==` cannot tell their suits apart."""
    return " ".join(str(card).strip() for card in islice(cards, 60))


def hand_of(text: str) -> Hand:
    """A hand of the cards that are named."""
    return Hand(*parse_cards(text))


def wager_on(text: str, bet: int = 10, *, split: bool = False, done: bool = False) -> Wager:
    """A wager on a hand of the cards that are named."""
    return Wager(hand_of(text), Decimal(bet), split=split, done=done)


def dealing(text: str) -> Callable[[], Card]:
    """A `next_card` that gives these cards in turn."""
    return iter(parse_cards(text)).__next__


class Log(Display):
    """Keeps the `events` of a game as words, and the number of cards that the dealer showed."""

    def __init__(self) -> None:
        self.events: list[str] = []
        self.dealer_cards = 0

    def dealt(self, up: Card, players: Sequence[Player]) -> None:
        self.events.append("deal")

    def insured(self, player: Player, gain: Decimal) -> None:
        self.events.append("insurance")

    def moved(self, player: Player, wager: Wager, move: str) -> None:
        self.events.append(move)

    def revealed(self, dealer: Dealer) -> None:
        self.events.append("reveal")
        self.dealer_cards = len(dealer.hand)

    def paid(self, player: Player, wager: Wager, gain: Decimal) -> None:
        self.events.append("pay")
