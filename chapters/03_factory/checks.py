"""The steps of chapter 3.

They look at which class a card has, and leave what that class does to chapter 2.
"""

import enum
import re
from collections.abc import Iterable
from functools import partial
from typing import Any

from cardbook.authoring import Cause, Exercise, Probe

from ..shared.suits import SUITS, mistyped_suit

NAMES = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
GIVEN = {"StrEnum": enum.StrEnum}


def class_for(rank: int) -> str:
    return "AceCard" if rank == 1 else "FaceCard" if rank > 10 else "Card"


def expect_card(probe: Probe, call: str, rank: int, suit: str, refused: str) -> None:
    """`refused` is the cause to give if the call raises where it should have made this card."""
    name = class_for(rank)
    wanted = probe[name]
    probe.start(f"card = {call}", dict.fromkeys([ValueError, KeyError, IndexError], refused))
    cause = partial(class_cause, probe, call, rank)
    probe.holds("card", lambda card: type(card) is wanted, f"an object of the class {name}", cause)
    probe.equal("(card.rank, card.suit)", (rank, suit), "values-changed")


def class_cause(probe: Probe, call: str, rank: int, got: object) -> str | None:
    found = type(got).__name__
    if not found.endswith("Card"):
        return None
    if "parse('10" in call and getattr(got, "rank", None) == 1:
        return "ten-is-wider"
    if found.startswith("Data") != probe.name("Card").startswith("Data"):
        return "wrong-family"
    if found == probe.name(class_for(rank)):
        return "another-copy"
    if found == probe.name("Card"):
        return {1: "ace-is-a-number", 11: "jack-is-a-number"}.get(rank, "face-is-a-number")
    return "wrong-class"


def expect_cards(probe: Probe, maker: str, ranks: Iterable[int], suits: str) -> None:
    for rank in ranks:
        for suit in suits:
            expect_card(probe, f"{maker}({rank}, {suit!r})", rank, suit, "rank-refused")


def expect_refusals(probe: Probe, maker: str) -> None:
    probe.value(f"{maker}(7, '♣')")
    for arguments in ("0, '♣'", "14, '♣'", "-1, '♠'", "99, '♡'", "1, 'X'", "7, 'X'", "12, 'X'"):
        probe.raises(f"{maker}({arguments})", ValueError, "not-refused")


def lookup_fails(probe: Probe) -> str | None:
    errors = r"raised +(KeyError|IndexError|UnboundLocalError|TypeError: 'NoneType')"
    refusal = "ValueError to be raised" in probe.evidence
    return "lookup-error" if refusal and re.search(errors, probe.evidence) else None


def class_returned(probe: Probe) -> str | None:
    return "class-returned" if re.search(r"gave +<class ", probe.evidence) else None


factory = Exercise("card_factory")
factory.explain(mistyped_suit)
factory.explain(class_returned)
factory.explain(lookup_fails)


@factory.explain
def faulty_table(probe: Probe) -> str | None:
    if "'str' object is not callable" in probe.evidence:
        return "class-in-quotes"
    missing = re.search(r"KeyError: \d|'NoneType' object is not callable", probe.evidence)
    return "not-in-table" if missing else None


@factory.explain
def refuses_too_much(probe: Probe) -> str | None:
    if not re.search(r"raised +(Value|Type)Error", probe.evidence):
        return None
    if re.search(r"\(\s*suit\s*,\s*rank\s*\)", probe.evidence):
        return "arguments-swapped"
    tries = [probe.attempt(f"card_factory({rank}, '♣')") for rank in (1, 3, 7, 12)]
    match [isinstance(result, ValueError) for result in tries]:
        case [True, True, True, True]:
            return "every-rank-refused"
        case [False, True, True, False]:
            return "test-always-true"
    return None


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


house = Exercise("HouseCard")
house.explain(class_returned)
house.explain(lookup_fails)


@house.explain
def not_static(probe: Probe) -> Cause | None:
    for name in ("make", "parse"):
        member = vars(probe.answer).get(name)
        if f".{name}(" in probe.evidence and "TypeError" in probe.evidence and member:
            code = getattr(getattr(member, "__func__", member), "__code__", None)
            takes_self = code is not None and code.co_varnames[:1] == ("self",)
            if takes_self or not isinstance(member, staticmethod | classmethod):
                return Cause("not-static", name=name)
    return None


@house.explain
def reaches_for_an_object(probe: Probe) -> str | None:
    return "no-object" if re.search(r"name '(self|cls|make)' is not", probe.evidence) else None


@house.explain
def rank_is_text(probe: Probe) -> str | None:
    as_text = r"instances of ('str' and 'int'|'int' and 'str')|rank is .*, not '\d+'"
    return "rank-is-text" if re.search(as_text, probe.evidence) else None


