"""The steps of chapter 11."""

import inspect
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Any

from cardbook.authoring import Exercise, Probe
from cardgames.cribbage import Deck

from ..shared.suits import SUITS, mistyped_suit
from . import props
from .explainers import starter_ignored
from .props import expect_shows, lend_cards

GIVEN = {"named": Deck.from_names}

card = Exercise("Card")


@card.step("gives its subclasses a rank and a suit", basic=True)
def test_rank_and_suit(probe: Probe) -> None:
    probe.start("class Five(Card): pips = property(lambda self: 5)")
    probe.run("five, other = Five(5, '♣'), Five(6, '♡')")
    probe.equal("(five.rank, five.suit)", (5, "♣"))
    probe.equal("(other.rank, other.suit)", (6, "♡"))


@card.step("cannot be made without pips", points=2)
def test_abstract(probe: Probe) -> None:
    cause = "no-abstract-method" if hasattr(probe.answer, "__abstractmethods__") else "no-abc"
    probe.raises("Card(5, '♣')", TypeError, cause)
    probe.start("class Blank(Card): pass")
    probe.raises("Blank(5, '♣')", TypeError, cause)
    if inspect.isfunction(getattr(probe.answer, "pips", None)):
        probe.note("The lesson reads `pips` as a property. Put `@property` above yours.")


deck = Exercise("Deck", explainers=[mistyped_suit])


@deck.step("is a list of the 52 cards", basic=True)
def test_fifty_two(probe: Probe) -> None:
    probe.start("deck = Deck()")
    probe.equal("isinstance(deck, list)", True, {False: "not-a-list"})
    probe.equal("len(deck)", 52)
    probe.holds("deck[0]", lambda card: hasattr(card, "rank") and not callable(card), "a card")
    for suit in SUITS:
        probe.agrees(f"sorted(card.rank for card in deck if card.suit == {suit!r})")


@deck.step("gives each card the class that its rank calls for")
def test_classes(probe: Probe) -> None:
    probe.start("deck = Deck()")
    probe.agrees("sorted((card.rank, type(card).__name__, card.pips) for card in deck)[::4]")
    probe.equal("len({(card.rank, type(card)) for card in deck}), len(deck)", (13, 52))


def has_factory(deck: Any) -> bool:
    """Whether any method, under any name, makes a card from a rank and a suit."""
    names = [name for name in dir(type(deck)) if not hasattr(list, name)]
    for name, arguments in product(names, [(12, "♡"), ("♡", 12)]):
        with suppress(Exception):
            if type(getattr(deck, name)(*arguments)).__name__ == "FaceCard":
                return True
    return False


@deck.step("has factory methods", points=2)
def test_factories(probe: Probe) -> None:
    if not has_factory(probe.value("Deck()")):
        probe.fail("Deck.make_card(12, '♡')", gave="no card", expected="Q♡", cause="no-factory")
    # A deck with one factory method, of whatever name, is a right answer to the game's rules.
    if not hasattr(probe.answer, "from_names"):
        probe.note("The rest of the lesson needs `Deck.from_names`.")
        return
    probe.start("few = Deck.from_names('5♡ J♣ A♠')")
    probe.equal("isinstance(few, Deck)", True, "not-cls")
    probe.agrees("[(card.rank, card.suit, type(card).__name__) for card in few]")
    probe.start("class Marked(Deck): pass")
    probe.equal("type(Marked.from_names('5♡')).__name__", "Marked", "not-cls")
    probe.run("Marked.make_card = classmethod(lambda cls, rank, suit: 'marked')")
    probe.equal("list(Marked.from_names('5♡'))", ["marked"], "not-cls")


def expect_unchanged(probe: Probe, call: str) -> None:
    probe.start("*hand, starter = named('8♣ 2♣ 7♣ Q♣ 6♡')")
    probe.run(call)
    probe.equal("sorted(card.rank for card in hand)", [2, 7, 8, 12], "hand-changed")


def expect_rule(probe: Probe, name: str) -> None:
    """The answer is a Rule whose `find` gives combinations, and nothing where there are none."""
    lend_cards(probe)
    probe.equal(f"isinstance({name}(), Rule)", True, "not-a-rule")
    call = f"{name}().find(hand, starter)"
    for names in ("8♣ 2♣ 7♣ 6♣ Q♡", "2♣ 4♢ 6♡ 8♠ Q♣"):
        probe.start(f"*hand, starter = named({names!r})")
        probe.holds(call, lambda got: isinstance(got, Iterable), "an iterable", "not-yielded")
        kinds = f"[isinstance(found, Combination) for found in {call}]"
        probe.holds(kinds, all, "True for each", "no-combination")
    expect_unchanged(probe, f"{name}().points(hand, starter)")


def expect_found(probe: Probe, rule: str, *hands: str) -> None:
    """Each combination has the right name and cards, whatever their order."""
    points, each = f"{rule}().points(hand, starter)", f"for found in {rule}().find(hand, starter)"
    expect_shows(probe, points, hands)
    expect_shows(probe, f"{points}\n[found.name {each}]", hands)
    expect_shows(probe, f"sorted(sorted((c.rank, c.suit) for c in found.cards) {each})", hands)


fifteens = Exercise("Fifteens", explainers=[starter_ignored])


@fifteens.step("is a rule that yields combinations", basic=True)
def test_fifteens_rule(probe: Probe) -> None:
    expect_rule(probe, "Fifteens")


