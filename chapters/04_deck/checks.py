"""The steps of chapter 4."""

import dataclasses
import random
from collections.abc import Callable, Iterator

from cardbook.authoring import Exercise, Probe

from ..shared.decks import (
    PACK,
    brief,
    expect_cards,
    expect_fair,
    expect_given_rng,
    expect_keyword_only,
    expect_pack,
    face,
    faces,
    is_card,
    listed,
    shuffler_of,
    take,
)
from ..shared.suits import mistyped_suit

GIVEN = {"random": random}


def expect_iterator(probe: Probe, name: str) -> None:
    """Expect `iter` to work on the variable `name`, and to give a new iterator."""
    kind = type(probe[name])
    cause = "not-an-iterator" if hasattr(kind, "__iter__") else "no-iter"
    if isinstance(error := probe.attempt(f"iter({name})"), TypeError) and (
        "non-iterator" in str(error) and str(error).endswith(("'str'", "Card'"))
    ):
        cause = "return-for-yield"
    got = probe.value(f"iter({name})", {TypeError: cause})
    if got is probe[name] or got is probe.value(f"iter({name})"):
        call = f"iter({name}) is iter({name})"
        probe.fail(call, gave="True", expected="False", cause="shared-position")


packet = Exercise("Packet")


@packet.step("knows its length", basic=True)
def test_packet_length(probe: Probe) -> None:
    probe.start("three, none = Packet(['A♠', 'K♡', '2♣']), Packet([])")
    probe.equal("len(three)", 3, {TypeError: "no-len", 1: "list-in-a-list"})
    probe.equal("len(none)", 0)


@packet.step("can be looped over, again and again")
def test_packet_iter(probe: Probe) -> None:
    probe.start("packet = Packet(['A♠', 'K♡', '2♣'])")
    expect_iterator(probe, "packet")
    for cause in (None, "dealing-changes-cards"):
        if (got := take(probe["packet"])) != ["A♠", "K♡", "2♣"]:
            probe.fail(
                "list(packet)", gave=str(got[:6]), expected="['A♠', 'K♡', '2♣']", cause=cause
            )
        probe.run("list(packet)")


@packet.step("keeps its own copy of the cards")
def test_packet_copy(probe: Probe) -> None:
    probe.start("cards = ['A♠', 'K♡']\npacket = Packet(cards)\ncards.append('2♣')")
    probe.equal("len(packet)", 2, {3: "list-not-copied"})


riffle = Exercise("riffle")


@riffle.step("takes a card from each half in turn", basic=True)
def test_interleaves(probe: Probe) -> None:
    for wanted in ([1, 4, 2, 5, 3, 6], [1, 2], [1, 6, 2, 7, 3, 8, 4, 9, 5, 10], []):
        probe.start(f"cards = {sorted(wanted)}")
        got = listed(probe, "riffle(cards)", {IndexError: "wrong-half"})
        cause = None
        if any(isinstance(item, tuple | list) for item in got):
            cause = "yields-groups"
        elif got == wanted[:2] and not is_iterator(probe.attempt("riffle(cards)")):
            cause = "return-for-yield"
        elif got[::2] == wanted[1::2]:
            cause = "bottom-half-first"
        if got != wanted:
            probe.fail("list(riffle(cards))", gave=str(got[:12]), expected=str(wanted), cause=cause)


@riffle.explain
def returns_or_divides(probe: Probe) -> str | None:
    if "'int' object is not iterable" in probe.evidence and probe.attempt("riffle([1, 2])") == 1:
        return "return-for-yield"
    words = ("float", "slice indices")
    return "half-is-a-float" if any(word in probe.evidence for word in words) else None


@riffle.step("is a generator that leaves the list alone")
def test_generator(probe: Probe) -> None:
    probe.start("cards = [1, 2, 3, 4]")
    take(probe.holds("riffle(cards)", is_iterator, "a generator", "not-a-generator"))
    probe.run("list(riffle(cards))")
    probe.equal("cards", [1, 2, 3, 4], "dealing-changes-cards")


def is_iterator(value: object) -> bool:
    return isinstance(value, Iterator)


fair = Exercise("fair_shuffle")


