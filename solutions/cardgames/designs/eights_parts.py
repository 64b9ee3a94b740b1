"""Crazy Eights as small parts that change: each object keeps its own cards, and its own rules.

>>> game = new_game("Kc 3h 8d 9h 5c 2s".split(), 2, 2, [])
>>> game.play("8d h")
>>> game.moves()
['3h', '9h']
"""

from collections.abc import Callable, Collection, Iterable, Sequence

SUITS = "cdhs"
RED = "dh"


class Card:
    """An ordinary card."""

    def __init__(self, name: str) -> None:
        self.name, self.rank, self.suit = name, name[:-1], name[-1]

    def moves(self, pile: "Pile", lenient: bool) -> list[str]:
        """The ways in which it can be played on the pile."""
        return [self.name] if pile.accepts(self, lenient) else []

    def act(self, game: "Game") -> None:
        """Do what follows from playing it."""
        game.seats.advance()


class Eight(Card):
    """A wild card, which names a suit."""

    def moves(self, pile: "Pile", lenient: bool) -> list[str]:
        return [f"{self.name} {suit}" for suit in SUITS]


class Two(Card):
    """A card that costs the next player two cards and their turn."""

    def act(self, game: "Game") -> None:
        game.seats.advance()
        game.seats.current.add(game.stock.take(2))
        game.seats.advance()


class Pile:
    """The discards, of which only the top card and the suit to follow matter."""

    def __init__(self, starter: Card) -> None:
        self.put(starter)

    def put(self, card: Card, named_suit: str = "") -> None:
        self.top, self.suit = card, named_suit or card.suit

    def accepts(self, card: Card, lenient: bool) -> bool:
        if lenient and (card.suit in RED) == (self.suit in RED):
            return True
        return card.rank == self.top.rank or card.suit == self.suit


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


class Hand:
    """One player's cards."""

    def __init__(self) -> None:
        self._cards: dict[str, Card] = {}

    def __len__(self) -> int:
        return len(self._cards)

    def add(self, cards: Iterable[Card]) -> None:
        self._cards.update({card.name: card for card in cards})

    def remove(self, name: str) -> Card:
        return self._cards.pop(name)

    def moves(self, pile: Pile, lenient: bool) -> list[str]:
        return [move for card in self._cards.values() for move in card.moves(pile, lenient)]

    def names(self) -> list[str]:
        return list(self._cards)


class Seats:
    """The hands round the table, and whose turn it is."""

    def __init__(self, players: int) -> None:
        self.hands = [Hand() for _ in range(players)]
        self.turn = 0

    @property
    def current(self) -> Hand:
        return self.hands[self.turn]

    def advance(self) -> None:
        self.turn = (self.turn + 1) % len(self.hands)

    def with_fewest_cards(self) -> list[int]:
        fewest = min(map(len, self.hands))
        return [seat for seat, hand in enumerate(self.hands) if len(hand) == fewest]

    def is_underdog(self, hand: Hand) -> bool:
        return all(len(hand) > len(other) for other in self.hands if other is not hand)


class Game:
    """The order of play. It leaves everything else to its parts."""

    name = "Crazy Eights"

    def __init__(self, stock: Stock, seats: Seats, hand_size: int, helps_underdog: bool) -> None:
        self.stock, self.seats = stock, seats
        self._helps_underdog = helps_underdog
        for hand in seats.hands * hand_size:
            hand.add(stock.take(1))
        self._pile = Pile(*stock.take(1))

    def moves(self) -> list[str]:
        if self._is_over():
            return []
        return self._plays(self.seats.current) or ["draw" if self.stock else "pass"]

    def play(self, move: str) -> None:
        if move not in self.moves():
            raise ValueError(f"{move!r} is not one of {self.moves()}")
        if move == "draw":
            self.seats.current.add(self.stock.take(1))
        elif move == "pass":
            self.seats.advance()
        else:
            name, _, named_suit = move.partition(" ")
            card = self.seats.current.remove(name)
            self._pile.put(card, named_suit)
            card.act(self)

    def view(self) -> dict[str, object]:
        over = self._is_over()
        return {
            "hands": [hand.names() for hand in self.seats.hands],
            "stock": self.stock.names(),
            "top": self._pile.top.name,
            "suit": self._pile.suit,
            "turn": None if over else self.seats.turn,
            "winners": self.seats.with_fewest_cards() if over else [],
        }

    def _plays(self, hand: Hand) -> list[str]:
        lenient = self._helps_underdog and self.seats.is_underdog(hand)
        return hand.moves(self._pile, lenient)

    def _is_over(self) -> bool:
        blocked = not self.stock and not any(map(self._plays, self.seats.hands))
        return blocked or not all(self.seats.hands)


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
    kinds: dict[str, type[Card]] = {"8": Eight}
    if "twos" in house:
        kinds["2"] = Two
    cards = [kinds.get(name[:-1], Card)(name) for name in deck]

    def deal() -> Game:
        return Game(Stock(cards), Seats(players), hand_size, "underdog" in house)

    return Undoable(deal) if "undo" in house else deal()
