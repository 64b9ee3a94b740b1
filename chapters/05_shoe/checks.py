"""The steps of chapter 5."""

import dataclasses
import random
from collections.abc import Callable, Iterator
from functools import partial

from cardbook.authoring import Exercise, Probe

from ..shared import decks as shared
from ..shared.chances import Trial, bars, unevenness
from ..shared.decks import PACK, Faces, brief, expect_cards, expect_pack, faces, is_card, take

GIVEN = {"random": random, "fields": dataclasses.fields, "is_dataclass": dataclasses.is_dataclass}
TWINS = "shoe, twin = Shoe(3, rng=random.Random(1)), Shoe(3, rng=random.Random(1))"


def expect_points(probe: Probe, name: str) -> None:
    """Expect the aces and kings in `name` to be worth what a deck's are."""
    points = "sorted({{card.softValue for card in {}.cards if card.rank in (1, 13)}})".format
    probe.equal(points(name), probe.value(points("Deck()")), "plain-cards")


def expect_even_cut(probe: Probe, call: str, trial: Trial, target: int, what: str) -> None:
    """Expect a trial's results to be the 13 numbers around `target`, all equally likely."""
    if (tally := unevenness(trial, wanted := range(target - 6, target + 7), 1300)) is None:
        return
    seen = set(tally.counts)
    cause = "cut-never-varies" if len(seen) == 1 else "cut-uneven" if seen == {*wanted} else None
    cause = "six-never-comes" if seen == {*wanted[:-1]} else cause
    picture = bars({str(n): tally.counts[n] for n in sorted(seen | set(wanted))[:20]})
    expected = f"{wanted[0]} to {wanted[-1]}, all equally often"
    gave = f"{what}, in {tally.scope}"
    probe.fail(call, gave=gave, expected=expected, cause=cause, picture=picture)


piquet = Exercise("PiquetDeck")


@piquet.step("is a Deck of the aces and the sevens to kings", basic=True)
def test_piquet_cards(probe: Probe) -> None:
    probe.start("deck = PiquetDeck()")
    probe.equal("isinstance(deck, Deck)", True, "not-a-deck")
    wanted = [(rank, suit) for rank, suit in PACK if rank == 1 or rank >= 7]
    ranks = {rank for rank, _ in faces(probe.value("deck.cards"))}
    cause = "removed-while-looping" if ranks & {2, 3, 4, 5, 6} == {3, 5} else None
    expect_pack(probe, "deck.cards", wanted, "aces-dropped" if ranks == {*range(7, 14)} else cause)
    expect_points(probe, "deck")
    probe.equal("len(deck)", 32)


@piquet.step("passes rng on to Deck")
def test_piquet_rng(probe: Probe) -> None:
    shared.expect_generators(probe, "PiquetDeck({})", "own-rng")


burn = Exercise("burn")


@burn.step("gives what is left after the first cards", basic=True)
def test_burn(probe: Probe) -> None:
    cards = ["A", "K", "Q", "J", "10"]
    causes = dict.fromkeys([StopIteration, RuntimeError], "burns-past-the-end")
    probe.agrees("burn", [(cards, count) for count in (1, 3, 0, 5, 9)] + [([], 2)], causes)
    probe.agrees("list(burn({}))", [(cards, 1), (cards, 9)], "dealing-changes-cards", effects=True)


@burn.step("works on any iterator, and takes no more than it needs")
def test_burn_is_lazy(probe: Probe) -> None:
    probe.start("numbers = iter(range(100))")
    probe.run("rest = burn(numbers, 3)", {TypeError: "sliced-an-iterator"})
    probe.holds("rest", lambda rest: isinstance(rest, Iterator), "an iterator", "not-lazy")
    probe.run("first = next(rest)", {TypeError: "sliced-an-iterator"})
    probe.equal("first, next(numbers, None)", (3, 4), lambda got: got[0] == 3 and "not-lazy")


cut = Exercise("cut_point")


@cut.step("takes its chances from rng", basic=True)
def test_cut_uses_rng(probe: Probe) -> None:
    probe.start("a, b = random.Random(1), random.Random(1)")
    probe.holds("cut_point(52, random.Random(1))", lambda n: type(n) is int, "a whole number")
    probe.run("cuts = [cut_point(52, a) for _ in range(12)]")
    probe.equal("[cut_point(52, b) for _ in range(12)]", probe["cuts"], "rng-ignored")


