"""The chores of a round, and the display that is told of them (chapter 8)."""

import random
from collections.abc import Iterable, Sequence
from decimal import Decimal

from cardgames.blackjack.cards import Card
from cardgames.blackjack.decks import Deck, Shoe
from cardgames.blackjack.hands import Hand
from cardgames.blackjack.players import Dealer, Player
from cardgames.blackjack.rules import Rules, Wager
from cardgames.blackjack.supply import Supply


class Display:
    """Everything that a game reports. This one shows nothing: override what you want to see."""

    def shuffled(self) -> None:
        """The shoe has been shuffled."""

    def dealt(self, up: Card, players: Sequence[Player]) -> None:
        """Everyone has two cards."""

    def insured(self, player: Player, gain: Decimal) -> None:
        """An insurance bet has been won or lost."""

    def moved(self, player: Player, wager: Wager, move: str) -> None:
        """A player has made a move."""

    def revealed(self, dealer: Dealer) -> None:
        """The dealer's hand is complete, and face up."""

    def paid(self, player: Player, wager: Wager, gain: Decimal) -> None:
        """A wager has been settled."""


class Table:
    """One to seven players and a shoe. `Game` puts these chores in order.

    Unless it is given a `shoe`, it makes the one that the rules describe, shuffled by `rng`.
    """

    def __init__(
        self,
        players: Iterable[Player],
        rules: Rules | None = None,
        *,
        shoe: Deck | None = None,
        display: Display | None = None,
        rng: random.Random | None = None,
    ) -> None:
        self.players = list(players)
        if not 1 <= len(self.players) <= 7:
            raise ValueError(f"a table seats 1 to 7 players, not {len(self.players)}")
        self.rules = Rules() if rules is None else rules
        self.display = Display() if display is None else display
        if shoe is None:
            shoe = Shoe(self.rules.decks, self.rules.stopDeal, rng=rng)
        self._supply = Supply(shoe)
        self.next_card = self._supply.next_card

    def deal(self, players: Sequence[Player]) -> tuple[Card, Card]:
        """Take the bets and give each player one wager. Returns the dealer's up and hole cards."""
        if not players:
            raise ValueError("the game is over: nobody is left to deal to")
        self._clear_away()
        for player in players:
            bet = Decimal(player.strategy.bet(player.money, self.rules))
            if bet < self.rules.minimum:
                raise ValueError(f"the smallest bet is {self.rules.minimum}, not {bet}")
            player.money.stake(bet)
            player.wagers = [Wager(Hand(self.next_card()), bet)]
        up = self.next_card()
        for player in players:
            player.wagers[0].hand.add(self.next_card())
        self.display.dealt(up, players)
        return up, self.next_card()

    def offer_insurance(self, players: Sequence[Player], dealer: Dealer) -> None:
        """Offer a side bet of half the stake, which pays 2:1 if the dealer has a blackjack."""
        takers = []
        for player in players:
            wager = player.wagers[0]
            if player.money.covers(price := wager.bet / 2) and player.strategy.insure(wager.hand):
                player.money.stake(price)
                takers.append((player, price))
        for player, price in takers:
            gain = 2 * price if dealer.hand.blackjack() else -price
            player.money.collect(price + gain)
            self.display.insured(player, gain)

    def take_turn(self, player: Player, up: Card) -> None:
        """Let a player finish every hand, including those that splits add on the way."""
        for wager in player.wagers:
            while moves := player.moves(wager, self.rules):
                move = player.strategy.choose(wager.hand, up, moves)
                if move not in moves:
                    raise ValueError(f"the strategy chose {move!r}, which is not one of {moves}")
                player.make(move, wager, self.next_card)
                self.display.moved(player, wager, move)

    def pay(self, player: Player, wager: Wager, gain: Decimal) -> None:
        """Hand back the bet with its gain, which for a loss comes to nothing."""
        player.money.collect(wager.bet + gain)
        self.display.paid(player, wager, gain)

    def _clear_away(self) -> None:
        cards = self._supply.clear_table()
        if self._supply.at_cut():
            self._supply.shuffle()
            self.display.shuffled()
            for player in self.players:
                player.strategy.shuffled(len(self._supply.shoe))
        else:
            for player in self.players:
                player.strategy.see(cards)
