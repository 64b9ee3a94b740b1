"""Measuring a strategy by playing it (chapter 9)."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from cardgames.blackjack.cards import Card
from cardgames.blackjack.decks import Deck
from cardgames.blackjack.game import Game
from cardgames.blackjack.money import Money
from cardgames.blackjack.players import Player
from cardgames.blackjack.rules import Rules
from cardgames.blackjack.strategies import HiLo, Strategy
from cardgames.blackjack.table import Display


class Tally:
    """The mean of any number of results, and how far to trust it.

    >>> tally = Tally()
    >>> for result in (1, -1, 1, 1):
    ...     tally.add(result)
    >>> tally.mean(), tally.deviation(), tally.stderr()
    (0.5, 1.0, 0.5)
    """

    def __init__(self) -> None:
        self.count = 0
        self.total = 0.0
        self.squares = 0.0

    def add(self, result: float) -> None:
        """Take in one more result."""
        self.count += 1
        self.total += result
        self.squares += result * result

    def mean(self) -> float:
        """The average result."""
        return self.total / self.count

    def deviation(self) -> float:
        """The standard deviation of one result. It takes at least two."""
        spread = self.squares - self.total * self.mean()
        return math.sqrt(max(spread, 0) / (self.count - 1))  # rounding can dip below 0

    def stderr(self) -> float:
        """The standard error of the mean."""
        return self.deviation() / math.sqrt(self.count)

    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of the mean."""
        margin = 1.96 * self.stderr()
        return self.mean() - margin, self.mean() + margin


class FirstBet(Display):
    """Notes what the first player staked on the deal, before any double or split."""

    amount = Decimal(0)

    def dealt(self, up: Card, players: Sequence[Player]) -> None:
        self.amount = players[0].wagers[0].bet


def play_rounds(
    strategy: Strategy, rounds: int, rules: Rules | None = None, *, rng: random.Random | None = None
) -> Iterator[tuple[float, float]]:
    """Yield each round's first bet and gain, in smallest bets, for a player who never runs short.

    >>> [bet for bet, gain in play_rounds(Strategy(), 3)]
    [1.0, 1.0, 1.0]
    """
    money, first_bet = Money(10**15, 10**18), FirstBet()
    game = Game([Player(strategy, money)], rules, display=first_bet, rng=rng)
    unit = game.rules.minimum
    for _ in range(rounds):
        before = money.balance
        game.play_round()
        yield float(first_bet.amount) / unit, float(money.balance - before) / unit


def expected_gain(counter: HiLo, shoe: Deck, edge: Callable[[float], float]) -> float:
    """A counter's average gain a round in one shoe, without the luck of the hands.

    No hand is played. Five cards stand for a round, and the counter is credited with
    what its bet wins on average: the bet times `edge(true_count)`.

    >>> from cardgames.blackjack.supply import StackedShoe
    >>> expected_gain(HiLo(), StackedShoe("2 3 4 5 6 K K K K K"), lambda count: 1)
    6.5
    """
    shoe.shuffle()
    counter.shuffled(len(shoe))
    cards, gains = list(shoe), []
    for start in range(0, len(cards), 5):
        gains.append(counter.units() * edge(counter.true_count()))
        counter.see(cards[start : start + 5])
    return sum(gains) / len(gains)
