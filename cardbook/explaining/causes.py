"""Choosing among the causes that the kit and the chapter can name."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from cardbook.base.errors import CardbookError
from cardbook.checking.engine import Examination, Run
from cardbook.checking.probe import Named, Suspects
from cardbook.checking.values import same
from cardbook.course.exercises import Step
from cardbook.explaining.errors import Scene, likely_cause, plain_cause
from cardbook.explaining.repairs import repairs_for, swapped_parameters
from cardbook.explaining.values import is_error_class, value_cause
from cardbook.results.causes import Cause
from cardbook.results.exercises import ExerciseResult, Failure
from cardbook.running.deadline import Stopped
from cardbook.running.tracebacks import describe, student_frames

# General causes that give way to a chapter's own, which knows what lies behind them.
_VAGUE = {"missing-attribute", "iter-returns-collection"}


class Explainer:
    """Says why an answer failed. With `strict`, a slip in a chapter's own causes is an error."""

    def __init__(self, *, search: bool = True, strict: bool = False) -> None:
        self.search, self.strict = search, strict

    def explain(self, examination: Examination, result: ExerciseResult) -> ExerciseResult:
        """The result, with a cause for each failure that has one."""
        steps = list(result.steps)
        for at, step in enumerate(examination.exercise.steps):
            if failure := steps[at].failure:
                failure = self._cause(examination, step, examination.runs[step.id], failure)
                steps[at] = replace(steps[at], failure=failure)
        return replace(result, steps=examination.each_cause_once(steps))

    def _cause(self, examination: Examination, step: Step, run: Run, failure: Failure) -> Failure:
        own, slips = examination.chapter.advice["causes"], list[str]()
        # Looking for a cause runs the student's code again, which may fail in new ways.
        with suppress(Stopped, SystemExit, Exception), examination.watch(step, " cause"):
            for named in filter(None, _causes(examination, step, run, slips)):
                cause = Cause(named) if isinstance(named, str) else named
                try:
                    text = cause.text(own)
                except (CardbookError, AttributeError):
                    slips.append(f"hints.toml has no cause {getattr(cause, 'id', cause)!r}")
                    continue
                text = examination.exercise.rename(text) if cause.id in own else text
                failure = replace(failure, cause=cause.id, explanation=text)
                break
        if slips and self.strict:
            raise CardbookError(f"{examination.exercise.name}, {step.id}: {slips[0]}")
        return failure


def _causes(examination: Examination, step: Step, run: Run, slips: list[str]) -> Iterator[Named]:
    """Candidates for the cause, the surest first."""
    assert run.error is not None
    error, mismatch, suspects = run.error, run.mismatch, run.mismatch.suspects
    scene = Scene(error, examination.answer, examination.model, run.printed)
    if error is run.probe.slip:
        yield _fixed(suspects)
    if isinstance(error, RecursionError) and isinstance(suspects, Mapping):
        yield suspects.get(RecursionError)  # a chapter may know what lies behind it
    yield plain_cause(scene)
    for repair in repairs_for(examination.answer, examination.model):
        memo, examination.memo = (
            examination.memo,
            {},
        )  # what it holds is of the unmended class
        try:
            with repair.applied():
                changed = examination.run(step).outline != run.outline
        finally:
            examination.memo = memo
        # A dataclass looks for its __post_init__ only when decorated, so that cannot be tried.
        yield repair.cause if changed or repair.name == "__post_init__" else None
    yield swapped_parameters(examination.answer, examination.model)
    for explainer in examination.exercise.explainers:
        try:
            named = explainer(run.probe)
        except Exception as slip:
            named = None
            if not student_frames(slip, examination.answer.__module__):
                slips.append(f"its explainer raised {describe(slip)}")
        yield named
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
