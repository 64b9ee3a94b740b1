"""The steps of chapter 13."""

import operator
import random
from functools import cache
from itertools import combinations, permutations, product

from cardbook.authoring import Cause, Exercise, Probe
from cardgames import poker
from cardgames.poker import RANKS, SUITS, Category

from .explainers import made_wrongly
from .props import DUELS, LADDER, SEVENS, expect_wins, lend_cards, namer_of

GIVEN = {"named": namer_of(poker.Card)}
NAMES = ["Kd", *(rank + suit for rank in RANKS for suit in SUITS)]
KING = 134236965
TABLE_SECONDS = 20
"""For a step in which an answer, or the reference, may have a table to build."""

bit_field = Exercise("bit_field")


@bit_field.step("keeps the lowest bits", basic=True)
def test_lowest_bits(probe: Probe) -> None:
    probe.agrees("bit_field(0b1111_0110, 0, {})", [3, 1, 5, 12], {0b1111_0110: "not-masked"})


@bit_field.step("finds a field anywhere")
def test_any_field(probe: Probe) -> None:
    probe.agrees("bit_field(0b1011_1101_0110, 4, 3)", cause={0b101_0000: "not-shifted"})
    probe.agrees("bit_field(0xB6_9D5A_C3E7, {})", product((1, 8, 16, 33), (1, 4, 13)))


card = Exercise("Card", explainers=[made_wrongly])


@card.step("is the int that its name packs into", points=2, basic=True)
def test_packing(probe: Probe) -> None:
    probe.holds("Card('Kd')", lambda got: got is not None, "a card")
    probe.equal("isinstance(Card('Kd'), int)", True, {False: "not-an-int"})
    probe.equal("type(Card('Kd')).__name__", "Card", {"int": "plain-int"})
    probe.agrees("format(int(Card({})), '#_b')", NAMES)
    probe.equal(f"Card('Kd') == {KING}, Card('Kd') == Card('Ks')", (True, False), "own-eq")
    probe.equal(f"len({{Card('Kd'), {KING}, Card('Ks')}})", 2, "own-eq")


@card.step("can be made from its number")
def test_from_number(probe: Probe) -> None:
    probe.agrees("int(Card({}))", [int(poker.Card(name)) for name in NAMES])
    probe.equal(f"type(Card({KING})).__name__", "Card", {"int": "plain-int"})


def expect_of_every_card(probe: Probe, read: str, cause: dict[object, str]) -> None:
    """`read` is tried on a card made from its number too, if one can be."""
    probe.agrees(read.format("Card({})"), NAMES, cause)
    if not isinstance(probe.attempt(f"Card({KING})"), Exception):
        probe.agrees(read.format(f"Card({KING})"), cause={AttributeError: "kept-from-name"})


@card.step("has a rank, a suit, a bitrank and a prime", points=2)
def test_fields(probe: Probe) -> None:
    for field, start in {"rank": 8, "suit": 12, "bitrank": 16, "prime": 0}.items():
        expect_of_every_card(probe, f"{{}}.{field}", {KING >> start: "not-masked"})


@card.step('prints as "Kd"')
def test_str(probe: Probe) -> None:
    expect_of_every_card(probe, "str({})", {str(KING): "no-str"})
    probe.value("repr(Card('Kd'))")


@card.step('has a pretty_string, "[ K ♦ ]"')
def test_pretty(probe: Probe) -> None:
    probe.agrees("Card({}).pretty_string", NAMES)


@card.step("refuses a malformed name")
def test_bad_names(probe: Probe) -> None:
    probe.value("Card('Kd')")
    probe.agrees("Card", ["Kx", "Xd", "1s", "dK", "K", "", "Kdd", "KKd", "23s", "Ksh"])


@card.step("refuses a malformed number", points=2)
def test_bad_numbers(probe: Probe) -> None:
    probe.value("Card('Kd')")
    beyond_the_ace = (1 << 29) | (1 << 12) | (13 << 8) | 43
    flipped = [KING ^ (1 << bit) for bit in range(34)]
    probe.agrees("Card", [0, 7, -1, -KING, beyond_the_ace, *flipped], "number-not-refused")


def expect(probe: Probe, hands: list[str], cause: dict[object, str] | None = None) -> None:
    lend_cards(probe)
    probe.agrees(f"{probe.answer.__name__}(named({{}}))", hands, cause)


is_flush = Exercise("is_flush")


@is_flush.step("is true for five of a suit", basic=True)
def test_flushes(probe: Probe) -> None:
    hands = [" ".join(r + suit for r in ranks) for suit in SUITS for ranks in ("K9742", "AQJT3")]
    bits = [bit << shift for bit in SUITS.values() for shift in (0, 12)]
    expect(probe, hands, dict.fromkeys(bits, "not-a-bool"))


@is_flush.step("is false for any other hand")
def test_not_flushes(probe: Probe) -> None:
    expect(probe, ["2c 3d 4h 6s Tc"])
    expect(probe, ["3c 5d 9h Js Kc"], {True: "flush-unmasked"})
    for (suit, other), odd in product(permutations(SUITS, 2), range(5)):
        names = [rank + (other if at == odd else suit) for at, rank in enumerate("K9742")]
        expect(probe, [" ".join(names)])


straight_top = Exercise("straight_top")


def expect_tops(probe: Probe, rows: list[str], cause: dict[object, str] | None = None) -> None:
    expect(probe, [" ".join(map(operator.add, r, "cdhsc")) for r in rows], cause)


