"""The order of play (chapter 8).

One thing here is not to be copied: `Game` extends `Table` only to borrow its chores, and a game is
not a kind of table. It stays so because students' games extend `Table` too. Chapter 15 shows the
better way, in which one object has the other.
"""

from cardgames.blackjack.cards import Card
from cardgames.blackjack.players import Dealer, Player
from cardgames.blackjack.rules import settle
from cardgames.blackjack.table import Table


class Game(Table):
    """Rounds of blackjack. Decisions come from strategies, and news goes to a display.

    >>> from cardgames.blackjack import Money, StackedShoe, Strategy
    >>> ann = Player(Strategy(), Money())
    >>> Game([ann], shoe=StackedShoe("A 9 K 9")).play_round()
    >>> print(ann.money)
    $107.50
    """

    def active(self) -> list[Player]:
        """The players who can meet the smallest bet, and have not yet won."""
        return [
            player
            for player in self.players
            if player.money.covers(self.rules.minimum) and not player.money.reached_target()
        ]

    def play_round(self) -> None:
        """Play one round, from the bets to the payouts."""
        players = self.active()
        dealer = Dealer(*self.deal(players))
        if dealer.up.rank == Card.Ace:
            self.offer_insurance(players, dealer)
        if not dealer.hand.blackjack():
            for player in players:
                self.take_turn(player, dealer.up)
            if any(wager.live() for player in players for wager in player.wagers):
                dealer.play(self.next_card, self.rules)
        self.display.revealed(dealer)
        for player in players:
            for wager in player.wagers:
                self.pay(player, wager, settle(wager, dealer.hand, self.rules.payout))

    def play(self) -> None:
        """Play until every player has reached their target or cannot bet."""
        while self.active():
            self.play_round()
