"""One design for each exercise of chapter 14, as it stands after both requests."""

from dataclasses import dataclass

from cardgames.blackjack import Card


def card_penalty(card: Card) -> int:
    """What one card costs whoever takes it."""
    if card.suit == Card.Hearts:
        return 1
    special = {(Card.Queen, Card.Spades): 13, (Card.Jack, Card.Diamonds): -10}
    return special.get((card.rank, card.suit), 0)


def hearts_score(cards: list[Card]) -> int:
    """One player's score for a deal."""
    points = sum(card_penalty(card) for card in cards)
    doubled = any(card.rank == 10 and card.suit == Card.Clubs for card in cards)
    return 2 * points if doubled else points


def hearts_report(taken: dict[str, list[Card]]) -> list[str]:
    """Each player's score, then the winner, then the total."""
    scores = {name: hearts_score(cards) for name, cards in taken.items()}
    winner = min(scores, key=lambda name: scores[name])
    lines = [f"{name}: {score}" for name, score in scores.items()]
    return [*lines, f"{winner} wins", f"{sum(scores.values())} in all"]


@dataclass
class Contestant:
    """All that Knockout remembers about one player."""

    name: str
    lives: int = 2
    wins: int = 0
    shields: int = 0
    odd_queen: bool = False

    def receive(self, card: Card) -> None:
        """Take whatever comes with being dealt this card."""
        if card.rank == Card.King:
            self.shields += 1
        if card.rank == Card.Queen:
            if self.odd_queen:
                self.lives += 1
            self.odd_queen = not self.odd_queen

    def lose_life(self) -> None:
        """Lose a shield if there is one, and otherwise a life."""
        if self.shields:
            self.shields -= 1
        else:
            self.lives -= 1


def knockout_round(players: list[Contestant], dealt: list[Card]) -> list[Contestant]:
    """Play one round, and return those who are left, in their new seats."""
    for player, card in zip(players, dealt, strict=True):
        player.receive(card)
        if card == max(dealt):
            player.wins += 1
        if card == min(dealt):
            player.lose_life()
    left = [player for player in players if player.lives]
    return left[1:] + left[:1]


def knockout(names: list[str], cards: list[Card]) -> list[tuple[str, int, int]]:
    """Play a game, and return the name, lives and wins of each player who is left."""
    players, stock = [Contestant(name) for name in names], list(cards)
    while 2 <= len(players) <= len(stock):
        players = knockout_round(players, [stock.pop(0) for _ in players])
    return [(player.name, player.lives, player.wins) for player in players]


def is_red(card: Card) -> bool:
    """Whether a card is a diamond or a heart."""
    return card.suit in (Card.Diamonds, Card.Hearts)


class SideBet:
    """What all bets share. Each kind has a title and a limit, and says when it wins."""

    Title: str
    Limit: int

    def wins(self, first: Card, second: Card) -> bool:
        """Whether these two cards win."""
        raise NotImplementedError

    def odds(self, first: Card, second: Card) -> int:
        """What winning cards pay for each chip staked: 1 to 1, unless a kind says otherwise."""
        return 1

    def gain(self, stake: int, cards: list[Card]) -> int:
        """What the player gains, which for a loss is below zero."""
        if not 1 <= stake <= self.Limit:
            raise ValueError(f"a stake is 1 to {self.Limit}, not {stake}")
        return stake * self.odds(*cards) if self.wins(*cards) else -stake


class TwoReds(SideBet):
    Title, Limit = "Two Reds", 100

    def wins(self, first: Card, second: Card) -> bool:
        return is_red(first) and is_red(second)

    def odds(self, first: Card, second: Card) -> int:
        return 3


class Over13(SideBet):
    Title, Limit = "Over 13", 50

    def wins(self, first: Card, second: Card) -> bool:
        return first.hardValue + second.hardValue > 13


