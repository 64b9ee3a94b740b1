"""Simulating blackjack, and reporting on it as text, JSON and a plot."""

import math
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cardbook.games.batches import run_batches
from cardbook.games.blackjack_classes import classes_for, quick_classes
from cardbook.games.modules import blaming
from cardbook.games.plots import plot_to
from cardgames.blackjack import Rules
from cardgames.blackjack.quick import QuickRandom

STRATEGIES = {"basic": "BasicStrategy", "dealer": "CopyDealer", "hilo": "HiLo"}
_BATCH = 10_000
_POINTS = 200
_Z = 1.96


@dataclass(frozen=True)
class Totals:
    """Sums over some rounds, in smallest bets. Those of two batches add up.

    >>> (Totals(2, 2, -2, 2) + Totals(2, 2, 0, 2)).house_edge
    0.5
    """

    rounds: int = 0
    first_bets: float = 0
    gain: float = 0
    squares: float = 0

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def house_edge(self) -> float:
        """What the player lost, as a fraction of the first bets."""
        return 0.0 - self.gain / self.first_bets

    @property
    def deviation(self) -> float:
        """The standard deviation of one round's gain."""
        return math.sqrt(max(self.squares - self.gain**2 / self.rounds, 0) / (self.rounds - 1))

    @property
    def stderr(self) -> float:
        """The standard error of `house_edge`."""
        return self.deviation * math.sqrt(self.rounds) / self.first_bets

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of `house_edge`."""
        return self.house_edge - _Z * self.stderr, self.house_edge + _Z * self.stderr


@dataclass(frozen=True)
class Odds:
    """The outcome of a simulation. `history` has the totals so far at some points on the way."""

    strategy: str
    rules: Rules
    seed: int
    history: list[Totals]

    @property
    def totals(self) -> Totals:
        """The sums over the whole run."""
        return self.history[-1]

    def as_json(self) -> dict[str, Any]:
        """The figures, with rates as fractions."""
        totals = self.totals
        return {
            "strategy": self.strategy,
            "rules": asdict(self.rules) | {"payout": float(self.rules.payout)},
            "seed": self.seed,
            "rounds": totals.rounds,
            "house_edge": totals.house_edge,
            "stderr": totals.stderr,
            "interval": totals.interval,
            "mean_bet": totals.first_bets / totals.rounds,
            "mean_gain": totals.gain / totals.rounds,
            "deviation": totals.deviation,
        }

    def lines(self) -> Iterator[str]:
        """The figures, for a person."""
        totals = self.totals
        low, high = totals.interval
        yield f"Played {totals.rounds:,} rounds as {STRATEGIES[self.strategy]}, seed {self.seed}."
        yield f"House edge: {totals.house_edge:.3%} (standard error {totals.stderr:.3%})"
        yield f"95% confidence interval: {low:.3%} to {high:.3%}"
        yield (
            f"A round, in smallest bets: first bet {totals.first_bets / totals.rounds:.2f}, "
            f"gain {totals.gain / totals.rounds:+.4f}, deviation {totals.deviation:.2f}"
        )
        if low <= 0 <= high:
            yield "The interval includes 0: it takes more --rounds to tell who is ahead."
        elif high < 0:
            yield "The edge is negative: the player is ahead."

    def plot(self, path: Path) -> None:
        """Save a chart of how the estimate settled."""
        with plot_to(path) as axes:
            rounds = [totals.rounds for totals in self.history]
            edges = [100 * totals.house_edge for totals in self.history]
            margins = [100 * _Z * totals.stderr for totals in self.history]
            axes.axhline(0, color="#444", linewidth=0.8)
            axes.errorbar(rounds, edges, margins, marker=".", color="#1f63b5", ecolor="#9dbde3")
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.locator_params(axis="x", nbins=6)
            axes.set(
                title=f"{STRATEGIES[self.strategy]}: a house edge of {self.totals.house_edge:.2%}",
                xlabel="Rounds played",
                ylabel="House edge so far (%), with its 95% interval",
            )


def measure(
    strategy: str,
    rounds: int,
    rules: Rules,
    *,
    seed: int,
    jobs: int | None = None,
    module: Path | None = None,
) -> Odds:
    """Play at least two rounds, in memory that does not grow with their number."""
    work = partial(_play_batch, strategy, asdict(rules), module)
    totals, history = Totals(), list[Totals]()
    for batch in run_batches(work, rounds, size=_BATCH, seed=seed, jobs=jobs):
        totals += batch
        if totals.rounds * _POINTS >= (len(history) + 1) * rounds or totals.rounds == rounds:
            history.append(totals)
    return Odds(strategy, rules, seed, history)


def _play_batch(
    strategy: str, settings: dict[str, Any], module: Path | None, seed: str, rounds: int
) -> Totals:
    classes = classes_for(module) if module else quick_classes()
    bets = gains = squares = 0.0
    with blaming(module):
        player, rules = getattr(classes, STRATEGIES[strategy])(), classes.Rules(**settings)
        for bet, gain in classes.play_rounds(player, rounds, rules, rng=QuickRandom(seed)):
            bets += bet
            gains += gain
            squares += gain * gain
    return Totals(rounds, bets, gains, squares)
