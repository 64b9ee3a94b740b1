"""The steps of chapter 9."""

import math
import pickle
from itertools import product
from random import Random
from typing import Any

from cardbook.authoring import Exercise, Probe
from cardgames.blackjack.scenes import hand_of

GIVEN = {"hand_of": hand_of, "Random": Random}
PLAIN = ["hit", "stand"]
DOUBLE = [*PLAIN, "double"]
SPLIT = [*DOUBLE, "split"]
UPS = "2 3 4 5 6 7 8 9 K A"
HARD = [f"2 {card}" for card in range(2, 11)] + [f"K {card}" for card in range(3, 11)]
SOFT = [f"A {card}" for card in ("A", *range(2, 10))]


copy_dealer = Exercise("CopyDealer")


@copy_dealer.step("hits below 17, and stands on 17")
def test_seventeen(probe: Probe) -> None:
    probe.equal("issubclass(CopyDealer, Strategy)", True, "wrong-parent")
    call = "CopyDealer().choose(hand_of({}), *parse_cards({}), {})"
    probe.agrees(call, product(["K 6", "K 7", "K 9", "2 3 4"], "6K", [PLAIN]))
    probe.agrees(call, product(["A 6", "A 9"], "6K", [PLAIN]), {"hit": "hard-total-used"})
    probe.agrees(call, product(["A 5 K", "A A"], "6K", [PLAIN]), {"stand": "soft-total-used"})
    probe.agrees(call, [("A A K", "6", PLAIN), ("A A 5", "6", PLAIN)])
    probe.agrees(call, [("5 6", "6", DOUBLE), ("8 8", "6", SPLIT)])


tally = Exercise("Tally")
RESULTS = [1.5, -1, 4, 0, -2, 3]


def expect_figure(probe: Probe, figure: str, lists: list[list[float]], causes: Any = None) -> None:
    """The figure is rounded, since right answers may add up in different orders."""
    lines = f"tally = Tally()\nfor result in {{}}: tally.add(result)\nround({figure}, 5)"
    probe.agrees(lines, lists, causes)


@tally.step("counts its results, and knows their mean", basic=True)
def test_mean(probe: Probe) -> None:
    expect_figure(probe, "tally.count", [[2.0, 3.0], RESULTS], {8: "shared-figures"})
    expect_figure(probe, "tally.mean()", [[2.0, 3.0], RESULTS])


@tally.step("knows the standard deviation", points=2)
def test_deviation(probe: Probe) -> None:
    expect_figure(probe, "tally.deviation()", [[1, 3]], {2: "no-root", 1: "count-less-one"})
    expect_figure(probe, "tally.deviation()", [RESULTS])
    probe.start("tally = Tally()\ntally.add(1); tally.add(3)\ntally.deviation()")
    probe.agrees("tally.add(10)\nround(tally.deviation(), 5)")
    probe.start("")
    causes = dict.fromkeys([ValueError, TypeError], "root-of-negative")
    expect_figure(probe, "tally.deviation()", [[0.1] * 3, [0.7] * 3, [2.0, 2.0]], causes)


@tally.step("knows the standard error and the interval", points=2)
def test_interval(probe: Probe) -> None:
    expect_figure(probe, "tally.stderr()", [[1, 3], RESULTS], {0.70711: "root-of-count"})
    expect_figure(probe, "len(tally.interval())", [RESULTS])
    causes = {-0.77186: "deviation-for-error"}
    for end in (0, 1):
        expect_figure(probe, f"tally.interval()[{end}]", [[1, 3], RESULTS], causes)


@tally.step("does not keep the results")
def test_memory(probe: Probe) -> None:
    probe.start("tally = Tally()\nfor result in range(2000): tally.add(result / 7)")
    if len(pickle.dumps(getattr(probe["tally"], "__dict__", {}))) > 2000:
        expected = "a few running figures"
        probe.fail("vars(tally)", gave="thousands of numbers", expected=expected, cause="keeps-all")


basic = Exercise("BasicStrategy")


def expect_rows(probe: Probe, hands: list[str], moves: list[str], cause: str | None = None) -> None:
    """Try each hand against every up card, a row at a time; a wrong row is tried card by card."""
    call = f"BasicStrategy().choose(hand_of({{}}), %s, {moves})"
    try:
        probe.agrees(f"[{call % 'up'} for up in parse_cards({UPS!r})]", hands)
    except Exception:
        probe.agrees(call % "*parse_cards({})", product(hands, UPS.split()), cause)
        raise


@basic.step("hits or stands on a hard total", points=2, basic=True)
def test_hard(probe: Probe) -> None:
    probe.equal("issubclass(BasicStrategy, Strategy)", True, "wrong-parent")
    expect_rows(probe, HARD, PLAIN)


