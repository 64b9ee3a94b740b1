"""Go Fish as snapshots: one frozen object knows everything, and a move makes a new one.

>>> game = new_game("Kc Kh 3d 9h 5c 2s".split(), 2, 2, [])
>>> game.play("ask 1 K")
>>> game.view()["hands"]
[['3d', 'Kc', 'Kh'], ['9h']]
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

RANKS = frozenset(["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"])
BOOK = 4


@dataclass(frozen=True)
class Position:
    """The whole table at one moment, with all the rules. A card is just its name.

    `cards` has all that each player owns. Which of them are books is worked out when asked.
    """

    cards: tuple[frozenset[str], ...]
    stock: tuple[str, ...]
    house: frozenset[str]
    turn: int = 0

    @property
    def players(self) -> range:
        return range(len(self.cards))

    def books(self, player: int) -> list[str]:
        counts = Counter(card[:-1] for card in self.cards[player])
        return sorted(rank for rank, count in counts.items() if count == BOOK)

    def hand(self, player: int) -> list[str]:
        books = self.books(player)
        return sorted(card for card in self.cards[player] if card[:-1] not in books)

    def moves(self) -> list[str]:
        if self.winners():
            return []
        others = [player for player in self.players if player != self.turn]
        ranks = frozenset(card[:-1] for card in self.hand(self.turn))
        if "underdog" in self.house and self._trails(others):
            ranks = RANKS.difference(*map(self.books, self.players))
        return [f"ask {other} {rank}" for other in others for rank in sorted(ranks)]

    def after(self, move: str) -> "Position":
        """The position to which a move leads."""
        _, asked, rank = move.split()
        if given := {card for card in self.cards[int(asked)] if card[:-1] == rank}:
            return self._taking(given)
        fished, caught = self._drawing(1), self.stock[0][:-1]
        if "twos" in self.house and caught == "2":
            return fished._advanced()._drawing(2)._advanced()
        return fished if caught == rank else fished._advanced()

    def winners(self) -> list[int]:
        if self.stock and all(map(self.hand, self.players)):
            return []
        scores = [len(self.books(player)) for player in self.players]
        return [player for player in self.players if scores[player] == max(scores)]

    def view(self) -> dict[str, object]:
        winners = self.winners()
        return {
            "hands": [self.hand(player) for player in self.players],
            "stock": list(self.stock),
            "books": [self.books(player) for player in self.players],
            "turn": None if winners else self.turn,
            "winners": winners,
        }

    def _taking(self, taken: set[str]) -> "Position":
        cards = [own - taken for own in self.cards]
        cards[self.turn] |= taken
        return replace(self, cards=tuple(cards))

    def _drawing(self, count: int) -> "Position":
        return replace(self._taking(set(self.stock[:count])), stock=self.stock[count:])

    def _advanced(self) -> "Position":
        return replace(self, turn=(self.turn + 1) % len(self.cards))

    def _trails(self, others: list[int]) -> bool:
        return all(len(self.books(self.turn)) < len(self.books(other)) for other in others)


class Game:
    """The position that play has reached."""

    name = "Go Fish"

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
    cards = tuple(frozenset(deck[player:dealt:players]) for player in range(players))
    return Game(Position(cards, tuple(deck[dealt:]), frozenset(house)))
