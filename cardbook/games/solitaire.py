"""Simulating solitaire, and reporting on it as text, JSON and a plot."""

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.games.batches import run_batches
from cardbook.games.modules import blaming, load_rules
from cardbook.games.plots import plot_to

_REFERENCE = "cardgames.solitaire"
_BATCH = 10_000
_BAR = 40


@dataclass(frozen=True)
class Odds:
    """The outcome of many deals. `left` counts them by the number of cards left."""

    seed: int
    left: Counter[int]

    @property
    def deals(self) -> int:
        """How many games were played."""
        return self.left.total()

    @property
    def win_rate(self) -> float:
        """The fraction that ended with an empty hand."""
        return self.left[0] / self.deals

    @property
    def stderr(self) -> float:
        """The standard error of `win_rate`."""
        return math.sqrt(self.win_rate * (1 - self.win_rate) / self.deals)

    @property
    def mean_left(self) -> float:
        """The average number of cards left."""
        return sum(size * count for size, count in self.left.items()) / self.deals

    def as_json(self) -> dict[str, Any]:
        """The figures, with rates as fractions."""
        return {
            "seed": self.seed,
            "deals": self.deals,
            "wins": self.left[0],
            "win_rate": self.win_rate,
            "stderr": self.stderr,
            "mean_cards_left": self.mean_left,
            "cards_left": dict(sorted(self.left.items())),
        }

    def lines(self) -> Iterator[str]:
        """The figures, and a histogram."""
        wins, tallest = self.left[0], max(self.left.values())
        yield f"Won {wins:,} of {self.deals:,} with seed {self.seed}."
        if wins:
            odds = f"1 in {1 / self.win_rate:.0f}"
            yield f"Win rate: {self.win_rate:.3%} (standard error {self.stderr:.3%}), or {odds}."
        yield f"Cards left on average: {self.mean_left:.2f}"
        yield ""
        yield "Left    Deals"
        for size, count in sorted(self.left.items()):
            yield f"{size:4} {count:8,} {'#' * round(_BAR * count / tallest)}".rstrip()

    def plot(self, path: Path) -> None:
        """Save the histogram."""
        with plot_to(path) as axes:
            shares = [100 * count / self.deals for count in self.left.values()]
            colors = ["#1f63b5" if size else "#c2410c" for size in self.left]
            axes.bar(list(self.left), shares, width=1.6, color=colors)
            title = f"Solitaire: {self.win_rate:.2%} of {self.deals:,} deals won"
            axes.set(title=title, xlabel="Cards left (0 is a win)", ylabel="Share of deals (%)")


@dataclass(frozen=True)
class Game:
    """One game, the `number`th that was played. `moves` is empty unless it was traced."""

    seed: int
    number: int
    cards: list[str]
    left: list[str]
    moves: list[dict[str, Any]]

    def as_json(self) -> dict[str, Any]:
        """The game, with each card as text."""
        facts = {"seed": self.seed, "deals": self.number, "won": not self.left}
        return facts | {"cards": self.cards, "left": self.left, "moves": self.moves}

    def lines(self) -> Iterator[str]:
        """Each move, or else the cards as dealt; and then the outcome."""
        for move in self.moves:
            action = ["deal", move["dealt"]] if move["dealt"] else ["remove", *move["removed"]]
            yield f"{' '.join(action):18} | {' '.join(move['hand'])}".rstrip()
        if not self.moves:
            yield from (" ".join(self.cards[at : at + 13]) for at in range(0, len(self.cards), 13))
        outcome = f"lost, with {len(self.left)} cards left" if self.left else "won"
        yield f"Game {self.number:,} with seed {self.seed} is {outcome}."


def many_games(deals: int, *, seed: int, jobs: int | None, module: Path | None) -> Odds:
    """Play `deals` games. The result depends on the seed, and not on `jobs`."""
    load_rules(module, _REFERENCE, "tally")  # a bad file is refused before any worker starts
    batches = run_batches(partial(_batch, module), deals, size=_BATCH, seed=seed, jobs=jobs)
    return Odds(seed, sum(batches, Counter[int]()))


def one_game(*, until_win: bool, trace: bool, seed: int, module: Path | None) -> Game:
    """Play the seed's first game, or its first winning one."""
    rules = load_rules(module, _REFERENCE, "Deck", "play", "trace", "first_win")
    rng = random.Random(seed)
    with blaming(module):
        number, cards = rules.first_win(rng) if until_win else (1, rng.sample(rules.Deck(), 52))
        moves = [
            {"dealt": m.dealt and str(m.dealt), "removed": _text(m.removed), "hand": _text(m.hand)}
            for m in (rules.trace(cards) if trace else ())
        ]
        return Game(seed, number, _text(cards), _text(rules.play(cards)), moves)


def _batch(module: Path | None, seed: str, deals: int) -> Counter[int]:
    rules = load_rules(module, _REFERENCE)
    with blaming(module):
        left = Counter[int](rules.tally(deals, random.Random(seed)))
        if left.total() != deals or not all(type(size) is int for size in left):
            raise CardbookError(f"{module}: its tally does not count each deal by the cards left")
    return left


def _text(cards: list[object]) -> list[str]:
    return [str(card) for card in cards]
