"""The judge of shuffles passes every fair one and fails every biased one, whatever the seed."""

import functools
import importlib
import itertools
import math
import random
import sys
from pathlib import Path
from types import ModuleType

import pytest

package = sys.modules.setdefault("shared_checks", ModuleType("shared_checks"))
package.__path__ = [str(Path(__file__).parents[2] / "chapters" / "shared")]
chances = importlib.import_module("shared_checks.chances")
fairness = importlib.import_module("shared_checks.fairness")


def swaps(places, pick):
    def shuffle(cards, rng):
        for i in places(len(cards)):
            j = pick(rng, i, len(cards))
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    return shuffle


def down(n):
    return range(n - 1, 0, -1)


def library(cards, rng):
    rng.shuffle(cards)
    return cards


def inside_out(cards, rng):
    out = []
    for card in cards:
        out.insert(rng.randint(0, len(out)), card)
    return out


def until_all_are_drawn(cards, rng):
    drawn = {}
    while len(drawn) < 52:
        drawn[rng.choice(cards)] = None
    return list(drawn)


def one_big_number(cards, rng):
    number, out = rng.randrange(math.factorial(52)), []
    while cards:
        number, at = divmod(number, len(cards))
        out.append(cards.pop(at))
    return out


def riffles(times):
    def shuffle(cards, rng):
        for _ in range(times):
            sides = [rng.getrandbits(1) for _ in cards]
            halves = [iter(cards[: sides.count(0)]), iter(cards[sides.count(0) :])]
            cards = [next(halves[side]) for side in sides]
        return cards

    return shuffle


def random_swaps(times):
    def shuffle(cards, rng):
        for _ in range(times):
            i, j = rng.choices(range(len(cards)), k=2)
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    return shuffle


def cut(cards, rng):
    at = rng.randrange(len(cards))
    return cards[at:] + cards[:at]


def reseeded(cards, rng):
    rng.seed(7)
    return library(cards, rng)


def is_odd(order):
    return sum(a > b for a, b in itertools.combinations(order, 2)) % 2


def even_orders_only(cards, rng):
    rng.shuffle(cards)
    if len(cards) == 52 and is_odd(cards):
        cards[:2] = cards[1::-1]
    return cards


def keys(draw):
    return lambda cards, rng: sorted(cards, key=lambda _: draw(rng))


FAIR = {
    "library": library,
    "down": swaps(down, lambda rng, i, n: rng.randint(0, i)),
    "up": swaps(range, lambda rng, i, n: rng.randrange(i, n)),
    "growing": swaps(range, lambda rng, i, n: rng.randint(0, i)),
    "floats": swaps(down, lambda rng, i, n: int(rng.random() * (i + 1))),
    "bits": swaps(down, lambda rng, i, n: rng.getrandbits(64) % (i + 1)),
    "just 52": swaps(lambda n: down(52), lambda rng, i, n: rng.randint(0, i)),
    "inside out": inside_out,
    "sample": lambda cards, rng: rng.sample(cards, len(cards)),
    "sample 52": lambda cards, rng: rng.sample(cards, 52),
    "pop": lambda cards, rng: [cards.pop(rng.randrange(len(cards))) for _ in cards[:]],
    "keys": keys(lambda rng: rng.random()),
    "large keys": keys(lambda rng: rng.randrange(2**64)),
    "reversed": lambda cards, rng: library(cards, rng)[::-1],
    "twice": lambda cards, rng: library(library(cards, rng), rng),
    "then cut": lambda cards, rng: cut(library(cards, rng), rng),
    "own generator": lambda cards, rng: library(cards, random.Random(rng.random())),
    "until all are drawn": until_all_are_drawn,
    "one big number": one_big_number,
}
BIASED = {
    "any place": swaps(range, lambda rng, i, n: rng.randrange(n)),
    "any place, floats": swaps(range, lambda rng, i, n: int(rng.random() * n)),
    "any place of 52": swaps(lambda n: range(52), lambda rng, i, n: rng.randrange(52)),
    "any place, twice": swaps(lambda n: [*range(n)] * 2, lambda rng, i, n: rng.randrange(n)),
    "Sattolo": swaps(down, lambda rng, i, n: rng.randrange(i)),
    "Sattolo on 52": swaps(lambda n: down(52), lambda rng, i, n: rng.randrange(i)),
    "one short": swaps(lambda n: down(n)[:-1], lambda rng, i, n: rng.randint(0, i)),
    "one short on 52": swaps(lambda n: down(52)[:-1], lambda rng, i, n: rng.randint(0, i)),
    "rounded": swaps(down, lambda rng, i, n: round(rng.random() * i)),
    "six bits": swaps(down, lambda rng, i, n: rng.getrandbits(6) % (i + 1)),
    "3 riffles": riffles(3),
    "7 riffles": riffles(7),
    "cuts": lambda cards, rng: cut(cut(cards, rng), rng),
    "52 swaps": random_swaps(52),
    "even orders only": even_orders_only,
    "comparator": lambda cards, rng: sorted(
        cards, key=functools.cmp_to_key(lambda a, b: rng.choice((-1, 1)))
    ),
    "keys to 52": keys(lambda rng: rng.randrange(52)),
    "keys to 1000": keys(lambda rng: rng.randint(1, 1000)),
    "top half": lambda cards, rng: library(cards[:26], rng) + cards[26:],
    "each half": lambda cards, rng: library(cards[:26], rng) + library(cards[26:], rng),
    "last stays": lambda cards, rng: library(cards[:51], rng) + cards[51:],
    "first stays": lambda cards, rng: cards[:1] + library(cards[1:], rng),
    "reseeded": reseeded,
    "few seeds": lambda cards, rng: library(cards, random.Random(rng.randrange(1000))),
    "with replacement": lambda cards, rng: rng.choices(cards, k=len(cards)),
}


