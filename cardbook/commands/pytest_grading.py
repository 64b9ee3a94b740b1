"""`pytest --submissions`: an item for each student and step, marked by the same engine as ever."""

import sys
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import pytest

from cardbook.base.text import for_console, printable
from cardbook.course.chapters import Chapter
from cardbook.grading.intake import Submission, take_in, tell_namesakes_apart
from cardbook.grading.tables import figure
from cardbook.isolation.sandbox import protection
from cardbook.isolation.supervisor import Supervisor
from cardbook.marking.attempts import Choice, choose
from cardbook.marking.marker import Marked, Marker
from cardbook.marking.settings import load_settings
from cardbook.marking.weights import worth
from cardbook.rendering.report import message
from cardbook.results.exercises import ExerciseResult


class Grading:
    """The plugin that is registered for a run with --submissions."""

    def __init__(self, config: pytest.Config) -> None:
        file = config.getoption("cardbook_settings")
        self.settings = load_settings(file and Path(file), config.getoption("chapters"))
        self.marker = Marker(self.settings)
        intake = take_in(Path(config.getoption("submissions")), self.settings.book)
        tell_namesakes_apart(intake.submissions)
        self.submissions = {submission.key: submission for submission in intake.submissions}
        self.supervisor = Supervisor(self.settings.book.extra, warm=len(self.submissions) > 2)
        self.marked = lru_cache(maxsize=2)(self._mark)
        self.totals: dict[str, list[float]] = {}
        self.ungraded: dict[str, str] = {}
        if getattr(config.option, "dist", "no") in ("load", "loadgroup"):
            config.option.dist = "loadfile"  # a student's items stay on one worker

    @cached_property
    def previews(self) -> dict[str, Marked]:
        """For each student, which chapters have a file and what cannot be read. Nothing is run."""
        previews = {}
        for key, submission in self.submissions.items():
            choice = self._choose(submission)
            files = {str(c.number): attempt.entry.name for c, attempt in choice.files.items()}
            previews[key] = Marked(files=files, faults=choice.statuses())
        return previews

    @cached_property
    def chapters(self) -> list[Chapter]:
        """The chapters that were asked for, or else those that anyone handed in."""
        seen = {number for preview in self.previews.values() for number in preview.files}
        handed_in = [c for c in self.settings.book.chapters if str(c.number) in seen]
        return self.settings.chapters or handed_in

    def _choose(self, submission: Submission) -> Choice:
        settings = self.settings
        return choose(submission.entries, settings.book, settings.chapters, settings.limits)

    def _mark(self, key: str) -> tuple[str, dict[tuple[int, str], ExerciseResult]]:
        marked = self.marker.mark(self._choose(self.submissions[key]), self.supervisor)
        results = self.marker.results_for(marked, self.chapters)
        return ": ".join(marked.status(self.chapters)), {
            (r.chapter, r.exercise): r for r in results
        }

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> pytest.CollectReport | None:
        """Collect the students, and nothing else: their own test files must not be imported."""
        if not isinstance(collector, pytest.Session):
            return None
        students: list[Any] = []
        for key, submission in self.submissions.items():
            name = printable(submission.student).replace("::", ": :")
            students.append(Student.from_parent(collector, name=name, nodeid=name))
            students[-1].grading, students[-1].key = self, key
        return pytest.CollectReport(collector.nodeid, "passed", None, students)

    def pytest_report_header(self) -> str:
        """Say what confines the students' code."""
        return f"cardbook protection: {protection()}"

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Add up the points from the reports, which is all that xdist's workers send back."""
        facts: dict[str, Any] = dict(report.user_properties)
        if report.when == "call" and "status" in facts:
            self.ungraded[facts["student"]] = facts["status"]
        elif report.when == "call" and "points" in facts:
            total = self.totals.setdefault(facts["student"], [0, 0])
            total[:] = total[0] + facts["points"], total[1] + facts["max_points"]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """List each student's points."""
        lines = {name: f"{figure(a)} of {figure(b)}" for name, (a, b) in self.totals.items()}
        terminalreporter.section("points")
        for student, text in sorted((lines | self.ungraded).items()):
            terminalreporter.line(for_console(printable(f"{student}: {text}"), sys.stdout.encoding))

    def pytest_unconfigure(self) -> None:
        """End the processes that were started."""
        self.supervisor.close()


class Student(pytest.Collector):
    """One student's items. Work that cannot be graded is one failing item, with no points."""

    grading: Grading
    key: str

    def collect(self) -> Iterator[pytest.Item]:
        """The items."""
        grading = self.grading
        if grading.previews[self.key].status(grading.chapters)[1]:
            yield StepItem.from_parent(self, name="gradable", place=(0, "", 0))
            return
        for result in grading.marker.results_for(Marked(), grading.chapters):
            for number, step in enumerate(result.steps):
                name = f"{grading.settings.book.chapter(result.chapter).name}::{result.exercise}"
                place = (result.chapter, result.exercise, number)
                yield StepItem.from_parent(self, name=f"{name}::{step.id}", place=place)


class StepItem(pytest.Item):
    """One step for one student."""

    def __init__(self, *, place: tuple[int, str, int], **options: Any) -> None:
        super().__init__(**options)
        self.place = place

    def runtest(self) -> None:
        """Pass, or fail with what the student would be told."""
        assert isinstance(self.parent, Student)
        grading, (chapter, exercise, number) = self.parent.grading, self.place
        status, results = grading.marked(self.parent.key)
        self.user_properties.append(("student", grading.submissions[self.parent.key].student))
        if not status.startswith("graded"):
            self.user_properties.append(("status", status))
            pytest.fail(printable(status), pytrace=False)
        result = results[chapter, exercise]
        step = result.steps[number]
        most = worth(result, grading.settings.weights).steps[number]
        self.user_properties += [("points", most * step.passed), ("max_points", most)]
        if not step.passed:
            failure = step.failure or result.obstacle
            pytest.fail(message(failure, step.title) if failure else step.title, pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        """The message alone: formatting a traceback would cost more than the grading does."""
        if isinstance(excinfo.value, pytest.fail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, None, str]:
        """The heading of a failure."""
        return self.path, None, self.nodeid
