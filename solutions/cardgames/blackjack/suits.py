"""The four suits, as an enum (chapter 3)."""

from enum import StrEnum


class Suit(StrEnum):
    """The four suits. Each is also the string that `Card` expects.

    >>> Suit("♡").name, Suit.HEARTS.color
    ('HEARTS', 'red')
    """

    CLUBS = "♣"
    DIAMONDS = "♢"
    HEARTS = "♡"
    SPADES = "♠"

    @property
    def color(self) -> str:
        """Either "red" or "black"."""
        return "red" if self in (Suit.DIAMONDS, Suit.HEARTS) else "black"
