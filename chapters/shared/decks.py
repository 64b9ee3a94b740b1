"""Experiments that the deck and the shoe have in common."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import Any

from cardbook.authoring import Probe

from .fairness import Shuffler, bias_of
from .suits import SUITS

Faces = list[tuple[int, str]]
PACK = [(rank, suit) for suit in SUITS for rank in range(1, 14)]
face = operator.attrgetter("rank", "suit")


def take(things: Iterable[Any], most: int = 1000) -> list[Any]:
    """What an iterable gives, cut short in case it never ends."""
    return list(islice(things, most))


def faces(cards: Iterable[Any]) -> Faces:
    """Cards as (rank, suit), since `==` on cards ignores the suit."""
    return list(map(face, islice(cards, 1000)))


def is_card(thing: object) -> bool:
    """Whether this is one card, of anybody's class."""
    return hasattr(thing, "rank") and hasattr(thing, "suit") and not isinstance(thing, type)


def brief(cards: Faces) -> str:
    """The first few of some faces, and how many there are."""
    names = [f"{dict(enumerate('JQK', 11)).get(r, 'A' if r == 1 else r)}{s}" for r, s in cards[:5]]
    return " ".join([*names, *["..."] * (len(cards) > 5), f"({len(cards)} in all)"])


def expect_cards(probe: Probe, call: str, wanted: Faces, cause: str | None) -> None:
    """Expect an iterable to give just these cards, in this order."""
    if (got := faces(probe.value(call))) != wanted:
        probe.fail(call, gave=brief(got), expected=brief(wanted), cause=cause)


def expect_pack(probe: Probe, call: str, wanted: Faces, cause: str | None = None) -> None:
    """Expect just these cards, in any order."""
    got = faces(probe.value(call))
    if (counts := Counter(got)).items() != (due := Counter(wanted)).items():
        faults = {"without": list((due - counts).elements()), "extra": [*(counts - due).elements()]}
        told = ", ".join(f"{word} {brief(cards)}" for word, cards in faults.items() if cards)
        expected = f"{len(wanted)} cards, {len(wanted) // len(due)} of each"
        probe.fail(call, gave=f"{len(got)} cards, {told}", expected=expected, cause=cause)


def expect_generators(probe: Probe, make: str, cause: str | None = None) -> None:
    """Expect `make`, a call with {} for its last argument, to keep or else make a generator."""
    probe.start("rng = random.Random(1)")
    probe.equal(f"{make.format('rng=rng')}.rng is rng", True, {False: "rng-not-kept"})
    if probe.attempt(f"{make.format('rng')}.rng is rng") is True:
        probe.raises(make.format("rng"), TypeError, "rng-by-position")
    probe.start(f"a, b = {make.format('')}, {make.format('')}".replace(", )", ")"))
    probe.equal("isinstance(a.rng, random.Random)", True, cause or "no-rng-of-its-own")
    probe.equal("a.rng is b.rng", False, cause or "shared-rng")
    probe.equal("a.rng.random() == b.rng.random()", False, cause or "fixed-seed")


def expect_fair(
    probe: Probe, call: str, shuffler: Shuffler, cards: list[Any], cause: str | None = None
) -> None:
    """Expect a shuffle of cards or numbers to make every order equally likely."""
    with probe.standing_for(call):
        bias = bias_of(shuffler, cards[:128], face if is_card(cards[0]) else int)
    if bias:
        cause = cause or bias.cause
        probe.fail(call, gave=bias.gave, expected=bias.expected, cause=cause, picture=bias.picture)


def shuffler_of(make: Callable[..., Any]) -> Shuffler:
    """The `shuffle` method of what `make(rng=...)` returns, in the form that `bias_of` takes."""

    def shuffle(deck: Any, cards: list[Any]) -> Any:
        deck.cards[:] = cards
        deck.shuffle()
        return deck.cards

    return lambda rng: partial(shuffle, make(rng=rng))
