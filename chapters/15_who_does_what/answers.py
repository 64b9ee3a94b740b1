"""One design for each exercise of chapter 15, as it stands after the last request."""

from collections.abc import Callable
from dataclasses import dataclass

from cardgames import blackjack
from cardgames.blackjack import Card


class Gambler:
    """A person at a blackjack table, who has from one to four hands."""

    MostHands = 4

    def __init__(self, name: str) -> None:
        self.name = name
        self._hands = [blackjack.Hand()]

    def take(self, card: Card, hand: int = 0) -> None:
        """Add a card to one of the hands."""
        self._hands[hand].add(card)

    def split(self, hand: int = 0) -> None:
        """Make two hands of a pair. The new one comes after all the others."""
        cards = list(self._hands[hand])
        if len(cards) != 2 or cards[0].rank != cards[1].rank:
            raise ValueError("only a pair can be split")
        if len(self._hands) == self.MostHands:
            raise ValueError(f"nobody may have more than {self.MostHands} hands")
        stays, moves = cards
        self._hands[hand] = blackjack.Hand(stays)
        self._hands.append(blackjack.Hand(moves))

    def totals(self) -> list[int]:
        """The value of each hand."""
        return [hand.value() for hand in self._hands]

    def clear(self) -> None:
        """Go back to one empty hand."""
        self._hands = [blackjack.Hand()]


class Stock:
    """The dealer's job: the cards, and how they are dealt."""

    def __init__(self, cards: list[Card], burn: int) -> None:
        self._cards = blackjack.DrawPile(*cards)
        self._burn = burn

    def deal(self) -> list[Card]:
        """The three cards of a round. If there are too few, none is taken."""
        return self._cards.draw_many(self._burn + 3)[self._burn :]


@dataclass(frozen=True)
class PayTable:
    """The manager's job: what three cards pay."""

    trips: int

    def odds(self, cards: list[Card]) -> int:
        """What each chip of the bet gains."""
        first, second, third = (card.order for card in cards)
        if first == second == third:
            return self.trips
        low, high = sorted([first, second])
        spread = high - low - 1
        if spread < 1:
            return 0
        return {1: 5, 2: 4, 3: 2}.get(spread, 1) if low < third < high else -1


@dataclass(frozen=True)
class Entry:
    """The clerk's job: the facts of one round, and the words for them."""

    cards: list[Card]
    bet: int
    gain: int

    def __str__(self) -> str:
        faces = " ".join(str(card).strip() for card in self.cards)
        if self.gain > 0:
            return f"{faces}: wins {self.gain}"
        return f"{faces}: loses {self.bet}" if self.gain else f"{faces}: push"


class RedDog:
    """Puts the steps of a round in order. The chips are one number, too little for a class."""

    def __init__(self, cards: list[Card], chips: int, burn: int = 0, trips: int = 11) -> None:
        self._stock = Stock(cards, burn)
        self._pay_table = PayTable(trips)
        self._chips = chips
        self._entries: list[Entry] = []

    def play(self, bet: int) -> None:
        """Play one round."""
        if not 1 <= bet <= self._chips:
            raise ValueError(f"a bet is 1 to {self._chips}, not {bet}")
        cards = self._stock.deal()
        gain = self.would_gain(cards, bet)
        self._chips += gain
        self._entries.append(Entry(cards, bet, gain))

    def would_gain(self, cards: list[Card], bet: int) -> int:
        """What a bet would gain on three cards."""
        return bet * self._pay_table.odds(cards)

    def balance(self) -> int:
        """The player's chips."""
        return self._chips

    def report(self) -> list[str]:
        """A line for each round."""
        return [str(entry) for entry in self._entries]

    def accounts(self) -> list[tuple[int, int]]:
        """The bet and the gain of each round."""
        return [(entry.bet, entry.gain) for entry in self._entries]


@dataclass
class Neighbour:
    """A player of Beggar-my-neighbour."""

    name: str
    packet: blackjack.DrawPile


@dataclass
class Debt:
    """Who is owed, and how many cards."""

    creditor: Neighbour
    owed: int


class Middle(blackjack.Pile):
    """The pile that everyone plays onto."""

    def ends_in_pair(self) -> bool:
        """Whether the last two cards have the same rank."""
        return len(self) >= 2 and self.cards[-1].rank == self.cards[-2].rank


class BeggarGame:
    """Knows whose turn it is, and what each card leads to."""

    Demands = {Card.Ace: 4, Card.King: 3, Card.Queen: 2, Card.Jack: 1}

    def __init__(self, players: list[Neighbour], pairs: bool) -> None:
        self._players = players
        self._pairs = pairs
        self._player = players[0]
        self._middle = Middle()
        self._debt: Debt | None = None

    def play(self, limit: int) -> tuple[str | None, int]:
        """Play to the end, and return the loser and the number of cards played."""
        for played in range(limit):
            if not self._player.packet:
                return self._player.name, played
            self._play_card(self._player.packet.draw())
        return None, limit

    def _play_card(self, card: Card) -> None:
        self._middle.add(card)
        if self._pairs and self._middle.ends_in_pair():
            self._give_pile(self._player)
        elif card.rank in self.Demands:
            self._debt = Debt(self._player, self.Demands[card.rank])
            self._pass_turn()
        elif self._debt:
            self._debt.owed -= 1
            if self._debt.owed == 0:
                self._give_pile(self._debt.creditor)
        else:
            self._pass_turn()

    def _pass_turn(self) -> None:
        seat = self._players.index(self._player)
        self._player = self._players[(seat + 1) % len(self._players)]

    def _give_pile(self, taker: Neighbour) -> None:
        taker.packet.add(*self._middle.discard_all())
        self._player, self._debt = taker, None


