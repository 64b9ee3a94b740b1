"""The deck and the shoe, written as dataclasses (chapters 4 and 5)."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from cardgames.blackjack.data_cards import DataCard, data_card_factory
from cardgames.blackjack.suits import Suit


@dataclass(eq=False)
class DataDeck:
    """The same deck as `Deck`, as a dataclass of dataclass cards.

    >>> len(DataDeck())
    52
    """

    # The type is what a caller sees: __post_init__ replaces None.
    rng: random.Random = field(default=None, kw_only=True)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        self.cards = [data_card_factory(rank, suit.value) for suit in Suit for rank in range(1, 14)]
        self.rng = self.rng or random.Random()
        self._ticket = object()  # a deal may go on only while its ticket is this one

    def __len__(self) -> int:
        return len(self.cards)

    def shuffle(self) -> None:
        """Put the cards in a random order, and end every deal in progress."""
        self.rng.shuffle(self.cards)
        self._ticket = object()

    def __iter__(self) -> Iterator[DataCard]:
        # No `yield` here: a generator would not read the ticket until its first card.
        return self._deal(self._ticket)

    def _deal(self, ticket: object) -> Iterator[DataCard]:
        for card in self.cards:
            if ticket is not self._ticket:
                break
            yield card
        if ticket is not self._ticket:
            raise RuntimeError("the cards were shuffled during the deal")


@dataclass(eq=False)
class DataShoe(DataDeck):
    """The same shoe as `Shoe`, as a dataclass.

    >>> len(DataShoe(2))
    104
    """

    decks: int
    stopDeal: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.decks, int) or self.decks not in range(1, 9):
            raise ValueError(f"a shoe holds 1 to 8 decks, not {self.decks!r}")
        if not isinstance(self.stopDeal, int) or self.stopDeal not in range(1, 4):
            raise ValueError(f"stopDeal is 1 to 3, not {self.stopDeal!r}")
        if 1 < self.decks <= self.stopDeal:
            raise ValueError(f"stopDeal={self.stopDeal} would hold back all {self.decks} decks")
        super().__post_init__()
        self.cards *= self.decks

    def __iter__(self) -> Iterator[DataCard]:
        """Deal all but the front of the list. One deck can spare only one card."""
        target = self.stopDeal * 52
        cut = self.rng.randint(target - 6, target + 6)
        held_back = 1 if self.decks == 1 else cut
        return islice(super().__iter__(), held_back, None)
