"""The steps of chapter 12: the cards and the deck here, and `is_meld` in `melds`."""

from collections import Counter
from itertools import islice
from typing import Any

from cardbook.authoring import Cause, Exercise, Probe

from ..shared.suits import SUITS, mistyped_suit
from .melds import KINDS, is_meld  # noqa: F401 (the kit looks for exercises here)

NATURALS = ["Ace(1, '♠')", "LowRank(5, '♡')", "HighRank(13, '♣')"]
NO_ANSWER: dict[object, str] = {NotImplemented: "no-answer"}


def expect_wild(probe: Probe, call: str) -> None:
    for other in [*NATURALS, call]:
        causes = {**NO_ANSWER, False: "wild-refuses", AttributeError: "wild-uses-rank"}
        probe.equal(f"{call}.matches({other})", True, causes)


def expect_parents(probe: Probe, has: str, lacks: str) -> None:
    name = probe.answer.__name__
    for parent in has.split():
        probe.equal(f"issubclass({name}, {parent})", True, Cause("parent-missing", parent=parent))
    for parent in lacks.split():
        probe.equal(f"issubclass({name}, {parent})", False, Cause("parent-extra", parent=parent))


def expect_rank_and_suit(probe: Probe, name: str, rank: int) -> None:
    for suit in SUITS:
        probe.start(f"card = {name}({rank}, {suit!r})")
        probe.equal("(card.rank, card.suit)", (rank, suit))
    if probe.answer.__str__ is probe["Card"].__str__:
        probe.equal("str(card)", f"{rank}{SUITS[-1]}", "card-hides-ranked")


def expect_only_rank(probe: Probe, name: str, rank: int) -> None:
    probe.value(f"{name}({rank}, '♣')")
    for other in range(1, 14):
        if other != rank:
            cause = Cause("any-rank-accepted", rank=str(rank))
            probe.raises(f"{name}({other}, '♣')", ValueError, cause)


def expect_ordinary(probe: Probe, call: str) -> None:
    for method in ("replace_me", "safe_discard"):
        probe.equal(f"{call}.{method}()", False, {**NO_ANSWER, True: "only-threes"})


def still_abstract(probe: Probe) -> Cause | None:
    """An explainer: the class has an abstract method left, so no card can be made."""
    if "abstract class" not in probe.evidence:
        return None
    for name in sorted(getattr(probe.answer, "__abstractmethods__", ())):
        methods = [vars(cls)[name] for cls in probe.answer.__mro__ if name in vars(cls)]
        hidden = not all(getattr(method, "__isabstractmethod__", False) for method in methods)
        return Cause("card-comes-first" if hidden else "still-abstract", name=name)
    return None


def ranks_is_a_number(probe: Probe) -> str | None:
    """An explainer: `ranks` has lost its comma."""
    is_number = isinstance(getattr(probe.answer, "ranks", None), int)
    return "ranks-is-a-number" if is_number and "TypeError" in probe.evidence else None


wild = Exercise("Wild")

PLAIN = """
class Blank(Wild, Card):
    def points(self): return 0
"""
RANKED = """
class OneEyedJack(Ranked, Wild, Card):
    def points(self): return 10
"""


@wild.step("matches any card", points=2, basic=True)
def test_wild_matches(probe: Probe) -> None:
    probe.start(PLAIN)
    probe.value("Blank()", {TypeError: "mixin-does-more"})
    expect_wild(probe, "Blank()")
    if issubclass(probe.answer, probe["Card"]):
        probe.note("Your Wild extends Card, so it suits cards only. The next cell tries a domino.")


@wild.step("mixes with Ranked, and changes nothing else")
def test_wild_mixes(probe: Probe) -> None:
    probe.start(RANKED, {TypeError: "mixin-does-more"})
    probe.run("card = OneEyedJack(11, '♠')")
    probe.equal("card.matches(LowRank(5, '♡'))", True, {**NO_ANSWER, False: "wild-refuses"})
    for method in ("replace_me", "safe_discard"):
        probe.equal(f"card.{method}()", False, "mixin-does-more")


joker = Exercise("Joker")
joker.explain(still_abstract)


@joker.step("is a wild Card, with no rank or suit", points=2, basic=True)
def test_joker_parents(probe: Probe) -> None:
    expect_parents(probe, "Card Wild", "Ranked Natural")
    probe.start("joker = Joker()")
    for name in ("rank", "suit"):
        probe.equal(f"getattr(joker, {name!r}, None)", None, "pretend-rank")


@joker.step("is worth 50")
def test_joker_points(probe: Probe) -> None:
    probe.equal("Joker().points()", 50, "wrong-points")


@joker.step("matches any card, and is otherwise ordinary")
def test_joker_inherits(probe: Probe) -> None:
    expect_wild(probe, "Joker()")
    expect_ordinary(probe, "Joker()")


deuce = Exercise("Deuce")
deuce.explain(still_abstract)
deuce.explain(ranks_is_a_number)


@deuce.step("is a Card that is ranked and wild", points=2, basic=True)
def test_deuce_parents(probe: Probe) -> None:
    expect_parents(probe, "Card Ranked Wild", "Natural Joker")
    expect_rank_and_suit(probe, "Deuce", 2)


