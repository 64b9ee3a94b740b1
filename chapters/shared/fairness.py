"""Whether a shuffle is fair, whatever its algorithm.

A shuffle of three or four cards has so few results that each can be counted, often exactly. Some
faults show only in a whole deck, and some fair shuffles work only on one, so whole decks are
measured too: briefly, unless the few cards could not be tried or something looks suspicious.
"""

import math
import operator
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import chain, permutations, repeat
from typing import Any

from . import chances
from .chances import GUILTY, SUSPICIOUS, GiveUp, Metered, Tally, Trial, bars, every_way, is_even

Order = bytes
"""For each place after a shuffle, the place that its card came from; 255 for a stranger."""
Shuffler = Callable[[random.Random], Callable[[list[Any]], Sequence[Any]]]
"""Given a generator, a function from a list of cards to those cards shuffled."""

_GLANCE, _PEEK, _LOOK, _STARE, _PROOF = 24, 120, 300, 2500, 5000  # numbers of whole decks
_ID = object.__hash__  # tells objects apart as `id` does, but raises no audit event
_ORDERS = {size: list(map(bytes, permutations(range(size)))) for size in (3, 4)}
_DRAWS = 1_500_000  # a shuffle that draws very often gets smaller samples


@dataclass(frozen=True)
class Bias:
    """Evidence against a shuffle. `cause` is an id in the chapter's hints.toml."""

    cause: str
    gave: str
    expected: str
    picture: str = ""


def bias_of(
    shuffler: Shuffler, cards: list[Any], key: Callable[[Any], Hashable], seed: int = 1
) -> Bias | None:
    """What is unfair about a shuffle of up to 128 cards, or None. `key` tells them apart."""

    def trial(size: int) -> Trial:
        by_id, by_key = ({f(c): at for at, c in enumerate(cards[:size])} for f in (_ID, key))

        def order_of(shuffled: Sequence[Any]) -> Order:
            if 255 not in (order := bytes(map(by_id.get, map(_ID, shuffled), repeat(255)))):
                return order  # quick, unless it made copies
            return bytes(map(by_key.get, map(key, shuffled), repeat(255)))

        return lambda rng: partial(lambda shuffle: order_of(shuffle(cards[:size])), shuffler(rng))

    try:
        bias, decks = _try_a_few(trial, seed)
    except (Exception, GiveUp):  # it is written for a whole deck, as it may be
        bias, decks = None, _STARE
    return bias or _try_whole_decks(trial(len(cards)), len(cards), decks, seed)


def _try_a_few(trial: Callable[[int], Trial], seed: int) -> tuple[Bias | None, int]:
    """The bias in shuffles of a few cards, and how many whole decks are still worth trying."""
    for size in _ORDERS:
        if (tally := every_way(trial(size))) is None:
            break
        if not is_even(tally.counts, _ORDERS[size]):
            if tally != every_way(trial(size)):
                break
            return _few_card_bias(tally, size), _STARE
    else:
        return None, _GLANCE
    trial(4)(meter := Metered(0))()
    if meter.draws > 200:
        return None, _STARE
    if tally := chances.uneven_sample(trial(4), _ORDERS[4], 3000, seed):
        return _few_card_bias(tally, 4), _STARE
    # Whole numbers too large to try one by one are often sort keys, whose ties are a faint bias.
    return None, _LOOK if meter.floats else _STARE


def _few_card_bias(tally: Tally, size: int) -> Bias | None:
    counts, orders = tally.counts, _ORDERS[size]
    if len(counts) == 1 or not counts.keys() <= set(orders):
        return None  # it does not shuffle so few cards at all
    stays = [sum(order[place] == place for order in counts) for place in range(size)]
    if not any(stays):
        cause = "never-stays"
    elif len(counts) in stays:
        cause = "never-moves"
    elif set(orders) - counts.keys() == {orders[0]}:
        cause = "never-unchanged"
    else:
        cause = "orders-missing" if len(counts) < len(orders) else "uneven-orders"
    ranked = sorted(orders, key=lambda order: -counts[order])
    shown = {"".join("ABCD"[i] for i in order): counts[order] for order in ranked[:3] + ranked[-3:]}
    which = "these orders" if size == 3 else "these commonest and rarest orders"
    gave = f"{which} of just the cards {'ABCD'[:size]}, in {tally.scope}"
    return Bias(cause, gave, f"all {len(orders)} orders equally often", bars(shown))


