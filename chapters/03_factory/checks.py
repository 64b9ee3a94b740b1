"""The steps of chapter 3. They look at which class a card has, not at what that class does."""

import enum
from collections.abc import Iterable
from functools import partial
from itertools import product

from cardbook.authoring import Exercise, Probe

from ..shared.suits import SUITS, mistyped_suit
from .explainers import faulty_table, not_static

NAMES = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
GIVEN = {"StrEnum": enum.StrEnum}


def expect_card(probe: Probe, call: str, rank: int, suit: str) -> None:
    name = "AceCard" if rank == 1 else "FaceCard" if rank > 10 else "Card"
    wanted, cause = probe[name], partial(class_cause, probe.name(name))
    probe.start(f"card = {call}")
    probe.holds("card", lambda card: type(card) is wanted, f"an object of the class {name}", cause)
    probe.equal("(card.rank, card.suit)", (rank, suit))


def class_cause(wanted: str, got: object) -> str | None:
    found = type(got).__name__
    if found.endswith("Card") and found.startswith("Data") != wanted.startswith("Data"):
        return "wrong-family"
    return "another-copy" if found == wanted else None


def expect_cards(probe: Probe, maker: str, ranks: Iterable[int], suits: str) -> None:
    for rank, suit in product(ranks, suits):
        expect_card(probe, f"{maker}({rank}, {suit!r})", rank, suit)


def expect_refusals(probe: Probe, maker: str) -> None:
    probe.start("")
    probe.value(f"{maker}(7, '♣')")
    probe.agrees(maker, [(0, "♣"), (14, "♣"), (-1, "♠"), (99, "♡"), (1, "X"), (7, "X"), (12, "X")])


factory = Exercise("card_factory", explainers=[mistyped_suit, faulty_table])


@factory.step("picks Card for 2 to 10", points=2, basic=True)
def test_numbers(probe: Probe) -> None:
    expect_cards(probe, "card_factory", range(2, 11), SUITS)


@factory.step("picks AceCard for 1", points=2)
def test_aces(probe: Probe) -> None:
    expect_cards(probe, "card_factory", [1], SUITS)


@factory.step("picks FaceCard for 11 to 13", points=2)
def test_faces(probe: Probe) -> None:
    expect_cards(probe, "card_factory", (12, 11, 13), SUITS)


@factory.step("refuses a bad rank or suit", points=2)
def test_refusals(probe: Probe) -> None:
    expect_refusals(probe, "card_factory")


house = Exercise("HouseCard", explainers=[faulty_table, not_static])


@house.step("makes the right card, with no object to start from", basic=True)
def test_make(probe: Probe) -> None:
    expect_cards(probe, "HouseCard.make", (2, 10, 1, 12, 11, 13), "♡♣")
    expect_refusals(probe, "HouseCard.make")


@house.step("reads a card from its text", points=2)
def test_parse(probe: Probe) -> None:
    for rank in (*range(2, 10), 1, 11, 12, 13, 10):
        suit = SUITS[rank % 4]
        expect_card(probe, f"HouseCard.parse('{NAMES[rank - 1]}{suit}')", rank, suit)
    for text, rank in [(" K♣", 13), (" 7♣ ", 7)]:
        expect_card(probe, f"HouseCard.parse({text!r})", rank, "♣")


@house.step("refuses text that is no card")
def test_bad_text(probe: Probe) -> None:
    probe.value("HouseCard.parse('7♠')")
    probe.agrees("HouseCard.parse", ["Z♠", "14♠", "0♠", "QX", "♠", "", "K♣x"])


@house.step("has static methods, which work on an object too")
def test_static(probe: Probe) -> None:
    probe.equal("issubclass(HouseCard, Card)", True, {False: "no-parent"})
    expect_card(probe, "HouseCard(5, '♣').make(1, '♠')", 1, "♠")
    probe.value("HouseCard(5, '♣').parse('7♠')")


DATA = {"Card": "DataCard", "FaceCard": "DataFaceCard", "AceCard": "DataAceCard"}
data_factory = Exercise("data_card_factory", like=factory, names=DATA)

suit_enum = Exercise("Suit", explainers=[mistyped_suit])


@suit_enum.step("has the four suits, in order", basic=True)
def test_members(probe: Probe) -> None:
    probe.equal("issubclass(Suit, StrEnum)", True, {False: "not-a-str-enum"})
    probe.agrees("[suit.name for suit in Suit]", cause="wrong-members")
    probe.agrees("[suit.value for suit in Suit]")


@suit_enum.step("knows each suit's color")
def test_color(probe: Probe) -> None:
    for name in ("CLUBS", "DIAMONDS", "HEARTS", "SPADES"):
        probe.agrees(f"Suit.{name}.color")


pack = Exercise("full_pack", explainers=[mistyped_suit])


def expect_a_list(probe: Probe, factory: str = "card_factory") -> int:
    probe.start(f"pack = full_pack({factory})")
    return len(probe.holds("pack", lambda got: isinstance(got, list), "a list"))


@pack.step("holds each of the 52 cards once", points=2, basic=True)
def test_all_cards(probe: Probe) -> None:
    expect_a_list(probe)
    probe.equal("len(pack)", 52, lambda got: "shared-list" if got and not got % 52 else None)
    probe.equal("len({(card.rank, card.suit) for card in pack})", 52)


@pack.step("goes suit by suit, from the ace to the king")
def test_order(probe: Probe) -> None:
    expect_a_list(probe)
    for at, (suit, rank) in enumerate(product(SUITS, range(1, 14))):
        probe.equal(f"(pack[{at}].rank, pack[{at}].suit)", (rank, suit))


@pack.step("uses the factory that it is given, with plain strings")
def test_uses_factory(probe: Probe) -> None:
    size = expect_a_list(probe, "lambda rank, suit: (rank, suit)")
    cause = "shared-list" if size > 52 else "factory-ignored"
    probe.equal("all(type(card) is tuple for card in pack[:52])", True, {False: cause})
    probe.holds("pack[0][1]", lambda got: type(got) is str, "a plain string", "member-for-value")


@pack.step("makes a new list every time")
def test_new_list(probe: Probe) -> None:
    expect_a_list(probe)
    probe.equal("pack is full_pack(card_factory)", False, {True: "shared-list"})
