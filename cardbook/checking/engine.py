"""Running an exercise's steps. The notebook, the command line and pytest all come through here.

A step is a pytest test, but the engine calls it directly: a session of pytest costs several times
as much as all of a chapter's steps together.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from cardbook.checking.causes import Cause
from cardbook.checking.deadline import IN_BROWSER, Stopped
from cardbook.checking.diagnose_errors import Scene, likely_cause, plain_cause
from cardbook.checking.diagnose_values import is_error_class, value_cause
from cardbook.checking.guard import Guard
from cardbook.checking.probe import NOTHING, Mismatch, Named, Probe, Suspects
from cardbook.checking.repairs import repairs_for, swapped_parameters
from cardbook.checking.report import evidence
from cardbook.checking.results import ExerciseResult, Failure, State, StepResult
from cardbook.checking.tracebacks import describe, locate, student_frames
from cardbook.checking.values import same, shorten, show
from cardbook.course.chapters import Chapter
from cardbook.course.exercises import Step

_SETUP_LINES = 12
# General causes that give way to a chapter's own, which knows what lies behind them.
_VAGUE = {"missing-attribute", "iter-returns-collection"}


@dataclass(frozen=True)
class _Run:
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


def names_for(chapter: Chapter, answers: Mapping[str, Any]) -> dict[str, Any]:
    """What a step's lines can see."""
    return {**chapter.reference.names, **getattr(chapter.checks, "GIVEN", {}), **answers}


class Examination:
    """The steps of one exercise, run on one set of answers."""

    def __init__(
        self, chapter: Chapter, name: str, answers: Mapping[str, Any], guard: Guard
    ) -> None:
        self.chapter, self.guard = chapter, guard
        self.exercise = chapter.exercises[name]
        self.names = names_for(chapter, answers)
        self.answer, self.model = answers[name], chapter.reference.names[name]
        self.used: set[str] = set()
        self._memo: dict[Any, Any] = {}

    def passes(self) -> bool:
        """Whether every step passes. It stops at the first that does not, and explains nothing."""
        runs = map(self._run, self.exercise.steps)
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
            run = self._run(step)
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

    def _watch(self, step: Step, doing: str = "") -> Any:
        seconds = max(step.seconds or 0, self.guard.limits.step_seconds)
        return self.guard.watch(f"{self.exercise.name} {step.id}{doing}", seconds)

    def _run(self, step: Step) -> _Run:
        probe, output, error = Probe(self.exercise, self.names, self._memo), None, None
        try:
            with self._watch(step) as output:
                step.test(probe)
        except KeyboardInterrupt:
            raise
        except BaseException as raised:
            error = raised
            for frame, _ in student_frames(raised, self.answer.__module__)[-1:]:
                self.guard.found_endless(raised, frame.f_code)
        self.used |= probe.used
        return _Run(probe, error, output.text if output else "")

    def _explain(self, step: Step, run: _Run) -> Failure:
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
            with suppress(Stopped), self._watch(step, " repr"):
                gave = mismatch.gave or show(mismatch.got)
            failure = replace(failure, gave=gave, picture=mismatch.picture)
        else:
            place, line = locate(run.error, self.answer.__module__)
            failure = replace(failure, raised=describe(run.error), place=place, line=line)
        named, run.probe.evidence = None, "\n".join(evidence(failure))
        # Looking for a cause runs the student's code again, which may fail in new ways.
        with suppress(Stopped, SystemExit, Exception), self._watch(step, " cause"):
            named = next(filter(None, self._causes(step, run)), None)
        if named is None:
            return failure
        cause = Cause(named) if isinstance(named, str) else named
        text = cause.text(self.chapter.advice["causes"])
        if cause.id in self.chapter.advice["causes"]:
            text = self.exercise.rename(text)
        return replace(failure, cause=cause.id, explanation=text)

    def _causes(self, step: Step, run: _Run) -> Iterator[Named]:
        """Candidates for the cause, the surest first."""
        assert run.error is not None
        error, mismatch, suspects = run.error, run.mismatch, run.mismatch.suspects
        scene = Scene(error, self.answer, self.model, run.printed)
        if error is run.probe.slip:
            yield _fixed(suspects)
        if isinstance(error, RecursionError) and isinstance(suspects, Mapping):
            yield suspects.get(RecursionError)  # a chapter may know what lies behind it
        yield plain_cause(scene)
        for repair in repairs_for(self.answer, self.model):
            memo, self._memo = self._memo, {}  # what the steps found out is of the unmended class
            try:
                with repair.applied():
                    changed = self._run(step).outline != run.outline
            finally:
                self._memo = memo
            # A dataclass looks for its __post_init__ only when decorated, so that cannot be tried.
            yield repair.cause if changed or repair.name == "__post_init__" else None
        yield swapped_parameters(self.answer, self.model)
        for explainer in self.exercise.explainers:
            yield explainer(run.probe)
        if error is mismatch:
            yield _matching(suspects, mismatch.got)
            yield value_cause(mismatch.got, mismatch.wanted, run.printed)
            yield _fixed(suspects)
            return
        general = likely_cause(scene)
        yield None if general and general.id in _VAGUE else general
        yield _for_error(suspects, error)
        yield general
        if is_error_class(mismatch.wanted) and scene.line.startswith(("raise", "assert")):
            kind = "assert-as-validation" if scene.line.startswith("assert") else "wrong-error"
            yield Cause(kind, name=mismatch.wanted.__name__, found=type(error).__name__)


def _fixed(suspects: Suspects) -> Named:
    return suspects if isinstance(suspects, str | Cause) else None


def _for_error(suspects: Suspects, error: BaseException) -> Named:
    kinds = suspects.items() if isinstance(suspects, Mapping) else ()
    return next((c for kind, c in kinds if is_error_class(kind) and isinstance(error, kind)), None)


def _matching(suspects: Suspects, got: object) -> Named:
    if isinstance(suspects, Mapping):
        return next((cause for value, cause in suspects.items() if same(got, value)), None)
    with suppress(Exception):  # the function was written with a value of the right type in mind
        return suspects(got) if callable(suspects) else None
    return None
