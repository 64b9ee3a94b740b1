"""Blackjack in a terminal: a strategy that reads the keyboard, and a display that draws."""

import random
from collections.abc import Sequence
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from cardbook.games.screen import Leaving, Screen
from cardgames.blackjack import Card, Dealer, Display, Hand, Money, Player, Rules, Strategy, Wager

_KEYS = {"hit": "h", "stand": "s", "double": "d", "split": "p"}
_WHY_NOT = {
    "double": "Doubling takes two cards and a second bet, and some tables forbid it after a split.",
    "split": "Splitting takes a pair and a second bet, and stops at four hands.",
}


def dollars(amount: Decimal | int) -> str:
    """An amount, with cents only if it has some.

    >>> dollars(Decimal("7.5")), dollars(Decimal("1000.0"))
    ('$7.50', '$1,000')
    """
    return f"${amount:,.2f}".removesuffix(".00")


def describe(rules: Rules) -> str:
    """A table's rules, as its sign would put them."""
    return (
        f"{rules.decks} deck{'s' * (rules.decks > 1)}. "
        f"Blackjack pays {':'.join(map(str, rules.payout.as_integer_ratio()))}. "
        f"The dealer {'hits' if rules.hit_soft_17 else 'stands on'} soft 17."
        + ("" if rules.double_after_split else " No doubling after a split.")
    )


def _total(hand: Hand) -> str:
    value = hand.value()
    if value > 21:
        return f"{value}, bust"
    return f"soft {value}" if hand.hard() < value < 21 else str(value)


class Felt(Display):
    """Draws a game. It draws a hand only when it has changed, or is needed for a decision."""

    def __init__(self, screen: Screen, hand_class: type[Hand]) -> None:
        self._screen, self._hand_class = screen, hand_class
        self._players: Sequence[Player] = ()
        self._last_drawn: object = None

    def shuffled(self) -> None:
        self._screen.say("The dealer shuffles.")

    def dealt(self, up: Card, players: Sequence[Player]) -> None:
        self._players = players
        self._screen.say()
        self._screen.cards("Dealer", [up, None])
        for player in players:
            self._draw(player, player.wagers[0])

    def about_to_decide(self, hand: Hand) -> str:
        """Make sure that the hand is in view, and return whose it is."""
        player, wager = next((p, w) for p in self._players for w in p.wagers if w.hand is hand)
        self._draw(player, wager)
        return self._owner(player, wager)

    def insured(self, player: Player, gain: Decimal) -> None:
        if gain > 0:
            self._screen.say(f"{player.name}: insurance wins {dollars(gain)}.", "green")
        else:
            self._screen.say(f"{player.name}: insurance loses {dollars(-gain)}.", "red")

    def moved(self, player: Player, wager: Wager, move: str) -> None:
        if move == "split":
            place = player.wagers.index(wager)
            for half in player.wagers[place : place + 2]:
                if half.done or half.hand.value() == 21:  # others are drawn when their turn comes
                    self._draw(player, half)
        elif move != "stand":
            self._draw(player, wager)

    def revealed(self, dealer: Dealer) -> None:
        screen, cards = self._screen, list(dealer.hand)
        in_place = screen.can_redraw(len(cards))
        screen.say()
        if in_place:
            screen.cards("Dealer", [dealer.up, None])
        for count, card in enumerate(cards[1:], start=2):
            screen.wait()
            if not in_place:
                verb = "turns over" if count == 2 else "draws"
                screen.say(f"The dealer {verb} {screen.name(card)}.")
            if in_place or count == len(cards):
                hand = self._hand_class(*cards[:count])
                total = "blackjack" if hand.blackjack() else _total(hand)
                screen.cards(f"Dealer: {total}", cards[:count], again=in_place)
        screen.wait()

    def paid(self, player: Player, wager: Wager, gain: Decimal) -> None:
        total = "blackjack" if wager.natural() else _total(wager.hand)
        head = f"{self._owner(player, wager)} ({total}):"
        if gain > 0:
            self._screen.say(f"{head} won {dollars(gain)}!", "green")
        elif gain < 0:
            self._screen.say(f"{head} lost {dollars(-gain)}.", "red")
        else:
            self._screen.say(f"{head} a push.")

    def _draw(self, player: Player, wager: Wager) -> None:
        if self._last_drawn != (picture := (wager, wager.hand, len(wager.hand))):
            self._last_drawn = picture
            total = "blackjack!" if wager.natural() else _total(wager.hand)
            title = f"{self._owner(player, wager)}: {total}   (bet {dollars(wager.bet)})"
            self._screen.cards(title, wager.hand)

    def _owner(self, player: Player, wager: Wager) -> str:
        if len(player.wagers) == 1:
            return player.name
        return f"{player.name}, hand {player.wagers.index(wager) + 1}"


