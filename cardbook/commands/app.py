"""The list of commands."""

from collections.abc import Callable
from typing import Annotated

import typer

from cardbook.commands import authors, games, handouts, instructors, review, students
from cardbook.commands import blackjack as blackjack  # importing these adds their commands
from cardbook.commands import solitaire as solitaire

app = typer.Typer(
    help="Learn object-oriented design in Python through playing cards.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # Rich's tables cut long options short in a narrow terminal
    pretty_exceptions_enable=False,
)


def _show_release(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"cardbook {version('cardbook')}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_release, help="Show the release, and exit.")


@app.callback()
def _options(version: Annotated[bool, _VERSION] = False) -> None:
    pass


_COMMANDS: list[Callable[..., None]] = [students.start, students.check, students.export]
_COMMANDS += [students.update, handouts.handout]
_COMMANDS += [instructors.grade, review.review, instructors.gradescope, instructors.sample]
_COMMANDS += [authors.solve, authors.verify, authors.refresh]
for command in _COMMANDS:
    app.command()(command)
app.add_typer(games.play, name="play")
app.add_typer(games.simulate, name="simulate")
