"""The list of commands."""

from collections.abc import Callable

import typer

from cardbook.commands import authors, games, instructors, students
from cardbook.commands import blackjack as blackjack  # importing these adds their commands
from cardbook.commands import solitaire as solitaire

app = typer.Typer(
    help="Learn object-oriented design in Python through playing cards.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # Rich's tables cut long options short in a narrow terminal
    pretty_exceptions_enable=False,
)
_COMMANDS: list[Callable[..., None]] = [students.start, students.check, students.export]
_COMMANDS += [instructors.grade, instructors.gradescope, instructors.sample]
_COMMANDS += [authors.solve, authors.verify, authors.refresh]
for command in _COMMANDS:
    app.command()(command)
app.add_typer(games.play, name="play")
app.add_typer(games.simulate, name="simulate")