@cut.step("misses by -6 to 6, all equally often", points=2)
def test_cut_is_even(probe: Probe) -> None:
    probe.start("rng = random.Random(1)")
    for target in (52, 104):
        trial = partial(partial, probe.answer, target)
        expect_even_cut(probe, f"cut_point({target}, rng)", trial, target, "these results")


shoe = Exercise("Shoe")


@shoe.step("holds the cards of its decks", points=2, basic=True)
def test_cards(probe: Probe) -> None:
    for decks in (2, 3):
        probe.start(f"shoe = Shoe({decks})")
        probe.holds("shoe.cards", lambda got: isinstance(got, list), "a list")
        probe.holds("shoe.cards", lambda got: all(map(is_card, got)), "cards", "holds-decks")
        expect_pack(probe, "shoe.cards", PACK * decks, "wrong-number-of-decks")
        probe.equal("len(shoe)", 52 * decks)
    expect_points(probe, "shoe")


@shoe.step("extends Deck")
def test_extends(probe: Probe) -> None:
    probe.equal("isinstance(Shoe(2), Deck)", True, "not-a-deck")


@shoe.step("accepts only the sizes that make sense", points=2)
def test_validation(probe: Probe) -> None:
    for decks, stop in [(1, 1), (8, 3), (4, 3), (3, 2), (1, 2), (1, 3)]:
        call = f"len(Shoe(decks={decks}, stopDeal={stop}).cards)"
        probe.equal(call, 52 * decks, {ValueError: "one-deck-refused"} if decks == 1 else None)
    probe.agrees("Shoe", [0, 9, -1, (6, 0), (6, 4), (6, -1), (1, 0), (1, 4)])
    probe.agrees("Shoe", [(2, 2), (2, 3), (3, 3)], "nothing-to-deal")


@shoe.step("has its own rng, unless it is given one")
def test_rng(probe: Probe) -> None:
    shared.expect_generators(probe, "Shoe(2, 1, {})", "own-rng")


def expect_repeatable(probe: Probe, call: str) -> None:
    """Expect `call`, with {} for a shoe, to give the same for two shoes that are seeded alike."""
    kept = probe.attempt("Shoe(2, rng=shoe.rng).rng is shoe.rng") is True
    both = f"{call.format('shoe')} == {call.format('twin')}"
    probe.equal(both, True, "rng-ignored" if kept else "rng-not-kept")


@shoe.step("shuffles all its decks together", seconds=10)
def test_shuffle(probe: Probe) -> None:
    probe.start(TWINS)
    before = faces(probe.value("shoe.cards"))
    probe.run("shoe.shuffle()\ntwin.shuffle()")
    expect_pack(probe, "shoe.cards", PACK * 3, "partly-shuffled")
    after = faces(probe["shoe"].cards)
    for at in (0, 52, 104):
        call, old = f"shoe.cards[{at}:{at + 52}]", sorted(before[at : at + 52])
        if sorted(after[at : at + 52]) == old:
            probe.fail(call, gave="its old cards", expected="a new mix", cause="partly-shuffled")
    expect_repeatable(probe, "[(c.rank, c.suit) for c in {}.cards]")
    if "shuffle" in vars(probe.answer):  # an inherited one was judged in chapter 4
        probe.start("shoe = Shoe(1)")
        shuffler, cards = shared.shuffler_of(partial(probe.answer, 1)), probe["shoe"].cards
        shared.expect_fair(probe, "shoe.shuffle()", shuffler, cards, "own-shuffle-biased")


def deal(probe: Probe, arguments: str) -> tuple[Faces, Faces]:
    """Make `shoe` and deal it, expecting it to be left as it was. Return its cards and the deal."""
    probe.start(f"shoe = Shoe({arguments}, rng=random.Random(2))")
    probe.run("random.Random(3).shuffle(shoe.cards)")
    cards = faces(probe["shoe"].cards)
    dealt = faces(probe.value("iter(shoe)"))
    probe.setup.append("dealt = list(shoe)")
    expect_cards(probe, "shoe.cards", cards, "dealing-changes-cards")
    return cards, dealt


