"""The deck and the shoe, written by hand (chapters 4 and 5)."""

import random
from collections.abc import Iterator
from itertools import islice

from cardgames.blackjack.cards import Card, card_factory
from cardgames.blackjack.suits import Suit


class Deck:
    """The 52 cards, and the generator that shuffles them.

    >>> deck = Deck(rng=random.Random(1))
    >>> deck.shuffle()
    >>> len(deck), len({(card.rank, card.suit) for card in deck})
    (52, 52)
    """

    def __init__(self, *, rng: random.Random | None = None) -> None:
        self.cards = [card_factory(rank, suit.value) for suit in Suit for rank in range(1, 14)]
        self.rng = random.Random() if rng is None else rng
        self._ticket = object()  # a deal may go on only while its ticket is this one

    def __len__(self) -> int:
        return len(self.cards)

    def shuffle(self) -> None:
        """Put the cards in a random order, and end every deal in progress."""
        self.rng.shuffle(self.cards)
        self._ticket = object()

    def __iter__(self) -> Iterator[Card]:
        # No `yield` here: a generator would not read the ticket until its first card.
        return self._deal(self._ticket)

    def _deal(self, ticket: object) -> Iterator[Card]:
        for card in self.cards:
            if ticket is not self._ticket:
                break
            yield card
        if ticket is not self._ticket:
            raise RuntimeError("the cards were shuffled during the deal")


class Shoe(Deck):
    """Several decks, of which about `stopDeal` are never dealt.

    >>> shoe = Shoe(6, rng=random.Random(1))
    >>> len(shoe), 254 <= sum(1 for card in shoe) <= 266
    (312, True)
    """

    def __init__(self, decks: int, stopDeal: int = 1, *, rng: random.Random | None = None) -> None:
        if not isinstance(decks, int) or decks not in range(1, 9):
            raise ValueError(f"a shoe holds 1 to 8 decks, not {decks!r}")
        if not isinstance(stopDeal, int) or stopDeal not in range(1, 4):
            raise ValueError(f"stopDeal is 1 to 3, not {stopDeal!r}")
        if 1 < decks <= stopDeal:
            raise ValueError(f"stopDeal={stopDeal} would hold back all {decks} decks")
        super().__init__(rng=rng)
        self.cards *= decks
        self.decks = decks
        self.stopDeal = stopDeal

    def __iter__(self) -> Iterator[Card]:
        """Deal all but the front of the list. One deck can spare only one card."""
        target = self.stopDeal * 52
        cut = self.rng.randint(target - 6, target + 6)
        held_back = 1 if self.decks == 1 else cut
        return islice(super().__iter__(), held_back, None)
