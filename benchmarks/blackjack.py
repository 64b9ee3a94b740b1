"""The house edge, speed and memory of `cardbook simulate blackjack`, on one core.

python benchmarks/blackjack.py [--rounds N] [--strategy basic|dealer]
"""

import argparse
import multiprocessing
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import psutil

from cardbook.games.blackjack_odds import Totals, measure
from cardgames.blackjack import Rules, Shoe

EDGES = {"basic": 0.0043, "dealer": 0.0569}
CARDS_A_ROUND = 5.5
SEED = 1


@dataclass(frozen=True)
class Run:
    """One simulation, in a process of its own."""

    totals: Totals
    seconds: float
    peak_megabytes: float


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    if sys.platform == "win32":
        return float(psutil.Process().memory_info().peak_wset) / 2**20
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def simulate(strategy: str, rounds: int) -> Run:
    """Time a simulation in CPU seconds."""
    start = time.process_time()
    totals = measure(strategy, rounds, Rules(), seed=SEED, jobs=1).totals
    return Run(totals, time.process_time() - start, peak_megabytes())


def in_fresh_process(strategy: str, rounds: int) -> Run:
    """So that one run's peak memory does not hide another's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(simulate, strategy, rounds).result()


def bare_seconds_a_round(shoes: int = 5000) -> float:
    """The peer: shuffling and dealing a round's worth of the same cards, with no game."""
    shoe, cards = Shoe(6, rng=random.Random(SEED)), 0
    start = time.process_time()
    for _ in range(shoes):
        shoe.shuffle()
        cards += len(list(shoe))
    return (time.process_time() - start) / cards * CARDS_A_ROUND


def report(strategy: str, rounds: int) -> bool:
    """Print one strategy's figures, and say whether its edge is the known one."""
    small = in_fresh_process(strategy, max(rounds // 100, 2))
    run, bare = in_fresh_process(strategy, rounds), bare_seconds_a_round()
    totals = run.totals
    distance = abs(totals.house_edge - EDGES[strategy]) / totals.stderr
    print(f"{strategy}: {rounds:,} rounds")
    print(f"  house edge   {totals.house_edge:.3%}, standard error {totals.stderr:.3%}")
    print(f"  known edge   {EDGES[strategy]:.2%}, {distance:.1f} standard errors away")
    print(f"  deviation    {totals.deviation:.3f} bets a round")
    print(f"  speed        {rounds / run.seconds:,.0f} rounds per CPU second")
    print(f"  time         {run.seconds / rounds / bare:.1f} times bare shuffling and dealing")
    for each in (small, run):
        print(f"  peak memory  {each.peak_megabytes:.1f} MB for {each.totals.rounds:,} rounds")
    return distance <= 3


def main() -> None:
    """Exit with status 1 if an edge is more than three standard errors out."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10_000_000)
    parser.add_argument("--strategy", choices=EDGES, action="append")
    arguments = parser.parse_args()
    verdicts = [report(strategy, arguments.rounds) for strategy in arguments.strategy or EDGES]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
