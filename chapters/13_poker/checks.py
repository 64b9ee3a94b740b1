"""The steps of chapter 13."""

import operator
import random
import re
from functools import cache, partial
from itertools import permutations, product

from cardbook.authoring import Cause, Exercise, Probe
from cardgames import poker
from cardgames.poker import RANKS, SUITS, Category, plain

from .duels import DUELS, LADDER, Duel, Ranker, lend_cards

Causes = dict[object, str]

NAMES = ["Kd", *(rank + suit for rank in RANKS for suit in SUITS)]
FIELDS = {"rank": (8, 4), "suit": (12, 4), "bitrank": (16, 13), "prime": (0, 6)}
NO_SLOT = r"(?s)'Card' object has no attribute '(\w+)'.*\.\1\b[\w., ]*=[^=]"
"""An error on a line that assigns to the missing attribute."""
TABLE_SECONDS = 20
"""For a step in which an answer, or the reference, may have a table to build."""


def expect_refusal(probe: Probe, call: str, cause: str) -> None:
    """Expect ValueError. A look-up that trips over the bad value has the same cause as no error."""
    tripped = isinstance(probe.attempt(call), LookupError)
    probe.raises(call, ValueError, {LookupError: cause} if tripped else cause)


def field_of(number: int, start: int, width: int) -> int:
    return int(f"{number:064b}"[::-1][start : start + width][::-1], 2)


def field_cause(number: int, start: int, width: int, got: int) -> str | None:
    causes = {
        field_of(number, start, width + 1): "mask-width",
        field_of(number, start, max(width - 1, 1)): "mask-width",
        (number >> start) & width: "width-as-mask",
        (number >> start) & (1 << width): "one-bit-mask",
        (number >> start) & (1 << (width - 1)): "one-bit-mask",
        (1 << width) - 1: "and-for-ampersand",
        field_of(number, start, width) << start: "not-shifted",
        number >> start: "not-masked",
    }
    return causes.get(got)


bit_field = Exercise("bit_field")


def expect_field(probe: Probe, number: int, start: int, width: int) -> None:
    call, cause = f"bit_field({number:#_b}, {start}, {width})", partial(field_cause, number)
    probe.equal(call, field_of(number, start, width), partial(cause, start, width))


@bit_field.step("keeps the lowest bits", basic=True)
def test_lowest_bits(probe: Probe) -> None:
    for number, width in [(0b1011_1111_0101, 5), (0b1111_0110, 3), (0b110, 1), (0b101, 8)]:
        expect_field(probe, number, 0, width)


@bit_field.step("finds a field anywhere")
def test_any_field(probe: Probe) -> None:
    expect_field(probe, 0b1011_1101_0110, 4, 3)
    for start, width in product((1, 8, 16, 33), (1, 4, 13)):
        expect_field(probe, 0xB6_9D5A_C3E7, start, width)


card = Exercise("Card")


def number_of(name: str) -> int:
    return int(poker.Card(name))


def packing_cause(wanted: int, got: int) -> Cause | None:
    wrong = [name for name, at in FIELDS.items() if field_of(got, *at) != field_of(wanted, *at)]
    if not wrong:
        return None
    start, width = FIELDS[wrong[0]]
    found, right = (f"{field_of(number, start, width):0{width}b}" for number in (got, wanted))
    place = f"{start} to {start + width - 1}"
    return Cause("field-packed-wrongly", name=wrong[0], place=place, found=found, wanted=right)


@card.step("is the int that its name packs into", points=2, basic=True)
def test_packing(probe: Probe) -> None:
    probe.holds("Card('Kd')", lambda got: got is not None, "a card")
    probe.equal("isinstance(Card('Kd'), int)", True, "not-an-int")
    probe.equal("type(Card('Kd')).__name__", "Card", "plain-int")
    for name in NAMES:
        wanted = number_of(name)
        probe.equal(f"int(Card({name!r}))", wanted, partial(packing_cause, wanted))
    probe.equal("Card('Kd') == 134236965, Card('Kd') == Card('Ks')", (True, False), "own-eq")
    probe.equal("len({Card('Kd'), 134236965, Card('Ks')})", 2, "own-eq")


