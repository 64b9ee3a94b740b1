"""The steps of `Hand`."""

import random
from itertools import product

from cardbook.authoring import Exercise, Probe

Slips = dict[str, dict[int, str]]

hand = Exercise("Hand")
SCORING = ("hard", "soft", "value", "blackjack", "busted")
_rng, _CARDS = random.Random(7), [*"AAA23456789JQK", "10"]
DEALT = [" ".join(_rng.choices(_CARDS, k=size)) for size in (2, 3, 4, 5) for _ in range(5)]


def start_hand(probe: Probe, text: str) -> None:
    probe.start(f"hand = Hand(*parse_cards({text!r}))")


def expect_holding(probe: Probe, call: str, text: str, cause: str | None = None) -> None:
    def holding(got: str) -> bool:
        return sorted(got.split()) == sorted(text.split())

    probe.holds(f"faces({call})", holding, text or "no cards", cause)


def expect_scores(probe: Probe, method: str, slips: Slips, more: str) -> None:
    """Try hands on which a known slip gives a known result, and then `more` and dealt ones."""
    call = f"hand = Hand(*parse_cards({{}}))\nhand.{method}()"
    for text, causes in slips.items():
        probe.agrees(call, [text], causes)
    probe.agrees(call, ["", "A", *more.split(", "), *DEALT])


@hand.step("holds the cards that it is given", points=2, basic=True)
def test_cards(probe: Probe) -> None:
    for text in ("7♣ 7♡", "", "A♠", "2♣ K♢ 5♡ 5♠"):
        start_hand(probe, text)
        expect_holding(probe, "hand.cards", text)


@hand.step("takes another card, into this hand only", points=2)
def test_add(probe: Probe) -> None:
    probe.start("hand, other = Hand(), Hand()")
    for suit, wanted in [("♣", "7♣"), ("♡", "7♣ 7♡")]:
        probe.run(f"hand.add(Card(7, {suit!r}))")
        probe.equal("faces(other.cards)", "", "shared-cards")
        expect_holding(probe, "hand.cards", wanted)
    probe.equal("faces(Hand().cards)", "", "shared-cards")


@hand.step("can be counted and looped over")
def test_size(probe: Probe) -> None:
    for text in ("7♣ 7♡ K♠", ""):
        start_hand(probe, text)
        for _ in range(2):
            probe.equal("hand.size(), len(hand)", (len(text.split()),) * 2)
            expect_holding(probe, "hand", text)
            probe.setup.append("faces(hand)")
            expect_holding(probe, "hand", text, "loops-once")
            probe.run("hand.add(Card(2, '♢'))")
            text += " 2♢"


@hand.step("is not changed by being scored or shown")
def test_scoring_is_pure(probe: Probe) -> None:
    for method, text in product([*SCORING, "__str__"], ("A♡ K♣ 5♢ A♠", "A♡ K♣")):
        start_hand(probe, text)
        before = probe.value("faces(hand.cards)")
        probe.run(f"first = hand.{method}()")
        probe.equal("faces(hand.cards)", before, "scoring-changes-cards")
        probe.equal(f"hand.{method}()", probe["first"], "second-call-differs")


@hand.step("has a hard total")
def test_hard(probe: Probe) -> None:
    slips: Slips = {"5 6": {}, "J Q K": {36: "ranks-added"}, "A 6": {17: "hard-counts-eleven"}}
    expect_scores(probe, "hard", slips, "A A, 10 9 A 8")


@hand.step("has a soft total, with one ace as 11", points=2)
def test_soft(probe: Probe) -> None:
    slips: Slips = {
        "5 6": {21: "ten-without-ace"},
        "A 6": {7: "ace-never-high", 18: "eleven-added"},
    }
    slips |= {"A A": {22: "every-ace-eleven"}, "K Q A": {21: "soft-gives-way"}}
    expect_scores(probe, "soft", slips, "K 2 Q, 6 A, 2 A 3, A A A 6, A A K")


@hand.step("has the best value that it can", points=3)
def test_value(probe: Probe) -> None:
    slips: Slips = {"A 6": {7: "ace-never-high"}, "K Q A": {31: "ace-stays-high"}}
    slips |= {"A A": {2: "all-or-nothing"}, "A A A K": {33: "one-ace-lowered"}}
    more = "5 6, K Q 5, A K, 5 A 5, A 6 5, A 6 K, A K Q 5, A A K, A A A 6, A 9 A, A A A A 8"
    expect_scores(probe, "value", slips, more)


@hand.step("keeps its totals up to date")
def test_totals_follow(probe: Probe) -> None:
    call = ", ".join(f"hand.{method}()" for method in SCORING)
    for text, added in [("5", "A9AK"), ("A", "K")]:
        start_hand(probe, text)
        probe.run(call)
        for card in added:
            text += f" {card}"
            probe.run(f"hand.add(*parse_cards({card!r}))")
            fresh = probe.value(f"[({call}) for hand in [Hand(*parse_cards({text!r}))]][0]")
            probe.equal(call, fresh, "stale-total")


@hand.step("knows a blackjack")
def test_blackjack(probe: Probe) -> None:
    slips: Slips = {"A K": {}, "K Q": {}, "7 7 7": {True: "any-21"}, "A 5 5": {True: "any-21"}}
    expect_scores(probe, "blackjack", slips, "10 A, J A, A K Q, 5 6, A 9, A A")


@hand.step("knows when it has bust")
def test_busted(probe: Probe) -> None:
    slips: Slips = {"K 5": {}, "7 7 7": {True: "21-is-safe"}, "K Q A": {True: "ace-stays-high"}}
    expect_scores(probe, "busted", slips, "A A, A A K, A K, K Q 2, K Q A A, K Q J")


@hand.step("shows its cards")
def test_str(probe: Probe) -> None:
    for text in ("A♡ 6♣", "10♢ K♠ 2♣", "8♣ 8♡"):
        start_hand(probe, text)
        got = probe.value("str(hand)")
        if not all(face in got for face in text.split()):
            probe.fail("str(hand)", gave=repr(got), expected=f"text such as {text!r}")
