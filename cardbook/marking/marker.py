"""One student's results. `check`, `grade`, pytest and Gradescope all get them from here."""

import platform
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from cardbook.base.errors import CardbookError, UnreadableError
from cardbook.checking.judge import not_checked
from cardbook.checking.obstacles import because
from cardbook.course.chapters import Chapter
from cardbook.course.questions import written_answers
from cardbook.isolation.jobs import Job, Outcome, reference_job
from cardbook.isolation.supervisor import Supervisor
from cardbook.marking.attempts import Attempt, Choice
from cardbook.marking.settings import PRIVATE, Private, Settings
from cardbook.results.causes import Cause
from cardbook.results.exercises import ExerciseResult, StepResult


@dataclass
class Marked:
    """What checking found. `faults` has a status and a message for each file that defeated it."""

    results: list[ExerciseResult] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    faults: list[tuple[str, str]] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    """The source of each answer, under a key such as "1.Card"."""
    written: dict[str, str] = field(default_factory=dict)
    """The prose of each written answer, under the chapter's number and the question's id."""

    def status(self, chapters: Sequence[Chapter]) -> tuple[str, str]:
        """ "graded", unless a chapter is lacking and a file that may be it could not be graded."""
        lacking = not self.files or any(str(c.number) not in self.files for c in chapters)
        return self.faults[0] if self.faults and lacking else ("graded", "")