@card.explain
def made_wrongly(probe: Probe) -> str | None:
    if "__new__" not in vars(probe.answer) and "invalid literal for int" in probe.evidence:
        return "init-too-late"
    if getattr(probe.answer, "__slots__", None) == () and re.search(NO_SLOT, probe.evidence):
        return "no-attributes"
    return "new-needs-cls" if "int.__new__(" in probe.evidence else None


@card.step("can be made from its number")
def test_from_number(probe: Probe) -> None:
    causes = dict.fromkeys([TypeError, ValueError, AttributeError], "number-refused")
    for number in map(number_of, NAMES):
        probe.equal(f"int(Card({number}))", number, causes)
    probe.equal("type(Card(134236965)).__name__", "Card", "plain-int")


def reading_cause(number: int, field: str, got: int | str) -> Cause | str:
    if isinstance(got, str):
        return Cause("field-as-text", name=field)
    start, width = FIELDS[field]
    causes = {number >> start: "not-masked", field_of(number, start, width) << start: "not-shifted"}
    return causes.get(got) or Cause("field-read-wrongly", name=field, start=start, width=width)


@card.step("has a rank, a suit, a bitrank and a prime", points=2)
def test_fields(probe: Probe) -> None:
    for name, (field, at) in product(NAMES, FIELDS.items()):
        number = number_of(name)
        cause = partial(reading_cause, number, field)
        probe.equal(f"Card({name!r}).{field}", field_of(number, *at), cause)
    numbered = ", ".join(f"Card(134236965).{field}" for field in FIELDS)
    if not isinstance(probe.attempt("Card(134236965)"), Exception):
        probe.equal(numbered, (11, 4, 2048, 37), {AttributeError: "kept-from-name"})


@card.step('prints as "Kd"')
def test_str(probe: Probe) -> None:
    for name in NAMES:
        causes = dict.fromkeys([str(number_of(name)), f"Card({number_of(name)})"], "no-str")
        probe.equal(f"str(Card({name!r}))", name, causes)
    if not isinstance(probe.attempt("Card(134236965)"), Exception):
        probe.equal("str(Card(134236965))", "Kd", {AttributeError: "kept-from-name"})
    probe.value("repr(Card('Kd'))")


@card.step('has a pretty_string, "[ K ♦ ]"')
def test_pretty(probe: Probe) -> None:
    symbols = dict(zip("shdc", "♠♥♦♣", strict=True))
    for name in NAMES:
        causes = {f"[ {name[0]} {symbol} ]": "wrong-symbol" for symbol in symbols.values()}
        probe.equal(f"Card({name!r}).pretty_string", f"[ {name[0]} {symbols[name[1]]} ]", causes)


@card.step("refuses a malformed name")
def test_bad_names(probe: Probe) -> None:
    probe.value("Card('Kd')")
    for name in ("Kx", "Xd", "1s", "dK", "K", "", "Kdd", "KKd", "23s", "Ksh"):
        expect_refusal(probe, f"Card({name!r})", "name-not-refused")


@card.step("refuses a malformed number", points=2)
def test_bad_numbers(probe: Probe) -> None:
    probe.value("Card('Kd')")
    king = number_of("Kd")
    beyond_the_ace = (1 << 29) | (1 << 12) | (13 << 8) | 43
    flipped = [king ^ (1 << bit) for bit in range(34)]
    for number in (0, 7, -1, -king, beyond_the_ace, *flipped):
        expect_refusal(probe, f"Card({number})", "number-not-refused")


is_flush = Exercise("is_flush")


def expect(probe: Probe, name: str, hand: str, wanted: object, causes: Causes | str) -> None:
    lend_cards(probe)
    probe.equal(f"{name}(named({hand!r}))", wanted, causes)


