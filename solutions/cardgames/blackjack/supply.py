"""Getting cards out of a shoe so that every round can finish (chapter 8)."""

import random
from collections.abc import Iterator

from cardgames.blackjack.cards import Card
from cardgames.blackjack.decks import Deck
from cardgames.blackjack.hands import parse_cards


class StackedShoe(Deck):
    """A shoe for tests and examples, which deals the cards of a text in order.

    >>> shoe = StackedShoe("A K 7")
    >>> shoe.shuffle()
    >>> [card.rank for card in shoe]
    [1, 13, 7]
    """

    def __init__(self, text: str) -> None:
        super().__init__(rng=random.Random(0))
        self.cards = parse_cards(text)

    def shuffle(self) -> None:
        """Leave the cards as they are."""

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)


class Supply:
    """Where each card of a shoe is: still to come, on the table, or discarded.

    A round that reaches the cut goes on into the cards behind it. If those run out it goes on
    into the discards, shuffled; and if every card is on the table, into a new pack.

    >>> supply = Supply(StackedShoe("A K"))
    >>> supply.shuffle()
    >>> supply.next_card().rank, supply.at_cut(), supply.next_card().rank, supply.at_cut()
    (1, False, 13, True)
    """

    def __init__(self, shoe: Deck) -> None:
        self.shoe = shoe
        self._before_cut: list[Card] = []  # both of these are dealt from the end
        self._reserve: list[Card] = []
        self._on_table: list[Card] = []
        self._discards: list[Card] = []

    def at_cut(self) -> bool:
        """Whether the shoe must be shuffled before another round."""
        return not self._before_cut

    def shuffle(self) -> None:
        """Put every card back, shuffle, and place the cut."""
        self.shoe.shuffle()
        self._before_cut = list(self.shoe)[::-1]
        self._reserve = list(self.shoe.cards[: len(self.shoe) - len(self._before_cut)])
        self._on_table, self._discards = [], []

    def next_card(self) -> Card:
        """Deal a card onto the table."""
        card = (self._before_cut or self._reserve or self._refill()).pop()
        self._on_table.append(card)
        return card

    def clear_table(self) -> list[Card]:
        """Discard the cards that are on the table, and return them."""
        cards, self._on_table = self._on_table, []
        self._discards += cards
        return cards

    def _refill(self) -> list[Card]:
        self._reserve, self._discards = self._discards or list(Deck().cards), []
        self.shoe.rng.shuffle(self._reserve)
        return self._reserve