@fair.step("reorders the list that it is given", basic=True)
def test_in_place(probe: Probe) -> None:
    start = list(range(20))
    probe.start("items = list(range(20))")
    probe.run("fair_shuffle(items, random.Random(1))", {IndexError: "pick-past-the-end"})
    probe.equal("sorted(items)", start, "cards-lost")
    probe.holds("items", lambda items: items != start, "another order", "copy-shuffled")
    for short in ([], [7]):
        probe.start(f"items = {short}\nfair_shuffle(items, random.Random(1))")
        probe.equal("items", short)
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
    def shuffler(rng: random.Random) -> Callable[[list[int]], list[int]]:
        def shuffle(items: list[int]) -> list[int]:
            probe.answer(items, rng)
            return items

        return shuffle

    expect_fair(probe, "fair_shuffle(items, rng)", shuffler, list(range(52)), int)


deck = Exercise("Deck")
deck.explain(mistyped_suit)


@deck.step("holds the 52 cards", points=2, basic=True)
def test_cards(probe: Probe) -> None:
    probe.start("deck = Deck()", {ValueError: "card-refused"})
    cards = probe.holds("deck.cards", lambda v: isinstance(v, list), "a list", "not-a-list")
    if not all(map(is_card, cards)):
        probe.holds("deck.cards", lambda _: False, "a list of cards", "not-cards")
    probe.run("other = Deck()")
    probe.equal("deck.cards is other.cards", False, "shared-cards")
    held = faces(cards)
    ranks = {rank for rank, _ in held}
    expect_pack(probe, "deck.cards", PACK, "rank-missing" if len(ranks) < 13 else "wrong-cards")
    for rank, points in [(1, (1, 11)), (11, (10, 10)), (12, (10, 10)), (13, (10, 10))]:
        at = held.index((rank, "♠"))
        # A fault in the student's own factory or cards belongs to an earlier chapter.
        made = probe.attempt(f"card_factory({rank}, '♠')")
        if (cards[at].hardValue, cards[at].softValue) != points and type(made) is not type(
            cards[at]
        ):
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
    expect_given_rng(probe, "Deck({})")
    expect_keyword_only(probe, "Deck({})")
    probe.start("deck, other = Deck(), Deck()")
    expect_own_rng(probe, "deck.rng")
    probe.equal("deck.rng is other.rng", False, "shared-rng")
    probe.equal("deck.rng.random() == other.rng.random()", False, "fixed-seed")
    if not dataclasses.is_dataclass(probe.answer):
        expect_own_rng(probe, "Deck(rng=None).rng")


def expect_own_rng(probe: Probe, call: str) -> None:
    if not isinstance(rng := probe.value(call), random.Random):
        gave = "the random module" if rng is random else repr(rng)
        probe.fail(call, gave=gave, expected="a random.Random", cause="no-rng-of-its-own")


def shuffled_deck(probe: Probe) -> list[tuple[int, str]]:
    """Make `deck` and shuffle it. Expect the same cards in a new order, and return that."""
    probe.start("deck = Deck(rng=random.Random(1))")
    before = faces(probe.value("deck.cards"))
    probe.run("deck.shuffle()", {IndexError: "pick-past-the-end"})
    cards = probe["deck"].cards
    if not isinstance(cards, list):
        cause = "shuffle-returns-none" if cards is None else "not-a-list"
        probe.fail("deck.cards", gave=repr(cards), expected="a list of 52 cards", cause=cause)
    after = faces(cards)
    same_ranks = sorted(rank for rank, _ in after) == sorted(rank for rank, _ in before)
    expect_pack(probe, "deck.cards", PACK, "equal-cards-confused" if same_ranks else "cards-lost")
    if after == before:
        probe.fail("deck.cards", gave=brief(after), expected="another order", cause="copy-shuffled")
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
    if faces(probe["other"].cards) == order:
        gave, cause = "the same order as deck.cards", "same-order" if kept else "rng-not-kept"
        probe.fail("other.cards", gave=gave, expected="another order", cause=cause)


@deck.step("makes every order equally likely", points=3, seconds=10)
def test_uniform(probe: Probe) -> None:
    shuffled_deck(probe)
    probe.start("deck = Deck(rng=random.Random(1))")
    expect_fair(probe, "deck.shuffle()", shuffler_of(probe.answer), probe["deck"].cards, face)