@is_flush.step("is true for five of a suit", basic=True)
def test_flushes(probe: Probe) -> None:
    for suit, ranks in product(SUITS, ("K9742", "AQJT3")):
        bit = SUITS[suit]
        causes: Causes = {False: "flush-missed", bit: "not-a-bool", bit << 12: "not-a-bool"}
        expect(probe, "is_flush", " ".join(rank + suit for rank in ranks), True, causes)


@is_flush.step("is false for any other hand")
def test_not_flushes(probe: Probe) -> None:
    expect(probe, "is_flush", "2c 3d 4h 6s Tc", False, "always-flush")
    expect(probe, "is_flush", "3c 5d 9h Js Kc", False, "flush-unmasked")
    for (suit, other), odd in product(permutations(SUITS, 2), range(5)):
        names = [rank + (other if at == odd else suit) for at, rank in enumerate("K9742")]
        expect(probe, "is_flush", " ".join(names), False, "flush-of-four")


straight_top = Exercise("straight_top")


def offsuit(ranks: str) -> str:
    return " ".join(map(operator.add, ranks, "cdhsc"))


@straight_top.step("finds the top of each straight", basic=True)
def test_straights(probe: Probe) -> None:
    for order in ((0, 1, 2, 3, 4), (3, 0, 4, 2, 1)):
        for low in (3, 1, 2, 4, 5, 6, 7, 0, 8):
            missed = "straight-at-the-end" if low in (0, 8) else "straight-missed"
            causes: Causes = dict.fromkeys([True, *range(2, 15)], "not-the-top")
            causes[None] = missed if order[0] == 0 else "order-matters"
            expect(
                probe,
                "straight_top",
                offsuit("".join(RANKS[low + at] for at in order)),
                low + 4,
                causes,
            )


@straight_top.step("counts A 2 3 4 5 as the lowest")
def test_wheel(probe: Probe) -> None:
    causes: Causes = dict.fromkeys(range(4, 15), "wheel-too-high")
    for ranks in ("A2345", "4A253"):
        expect(probe, "straight_top", offsuit(ranks), 3, {**causes, None: "no-wheel"})


@straight_top.step("gives None for anything else", points=2)
def test_no_straight(probe: Probe) -> None:
    hands = {
        "straight-with-gap": ["34568", "35678", "2346A", "2345K", "9JQKA"],
        "straight-with-pair": ["56689", "55599", "45677", "2344A", "2255A"],
        "straight-wraps": ["QKA23", "KA234", "JQKA2"],
    }
    expect(probe, "straight_top", offsuit("K9742"), None, "not-none")
    for cause, examples in hands.items():
        causes: Causes = dict.fromkeys(range(17), cause)
        for ranks in examples:
            expect(probe, "straight_top", offsuit(ranks), None, causes)


@cache
def hands_by_place() -> list[str]:
    """A hand of each value, best first."""
    hands = sorted((hand for hand, _ in poker.distinct_hands()), key=poker.strength, reverse=True)
    return [" ".join(map(str, hand)) for hand in hands]


strength = Exercise("strength")
STRENGTH = Ranker("strength", operator.gt, "greater")
FIVE_CARD_TOPICS = [topic for topic in DUELS if topic != "sevens"]


@strength.step("starts with the hand's category", points=2, basic=True)
def test_category(probe: Probe) -> None:
    lend_cards(probe)
    for category, names in LADDER.items():
        call = f"strength(named({names!r}))"
        probe.holds(call, lambda got: type(got) is tuple and got, "a tuple", "not-a-tuple")
        probe.equal(f"{call}[0]", int(category), Cause("category-missed", name=category))
    STRENGTH.try_topic(probe, "categories")


@strength.step("orders the straights, with the wheel lowest")
def test_straight_order(probe: Probe) -> None:
    STRENGTH.try_topic(probe, "straights")


@strength.step("compares kickers from the highest down")
def test_kicker_order(probe: Probe) -> None:
    STRENGTH.try_topic(probe, "kickers")


