"""`cardbook simulate solitaire`."""

from pathlib import Path
from typing import Annotated

import typer

from cardbook.base.errors import CardbookError
from cardbook.commands.games import (
    AsJson,
    Jobs,
    chosen_seed,
    print_json,
    require_at_least,
    simulate,
)
from cardbook.rendering.console import say

_DEALS = 100_000


@simulate.command()
def solitaire(
    deals: Annotated[
        int | None,
        typer.Option("--deals", "--rounds", "--games", help=f"How many; {_DEALS:,} by default."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same games.")] = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the histogram: .png, .svg or .pdf.")
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show one game, move by move.")] = False,
    until_win: Annotated[
        bool, typer.Option("--until-win", help="Play until the first win, and show that game.")
    ] = False,
    module: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use your own exported solitaire.py.")
    ] = None,
) -> None:
    """Play one-handed solitaire, and report how often it is won."""
    from cardbook.games.plots import require_plot_file
    from cardbook.games.solitaire import Game, Odds, many_games, one_game

    require_at_least("--deals", deals, 1)
    require_at_least("--jobs", jobs, 1)
    seed = chosen_seed(seed)
    result: Game | Odds
    if trace or until_win:
        if plot or (deals and (until_win or deals > 1)):
            raise CardbookError("--trace and --until-win show one game: drop --deals and --plot")
        result = one_game(until_win=until_win, trace=trace, seed=seed, module=module)
    else:
        require_plot_file(plot)
        result = many_games(deals or _DEALS, seed=seed, jobs=jobs, module=module)
    if as_json:
        print_json("solitaire", result.as_json())
    else:
        for line in result.lines():
            say(line)
    if plot and isinstance(result, Odds):
        result.plot(plot)
