"""Go Fish as small parts that change: each object keeps its own cards, and its own rules.

>>> game = new_game("Kc Kh 3d 9h 5c 2s".split(), 2, 2, [])
>>> game.play("ask 1 K")
>>> game.view()["hands"]
[['Kc', 'Kh', '3d'], ['9h']]
"""

from collections.abc import Callable, Collection, Iterable, Sequence

RANKS = frozenset(["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"])
BOOK = 4


class Card:
    """An ordinary card."""

    def __init__(self, name: str) -> None:
        self.name, self.rank = name, name[:-1]

    def act(self, wanted: str, game: "Game") -> None:
        """Do what follows from fishing it, after asking for the rank `wanted`."""
        if self.rank != wanted:
            game.seats.advance()


class Two(Card):
    """A card that costs the next player two cards and their turn."""

    def act(self, wanted: str, game: "Game") -> None:
        game.seats.advance()
        game.seats.current.add(game.stock.take(2))
        game.seats.advance()


class Stock:
    """The cards that are face down."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._cards = list(cards)

    def __len__(self) -> int:
        return len(self._cards)

    def take(self, count: int) -> list[Card]:
        """That many cards from the top, or all that are left."""
        taken, self._cards = self._cards[:count], self._cards[count:]
        return taken

    def names(self) -> list[str]:
        return [card.name for card in self._cards]


class Player:
    """One player's cards, in groups of a rank, and the books that they have laid down."""

    def __init__(self) -> None:
        self._groups: dict[str, list[Card]] = {}
        self.books: list[str] = []

    def add(self, cards: Iterable[Card]) -> None:
        for card in cards:
            self._groups.setdefault(card.rank, []).append(card)
            if len(self._groups[card.rank]) == BOOK:
                del self._groups[card.rank]
                self.books.append(card.rank)

    def give(self, rank: str) -> list[Card]:
        return self._groups.pop(rank, [])

    def has_cards(self) -> bool:
        return bool(self._groups)

    def asks(self, seat: int, also: Iterable[str]) -> list[str]:
        """The ways in which they can ask the player in that seat for cards."""
        return [f"ask {seat} {rank}" for rank in sorted({*self._groups, *also})]

    def names(self) -> list[str]:
        return [card.name for group in self._groups.values() for card in group]


class Seats:
    """The players round the table, and whose turn it is."""

    def __init__(self, players: int) -> None:
        self.players = [Player() for _ in range(players)]
        self.turn = 0

    @property
    def current(self) -> Player:
        return self.players[self.turn]

    def advance(self) -> None:
        self.turn = (self.turn + 1) % len(self.players)

    def others(self) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat != self.turn]

    def asks(self, helps_underdog: bool) -> list[str]:
        also = self._unbooked() if helps_underdog and self._is_underdog() else ()
        return [ask for seat in self.others() for ask in self.current.asks(seat, also)]

    def with_most_books(self) -> list[int]:
        most = max(len(player.books) for player in self.players)
        return [seat for seat, player in enumerate(self.players) if len(player.books) == most]

    def _is_underdog(self) -> bool:
        return all(len(self.current.books) < len(self.players[s].books) for s in self.others())

    def _unbooked(self) -> frozenset[str]:
        return RANKS.difference(*(player.books for player in self.players))


class Game:
    """The order of play. It leaves everything else to its parts."""

    name = "Go Fish"

    def __init__(self, stock: Stock, seats: Seats, hand_size: int, helps_underdog: bool) -> None:
        self.stock, self.seats = stock, seats
        self._helps_underdog = helps_underdog
        for player in seats.players * hand_size:
            player.add(stock.take(1))

    def moves(self) -> list[str]:
        return [] if self._is_over() else self.seats.asks(self._helps_underdog)

    def play(self, move: str) -> None:
        if move not in self.moves():
            raise ValueError(f"{move!r} is not one of {self.moves()}")
        _, seat, rank = move.split()
        if given := self.seats.players[int(seat)].give(rank):
            self.seats.current.add(given)
        else:
            [card] = self.stock.take(1)
            self.seats.current.add([card])
            card.act(rank, self)

    def view(self) -> dict[str, object]:
        over = self._is_over()
        return {
            "hands": [player.names() for player in self.seats.players],
            "stock": self.stock.names(),
            "books": [list(player.books) for player in self.seats.players],
            "turn": None if over else self.seats.turn,
            "winners": self.seats.with_most_books() if over else [],
        }

    def _is_over(self) -> bool:
        return not self.stock or not all(player.has_cards() for player in self.seats.players)


class Undoable:
    """A game whose moves can be taken back, by dealing it again and playing one move fewer."""

    name = Game.name

    def __init__(self, deal: Callable[[], Game]) -> None:
        self._deal, self._game = deal, deal()
        self._made: list[str] = []

    def moves(self) -> list[str]:
        moves = self._game.moves()
        return [*moves, "undo"] if moves and self._made else moves

    def play(self, move: str) -> None:
        if move == "undo" and move in self.moves():
            self._made.pop()
            self._game = self._deal()
            for made in self._made:
                self._game.play(made)
        else:
            self._game.play(move)
            self._made.append(move)

    def view(self) -> dict[str, object]:
        return self._game.view()


def new_game(
    deck: Sequence[str], players: int, hand_size: int, house: Collection[str]
) -> Game | Undoable:
    """A game that has been dealt from `deck`, to be played with the rules named in `house`."""
    kinds = {"2": Two} if "twos" in house else {}
    cards = [kinds.get(name[:-1], Card)(name) for name in deck]

    def deal() -> Game:
        return Game(Stock(cards), Seats(players), hand_size, "underdog" in house)

    return Undoable(deal) if "undo" in house else deal()
