"""The warm-up exercises of chapter 1."""

__all__ = ["Bet", "Chip", "card_image"]


class Chip:
    """A casino chip.

    >>> Chip("red", 5)
    Chip(color='red', value=5)
    >>> Chip("red", 5).worth(3)
    15
    """

    def __init__(self, color: str, value: int) -> None:
        self.color = color
        self.value = value

    def worth(self, count: int) -> int:
        """The value of a stack of `count` chips like this one."""
        return self.value * count

    def __repr__(self) -> str:
        return f"Chip(color={self.color!r}, value={self.value})"


class Bet:
    """A stake of 5 to 500 that cannot be changed once it is placed.

    >>> bet = Bet(25)
    >>> print(bet, bet.doubled)
    $25 50
    """

    Minimum = 5
    Maximum = 500

    def __init__(self, amount: int) -> None:
        if not self.Minimum <= amount <= self.Maximum:
            raise ValueError(f"a bet is {self.Minimum} to {self.Maximum}, not {amount}")
        self._amount = amount

    @property
    def amount(self) -> int:
        """The stake."""
        return self._amount

    @property
    def doubled(self) -> int:
        """Twice the stake."""
        return 2 * self._amount

    def __str__(self) -> str:
        return f"${self.amount}"


def card_image(rank: int, suit: str) -> str:
    """The one Unicode character that pictures a card.

    >>> print(card_image(1, "♣"), card_image(12, "♠"))
    🃑 🂭
    """
    base = {"♠": 0x1F0A0, "♡": 0x1F0B0, "♢": 0x1F0C0, "♣": 0x1F0D0}[suit]
    knight = 1 if rank >= 12 else 0
    return chr(base + rank + knight)
