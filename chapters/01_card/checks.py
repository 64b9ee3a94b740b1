"""The steps of chapter 1."""

import dataclasses
import operator
from functools import partial

from cardbook.authoring import Cause, Exercise, Probe

from ..shared.suits import SUITS, mistyped_suit
from .explainers import copied_too_much, property_mixed_up, stored_wrongly, suit_comes_first

BASES = {"♠": 0x1F0A0, "♡": 0x1F0B0, "♢": 0x1F0C0, "♣": 0x1F0D0}

chip = Exercise("Chip")
chip.explain(stored_wrongly)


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
    for value, count in [(5, 3), (25, 4), (100, 0)]:
        probe.equal(f"Chip('red', {value}).worth({count})", value * count, "stack-worth")
    probe.start("red = Chip('red', 5)")
    probe.run("red.worth(3)")
    probe.equal("red.worth(3)", 15, "counting-changes-it")


@chip.step("has a repr that would make it again")
def test_chip_repr(probe: Probe) -> None:
    for color, value in [("red", 5), ("green", 25)]:
        wanted = f"Chip(color={color!r}, value={value})"
        probe.equal(f"repr(Chip({color!r}, {value}))", wanted, partial(repr_cause, wanted))


def repr_cause(wanted: str, got: str) -> str | None:
    if " object at 0x" in got:
        return "no-repr"
    if got == wanted.replace("'", "") or got == wanted.replace("'", '"'):
        return "repr-quotes"
    return "not-an-f-string" if "{" in got else None


bet = Exercise("Bet")
bet.explain(stored_wrongly)
bet.explain(property_mixed_up)


@bet.step("keeps its amount", basic=True)
def test_amount(probe: Probe) -> None:
    probe.start("small, large = Bet(25), Bet(300)", {ValueError: "good-value-refused"})
    probe.equal("large.amount", 300)
    probe.equal("small.amount", 25, {300: "shared-values"})


@bet.step("accepts 5 to 500 only")
def test_limits(probe: Probe) -> None:
    for amount in (5, 500):
        probe.equal(f"Bet({amount}).amount", amount, {ValueError: "limit-left-out"})
    for amount in (4, 501, 0, -10):
        probe.raises(f"Bet({amount})", ValueError, "not-refused")
    probe.equal("(Bet.Minimum, Bet.Maximum)", (5, 500), {AttributeError: "not-class-attributes"})


@bet.step("cannot be changed")
def test_bet_is_immutable(probe: Probe) -> None:
    probe.start("bet = Bet(25)")
    expect_read_only(probe, "bet.amount", "50")


def expect_read_only(probe: Probe, attribute: str, value: str) -> None:
    probe.value(attribute)
    if not probe.slip:  # a method can be assigned to, but its missing @property has cost a step
        probe.raises(f"{attribute} = {value}", AttributeError, "mutable")


@bet.step("knows its double")
def test_doubled(probe: Probe) -> None:
    for amount in (25, 400):
        probe.start(f"bet = Bet({amount})")
        probe.equal("bet.doubled", 2 * amount, doubled_cause)
        probe.equal("bet.amount", amount, "doubling-changes-it")


def doubled_cause(got: object) -> str | None:
    return "doubled-is-a-bet" if hasattr(got, "amount") else None


@bet.step('prints as "$25"')
def test_bet_str(probe: Probe) -> None:
    for amount in (25, 500):
        probe.equal(f"str(Bet({amount}))", f"${amount}", str_cause)


def str_cause(got: str) -> str | None:
    if " object at 0x" in got or "(rank=" in got:
        return "no-str"
    return "not-an-f-string" if "{" in got else None


image = Exercise("card_image")
image.explain(mistyped_suit)


def expect_image(probe: Probe, call: str, rank: int, suit: str) -> None:
    point = BASES[suit] + rank + (rank >= 12)
    causes: dict[object, str] = dict.fromkeys([point, hex(point)], "code-point-returned")
    causes |= {chr(point - BASES[suit] + base): "wrong-base" for base in BASES.values()}
    causes[chr(point - 1)] = "knight-not-skipped" if rank >= 12 else "base-is-no-ace"
    causes[chr(point + 1)] = "knight-skipped-early" if rank == 11 else "one-too-far"
    probe.equal(call.format(f"{rank}, {suit!r}"), chr(point), causes)