@fifteens.step("scores 2 for every fifteen", points=2)
def test_every_fifteen(probe: Probe) -> None:
    expect_shows(probe, "Fifteens().points(hand, starter)", [*props.FIFTEENS, *props.MIXED])


@fifteens.step("says which cards make each one")
def test_fifteens_found(probe: Probe) -> None:
    expect_found(probe, "Fifteens", "7♣ 7♢ 8♡ 2♠ 6♣")


runs = Exercise("Runs", explainers=[starter_ignored])


@runs.step("is a rule that yields combinations", basic=True)
def test_runs_rule(probe: Probe) -> None:
    expect_rule(probe, "Runs")


@runs.step("finds the longest run, wherever it is", points=2)
def test_longest_run(probe: Probe) -> None:
    expect_shows(probe, "Runs().points(hand, starter)", props.RUNS)


@runs.step("counts a run again for each repeated rank", points=2)
def test_double_runs(probe: Probe) -> None:
    expect_shows(probe, "Runs().points(hand, starter)", [*props.DOUBLE_RUNS, *props.MIXED])


@runs.step("says which cards make each one")
def test_runs_found(probe: Probe) -> None:
    expect_found(probe, "Runs", "3♣ 4♢ 4♡ 5♠ 9♣", "2♣ 6♢ 7♡ 8♠ 9♣")


flush = Exercise("Flush")


@flush.step("is a rule that yields combinations", basic=True)
def test_flush_rule(probe: Probe) -> None:
    expect_rule(probe, "Flush")


@flush.step("scores 4 for the hand, and 5 with the starter", points=2)
def test_hand_flush(probe: Probe) -> None:
    expect_shows(probe, "Flush().points(hand, starter)", props.FLUSHES)


@flush.step("needs all five in a crib")
def test_crib_flush(probe: Probe) -> None:
    expect_shows(probe, "Flush(crib=True).points(hand, starter)", props.CRIBS)
    probe.start("*hand, starter = named('2♡ 4♡ 6♡ 8♡ Q♠')")
    probe.equal("Flush().points(hand, starter)", 4)
    probe.run("for_hand, for_crib = Flush(crib=False), Flush(crib=True)")
    both = "for_hand.points(hand, starter), for_crib.points(hand, starter)"
    probe.equal(both, (4, 0), {(0, 0): "shared-setting"})


@flush.step("says which cards make it")
def test_flush_found(probe: Probe) -> None:
    expect_found(probe, "Flush", "2♡ 4♡ 6♡ 8♡ Q♠", "2♡ 4♡ 6♡ 8♡ Q♡")


score = Exercise("score")
HAND, CRIB = "score(hand, starter).total", "score(hand, starter, crib=True).total"


@score.step("has a total, and leaves the hand alone", basic=True)
def test_total(probe: Probe) -> None:
    lend_cards(probe)
    probe.start("*hand, starter = named('2♣ 4♢ 6♡ 8♠ Q♣')")
    expected = "a Score, which has a total"
    probe.holds("score(hand, starter)", lambda got: "total" in dir(got), expected, "no-total")
    expect_unchanged(probe, HAND)
    expect_shows(probe, HAND, ["2♣ 4♢ 6♡ 8♠ Q♣"])


@score.step("scores pairs")
def test_pairs(probe: Probe) -> None:
    expect_shows(probe, HAND, props.PAIRS)


@score.step("scores fifteens")
def test_fifteens(probe: Probe) -> None:
    expect_shows(probe, HAND, props.FIFTEENS)


@score.step("scores runs")
def test_runs(probe: Probe) -> None:
    expect_shows(probe, HAND, props.RUNS + props.DOUBLE_RUNS)


@score.step("scores a flush, in a hand and in a crib")
def test_flushes(probe: Probe) -> None:
    expect_shows(probe, HAND, props.FLUSHES)
    expect_shows(probe, CRIB, props.CRIBS)


@score.step("scores nobs")
def test_nobs(probe: Probe) -> None:
    expect_shows(probe, HAND, props.NOBS)
    expect_shows(probe, CRIB, ["J♢ 2♣ 4♠ 6♡ 8♢"])


@score.step("adds them all up", points=2)
def test_mixed(probe: Probe) -> None:
    expect_shows(probe, HAND, props.MIXED)
    expect_shows(probe, CRIB, props.MIXED)


def listed(result: Any, depth: int = 2) -> int:
    """How many things a result lists, by iteration or in its attributes, grouped or not."""
    if isinstance(result, str):
        return len(result.splitlines())
    if not depth:
        return 1
    if isinstance(result, Iterable):
        items = result.values() if isinstance(result, Mapping) else islice(result, 100)
        return sum(max(listed(item, depth - 1), 1) for item in items)
    names = [name for name in dir(result) if name[0] != "_" and name not in ("hand", "starter")]
    parts = [getattr(result, name, None) for name in names]
    return sum(listed(part, depth) for part in parts if isinstance(part, Iterable))


@score.step("lists each combination")
def test_listing(probe: Probe) -> None:
    expect_shows(probe, HAND, ["7♣ 7♢ 8♡ 8♠ 9♣"])
    probe.start("*hand, starter = named('7♣ 7♢ 8♡ 8♠ 9♣')")
    call = "score(hand, starter)"
    if (count := listed(probe.value(call))) < 10:
        expected = "10 combinations: four fifteens, two pairs and four runs"
        probe.fail(call, gave=f"{count} listed", expected=expected, cause="not-listed")
