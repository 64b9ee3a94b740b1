"""`cardbook play` and `cardbook simulate`, and what their games have in common."""

import json
import random
from typing import Annotated, Any

import typer

from cardbook.base.errors import CardbookError

play = typer.Typer(help="Play a game in the terminal.", no_args_is_help=True)
simulate = typer.Typer(help="Play a game many times, and report the odds.", no_args_is_help=True)

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Jobs = Annotated[int | None, typer.Option(help="Processes; by default, one a core.")]


def require_at_least(option: str, number: int | None, least: int) -> None:
    """Refuse an option that was given, and is too small."""
    if number is not None and number < least:
        raise CardbookError(f"{option} must be at least {least}, not {number}")


def chosen_seed(seed: int | None) -> int:
    """The seed that was given, or a new one that is short enough to type again."""
    return random.randrange(1_000_000) if seed is None else seed


def print_json(game: str, figures: dict[str, Any]) -> None:
    """Print a simulation's figures, with the number of their format."""
    typer.echo(json.dumps({"format": 1, "game": game, **figures}))
