"""How likely each result of a random function is: exactly if that is cheap, or else by sampling.

A function under test is given as a `Trial`, so that it can be built on a generator of our own.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

Trial = Callable[[random.Random], Callable[[], Any]]

SUSPICIOUS = 2.7
"""In standard deviations. A small sample that is this far out earns a large one."""
GUILTY = 6.5
"""A large, fresh sample must be this far out to fail: under 1 in 10**9 for a normal score."""

_MOST_PATHS = 1000
_MOST_DRAWS = 20_000


class GiveUp(BaseException):
    """Ends a trial from inside the generator. `except Exception` in an answer does not catch it."""


class Metered(random.Random):
    """An ordinary generator that counts its draws, and ends a loop that would draw for ever."""

    draws = floats = 0

    def random(self) -> float:
        self._count()
        self.floats += 1
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self._count()
        return super().getrandbits(k)

    def _count(self) -> None:
        self.draws += 1
        if self.draws > _MOST_DRAWS:
            raise GiveUp


class _Rigged(Metered):
    """Once it has a `script`, answers each request for a whole number from that, and then with 0.

    `randrange`, `randint`, `choice`, `sample` and `shuffle` all come through `_randbelow`. A float
    is one of `grid` evenly spaced ones. Any other use of the generator gives up.
    """

    script: list[int] | None = None
    sizes: list[int]
    grid = 0

    def random(self) -> float:
        is_swept = self.grid and self.script is not None
        return (self._randbelow(self.grid) + 0.5) / self.grid if is_swept else super().random()

    def _randbelow(self, size: int) -> int:
        if self.script is None:
            return self.getrandbits(size.bit_length() + 32) % size
        self.sizes.append(size)
        if math.prod(self.sizes) > _MOST_PATHS or len(self.sizes) > 100:
            raise GiveUp
        if len(self.script) < len(self.sizes):
            self.script.append(0)
        return self.script[len(self.sizes) - 1]

    def seed(self, *args: Any, **options: Any) -> None:
        self._count()
        super().seed(*args, **options)

    def _count(self) -> None:
        if self.script is not None:
            raise GiveUp


@dataclass(frozen=True)
class Tally:
    """How often each result came: over every way that the draws can fall, or in a sample."""

    counts: Counter[Any]
    exact: bool

    @property
    def scope(self) -> str:
        """What was counted, in words."""
        what = "equally likely ways that rng can fall" if self.exact else "tries"
        return f"{'the ' * self.exact}{self.counts.total():,} {what}"


def every_way(trial: Trial, grid: int = 0) -> Tally | None:
    """The exact tally, or None if the draws are too many, or are floats without a `grid`."""
    run = trial(rng := _Rigged(0))
    rng.grid, paths, script = grid, list[tuple[Any, int]](), list[int]()
    while script or not paths:
        rng.script, rng.sizes = script, []
        try:
            paths.append((run(), math.prod(rng.sizes)))
        except GiveUp:
            return None
        if not script or len(script) != len(rng.sizes):
            return None  # it draws nothing, or its path depends on more than the draws
        while script and script[-1] + 1 >= rng.sizes[len(script) - 1]:
            script.pop()
        if script:
            script[-1] += 1
    ways = math.lcm(*(odds for _, odds in paths))
    counts = Counter[Any]()
    for result, odds in paths:
        counts[result] += ways // odds
    return Tally(counts, exact=True)


def is_even(counts: Mapping[Any, int], results: Collection[Any]) -> bool:
    """Whether just these results came, and all equally often."""
    return counts.keys() == set(results) and len(set(counts.values())) == 1


def uneven_sample(trial: Trial, results: Collection[Any], tries: int, seed: int) -> Tally | None:
    """A sample which proves that the results are not just these, all equally likely; or None."""
    run = trial(random.Random(seed))
    for size, limit in ((tries, SUSPICIOUS), (8 * tries, GUILTY)):
        counts = Counter(run() for _ in range(size))
        if not counts.keys() <= set(results):
            break
        mean = size / len(results)
        squares = sum((counts[result] - mean) ** 2 for result in results) / mean
        if chi_square_score(squares, len(results) - 1) < limit:
            return None
    return Tally(counts, exact=False)


def unevenness(trial: Trial, results: Collection[Any], tries: int, seed: int = 0) -> Tally | None:
    """Evidence that the results are not just these, all equally likely; or None if they are."""
    tally = every_way(trial, 10 * len(results))  # a grid can clear a function, but not convict it
    if tally and is_even(tally.counts, results):
        return None
    if tally and tally == every_way(trial):
        return tally
    return uneven_sample(trial, results, tries, seed)


def chi_square_score(squares: float, freedom: int) -> float:
    """A chi-square statistic in standard deviations, by Wilson and Hilferty's cube root."""
    variance = 2 / (9 * freedom)
    return (math.cbrt(squares / freedom) - 1 + variance) / math.sqrt(variance)


def bars(heights: Mapping[str, float]) -> str:
    """A bar chart in text, narrow enough for a phone."""
    top, width = max(heights.values()) or 1, max(map(len, heights))
    return "\n".join(
        f"{label:>{width}} {'#' * round(20 * height / top):20} {round(height, 2):,g}"
        for label, height in heights.items()
    )
