"""Experiments that the subclasses of Card have in common."""

import operator
from collections.abc import Callable

from cardbook.authoring import Probe

from .explainers import COMPARISONS, skips_parent

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
INHERITED = COMPARISONS | {"__eq__", "__ne__", "__hash__", "__repr__", "__setattr__"}
INHERITED |= {"rank", "suit", "image"}


def expect_below(probe: Probe, low: str, high: str, cause: str | Callable[[object], str]) -> None:
    """Try each sign, with each of two cards on the left."""
    for sign, test in SIGNS.items():
        probe.equal(f"{low} {sign} {high}", test(0, 1), cause)
        probe.equal(f"{high} {sign} {low}", test(1, 0), cause)


def expect_made(probe: Probe, name: str, rank: int, suit: str) -> None:
    probe.start(f"card = {name}({rank}, {suit!r})")
    probe.equal("card.rank", rank, dict.fromkeys([10, 11, 14], "rank-changed"))
    probe.equal("card.suit", suit)
    probe.equal("isinstance(card, Card)", True)


def expect_refusals(probe: Probe, name: str, rank: int, bad_ranks: list[int]) -> None:
    for bad in bad_ranks:
        probe.raises(f"{name}({bad}, '♣')", ValueError, "rank-not-refused")
    for suit in ("X", ""):
        if isinstance(probe.attempt(f"Card({rank}, {suit!r})"), ValueError):
            cause = skips_parent(probe) or "parent-not-reached"
            probe.raises(f"{name}({rank}, {suit!r})", ValueError, cause)


def inherited(experiment: Callable[..., None]) -> Callable[..., None]:
    """Leave out an experiment that tries only inherited code, and fails on the student's Card too.

    That has cost points in chapter 1. The reference Card is no fair stand-in for it, since an ace
    may depend on its own parent's way of putting it on top.
    """

    def expect(probe: Probe, name: str, rank: int, *details: str) -> None:
        probe.start(f"card = {name}({rank}, '♣')")
        answer, parent, slip = probe.answer, probe["Card"], probe.slip
        theirs = parent.__module__ == answer.__module__ and parent in answer.__mro__
        added = {each for cls in answer.__mro__ if cls not in parent.__mro__ for each in vars(cls)}
        if theirs and not added & INHERITED:
            try:
                experiment(probe, "Card", rank, *details)
                if probe.slip is not slip:
                    return
            except Exception:
                return
            finally:
                probe.slip = slip
        experiment(probe, name, rank, *details)

    return expect


@inherited
def expect_level(probe: Probe, name: str, rank: int, cause: str) -> None:
    probe.start(f"club, spade = {name}({rank}, '♣'), {name}({rank}, '♠')")
    for sign, test in SIGNS.items():
        probe.equal(f"club {sign} spade", test(rank, rank), cause)
        probe.equal(f"spade {sign} club", test(rank, rank), cause)


@inherited
def expect_equal_in_any_suit(probe: Probe, name: str, rank: int) -> None:
    probe.start(f"club, diamond = {name}({rank}, '♣'), {name}({rank}, '♢')")
    probe.equal("club == diamond", True, "equality-overridden")
    probe.equal("club != diamond", False, "equality-overridden")
    probe.equal("hash(club) == hash(diamond)", True, "equality-overridden")


@inherited
def expect_inherited(probe: Probe, name: str, rank: int, suit: str, image: str) -> None:
    probe.start(f"card = {name}({rank}, {suit!r})")
    probe.equal("repr(card)", probe.name(f"{name}(rank={rank}, suit={suit!r})"), "inherited-lost")
    probe.equal("card.image", image, "inherited-lost")
    probe.raises("card.rank = 5", AttributeError, "inherited-lost")
    probe.raises("card.suit = '♡'", AttributeError, "inherited-lost")
    for method in ("eq", "lt", "le", "gt", "ge"):
        causes = dict.fromkeys([True, False, AttributeError], "non-card")
        probe.equal(f"card.__{method}__(7)", NotImplemented, causes)