@house.step("makes the right card, with no object to start from", basic=True)
def test_make(probe: Probe) -> None:
    expect_cards(probe, "HouseCard.make", (2, 10, 1, 12, 11, 13), "♡♣")
    expect_refusals(probe, "HouseCard.make")


@house.step("reads a card from its text", points=2)
def test_parse(probe: Probe) -> None:
    for rank in (*range(2, 10), 1, 11, 12, 13, 10):
        suit, refused = SUITS[rank % 4], "ten-is-wider" if rank == 10 else "text-refused"
        expect_card(probe, f"HouseCard.parse('{NAMES[rank - 1]}{suit}')", rank, suit, refused)
    for text, rank in [(" K♣", 13), (" 7♣ ", 7)]:
        expect_card(probe, f"HouseCard.parse({text!r})", rank, "♣", "spaces-kept")


@house.step("refuses text that is no card")
def test_bad_text(probe: Probe) -> None:
    probe.value("HouseCard.parse('7♠')")
    for text in ("Z♠", "14♠", "0♠", "QX", "♠", ""):
        probe.raises(f"HouseCard.parse({text!r})", ValueError, "not-refused")


@house.step("has static methods, which work on an object too")
def test_static(probe: Probe) -> None:
    probe.equal("issubclass(HouseCard, Card)", True, "no-parent")
    expect_card(probe, "HouseCard(5, '♣').make(1, '♠')", 1, "♠", "rank-refused")
    probe.value("HouseCard(5, '♣').parse('7♠')")


data_factory = Exercise(
    "data_card_factory",
    like=factory,
    names={"Card": "DataCard", "FaceCard": "DataFaceCard", "AceCard": "DataAceCard"},
)

suit_enum = Exercise("Suit")
suit_enum.explain(mistyped_suit)
MEMBERS = dict(zip(["CLUBS", "DIAMONDS", "HEARTS", "SPADES"], SUITS, strict=True))


@suit_enum.step("has the four suits, in order", basic=True)
def test_members(probe: Probe) -> None:
    probe.equal("issubclass(Suit, StrEnum)", True, "not-a-str-enum")
    probe.equal("[suit.name for suit in Suit]", list(MEMBERS), "wrong-members")
    for name, symbol in MEMBERS.items():
        probe.equal(f"Suit.{name}.value", symbol, "wrong-symbol")


@suit_enum.step("knows each suit's color")
def test_color(probe: Probe) -> None:
    for name, color in zip(MEMBERS, ["black", "red", "red", "black"], strict=True):
        probe.equal(f"Suit.{name}.color", color, "wrong-color")


pack = Exercise("full_pack")
pack.explain(mistyped_suit)
PAIRS = [(rank, suit) for suit in SUITS for rank in range(1, 14)]


def expect_a_list(probe: Probe, call: str) -> list[Any]:
    probe.start(f"pack = {call}", {ValueError: "bad-arguments"})
    cards: list[Any] = probe.holds("pack", lambda got: isinstance(got, list), "a list", list_cause)
    return cards


def list_cause(got: object) -> str | None:
    return None if got is None else "not-a-list"


@pack.step("holds each of the 52 cards once", points=2, basic=True)
def test_all_cards(probe: Probe) -> None:
    expect_a_list(probe, "full_pack(card_factory)")
    probe.equal("len(pack)", 52, length_cause)
    probe.equal("len({(card.rank, card.suit) for card in pack})", 52, "repeats")


def length_cause(got: int) -> str | None:
    if got in (44, 48):
        return "rank-missing"
    if got > 52 and got % 52 == 0:
        return "shared-list"
    return {1: "returns-early", 4: "nested-lists", 13: "one-suit"}.get(got)


@pack.step("goes suit by suit, from the ace to the king")
def test_order(probe: Probe) -> None:
    expect_a_list(probe, "full_pack(card_factory)")
    for at, pair in enumerate(PAIRS):
        probe.equal(f"(pack[{at}].rank, pack[{at}].suit)", pair, "wrong-order")


@pack.step("uses the factory that it is given, with plain strings")
def test_uses_factory(probe: Probe) -> None:
    cards = expect_a_list(probe, "full_pack(lambda rank, suit: (rank, suit))")
    cause = "shared-list" if len(cards) > 52 else "factory-ignored"
    for at in range(min(len(cards), 52)):
        probe.holds(f"pack[{at}]", lambda got: type(got) is tuple, "a pair", cause)
    probe.holds("pack[0][1]", lambda got: type(got) is str, "a plain string", "member-for-value")


@pack.step("makes a new list every time")
def test_new_list(probe: Probe) -> None:
    expect_a_list(probe, "full_pack(card_factory)")
    probe.equal("pack is full_pack(card_factory)", False, "shared-list")
