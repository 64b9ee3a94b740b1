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
    pretty_exceptions_enable=False,
)
_PANELS: dict[str, list[Callable[..., None]]] = {
    "For students": [students.start, students.check, students.export],
    "For instructors": [instructors.grade, instructors.gradescope, instructors.sample],
    "For authors": [authors.solve, authors.verify, authors.refresh],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(games.play, name="play", rich_help_panel="Games")
app.add_typer(games.simulate, name="simulate", rich_help_panel="Games")