def beggar(
    packets: dict[str, list[Card]], limit: int = 1000, pairs: bool = False
) -> tuple[str | None, int]:
    """The loser of a game of Beggar-my-neighbour, if any, and the number of cards played."""
    players = [Neighbour(name, blackjack.DrawPile(*cards)) for name, cards in packets.items()]
    return BeggarGame(players, pairs).play(limit)


class FlatRobot:
    """The head of the family. Ways of betting are inherited, so ways of playing are repeated."""

    def __init__(self) -> None:
        self._bet = 10

    def bet(self) -> int:
        """The next bet."""
        return self._bet

    def settled(self, gain: int) -> None:
        """Hear what the last round gained."""


class DoublingRobot(FlatRobot):
    def settled(self, gain: int) -> None:
        if gain > 0:
            self._bet = 10
        elif gain < 0:
            self._bet *= 2


class ClimbingRobot(FlatRobot):
    def settled(self, gain: int) -> None:
        if gain > 0:
            self._bet = max(10, self._bet - 5)
        elif gain < 0:
            self._bet += 5


class CarefulFlatRobot(FlatRobot):
    def hits(self, hand: blackjack.Hand) -> bool:
        return hand.value() < 12


class CarefulDoublingRobot(DoublingRobot):
    def hits(self, hand: blackjack.Hand) -> bool:
        return hand.value() < 12


class CarefulClimbingRobot(ClimbingRobot):
    def hits(self, hand: blackjack.Hand) -> bool:
        return hand.value() < 12


class DealerFlatRobot(FlatRobot):
    def hits(self, hand: blackjack.Hand) -> bool:
        return hand.value() < 17


class DealerDoublingRobot(DoublingRobot):
    def hits(self, hand: blackjack.Hand) -> bool:
        return hand.value() < 17


class DealerClimbingRobot(ClimbingRobot):
    def hits(self, hand: blackjack.Hand) -> bool:
        return hand.value() < 17


class BoldFlatRobot(FlatRobot):
    def hits(self, hand: blackjack.Hand) -> bool:
        return hand.value() < 17 or hand.hard() <= 8


class BoldDoublingRobot(DoublingRobot):
    def hits(self, hand: blackjack.Hand) -> bool:
        return hand.value() < 17 or hand.hard() <= 8


class BoldClimbingRobot(ClimbingRobot):
    def hits(self, hand: blackjack.Hand) -> bool:
        return hand.value() < 17 or hand.hard() <= 8


ROBOT_FAMILY = {
    ("careful", "flat"): CarefulFlatRobot,
    ("careful", "doubling"): CarefulDoublingRobot,
    ("careful", "climbing"): CarefulClimbingRobot,
    ("dealer", "flat"): DealerFlatRobot,
    ("dealer", "doubling"): DealerDoublingRobot,
    ("dealer", "climbing"): DealerClimbingRobot,
    ("bold", "flat"): BoldFlatRobot,
    ("bold", "doubling"): BoldDoublingRobot,
    ("bold", "climbing"): BoldClimbingRobot,
}


def robot_from_family(playing: str, betting: str) -> FlatRobot:
    """A robot of the class that has this combination."""
    return ROBOT_FAMILY[playing, betting]()


def play_carefully(hand: blackjack.Hand) -> bool:
    """Never risk going bust."""
    return hand.value() < 12


def play_as_dealer(hand: blackjack.Hand) -> bool:
    """Draw to 17."""
    return hand.value() < 17


def play_boldly(hand: blackjack.Hand) -> bool:
    """Draw to 17, and to a soft 19."""
    return play_as_dealer(hand) or hand.hard() <= 8


class FlatBets:
    """A way of betting says what follows a bet that won, and one that lost."""

    Lowest = 10

    def after_win(self, bet: int) -> int:
        return self.Lowest

    def after_loss(self, bet: int) -> int:
        return self.Lowest


class DoublingBets(FlatBets):
    def after_loss(self, bet: int) -> int:
        return 2 * bet


class ClimbingBets(FlatBets):
    def after_win(self, bet: int) -> int:
        return max(self.Lowest, bet - 5)

    def after_loss(self, bet: int) -> int:
        return bet + 5


class Automaton:
    """Every robot. It keeps the bet itself, so its parts remember nothing and can be shared."""

    def __init__(self, playing: Callable[[blackjack.Hand], bool], betting: FlatBets) -> None:
        self._playing = playing
        self._betting = betting
        self._bet = betting.Lowest

    def hits(self, hand: blackjack.Hand) -> bool:
        """Whether it wants another card."""
        return self._playing(hand)

    def bet(self) -> int:
        """The next bet."""
        return self._bet

    def settled(self, gain: int) -> None:
        """Hear what the last round gained."""
        if gain > 0:
            self._bet = self._betting.after_win(self._bet)
        elif gain < 0:
            self._bet = self._betting.after_loss(self._bet)


WAYS_TO_PLAY = {"careful": play_carefully, "dealer": play_as_dealer, "bold": play_boldly}
WAYS_TO_BET = {"flat": FlatBets(), "doubling": DoublingBets(), "climbing": ClimbingBets()}


def robot_from_parts(playing: str, betting: str) -> Automaton:
    """A robot that has these two parts."""
    return Automaton(WAYS_TO_PLAY[playing], WAYS_TO_BET[betting])
