"""Running an exercise's steps. The notebook, the command line and pytest all come through here.

A step is a pytest test, but the engine calls it directly: a session of pytest costs several times
as much as all of a chapter's steps together.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol

from cardbook.base.text import shorten
from cardbook.checking.probe import NOTHING, Mismatch, Probe
from cardbook.checking.values import show
from cardbook.course.chapters import Chapter
from cardbook.course.exercises import Step
from cardbook.results.exercises import ExerciseResult, Failure, State, StepResult
from cardbook.running.deadline import IN_BROWSER, Stopped
from cardbook.running.guard import Guard
from cardbook.running.tracebacks import describe, locate, student_frames

_SETUP_LINES = 12


@dataclass(frozen=True)
class Run:
    """One run of a step. `error` is what ended it, and None if it passed."""

    probe: Probe
    error: BaseException | None
    printed: str

    @property
    def mismatch(self) -> Mismatch:
        return self.error if isinstance(self.error, Mismatch) else self.probe.pending

    @property
    def outline(self) -> tuple[object, ...]:
        """Enough to tell whether two runs failed in the same way."""
        got = self.mismatch.got
        plain = shorten(str(got)) if type(got) in (str, int, bool) else type(got).__name__
        return self.mismatch.call, type(self.error), plain


class Explaining(Protocol):
    """What is passed in to say why a step failed."""

    def cause(self, examination: "Examination", step: Step, run: Run, failure: Failure) -> Failure:
        """The failure, with its cause if one is found."""


def names_for(chapter: Chapter, answers: Mapping[str, Any]) -> dict[str, Any]:
    """What a step's lines can see."""
    return {**chapter.reference.names, **getattr(chapter.checks, "GIVEN", {}), **answers}


class Examination:
    """The steps of one exercise, run on one set of answers."""

    def __init__(
        self,
        chapter: Chapter,
        name: str,
        answers: Mapping[str, Any],
        guard: Guard,
        explainer: Explaining,
        source: str,
    ) -> None:
        self.chapter, self.guard, self.explainer = chapter, guard, explainer
        self.source = source
        self.exercise = chapter.exercises[name]
        self.names = names_for(chapter, answers)
        self.answer, self.model = answers[name], chapter.reference.names[name]
        self.used: set[str] = set()
        self.memo: dict[Any, Any] = {}

    def passes(self) -> bool:
        """Whether every step passes. It stops at the first that does not, and explains nothing."""
        runs = map(self.run, self.exercise.steps)
        return all(run.error is None and run.probe.slip is None for run in runs)

    def result(self) -> ExerciseResult:
        """Every step's state, with each cause reported once."""
        results, notes = [], dict[str, None]()
        seen: set[object] = set()
        slipped = basics_fail = False
        for step in self.exercise.steps:
            title = self.exercise.rename(step.title)
            if IN_BROWSER and not step.browser:
                results.append(StepResult(step.id, title, step.points, "not_run"))
                notes[f"“{title}” cannot run in a browser, so it does not count here."] = None
                continue
            run = self.run(step)
            notes.update(dict.fromkeys(run.probe.notes))
            if run.error is None and run.probe.slip and not slipped:
                run, slipped = replace(run, error=run.probe.slip), True
            state: State = "passed"
            failure = None
            if run.error is not None:
                failure = self._explain(step, run)
                keys = {failure.explanation, failure.line and (failure.place, failure.line)} - {""}
                state = "same_cause" if basics_fail or keys & seen else "failed"
                seen |= keys
                basics_fail = basics_fail or (step.basic and run.error is not run.probe.slip)
            results.append(StepResult(step.id, title, step.points, state, failure))
        passed = all(result.passed for result in results)
        number, name = self.chapter.number, self.exercise.name
        return ExerciseResult(
            number, name, "passed" if passed else "failed", tuple(results), notes=tuple(notes)
        )

    def watch(self, step: Step, doing: str = "") -> Any:
        seconds = max(step.seconds or 0, self.guard.limits.step_seconds)
        return self.guard.watch(f"{self.exercise.name} {step.id}{doing}", seconds)

    def run(self, step: Step) -> Run:
        probe, output, error = Probe(self.exercise, self.names, self.memo, self.source), None, None
        try:
            with self.watch(step) as output:
                step.test(probe)
        except KeyboardInterrupt:
            raise
        except BaseException as raised:
            error = raised
            for frame, _ in student_frames(raised, self.answer.__module__)[-1:]:
                self.guard.found_endless(raised, frame.f_code)
        self.used |= probe.used
        return Run(probe, error, output.text if output else "")

    def _explain(self, step: Step, run: Run) -> Failure:
        assert run.error is not None
        mismatch = run.mismatch
        setup = "\n".join(run.probe.setup).splitlines()
        if len(setup) > _SETUP_LINES:
            setup[2 : 3 - _SETUP_LINES] = ["..."]
        expected = mismatch.expected or (
            "" if mismatch.wanted is NOTHING else show(mismatch.wanted)
        )
        failure = Failure("\n".join(setup), mismatch.call, expected=expected)
        if run.error is mismatch:
            gave = mismatch.gave or f"<a {type(mismatch.got).__name__}>"
            with suppress(Stopped), self.watch(step, " repr"):
                gave = mismatch.gave or show(mismatch.got)
            failure = replace(failure, gave=gave, picture=mismatch.picture)
        else:
            place, line = locate(run.error, self.answer.__module__)
            failure = replace(failure, raised=describe(run.error), place=place, line=line)
        run.probe.failure, run.probe.error = failure, run.error
        return self.explainer.cause(self, step, run, failure)
