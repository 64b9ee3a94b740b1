"""The people at the table (chapter 8)."""

from collections.abc import Callable

from cardgames.blackjack.cards import Card
from cardgames.blackjack.hands import Hand
from cardgames.blackjack.money import Money
from cardgames.blackjack.rules import Rules, Wager
from cardgames.blackjack.strategies import Strategy


class Dealer:
    """The dealer's part in one round: two cards, one face up, and no choices.

    >>> dealer = Dealer(Card(10, "♣"), Card(6, "♡"))
    >>> dealer.play(lambda: Card(3, "♠"), Rules())
    >>> print(dealer.hand)
    10♣ 6♡ 3♠
    """

    def __init__(self, up: Card, hole: Card) -> None:
        self.up = up
        self.hand = Hand(up, hole)

    def must_hit(self, rules: Rules) -> bool:
        """Below 17; and on a soft 17, if the table says so."""
        value = self.hand.value()
        if value == 17 and rules.hit_soft_17:
            return value != self.hand.hard()
        return value < 17

    def play(self, next_card: Callable[[], Card], rules: Rules) -> None:
        """Take cards for as long as the rules demand."""
        while self.must_hit(rules):
            self.hand.add(next_card())


class Player:
    """Someone who knows what is allowed. Their `strategy` decides what is wise.

    >>> from decimal import Decimal
    >>> player = Player(Strategy(), Money())
    >>> player.wagers = [Wager(Hand(Card(8, "♣"), Card(8, "♡")), Decimal(5))]
    >>> player.moves(player.wagers[0], Rules())
    ['hit', 'stand', 'double', 'split']
    """

    def __init__(self, strategy: Strategy, money: Money, name: str = "Player") -> None:
        self.strategy = strategy
        self.money = money
        self.name = name
        self.wagers: list[Wager] = []

    def moves(self, wager: Wager, rules: Rules) -> list[str]:
        """What may be done with a hand now. Nothing, once it is finished."""
        hand = wager.hand
        if wager.done or hand.value() >= 21:
            return []
        moves = ["hit", "stand"]
        if hand.size() == 2 and self.money.covers(wager.bet):
            if rules.double_after_split or not wager.split:
                moves.append("double")
            first, second = hand.cards
            if first.hardValue == second.hardValue and len(self.wagers) < 4:
                moves.append("split")
        return moves

    def make(self, move: str, wager: Wager, next_card: Callable[[], Card]) -> None:
        """Carry out one of the moves that are allowed."""
        if move == "hit":
            wager.hand.add(next_card())
        elif move == "stand":
            wager.done = True
        elif move == "double":
            self.money.stake(wager.bet)
            wager.bet *= 2
            wager.hand.add(next_card())
            wager.done = True
        elif move == "split":
            self.money.stake(wager.bet)
            first, second = wager.hand.cards
            aces = first.rank == Card.Ace
            wager.hand, wager.split, wager.done = Hand(first, next_card()), True, aces
            other = Wager(Hand(second, next_card()), wager.bet, split=True, done=aces)
            self.wagers.insert(self.wagers.index(wager) + 1, other)
        else:
            raise ValueError(f"a move is hit, stand, double or split, not {move!r}")
