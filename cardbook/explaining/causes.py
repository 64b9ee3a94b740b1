"""Choosing among the causes that the kit and the chapter can name."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from cardbook.checking.engine import Examination, Run
from cardbook.checking.probe import NOTHING, Named, Suspects
from cardbook.checking.values import same
from cardbook.course.exercises import Step
from cardbook.explaining.errors import Scene, likely_cause, plain_cause
from cardbook.explaining.repairs import repairs_for, swapped_parameters
from cardbook.explaining.sorts import GIVE_WAY
from cardbook.explaining.values import is_error_class, value_cause
from cardbook.results.causes import Cause, general_causes
from cardbook.running.deadline import Stopped
from cardbook.running.tracebacks import describe, student_frames


@dataclass(frozen=True)
class Claim:
    """A cause. One that `is_own` is a chapter's, and has its `text`."""

    cause: Cause
    text: str = ""
    is_guess: bool = False
    elsewhere: str = ""
    """The function that it is about, if that is not the one of the failure at hand."""

    line: str = ""
    """The text of the line that it is about, where that is known."""

    @property
    def is_own(self) -> bool:
        return bool(self.text)

    @property
    def words(self) -> str:
        """What the student reads."""
        lead = f"{Cause('more-elsewhere', name=self.elsewhere).text()} " if self.elsewhere else ""
        return lead + "A likely cause: " * self.is_guess + (self.text or self.cause.text())


class _Guess(NamedTuple):
    """A cause that a chapter gives to any failure of a call, or to a result that tells little."""

    named: Named


def claim_for(examination: Examination, step: Step, slips: list[str]) -> Claim | None:
    """The first cause that a rule gives to a failure. Faults in the rules are added to `slips`."""
    own = examination.chapter.advice["causes"]
    # Looking for a cause runs the student's code again, which may fail in new ways.
    with suppress(Stopped, SystemExit, Exception), examination.watch(step, " cause"):
        for found in _causes(examination, step, examination.runs[step.id], slips):
            if not (named := found.named if isinstance(found, _Guess) else found):
                continue
            cause = named if isinstance(named, Cause) else Cause(str(named))
            if cause.id in own:
                text = examination.exercise.rename(cause.text(own))
                return Claim(cause, text, isinstance(found, _Guess))
            if cause.id in general_causes():
                return Claim(cause)
            if not examination.chapter.exam:
                slips.append(f"hints.toml has no cause {cause.id!r}")
    return None


def _causes(
    examination: Examination, step: Step, run: Run, slips: list[str]
) -> Iterator[Named | _Guess]:
    """Candidates for the cause, the surest first."""
    assert run.error is not None
    error, mismatch, suspects = run.error, run.mismatch, run.mismatch.suspects
    scene = Scene(error, examination.answer, examination.model, run.printed)
    if error is run.probe.slip:
        yield _fixed(suspects)
    if isinstance(error, RecursionError) and isinstance(suspects, Mapping):
        yield suspects.get(RecursionError)  # a chapter may know what lies behind it
    yield plain_cause(scene)
    called = re.findall(r"\.(\w+)", "\n".join([*run.probe.history, mismatch.call]))
    for repair in repairs_for(examination.answer, examination.model, called):
        memo = examination.memo
        examination.memo = {}  # what it holds is of the unmended class
        try:
            with repair.applied():
                after = examination.run(step)
        finally:
            examination.memo = memo
        # Where an error is wanted, one value is as wrong as another.
        compared = slice(2 if is_error_class(mismatch.wanted) else None)
        if after.outline[compared] != run.outline[compared]:
            # An answer that keeps state may go another way at every run, repaired or not.
            is_steady = examination.run(step).outline[compared] == run.outline[compared]
            yield repair.cause if is_steady else None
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
        matching = _matching(suspects, mismatch.got)
        yield _Guess(matching) if isinstance(mismatch.got, bool | None) else matching
        yield value_cause(mismatch.got, mismatch.wanted, run.printed)
        # A step that fails in its own words has looked for itself.
        yield _fixed(suspects) if mismatch.got is NOTHING else _Guess(_fixed(suspects))
        return
    general = likely_cause(scene)
    yield None if general and general.id in GIVE_WAY else general
    yield _Guess(_for_error(suspects, error))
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
