"""Blackjack's cards, written as dataclasses (chapters 1 to 3)."""

from dataclasses import dataclass
from functools import total_ordering


@total_ordering
@dataclass(frozen=True, eq=False)
class DataCard:
    """The same card as `Card`, with the routine methods written by decorators.

    >>> DataCard(7, DataCard.Hearts)
    DataCard(rank=7, suit='♡')
    >>> len({DataCard(7, DataCard.Hearts), DataCard(7, DataCard.Clubs)})
    1
    """

    rank: int
    suit: str

    Clubs, Diamonds, Hearts, Spades = "♣", "♢", "♡", "♠"
    Ace, Jack, Queen, King = 1, 11, 12, 13

    def __post_init__(self) -> None:
        if self.rank not in range(self.Ace, self.King + 1):
            raise ValueError(f"a rank is 1 to 13, not {self.rank!r}")
        if self.suit not in (self.Clubs, self.Diamonds, self.Hearts, self.Spades):
            raise ValueError(f"a suit is one of ♣ ♢ ♡ ♠, not {self.suit!r}")

    @property
    def order(self) -> int:
        """The card's place when sorted. A subclass may move it."""
        return self.rank

    @property
    def hardValue(self) -> int:
        """The card's points when an ace counts as 1."""
        return self.rank

    @property
    def softValue(self) -> int:
        """The card's points when an ace counts as 11."""
        return self.rank

    @property
    def image(self) -> str:
        """The Unicode picture of the card. Unicode has a knight after the jack."""
        base = {"♠": 0x1F0A0, "♡": 0x1F0B0, "♢": 0x1F0C0, "♣": 0x1F0D0}[self.suit]
        knight = 1 if self.rank >= self.Queen else 0
        return chr(base + self.rank + knight)

    def __str__(self) -> str:
        return f"{self.rank:2}{self.suit}"

    def __hash__(self) -> int:
        return hash(self.rank)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, DataCard):
            return NotImplemented
        return self.rank == other.rank

    def __lt__(self, other: "DataCard") -> bool:
        if not isinstance(other, DataCard):
            return NotImplemented
        return self.order < other.order and self != other


class DataFaceCard(DataCard):
    """A jack, queen or king. It adds no field, so it needs no decorator of its own.

    >>> DataFaceCard(12, DataCard.Spades).softValue
    10
    """

    def __post_init__(self) -> None:
        if self.rank not in (self.Jack, self.Queen, self.King):
            raise ValueError(f"a face card's rank is 11 to 13, not {self.rank!r}")
        super().__post_init__()

    @property
    def hardValue(self) -> int:
        """Always 10."""
        return 10

    @property
    def softValue(self) -> int:
        """Always 10."""
        return 10

    def __str__(self) -> str:
        letter = "JQK"[self.rank - self.Jack]
        return f" {letter}{self.suit}"


class DataAceCard(DataCard):
    """An ace: worth 1 or 11, and sorted above the king.

    >>> DataAceCard(1, DataCard.Spades) > DataFaceCard(13, DataCard.Spades)
    True
    """

    def __post_init__(self) -> None:
        if self.rank != self.Ace:
            raise ValueError(f"an ace's rank is 1, not {self.rank!r}")
        super().__post_init__()

    @property
    def order(self) -> int:
        """14: the ranks come round again after the king."""
        return self.King + self.rank

    @property
    def softValue(self) -> int:
        """11. The hard value, 1, is inherited."""
        return 11

    def __str__(self) -> str:
        return f" A{self.suit}"


def data_card_factory(rank: int, suit: str) -> DataCard:
    """The same as `card_factory`, for the dataclass cards and by a look-up table.

    >>> data_card_factory(11, "♠")
    DataFaceCard(rank=11, suit='♠')
    """
    classes = {1: DataAceCard, 11: DataFaceCard, 12: DataFaceCard, 13: DataFaceCard}
    return classes.get(rank, DataCard)(rank, suit)
