"""The steps of `discard`, `play` and `tally`."""

import random
from collections import Counter

from cardbook.authoring import Exercise, Probe

from .props import FACES, faces_of, start

SHORT = ["", "7♠", "7♠ 7♥", "7♠ 2♥ 7♦", "7♠ 2♠ 9♠"]
# The last card matches one at some other distance, or only in colour.
NO_MOVE = ["2♥ 7♣ 7♦ 7♠", "2♥ 4♠ 9♠ 7♠", "2♣ 9♥ K♦ 7♠", "7♣ 2♥ 9♥ K♦ 7♠", "5♠ 2♥ 9♣ K♦ 7♠"]
SAME_RANK = ["5♣ 2♠ 9♥ K♦ 2♥", "8♦ J♥ 5♣ T♠ 9♣ K♦ T♥", "2♠ 9♥ K♦ 2♥"]
SAME_SUIT = ["5♣ 2♠ 9♥ K♦ 7♠", "8♦ J♥ 5♣ T♠ 9♣ K♦ 3♠", "2♠ 9♥ K♦ 7♠"]
# The last card sets off two to four moves.
CHAINS = [
    "J♥ 7♥ K♥ 5♦ Q♠ 4♥",
    "3♣ 7♦ 4♠ 9♦ K♣ 3♠",
    "3♣ T♥ J♣ 6♦ 5♣ A♦ 8♥ T♣",
    "7♥ 4♣ 3♠ A♦ 6♠ K♣ 3♣ 7♠",
    "J♣ 5♥ Q♣ A♥ K♣ 2♠ 3♣ 2♦ 5♣ A♣",
]
_rng = random.Random(10)
DECKS = [" ".join(_rng.sample(FACES, 52)) for _ in range(12)]
# Five cards have one move at most, and with so few ranks they often have it.
FIVES = [" ".join(_rng.sample([f for f in FACES if f[0] in "A27K"], 5)) for _ in range(24)]
BY_RANK = SAME_RANK + [row for row in FIVES if row[-2] == row[-11]]
BY_SUIT = SAME_SUIT + [row for row in FIVES if row[-1] == row[-10]]
NEITHER = NO_MOVE + [row for row in FIVES if row not in BY_RANK + BY_SUIT]

discard = Exercise("discard")


def expect_moves(probe: Probe, rows: list[str], cause: str | None = None) -> None:
    def left_wrongly(left: list[object]) -> str | None:
        return "not-in-place" if {*faces_of(probe["removed"])} & {*faces_of(left)} else cause

    start(probe)
    lines = "hand = Hand(parse({}))\nremoved = discard(hand)\n"
    probe.agrees(lines + "hand", rows, left_wrongly)
    probe.agrees(lines + "removed", rows)


@discard.step("leaves fewer than four cards alone")
def test_short_hands(probe: Probe) -> None:
    expect_moves(probe, SHORT)


@discard.step("compares the last card with the fourth from last only", basic=True)
def test_no_move(probe: Probe) -> None:
    expect_moves(probe, NEITHER)


@discard.step("removes all four for the same rank", points=2)
def test_same_rank(probe: Probe) -> None:
    expect_moves(probe, BY_RANK)


@discard.step("removes the two between for the same suit", points=2)
def test_same_suit(probe: Probe) -> None:
    expect_moves(probe, BY_SUIT)


@discard.step("makes one move at most")
def test_one_move(probe: Probe) -> None:
    expect_moves(probe, CHAINS, "several-moves")


play = Exercise("play")


def expect_games(probe: Probe, rows: list[str], cause: str | None = None) -> None:
    start(probe, f"cards = parse({rows[0]!r})\nplay(cards)")
    if faces_of(probe["cards"]) != rows[0].split():
        probe.note("Your play changes the list that it is given, which may surprise its caller.")
    start(probe)
    probe.agrees("play(parse({}))", rows, cause)


@play.step("deals in the order given", basic=True)
def test_dealing(probe: Probe) -> None:
    expect_games(probe, ["2♠ 9♥ K♦", *SHORT, "A♠ 2♥ 3♦ 4♣ 5♠ 6♥ 7♦ 8♣", *NO_MOVE])


@play.step("makes both kinds of move", points=2, basic=True)
def test_moves(probe: Probe) -> None:
    expect_games(probe, SAME_RANK + SAME_SUIT)


@play.step("looks for a move after every card", basic=True)
def test_every_card(probe: Probe) -> None:
    expect_games(probe, ["7♣ 2♠ 9♥ K♦ 2♥ 8♦", "2♠ 9♥ K♦ 7♠ 4♦"], "moves-only-at-end")
    expect_games(probe, ["2♠ 9♥ K♦ 2♥ 8♦"], "stops-early")


@play.step("goes on while one move uncovers another", points=2)
def test_chains(probe: Probe) -> None:
    expect_games(probe, CHAINS, "compares-once")


@play.step("plays whole decks")
def test_whole_decks(probe: Probe) -> None:
    expect_games(probe, DECKS)


@play.step("returns a Hand")
def test_returns_a_hand(probe: Probe) -> None:
    start(probe)
    rows = ["2♠ 9♥ K♦", "", *SAME_RANK, *SAME_SUIT]
    probe.agrees("isinstance(play(parse({})), Hand)", rows, "plain-list")


tally = Exercise("tally")


def counted(probe: Probe, deals: int, seed: int) -> Counter[int]:
    probe.start(f"left = tally({deals}, random.Random({seed}))")
    left = probe.holds("left", lambda got: isinstance(got, Counter), "a Counter", "not-a-counter")
    return Counter[int](left)


@tally.step("counts every game by the cards left", points=2, basic=True)
def test_counts(probe: Probe) -> None:
    for deals, seed in ((20, 1), (1, 1045), (0, 1)):  # the second seed deals a win
        counted(probe, deals, seed)
        probe.equal("all(type(size) is int for size in left)", True, "wrong-keys")
        probe.equal("left.total()", deals, "games-miscounted")


@tally.step("takes all its chance from rng")
def test_seeds(probe: Probe) -> None:
    first = counted(probe, 30, 1)
    call = "left == tally(30, random.Random({}))"
    probe.equal(call.format(1), True, "rng-ignored")
    probe.equal(call.format(2), False, "rng-ignored" if len(+first) > 1 else "not-reshuffled")


@tally.step("shuffles all 52 cards for each game", points=2, seconds=10)
def test_spread(probe: Probe) -> None:
    left = counted(probe, 250, 3)
    varied = "games that end in many ways"
    probe.holds("left", lambda got: max(got.values(), default=0) < 125, varied, "not-reshuffled")
    # A game leaves 13.3 cards, with a standard deviation of 7.4: this allows six standard errors.
    call, expected = "sum(left.elements()) / 250", "about 13.3"
    probe.holds(call, lambda mean: abs(mean - 13.3) < 2.9, expected, "not-whole-games")
    probe.equal("[size for size in +left if size % 2]", [], "not-whole-games")
    # Drawing with replacement leaves 11.8. Only a larger sample shows that, so a low one earns it.
    if sum(left.elements()) / 250 < 12.8:
        counted(probe, 2000, 4)
        call = "sum(left.elements()) / 2000"
        probe.holds(call, lambda mean: mean > 12.3, "about 13.3", "cards-repeated")
