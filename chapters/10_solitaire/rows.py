"""Rows of cards as text, which is how the steps set a game up and read its result."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from cardbook.authoring import Probe

FACES = [rank + suit for suit in "♠♥♦♣" for rank in "A23456789TJQK"]


def start(probe: Probe, code: str) -> None:
    """Begin an experiment in which the lesson's `parse` can be used."""
    card = probe["Card"]
    probe.let(parse=lambda text: [card(rank, suit) for rank, suit in text.split()])
    probe.start(code)


def faces_of(cards: Iterable[Any]) -> list[str]:
    """Each card's rank and suit, read without the student's `__eq__` or `__str__`."""
    return [
        f"{card.rank}{card.suit}" if hasattr(card, "suit") else repr(card)
        for card in islice(cards, 200)
    ]


def spelt(faces: list[str]) -> str:
    """A row of cards, for a report."""
    return " ".join(faces) or "no cards"