@image.step("pictures the ace to the jack in every suit", basic=True)
def test_low_images(probe: Probe) -> None:
    for suit in SUITS:
        for rank in (1, 2, 7, 10, 11):
            expect_image(probe, "card_image({})", rank, suit)


@image.step("steps over the knight")
def test_high_images(probe: Probe) -> None:
    for suit in reversed(SUITS):
        for rank in (12, 13):
            expect_image(probe, "card_image({})", rank, suit)


card = Exercise("Card")
for explainer in (mistyped_suit, stored_wrongly, property_mixed_up, suit_comes_first):
    card.explain(explainer)


@card.step("has a rank and a suit", points=2, basic=True)
def test_rank_and_suit(probe: Probe) -> None:
    probe.start("card = Card(7, '♣')", {ValueError: "good-value-refused"})
    probe.equal("card.rank", 7, {"♣": "values-swapped"})
    probe.equal("card.suit", "♣")
    probe.run("other = Card(9, '♠')")
    probe.equal("(card.rank, card.suit)", (7, "♣"), "shared-values")
    for rank, suit in zip((2, 5, 8, 10), SUITS, strict=True):
        probe.start(f"card = Card({rank}, {suit!r})")
        probe.equal("(card.rank, card.suit)", (rank, suit))


@card.step("names the suits and the court ranks")
def test_constants(probe: Probe) -> None:
    names = ["Clubs", "Diamonds", "Hearts", "Spades", "Ace", "Jack", "Queen", "King"]
    for name, value in zip(names, [*SUITS, 1, 11, 12, 13], strict=True):
        probe.equal(f"Card.{name}", value, {AttributeError: "not-class-attributes"})
    probe.value("Card(7, Card.Clubs)")


@card.step("refuses a bad rank or suit", points=2)
def test_validation(probe: Probe) -> None:
    for rank in (1, 13):
        probe.equal(f"Card({rank}, '♣').rank", rank, {ValueError: "limit-left-out"})
    for arguments in ("0, '♣'", "14, '♣'", "-1, '♠'", "7, 'X'", "7, 'clubs'"):
        probe.raises(f"Card({arguments})", ValueError, "not-refused")
    for suit in ("", "♣♢", "♠♡", "♡♢", "♢♡", "♠♣", "♣♠", "♡♠"):
        probe.raises(f"Card(7, {suit!r})", ValueError, "suit-in-string")


@card.step("cannot be changed")
def test_immutable(probe: Probe) -> None:
    probe.start("card = Card(7, '♣')")
    expect_read_only(probe, "card.rank", "8")
    expect_read_only(probe, "card.suit", "'♠'")


@card.step("is worth its rank", part=2)
def test_values(probe: Probe) -> None:
    for rank in range(2, 11):
        probe.equal(f"Card({rank}, '♠').hardValue", rank)
        probe.equal(f"Card({rank}, '♠').softValue", rank)


@card.step('prints as " 2♣"')
def test_str(probe: Probe) -> None:
    probe.equal("str(Card(10, '♣'))", "10♣", str_cause)
    for rank, suit in zip((2, 5, 7, 9), SUITS, strict=True):
        causes = dict.fromkeys([f"{rank}{suit}", f"{rank} {suit}", f"0{rank}{suit}"], "not-aligned")
        probe.equal(f"str(Card({rank}, {suit!r}))", f" {rank}{suit}", causes)


@card.step("has a repr with its class's name")
def test_repr(probe: Probe) -> None:
    for rank, suit in [(2, "♣"), (10, "♡")]:
        wanted = probe.name(f"Card(rank={rank}, suit={suit!r})")
        probe.equal(f"repr(Card({rank}, {suit!r}))", wanted, partial(repr_cause, wanted))
    probe.start("class Marked(Card): pass")
    probe.equal("repr(Marked(2, '♣'))", "Marked(rank=2, suit='♣')", "name-written-out")


