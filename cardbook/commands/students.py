"""The commands for students."""

import json
import os
import subprocess
import sys
import sysconfig
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from cardbook.base.errors import CardbookError
from cardbook.commands.options import Chapters, Extra
from cardbook.rendering.console import complain, say

Workbook = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of your notebooks.")]


def start(
    folder: Workbook = Path("workbook"),
    open_lab: Annotated[bool, typer.Option("--open/--no-open", help="Open JupyterLab.")] = True,
    chapters: Chapters = None,
    extra: Extra = None,
) -> None:
    """Open the workbook in JupyterLab. Missing notebooks are copied in; none is overwritten."""
    from cardbook.handouts import workbooks
    from cardbook.running.shadows import shadow_warnings

    workbook = workbooks.Workbook(folder)
    notebooks = workbook.lay_out(chapters, extra or ())
    added = sum(notebooks.values())
    kept = len(notebooks) - added
    say(f"{folder}: {added} notebooks added, {kept} already there and left alone.")
    for warning in [*workbook.notes, *shadow_warnings(folder.glob("*.py"))]:
        say(warning, "not_attempted")
    if open_lab:
        first = next(iter(notebooks), None) if not kept else None  # later, Lab reopens its tabs
        raise typer.Exit(_run_lab(folder, first))


def _run_lab(folder: Path, first: Path | None) -> int:
    say("Opening JupyterLab. Keep this window open while you work; Ctrl-C twice ends it.")
    command = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    if first:
        command.append(f"--LabApp.default_url=/lab/tree/{first.relative_to(folder).as_posix()}")
    if sys.platform != "win32" and os.geteuid() == 0:  # as in a container
        command.append("--allow-root")
    # The lessons have students type `cardbook` and `pytest` in JupyterLab's terminal.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
    lab = subprocess.Popen(command, env=dict(os.environ, PATH=path))
    while lab.poll() is None:
        with suppress(KeyboardInterrupt):  # JupyterLab gets it too, and asks what to do
            lab.wait()
    return lab.returncode


def update(
    folder: Workbook = Path("workbook"),
    handouts: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="HANDOUT", help="A handout that is not in DIR."),
    ] = None,
    extra: Extra = None,
) -> None:
    """Bring corrected lessons and checks into your notebooks. Your work is kept, and backed up."""
    from cardbook.course.book import Book
    from cardbook.handouts import updating, workbooks
    from cardbook.handouts.merging import count
    from cardbook.handouts.received import MANIFEST

    if folder == Path("workbook") and not folder.exists():
        folder = Path()
    if not folder.exists():
        raise CardbookError(f"{folder}: no such folder")
    # A handout's own folder is a workbook, and its correction may well be unzipped next to it.
    beside = (
        folder.resolve().parent.glob(f"[!.]*/{MANIFEST}") if (folder / MANIFEST).exists() else ()
    )
    workbook = workbooks.Workbook(folder, [*(handouts or ()), *(path.parent for path in beside)])
    workbook.add_extra(Book(extra or ()))
    if not (updates := updating.update(workbook)):
        raise CardbookError(f"{folder}: there is no notebook of a lesson in it")
    for each in updates:
        if each.fault:
            complain(f"{each.path} was left alone: {each.fault}")
        elif each.changes:
            say(f"{each.path}: updated", "headline")
            kept = [f"Carried over: {'; '.join(each.carried)}."] if each.carried else []
            backup = [f"As it was: {each.backup}"] if each.backup else []
            for line in [*each.changes, *kept, *backup]:
                say(f"  {line}")
    for note in workbook.notes:
        say(f"Note: {note}")
    changed = sum(bool(each.changes) for each in updates)
    current = sum(not each.changes and not each.fault for each in updates)
    say(f"{folder}: {count(changed, 'notebook')} updated, {current} already up to date.")
    if changed:
        say("If one is open, close it without saving. Then open it, and restart its kernel.")
    raise typer.Exit(2 if any(each.fault for each in updates) else 0)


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
    marked.notes += [
        f"{chapter.name} is an exam: these are its basic steps only, and grading runs more."
        for chapter in chosen
        if chapter.exam
    ]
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
                for note in result.notes if result.status == "passed" else ():
                    say(report.indented("note", f"Note: {note}", margin=4), "note")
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
