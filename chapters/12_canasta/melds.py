"""The steps of `is_meld`."""

from typing import Any

from cardbook.authoring import Exercise, Probe

KINDS = {1: "Ace", 2: "Deuce", 3: "Trey"}
KINDS |= dict.fromkeys(range(4, 8), "LowRank") | dict.fromkeys(range(8, 14), "HighRank")
NAMES = ["A", *map(str, range(2, 11)), "J", "Q", "K"]

is_meld = Exercise("is_meld")


def card_named(probe: Probe, name: str) -> Any:
    if name == "Joker":
        return probe["Joker"]()
    rank = NAMES.index(name[:-1]) + 1
    return probe[KINDS[rank]](rank, name[-1])


def expect(probe: Probe, answer: bool, cause: str, *rows: str, out: bool | None = None) -> None:
    """Expect one answer for each row of cards; both going out and not, unless `out` says which."""
    probe.let(pick=lambda text: [card_named(probe, name) for name in text.split()])
    errors: dict[object, str] = {AttributeError: "joker-has-no-rank", IndexError: "no-first-card"}
    for row in rows:
        for going_out in (False, True) if out is None else (out,):
            probe.start(f"cards = pick({row!r})")
            before = list(map(id, probe["cards"]))
            wrong = "going-out-changes-more" if going_out and out is None else cause
            causes = {not answer: wrong, **errors}
            probe.equal(f"is_meld(cards{', going_out=True' * going_out})", answer, causes)
            if list(map(id, probe["cards"])) != before:
                probe.fail("cards", gave="a changed list", expected=row, cause="cards-changed")


@is_meld.step("accepts three or more of one rank", basic=True)
def test_naturals(probe: Probe) -> None:
    expect(probe, True, "meld-refused", "K♠ K♣ K♠ K♣")
    expect(probe, True, "red-refused", "K♠ K♡ K♢ K♣")
    expect(probe, True, "meld-refused", "A♠ A♠ A♡ A♡ A♢ A♢ A♣ A♣")
    expect(probe, True, "three-is-enough", *(f"{n}♠ {n}♡ {n}♠" for n in ["A", *NAMES[3:]]))
    expect(probe, False, "too-few-cards", "K♠ K♡", "K♠", "")


@is_meld.step("refuses naturals of different ranks")
def test_ranks(probe: Probe) -> None:
    rows = ["K♠ K♡ 5♢", "5♢ K♠ K♡", "K♠ K♡ K♢ Q♠", "4♠ 5♠ 6♠", "9♣ 9♢ 8♣ 8♢ 9♡", "3♠ 3♣ 4♠"]
    expect(probe, False, "ranks-differ", *rows, "4♠ 4♣ 3♠", "4♠ 4♣ 3♡")


@is_meld.step("lets jokers and deuces stand in", points=2, basic=True)
def test_wilds(probe: Probe) -> None:
    expect(probe, True, "wild-refused", "K♠ K♡ K♢ Joker", "K♠ K♡ Joker", "Joker 5♠ 5♡")
    expect(probe, True, "deuce-not-wild", "K♠ K♡ 2♣", "2♢ A♠ A♡", "7♠ 2♡ 7♣ Joker 7♢")
    rows = ["Joker K♠ K♡ 5♢", "K♠ K♡ Joker 5♢ 5♣", "2♣ K♠ 5♢"]
    expect(probe, False, "matched-through-wild", *rows)


@is_meld.step("needs two naturals, and allows three wild cards", points=2)
def test_limits(probe: Probe) -> None:
    rows = ["K♠ Joker Joker", "Joker Joker Joker", "2♣ K♠ 2♡", "2♣ 2♢ 2♡", "2♣ 2♢ Joker"]
    expect(probe, False, "too-few-naturals", *rows)
    rows = ["K♠ K♡ K♢ K♣ Joker 2♠ 2♡", "K♠ K♡ Joker 2♠", "K♠ K♡ Joker Joker 2♠"]
    expect(probe, True, "three-wilds-allowed", *rows)
    rows = ["K♠ K♡ K♢ K♣ K♠ Joker Joker Joker Joker", "9♠ 9♡ 2♣ 2♢ Joker Joker"]
    expect(probe, False, "too-many-wilds", *rows)


@is_meld.step("melds black threes only, going out, with no wild card", points=2)
def test_threes(probe: Probe) -> None:
    black = ["3♠ 3♣ 3♠", "3♣ 3♣ 3♠ 3♠"]
    expect(probe, False, "threes-too-early", *black, "3♠ 3♣ Joker", out=False)
    expect(probe, True, "threes-refused", *black, out=True)
    expect(probe, False, "too-few-cards", "3♠ 3♣", out=True)
    expect(probe, False, "threes-with-wild", "3♠ 3♣ Joker", "2♠ 3♠ 3♣ 3♣", out=True)
    for out in (False, True):
        expect(probe, False, "red-threes", "3♡ 3♢ 3♡", "3♠ 3♣ 3♢", "3♡ 3♠ 3♣", "3♡ 3♢ 2♠", out=out)