@card.step("has a Unicode image")
def test_image(probe: Probe) -> None:
    for suit in SUITS:
        for rank in (2, 1, 10, 11, 12, 13):
            expect_image(probe, "Card({}).image", rank, suit)


@card.step("equals any card of its rank", points=2, part=3)
def test_equality(probe: Probe) -> None:
    probe.equal("Card(10, '♣') == Card(10, '♣')", True, "no-eq")
    probe.equal("Card(10, '♣') == Card(10, '♠')", True, "compares-suits")
    for rank in (2, 9, 11):
        probe.equal(f"Card(10, '♣') == Card({rank}, '♣')", False, "equal-too-often")
    probe.equal("Card(10, '♣') != Card(10, '♠')", False, "ne-disagrees")
    probe.equal("Card(10, '♣') != Card(9, '♣')", True, "ne-disagrees")


@card.step("is ordered by rank", points=2)
def test_ordering(probe: Probe) -> None:
    tests = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
    lacks_eq = probe.attempt("Card(7, '♣') == Card(7, '♣')") is False
    # No rank 1: whether it is high or low is chapter 2's business.
    for a, b in [(3, 8), (8, 3), (9, 10), (10, 9), (12, 13), (7, 7)]:
        for left, right in ("♣♣", "♣♠", "♠♣"):
            for sign, test in tests.items():
                wrong = Cause("wrong-comparison", sign=sign) if left == right else "compares-suits"
                if a == b and lacks_eq:
                    wrong = "no-eq"  # total_ordering builds on ==
                causes = {not test(a, b): wrong, TypeError: Cause("no-ordering", sign=sign)}
                call = f"Card({a}, {left!r}) {sign} Card({b}, {right!r})"
                probe.equal(call, test(a, b), causes)
    probe.run("class Top(Card): order = 99")
    if hasattr(probe.answer, "order") and probe.attempt("Card(9, '♣') < Top(2, '♣')") is False:
        probe.note("Your `<` does not use `order`, so chapter 2's ace would sort low on this Card.")
    probe.run("class Old(Card): pass\nclass New(Card): pass")
    if probe.attempt("Old(7, '♣') == New(7, '♣') < Old(8, '♣')") is not True:
        probe.note(
            "Your comparisons accept only cards of the very same class, and chapter 2 has three. "
            "Test with `isinstance(other, Card)`."
        )


@card.step("declines to compare with other things")
def test_non_cards(probe: Probe) -> None:
    probe.start("card = Card(7, '♣')")
    probe.equal("card == Card(7, '♣')", True, "no-eq")
    causes = {Exception: "non-card-raises"}
    for other in ("None", "7", "(7, '♣')"):
        probe.equal(f"card == {other}", False, {**causes, True: "equal-too-often"})
    for method in ("eq", "lt", "le", "gt", "ge"):
        answers = dict.fromkeys([False, True], "non-card-answered")
        probe.equal(f"card.__{method}__(7)", NotImplemented, {**causes, **answers})


@card.step("hashes as its equals do", points=2)
def test_hash(probe: Probe) -> None:
    probe.start("ten, same, other = Card(10, '♣'), Card(10, '♣'), Card(10, '♠')")
    probe.value("hash(ten)")
    probe.equal("ten == same", True, "no-eq")
    probe.equal("hash(ten) == hash(same)", True, "hash-by-identity")
    probe.equal("ten == other", True, "compares-suits")
    probe.equal("hash(ten) == hash(other)", True, "hash-includes-suit")
    probe.equal("len({ten, other, Card(9, '♣')})", 2, "equal-too-often")


data_card = Exercise("DataCard", like=card)
data_card.explain(copied_too_much)


@data_card.step("is a dataclass with the fields rank and suit", points=2)
def test_is_a_dataclass(probe: Probe) -> None:
    probe.let(is_dataclass=dataclasses.is_dataclass, fields=dataclasses.fields)
    probe.equal("is_dataclass(DataCard(7, '♣'))", True, "not-a-dataclass")
    probe.equal("[f.name for f in fields(DataCard) if f.init]", ["rank", "suit"], "extra-fields")
