"""A player's money (chapter 8)."""

from decimal import Decimal


class Money:
    """An exact balance, and the target at which its owner has won.

    >>> money = Money()
    >>> money.stake(5)
    >>> money.collect(5 + 5 * Decimal("1.5"))
    >>> print(money)
    $107.50
    """

    def __init__(self, start: Decimal | float = 100, target: Decimal | float = 1000) -> None:
        self.balance = Decimal(str(start))
        self.target = Decimal(str(target))

    def covers(self, amount: Decimal | int) -> bool:
        """Whether there is at least this much."""
        return amount <= self.balance

    def stake(self, amount: Decimal | int) -> None:
        """Take out an amount, to put it on the table."""
        if not 0 < amount <= self.balance:
            raise ValueError(f"cannot stake {amount} out of {self}")
        self.balance -= amount

    def collect(self, amount: Decimal | int) -> None:
        """Put in an amount that has come back from the table."""
        self.balance += amount

    def reached_target(self) -> bool:
        """Whether it is time to go home a winner."""
        return self.balance >= self.target

    def __str__(self) -> str:
        return f"${self.balance:.2f}"
