"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Chapters = Annotated[str | None, typer.Option(help="Which chapters, such as 1-5,7.")]
Extra = Annotated[
    list[Path] | None, typer.Option(metavar="CHAPTER_DIR", help="Add an instructor's chapter.")
]
SettingsFile = Annotated[
    Path | None,
    typer.Option("--settings", help="The settings file; by default, cardbook.toml if it is here."),
]
