"""The steps of chapter 12: the cards and the deck here, and `is_meld` in `meld_steps`."""

from itertools import islice
from typing import Any

from cardbook.authoring import Cause, Exercise, Probe
from cardgames import canasta

from ..shared.suits import SUITS, mistyped_suit
from .explainers import mixed_wrongly
from .meld_steps import KINDS, picker_of
from .meld_steps import is_meld as is_meld

GIVEN = {"pick": picker_of(vars(canasta))}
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
    probe.agrees(f"card = {name}({rank}, {{}})\ncard.rank, card.suit", SUITS)
    if probe.answer.__str__ is probe["Card"].__str__:
        probe.equal(f"str({name}({rank}, '♠'))", f"{rank}♠", "card-hides-ranked")


def expect_ordinary(probe: Probe, call: str) -> None:
    for method in ("replace_me", "safe_discard"):
        probe.equal(f"{call}.{method}()", False, {**NO_ANSWER, True: "only-threes"})


wild = Exercise("Wild")


@wild.step("matches any card", points=2, basic=True)
def test_wild_matches(probe: Probe) -> None:
    probe.start("class Blank(Wild, Card):\n    def points(self): return 0")
    probe.value("Blank()", {TypeError: "mixin-does-more"})
    expect_wild(probe, "Blank()")
    if issubclass(probe.answer, probe["Card"]):
        probe.note("Your Wild extends Card, so it suits cards only. The next cell tries a domino.")


@wild.step("mixes with Ranked, and changes nothing else")
def test_wild_mixes(probe: Probe) -> None:
    lines = "class OneEyedJack(Ranked, Wild, Card):\n    def points(self): return 10"
    probe.start(lines, {TypeError: "mixin-does-more"})
    probe.run("card = OneEyedJack(11, '♠')")
    probe.equal("card.matches(LowRank(5, '♡'))", True, {**NO_ANSWER, False: "wild-refuses"})
    for method in ("replace_me", "safe_discard"):
        probe.equal(f"card.{method}()", False, "mixin-does-more")


joker = Exercise("Joker", explainers=[mixed_wrongly])


@joker.step("is a wild Card, with no rank or suit", points=2, basic=True)
def test_joker_parents(probe: Probe) -> None:
    expect_parents(probe, "Card Wild", "Ranked Natural")
    probe.agrees("getattr(Joker(), {}, None)", ["rank", "suit"], "pretend-rank")


@joker.step("is worth 50")
def test_joker_points(probe: Probe) -> None:
    probe.equal("Joker().points()", 50)


@joker.step("matches any card, and is otherwise ordinary")
def test_joker_inherits(probe: Probe) -> None:
    expect_wild(probe, "Joker()")
    expect_ordinary(probe, "Joker()")


deuce = Exercise("Deuce", explainers=[mixed_wrongly])


@deuce.step("is a Card that is ranked and wild", points=2, basic=True)
def test_deuce_parents(probe: Probe) -> None:
    expect_parents(probe, "Card Ranked Wild", "Natural Joker")
    expect_rank_and_suit(probe, "Deuce", 2)


@deuce.step("refuses any rank but 2")
def test_deuce_rank(probe: Probe) -> None:
    probe.agrees("Deuce({}, '♣').rank", range(1, 14), Cause("any-rank-accepted", rank=2))


@deuce.step("is worth 20")
def test_deuce_points(probe: Probe) -> None:
    probe.agrees("Deuce(2, {}).points()", SUITS)


@deuce.step("matches any card, and is otherwise ordinary")
def test_deuce_inherits(probe: Probe) -> None:
    for suit in SUITS:
        call = f"Deuce(2, {suit!r})"
        expect_wild(probe, call)
        probe.equal(f"{call}.matches(Joker())", True, {AttributeError: "wild-uses-rank"})
        expect_ordinary(probe, call)


trey = Exercise("Trey", explainers=[mixed_wrongly, mistyped_suit])


@trey.step("is a Card that is ranked and natural", points=2, basic=True)
def test_trey_parents(probe: Probe) -> None:
    expect_parents(probe, "Card Ranked Natural", "Wild")
    expect_rank_and_suit(probe, "Trey", 3)


@trey.step("refuses any rank but 3")
def test_trey_rank(probe: Probe) -> None:
    probe.agrees("Trey({}, '♣').rank", range(1, 14), Cause("any-rank-accepted", rank=3))


@trey.step("matches threes and wild cards")
def test_trey_matches(probe: Probe) -> None:
    for other in [*(f"Trey(3, {suit!r})" for suit in SUITS), "Joker()", "Deuce(2, '♡')", *NATURALS]:
        causes = NO_ANSWER | dict.fromkeys([True, False, AttributeError], "matches-replaced")
        probe.agrees(f"Trey(3, {{}}).matches({other})", "♠♡", causes)


@trey.step("is worth 100 if red, and 5 if black", points=2, basic=True)
def test_trey_points(probe: Probe) -> None:
    probe.agrees("Trey(3, {}).points()", SUITS, NO_ANSWER)


@trey.step("is replaced if red")
def test_trey_replaced(probe: Probe) -> None:
    probe.agrees("Trey(3, {}).replace_me()", SUITS, NO_ANSWER)


@trey.step("is a safe discard if black")
def test_trey_safe(probe: Probe) -> None:
    probe.agrees("Trey(3, {}).safe_discard()", SUITS, NO_ANSWER)


deck = Exercise("Deck", explainers=[mistyped_suit])


def cards_of(probe: Probe, name: str = "deck") -> list[Any]:
    probe.run(f"{name} = Deck()")
    return list(islice(probe.value(f"iter({name})"), 500))


@deck.step("holds 108 cards", basic=True)
def test_deck_size(probe: Probe) -> None:
    for at, card in enumerate(cards_of(probe)):
        if not isinstance(card, probe["Card"]):
            probe.holds(f"list(deck)[{at}]", lambda _: False, "a card", "not-cards")
    probe.equal("len(deck)", 108, {0: "never-filled"})


@deck.step("has four jokers and two of every other card", points=2)
def test_deck_contents(probe: Probe) -> None:
    cards_of(probe)
    probe.equal("sum(isinstance(card, Joker) for card in deck)", 4)
    for rank, kind in KINDS.items():
        suits = f"[c.suit for c in deck if isinstance(c, {kind}) and c.rank == {rank}]"
        probe.equal(f"sorted({suits})", sorted(SUITS * 2))


@deck.step("makes each card an object of its own", points=2)
def test_deck_objects(probe: Probe) -> None:
    cards = cards_of(probe)
    probe.equal("len({id(card) for card in deck})", len(cards) or 108, "one-object")
    cards_of(probe, "other")
    probe.equal("len({id(card) for card in [*deck, *other]})", 2 * len(cards), "decks-share")
