"""The steps of `is_meld`."""

from collections.abc import Callable
from itertools import product
from typing import Any

from cardbook.authoring import Exercise, Probe

KINDS = {1: "Ace", 2: "Deuce", 3: "Trey"}
KINDS |= dict.fromkeys(range(4, 8), "LowRank") | dict.fromkeys(range(8, 14), "HighRank")
NAMES = ["A", *map(str, range(2, 11)), "J", "Q", "K"]

is_meld = Exercise("is_meld")


def picker_of(classes: Any) -> Callable[[str], list[Any]]:
    """The lesson's `pick`, for the card classes that `classes` has by name."""

    def card_named(name: str) -> Any:
        if name == "Joker":
            return classes["Joker"]()
        rank = NAMES.index(name[:-1]) + 1
        return classes[KINDS[rank]](rank, name[-1])

    return lambda text: [card_named(name) for name in text.split()]


def expect(probe: Probe, cause: str | None, *rows: str, out: bool | None = None) -> None:
    """Try rows of cards, both going out and not unless `out` says which, and see them unchanged."""
    probe.let(pick=picker_of(probe))
    causes = {True: cause, False: cause, AttributeError: "joker-has-no-rank"}
    for row, going_out in product(rows, (False, True) if out is None else (out,)):
        probe.start(f"cards = pick({row!r})")
        call = f"is_meld(cards{', going_out=True' * going_out})"
        probe.agrees(call, cause="going-out-changes-more" if going_out and out is None else causes)
        if list(map(str, probe["cards"])) != list(map(str, picker_of(probe)(row))):
            probe.run(call)
            probe.fail("cards", gave="a changed list", expected=row, cause="cards-changed")


@is_meld.step("accepts three or more of one rank", basic=True)
def test_naturals(probe: Probe) -> None:
    expect(probe, None, "K♠ K♣ K♠ K♣", "K♠ K♡ K♢ K♣", "A♠ A♠ A♡ A♡ A♢ A♢ A♣ A♣")
    expect(probe, None, *(f"{n}♠ {n}♡ {n}♠" for n in ["A", *NAMES[3:]]))
    expect(probe, None, "K♠ K♡", "K♠", "")


@is_meld.step("refuses naturals of different ranks")
def test_ranks(probe: Probe) -> None:
    rows = ["K♠ K♡ 5♢", "5♢ K♠ K♡", "K♠ K♡ K♢ Q♠", "4♠ 5♠ 6♠", "9♣ 9♢ 8♣ 8♢ 9♡", "3♠ 3♣ 4♠"]
    expect(probe, "ranks-differ", *rows, "4♠ 4♣ 3♠", "4♠ 4♣ 3♡")


@is_meld.step("lets jokers and deuces stand in", points=2, basic=True)
def test_wilds(probe: Probe) -> None:
    expect(probe, "wild-refused", "K♠ K♡ K♢ Joker", "K♠ K♡ Joker", "Joker 5♠ 5♡")
    expect(probe, "deuce-not-wild", "K♠ K♡ 2♣", "2♢ A♠ A♡", "7♠ 2♡ 7♣ Joker 7♢")
    rows = ["Joker K♠ K♡ 5♢", "K♠ K♡ Joker 5♢ 5♣", "2♣ K♠ 5♢", "K♠ Joker 5♢"]
    expect(probe, "matched-through-wild", *rows)


@is_meld.step("needs two naturals, and allows three wild cards", points=2)
def test_limits(probe: Probe) -> None:
    rows = ["K♠ Joker Joker", "Joker Joker Joker", "2♣ K♠ 2♡", "2♣ 2♢ 2♡", "2♣ 2♢ Joker"]
    expect(probe, "too-few-naturals", *rows)
    rows = ["K♠ K♡ K♢ K♣ Joker 2♠ 2♡", "K♠ K♡ Joker 2♠", "K♠ K♡ Joker Joker 2♠"]
    expect(probe, "three-wilds-allowed", *rows)
    rows = ["K♠ K♡ K♢ K♣ K♠ Joker Joker Joker Joker", "9♠ 9♡ 2♣ 2♢ Joker Joker"]
    expect(probe, "too-many-wilds", *rows)
    naturals, wilds = ["6♠", "6♡", "6♢", "6♣"], ["2♡", "Joker", "2♣", "Joker", "2♠"]
    sizes = [(n, w) for n, w in product(range(5), range(6)) if n + w > 3]
    expect(probe, None, *(" ".join(wilds[:w] + naturals[:n]) for n, w in sizes), out=False)


@is_meld.step("melds black threes only, going out, with no wild card", points=2)
def test_threes(probe: Probe) -> None:
    black = ["3♠ 3♣ 3♠", "3♣ 3♣ 3♠ 3♠"]
    expect(probe, "threes-too-early", *black, "3♠ 3♣ Joker", out=False)
    expect(probe, "threes-refused", *black, out=True)
    expect(probe, None, "3♠ 3♣", out=True)
    expect(probe, "threes-with-wild", "3♠ 3♣ Joker", "2♠ 3♠ 3♣ 3♣", out=True)
    for out in (False, True):
        expect(probe, "red-threes", "3♡ 3♢ 3♡", "3♠ 3♣ 3♢", "3♡ 3♠ 3♣", "3♡ 3♢ 2♠", out=out)