def _try_whole_decks(trial: Trial, size: int, decks: int, seed: int) -> Bias | None:
    try:
        trial(meter := Metered(0))()
        most = _PROOF if decks == _GLANCE else _DRAWS // max(meter.draws, 1)
    except GiveUp:
        most = _GLANCE
    run, whole = trial(random.Random(seed)), bytes(range(size))
    # Each sample is fresh. A peek can convict a gross bias, but clears nobody.
    screens = {_GLANCE: (_GLANCE, _LOOK), _LOOK: (_LOOK,), _STARE: (_PEEK, _STARE)}[decks]
    for count, limit in [*((count, SUSPICIOUS) for count in screens), (_PROOF, GUILTY)]:
        orders = [run() for _ in range(min(count, most))]
        if any(len(order) != size or whole.translate(None, order) for order in orders):
            return Bias("cards-lost", "some cards lost or repeated", "the same cards, reordered")
        if (different := len(set(orders))) < len(orders):
            gave = f"only {different} different in {len(orders):,} shuffles of one starting order"
            return Bias("same-order", gave, "a new order every time")
        found = [(score, bias) for score, bias in _measures(orders) if score > limit]
        if not found and count != _PEEK:
            return None
        if count > _GLANCE and any(score > GUILTY + 2 for score, _ in found):
            break
    return next((bias for score, bias in found if score > GUILTY), None)


def _measures(orders: list[Order]) -> Iterator[tuple[float, Bias]]:
    """Scores in standard deviations, each with what to say if it is high; the plainest first."""
    count, size, flat = len(orders), len(orders[0]), b"".join(orders)
    for end, column in enumerate(columns := [[0] * size for _ in range(size)]):
        for start in flat[end::size]:
            column[start] += 1
    cells, fair, steps = list(chain(*columns)), count / size, _steps(flat, size)

    def cell(cause: str, times: int, start: int, end: int) -> tuple[float, Bias]:
        gave = f"the card at [{start}] ended at [{end}] in {times:,} of {count:,} shuffles"
        # The 1.5 allows for this being the most extreme of all the cells.
        return _binomial_score(times, count, 1 / size) - 1.5, Bias(cause, gave, f"about {fair:.0f}")

    def average(cause: str, what: str, total: int, mean: float, var: float) -> tuple[float, Bias]:
        gave = f"{what}: {total / count:.2f} on average, in {count:,} shuffles"
        picture = bars({"yours": total / count, "fair": mean})
        score = abs(total - count * mean) / math.sqrt(count * var)
        return score, Bias(cause, gave, f"about {mean:.2f}", picture)

    if count in (stays := cells[:: size + 1]):
        yield cell("never-moves", count, stays.index(count), stays.index(count))
    cause = "under-mixed" if sum(stays) > count else "uneven-orders"
    yield average(cause if any(stays) else "never-stays", "cards left in place", sum(stays), 1, 1)
    inverses = [each[:size] for each in map(bytes.maketrans, orders, repeat(bytes(range(size))))]
    told = ("neighbours that are in their old order", "old neighbours that kept their order")
    for what, each in zip(told, (steps, _steps(b"".join(inverses), size)), strict=True):
        rises = len(each.translate(None, bytes(range(128))))
        yield average("under-mixed", what, rises, (size - 1) / 2, (size + 1) / 12)
    yield average("under-mixed", "old neighbours still together", steps.count(129), 1 - 1 / size, 1)
    odd = _count_odd(flat, size)
    cause = "orders-missing" if odd in (0, count) else "uneven-orders"
    yield average(cause, "orders that take an odd number of swaps", odd, 0.5, 0.25)

    for at in (cells.index(min(cells)), cells.index(max(cells))):
        cause = "uneven-orders" if cells[at] else "orders-missing"
        yield (extreme := cell(cause, cells[at], at % size, at // size))
    squares = (sum(map(operator.mul, cells, cells)) / fair - count * size) * (size - 1) / size
    yield chances.chi_square_score(squares, (size - 1) ** 2), extreme[1]


def _steps(rows: bytes, size: int) -> bytes:
    """128 plus each step from a number to the next in its row. One long sum gives them all."""
    low, high = (b"".join(rows[at + by :: size] for at in range(size - 1)) for by in (0, 1))
    start, end, middle = map(int.from_bytes, (low, high, bytes([128]) * len(low)))
    return (middle + end - start).to_bytes(len(low))


def _binomial_score(hits: int, tries: int, chance: float) -> float:
    """A score z whose tail has a chance of at most exp(-z * z / 2), by Chernoff's bound."""
    sides = [(hits, tries * chance), (tries - hits, tries * (1 - chance))]
    return math.sqrt(abs(2 * sum(seen * math.log(seen / due) for seen, due in sides if seen)))


def _count_odd(rows: bytes, size: int) -> int:
    """How many rows have an odd number of pairs out of order, by long sums over whole columns."""
    columns = [int.from_bytes(rows[at::size]) for at in range(size)]
    tops, odd = int.from_bytes(bytes([128]) * (len(rows) // size)), 0
    for at, column in enumerate(columns, 1):  # 128 + a - b keeps its top bit only where a > b
        odd = reduce(operator.xor, map((tops + column).__sub__, columns[at:]), odd)
    return (odd & tops).bit_count()
