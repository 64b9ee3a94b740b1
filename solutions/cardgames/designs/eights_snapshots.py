"""Crazy Eights as snapshots: one frozen object knows everything, and a move makes a new one.

>>> game = new_game("Kc 3h 8d 9h 5c 2s".split(), 2, 2, [])
>>> game.play("8d h")
>>> game.moves()
['3h', '9h']
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

SUITS = "cdhs"
RED = "dh"
BLACK = "cs"


@dataclass(frozen=True)
class Position:
    """The whole table at one moment, with all the rules. A card is just its name."""

    hands: tuple[frozenset[str], ...]
    stock: tuple[str, ...]
    top: str
    suit: str
    house: frozenset[str]
    turn: int = 0

    def plays(self, player: int) -> list[str]:
        """The ways in which a player could put a card on the pile."""
        suits = self.suit
        if "underdog" in self.house and self._is_underdog(player):
            suits = RED if self.suit in RED else BLACK
        plays = []
        for card in sorted(self.hands[player]):
            if card[:-1] == "8":
                plays += [f"{card} {suit}" for suit in SUITS]
            elif card[:-1] == self.top[:-1] or card[-1] in suits:
                plays.append(card)
        return plays

    def moves(self) -> list[str]:
        if self.winners():
            return []
        return self.plays(self.turn) or ["draw" if self.stock else "pass"]

    def after(self, move: str) -> "Position":
        """The position to which a move leads."""
        if move == "draw":
            return self._drawing(1)
        if move == "pass":
            return self._advanced()
        card = move.split()[0]
        played = replace(self._holding(self.hands[self.turn] - {card}), top=card, suit=move[-1])
        if "twos" in self.house and card[:-1] == "2":
            played = played._advanced()._drawing(2)
        return played._advanced()

    def winners(self) -> list[int]:
        players = range(len(self.hands))
        if all(self.hands) and (self.stock or any(map(self.plays, players))):
            return []
        fewest = min(map(len, self.hands))
        return [player for player in players if len(self.hands[player]) == fewest]

    def view(self) -> dict[str, object]:
        return {
            "hands": [sorted(hand) for hand in self.hands],
            "stock": list(self.stock),
            "top": self.top,
            "suit": self.suit,
            "turn": None if self.winners() else self.turn,
            "winners": self.winners(),
        }

    def _holding(self, hand: frozenset[str]) -> "Position":
        return replace(self, hands=(*self.hands[: self.turn], hand, *self.hands[self.turn + 1 :]))

    def _drawing(self, count: int) -> "Position":
        hand = self.hands[self.turn].union(self.stock[:count])
        return replace(self._holding(hand), stock=self.stock[count:])

    def _advanced(self) -> "Position":
        return replace(self, turn=(self.turn + 1) % len(self.hands))

    def _is_underdog(self, player: int) -> bool:
        return sum(len(hand) >= len(self.hands[player]) for hand in self.hands) == 1


class Game:
    """The position that play has reached."""

    name = "Crazy Eights"

    def __init__(self, start: Position) -> None:
        self._now = start
        self._past: list[Position] = []

    def moves(self) -> list[str]:
        moves = self._now.moves()
        if "undo" in self._now.house and moves and self._past:
            moves.append("undo")
        return moves

    def play(self, move: str) -> None:
        if move not in self.moves():
            raise ValueError(f"{move!r} is not one of {self.moves()}")
        if move == "undo":
            self._now = self._past.pop()
        else:
            self._past.append(self._now)
            self._now = self._now.after(move)

    def view(self) -> dict[str, object]:
        return self._now.view()


def new_game(deck: Sequence[str], players: int, hand_size: int, house: Collection[str]) -> Game:
    """A game that has been dealt from `deck`, to be played with the rules named in `house`."""
    dealt = players * hand_size
    hands = tuple(frozenset(deck[player:dealt:players]) for player in range(players))
    top, *stock = deck[dealt:]
    return Game(Position(hands, tuple(stock), top, top[-1], frozenset(house)))
