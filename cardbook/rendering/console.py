"""Writing to a terminal, which may have no colour and no Unicode."""

import sys

import typer

from cardbook.base.text import for_console, printable

_COLORS = {"passed": "green", "failed": "red", "not_attempted": "yellow"}


def say(text: str = "", kind: str = "") -> None:
    """Print a line, styled for its kind."""
    text = for_console(printable(text), sys.stdout.encoding)
    typer.secho(text, fg=_COLORS.get(kind), bold=kind in ("headline", "cause") or None)


def complain(text: str) -> None:
    """Print an error."""
    typer.echo(for_console(f"cardbook: {printable(text)}", sys.stderr.encoding), err=True)
