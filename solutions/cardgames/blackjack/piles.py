"""Piles of cards, for any game (chapter 7)."""

from collections.abc import Iterable, Iterator, Mapping

from cardgames.blackjack.cards import Card
from cardgames.blackjack.suits import Suit


def card_color(card: Card) -> str:
    """The color of a card's suit.

    >>> card_color(Card(7, Card.Hearts)), card_color(Card(7, Card.Clubs))
    ('red', 'black')
    """
    return Suit(card.suit).color


class Pile:
    """Cards in order, which are told apart by rank and suit.

    >>> pile = Pile(Card(7, "♣"), Card(7, "♡"), Card(2, "♡"))
    >>> pile.find(rank=7), pile.find(suit="♡")
    ([0, 1], [1, 2])
    >>> pile.discard(Card(7, "♡"))
    Card(rank=7, suit='♡')
    """

    def __init__(self, *cards: Card) -> None:
        self.cards = list(cards)

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def add(self, *cards: Card) -> None:
        """Put any number of cards at the end."""
        self.cards.extend(cards)

    def find(self, rank: int | None = None, suit: str | None = None) -> list[int]:
        """The indices of the cards that have this rank, this suit, or both."""
        return [
            index
            for index, card in enumerate(self.cards)
            if rank in (None, card.rank) and suit in (None, card.suit)
        ]

    def discard_at(self, index: int) -> Card:
        """Remove the card at an index, and return it."""
        return self.cards.pop(index)

    def discard(self, card: Card) -> Card:
        """Remove the first card of exactly this rank and suit, and return it."""
        places = self.find(card.rank, card.suit)
        if not places:
            raise ValueError(f"the pile has no {str(card).strip()}")
        return self.discard_at(places[0])

    def discard_all(self) -> list[Card]:
        """Remove every card, and return them."""
        cards, self.cards = self.cards, []
        return cards

    def __add__(self, other: "Pile") -> "Pile":
        if not isinstance(other, Pile):
            return NotImplemented
        return type(self)(*self, *other)


class DrawPile(Pile):
    """A pile that lies face down. Its top is index 0.

    >>> pile = DrawPile(Card(2, "♣"), Card(3, "♣"), Card(4, "♣"))
    >>> pile.put_under(pile.draw())
    >>> [card.rank for card in pile.draw_many(3)]
    [3, 4, 2]
    """

    def draw(self) -> Card:
        """Take the top card."""
        return self.discard_at(0)

    def draw_many(self, count: int) -> list[Card]:
        """Take `count` cards from the top, or none at all if there are too few."""
        if not 0 <= count <= len(self):
            raise ValueError(f"cannot draw {count} from a pile of {len(self)}")
        return [self.draw() for _ in range(count)]

    def put_under(self, card: Card) -> None:
        """Put a card on the bottom."""
        self.add(card)


class Scorer:
    """One game's points for each rank. A rank that is not in the table scores nothing.

    >>> Scorer({10: 10, 5: 5}).total([Card(10, "♣"), Card(5, "♡"), Card(2, "♡")])
    15
    """

    def __init__(self, table: Mapping[int, int]) -> None:
        self._table = dict(table)

    def points(self, card: Card) -> int:
        """What one card scores."""
        return self._table.get(card.rank, 0)

    def total(self, cards: Iterable[Card]) -> int:
        """What the cards score together."""
        return sum(self.points(card) for card in cards)