class Keyboard(Strategy):
    """Asks a person, again and again until the answer will do."""

    def __init__(self, name: str, screen: Screen, felt: Felt, adviser: Strategy | None) -> None:
        self._name, self._screen, self._felt, self._adviser = name, screen, felt, adviser
        self._last_bet = 0

    def bet(self, money: Money, rules: Rules) -> int:
        most = int(money.balance)
        usual = max(rules.minimum, min(self._last_bet, most))
        while True:
            question = f"{self._name}: {dollars(money.balance)} in hand. Bet [{usual}]?"
            answer = self._screen.ask(question).removeprefix("$").replace(",", "") or str(usual)
            whole = answer.removesuffix(".00")
            if whole.isdecimal() and len(whole) < 20 and rules.minimum <= int(whole) <= most:
                self._last_bet = int(whole)
                return self._last_bet
            self._screen.say(f"Bet a whole number from {rules.minimum} to {most}, or q to quit.")

    def insure(self, hand: Hand) -> bool:
        if self._adviser:
            advice = "take" if self._adviser.insure(hand) else "decline"
            self._screen.say(f"Basic strategy says: {advice} insurance.", "cyan")
        question = f"{self._name}: insurance, for half your bet? [y]es, [n]o?"
        while (answer := self._screen.ask(question)) not in ("y", "yes", "n", "no"):
            self._screen.say("Type y or n, or q to quit.")
        return answer in ("y", "yes")

    def choose(self, hand: Hand, up: Card, moves: Sequence[str]) -> str:
        owner = self._felt.about_to_decide(hand)
        if self._adviser:
            advice = self._adviser.choose(hand, up, moves)
            self._screen.say(f"Basic strategy says: {advice}.", "cyan")
        offered = [move for move in _KEYS if move in moves]
        menu = ", ".join(move.replace(_KEYS[move], f"[{_KEYS[move]}]", 1) for move in offered)
        against = "an ace" if up.rank == Card.Ace else up.hardValue
        while True:
            answer = self._screen.ask(f"{owner}: {_total(hand)} against {against}. {menu}?")
            move = next((move for move, key in _KEYS.items() if answer in (move, key)), "")
            if move in offered:
                return move
            keys = ", ".join(_KEYS[move] for move in offered)
            self._screen.say(_WHY_NOT.get(move, f"Type one of {keys}, or q to quit."))


def play_blackjack(
    classes: Any,
    screen: Screen,
    rules: Rules,
    *,
    seats: int,
    start: int,
    target: int,
    seed: int,
    advice: bool,
) -> None:
    """Play on the given classes until the game is over, or the players leave."""
    felt, adviser = Felt(screen, classes.Hand), classes.BasicStrategy() if advice else None
    names = ["You"] if seats == 1 else [f"Seat {number + 1}" for number in range(seats)]
    players = [
        classes.Player(Keyboard(name, screen, felt, adviser), classes.Money(start, target), name)
        for name in names
    ]
    game = classes.Game(
        players, classes.Rules(**asdict(rules)), display=felt, rng=random.Random(seed)
    )
    screen.say(describe(rules))
    screen.say(f"Turn {dollars(start)} into {dollars(target)} to win. Seed {seed}.")
    screen.say("Enter takes the bet in brackets, and q leaves at any time.")
    balances, rounds = [player.money.balance for player in players], 0
    try:
        while playing := game.active():
            screen.heading(f"Round {rounds + 1}")
            game.play_round()
            balances, rounds = [player.money.balance for player in players], rounds + 1
            for player in playing:
                if player.money.reached_target():
                    screen.say(f"{player.name} reached the target. Well played!", "green")
                elif not player.money.covers(rules.minimum):
                    screen.say(f"{player.name} cannot meet the smallest bet.", "red")
    except (Leaving, KeyboardInterrupt) as reason:
        if isinstance(reason, KeyboardInterrupt):
            screen.say()
        if balances != [player.money.balance for player in players]:
            screen.say("This round is called off, and its bets are returned.")
    screen.heading(f"After {rounds} round{'s' * (rounds != 1)}")
    for name, balance in zip(names, balances, strict=True):
        change = f"{'up' if balance > start else 'down'} {dollars(abs(balance - start))}"
        screen.say(f"{name}: {dollars(balance)}, {'level' if balance == start else change}.")
    screen.say("Thank you for playing.")