class Marker:
    """Marks students by one set of settings."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._private_tests = {check: self._try_on_reference(check) for check in settings.private}
        self._references_failures: dict[Chapter, set[tuple[str, ...]]] = {}

    def mark(self, choice: Choice, supervisor: Supervisor) -> Marked:
        """Check each file that counts, in a process that holds nothing of any other student's."""
        marked = Marked(notes=list(choice.notes), faults=choice.statuses())
        groups: dict[tuple[Attempt, str], list[Chapter]] = {}
        for chapter, attempt in choice.files.items():
            groups.setdefault((attempt, chapter.library), []).append(chapter)
        jobs = [self._job(attempt, chapters) for (attempt, _), chapters in groups.items()]
        ready: list[Outcome] = []
        for number, ((attempt, _), chapters) in enumerate(groups.items()):
            try:
                ready = ready or supervisor.run_some(
                    jobs[number:], attempt.entry.name, choice.modules
                )
                self._record(attempt, chapters, ready.pop(0), choice, supervisor, marked)
            except UnreadableError as error:
                marked.faults.insert(0, (error.status, str(error)))
        return marked

    def results_for(self, marked: Marked, chapters: Sequence[Chapter]) -> list[ExerciseResult]:
        """A result for every exercise of these chapters, whether it was handed in or not."""
        results = []
        for chapter in chapters:
            if str(chapter.number) in marked.files:
                results += [r for r in marked.results if r.chapter == chapter.number]
                continue
            absent = because(Cause("not-handed-in", number=chapter.number))
            results += [not_checked(chapter, name, absent) for name in chapter.exercises]
            results += [replace(r, status="not_attempted") for r in self._private(chapter, {})]
        return results

    def _job(self, attempt: Attempt, chapters: list[Chapter]) -> Job:
        lessons = [c.number for c in attempt.found.chapters] if attempt.found.from_lesson else []
        given = {cell.source for chapter in chapters for cell in chapter.lesson.cells}
        cells = [cell for cell in attempt.cells if cell.is_code or cell.source not in given]
        return Job(cells, [c.number for c in chapters], lessons, self.settings.limits)

    def _record(
        self,
        attempt: Attempt,
        chapters: list[Chapter],
        outcome: Outcome,
        choice: Choice,
        supervisor: Supervisor,
        marked: Marked,
    ) -> None:
        """Add a file's outcome, its private checks and its written answers to `marked`."""
        name = attempt.entry.name
        _require_expected_steps(outcome, chapters, name)
        if outcome.too_new:
            why = f"{outcome.too_new[0]}, and this is {platform.python_version()}"
            raise UnreadableError("newer_python", f"{name}: {why}; check it with a later Python")
        for result in outcome.results:
            self._require_sound_steps(result, supervisor, name)
        passed = {}
        for check in self.settings.private:
            if check.chapter in chapters:
                private = replace(self._job(attempt, chapters), private=check.source)
                try:
                    passed[check] = supervisor.run(private, name, choice.modules).private
                except UnreadableError as error:  # its words could quote the private source
                    message = f"{name}: the private checks could not be run on it"
                    raise UnreadableError(error.status, message) from None
        marked.results += outcome.results
        marked.results += [r for chapter in chapters for r in self._private(chapter, passed)]
        marked.files.update({str(chapter.number): name for chapter in chapters})
        marked.notes += [f"{name}, {note}" for note in outcome.notes]
        for chapter in chapters:
            code = {n: outcome.answers[n] for n in chapter.exercises if n in outcome.answers}
            prose = written_answers(attempt.cells, chapter.lesson.questions)
            marked.answers.update({f"{chapter.number}.{n}": text for n, text in code.items()})
            marked.written.update({f"{chapter.number}.{n}": text for n, text in prose.items()})

    def _require_sound_steps(
        self, result: ExerciseResult, supervisor: Supervisor, name: str
    ) -> None:
        """An instructor's chapter may never have been verified. No answer loses a point for
        doing just what its reference does."""
        chapter = self.settings.book.chapter(result.chapter)
        is_own = chapter.folder in self.settings.book.extra and not chapter.withheld
        if not is_own or not (failures := _failures(result)):
            return
        if chapter not in self._references_failures:
            results = supervisor.run(reference_job(chapter), chapter.name, {}).results
            self._references_failures[chapter] = {key for r in results for key in _failures(r)}
        for key in filter(self._references_failures[chapter].__contains__, failures):
            why = f"the step “{failures[key]}” of {result.exercise} fails the reference answer too"
            raise UnreadableError("faulty_check", f"{name}: {why}; `cardbook verify` says why")

    def _private(
        self, chapter: Chapter, passed: dict[Private, dict[str, bool]]
    ) -> list[ExerciseResult]:
        """A chapter's private tests as one more exercise, whose steps have only numbers."""
        tests = [
            (check.points, passed.get(check, {}).get(test, False))
            for check, names in self._private_tests.items()
            if check.chapter is chapter
            for test in names
        ]
        steps = tuple(
            StepResult(f"private_{n}", f"private check {n}", points, "passed" if ok else "failed")
            for n, (points, ok) in enumerate(tests, start=1)
        )
        if not steps:
            return []
        all_pass = all(step.passed for step in steps)
        return [ExerciseResult(chapter.number, PRIVATE, "passed" if all_pass else "failed", steps)]

    def _try_on_reference(self, check: Private) -> list[str]:
        """The names of a private file's tests. One that fails the reference would fail everyone."""
        job = replace(reference_job(check.chapter), private=check.source)
        with closing(Supervisor(self.settings.book.extra)) as supervisor:
            passed = supervisor.run(job, str(check.path), {}).private
        if not passed:
            raise CardbookError(f"{check.path}: pytest cannot load it, or finds no test in it")
        if failing := [name for name, ok in passed.items() if not ok]:
            raise CardbookError(
                f"{check.path}: {failing[0]} does not pass on the reference answers"
            )
        return list(passed)


def _failures(result: ExerciseResult) -> dict[tuple[str, ...], str]:
    """What went wrong in each step that failed, and that step's title."""
    failed = ((step, step.failure) for step in result.steps if step.failure)
    return {(result.exercise, s.id, f.call, f.gave, f.raised): s.title for s, f in failed}


def _require_expected_steps(outcome: Outcome, chapters: Sequence[Chapter], name: str) -> None:
    """The outcome comes from a process that ran a student's code, so hold it to our own list."""
    expected = [
        (c.number, e.name, [(step.id, step.points) for step in e.steps])
        for c in chapters
        for e in c.exercises.values()
    ]
    got = [
        (r.chapter, r.exercise, [(s.id, s.max_points) for s in r.steps]) for r in outcome.results
    ]
    if got != expected:
        raise UnreadableError("crashed", f"{name}: checking it gave results of the wrong form")
