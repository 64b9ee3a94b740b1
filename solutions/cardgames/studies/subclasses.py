"""The two cards of chapter 2 that are no part of the game."""

from cardgames.blackjack.cards import Card, FaceCard

__all__ = ["HoleCard", "OneEyedJack"]


class HoleCard(Card):
    """A card that lies face down.

    >>> card = HoleCard(10, Card.Spades)
    >>> str(card), card.peek(), card.hardValue
    ('??', '10♠', 10)
    """

    __slots__ = ()

    def __str__(self) -> str:
        return "??"

    def peek(self) -> str:
        """The text that the card would show if it lay face up."""
        return super().__str__()


class OneEyedJack(FaceCard):
    """The jack of hearts or spades, made wild: worth 1 or 11, but sorted as a jack.

    >>> jack = OneEyedJack(Card.Spades)
    >>> str(jack), jack.hardValue, jack.softValue
    (' J♠*', 1, 11)
    """

    __slots__ = ()

    def __init__(self, suit: str) -> None:
        if suit not in (self.Hearts, self.Spades):
            raise ValueError(f"a one-eyed jack's suit is ♡ or ♠, not {suit!r}")
        super().__init__(self.Jack, suit)

    @property
    def hardValue(self) -> int:
        """1, as for an ace."""
        return 1

    @property
    def softValue(self) -> int:
        """11, as for an ace."""
        return 11

    def __str__(self) -> str:
        return f"{super().__str__()}*"

    def __repr__(self) -> str:
        return f"{type(self).__name__}(suit={self.suit!r})"
