"""Rows of cards as text, which is how the steps set a game up and read its result."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from cardbook.authoring import Probe

FACES = [rank + suit for suit in "♠♥♦♣" for rank in "A23456789TJQK"]


def parser_of(card: Callable[[str, str], object]) -> Callable[[str], list[Any]]:
    """The lesson's `parse`, for one class of cards."""
    return lambda text: [card(*face) for face in text.split()]


def start(probe: Probe, code: str = "") -> None:
    """Begin an experiment in which `parse` makes the student's own cards."""
    probe.let(parse=parser_of(probe["Card"]))
    probe.start(code)


def faces_of(cards: Iterable[Any]) -> list[str]:
    """Each card's rank and suit, read without the student's `__eq__` or `__str__`."""
    return [f"{c.rank}{c.suit}" if hasattr(c, "suit") else repr(c) for c in islice(cards, 200)]