@basic.step("uses the soft chart while an ace counts as 11", points=2)
def test_soft(probe: Probe) -> None:
    expect_rows(probe, ["A 2", "A 6", "2 4 A", "A 5 K", "A 2 K"], PLAIN, "wrong-chart")
    expect_rows(probe, ["A 3 4"], PLAIN, "small-d")


@basic.step("doubles when the chart says so", points=2)
def test_doubles(probe: Probe) -> None:
    expect_rows(probe, HARD + SOFT, DOUBLE)


@basic.step("splits when the chart says so", points=2)
def test_splits(probe: Probe) -> None:
    expect_rows(probe, [f"{card} {card}" for card in ["10", *UPS.split()]], SPLIT)


hi_lo = Exercise("HiLo")


def start_counter(probe: Probe, size: int, text: str = "") -> None:
    probe.start(f"counter = HiLo()\ncounter.shuffled({size})")
    probe.run(f"counter.see(parse_cards({text!r}))" if text else "")


@hi_lo.step("keeps a running count", points=2, basic=True)
def test_running(probe: Probe) -> None:
    probe.equal("issubclass(HiLo, BasicStrategy)", True, "wrong-parent")
    start_counter(probe, 312)
    lines = "counter.see(parse_cards({}))\ncounter.running, counter.unseen"
    probe.agrees(lines, [*"23456789JQK", "10"])
    probe.agrees(lines, "A", {(1, 311): "ace-counted-low"})
    start_counter(probe, 104, "2 3 8 K 4")
    probe.run("counter.see(parse_cards('5 9'))")
    probe.equal("counter.running, counter.unseen", (3, 97))


@hi_lo.step("starts again after a shuffle")
def test_shuffled(probe: Probe) -> None:
    start_counter(probe, 312, "2 3 4")
    probe.run("counter.shuffled(104)")
    probe.equal("counter.running, counter.unseen", (0, 104), "count-not-reset")


@hi_lo.step("knows the true count", points=2)
def test_true_count(probe: Probe) -> None:
    start_counter(probe, 133)
    lines = "counter.see(parse_cards({}))\ncounter.true_count()"
    probe.agrees(lines, ["2 3 4", "K K A"], {3 / 130: "per-card"})


@hi_lo.step("bets 1 to 12 units by the count", points=2)
def test_units(probe: Probe) -> None:
    start_counter(probe, 104)
    probe.agrees("counter.running = {}\ncounter.units()", [*range(15), -1, -6, 20])


@hi_lo.step("bets no more than it has")
def test_bet(probe: Probe) -> None:
    start_counter(probe, 54, "2 3")
    probe.equal("counter.bet(Money(100), Rules(minimum=10))", 40)
    probe.equal("counter.bet(Money(17), Rules())", 17, {20: "overdrawn"})


gain = Exercise("expected_gain")


@gain.step("averages the rounds of a shoe", points=2, basic=True)
def test_average(probe: Probe) -> None:
    call = "expected_gain(HiLo(), StackedShoe('7 8 8 9 9 ' * 4), lambda count: 0.5)"
    probe.equal(call, 0.5, {2.0: "total-for-mean"})


@gain.step("bets on the count before each five cards", points=2)
def test_rounds(probe: Probe) -> None:
    probe.start("counts, shoe = [], StackedShoe('2 3 4 5 6  K K 7 7 7  8 8')")
    probe.run("def edge(count): counts.append(round(count, 2)); return count + 1")
    probe.run("result = expected_gain(HiLo(), shoe, edge)")
    probe.equal("counts", [0, 37.14, 78])
    probe.agrees("result", cause={(1 + 5 * 52 / 7 + 1 + 79) / 3: "units-left-out"})


@gain.step("shuffles, and leaves the held-back cards unseen", points=2)
def test_real_shoe(probe: Probe) -> None:
    for seed in (1, 2):  # a shoe that is dealt more than once may happen to be cut alike
        probe.start(f"shoe, twin = Shoe(2, rng=Random({seed})), Shoe(2, rng=Random({seed}))")
        probe.run("twin.shuffle(); dealt = len(list(twin))\ncounter, counts = HiLo(), []")
        probe.run("expected_gain(counter, shoe, lambda count: counts.append(count) or 0)")
        same_order = "list(map(str, shoe.cards)) == list(map(str, twin.cards))"
        probe.equal(same_order, True, "not-shuffled")
        probe.equal("counter.unseen", 104 - probe["dealt"], {0: "held-back-cards"})
        probe.equal("len(counts)", math.ceil(probe["dealt"] / 5), "rounds-without-cards")
