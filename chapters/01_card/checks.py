"""The steps of chapter 1."""

import dataclasses
import operator
from itertools import product

from cardbook.authoring import Exercise, Probe

from ..shared.suits import SUITS, mistyped_suit
from .explainers import copied_too_much, not_ordered

GIVEN = {"is_dataclass": dataclasses.is_dataclass, "fields": dataclasses.fields}
KNIGHTS = dict.fromkeys("🃜🃌🂼🂬", "knight-not-skipped")

chip = Exercise("Chip")


@chip.step("keeps its color and value", basic=True)
def test_attributes(probe: Probe) -> None:
    probe.start("red = Chip('red', 5)")
    probe.equal("red.color", "red")
    probe.equal("red.value", 5)
    probe.run("green = Chip('green', 25)")
    probe.equal("(green.color, green.value)", ("green", 25), "fixed-values")
    probe.equal("(red.color, red.value)", ("red", 5), "shared-values")


@chip.step("knows what a stack is worth")
def test_worth(probe: Probe) -> None:
    probe.agrees("Chip('red', {}).worth({})", [(5, 3), (1, 1), (25, 4), (100, 0), (500, 21)])
    probe.start("red = Chip('red', 5)\nred.worth(3)")
    probe.equal("red.worth(3)", 15, {45: "counting-changes-it"})
    probe.equal("(red.color, red.value)", ("red", 5), "counting-changes-it")


@chip.step("has a repr that would make it again")
def test_chip_repr(probe: Probe) -> None:
    probe.agrees("repr(Chip({}))", [("red", 5), ("green", 25)], text_cause)


def text_cause(got: str) -> str | None:
    if "'" not in got and got.endswith(")"):
        return "not-an-f-string" if "{" in got else "repr-quotes"
    return "no-repr" if " object at 0x" in got else None


def str_cause(got: str) -> str | None:
    return "no-str" if " object at 0x" in got or "(rank=" in got else None


def expect_read_only(probe: Probe, attribute: str, value: str) -> None:
    probe.value(attribute)
    if not probe.slip:  # a method can be assigned to, but its missing @property has cost a step
        probe.raises(f"{attribute} = {value}", AttributeError, {None: "mutable"})


bet = Exercise("Bet")


@bet.step("keeps its amount", basic=True)
def test_amount(probe: Probe) -> None:
    probe.start("small, large = Bet(25), Bet(300)")
    probe.equal("large.amount", 300)
    probe.equal("small.amount", 25, {300: "shared-values"})


@bet.step("accepts 5 to 500 only")
def test_limits(probe: Probe) -> None:
    probe.agrees("Bet({}).amount", [5, 4, 0, 6, 499, 500, 501, -10, 5000])
    for amount in (4.5, 500.5):
        probe.raises(f"Bet({amount})", ValueError)
    probe.equal("(Bet.Minimum, Bet.Maximum)", (5, 500), {AttributeError: "not-class-attributes"})


@bet.step("cannot be changed")
def test_bet_is_immutable(probe: Probe) -> None:
    probe.start("bet = Bet(25)")
    expect_read_only(probe, "bet.amount", "50")


@bet.step("knows its double")
def test_doubled(probe: Probe) -> None:
    for amount in (25, 400):
        probe.start(f"bet = Bet({amount})\ndoubled = bet.doubled")
        probe.equal("doubled", 2 * amount, lambda got: got.amount and "doubled-is-a-bet")
        probe.equal("bet.amount", amount, {2 * amount: "doubling-changes-it"})


@bet.step('prints as "$25"')
def test_bet_str(probe: Probe) -> None:
    probe.agrees("str(Bet({}))", [25, 500], str_cause)


image = Exercise("card_image", explainers=[mistyped_suit])


@image.step("pictures the ace to the jack in every suit", basic=True)
def test_low_images(probe: Probe) -> None:
    probe.agrees("card_image", product(range(1, 12), SUITS))


@image.step("steps over the knight")
def test_high_images(probe: Probe) -> None:
    probe.agrees("card_image", product((12, 13), SUITS), KNIGHTS)


card = Exercise("Card", explainers=[mistyped_suit, not_ordered])


@card.step("has a rank and a suit", points=2, basic=True)
def test_rank_and_suit(probe: Probe) -> None:
    probe.start("card = Card(7, '♣')")
    probe.equal("card.rank", 7)
    probe.equal("card.suit", "♣")
    probe.run("other = Card(9, '♠')")
    probe.equal("(card.rank, card.suit)", (7, "♣"), {(9, "♠"): "shared-values"})
    probe.agrees("card = Card({})\ncard.rank, card.suit", zip((2, 5, 8, 10), SUITS, strict=True))


@card.step("names the suits and the court ranks")
def test_constants(probe: Probe) -> None:
    for name in ["Clubs", "Diamonds", "Hearts", "Spades", "Ace", "Jack", "Queen", "King"]:
        probe.agrees(f"Card.{name}", cause={AttributeError: "not-class-attributes"})
    probe.value("Card(7, Card.Clubs)")


@card.step("refuses a bad rank or suit", points=2)
def test_validation(probe: Probe) -> None:
    probe.agrees("Card({}, '♣').rank", [1, 0, 11, 12, 13, 14, -1, 99])
    probe.agrees("Card(7, {}).suit", ["X", "clubs"])
    for suit in ("", "♣♢", "♠♡", "♡♢", "♢♡", "♠♣", "♣♠", "♡♠"):
        probe.raises(f"Card(7, {suit!r})", ValueError, "suit-in-string")


