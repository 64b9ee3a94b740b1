"""The commands for instructors."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from cardbook.commands.options import Chapters, SettingsFile
from cardbook.rendering.console import complain, say


def grade(
    submissions: Annotated[
        Path, typer.Argument(help="A folder, a zip, or a course system's download.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    chapters: Chapters = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="How many cores to use.")] = None,
    sheet: Annotated[
        Path | None, typer.Option(help="The Canvas gradebook or Moodle worksheet to fill in.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The sheet's column for the grades.")] = None,
    settings_file: SettingsFile = None,
) -> None:
    """Grade a class. Run it again to resume, or to take in late work and your own marks."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from cardbook.base.machine import cores
    from cardbook.grading.batch import Records, mark_all
    from cardbook.grading.outputs import write_outputs
    from cardbook.grading.roll import call_roll
    from cardbook.isolation.sandbox import protection
    from cardbook.marking.marker import Marker
    from cardbook.marking.settings import load_settings

    settings = load_settings(settings_file, chapters)
    roll = call_roll(submissions, out, settings, sheet, column)
    out.mkdir(parents=True, exist_ok=True)
    marker, total = Marker(settings), len(roll.submissions)
    records = Records(out / ".records", marker)
    source = "" if roll.system == "plain" else f", from a {roll.system} download"
    say(f"{total} student{'s' * (total != 1)}{source}.")
    if settings.path:
        say(f"Settings: {settings.path}")
    say(f"Protection: {protection()}.")
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    try:
        with Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        ) as bar:
            task = bar.add_task("Grading", total=total)

            def advance() -> None:
                bar.advance(task)
                done = len(records.chapters)
                if not console.is_terminal and done % max(total // 10, 25) == 0:
                    typer.echo(f"Graded {done} of {total}", err=True)

            workers = min(jobs or cores(), total)
            reused = mark_all(roll.submissions, records, settings.book.extra, workers, advance)
    except KeyboardInterrupt:
        complain(f"stopped after {len(records.chapters)} of {total}; run it again to resume")
        raise typer.Exit(130) from None
    scores = write_outputs(out, roll, records, marker)
    statuses = ", ".join(f"{n} {s}" for s, n in Counter(s.status for s in scores).most_common())
    say(statuses + (f" ({reused} unchanged since the last run)." if reused else "."), "headline")
    for score in [score for score in scores if score.points is None][:10]:
        say(f"  {score.student}: {score.reason}", "not_attempted")
    if flagged := sum(bool(score.flags) for score in scores):
        say(f"{flagged} have answers that are flagged for a look; no mark was changed.")
    for warning in roll.warnings:
        say(f"Warning: {warning}", "not_attempted")
    say(f"Read   {out / 'report.html'}")
    say(f"Upload {out / (roll.sheet.system.lower() if roll.sheet else 'grades')}.csv")


def gradescope(
    out: Annotated[Path, typer.Option(help="The zip to write.")] = Path("autograder.zip"),
    chapters: Chapters = None,
    settings_file: SettingsFile = None,
) -> None:
    """Write an autograder zip for Gradescope."""
    from cardbook.base.files import write_whole
    from cardbook.grading.gradescope_zip import autograder
    from cardbook.marking.settings import load_settings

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
