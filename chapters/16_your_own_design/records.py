"""Games as the rules say that they go: stacked ones, and ones that are played from a seed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from .referees import RANKS, REFEREES, SUITS, Referee, View


@dataclass(frozen=True)
class Moment:
    """How things stand after `move`, which `rule` governs. At the deal there is no move."""

    move: str
    rule: str
    view: View
    moves: list[str]


class Record:
    """One game, move by move."""

    def __init__(self, game: str, deck: str, players: int, hand_size: int, house: str) -> None:
        self.deck = deck.split()
        self.call = f"new_game({deck!r}.split(), {players}, {hand_size}, {house.split()})"
        self.referee: Referee = REFEREES[game](house.split())
        self.moments: list[Moment] = []
        self._past: list[View] = []
        self._note("", "deal", self.referee.deal(self.deck, players, hand_size))

    def play(self, move: str) -> None:
        now = self.moments[-1]
        assert move in now.moves, f"{self.call}: {move!r} is not one of {now.moves}"
        if move == "undo":
            self._note(move, "undo", self._past.pop())
        else:
            self._past.append(now.view)
            view, rule = self.referee.after(now.view, move)
            self._note(move, rule, view)

    def _note(self, move: str, rule: str, view: View) -> None:
        moves = [] if view["winners"] else self.referee.moves(view)
        if moves and self._past and "undo" in self.referee.house:
            moves.append("undo")
        self.moments.append(Moment(move, rule, view, moves))


@cache
def stacked(
    game: str, deck: str, players: int, hand_size: int, moves: str = "", house: str = ""
) -> Record:
    """The game in which these moves, written with commas between them, are made."""
    record = Record(game, deck, players, hand_size, house)
    for move in filter(None, moves.split(", ")):
        record.play(move)
    return record


@cache
def seeded(game: str, house: str, count: int) -> list[Record]:
    """That many games of random moves, the shortest first. One of them has all 52 cards."""
    records = list(_random_games(game, house, count))
    return sorted(records, key=lambda record: len(record.deck) + 2 * len(record.moments))


def _random_games(game: str, house: str, count: int) -> Iterator[Record]:
    rng = Random(f"{game} {house}")
    for number in range(count):
        # A few ranks make for a short game in which the special ones come up often.
        ranks = ["2", "8", "10", "K", "A"][: 3 + number % 3] if number else RANKS
        deck = [rank + suit for rank in ranks for suit in SUITS]
        rng.shuffle(deck)
        players = rng.randint(2, 4) if number else 3
        hand_size = rng.randint(2, (len(deck) - 4) // players) if number else 5
        record = Record(game, " ".join(deck), players, min(hand_size, 5), house)
        while moves := record.moments[-1].moves:
            undoes = "undo" in moves and rng.random() < 0.2
            record.play("undo" if undoes else rng.choice([m for m in moves if m != "undo"]))
        yield record