def expect_held_back(probe: Probe, arguments: str, stop: int) -> None:
    cards, dealt = deal(probe, arguments)
    held, target = len(cards) - len(dealt), 52 * stop
    if abs(held - target) > 20:  # a near miss is for the step that counts the cuts
        again = (len(cards) - len(take(probe["shoe"])) for _ in range(20) if len(dealt) <= 6)
        cause = "decks-for-cards" if any(0 < n <= stop + 6 for n in [held, *again]) else None
        if held <= 1 and all(len(take(probe["shoe"])) == len(dealt) for _ in range(20)):
            cause = None if held else "nothing-held-back"
        expected = f"{len(cards) - target - 6} to {len(cards) - target + 6}"
        probe.fail("len(dealt)", gave=str(len(dealt)), expected=expected, cause=cause)
    if dealt != cards[held:]:
        cause = "wrong-end-held" if dealt == cards[: len(dealt)] else None
        expected = f"shoe.cards[{held}:], which is {brief(cards[held:])}"
        probe.fail("dealt", gave=brief(dealt), expected=expected, cause=cause)


@shoe.step("holds back about stopDeal decks, from the front", points=2)
def test_holds_back(probe: Probe) -> None:
    for arguments, stop in [("3", 1), ("3, 2", 2), ("4, 3", 3)]:
        expect_held_back(probe, arguments, stop)


@shoe.step("cuts afresh for each deal, by -6 to 6 from rng", points=3)
def test_cut(probe: Probe) -> None:
    expect_held_back(probe, "3", 1)
    probe.start(TWINS)
    expect_repeatable(probe, "[len(list({})) for _ in range(7)]")
    probe.start("a, b = Shoe(2, rng=random.Random(1)), Shoe(2, rng=random.Random(2))")
    cuts = "[len(list({})) for _ in range(7)]"
    probe.run(f"first, second = {cuts.format('a')}, {cuts.format('b')}")
    probe.equal("first == second and len(set(first)) > 1", False, "seed-ignored")

    def trial(decks: int, stop: int, rng: random.Random) -> Callable[[], int]:
        shoe = probe.answer(decks, stop, rng=rng)
        return lambda: 52 * decks - len(take(shoe))

    for decks, stop in [(2, 1), (3, 2), (4, 3)]:
        probe.setup[:] = [probe.name(f"shoe = Shoe({decks}, {stop})")]
        call, what = f"{52 * decks} - len(list(shoe))", "these numbers held back"
        expect_even_cut(probe, call, partial(trial, decks, stop), 52 * stop, what)


@shoe.step("holds back one card of a single deck", points=2)
def test_one_deck(probe: Probe) -> None:
    for stop in (1, 3):
        cards, dealt = deal(probe, f"1, {stop}")
        sizes = "{len(list(shoe)) for _ in range(9)}"
        probe.equal(sizes, {51}, lambda got: "one-deck-cut" if max(got) <= 6 else None)
        if dealt not in (cards[1:], cards[:-1]):
            probe.fail("dealt", gave=brief(dealt), expected=brief(cards[1:]))


@shoe.step("has independent iterators")
def test_independent(probe: Probe) -> None:
    deal(probe, "2")
    probe.run("first = iter(shoe)\nnext(first)\nsecond = iter(shoe)\nnext(second)\nlist(first)")
    probe.equal("list(second) == []", False, {True: "shared-position"})
    probe.run("old = iter(shoe)\nshoe.shuffle()")
    if not isinstance(probe.attempt("next(old)"), RuntimeError):
        probe.note(
            "A deal from your Shoe goes on after a shuffle. Return an iterator that is built on "
            "`super().__iter__()`, with no `yield`, and it will stop as a Deck's does."
        )


data_shoe = Exercise("DataShoe", like=shoe, names={"Deck": "DataDeck"})


@data_shoe.step("is a dataclass", points=2)
def test_is_a_dataclass(probe: Probe) -> None:
    probe.equal("is_dataclass(DataShoe(2))", True, "not-a-dataclass")
    call = "{'decks', 'stopDeal'} <= {f.name for f in fields(DataShoe)}"
    probe.equal(call, True, "not-a-dataclass")