def expect_deal(probe: Probe) -> list[tuple[int, str]]:
    """Expect a loop over `deck` to give its cards in order and leave them be; return them."""
    cards = faces(probe.value("deck.cards"))
    expect_iterator(probe, "deck")
    probe.value("next(iter(deck), None)", {RuntimeError: "new-deal-refused"})
    dealt = listed(probe, "deck", dict.fromkeys([RuntimeError, IndexError], "deal-does-not-end"))
    if not all(map(is_card, dealt)):
        probe.fail("list(deck)", gave=repr(dealt)[:60], expected="cards", cause="yields-groups")
    if (got := faces(dealt)) != cards and faces(probe["deck"].cards) == cards:
        cause = "dealt-with-replacement" if len(set(got)) < len(got) else "deal-differs"
        if got[: len(cards)] == cards:
            cause = "deal-does-not-end"
        expected = f"deck.cards: {brief(cards)}"
        gave = f"{brief(got)}, {len(set(got))} of them different"
        probe.fail("list(deck)", gave=gave, expected=expected, cause=cause)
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
        call = f"next({name})"
        got = face(probe.value(call, {RuntimeError: "new-deal-ends-old"}))
        if got != cards[at]:
            expected = f"deck.cards[{at}], which is {cards[at]}"
            probe.fail(call, gave=str(got), expected=expected, cause="shared-position")
    probe.equal("len(deck.cards)", 52, "dealing-changes-cards")


@deck.step("ends a deal that a shuffle interrupts", points=2)
def test_interrupted(probe: Probe) -> None:
    shuffled_deck(probe)
    expect_deal(probe)
    for cause in ("stale-deal", "stale-deal-revived"):
        probe.run("old = iter(deck)\nnext(old)\ndeck.shuffle()")
        if cause == "stale-deal-revived":
            probe.run("new = iter(deck)\nnext(new)", {RuntimeError: "new-deal-refused"})
        try:
            probe.raises("next(old)", RuntimeError, cause)
        except StopIteration:
            expected = "RuntimeError to be raised"
            probe.fail("next(old)", gave="StopIteration", expected=expected, cause="ends-quietly")
        probe.value("next(iter(deck))", {RuntimeError: "new-deal-refused"})
    probe.run("other = Deck(rng=random.Random(2))")
    probe.run("deal = iter(deck)\nnext(deal)\nother.shuffle()")
    probe.value("next(deal)", {RuntimeError: "shared-ticket"})


@deck.step("ends such a deal even before its first card")
def test_unstarted(probe: Probe) -> None:
    probe.start("deck = Deck(rng=random.Random(1))\nold = iter(deck)\nnext(old)\ndeck.shuffle()")
    if type(probe.attempt("next(old)")) is not RuntimeError or probe["deck"].cards is None:
        test_interrupted(probe)  # which has the more basic cause
    probe.start("deck = Deck(rng=random.Random(1))\nold = iter(deck)\ndeck.shuffle()")

    def cause(_: object) -> str:
        second_refused = type(probe.attempt("next(old)")) is RuntimeError
        return "ticket-tested-late" if second_refused else "generator-starts-late"

    probe.raises("next(old)", RuntimeError, cause)


data_deck = Exercise("DataDeck", like=deck, names={"card_factory": "data_card_factory"})


@data_deck.explain
def field_misdeclared(probe: Probe) -> str | None:
    if not dataclasses.is_dataclass(probe.answer):
        return None
    for field in dataclasses.fields(probe.answer):
        factory = field.default_factory
        if factory is not dataclasses.MISSING and not callable(factory):
            return "factory-called"
        if field.name != "rng" and "required" in probe.evidence and field.name in probe.evidence:
            return "field-is-a-parameter"
    return None


@data_deck.step("is a dataclass", points=2)
def test_is_a_dataclass(probe: Probe) -> None:
    probe.let(is_dataclass=dataclasses.is_dataclass)
    probe.equal("is_dataclass(DataDeck())", True, "not-a-dataclass")
    by_position = [f.name for f in dataclasses.fields(probe.answer) if f.init and not f.kw_only]
    if extra := [name for name in by_position if name != "rng"]:
        probe.note(f"Give the field {extra[0]} `init=False`, or chapter 5 cannot add fields.")
    if probe.attempt("is_dataclass(DataDeck().cards[0])") is False:
        probe.note("These cards are the hand-written kind. `data_card_factory` makes the others.")
    if not hasattr(probe.answer, "__post_init__"):
        probe.note("Chapter 5's reference DataShoe calls `__post_init__`, which yours lacks.")
