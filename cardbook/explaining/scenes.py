"""The lines that a failure shows before its call, so that pasting them gives the same failure.

A step's own scene leaves out the calls that it has tested on the way. Most of those change nothing,
but a second `stack.pop()` makes no sense without the first.
"""

import random
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cardbook.checking.engine import Examination, Run, names_for
from cardbook.checking.probe import NOTHING
from cardbook.checking.transcripts import imports_for
from cardbook.checking.values import show
from cardbook.course.exercises import Step
from cardbook.explaining.experiments import result_of
from cardbook.explaining.surveys import Survey
from cardbook.explaining.trials import ENDLESS
from cardbook.results.exercises import ExerciseResult, Failure
from cardbook.running.deadline import Stopped
from cardbook.source.state import keeps_something

_MOST_LINES, _MOST_CALLS = 60, 15
_CALLS_A_METHOD = re.compile(r"(?<![\w.])(?:[a-z]\w*(?:\.\w+)+|next)\(")


def with_whole_scenes(examination: Examination, result: ExerciseResult) -> ExerciseResult:
    """The result, in which a failure's lines have each earlier call that makes a difference."""
    steps = (
        replace(mark, failure=_in_full(examination, step, mark.failure))
        if mark.failure and mark.state == "failed"
        else mark
        for step, mark in zip(examination.exercise.steps, result.steps, strict=True)
    )
    return replace(result, steps=tuple(steps))


def is_carried_over(survey: Survey) -> bool:
    """Whether the failing lines go another way in an answer that has only just been defined."""
    examination, run = survey.workshop.examination, survey.outcome.run
    parts = examination.script.parts_of(examination.exercise.name)
    is_a_value = run.error is run.mismatch and run.mismatch.got is not NOTHING
    if examination.restart or not is_a_value or not keeps_something(parts):
        return False
    failure = examination.runs[survey.step.id].probe.failure
    if not survey.workshop.build(survey.draft):
        return False
    names, gave = survey.workshop.at_hand, list[str]()

    def paste() -> None:
        exec(failure.setup, names)
        gave.append(show(eval(failure.call, names)))

    return not survey.workshop.briefly(paste) and gave != [show(run.mismatch.got)]


def _in_full(examination: Examination, step: Step, failure: Failure) -> Failure:
    run = examination.runs[step.id]
    lines, call = run.probe.history.copy(), failure.call
    if run.error is run.mismatch and lines[-1:] == [call]:
        lines.pop()
    lines = [line for line in lines if not line.isidentifier()]  # reading a name changes nothing
    calls = [line for line in dict.fromkeys(lines) if line not in run.probe.setup]
    is_slow = step.seconds or isinstance(run.error, (Stopped, *ENDLESS))
    if is_slow or run.error is run.probe.slip:
        return failure
    # A step that shows lines which it never ran has written its scene by hand.
    is_recorded = run.probe.setup and set(run.probe.setup) <= set(lines)
    if not is_recorded or not 0 < len(calls) <= _MOST_CALLS or len(lines) > _MOST_LINES:
        return failure

    def outcome(before: Sequence[str]) -> object:
        return _outcome(examination, run, (*before, call))

    with suppress(Stopped), examination.watch(step, " scene"):
        whole = outcome(lines)
        # What differs from one run to the next, such as a class's own list, has no fitting scene.
        if outcome(run.probe.setup) != whole == outcome(lines):
            for each in calls:
                if outcome(fewer := [line for line in lines if line != each]) == whole:
                    lines = fewer
            imports = imports_for([*lines, call], examination.chapter, examination.exercise.name)
            return replace(failure, setup="\n".join([*imports, *lines]))
    return failure


def _outcome(examination: Examination, run: Run, lines: tuple[str, ...]) -> object:
    """What the last line gives with the student's answers, and what it is expected to give.

    Without a reference to ask, any call of a method is taken to alter what is expected.
    """
    theirs = _result(lines, run.probe._names)
    if examination.chapter.withheld:
        return theirs, list(filter(_CALLS_A_METHOD.search, lines))
    return theirs, _result(lines, run.probe._names | names_for(examination.chapter, {}))


def _result(lines: tuple[str, ...], names: dict[str, Any]) -> str:
    random.seed(0)
    try:
        return repr(result_of(lines, names))
    except (Exception, SystemExit) as error:
        return type(error).__name__
