"""The steps of chapter 9."""

import math
import pickle
import statistics
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from cardbook.authoring import Exercise, Probe
from cardgames.blackjack import HARD_CHART, PAIR_CHART, SOFT_CHART, Hand, parse_cards


def hand_of(text: str) -> Hand:
    return Hand(*parse_cards(text))


GIVEN = {"hand_of": hand_of, "Random": Random}
PLAIN = ["hit", "stand"]
DOUBLE = [*PLAIN, "double"]
SPLIT = [*DOUBLE, "split"]
UPS = ["2", "3", "4", "5", "6", "7", "8", "9", "K", "A"]


def choice(name: str, text: str, up: str, moves: list[str]) -> str:
    return f"{name}().choose(hand_of({text!r}), *parse_cards({up!r}), {moves})"


def expect_close(probe: Probe, call: str, wanted: float, causes: dict[float, str]) -> None:
    def cause(got: float) -> str | None:
        return next((id for value, id in causes.items() if close(value, got)), None)

    probe.holds(call, partial(close, wanted), f"{wanted:.6g}", cause)


def close(wanted: float, got: object) -> bool:
    return isinstance(got, int | float) and math.isclose(got, wanted, rel_tol=1e-6, abs_tol=1e-6)


copy_dealer = Exercise("CopyDealer")


@copy_dealer.step("hits below 17, and stands on 17")
def test_seventeen(probe: Probe) -> None:
    probe.equal("issubclass(CopyDealer, Strategy)", True, "wrong-parent")
    cases = [
        ("K 6", "hit", None),
        ("K 7", "stand", "hits-17"),
        ("K 9", "stand", None),
        ("A 6", "stand", "hard-total-used"),
        ("A 5 K", "hit", "soft-total-used"),
    ]
    for text, move, cause in cases:
        for up in ("6", "K"):
            probe.equal(choice("CopyDealer", text, up, PLAIN), move, cause)
    for text, moves in [("5 6", DOUBLE), ("8 8", SPLIT)]:
        probe.equal(choice("CopyDealer", text, "6", moves), "hit")


tally = Exercise("Tally")
RESULTS = [1.5, -1, 4, 0, -2, 3]
MEAN, DEVIATION = statistics.mean(RESULTS), statistics.stdev(RESULTS)
STDERR = DEVIATION / math.sqrt(len(RESULTS))


def start_tally(probe: Probe, results: list[float]) -> None:
    probe.start("tally = Tally()")
    probe.run(f"for result in {results}: tally.add(result)")


@tally.step("counts its results, and knows their mean", basic=True)
def test_mean(probe: Probe) -> None:
    for results in (RESULTS, [2.0, 3.0]):
        start_tally(probe, results)
        probe.equal("tally.count", len(results), {8: "shared-figures"})
        expect_close(probe, "tally.mean()", statistics.mean(results), {})


@tally.step("knows the standard deviation", points=2)
def test_deviation(probe: Probe) -> None:
    start_tally(probe, RESULTS)
    spread = statistics.pstdev(RESULTS)
    causes = {DEVIATION**2: "no-root", spread: "count-less-one"}
    causes[math.sqrt(spread**2 - 1)] = "count-less-one"
    expect_close(probe, "tally.deviation()", DEVIATION, causes)
    probe.run("tally.add(10)")
    expect_close(probe, "tally.deviation()", statistics.stdev([*RESULTS, 10]), {})
    for same in ([0.1] * 3, [0.7] * 3, [2.0, 2.0]):
        start_tally(probe, same)
        probe.value("tally.deviation() + 0", {ValueError: "root-of-negative"})
        probe.holds("tally.deviation()", partial(close, 0), "0", complex_cause)


@tally.explain
def caret_for_power(probe: Probe) -> str | None:
    return "caret" if "operand type(s) for ^" in probe.evidence else None


def complex_cause(got: object) -> str | None:
    return "root-of-negative" if isinstance(got, complex) else None