@strength.step("compares the biggest and highest group first")
def test_group_order(probe: Probe) -> None:
    STRENGTH.try_topic(probe, "groups", after=["kickers"])


@strength.step("tells neighboring hands apart", seconds=TABLE_SECONDS)
def test_neighbors(probe: Probe) -> None:
    hands = hands_by_place()
    duels = [Duel(hands[at], hands[at + 1], "tie-break") for at in range(0, len(hands) - 1, 37)]
    STRENGTH.try_duels(probe, duels, after=FIVE_CARD_TOPICS)


evaluate = Exercise("evaluate")
EVALUATE = Ranker("evaluate", operator.lt, "smaller")


@evaluate.explain
def key_missing(probe: Probe) -> str | None:
    return (
        "wrong-key"
        if re.search(r"KeyError: (\d{2,}|\(\d+, (True|False)\))\n", probe.evidence)
        else None
    )


@evaluate.step("puts the categories in order", basic=True, seconds=TABLE_SECONDS)
def test_categories(probe: Probe) -> None:
    lend_cards(probe)
    probe.start(f"cards = named({LADDER[Category.FLUSH]!r})")
    probe.holds("evaluate(cards)", lambda got: type(got) is int, "an int", "not-a-place")
    EVALUATE.try_topic(probe, "categories")


@evaluate.step("orders the straights, with the wheel lowest")
def test_straight_places(probe: Probe) -> None:
    EVALUATE.try_topic(probe, "straights")


@evaluate.step("breaks ties within a category")
def test_tie_places(probe: Probe) -> None:
    EVALUATE.try_topic(probe, "kickers")
    EVALUATE.try_topic(probe, "groups")


@evaluate.step("picks the best five of six or seven", points=2)
def test_best_five(probe: Probe) -> None:
    EVALUATE.try_topic(probe, "sevens", after=FIVE_CARD_TOPICS)
    probe.start("cards = named('9s Kd 2c 7h Jc 4d Kh')")
    probe.run("evaluate(cards)")
    probe.equal("len(cards)", 7, "cards-changed")


@cache
def known_places() -> list[tuple[str, int]]:
    """The ends of each category, a spread of other places, and seeded hands of six and seven."""
    hands, rng = hands_by_place(), random.Random(13)
    ends = [10, 166, 322, 1599, 1609, 2467, 3325, 6185]
    places = [1, 7462, *ends, *(end + 1 for end in ends), *range(2, 7462, 47)]
    packs = [NAMES[1:], NAMES[1:25], [name for name in NAMES[1:] if name[1] in "sh"]]
    dealt = [rng.sample(pack, size) for pack in packs for size in (6, 7, 7) for _ in range(15)]
    return [(hands[place - 1], place) for place in places] + [
        (" ".join(names), plain.evaluate(poker.card_strings_to_int(names))) for names in dealt
    ]


@evaluate.step("gives each hand its place, from 1 to 7462", points=2, seconds=TABLE_SECONDS)
def test_places(probe: Probe) -> None:
    lend_cards(probe)

    def cause(names: str, got: object) -> Cause | str:
        otherwise = "numbering" if len(names.split()) == 5 else "not-best-five"
        return EVALUATE.first_cause(probe, DUELS) or otherwise

    for names, place in known_places():
        probe.equal(f"evaluate(named({names!r}))", place, partial(cause, names))


@evaluate.step("refuses too few cards, too many, or one twice")
def test_bad_hands(probe: Probe) -> None:
    lend_cards(probe)
    for names in ("Kd 9c 7h 4s Kd", "Kd Kd 9c 7h 4s 2c", "Ac Qd 9c 7h 4s 2c Qd"):
        expect_refusal(probe, f"evaluate(named({names!r}))", "repeat-not-refused")
    for names in ("Kd 9c 7h 4s", "Ac Kd Qd 9c 7h 4s 3s 2c"):
        expect_refusal(probe, f"evaluate(named({names!r}))", "size-not-refused")