@card.step("cannot be changed")
def test_immutable(probe: Probe) -> None:
    probe.start("card = Card(7, '♣')")
    expect_read_only(probe, "card.rank", "8")
    expect_read_only(probe, "card.suit", "'♠'")


@card.step("is worth its rank", part=2)
def test_values(probe: Probe) -> None:
    for rank, name in product(range(2, 11), ("hardValue", "softValue")):
        probe.equal(f"Card({rank}, '♠').{name}", rank)


@card.step('prints as " 2♣"')
def test_str(probe: Probe) -> None:
    probe.equal("str(Card(10, '♣'))", "10♣", str_cause)
    for rank, suit in zip((2, 5, 7, 9), SUITS, strict=True):
        causes = dict.fromkeys([f"{rank}{suit}", f"{rank} {suit}", f"0{rank}{suit}"], "not-aligned")
        probe.equal(f"str(Card({rank}, {suit!r}))", f" {rank}{suit}", causes)


@card.step("has a repr with its class's name")
def test_repr(probe: Probe) -> None:
    probe.agrees("repr(Card({}))", [(2, "♣"), (10, "♡")], text_cause)
    probe.start("class Marked(Card): pass")
    causes = {probe.name("Card(rank=2, suit='♣')"): "name-written-out"}
    probe.equal("repr(Marked(2, '♣'))", "Marked(rank=2, suit='♣')", causes)


@card.step("has a Unicode image")
def test_image(probe: Probe) -> None:
    probe.agrees("Card({}).image", product((2, 1, 10, 11), SUITS))
    probe.agrees("Card({}).image", product((12, 13), SUITS), KNIGHTS)


@card.step("equals any card of its rank", points=2, part=3)
def test_equality(probe: Probe) -> None:
    probe.equal("Card(10, '♣') == Card(10, '♣')", True, {False: "no-eq"})
    probe.equal("Card(10, '♣') == Card(10, '♠')", True, {False: "compares-suits"})
    probe.agrees("Card(10, '♣') == Card({}, '♣')", [2, 9, 11])
    probe.equal("Card(10, '♣') != Card(10, '♠')", False, {True: "ne-disagrees"})
    probe.equal("Card(10, '♣') != Card(9, '♣')", True, {False: "ne-disagrees"})


@card.step("hashes as its equals do", points=2)
def test_hash(probe: Probe) -> None:
    probe.start("ten, same, other = Card(10, '♣'), Card(10, '♣'), Card(10, '♠')")
    probe.value("hash(ten)")
    probe.equal("ten == same", True, {False: "no-eq"})
    probe.equal("hash(ten) == hash(same)", True, {False: "hash-by-identity"})
    probe.equal("ten == other", True, {False: "compares-suits"})
    probe.equal("hash(ten) == hash(other)", True, {False: "hash-includes-suit"})
    probe.equal("len({ten, other, Card(9, '♣')})", 2)


@card.step("is ordered by rank", points=2, part=4)
def test_ordering(probe: Probe) -> None:
    tests = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
    # No rank 1: whether it is high or low is chapter 2's business.
    ranks = [(3, 8), (8, 3), (9, 10), (10, 9), (12, 13), (7, 7)]
    for (left, right), (a, b), (sign, test) in product(("♣♣", "♣♠", "♠♣"), ranks, tests.items()):
        cause = None if left == right else {not test(a, b): "compares-suits"}
        probe.equal(f"Card({a}, {left!r}) {sign} Card({b}, {right!r})", test(a, b), cause)
    probe.run("class Top(Card): order = 99")
    for sign, test in tests.items() if hasattr(probe.answer, "order") else ():
        pair = probe.attempt(f"Card(9, '♣').__{test.__name__}__(Top(2, '♣'))")
        if pair is (not test(9, 99)):
            probe.note(f"Your `{sign}` does not use `order`, so chapter 2's ace would sort low.")
            break
    probe.run("class Old(Card): pass\nclass New(Card): pass")
    if probe.attempt("Old(7, '♣') == New(7, '♣') < Old(8, '♣')") is not True:
        probe.note(
            "Your comparisons accept only cards of the very same class, and chapter 2 has three. "
            "Test with `isinstance(other, Card)`."
        )


@card.step("declines to compare with other things")
def test_non_cards(probe: Probe) -> None:
    probe.start("card = Card(7, '♣')")
    probe.equal("card == Card(7, '♣')", True, {False: "no-eq"})
    causes: dict[object, str] = dict.fromkeys([AttributeError, ValueError], "non-card-raises")
    for other in ("None", "7", "(7, '♣')"):
        probe.equal(f"card == {other}", False, causes)
    causes |= dict.fromkeys([False, True], "non-card-answered")
    for method in ("eq", "lt", "le", "gt", "ge"):
        probe.equal(f"card.__{method}__(7)", NotImplemented, causes)


data_card = Exercise("DataCard", like=card, explainers=[copied_too_much])


@data_card.step("is a dataclass with the fields rank and suit", points=2)
def test_is_a_dataclass(probe: Probe) -> None:
    probe.equal("is_dataclass(DataCard(7, '♣'))", True, {False: "not-a-dataclass"})
    probe.equal("[f.name for f in fields(DataCard) if f.init]", ["rank", "suit"], "extra-fields")
