"""What `cardbook grade` says while it works, and when it is done."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import typer

from cardbook.base.machine import cores
from cardbook.grading.batch import Records, mark_all
from cardbook.grading.intake import Intake
from cardbook.grading.outputs import Report
from cardbook.isolation.sandbox import protection
from cardbook.marking.settings import Settings
from cardbook.rendering.console import complain, say

_LISTED = 10


@dataclass
class Progress:
    """Checks a class's work, with a bar in a terminal and a line now and then elsewhere."""

    jobs: int | None
    reused: int = 0

    def __call__(self, intake: Intake, records: Records, settings: Settings) -> None:
        total = len(intake.submissions)
        source = "" if intake.system == "plain" else f", from a {intake.system} download"
        say(f"{_count(total, 'student')}{source}.")
        if settings.path:
            say(f"Settings: {settings.path}")
        say(f"Protection: {protection()}.")
        workers, extra = min(self.jobs or cores(), total) or 1, settings.book.extra
        try:
            with _counting(total, lambda: len(records.chapters)) as advance:
                self.reused = mark_all(intake.submissions, records, extra, workers, advance)
        except KeyboardInterrupt:
            complain(f"stopped after {len(records.chapters)} of {total}; run it again to resume")
            raise typer.Exit(130) from None


@contextmanager
def _counting(total: int, done: Callable[[], int]) -> Iterator[Callable[[], None]]:
    """Gives a function to call as each student is finished."""

    def tell() -> None:
        if done() % max(total // 10, 25) == 0:
            typer.echo(f"Graded {done()} of {total}", err=True)

    if not sys.stderr.isatty():
        yield tell
        return
    from rich import console, progress

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Grading", total=total)
        yield lambda: bar.advance(task)


def summarise(report: Report, out: Path, reused: int) -> None:
    """Say how the class stands, what needs the instructor, and which files to open."""
    scores, name = report.scores, report.assignment.name
    added = f"; {report.added} added, and the others are as they were" if report.added else ""
    say(f"Assignment: {name}{added}.")
    counts = Counter(score.student.status for score in scores).most_common()
    statuses = ", ".join(f"{number} {status}" for status, number in counts)
    say(statuses + (f" ({reused} unchanged since the last run)." if reused else "."), "headline")
    for score in [s for s in scores if s.points is None and s.student.reason][:_LISTED]:
        say(f"  {score.student.name}: {score.student.reason}", "not_attempted")
    if report.changed:
        say(f"{_count(report.changed, 'grade')} changed; {out / 'history.csv'} has who and why.")
    if queried := [score for score in scores if score.queries]:
        held = sum(score.is_held for score in queried)
        blank = f", and {_count(held, 'grade')} blank until you do" if held else ""
        say(
            f"{_count(len(queried), 'student')} to settle{blank} (see query in grades.csv):",
            "headline",
        )
        by_rarity = Counter(query.text for score in queried for query in score.queries)
        lines = [(s.student.name, query.text) for s in queried for query in s.queries]
        for student, text in [line for line in lines if by_rarity[line[1]] <= 3][:_LISTED]:
            say(f"  {student}: {text}", "not_attempted")
        for text, number in by_rarity.most_common(_LISTED):
            if number > 3:
                say(f"  {number} students: {text}", "not_attempted")
    if flagged := sum(bool(score.student.flags) for score in scores):
        say(f"{flagged} have answers that are flagged for a look; no mark was changed.")
    for warning in report.warnings:
        say(f"Warning: {warning}", "not_attempted")
    say(f"Read   {out / 'report.html'}")
    say(f"Upload {report.upload}")
    if report.assignment.system in ("Canvas", "Moodle"):
        say(f"Return {out / 'feedback.zip'}")
    if report.assignments > 1:
        say(f"Term   {out / 'term.html'}")


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