class Under13(SideBet):
    Title, Limit = "Under 13", 50

    def wins(self, first: Card, second: Card) -> bool:
        return first.hardValue + second.hardValue < 13


class AnyPair(SideBet):
    Title, Limit = "Any Pair", 25

    def wins(self, first: Card, second: Card) -> bool:
        return first.rank == second.rank

    def odds(self, first: Card, second: Card) -> int:
        return 20 if is_red(first) == is_red(second) else 12


class LuckySevens(SideBet):
    Title, Limit = "Lucky Sevens", 10

    def wins(self, first: Card, second: Card) -> bool:
        return 7 in (first.rank, second.rank)

    def odds(self, first: Card, second: Card) -> int:
        return 50 if first.rank == second.rank else 4


class RoyalMatch(SideBet):
    Title, Limit = "Royal Match", 20

    def wins(self, first: Card, second: Card) -> bool:
        return first.suit == second.suit

    def odds(self, first: Card, second: Card) -> int:
        return 25 if {first.rank, second.rank} == {Card.King, Card.Queen} else 3


SIDE_BETS = {
    "red": TwoReds(),
    "over": Over13(),
    "under": Under13(),
    "pair": AnyPair(),
    "sevens": LuckySevens(),
    "royal": RoyalMatch(),
}


def side_bet(kind: str, stake: int, cards: list[Card]) -> tuple[str, int]:
    """The title of a bet, and what it gains on these two cards."""
    if kind not in SIDE_BETS:
        raise ValueError(f"there is no bet called {kind!r}")
    bet = SIDE_BETS[kind]
    return bet.Title, bet.gain(stake, cards)


@dataclass(frozen=True)
class Ranking:
    """How cards rank in one deal. The games differ only in values, so one class serves them all.

    `jacks` has the suits of the jacks that are top trumps. It and `ranks` run from low to high.
    """

    trumps: str
    ranks: tuple[int, ...]
    jacks: tuple[str, ...] = ()

    def is_top_trump(self, card: Card) -> bool:
        """Whether this is one of the special jacks."""
        return card.rank == Card.Jack and card.suit in self.jacks

    def suit_of(self, card: Card) -> str:
        """The suit that a card belongs to, which may not be the one printed on it."""
        return self.trumps if self.is_top_trump(card) else card.suit

    def height(self, card: Card) -> int:
        """A card's place within its suit."""
        if self.is_top_trump(card):
            return len(self.ranks) + self.jacks.index(card.suit)
        return self.ranks.index(card.rank)

    def beats(self, card: Card, best: Card) -> bool:
        """Whether a card takes the trick from the best one so far."""
        if self.suit_of(card) == self.suit_of(best):
            return self.height(card) > self.height(best)
        return self.suit_of(card) == self.trumps


def ranking_for(game: str, trumps: str) -> Ranking:
    """The one place that knows the games."""
    jack, queen, king, ace = Card.Jack, Card.Queen, Card.King, Card.Ace
    same_color = {"♣": "♠", "♠": "♣", "♢": "♡", "♡": "♢"}[trumps]
    rankings = {
        "whist": Ranking(trumps, (2, 3, 4, 5, 6, 7, 8, 9, 10, jack, queen, king, ace)),
        "pinochle": Ranking(trumps, (9, jack, queen, king, 10, ace)),
        "euchre": Ranking(trumps, (9, 10, jack, queen, king, ace), (same_color, trumps)),
        "skat": Ranking(trumps, (7, 8, 9, queen, king, 10, ace), ("♢", "♡", "♠", "♣")),
    }
    if game not in rankings:
        raise ValueError(f"there is no game called {game!r}")
    return rankings[game]


def trick_winner(game: str, trumps: str, cards: list[Card]) -> int:
    """The index of the card that takes a trick."""
    ranking, winner = ranking_for(game, trumps), 0
    for place, card in enumerate(cards):
        if ranking.beats(card, cards[winner]):
            winner = place
    return winner
