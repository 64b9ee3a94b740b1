"""`python -m cardbook.site`: build the site from a checkout."""

import shutil
from pathlib import Path
from typing import Annotated

import typer
from sphinx.cmd.build import build_main

from cardbook.course.book import chapters_folder
from cardbook.rendering.console import complain, say


def main(
    out: Annotated[Path, typer.Argument(help="Where the site goes.")] = Path("_build/site"),
    solutions: Annotated[bool, typer.Option(help="Show the reference answers.")] = True,
    browser: Annotated[bool, typer.Option(help="Add the browser edition. It needs npm.")] = True,
) -> None:
    """Build the site. Any warning is an error."""
    root = chapters_folder().parent
    if not (root / "conf.py").is_file():
        complain("the site is built from a checkout, and this is an installed copy")
        raise typer.Exit(2)
    if browser and not shutil.which("npm"):
        complain("the browser edition needs npm: install Node.js, or pass --no-browser")
        raise typer.Exit(2)
    arguments = ["-q", "-W", "-E", "-d", str(root / "_build" / "doctrees")]
    arguments += ["-D", f"cardbook_solutions={solutions:d}", "-D", f"cardbook_browser={browser:d}"]
    if status := build_main([*arguments, str(root), str(out)]):
        raise typer.Exit(status)
    say(f"Built {out}. To see it: python -m http.server --bind 127.0.0.1 --directory {out}")


if __name__ == "__main__":
    typer.run(main)
