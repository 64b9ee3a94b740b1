"""The commands for students."""

import json
import os
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from cardbook.base.errors import CardbookError
from cardbook.commands.options import Chapters
from cardbook.rendering.console import complain, say

Workbook = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of your notebooks.")]


def start(
    folder: Workbook = Path("workbook"),
    open_lab: Annotated[bool, typer.Option("--open/--no-open", help="Open JupyterLab.")] = True,
    chapters: Chapters = None,
    extra: Annotated[
        list[Path] | None, typer.Option(metavar="CHAPTER_DIR", help="Add an instructor's chapter.")
    ] = None,
) -> None:
    """Open the workbook in JupyterLab. Missing notebooks are copied in; none is overwritten."""
    from cardbook.course.book import Book
    from cardbook.handouts.workbooks import lay_out
    from cardbook.running.shadows import shadow_warnings

    book = Book(extra or ())
    chosen = book.select(chapters)
    added = lay_out(folder, chosen, book.extra)
    say(f"{folder}: {added} notebooks added, {len(chosen) - added} already there and left alone.")
    for warning in shadow_warnings(folder.glob("*.py")):
        say(warning, "not_attempted")
    if open_lab:
        say("Opening JupyterLab. Keep this window open while you work; Ctrl-C twice ends it.")
        command = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
        if added == len(chosen):  # later, JupyterLab reopens whatever was open
            command.append(f"--LabApp.default_url=/lab/tree/{chosen[0].lesson.path.name}")
        if sys.platform != "win32" and os.geteuid() == 0:  # as in a container
            command.append("--allow-root")
        lab = subprocess.Popen(command)
        while lab.poll() is None:
            with suppress(KeyboardInterrupt):  # JupyterLab gets it too, and asks what to do
                lab.wait()
        raise typer.Exit(lab.returncode)


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Notebooks, folders or .py files."),
    ] = None,
    chapters: Chapters = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Check saved work in a fresh process. Exit 0: all pass; 1: not yet; 2: unreadable."""
    from cardbook.isolation.supervisor import Supervisor
    from cardbook.marking.marker import Marker
    from cardbook.marking.own_work import own_work
    from cardbook.rendering import report

    settings, choice = own_work(paths or [], chapters)
    marker = Marker(settings)
    with closing(Supervisor(settings.book.extra)) as supervisor:
        marked = marker.mark(choice, supervisor)
    if not marked.files:
        raise CardbookError(marked.faults[0][1])
    chosen = settings.chapters or [c for c in choice.files if str(c.number) in marked.files]
    results = marker.results_for(marked, chosen)
    points, most = sum(r.points for r in results), sum(r.max_points for r in results)
    if as_json:
        exercises = [report.exercise_json(result) for result in results]
        totals = {"format": 1, "points": points, "max_points": most, "exercises": exercises}
        typer.echo(json.dumps(totals | {"files": marked.files, "notes": marked.notes}, indent=2))
    else:
        for chapter in chosen:
            own = [result for result in results if result.chapter == chapter.number]
            say(
                f"{chapter.lesson.title}  ({marked.files.get(str(chapter.number), 'no file')})",
                "headline",
            )
            for (kind, line), result in zip(report.summary_lines(own), own, strict=True):
                say(f"  {line}", kind)
                for kind, line in report.lines_of(result)[1:] if result.status == "failed" else ():
                    say(report.indented(kind, line, margin=4), kind)
        for note in marked.notes:
            say(f"Note: {note}")
        say(f"{points} of {most} points", "headline")
    for _, message in marked.faults:
        complain(message)
    raise typer.Exit(2 if marked.faults else int(any(r.status != "passed" for r in results)))


def export(
    folder: Workbook = Path("workbook"),
    out: Annotated[Path | None, typer.Option(help="Where to write; by default, DIR.")] = None,
) -> None:
    """Write your answers as modules, such as blackjack.py. It overwrites none of your edits."""
    from cardbook.exporting.export import export_workbook

    if folder == Path("workbook") and not folder.exists():
        folder = Path()
    outcomes = list(export_workbook(folder, out or folder))
    for outcome in outcomes:
        say(outcome.headline, "headline" if outcome.is_current else "not_attempted")
        for line in outcome.details:
            say(f"  {line}")
    raise typer.Exit(0 if all(outcome.is_current for outcome in outcomes) else 1)