def judged(shuffle, seed):
    def shuffler(rng):
        return lambda cards: shuffle(cards, rng)

    return fairness.bias_of(shuffler, list(range(52)), int, seed)


@pytest.mark.parametrize("name", FAIR)
def test_a_fair_shuffle_passes(name):
    assert [judged(FAIR[name], seed) for seed in range(2)] == [None, None]


@pytest.mark.parametrize("name", BIASED)
def test_a_biased_shuffle_fails(name):
    assert judged(BIASED[name], 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda cards: list(map(float, cards)), None),
        (lambda cards: cards[1:], "cards-lost"),
        (lambda cards: [*cards, cards[0]], "cards-lost"),
        (lambda cards: [cards[1], *cards[1:]], "cards-lost"),
        (lambda cards: [255, *cards[1:]], "cards-lost"),
    ],
    ids=["copies", "one fewer", "one more", "one twice", "a stranger"],
)
def test_a_shuffle_must_give_back_the_same_cards_or_copies_of_them(change, cause):
    bias = judged(lambda cards, rng: change(rng.sample(cards, len(cards))), 0)
    assert (bias and bias.cause) == cause


def test_swapping_with_any_place_is_counted_exactly():
    bias = judged(BIASED["any place"], 0)
    assert "27 equally likely" in bias.gave
    assert [line.split()[-1] for line in bias.picture.splitlines()] == list("555444")


@pytest.mark.parametrize(
    ("draw", "even"),
    [
        (lambda rng: rng.randint(-6, 6), True),
        (lambda rng: int(rng.random() * 13) - 6, True),
        (lambda rng: rng.choices(range(-6, 7))[0], True),
        (lambda rng: int(rng.random() * 13_000) % 13 - 6, True),  # which no grid shows
        (lambda rng: int(rng.random() ** 1.2 * 13) - 6, False),
        (lambda rng: rng.randrange(-6, 6), False),
        (lambda rng: rng.randint(-6, 7), False),
        (lambda rng: rng.randint(0, 6) * rng.choice((-1, 1)), False),
        (lambda rng: round(rng.uniform(-6, 6)), False),
        (lambda rng: int(rng.uniform(-7, 7)), False),
    ],
)
def test_a_cut_is_judged_by_its_results(draw, even):
    for seed in range(5):
        tally = chances.unevenness(lambda rng: lambda: draw(rng), range(-6, 7), 1300, seed)
        assert (tally is None) == even


def test_a_cut_from_one_float_is_cleared_without_a_sample():
    drawn = []

    def cut(rng):
        drawn.append(rng.random())
        return int(drawn[-1] * 13) - 6

    assert chances.unevenness(lambda rng: lambda: cut(rng), range(-6, 7), 1300) is None
    assert len(set(drawn)) == len(drawn) == 130


@pytest.mark.parametrize("size", [2, 52, 128])
def test_the_steps_between_neighbours_are_those_that_subtraction_gives(size):
    rng = random.Random(size)
    rows = [rng.sample(range(size), size) for _ in range(20)] + [[size - 1, 0] * (size // 2)]
    steps = fairness._steps(b"".join(map(bytes, rows)), size)
    assert list(steps) == [128 + row[at + 1] - row[at] for at in range(size - 1) for row in rows]


@pytest.mark.parametrize("size", [1, 2, 3, 52, 128])
def test_the_odd_orders_are_those_that_counting_pairs_gives(size):
    rng = random.Random(size)
    rows = [rng.sample(range(size), size) for _ in range(20)] + [[*reversed(range(size))]]
    for count in range(1, len(rows) + 1):
        odd = fairness._count_odd(b"".join(map(bytes, rows[:count])), size)
        assert odd == sum(map(is_odd, rows[:count]))
