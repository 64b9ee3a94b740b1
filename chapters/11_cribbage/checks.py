"""The steps of chapter 11."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Any

from cardbook.authoring import Cause, Exercise, Probe
from cardgames.cribbage import Combination

from ..shared.suits import SUITS, mistyped_suit
from .shows import SHOWS, Scorer, Show, found_in, lend_cards, mixed_shows

RANK_NAMES = dict(enumerate(["A", *map(str, range(2, 11)), "J", "Q", "K"], start=1))
CONCRETE = "class Five(Card): pips = property(lambda self: 5)"

card = Exercise("Card")


@card.step("gives its subclasses a rank and a suit", basic=True)
def test_rank_and_suit(probe: Probe) -> None:
    probe.start(CONCRETE)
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


@card.explain
def other_gaps(probe: Probe) -> Cause | None:
    gaps = sorted(set(getattr(probe.answer, "__abstractmethods__", ())) - {"pips"})
    return Cause("other-gap", name=gaps[0]) if gaps else None


deck = Exercise("Deck")
deck.explain(mistyped_suit)


def class_for(rank: int) -> str:
    return "RankCard" if rank <= 10 else "FaceCard"


@deck.step("is a list of the 52 cards", basic=True)
def test_fifty_two(probe: Probe) -> None:
    probe.start("deck = Deck()")
    probe.equal("isinstance(deck, list)", True, "not-a-list")
    probe.equal("len(deck)", 52, "not-52")
    probe.holds("deck[0]", lambda card: hasattr(card, "rank") and not callable(card), "a card")
    faces = Counter((card.rank, card.suit) for card in probe["deck"])
    for rank, suit in product(range(1, 14), SUITS):
        if faces[rank, suit] != 1:
            count = f"sum((card.rank, card.suit) == ({rank}, {suit!r}) for card in deck)"
            probe.equal(count, 1, "not-52")


@deck.step("gives each card the class that its rank calls for")
def test_classes(probe: Probe) -> None:
    probe.start("deck = Deck()")
    probe.equal("len(deck)", 52, "not-52")
    for at, each in enumerate(probe["deck"]):
        wanted = (each.rank, class_for(each.rank))
        probe.equal(f"deck[{at}].rank, type(deck[{at}]).__name__", wanted, "wrong-class")
        probe.equal(f"deck[{at}].pips", min(each.rank, 10), "wrong-pips")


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
    probe.equal("len(few)", 3, "names-not-read")
    probe.holds("few[0]", lambda card: hasattr(card, "rank"), "a card", "names-not-read")
    wanted = [(5, "♡"), (11, "♣"), (1, "♠")]
    probe.equal("[(card.rank, card.suit) for card in few]", wanted, "names-not-read")
    probe.equal("type(few[1]).__name__", "FaceCard", "wrong-class")
    probe.start("class Marked(Deck): pass")
    probe.equal("type(Marked.from_names('5♡')).__name__", "Marked", "not-cls")
    probe.run("Marked.make_card = classmethod(lambda cls, rank, suit: 'marked')")
    probe.equal("list(Marked.from_names('5♡'))", ["marked"], "not-cls")


@deck.explain
def not_a_class_method(probe: Probe) -> Cause | None:
    for name in ("make_card", "from_names"):
        plain = inspect.isfunction(inspect.getattr_static(probe.answer, name, None))
        if plain and f"{name}() missing" in probe.evidence:
            return Cause("no-classmethod", name=name)
    return None


@deck.explain
def names_misread(probe: Probe) -> str | None:
    slip = re.search(r"make_card\(\) missing 1|a name is A, 2 to 10", probe.evidence)
    return "names-not-read" if slip and "from_names" in probe.evidence else None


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
        found = probe.value(call)
        if not isinstance(found, Iterable):
            expected = "combinations to loop over"
            probe.fail(call, gave=repr(found), expected=expected, cause="not-yielded")
        for item in islice(found, 40):
            if not isinstance(item, probe["Combination"]):
                gave = f"an item of type {type(item).__name__}"
                probe.fail(call, gave=gave, expected="only Combinations", cause="no-combination")
    expect_unchanged(probe, f"{name}().points(hand, starter)")


def are_cards(items: list[Any]) -> bool:
    return all(hasattr(item, "rank") for item in items)


def expect_found(probe: Probe, scorer: Scorer, *hands: str) -> None:
    """Each combination has the right name and cards, whatever their order."""

    def described(found: Iterable[Combination]) -> list[str]:
        by_rank = [sorted(each.cards, key=lambda card: (card.rank, card.suit)) for each in found]
        return [" ".join(RANK_NAMES[card.rank] + card.suit for card in cards) for cards in by_rank]

    call = scorer.call.replace(".points", ".find")
    for names in hands:
        scorer.try_shows(probe, [Show(names)])
        wanted = [found for found in found_in(Show(names)) if found.name == scorer.name]
        names_of = f"[found.name for found in {call}]"
        probe.equal(names_of, [scorer.name] * len(wanted), "combination-name")
        held = f"[card for found in {call} for card in found.cards]"
        probe.holds(held, are_cards, "cards", "combination-cards")
        got, right = sorted(described(probe.value(call))), sorted(described(wanted))
        if got != right:
            gave, expected = (f"the cards {', '.join(each)}" for each in (got, right))
            probe.fail(call, gave=gave, expected=expected, cause="combination-cards")


fifteens = Exercise("Fifteens")
FIFTEENS = Scorer("Fifteens().points(hand, starter)", topics=["fifteen"], name="fifteen")


@fifteens.step("is a rule that yields combinations", basic=True)
def test_fifteens_rule(probe: Probe) -> None:
    expect_rule(probe, "Fifteens")


@fifteens.step("scores 2 for every fifteen", points=2)
def test_every_fifteen(probe: Probe) -> None:
    FIFTEENS.try_topic(probe, "fifteen")
    FIFTEENS.try_shows(probe, mixed_shows()[::2])


@fifteens.step("says which cards make each one")
def test_fifteens_found(probe: Probe) -> None:
    expect_found(probe, FIFTEENS, "7♣ 7♢ 8♡ 2♠ 6♣")


runs = Exercise("Runs")
RUNS = Scorer("Runs().points(hand, starter)", topics=["near run", "run", "double run"], name="run")


@runs.step("is a rule that yields combinations", basic=True)
def test_runs_rule(probe: Probe) -> None:
    expect_rule(probe, "Runs")


@runs.step("finds the longest run, wherever it is", points=2)
def test_longest_run(probe: Probe) -> None:
    RUNS.try_topic(probe, "near run")
    RUNS.try_topic(probe, "run")


@runs.step("counts a run again for each repeated rank", points=2)
def test_double_runs(probe: Probe) -> None:
    RUNS.try_topic(probe, "double run")
    RUNS.try_shows(probe, mixed_shows()[::2])


@runs.step("says which cards make each one")
def test_runs_found(probe: Probe) -> None:
    expect_found(probe, RUNS, "3♣ 4♢ 4♡ 5♠ 9♣", "2♣ 6♢ 7♡ 8♠ 9♣")


@runs.explain
def cards_compared(probe: Probe) -> str | None:
    return "no-sort-key" if "not supported between instances" in probe.evidence else None


flush = Exercise("Flush")
FLUSH = Scorer(
    "Flush().points(hand, starter)",
    crib_call="Flush(crib=True).points(hand, starter)",
    topics=["flush", "crib"],
    name="flush",
)


@flush.step("is a rule that yields combinations", basic=True)
def test_flush_rule(probe: Probe) -> None:
    expect_rule(probe, "Flush")


@flush.step("scores 4 for the hand, and 5 with the starter", points=2)
def test_hand_flush(probe: Probe) -> None:
    FLUSH.try_topic(probe, "flush")


@flush.step("needs all five in a crib")
def test_crib_flush(probe: Probe) -> None:
    FLUSH.try_topic(probe, "crib")
    FLUSH.try_shows(probe, [Show("2♡ 4♡ 6♡ 8♡ Q♠")])
    probe.run("for_hand, for_crib = Flush(crib=False), Flush(crib=True)")
    both = "for_hand.points(hand, starter), for_crib.points(hand, starter)"
    probe.equal(both, (4, 0), "shared-setting")


@flush.step("says which cards make it")
def test_flush_found(probe: Probe) -> None:
    expect_found(probe, FLUSH, "2♡ 4♡ 6♡ 8♡ Q♠", "2♡ 4♡ 6♡ 8♡ Q♡")


score = Exercise("score")
SCORE = Scorer(
    "score(hand, starter).total",
    topics=list(SHOWS),
    crib_call="score(hand, starter, crib=True).total",
)


@score.step("has a total, and leaves the hand alone", basic=True)
def test_total(probe: Probe) -> None:
    lend_cards(probe)
    probe.start("*hand, starter = named('2♣ 4♢ 6♡ 8♠ Q♣')")
    expected = "a Score, which has a total"
    probe.holds("score(hand, starter)", lambda got: "total" in dir(got), expected, "no-total")
    expect_unchanged(probe, "score(hand, starter).total")
    SCORE.try_shows(probe, [Show("2♣ 4♢ 6♡ 8♠ Q♣", high="points-for-nothing")], "near run")


@score.step("scores pairs")
def test_pairs(probe: Probe) -> None:
    SCORE.try_topic(probe, "pair")


@score.step("scores fifteens")
def test_fifteens(probe: Probe) -> None:
    SCORE.try_topic(probe, "fifteen")


@score.step("scores runs")
def test_runs(probe: Probe) -> None:
    SCORE.try_topic(probe, "near run")
    SCORE.try_topic(probe, "run")
    SCORE.try_topic(probe, "double run")


@score.step("scores a flush, in a hand and in a crib")
def test_flushes(probe: Probe) -> None:
    SCORE.try_topic(probe, "flush")
    SCORE.try_topic(probe, "crib")


@score.step("scores nobs")
def test_nobs(probe: Probe) -> None:
    SCORE.try_topic(probe, "nobs")


@score.step("adds them all up", points=2)
def test_mixed(probe: Probe) -> None:
    SCORE.try_shows(probe, mixed_shows())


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
    SCORE.try_shows(probe, [Show("7♣ 7♢ 8♡ 8♠ 9♣")])
    call = "score(hand, starter)"
    if (count := listed(probe.value(call))) < 10:
        expected = "10 combinations: four fifteens, two pairs and four runs"
        probe.fail(call, gave=f"{count} listed", expected=expected, cause="not-listed")


@score.explain
def lists_inside_the_list(probe: Probe) -> str | None:
    nested = re.search("'(generator|list)' object has no attribute 'points'", probe.evidence)
    return "nested-combinations" if nested else None


@score.explain
def rules_made_wrongly(probe: Probe) -> str | None:
    if "find() missing 1 required positional argument" in probe.evidence:
        return "rule-not-made"
    return "crib-by-name" if "Flush.__init__() takes 1 positional" in probe.evidence else None
