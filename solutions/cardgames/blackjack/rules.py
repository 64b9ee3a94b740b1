"""The rules that differ from table to table, and what a bet wins (chapter 8)."""

from dataclasses import dataclass
from decimal import Decimal

from cardgames.blackjack.hands import Hand


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A table's rules. `decks` and `stopDeal` are the shoe's, which checks them.

    >>> Rules(payout=Decimal(6) / 5).payout
    Decimal('1.2')
    """

    decks: int = 6
    stopDeal: int = 1
    hit_soft_17: bool = False
    double_after_split: bool = True
    payout: Decimal = Decimal("1.5")
    minimum: int = 5

    def __post_init__(self) -> None:
        if not isinstance(self.payout, Decimal | int) or self.payout <= 0:
            raise ValueError(f"a payout is a positive Decimal, not {self.payout!r}")
        if self.minimum <= 0:
            raise ValueError(f"the smallest bet must be more than 0, not {self.minimum!r}")


@dataclass(eq=False)
class Wager:
    """A hand and the bet on it. `split` if it came from a pair; `done` if it takes no more cards.

    >>> from cardgames.blackjack.hands import parse_cards
    >>> hand = Hand(*parse_cards("A K"))
    >>> Wager(hand, Decimal(5)).natural(), Wager(hand, Decimal(5), split=True).natural()
    (True, False)
    """

    hand: Hand
    bet: Decimal
    split: bool = False
    done: bool = False

    def natural(self) -> bool:
        """Whether this is a blackjack as dealt. 21 after a split is not."""
        return not self.split and self.hand.blackjack()

    def live(self) -> bool:
        """Whether the result still depends on what the dealer draws."""
        return not (self.hand.busted() or self.natural())


def settle(wager: Wager, dealer_hand: Hand, payout: Decimal) -> Decimal:
    """What the player gains on a finished hand: negative for a loss, 0 for a push.

    >>> from cardgames.blackjack.hands import parse_cards
    >>> wager = Wager(Hand(*parse_cards("A K")), Decimal(5))
    >>> settle(wager, Hand(*parse_cards("7 7 7")), Decimal("1.5"))
    Decimal('7.5')
    """
    if dealer_hand.blackjack():
        return Decimal(0) if wager.natural() else -wager.bet
    if wager.natural():
        return wager.bet * payout
    mine, theirs = wager.hand.value(), dealer_hand.value()
    if mine > 21 or mine < theirs <= 21:
        return -wager.bet
    return Decimal(0) if mine == theirs else wager.bet