@tally.step("knows the standard error and the interval", points=2)
def test_interval(probe: Probe) -> None:
    start_tally(probe, RESULTS)
    expect_close(probe, "tally.stderr()", STDERR, {DEVIATION / len(RESULTS): "root-of-count"})
    probe.holds("tally.interval()", lambda got: len(got) == 2, "two numbers")
    for index, sign in enumerate((-1, 1)):
        causes = {MEAN + sign * 1.96 * DEVIATION: "deviation-for-error"}
        expect_close(probe, f"tally.interval()[{index}]", MEAN + sign * 1.96 * STDERR, causes)


@tally.step("does not keep the results")
def test_memory(probe: Probe) -> None:
    probe.start("tally = Tally()")
    probe.run("for result in range(2000): tally.add(result / 7)")
    if len(pickle.dumps(getattr(probe["tally"], "__dict__", {}))) > 2000:
        expected = "a few running figures"
        probe.fail("vars(tally)", gave="thousands of numbers", expected=expected, cause="keeps-all")


basic = Exercise("BasicStrategy")
MOVES = {"H": "hit", "S": "stand", "D": "hit", "d": "stand"}


def hands(soft: bool) -> Iterator[str]:
    """Two cards for each row of a chart."""
    if soft:
        yield from (f"A {card}" for card in ("A", *range(2, 10)))
    else:
        yield from (f"2 {card}" for card in range(2, 11))
        yield from (f"K {card}" for card in range(3, 11))


