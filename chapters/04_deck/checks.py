"""The steps of chapter 4."""

import dataclasses
import random
from collections.abc import Iterator
from functools import partial

from cardbook.authoring import Exercise, Probe

from ..shared import decks
from ..shared.decks import PACK, Faces, brief, expect_cards, expect_pack, faces, is_card, take
from ..shared.suits import mistyped_suit
from .explainers import field_misdeclared

GIVEN = {"random": random, "is_dataclass": dataclasses.is_dataclass}


def expect_iterator(probe: Probe, name: str) -> None:
    """Expect `iter` to work on the variable `name`, and to give a new iterator."""
    cause = "not-an-iterator" if hasattr(probe[name], "__iter__") else "no-iter"
    probe.value(f"iter({name})", {TypeError: cause})
    probe.equal(f"iter({name}) is iter({name})", False, {True: "shared-position"})


packet = Exercise("Packet")


@packet.step("knows its length", basic=True)
def test_packet_length(probe: Probe) -> None:
    probe.start("three, none = Packet(['A♠', 'K♡', '2♣']), Packet([])")
    probe.equal("len(three)", 3, {TypeError: "no-len"})
    probe.equal("len(none)", 0)


@packet.step("can be looped over, again and again")
def test_packet_iter(probe: Probe) -> None:
    probe.start("packet = Packet(['A♠', 'K♡', '2♣'])")
    expect_iterator(probe, "packet")
    probe.agrees("iter(packet)")
    probe.run("list(packet)")
    probe.agrees("iter(packet)", cause="dealing-changes-cards")
    probe.agrees("list(zip(packet, packet))", cause="shared-position")


@packet.step("keeps its own copy of the cards")
def test_packet_copy(probe: Probe) -> None:
    probe.start("cards = ['A♠', 'K♡']\npacket = Packet(cards)\ncards.append('2♣')")
    probe.equal("len(packet)", 2, {3: "list-not-copied"})


riffle = Exercise("riffle")


@riffle.step("takes a card from each half in turn", basic=True)
def test_interleaves(probe: Probe) -> None:
    probe.agrees("riffle", [list(range(1, size + 1)) for size in (6, 2, 4, 10, 0)])
    probe.agrees("riffle", [list("AAKAKK")])


@riffle.step("is a generator that leaves the list alone")
def test_generator(probe: Probe) -> None:
    probe.start("cards = [1, 2, 3, 4]")
    call, cause = "riffle(cards)", "not-a-generator"
    take(probe.holds(call, lambda got: isinstance(got, Iterator), "a generator", cause))
    probe.start("cards = [1, 2, 3, 4]\nlist(riffle(cards))")
    probe.equal("cards", [1, 2, 3, 4], "dealing-changes-cards")


fair = Exercise("fair_shuffle")


@fair.step("reorders the list that it is given", basic=True)
def test_in_place(probe: Probe) -> None:
    start = list(range(20))
    probe.start("items = list(range(20))")
    probe.run("fair_shuffle(items, random.Random(1))")
    probe.equal("sorted(items)", start, "cards-lost")
    probe.holds("items", lambda items: items != start, "another order", "copy-shuffled")
    probe.start("rng = random.Random(1)")
    probe.agrees("items = {}\nfair_shuffle(items, rng)\nitems", [[], [7]])
    probe.start("items = [card_factory(rank, suit) for suit in '♣♢♡♠' for rank in (7, 8, 9)]")
    before = faces(probe["items"])
    probe.run("fair_shuffle(items, random.Random(1))")
    expect_pack(probe, "items", before, "equal-cards-confused")


@fair.step("takes all its chances from rng", basic=True)
def test_uses_rng(probe: Probe) -> None:
    probe.start("a, b = list(range(20)), list(range(20))")
    probe.run("fair_shuffle(a, random.Random(1))\nfair_shuffle(b, random.Random(1))")
    probe.equal("a == b", True, "rng-ignored")