@straight_top.step("finds the top of each straight", basic=True)
def test_straights(probe: Probe) -> None:
    rows = [RANKS[low : low + 5] for low in range(9)]
    expect_tops(probe, rows)
    shuffled = ["".join(row[at] for at in (3, 0, 4, 2, 1)) for row in rows]
    expect_tops(probe, shuffled, {None: "order-matters"})


@straight_top.step("counts A 2 3 4 5 as the lowest")
def test_wheel(probe: Probe) -> None:
    expect_tops(probe, ["A2345", "4A253"], {None: "no-wheel", 12: "wheel-too-high"})


@straight_top.step("gives None for anything else", points=2)
def test_no_straight(probe: Probe) -> None:
    expect_tops(probe, ["K9742", "35678", "2346A", "9JQKA", "2356A", "2456A", "34568"])
    pairs = ["56689", "55599", "45677", "2344A", "2255A", "22466", "23366", "24446"]
    expect_tops(probe, pairs, dict.fromkeys(range(13), "straight-with-pair"))
    expect_tops(probe, ["QKA23", "KA234", "JQKA2"], dict.fromkeys(range(17), "straight-wraps"))
    # Every four in a row, the ace counting low too, with every rank that does not complete it.
    line = f"A{RANKS}"
    for low in range(11):
        four, near = line[low : low + 4], line[max(low - 1, 0) : low + 5]
        expect_tops(probe, [four[:2] + rank + four[2:] for rank in RANKS if rank not in near])


@cache
def hands_by_place() -> list[str]:
    """A hand of each value, best first."""
    hands = sorted((hand for hand, _ in poker.distinct_hands()), key=poker.strength, reverse=True)
    return [" ".join(map(str, hand)) for hand in hands]


strength = Exercise("strength")


@strength.step("starts with the hand's category", points=2, basic=True)
def test_category(probe: Probe) -> None:
    lend_cards(probe)
    for category, names in LADDER.items():
        call = f"strength(named({names!r}))"
        probe.holds(call, lambda got: type(got) is tuple and got, "a tuple")
        probe.equal(f"{call}[0]", int(category), Cause("category-missed", name=category))
    expect_wins(probe, "strength", DUELS["categories"])


@strength.step("orders the straights, with the wheel lowest")
def test_straight_order(probe: Probe) -> None:
    expect_wins(probe, "strength", DUELS["straights"])


@strength.step("compares kickers from the highest down")
def test_kicker_order(probe: Probe) -> None:
    expect_wins(probe, "strength", DUELS["kickers"])


@strength.step("compares the biggest and highest group first")
def test_group_order(probe: Probe) -> None:
    expect_wins(probe, "strength", DUELS["groups"])


@strength.step("tells neighboring hands apart", seconds=TABLE_SECONDS)
def test_neighbors(probe: Probe) -> None:
    hands = hands_by_place()
    expect_wins(probe, "strength", [(None, *map("{} > {}".format, hands[::37], hands[1::37]))])


evaluate = Exercise("evaluate")


@evaluate.step("puts the categories in order", basic=True, seconds=TABLE_SECONDS)
def test_categories(probe: Probe) -> None:
    lend_cards(probe)
    probe.start(f"cards = named({LADDER[Category.FLUSH]!r})")
    probe.holds("evaluate(cards)", lambda got: type(got) is int, "an int")
    expect_wins(probe, "evaluate", DUELS["categories"])


@evaluate.step("orders the straights, with the wheel lowest")
def test_straight_places(probe: Probe) -> None:
    expect_wins(probe, "evaluate", DUELS["straights"])


@evaluate.step("breaks ties within a category")
def test_tie_places(probe: Probe) -> None:
    expect_wins(probe, "evaluate", [*DUELS["kickers"], *DUELS["groups"]])


@evaluate.step("picks the best five of six or seven", points=2)
def test_best_five(probe: Probe) -> None:
    for cause, names in ((cause, names) for cause, *hands in SEVENS for names in hands):
        best = max(combinations(map(poker.Card, names.split()), 5), key=poker.strength)
        expect_wins(probe, "evaluate", [(cause, f"{names} = {' '.join(map(str, best))}")])
    probe.start("cards = named('9s Kd 2c 7h Jc 4d Kh')\nevaluate(cards)")
    probe.equal("len(cards)", 7, "cards-changed")


@evaluate.step("gives each hand its place, from 1 to 7462", points=2, seconds=TABLE_SECONDS)
def test_places(probe: Probe) -> None:
    lend_cards(probe)
    ends, rng = [0, 10, 166, 322, 1599, 1609, 2467, 3325, 6185], random.Random(13)  # of categories
    for at in [*ends, *(end - 1 for end in ends), *range(1, 7461, 47)]:
        call = f"evaluate(named({hands_by_place()[at]!r}))"
        probe.equal(call, at % 7462 + 1, {at: "numbering"})
    packs = [NAMES[1:], NAMES[1:25], [name for name in NAMES[1:] if name[1] in "sh"]]
    dealt = [rng.sample(pack, size) for pack in packs for size in (6, 7, 7) for _ in range(15)]
    probe.agrees("evaluate(named({}))", map(" ".join, dealt))


@evaluate.step("refuses too few cards, too many, or one twice")
def test_bad_hands(probe: Probe) -> None:
    lend_cards(probe)
    twice = ["Kd 9c 7h 4s Kd", "Kd Kd 9c 7h 4s 2c", "Ac Qd 9c 7h 4s 2c Qd"]
    for names in [*twice, "Kd 9c 7h 4s", "Ac Kd Qd 9c 7h 4s 3s 2c"]:
        probe.raises(f"evaluate(named({names!r}))", ValueError)
