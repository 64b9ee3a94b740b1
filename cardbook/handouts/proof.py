"""Trying a student's copy of a chapter as a student will: in a fresh process, with nothing else."""

import tempfile
import textwrap
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_whole
from cardbook.course.chapters import Chapter
from cardbook.handouts.copies import Copy
from cardbook.handouts.trimming import PLACEHOLDER
from cardbook.isolation.jobs import reference_job
from cardbook.isolation.supervisor import Supervisor
from cardbook.rendering.report import message
from cardbook.results.exercises import ExerciseResult
from cardbook.source.cells import Cell

_OF_STATE = ", and no top-level line of the reference may change the state that it keeps"


def prove(copies: Sequence[Copy]) -> None:
    """Require that each copy has the steps that it should, passes the answers, and fails stubs."""
    with tempfile.TemporaryDirectory(prefix="cardbook-") as scratch:
        folders = [Path(scratch, copy.chapter.name).resolve() for copy in copies]
        for copy, folder in zip(copies, folders, strict=True):
            for name, content in copy.files.items():
                write_whole(folder / name, content)
            _require_steps(copy, Chapter(folder))
        with closing(Supervisor(folders)) as supervisor:
            for copy in copies:
                _try(copy, supervisor)


def _require_steps(copy: Copy, made: Chapter) -> None:
    try:
        exercises, _ = made.exercises, made.reference
    except CardbookError as error:
        raise CardbookError(f"without the reference, {error}") from None
    for name, exercise in copy.chapter.exercises.items():
        wanted = [step.id for step in exercise.steps if step.basic or not copy.exam]
        if [step.id for step in exercises[name].steps if step.id != PLACEHOLDER] != wanted:
            raise CardbookError(
                f"{made.name}: cannot tell the basic steps of {name} from the others; "
                'write each as a function under @exercise.step("title"), or with basic=True'
            )


def _try(copy: Copy, supervisor: Supervisor) -> None:
    chapter, job = copy.chapter, reference_job(copy.chapter)
    for result in supervisor.run(job, chapter.name, {}).results:
        if result.status != "passed":
            why = " ".join(message(result.failures[0]).split())
            more = _OF_STATE if result.exercise in chapter.stateful else ""
            raise CardbookError(
                f"{chapter.name}: the reference {result.exercise} fails in a student's copy ({why})"
                f"; a step may read no file of the reference, and must seed its inputs{more}"
            )
    # Under an `if`, a stub is not recognised as one, and has to fail on its merits.
    stubs = [
        Cell(name, f"if True:\n{textwrap.indent(stub.source, '    ')}")
        for name, stub in chapter.lesson.stubs.items()
    ]
    job = replace(job, cells=[*chapter.lesson.code, *stubs])
    for result in supervisor.run(job, chapter.name, {}).results:
        if result.status == "passed" and not (copy.exam and _may_pass(chapter, result)):
            raise CardbookError(
                f"{chapter.name}: the stub of {result.exercise} passes every step that students get"
            )


def _may_pass(chapter: Chapter, result: ExerciseResult) -> bool:
    """Whether the basic steps ask nothing of a stub: it is working code, or there are none."""
    works = "NotImplementedError" not in chapter.lesson.stubs[result.exercise].source
    return (works and bool(chapter.settings.get("open"))) or not result.max_points
