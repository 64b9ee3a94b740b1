"""Blackjack's cards, written by hand (chapters 1 to 3)."""


class Card:
    """A playing card that is worth its rank, and compares by rank alone.

    >>> card = Card(7, Card.Hearts)
    >>> card, card.hardValue, card.image
    (Card(rank=7, suit='♡'), 7, '🂷')
    >>> card == Card(7, Card.Clubs) < Card(8, Card.Clubs)
    True
    """

    __slots__ = ("_rank", "_suit")

    Clubs, Diamonds, Hearts, Spades = "♣", "♢", "♡", "♠"
    Ace, Jack, Queen, King = 1, 11, 12, 13

    def __init__(self, rank: int, suit: str) -> None:
        if rank not in range(self.Ace, self.King + 1):
            raise ValueError(f"a rank is 1 to 13, not {rank!r}")
        if suit not in (self.Clubs, self.Diamonds, self.Hearts, self.Spades):
            raise ValueError(f"a suit is one of ♣ ♢ ♡ ♠, not {suit!r}")
        self._rank = rank
        self._suit = suit

    @property
    def rank(self) -> int:
        """1 (ace) to 13 (king)."""
        return self._rank

    @property
    def suit(self) -> str:
        """One of ♣ ♢ ♡ ♠."""
        return self._suit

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

    def __repr__(self) -> str:
        return f"{type(self).__name__}(rank={self.rank}, suit={self.suit!r})"

    def __hash__(self) -> int:
        return hash(self.rank)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.rank == other.rank

    # A subclass may move `order`. Even then, a card is never above or below one that it equals.
    def __lt__(self, other: "Card") -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.order < other.order and self != other

    def __le__(self, other: "Card") -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.order <= other.order or self == other

    def __gt__(self, other: "Card") -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.order > other.order and self != other

    def __ge__(self, other: "Card") -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.order >= other.order or self == other


class FaceCard(Card):
    """A jack, queen or king: worth 10, and shown by its letter.

    >>> king = FaceCard(13, Card.Clubs)
    >>> str(king), king.hardValue
    (' K♣', 10)
    """

    __slots__ = ()  # a subclass that leaves this out accepts any attribute again

    def __init__(self, rank: int, suit: str) -> None:
        if rank not in (self.Jack, self.Queen, self.King):
            raise ValueError(f"a face card's rank is 11 to 13, not {rank!r}")
        super().__init__(rank, suit)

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


class AceCard(Card):
    """An ace: worth 1 or 11, and sorted above the king.

    >>> ace = AceCard(1, Card.Clubs)
    >>> str(ace), ace.hardValue, ace.softValue, ace > FaceCard(13, Card.Clubs)
    (' A♣', 1, 11, True)
    """

    __slots__ = ()

    def __init__(self, rank: int, suit: str) -> None:
        if rank != self.Ace:
            raise ValueError(f"an ace's rank is 1, not {rank!r}")
        super().__init__(rank, suit)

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


def card_factory(rank: int, suit: str) -> Card:
    """A card of the class that its rank calls for. That class does the validation.

    >>> [type(card_factory(rank, "♠")).__name__ for rank in (1, 10, 11)]
    ['AceCard', 'Card', 'FaceCard']
    """
    if rank == Card.Ace:
        return AceCard(rank, suit)
    if rank in (Card.Jack, Card.Queen, Card.King):
        return FaceCard(rank, suit)
    return Card(rank, suit)