@fair.step("makes every order equally likely", points=2, seconds=10)
def test_is_fair(probe: Probe) -> None:
    def shuffle(rng: random.Random, items: list[int]) -> list[int]:
        probe.answer(items, rng)
        return items

    probe.start("items, rng = list(range(52)), random.Random(1)")
    decks.expect_fair(probe, "fair_shuffle(items, rng)", partial(partial, shuffle), probe["items"])


deck = Exercise("Deck", explainers=[mistyped_suit])


@deck.step("holds the 52 cards", points=2, basic=True)
def test_cards(probe: Probe) -> None:
    probe.start("deck, other = Deck(), Deck()")
    probe.holds("deck.cards", lambda got: isinstance(got, list), "a list")
    probe.holds("deck.cards", lambda got: all(map(is_card, got)), "a list of cards", "not-cards")
    probe.equal("deck.cards is other.cards", False, {True: "shared-cards"})
    expect_pack(probe, "deck.cards", PACK)
    held = faces(cards := probe["deck"].cards)
    for rank, points in [(1, (1, 11)), (11, (10, 10)), (12, (10, 10)), (13, (10, 10))]:
        at = held.index((rank, "♠"))
        # A fault in the student's own factory or cards belongs to an earlier chapter.
        if type(probe.attempt(f"card_factory({rank}, '♠')")) is not type(cards[at]):
            call = f"deck.cards[{at}].hardValue, deck.cards[{at}].softValue"
            probe.equal(call, points, "factory-not-used")


@deck.step("starts unshuffled")
def test_unshuffled(probe: Probe) -> None:
    probe.start("deck, other = Deck(), Deck()")
    expect_cards(probe, "other.cards", faces(probe.value("deck.cards")), "starts-shuffled")


@deck.step("knows its length")
def test_length(probe: Probe) -> None:
    probe.start("deck = Deck()")
    probe.equal("len(deck)", 52, {TypeError: "no-len"})


@deck.step("has its own rng, unless it is given one", points=2)
def test_rng(probe: Probe) -> None:
    decks.expect_generators(probe, "Deck({})")
    if not dataclasses.is_dataclass(probe.answer):
        probe.equal("isinstance(Deck(rng=None).rng, random.Random)", True, "no-rng-of-its-own")


def shuffled_deck(probe: Probe) -> Faces:
    """Make `deck` and shuffle it. Expect the same cards in a new order, and return that."""
    probe.start("deck = Deck(rng=random.Random(1))")
    before = faces(probe.value("deck.cards"))
    probe.run("deck.shuffle()")
    causes = {None: "shuffle-returns-none"}
    after = faces(probe.holds("deck.cards", lambda got: isinstance(got, list), "a list", causes))
    same_ranks = sorted(rank for rank, _ in after) == sorted(rank for rank, _ in before)
    expect_pack(probe, "deck.cards", PACK, "equal-cards-confused" if same_ranks else "cards-lost")
    probe.holds("deck.cards", lambda _: after != before, "another order", "copy-shuffled")
    return after


@deck.step("shuffles its cards", points=2)
def test_shuffle(probe: Probe) -> None:
    shuffled_deck(probe)


@deck.step("shuffles alike from equal seeds")
def test_seeded(probe: Probe) -> None:
    order = shuffled_deck(probe)
    probe.run("twin = Deck(rng=random.Random(1))\ntwin.shuffle()")
    kept = probe.attempt("Deck(rng=deck.rng).rng is deck.rng") is True
    expect_cards(probe, "twin.cards", order, "rng-ignored" if kept else "rng-not-kept")
    probe.run("other = Deck(rng=random.Random(2))\nother.shuffle()")
    probe.holds("other.cards", lambda got: faces(got) != order, "another order", "same-order")


@deck.step("makes every order equally likely", points=3, seconds=10)
def test_uniform(probe: Probe) -> None:
    shuffled_deck(probe)
    probe.start("deck = Deck(rng=random.Random(1))")
    shuffler = decks.shuffler_of(probe.answer)
    decks.expect_fair(probe, "deck.shuffle()", shuffler, probe["deck"].cards)


