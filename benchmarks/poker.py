"""Time `cardgames.poker.evaluate` against treys and, if it is installed, eval7.

    python benchmarks/poker.py

Every evaluator gets the same seeded hands, already in its own form. They take turns, and each
keeps its best round of CPU time, so that a busy machine disturbs the ratios little.
"""

import importlib.util
import platform
import random
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

import treys

from cardgames.poker import Card, Deck, evaluate, plain

HANDS, ROUNDS = 20_000, 7
Run = Callable[[], Iterable[Any]]


def contestants(hands: Sequence[list[Card]]) -> dict[str, Run]:
    """For each evaluator, a function that evaluates all the hands."""
    theirs = [[treys.Card.new(str(card)) for card in hand] for hand in hands]
    evaluator = treys.Evaluator()
    runs: dict[str, Run] = {
        "treys": lambda: map(evaluator.evaluate, theirs, repeat([])),
        "cardgames": lambda: map(evaluate, hands),
        "cardgames, plain": lambda: map(plain.evaluate, hands),
    }
    if importlib.util.find_spec("eval7"):
        import eval7

        compiled = [[eval7.Card(str(card)) for card in hand] for hand in hands]
        runs["eval7 (compiled)"] = lambda: map(eval7.evaluate, compiled)
    return runs


def seconds(run: Run) -> float:
    """The CPU time of one run."""
    start = time.process_time()
    deque(run(), maxlen=0)
    return time.process_time() - start


def main() -> None:
    """Print the time that the tables take to build, then each evaluator's speed."""
    rng = random.Random(13)
    cards = Deck(rng=rng).cards
    print(f"Python {platform.python_version()}, {HANDS:,} hands, best of {ROUNDS} rounds")
    print(f"First call, which builds the tables: {seconds(lambda: [evaluate(cards[:5])]):.2f} s")
    for size in (5, 7):
        runs = contestants([rng.sample(cards, size) for _ in range(HANDS)])
        if list(runs["cardgames"]()) != list(runs["treys"]()):
            raise SystemExit("cardgames and treys disagree")
        rounds = [{name: seconds(run) for name, run in runs.items()} for _ in range(ROUNDS)]
        best = {name: min(times[name] for times in rounds) for name in runs}
        print(f"\n{size} cards              µs a hand   speed, treys = 1")
        for name, taken in best.items():
            print(f"{name:20}{taken / HANDS * 1e6:10.2f}{best['treys'] / taken:19.2f}")
    if not importlib.util.find_spec("eval7"):
        print("\neval7 is not installed: `pip install eval7` adds it.")


if __name__ == "__main__":
    main()
