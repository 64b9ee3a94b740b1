"""Seeded cases for chapter 15, written as the text that `parse_cards` reads."""

from collections.abc import Iterator
from random import Random

RANKS = ["A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2"]
NAMES = ["Ann", "Bob", "Cy", "Di"]
RED_DOG_DEALS = [
    *["4 4 4", "4 4 5", "5 4 4", "K A 2", "4 6 5", "7 4 5", "4 8 7", "9 4 5", "2 A K", "A J Q"],
    *["4 9 9", "4 9 4", "4 9 3", "9 4 10", "2 5 A", "10♡ K♣ J♢"],
]


def packets_text(*packets: str) -> str:
    """The first argument of `beggar`, as Python."""
    pairs = zip(NAMES, packets, strict=False)
    return "{" + ", ".join(f"{name!r}: parse_cards({text!r})" for name, text in pairs) + "}"


def beggar_deals(ranks: list[str]) -> Iterator[list[str]]:
    """Packets for two to four players, the smallest first."""
    rng = Random(15)
    for size in range(2, 9):
        for players in (2, 3, 4):
            yield [" ".join(rng.choices(ranks, k=size)) for _ in range(players)]
