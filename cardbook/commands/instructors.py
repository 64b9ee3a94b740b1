"""The commands for instructors."""

from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cardbook.commands.options import Chapters, SettingsFile
from cardbook.rendering.console import say

_TIMES = ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"]


class Missing(StrEnum):
    """What a student gets who handed nothing in."""

    blank = "blank"
    zero = "zero"


def grade(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the term's results go.")],
    submissions: Annotated[
        Path | None,
        typer.Argument(
            help="A folder, a zip, a file, or a course system's download. With none, hand marks "
            "and settings are taken in."
        ),
    ] = None,
    chapters: Chapters = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which one; by default, the chapters tell.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="How many cores to use.")] = None,
    sheet: Annotated[
        Path | None, typer.Option(help="The course system's sheet to fill in.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The sheet's column for the grades.")] = None,
    settings_file: SettingsFile = None,
    add: Annotated[
        bool | None,
        typer.Option(
            "--add/--replace",
            help="Keep the other students, or take this as the whole class. By default, a few "
            "files are added.",
            show_default=False,
        ),
    ] = None,
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="Whose added files these are: an id or a name.")
    ] = None,
    handed_in: Annotated[
        datetime | None,
        typer.Option(formats=_TIMES, metavar="'Y-M-D H:M'", help="When they were handed in."),
    ] = None,
    missing: Annotated[Missing | None, typer.Option(help="The grade for no work.")] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take the named assignment out of the term.")
    ] = False,
    marker: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who you are; by default, your login.")
    ] = None,
    why: Annotated[str, typer.Option(help="The reason, for the history of marks.")] = "",
) -> None:
    """Grade a class. Run it again to resume, or to take in late work and your own marks."""
    from cardbook.commands.grading_console import Progress, summarise
    from cardbook.grading import run
    from cardbook.grading.store.marks import default_marker

    request = run.Request(
        out=out,
        who=marker or default_marker(),
        why=why,
        chapters=chapters,
        settings=settings_file,
        sheet=sheet,
        column=column,
        assignment=assignment,
        add=add,
        student=student,
        handed_in=handed_in,
        missing=missing,
        remove=remove,
    )
    progress = Progress(jobs)
    report = run.grade(submissions, request, progress) if submissions else run.rebuild(request)
    summarise(report, out, progress.reused)


def gradescope(
    out: Annotated[Path, typer.Option(help="The zip to write, or its folder.")] = Path(
        "autograder.zip"
    ),
    chapters: Chapters = None,
    settings_file: SettingsFile = None,
) -> None:
    """Write an autograder zip for Gradescope."""
    from cardbook.base.files import write_whole
    from cardbook.grading.systems.gradescope_zip import autograder
    from cardbook.marking.settings import load_settings

    out = out / "autograder.zip" if out.is_dir() else out
    write_whole(out, autograder(load_settings(settings_file, chapters)))
    say(f"Wrote {out}. Upload it under Configure Autograder.")


def sample(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")],
    students: Annotated[int, typer.Option(min=1, help="How many.")] = 30,
    chapters: Chapters = "1-2",
    seed: Annotated[int, typer.Option(help="Another seed makes another class.")] = 0,
) -> None:
    """Make up a class, as Canvas would send it, to try grading on."""
    from cardbook.course.book import Book
    from cardbook.grading.sample_class import write_sample_class

    download, sheet = write_sample_class(folder, Book().select(chapters), students, seed)
    say(f"Wrote {download} and {sheet}. Try:")
    say(f"  cardbook grade {download} --sheet {sheet} --out {folder / 'graded'}")
