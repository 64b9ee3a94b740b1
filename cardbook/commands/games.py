"""`cardbook play` and `cardbook simulate`."""

import typer

play = typer.Typer(help="Play a game in the terminal.", no_args_is_help=True)
simulate = typer.Typer(help="Play a game many times, and report the odds.", no_args_is_help=True)
