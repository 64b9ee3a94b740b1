"""The answers to the practice exam. Students do not get this file."""

import random
from collections.abc import Iterator

SUITS = ("coins", "cups", "swords", "batons")
RANKS = (2, 4, 5, 6, 7, 10, 11, 12, 3, 1)  # from the weakest to the strongest
POINTS = {1: 11, 3: 10, 12: 4, 11: 3, 10: 2}
TITLES = {10: "page", 11: "knight", 12: "king"}


class BriscaCard:
    """A card of the Spanish pack."""

    def __init__(self, rank: int, suit: str) -> None:
        if rank not in RANKS or suit not in SUITS:
            raise ValueError(f"there is no {rank} of {suit}")
        self._rank = rank
        self._suit = suit

    @property
    def rank(self) -> int:
        return self._rank

    @property
    def suit(self) -> str:
        return self._suit

    @property
    def points(self) -> int:
        return POINTS.get(self.rank, 0)

    def __str__(self) -> str:
        return f"{self.rank} of {self.suit}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BriscaCard):
            return NotImplemented
        return (self.rank, self.suit) == (other.rank, other.suit)

    def __hash__(self) -> int:
        return hash((self.rank, self.suit))


class Figure(BriscaCard):
    """A page, a knight or a king."""

    def __init__(self, rank: int, suit: str) -> None:
        if rank not in TITLES:
            raise ValueError(f"{rank} is not a figure")
        super().__init__(rank, suit)

    def __str__(self) -> str:
        return f"{TITLES[self.rank]} of {self.suit}"


def brisca_card(rank: int, suit: str) -> BriscaCard:
    """A card of the class that its rank calls for."""
    kind = Figure if rank in TITLES else BriscaCard
    return kind(rank, suit)


def takes_trick(led: BriscaCard, reply: BriscaCard, trumps: str) -> BriscaCard:
    """The card that wins a trick."""
    if reply.suit == led.suit:
        return max(led, reply, key=lambda card: RANKS.index(card.rank))
    return reply if reply.suit == trumps else led


class BriscaStock:
    """The shuffled pack, whose bottom card names trumps."""

    def __init__(self, rng: random.Random) -> None:
        self._cards = [brisca_card(rank, suit) for suit in SUITS for rank in RANKS]
        rng.shuffle(self._cards)
        self.trumps = self._cards[-1].suit

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[BriscaCard]:
        return iter(tuple(self._cards))

    def draw(self, count: int) -> list[BriscaCard]:
        if not 1 <= count <= len(self):
            raise ValueError(f"cannot draw {count} of {len(self)} cards")
        drawn, self._cards = self._cards[:count], self._cards[count:]
        return drawn
