"""Ways to play, as objects that are passed to a player (chapters 8 and 9)."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from cardgames.blackjack.cards import Card
from cardgames.blackjack.hands import Hand
from cardgames.blackjack.money import Money
from cardgames.blackjack.rules import Rules

# Basic strategy for four to eight decks, where the dealer stands on soft 17 and a split hand may
# double. The columns are the dealer's card: 2 to 10, then the ace. H is hit and S is stand;
# D is double or else hit, and d is double or else stand; P is split.
HARD_CHART = {
    **dict.fromkeys(range(4, 9), "HHHHHHHHHH"),
    9: "HDDDDHHHHH",
    10: "DDDDDDDDHH",
    11: "DDDDDDDDDH",
    12: "HHSSSHHHHH",
    **dict.fromkeys(range(13, 17), "SSSSSHHHHH"),
    **dict.fromkeys(range(17, 22), "SSSSSSSSSS"),
}
SOFT_CHART = {
    12: "HHHHHHHHHH",
    **dict.fromkeys((13, 14), "HHHDDHHHHH"),
    **dict.fromkeys((15, 16), "HHDDDHHHHH"),
    17: "HDDDDHHHHH",
    18: "SddddSSHHH",
    **dict.fromkeys((19, 20, 21), "SSSSSSSSSS"),
}
PAIR_CHART = {
    1: "PPPPPPPPPP",
    2: "PPPPPP....",
    3: "PPPPPP....",
    4: "...PP.....",
    5: "..........",
    6: "PPPPP.....",
    7: "PPPPPP....",
    8: "PPPPPPPPPP",
    9: "PPPPP.PP..",
    10: "..........",
}


class Strategy:
    """Every decision that a player makes. This one bets the least, and always stands."""

    def bet(self, money: Money, rules: Rules) -> Decimal | int:
        """The first bet of a round."""
        return rules.minimum

    def insure(self, hand: Hand) -> bool:
        """Whether to take insurance against the dealer's ace."""
        return False

    def choose(self, hand: Hand, up: Card, moves: Sequence[str]) -> str:
        """One of `moves`, given the dealer's face-up card."""
        return "stand"

    def shuffled(self, size: int) -> None:
        """Notice that the shoe has been shuffled, and holds `size` cards."""

    def see(self, cards: Iterable[Card]) -> None:
        """Notice the cards of the round that has ended."""


class Scripted(Strategy):
    """For tests and examples: makes the moves of a text in order, and stands when they run out.

    >>> script = Scripted("split hit")
    >>> [script.choose(Hand(), Card(6, "♣"), []) for _ in range(3)]
    ['split', 'hit', 'stand']
    """

    def __init__(self, moves: str = "", *, bet: int = 10, insure: bool = False) -> None:
        self._moves, self._bet, self._insure = iter(moves.split()), bet, insure

    def bet(self, money: Money, rules: Rules) -> int:
        return self._bet

    def insure(self, hand: Hand) -> bool:
        return self._insure

    def choose(self, hand: Hand, up: Card, moves: Sequence[str]) -> str:
        return next(self._moves, "stand")


class CopyDealer(Strategy):
    """Play as the dealer must: hit below 17, and never double or split.

    >>> from cardgames.blackjack.hands import parse_cards
    >>> CopyDealer().choose(Hand(*parse_cards("8 8")), Card(6, "♣"), ["hit", "split"])
    'hit'
    """

    def choose(self, hand: Hand, up: Card, moves: Sequence[str]) -> str:
        return "hit" if hand.value() < 17 else "stand"


class BasicStrategy(Strategy):
    """The best move for each total against each of the dealer's cards.

    >>> from cardgames.blackjack.hands import parse_cards
    >>> hand, six = Hand(*parse_cards("A 7")), Card(6, "♣")
    >>> BasicStrategy().choose(hand, six, ["hit", "stand", "double"])
    'double'
    >>> BasicStrategy().choose(hand, six, ["hit", "stand"])
    'stand'
    """

    def choose(self, hand: Hand, up: Card, moves: Sequence[str]) -> str:
        column = up.softValue - 2
        if "split" in moves and PAIR_CHART[hand.hard() // 2][column] == "P":
            return "split"
        value = hand.value()
        chart = HARD_CHART if value == hand.hard() else SOFT_CHART
        letter = chart[value][column]
        if letter in ("D", "d") and "double" in moves:
            return "double"
        return "hit" if letter in ("H", "D") else "stand"


class HiLo(BasicStrategy):
    """Basic strategy, with larger bets when the shoe is rich in tens and aces.

    >>> from cardgames.blackjack.hands import parse_cards
    >>> counter = HiLo()
    >>> counter.shuffled(109)
    >>> counter.see(parse_cards("2 3 4 5 9"))
    >>> counter.running, counter.true_count(), counter.units()
    (4, 2.0, 4)
    """

    def __init__(self) -> None:
        self.running = 0
        self.unseen = 312  # the usual six decks, until a shuffle says otherwise

    def shuffled(self, size: int) -> None:
        self.running = 0
        self.unseen = size

    def see(self, cards: Iterable[Card]) -> None:
        for card in cards:
            self.unseen -= 1
            value = card.softValue
            if value <= 6:
                self.running += 1
            elif value >= 10:
                self.running -= 1

    def true_count(self) -> float:
        """The running count for each deck that has not been seen, or 0 if all have been."""
        return self.running * 52 / self.unseen if self.unseen else 0.0

    def units(self) -> int:
        """The bet in smallest bets: two for each whole point of count, from 1 to 12."""
        return max(1, min(2 * int(self.true_count()), 12))

    def bet(self, money: Money, rules: Rules) -> Decimal | int:
        return min(Decimal(self.units() * rules.minimum), money.balance)