def expect_deal(probe: Probe) -> Faces:
    """Expect a loop over `deck` to give its cards in order and leave them be; return them."""
    cards = faces(probe.value("deck.cards"))
    expect_iterator(probe, "deck")
    probe.value("next(iter(deck), None)", {RuntimeError: "new-deal-refused"})
    with probe.standing_for("list(deck)", cause={RuntimeError: "deal-does-not-end"}):
        got = faces(probe["deck"])
    if got != cards and faces(probe["deck"].cards) == cards:
        cause = "dealt-with-replacement" if len(set(got)) < len(got) else None
        cause = "deal-does-not-end" if got[: len(cards)] == cards else cause
        expected = f"deck.cards: {brief(cards)}"
        probe.fail("list(deck)", gave=brief(got), expected=expected, cause=cause)
    probe.setup.append("list(deck)")
    expect_cards(probe, "deck.cards", cards, "dealing-changes-cards")
    return cards


@deck.step("deals its cards in order, and keeps them", points=2)
def test_iter(probe: Probe) -> None:
    probe.start("deck = Deck(rng=random.Random(1))")
    expect_cards(probe, "deck", expect_deal(probe), "shared-position")
    shuffled_deck(probe)
    expect_deal(probe)


@deck.step("has independent iterators")
def test_independent(probe: Probe) -> None:
    probe.start("deck = Deck()")
    cards = expect_deal(probe)
    probe.run("first = iter(deck)\nnext(first), next(first)\nsecond = iter(deck)")
    for name, at in [("second", 0), ("first", 2), ("second", 1)]:
        probe.run(f"card = next({name})", {RuntimeError: "new-deal-ends-old"})
        probe.equal("card.rank, card.suit", cards[at], "shared-position")
    probe.equal("len(deck.cards)", 52, "dealing-changes-cards")


@deck.step("ends a deal that a shuffle interrupts", points=2)
def test_interrupted(probe: Probe) -> None:
    shuffled_deck(probe)
    expect_deal(probe)
    for cause in ("stale-deal", "stale-deal-revived"):
        probe.run("old = iter(deck)\nnext(old)\ndeck.shuffle()")
        if cause == "stale-deal-revived":
            probe.run("new = iter(deck)\nnext(new)", {RuntimeError: "new-deal-refused"})
        probe.raises("next(old, None) is None", RuntimeError, {True: "ends-quietly", False: cause})
        probe.value("next(iter(deck))", {RuntimeError: "new-deal-refused"})
    probe.run("other = Deck(rng=random.Random(2))")
    probe.run("deal = iter(deck)\nnext(deal)\nother.shuffle()")
    probe.value("next(deal)", {RuntimeError: "shared-ticket"})


@deck.step("ends such a deal even before its first card")
def test_unstarted(probe: Probe) -> None:
    probe.start("deck = Deck(rng=random.Random(1))\nold = iter(deck)\nnext(old)\ndeck.shuffle()")
    probe.raises("next(old)", RuntimeError, "stale-deal")
    probe.start("deck = Deck(rng=random.Random(1))\nold = iter(deck)\ndeck.shuffle()")
    probe.raises("next(old)", RuntimeError, "generator-starts-late")


DATA = {"card_factory": "data_card_factory"}
data_deck = Exercise("DataDeck", like=deck, names=DATA, explainers=[field_misdeclared])


@data_deck.step("is a dataclass", points=2)
def test_is_a_dataclass(probe: Probe) -> None:
    probe.equal("is_dataclass(DataDeck())", True, "not-a-dataclass")
    by_position = [f.name for f in dataclasses.fields(probe.answer) if f.init and not f.kw_only]
    if extra := [name for name in by_position if name != "rng"]:
        probe.note(f"Give the field {extra[0]} `init=False`, or chapter 5 cannot add fields.")
    if probe.attempt("is_dataclass(DataDeck().cards[0])") is False:
        probe.note("These cards are the hand-written kind. `data_card_factory` makes the others.")
    if not hasattr(probe.answer, "__post_init__"):
        probe.note("Chapter 5's reference DataShoe calls `__post_init__`, which yours lacks.")
