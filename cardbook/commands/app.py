"""The list of commands."""

import typer

from cardbook.commands import authors, blackjack, games, solitaire  # noqa: F401 (they add games)

app = typer.Typer(
    help="Learn object-oriented design in Python through playing cards.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (authors.solve, authors.verify, authors.refresh):
    app.command(rich_help_panel="For authors")(command)
app.add_typer(games.play, name="play", rich_help_panel="Games")
app.add_typer(games.simulate, name="simulate", rich_help_panel="Games")
