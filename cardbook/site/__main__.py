"""`python -m cardbook.site`: build the site from a checkout."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from sphinx.cmd.build import build_main

from cardbook.course.book import chapters_folder
from cardbook.rendering.console import complain, say
from cardbook.site.courses import HANDOUT, stage

_BUILT = ("chapters", "docs", "notebooks", "lite", "_images", "_downloads", "_sources")


def main(
    out: Annotated[Path, typer.Argument(help="Where the site goes.")] = Path("_build/site"),
    solutions: Annotated[bool, typer.Option(help="Show the book's reference answers.")] = True,
    browser: Annotated[bool, typer.Option(help="Add the browser edition. It needs npm.")] = True,
    chapters: Annotated[
        str | None, typer.Option(help="For a course: the chapters released, such as 1-3,20.")
    ] = None,
    settings: Annotated[
        Path | None, typer.Option(help="For a course: its settings, which name its own chapters.")
    ] = None,
    extra: Annotated[
        list[Path] | None, typer.Option(help="For a course: the folder of a chapter of your own.")
    ] = None,
) -> None:
    """Build the site. Except in a course's site, any warning is an error."""
    root = chapters_folder().parent
    if not (root / "conf.py").is_file():
        _refuse("the site is built from a checkout, and this is an installed copy")
    if browser and not shutil.which("npm"):
        _refuse("the browser edition needs npm: install Node.js, or pass --no-browser")
    options = [("chapters", chapters), ("settings", settings), *(("extra", e) for e in extra or ())]
    course = [f"--{name}={value}" for name, value in options if value is not None]
    with tempfile.TemporaryDirectory(prefix="cardbook-") as scratch:
        source = _staged(root, Path(scratch, "source"), course) if course else root
        built, cache = Path(scratch, "site"), root / "_build" / "doctrees" / "cardbook"
        arguments = ["-q", "-c", str(root), "-d", str(Path(scratch, "doctrees"))]
        arguments += [] if course else ["-W"]
        values = {"solutions": int(solutions), "browser": int(browser), "cache": cache}
        arguments += [f"-Dcardbook_{name}={value}" for name, value in values.items()]
        if status := build_main([*arguments, str(source), str(built)]):
            raise typer.Exit(status)
        _publish(built, out)
    say(f"Built {out}. To see it: python -m http.server --bind 127.0.0.1 --directory {out}")


def _refuse(reason: str) -> NoReturn:
    complain(reason)
    raise typer.Exit(2)


def _staged(root: Path, source: Path, course: list[str]) -> Path:
    command = [sys.executable, "-m", "cardbook", "handout", *course, f"--out={source / HANDOUT}"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, errors="replace")
    if done.returncode:
        raise typer.Exit(done.returncode)  # it has said why
    for line in done.stdout.splitlines():
        if line.startswith("Note:"):
            say(line)
    stage(root, source)
    return source


def _publish(built: Path, out: Path) -> None:
    """Replace an earlier site, of which no page may stay: it might be one that is now withheld."""
    if (out / "searchindex.js").is_file() and not (out / "conf.py").exists():
        for name in _BUILT:
            shutil.rmtree(out / name, ignore_errors=True)
    shutil.copytree(built, out, dirs_exist_ok=True)


if __name__ == "__main__":
    typer.run(main)
