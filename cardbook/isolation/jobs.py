"""What a supervisor and its child process tell each other, and where.

A job's folder has `work/`, the only place where the child may write, and beside it the files
below. The child opens those before it is confined, so it cannot swap them for links. What
comes back is JSON and never a pickle, since a student's code has run there.
"""

from dataclasses import dataclass, field

from cardbook.course.chapters import Chapter
from cardbook.results.exercises import ExerciseResult
from cardbook.running.guard import Limits
from cardbook.source.cells import Cell

JOB, MARKER, OUTCOME, WORK = "jobs.pickle", "marker.json", "outcome.json", "work"
ALIVE, STATUS = "alive", "status"
MARKER_SIZE = 512
FINISHED = "="
"""Starts the line of an outcome that is complete. Any other line has the marks alone."""


@dataclass(frozen=True)
class Job:
    """One file to check."""

    cells: list[Cell]
    chapters: list[int]
    lessons: list[int]
    limits: Limits
    private: str | None = None
    """The source of an instructor's pytest file, to run in place of the chapters' steps."""
    skip: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Blocks that ended an earlier try, each with the kind of its end and the words for it."""


@dataclass(frozen=True)
class Outcome:
    """What came of a job."""

    results: list[ExerciseResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    private: dict[str, bool] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    """The source of each answer, with the student's own helpers."""
    too_new: list[str] = field(default_factory=list)
    """What failing answers use of a later Python than this one."""


def reference_job(chapter: Chapter) -> Job:
    """The job of checking a chapter's solved notebook."""
    answers = [Cell(name, chapter.answer(name)) for name in chapter.exercises]
    return Job([*chapter.lesson.code, *answers], [chapter.number], [chapter.number], Limits())