def expect_row(probe: Probe, text: str, moves: list[str], cause: str | None = None) -> None:
    hand, strategy = hand_of(text), probe.value("BasicStrategy()")
    letters = (HARD_CHART if hand.value() == hand.hard() else SOFT_CHART)[hand.value()]
    row = ["double" if c in "Dd" and "double" in moves else MOVES[c] for c in letters]
    if "split" in moves:
        pairs = PAIR_CHART[hand.hard() // 2]
        row = ["split" if c == "P" else move for c, move in zip(pairs, row, strict=True)]
    for up, wanted in zip(UPS, row, strict=True):
        if not agrees(strategy, text, up, moves, wanted):
            causes = partial(move_cause, moves, wanted, cause)
            probe.equal(choice("BasicStrategy", text, up, moves), wanted, causes)


def agrees(strategy: Any, text: str, up: str, moves: list[str], wanted: str) -> bool:
    """The quick way to ask. A disagreement is asked again as text, for the report."""
    try:
        got = strategy.choose(hand_of(text), *parse_cards(up), list(moves))
    except Exception:
        return False
    return isinstance(got, str) and str.__eq__(got, wanted)


def move_cause(moves: list[str], wanted: str, cause: str | None, got: str) -> str | None:
    if got not in SPLIT:
        return "letter-returned" if got in (*MOVES, "P") else None
    return "move-not-allowed" if got not in moves else "no-double" if wanted == "double" else cause


@basic.explain
def column_cause(probe: Probe) -> str | None:
    if "KeyError" in probe.evidence and "PAIR_CHART" in probe.evidence:
        return "pair-chart"
    return "wrong-column" if "string index out of range" in probe.evidence else None


@basic.step("hits or stands on a hard total", points=2, basic=True)
def test_hard(probe: Probe) -> None:
    probe.equal("issubclass(BasicStrategy, Strategy)", True, "wrong-parent")
    for text in ("K 2", "K 6"):
        expect_row(probe, text, PLAIN, "wrong-column")
    for text in hands(soft=False):
        expect_row(probe, text, PLAIN)


@basic.step("uses the soft chart while an ace counts as 11", points=2)
def test_soft(probe: Probe) -> None:
    for text in ("A 2", "A 6", "2 4 A", "A 5 K", "A 2 K"):
        expect_row(probe, text, PLAIN, "wrong-chart")
    expect_row(probe, "A 3 4", PLAIN, "small-d")


@basic.step("doubles when the chart says so", points=2)
def test_doubles(probe: Probe) -> None:
    for text in [*hands(soft=False), *hands(soft=True)]:
        expect_row(probe, text, DOUBLE)


@basic.step("splits when the chart says so", points=2)
def test_splits(probe: Probe) -> None:
    for card in ["10", *UPS]:
        expect_row(probe, f"{card} {card}", SPLIT, "pair-chart")


hi_lo = Exercise("HiLo")


def start_counter(probe: Probe, size: int, text: str = "") -> None:
    probe.start(f"counter = HiLo()\ncounter.shuffled({size})")
    if text:
        probe.run(f"counter.see(parse_cards({text!r}))")


@hi_lo.step("keeps a running count", points=2, basic=True)
def test_running(probe: Probe) -> None:
    probe.equal("issubclass(HiLo, BasicStrategy)", True, "wrong-parent")
    for card, tag in zip([*UPS, "10", "J"], [1] * 5 + [0] * 3 + [-1] * 4, strict=True):
        start_counter(probe, 312, card)
        probe.equal("counter.running", tag, "ace-counted-low" if card == "A" else "wrong-tag")
        probe.equal("counter.unseen", 311, "unseen-wrong")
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
    for text, sign in [("2 3 4", 1), ("K K A", -1)]:
        start_counter(probe, 133, text)
        causes = {sign * 3 / 130: "per-card", sign * 1.5: "rounded", sign * 1: "rounded"}
        causes[sign * 3 / 130 / 52] = "decks-in-parentheses"
        expect_close(probe, "counter.true_count()", sign * 1.2, causes)


@hi_lo.step("bets 1 to 12 units by the count", points=2)
def test_units(probe: Probe) -> None:
    for running, units in [(2, 2), (4, 4), (11, 10), (12, 12), (0, 1), (1, 1), (-6, 1), (20, 12)]:
        start_counter(probe, 104)
        probe.run(f"counter.running = {running}")
        probe.equal("counter.units()", units, partial(units_cause, running))


def units_cause(running: int, got: int) -> str:
    if not 1 <= got <= 12:
        return "no-limits"
    return "whole-points" if got in (running, running + 1) else "units-formula"


@hi_lo.step("bets no more than it has")
def test_bet(probe: Probe) -> None:
    start_counter(probe, 54, "2 3")
    probe.equal("counter.bet(Money(100), Rules(minimum=10))", 40, {TypeError: "overdrawn"})
    probe.equal("counter.bet(Money(17), Rules())", 17, {20: "overdrawn"})


gain = Exercise("expected_gain")


@gain.step("averages the rounds of a shoe", points=2, basic=True)
def test_average(probe: Probe) -> None:
    call = "expected_gain(HiLo(), StackedShoe('7 7 7 7 8 8 8 8 9 9 9 9 7 7 7'), lambda count: 0.5)"
    probe.value(call, {ZeroDivisionError: "sees-before-bet"})
    expect_close(probe, call, 0.5, {1.5: "total-for-mean"})


@gain.step("bets on the count before each five cards", points=2)
def test_rounds(probe: Probe) -> None:
    probe.start("counts, shoe = [], StackedShoe('2 3 4 5 6  K K 7 7 7  8 8')")
    probe.run("def edge(count): counts.append(round(count, 2)); return count + 1")
    probe.run("result = expected_gain(HiLo(), shoe, edge)")
    probe.equal("counts", [0, 37.14, 78], counts_cause)
    wanted = (1 + 12 * (5 * 52 / 7 + 1) + 12 * 79) / 3
    expect_close(probe, "result", wanted, {(1 + 5 * 52 / 7 + 1 + 79) / 3: "units-left-out"})


def counts_cause(got: list[float]) -> str | None:
    if got[:1] == [37.14]:
        return "sees-before-bet"
    return "last-round" if len(got) == 2 else None


@gain.step("shuffles, and leaves the held-back cards unseen", points=2)
def test_real_shoe(probe: Probe) -> None:
    probe.start("counter, shoe, twin = HiLo(), Shoe(2, rng=Random(1)), Shoe(2, rng=Random(1))")
    probe.run("twin.shuffle(); dealt = len(list(twin))")
    probe.run("counts = []\ndef edge(count): counts.append(count); return 0")
    probe.run("expected_gain(counter, shoe, edge)")
    same_order = "list(map(str, shoe.cards)) == list(map(str, twin.cards))"
    probe.equal(same_order, True, "not-shuffled")
    probe.equal("counter.unseen", 104 - probe["dealt"], {0: "held-back-cards"})
    probe.equal("len(counts)", math.ceil(probe["dealt"] / 5), "rounds-without-cards")