@deuce.step("refuses any rank but 2")
def test_deuce_rank(probe: Probe) -> None:
    expect_only_rank(probe, "Deuce", 2)


@deuce.step("is worth 20")
def test_deuce_points(probe: Probe) -> None:
    for suit in SUITS:
        probe.equal(f"Deuce(2, {suit!r}).points()", 20, "wrong-points")


@deuce.step("matches any card, and is otherwise ordinary")
def test_deuce_inherits(probe: Probe) -> None:
    for suit in SUITS:
        call = f"Deuce(2, {suit!r})"
        expect_wild(probe, call)
        probe.equal(f"{call}.matches(Joker())", True, {AttributeError: "wild-uses-rank"})
        expect_ordinary(probe, call)


trey = Exercise("Trey")
trey.explain(still_abstract)
trey.explain(ranks_is_a_number)
trey.explain(mistyped_suit)


def expect_by_color(probe: Probe, method: str, red: object, black: object, cause: str) -> None:
    wanted = [black, red, red, black]
    calls = [f"Trey(3, {suit!r}).{method}()" for suit in SUITS]
    got = [probe.attempt(call) for call in calls]
    if got == [red, black, black, red]:
        cause = "colors-swapped"
    elif red in got and black in got and all(each in wanted for each in got):
        cause = "wrong-color"
    for call, value in zip(calls, wanted, strict=True):
        probe.equal(call, value, "no-answer" if NotImplemented in got else cause)


@trey.step("is a Card that is ranked and natural", points=2, basic=True)
def test_trey_parents(probe: Probe) -> None:
    expect_parents(probe, "Card Ranked Natural", "Wild")
    expect_rank_and_suit(probe, "Trey", 3)


@trey.step("refuses any rank but 3")
def test_trey_rank(probe: Probe) -> None:
    expect_only_rank(probe, "Trey", 3)


@trey.step("matches threes and wild cards")
def test_trey_matches(probe: Probe) -> None:
    friends = [f"Trey(3, {suit!r})" for suit in SUITS] + ["Joker()", "Deuce(2, '♡')"]
    for suit in "♠♡":
        for other in friends + NATURALS:
            call = f"Trey(3, {suit!r}).matches({other})"
            causes = dict.fromkeys([True, False, AttributeError], "matches-replaced")
            probe.equal(call, other in friends, {**NO_ANSWER, **causes})


@trey.step("is worth 100 if red, and 5 if black", points=2, basic=True)
def test_trey_points(probe: Probe) -> None:
    expect_by_color(probe, "points", 100, 5, "three-points")


@trey.step("is replaced if red")
def test_trey_replaced(probe: Probe) -> None:
    expect_by_color(probe, "replace_me", True, False, "replace-by-color")


@trey.step("is a safe discard if black")
def test_trey_safe(probe: Probe) -> None:
    expect_by_color(probe, "safe_discard", False, True, "safe-by-color")


deck = Exercise("Deck")
deck.explain(mistyped_suit)


def cards_of(probe: Probe, name: str = "deck") -> list[Any]:
    probe.run(f"{name} = Deck()", {ValueError: "wrong-class"})
    probe.value(f"iter({name})")
    return list(islice(probe[name], 500))


@deck.step("holds 108 cards", basic=True)
def test_deck_size(probe: Probe) -> None:
    def is_card(value: object) -> bool:
        return isinstance(value, probe["Card"])

    for at, card in enumerate(cards_of(probe)):
        if not is_card(card):
            probe.holds(f"list(deck)[{at}]", is_card, "a card", "not-cards")
    probe.equal("len(deck)", 108, lambda size: "wrong-count" if size else "never-filled")


@deck.step("has four jokers and two of every other card", points=2)
def test_deck_contents(probe: Probe) -> None:
    cards = cards_of(probe)
    jokers = sum(isinstance(card, probe["Joker"]) for card in cards)
    if jokers != 4:
        probe.fail("deck", gave=f"jokers: {jokers}", expected="jokers: 4", cause="wrong-count")
    counts = Counter((getattr(c, "rank", None), getattr(c, "suit", None)) for c in cards)
    for rank in KINDS:
        for suit in SUITS:
            if (count := counts[rank, suit]) != 2:
                gave = f"{count} with rank {rank} and suit {suit}"
                probe.fail("deck", gave=gave, expected="2 of those", cause="wrong-count")
    for card in cards:
        kind = KINDS.get(getattr(card, "rank", 0), "Joker")
        if not isinstance(card, probe[kind]):
            gave = f"{card} of the class {type(card).__name__}"
            probe.fail("deck", gave=gave, expected=f"the class {kind}", cause="wrong-class")


@deck.step("makes each card an object of its own", points=2)
def test_deck_objects(probe: Probe) -> None:
    cards = cards_of(probe)
    probe.equal("len({id(card) for card in deck})", len(cards) or 108, "one-object")
    cards_of(probe, "other")
    probe.equal("len({id(card) for card in [*deck, *other]})", 2 * len(cards), "decks-share")
