"""Choosing among the causes that the kit and the chapter can name."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from cardbook.checking.engine import Examination, Run
from cardbook.checking.probe import Named, Suspects
from cardbook.checking.values import same
from cardbook.course.exercises import Step
from cardbook.explaining.errors import Scene, likely_cause, plain_cause
from cardbook.explaining.repairs import repairs_for, swapped_parameters
from cardbook.explaining.values import is_error_class, value_cause
from cardbook.results.causes import Cause
from cardbook.results.exercises import Failure
from cardbook.running.deadline import Stopped

# General causes that give way to a chapter's own, which knows what lies behind them.
_VAGUE = {"missing-attribute", "iter-returns-collection"}


class Explainer:
    """Says why a step failed."""

    def cause(self, examination: Examination, step: Step, run: Run, failure: Failure) -> Failure:
        """The failure, with its cause if one is found."""
        named = None
        # Looking for a cause runs the student's code again, which may fail in new ways.
        with suppress(Stopped, SystemExit, Exception), examination.watch(step, " cause"):
            named = next(filter(None, _causes(examination, step, run)), None)
        if named is None:
            return failure
        cause = Cause(named) if isinstance(named, str) else named
        text = cause.text(examination.chapter.advice["causes"])
        if cause.id in examination.chapter.advice["causes"]:
            text = examination.exercise.rename(text)
        return replace(failure, cause=cause.id, explanation=text)


def _causes(examination: Examination, step: Step, run: Run) -> Iterator[Named]:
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
