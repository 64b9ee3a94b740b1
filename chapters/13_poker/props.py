"""Pairs of hands that each show one mistake in ranking, and how to try them on an answer."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from cardbook.authoring import Cause, Probe
from cardgames.poker import Category

Duels = Sequence[tuple[Any, ...]]

# One hand of each category, weakest first. The better hands have the lower cards.
LADDER = {
    Category.HIGH_CARD: "Ac Kd Qh Js 9c",
    Category.PAIR: "Kc Kd Qh Js 9c",
    Category.TWO_PAIR: "Qc Qd Jh Js 9c",
    Category.THREE_OF_A_KIND: "Jc Jd Jh 9s 7c",
    Category.STRAIGHT: "Tc 9d 8h 7s 6c",
    Category.FLUSH: "9d 7d 6d 4d 3d",
    Category.FULL_HOUSE: "8c 8d 8h 4s 4c",
    Category.FOUR_OF_A_KIND: "7c 7d 7h 7s 3c",
    Category.STRAIGHT_FLUSH: "7s 6s 5s 4s 3s",
}

# Under each cause, pairs of hands that show it. The first wins, or with "=" they tie.
DUELS: dict[str, Duels] = {
    "categories": [
        ("backwards", "7c 7d 7h 7s 3c > Ac Kd Qh Js 9c"),
        ("suits-break-ties", "Kc 9d 7h 4s 2c = Kh 9s 7c 4d 2d"),
        ("order-matters", "Kc 9d 7h 4s 2c = 4s 2c Kc 7h 9d", "Tc 9d 8h 7s 6c = 8h 6c Tc 7s 9d"),
        ("order-matters", "Qc Qd Jh Js 9c = Jh 9c Qc Js Qd"),
        *(
            (Cause("category-order", better=b, worse=w), f"{LADDER[b]} > {LADDER[w]}")
            for w, b in pairwise(LADDER)
        ),
    ],
    "straights": [
        ("no-wheel", "Ac 2d 3h 4s 5c > Ac Ad Ah Ks Qc", "Ad 2d 3d 4d 5d > Ac Ad Ah As Kc"),
        ("wheel-too-high", "2c 3d 4h 5s 6c > Ac 2d 3h 4s 5c", "2d 3d 4d 5d 6d > Ad 2d 3d 4d 5d"),
        ("straight-wraps", "2c 2d 3h 4s 7c > Qc Kd Ah 2s 3c", "2c 2d 3h 4s 7c > Kc Ad 2h 3s 4c"),
        ("straight-wraps", "2c 2d 3h 4s 7c > Jc Qd Kh As 2c", "2c 2d 2h 3s 3c > Qd Kd Ad 2d 3d"),
        ("straight-with-pair", "2c 2d 2h 4s 7c > 9c 8d 8h 6s 5c"),
        ("straights-by-top", "9c Td Jh Qs Kc > 8c 9d Th Js Qc"),
        ("ace-is-high", "Tc Jd Qh Ks Ac > 9c Td Jh Qs Kc"),
    ],
    "kickers": [
        ("kicker-ignored", "Kc Qd Jh 9s 4c > Kc Qd Jh 9s 3c", "Kd Qd Jd 9d 4d > Kd Qd Jd 9d 3d"),
        ("kicker-ignored", "9c 9d Kh 7s 4c > 9c 9d Kh 7s 3c", "9c 9d 9h Ks 4c > 9c 9d 9h Ks 3c"),
        ("kicker-ignored", "9c 9d 7h 7s 4c > 9c 9d 7h 7s 3c", "9c 9d 9h 9s 4c > 9c 9d 9h 9s 3c"),
        ("ace-is-high", "Ac 9d 7h 5s 3c > Kc 9d 7h 5s 3c"),
        ("kickers-summed", "Kc 6d 5h 4s 3c > Qc Jd Th 8s 2c", "Kc Kd Qh 4s 3c > Kc Kd Jh Ts 2c"),
        ("kickers-from-lowest", "8c 7d 6h 5s 2c > 8c 7d 6h 4s 3c"),
        ("kickers-from-lowest", "8d 7d 6d 5d 2d > 8d 7d 6d 4d 3d"),
        ("kickers-from-lowest", "Kc Kd Qh 7s 2c > Kc Kd 8h 4s 3c"),
        ("kickers-from-lowest", "Kc Kd Kh Qs 2c > Kc Kd Kh 4s 3c"),
    ],
    "groups": [
        ("groups-first", "4c 4d 2h 3s 7c > 3c 3d Ah Ks Qc", "4c 4d 4h 2s 3c > 3c 3d 3h As Kc"),
        ("groups-first", "3c 3d 3h 2s 2c > 2c 2d 2h As Ac", "3c 3d 3h 3s 2c > 2c 2d 2h 2s Ac"),
        ("groups-first", "7c 7d 3h 3s 2c > 7c 7d 2h 2s Ac"),
        ("kicker-ignored", "9c 9d 9h 4s 4c > 9c 9d 9h 3s 3c", "Kc Kd 4h 4s 2c > Kc Kd 3h 3s 2c"),
        ("two-pair-from-lowest", "Kc Kd 3h 3s 2c > 5c 5d 4h 4s 2c"),
        ("two-pair-summed", "7c 7d 2h 2s Ac > 6c 6d 3h 3s Ac", "Kc Kd 2h 2s 3c > Qc Qd Jh Js 3c"),
    ],
}
SEVENS: list[tuple[Any, ...]] = [
    ("not-best-five", "2c 4d 9h Js Kc Kd", "2c 4d 7h 9s Jc Kd Kh", "Kd 2c 7h 9s 4d Jc Kh"),
    ("not-best-five", "8c 8d 8h 5s 5c Kd 2h", "2d 4d 7d 9d Jd Kd Ac", "5c 6d 7h 7s 8c 9d Kh"),
    ("two-triples", "8c 8d 8h 5s 5c 5d 2h", "5s 5c 5d Kh 8c 8d 8h", "5s 5c 5d 8c 8d 8h"),
    ("spare-pair", "Kc Kd 9h 9s 7c 7d 2h", "Kc Kd 9h 9s 3c 3d Jh", "8c 8d 8h 5s 5c Jd Jh"),
    ("spare-pair", "8c 8d 8h 8s 3c 3d Jh"),
    (None, "5d 6d 7d 8d 9c Kd 2h", "5d 6d 7d 8d 9d Tc Kd"),
    ("no-wheel", "Ac 2d 3h 4s 5c 9d Kh"),
    ("wheel-too-high", "Ac 2d 3h 4s 5c 6d Kh"),
    ("straight-wraps", "Qc Kd Ah 2s 3c 7d 9h"),
]


def namer_of(card: Callable[[str], object]) -> Callable[[str], list[object]]:
    """The lesson's `named`, for one class of cards."""
    return lambda names: [card(name) for name in names.split()]


def lend_cards(probe: Probe) -> None:
    """Have `named` make the student's own cards."""
    probe.let(named=namer_of(probe["Card"]))


def expect_wins(probe: Probe, name: str, duels: Duels) -> None:
    """Expect each duel to come out right: a greater `strength` wins, or a smaller place."""
    lend_cards(probe)
    for cause, duel in ((cause, duel) for cause, *each in duels for duel in each):
        first, sign, second = re.split(" ([=>]) ", duel)
        probe.start(f"a, b = {name}(named({first!r})), {name}(named({second!r}))")
        told = "the two to be equal" if sign == "=" else "a > b" if name == "strength" else "a < b"
        if probe.value("a == b" if sign == "=" else told) is not True:
            cause = None if cause == "backwards" and probe.value("a == b") else cause
            probe.fail("a, b", gave=repr((probe["a"], probe["b"])), expected=told, cause=cause)
