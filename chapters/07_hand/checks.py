"""The steps of chapter 7."""

from itertools import product

from cardbook.authoring import Exercise, Probe
from cardgames.blackjack.scenes import faces

from ..shared.suits import SUITS, mistyped_suit
from .hand_steps import hand as hand

GIVEN = {"faces": faces}
MIXED = "7♣ 2♡ 7♡ K♣ 7♡"

color = Exercise("card_color", explainers=[mistyped_suit])


@color.step("knows the red suits from the black")
def test_colors(probe: Probe) -> None:
    probe.agrees("card_color(card_factory({}))", product((7, 1, 12), SUITS))


pile = Exercise("Pile")


def start_pile(probe: Probe, text: str = MIXED) -> None:
    probe.start(f"pile = {probe.answer.__name__}(*parse_cards({text!r}))")


def expect_card(probe: Probe, call: str, face: str) -> None:
    probe.holds(call, lambda got: hasattr(got, "suit") and faces([got]) == face, f"the {face}")


@pile.step("takes one card or many", basic=True)
def test_pile_add(probe: Probe) -> None:
    probe.start("pile, other = Pile(Card(7, '♣')), Pile()\npile.add(Card(2, '♡'))")
    probe.equal("faces(pile.cards)", "7♣ 2♡")
    probe.run("pile.add(Card(9, '♠'), Card(3, '♠'))\npile.add()")
    probe.equal("faces(pile)", "7♣ 2♡ 9♠ 3♠")
    probe.equal("len(pile), len(other)", (4, 0))


@pile.step("finds cards by rank, suit or both", points=2)
def test_find(probe: Probe) -> None:
    start_pile(probe)
    probe.equal("pile.find(rank=7)", [0, 2, 4], "index-goes-by-rank")
    probe.equal("pile.find(suit='♣')", [0, 3])
    probe.equal("pile.find()", [0, 1, 2, 3, 4])
    probe.agrees("pile.find({})", product((7, 2, 13, 9, None), ("♡", "♣", "♠", None)))
    probe.equal("faces(pile)", MIXED)


@pile.step("discards by index")
def test_discard_at(probe: Probe) -> None:
    start_pile(probe)
    causes = {("7♡", "2♡ 7♡ K♣ 7♡"): "wrong-suit-removed"}
    probe.agrees("faces([pile.discard_at({})]), faces(pile)", range(7), causes)


@pile.step("discards one exact card", points=2)
def test_discard(probe: Probe) -> None:
    start_pile(probe)
    probe.run("gone = pile.discard(Card(7, '♡'))")
    probe.equal("faces(pile)", "7♣ 2♡ K♣ 7♡", {"2♡ 7♡ K♣ 7♡": "wrong-suit-removed"})
    expect_card(probe, "gone", "7♡")
    probe.raises("pile.discard(Card(9, '♡'))", ValueError)
    probe.raises("pile.discard(Card(7, '♠'))", ValueError, "wrong-suit-removed")
    probe.equal("faces(pile)", "7♣ 2♡ K♣ 7♡")
    start_pile(probe, "7♣ 2♡ K♣ K♠")
    names = ["7♣", "2♡", "K♣", "K♠", "2♣", "Q♠"]
    probe.agrees("faces([pile.discard(*parse_cards({}))]), faces(pile)", names)


@pile.step("discards everything")
def test_discard_all(probe: Probe) -> None:
    start_pile(probe)
    probe.run("gone = pile.discard_all()")
    probe.holds("gone", lambda got: isinstance(got, list), "a list")
    probe.equal("faces(gone)", MIXED, {"": "returned-list-cleared"})
    probe.equal("len(pile)", 0)
    probe.run("pile.add(Card(2, '♠'))")
    probe.equal("faces(pile), len(gone)", ("2♠", 5))


@pile.step("joins another pile with +", points=2)
def test_plus(probe: Probe) -> None:
    probe.start("a, b = Pile(*parse_cards('7♣ 2♡')), Pile(*parse_cards('7♡'))\nboth = a + b")
    probe.equal("faces(a), faces(b)", ("7♣ 2♡", "7♡"), "plus-changes-pile")
    probe.holds("both", lambda got: isinstance(got, probe.answer), "a Pile", "plus-wrong-class")
    probe.equal("faces(both)", "7♣ 2♡ 7♡")
    probe.equal("a.__add__(7)", NotImplemented, {AttributeError: "plus-7", TypeError: "plus-7"})
    probe.run("class Trick(Pile): pass")
    causes = {"Pile": "plus-wrong-class", TypeError: "plus-any-pile"}
    probe.equal("type(Trick() + a).__name__", "Trick", causes)


draw_pile = Exercise("DrawPile")


@draw_pile.step("is a pile that gives its top card", basic=True)
def test_draw(probe: Probe) -> None:
    probe.equal("issubclass(DrawPile, Pile)", True, {False: "not-a-pile"})
    start_pile(probe, "7♣ 2♡")
    for face, left in [("7♣", "2♡"), ("2♡", "")]:
        probe.run("top = pile.draw()")
        probe.equal("faces(pile)", left, {"7♣": "wrong-end"})
        expect_card(probe, "top", face)
    probe.raises("pile.draw()", IndexError)


@draw_pile.step("gives several cards")
def test_draw_many(probe: Probe) -> None:
    start_pile(probe)
    lines = "drawn = pile.draw_many({})\nisinstance(drawn, list), faces(drawn), faces(pile)"
    probe.agrees(lines, range(6))


@draw_pile.step("gives nothing if it cannot give all")
def test_too_many(probe: Probe) -> None:
    for count in (6, -1):
        start_pile(probe)
        probe.raises(f"pile.draw_many({count})", ValueError, {IndexError: "look-first"})
        probe.equal("faces(pile)", MIXED, "look-first")


@draw_pile.step("takes a card on the bottom")
def test_put_under(probe: Probe) -> None:
    start_pile(probe, "7♣ 2♡")
    probe.run("pile.put_under(Card(9, '♠'))")
    probe.equal("faces(pile)", "7♣ 2♡ 9♠", {"9♠ 7♣ 2♡": "wrong-end"})


scorer = Exercise("Scorer")


@scorer.step("scores a card from its table", basic=True)
def test_points(probe: Probe) -> None:
    probe.start("scorer = Scorer({1: 4, 7: -2, 10: 5, 13: 3})")
    probe.equal("scorer.points(card_factory(13, '♡'))", 3, {5: "by-blackjack-value"})
    probe.agrees("scorer.points(card_factory({}, '♡'))", range(1, 14))


@scorer.step("adds up any cards")
def test_total(probe: Probe) -> None:
    probe.start("scorer = Scorer({1: 4, 13: 3})")
    for cards, total in [("parse_cards('A K K 2')", 10), ("[]", 0), ("iter(Deck())", 28)]:
        probe.equal(f"scorer.total({cards})", total, {AttributeError: "any-iterable"})


@scorer.step("keeps its table to itself", points=2)
def test_own_table(probe: Probe) -> None:
    probe.start("table = {7: 1}\nfirst, second = Scorer(table), Scorer({7: 50, 8: 50})")
    probe.equal("first.points(Card(7, '♣')), first.points(Card(8, '♣'))", (1, 0), "shared-table")
    probe.run("table[7] = 99")
    probe.equal("first.points(Card(7, '♣'))", 1, {99: "table-not-copied"})
