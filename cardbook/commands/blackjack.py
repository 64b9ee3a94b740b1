"""`cardbook play blackjack` and `cardbook simulate blackjack`."""

import re
from contextlib import suppress
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardbook.base.errors import CardbookError
from cardbook.commands.games import (
    AsJson,
    Jobs,
    chosen_seed,
    play,
    print_json,
    require_at_least,
    simulate,
)
from cardbook.rendering.console import complain, say

if TYPE_CHECKING:
    from cardgames.blackjack import Rules

_MOST_MONEY = 10**12

Decks = Annotated[int, typer.Option(help="Decks in the shoe: 1 to 8.")]
StopDeal = Annotated[int, typer.Option(help="Decks left undealt: 1 to 3.")]
HitSoft17 = Annotated[
    bool, typer.Option("--hit-soft-17/--stand-soft-17", help="What the dealer does.")
]
DoubleAfterSplit = Annotated[bool, typer.Option(help="Whether a split hand may double.")]
Payout = Annotated[str, typer.Option(metavar="A:B", help="What a blackjack pays.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same cards.")]
Module = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Use the classes in your own blackjack.py.")
]


class StrategyName(StrEnum):
    """The strategies that can be simulated."""

    BASIC = "basic"
    DEALER = "dealer"
    HILO = "hilo"


@play.command("blackjack")
def play_command(
    seats: Annotated[int, typer.Option(help="People who share the keyboard: 1 to 7.")] = 1,
    money: Annotated[int, typer.Option(help="What each player starts with.")] = 100,
    target: Annotated[int, typer.Option(help="The balance that wins the game.")] = 1000,
    advice: Annotated[bool, typer.Option("--advice", help="Show basic strategy's move.")] = False,
    pause: Annotated[float, typer.Option(help="Seconds between the dealer's cards.")] = 0.7,
    plain: Annotated[bool, typer.Option("--plain", help="No colour and no Unicode.")] = False,
    seed: Seed = None,
    module: Module = None,
    decks: Decks = 6,
    stop_deal: StopDeal = 1,
    hit_soft_17: HitSoft17 = False,
    double_after_split: DoubleAfterSplit = True,
    payout: Payout = "3:2",
    minimum: Annotated[int, typer.Option(help="The smallest bet.")] = 5,
) -> None:
    """Play blackjack against the dealer."""
    from cardbook.games.blackjack_classes import classes_for
    from cardbook.games.blackjack_table import play_blackjack
    from cardbook.games.modules import blaming
    from cardbook.games.screen import Screen

    _require("--seats", seats, 1, 7)
    _require("--pause", pause, 0, 10)
    _require("--minimum", minimum, 1, _MOST_MONEY)
    _require("--money", money, minimum, _MOST_MONEY)
    if target <= money:
        raise CardbookError(f"--target ({target}) must be more than --money ({money})")
    rules = _rules(decks, stop_deal, hit_soft_17, double_after_split, payout, minimum)
    _announce(module)
    screen, classes = Screen(pause=pause, plain=plain), classes_for(module)
    with blaming(module), suppress(BrokenPipeError):  # a closed pipe is not the module's fault
        play_blackjack(
            classes,
            screen,
            rules,
            seats=seats,
            start=money,
            target=target,
            seed=chosen_seed(seed),
            advice=advice,
        )


@simulate.command("blackjack")
def simulate_command(
    strategy: Annotated[
        StrategyName, typer.Option(help="Basic strategy, copying the dealer, or Hi-Lo counting.")
    ] = StrategyName.BASIC,
    rounds: Annotated[int, typer.Option(help="How many to play.")] = 1_000_000,
    seed: Seed = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a chart: .png, .svg or .pdf.")
    ] = None,
    module: Module = None,
    decks: Decks = 6,
    stop_deal: StopDeal = 1,
    hit_soft_17: HitSoft17 = False,
    double_after_split: DoubleAfterSplit = True,
    payout: Payout = "3:2",
) -> None:
    """Measure the house edge against a strategy."""
    from cardbook.games.blackjack_odds import measure
    from cardbook.games.blackjack_table import describe
    from cardbook.games.plots import require_plot_file

    require_at_least("--rounds", rounds, 2)
    require_at_least("--jobs", jobs, 1)
    rules = _rules(decks, stop_deal, hit_soft_17, double_after_split, payout)
    require_plot_file(plot)
    _announce(module)
    odds = measure(strategy.value, rounds, rules, seed=chosen_seed(seed), jobs=jobs, module=module)
    if as_json:
        print_json("blackjack", odds.as_json())
    else:
        for line in (describe(rules), *odds.lines()):
            say(line)
    if plot:
        odds.plot(plot)


def _require(option: str, number: float, least: int, most: int) -> None:
    if not least <= number <= most:
        raise CardbookError(f"{option} must be from {least:,} to {most:,}, not {number}")


def _announce(module: Path | None) -> None:
    from cardbook.games.blackjack_classes import provenance

    if sentence := provenance(module):
        complain(sentence)


def _rules(
    decks: int, stop_deal: int, hits: bool, doubles: bool, payout: str, minimum: int = 5
) -> "Rules":
    from cardgames.blackjack import Rules

    _require("--decks", decks, 1, 8)
    _require("--stop-deal", stop_deal, 1, 3)
    if 1 < decks <= stop_deal:
        raise CardbookError(f"--stop-deal {stop_deal} would hold back all {decks} decks")
    odds = re.fullmatch(r"([1-9][0-9]{0,2})[:/]([1-9][0-9]{0,2})", payout)
    if not odds or 100 * int(odds[1]) % int(odds[2]):
        raise CardbookError(f"--payout takes odds in whole cents, like 3:2 or 6:5, not {payout!r}")
    return Rules(
        decks=decks,
        stopDeal=stop_deal,
        hit_soft_17=hits,
        double_after_split=doubles,
        payout=Decimal(odds[1]) / Decimal(odds[2]),
        minimum=minimum,
    )
