"""The steps of chapter 7."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any

from cardbook.authoring import Exercise, Probe

from ..shared.suits import mistyped_suit
from .hand_steps import hand as hand


def faces(cards: Iterable[Any]) -> str:
    """Cards as text, since `==` cannot tell their suits apart."""
    return " ".join(str(card).strip() for card in islice(cards, 60))


GIVEN = {"faces": faces}


color = Exercise("card_color")
color.explain(mistyped_suit)


@color.step("knows the red suits from the black")
def test_colors(probe: Probe) -> None:
    for suits, wanted, other in [("♢♡", "red", "black"), ("♣♠", "black", "red")]:
        for suit in suits:
            for rank in (7, 1, 12):
                call = f"card_color(card_factory({rank}, {suit!r}))"
                probe.equal(call, wanted, {other: "wrong-color"})


pile = Exercise("Pile")
MIXED = "7♣ 2♡ 7♡ K♣ 7♡"


def start_pile(probe: Probe, text: str = MIXED) -> None:
    probe.start(f"pile = {probe.answer.__name__}(*parse_cards({text!r}))")


@pile.step("takes one card or many", basic=True)
def test_pile_add(probe: Probe) -> None:
    probe.start("pile, other = Pile(Card(7, '♣')), Pile()")
    probe.run("pile.add(Card(2, '♡'))")
    probe.equal("faces(pile.cards)", "7♣ 2♡", lambda got: "cards-nested" if "(" in got else None)
    probe.run("pile.add(Card(9, '♠'), Card(3, '♠'))")
    probe.run("pile.add()")
    probe.equal("faces(pile)", "7♣ 2♡ 9♠ 3♠")
    probe.equal("len(pile), len(other)", (4, 0))


@pile.step("finds cards by rank, suit or both", points=2)
def test_find(probe: Probe) -> None:
    start_pile(probe)
    probe.equal("pile.find(rank=7)", [0, 2, 4], find_cause)
    probe.equal("pile.find(suit='♣')", [0, 3], find_cause)
    probe.equal("pile.find(7, '♡')", [2, 4], both_cause)
    probe.equal("pile.find(rank=13)", [3])
    probe.equal("pile.find(rank=2, suit='♣')", [], both_cause)
    probe.equal("pile.find()", [0, 1, 2, 3, 4])
    probe.equal("faces(pile)", MIXED)


def find_cause(got: list[Any]) -> str | None:
    if not all(isinstance(each, int) for each in got):
        return "cards-for-indices"
    if got == [0, 1, 2, 3, 4]:
        return "everything-found"
    return "index-goes-by-rank" if len(set(got)) < len(got) else None


def both_cause(got: list[Any]) -> str | None:
    return "either-for-both" if len(got) > 1 else None


@pile.step("discards by index")
def test_discard_at(probe: Probe) -> None:
    start_pile(probe)
    probe.holds("pile.discard_at(2)", partial(is_card, "7♡"), "the 7♡")
    probe.equal("faces(pile)", "7♣ 2♡ K♣ 7♡", wrong_seven_cause)
    probe.holds("pile.discard_at(0)", partial(is_card, "7♣"), "the 7♣")
    probe.raises("pile.discard_at(3)", IndexError)


def is_card(face: str, got: object) -> bool:
    return hasattr(got, "suit") and faces([got]) == face


def wrong_seven_cause(got: str) -> str | None:
    return "not-removed" if got == MIXED else None if "7♣" in got else "wrong-suit-removed"


@pile.step("discards one exact card", points=2)
def test_discard(probe: Probe) -> None:
    start_pile(probe)
    probe.run("gone = pile.discard(Card(7, '♡'))")
    probe.equal("faces(pile)", "7♣ 2♡ K♣ 7♡", wrong_seven_cause)
    probe.holds("gone", partial(is_card, "7♡"), "the 7♡")
    probe.raises("pile.discard(Card(9, '♡'))", ValueError, "absent-card")
    probe.raises("pile.discard(Card(7, '♠'))", ValueError, "wrong-suit-removed")
    probe.equal("faces(pile)", "7♣ 2♡ K♣ 7♡")


@pile.step("discards everything")
def test_discard_all(probe: Probe) -> None:
    start_pile(probe)
    probe.run("gone = pile.discard_all()")
    probe.holds("gone", lambda got: isinstance(got, list), "a list")
    probe.equal("faces(gone)", MIXED, {"": "returned-list-cleared"})
    probe.equal("len(pile)", 0, "not-removed")
    probe.run("pile.add(Card(2, '♠'))")
    probe.equal("faces(pile), len(gone)", ("2♠", 5))


@pile.step("joins another pile with +", points=2)
def test_plus(probe: Probe) -> None:
    probe.start("a, b = Pile(*parse_cards('7♣ 2♡')), Pile(*parse_cards('7♡'))")
    probe.run("both = a + b")
    probe.equal("faces(a), faces(b)", ("7♣ 2♡", "7♡"), "plus-changes-pile")
    probe.holds("both", lambda got: isinstance(got, probe.answer), "a Pile", "plus-wrong-class")
    probe.equal("faces(both)", "7♣ 2♡ 7♡", lambda got: "cards-nested" if "(" in got else None)
    probe.equal(
        "a.__add__(7)", NotImplemented, dict.fromkeys([AttributeError, TypeError], "plus-7")
    )
    probe.run("class Trick(Pile): pass")
    probe.equal(
        "type(Trick() + a).__name__",
        "Trick",
        {"Pile": "plus-wrong-class", TypeError: "plus-any-pile"},
    )


draw_pile = Exercise("DrawPile")


@draw_pile.step("is a pile that gives its top card", basic=True)
def test_draw(probe: Probe) -> None:
    probe.equal("issubclass(DrawPile, Pile)", True, "not-a-pile")
    start_pile(probe, "7♣ 2♡")
    probe.holds("pile.draw()", partial(is_card, "7♣"), "the 7♣", wrong_end_cause)
    probe.equal("faces(pile)", "2♡", "not-removed")
    probe.holds("pile.draw()", partial(is_card, "2♡"), "the 2♡")
    probe.raises("pile.draw()", IndexError)


def wrong_end_cause(got: object) -> str | None:
    return "wrong-end" if is_card("2♡", got) else None


@draw_pile.step("gives several cards")
def test_draw_many(probe: Probe) -> None:
    start_pile(probe)
    for count, drawn, left in [(2, "7♣ 2♡", "7♡ K♣ 7♡"), (0, "", "7♡ K♣ 7♡"), (3, "7♡ K♣ 7♡", "")]:
        probe.run(f"drawn = pile.draw_many({count})", {ValueError: "limit-refused"})
        probe.holds("drawn", lambda got: isinstance(got, list), "a list")
        probe.equal("faces(drawn)", drawn, {"K♣ 7♡": "wrong-end", "7♡ K♣": "wrong-end"})
        probe.equal("faces(pile)", left, {MIXED: "not-removed"})


@draw_pile.step("gives nothing if it cannot give all")
def test_too_many(probe: Probe) -> None:
    causes = dict.fromkeys([IndexError, None], "look-first")
    for count in (6, -1):
        start_pile(probe)
        probe.raises(f"drawn = pile.draw_many({count})", ValueError, causes)
        probe.equal("faces(pile)", MIXED, "look-first")


@draw_pile.step("takes a card on the bottom")
def test_put_under(probe: Probe) -> None:
    start_pile(probe, "7♣ 2♡")
    probe.run("pile.put_under(Card(9, '♠'))")
    probe.equal("faces(pile)", "7♣ 2♡ 9♠", {"9♠ 7♣ 2♡": "wrong-end", "7♣ 9♠ 2♡": "next-to-last"})


scorer = Exercise("Scorer")


@scorer.step("scores a card from its table", basic=True)
def test_points(probe: Probe) -> None:
    probe.start("scorer = Scorer({1: 4, 7: -2, 10: 5, 13: 3})")
    for rank, points in [(7, -2), (1, 4), (10, 5)]:
        probe.equal(f"scorer.points(card_factory({rank}, '♡'))", points, {0: "rank-not-used"})
    probe.equal("scorer.points(card_factory(13, '♡'))", 3, {5: "by-blackjack-value"})
    probe.equal(
        "scorer.points(Card(2, '♡'))", 0, dict.fromkeys([KeyError, None], "rank-not-listed")
    )


@scorer.step("adds up any cards")
def test_total(probe: Probe) -> None:
    probe.start("scorer = Scorer({1: 4, 13: 3})")
    for cards, total in [("parse_cards('A K K 2')", 10), ("[]", 0), ("iter(Deck())", 28)]:
        probe.equal(f"scorer.total({cards})", total, {AttributeError: "any-iterable"})


@scorer.step("keeps its table to itself", points=2)
def test_own_table(probe: Probe) -> None:
    probe.start("table = {7: 1}\nfirst = Scorer(table)")
    probe.run("second = Scorer({7: 50, 8: 50})")
    probe.equal("first.points(Card(7, '♣')), first.points(Card(8, '♣'))", (1, 0), "shared-table")
    probe.run("table[7] = 99")
    probe.equal("first.points(Card(7, '♣'))", 1, "table-not-copied")
