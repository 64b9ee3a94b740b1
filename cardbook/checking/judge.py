"""A verdict on each exercise, such that one broken answer does not cost those that build on it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from cardbook.base.text import shorten
from cardbook.checking.engine import Examination, Explaining
from cardbook.checking.obstacles import NOT_ATTEMPTED, is_reference, obstacle_to
from cardbook.course.chapters import Chapter
from cardbook.results.exercises import ExerciseResult, Failure, Status, StepResult
from cardbook.running.guard import Guard
from cardbook.running.loading import MODULE, Loaded, load_for, load_only
from cardbook.running.restarts import Restart, restart_for
from cardbook.running.script import Script
from cardbook.running.spoilers import in_a_file, none
from cardbook.source.state import keeps_something
from cardbook.source.statements import Statement

_MOST_NAMED = 6


def not_checked(chapter: Chapter, name: str, obstacle: Failure) -> ExerciseResult:
    """The result of an exercise none of whose steps was run."""
    exercise = chapter.exercises[name]
    steps = tuple(
        StepResult(step.id, exercise.rename(step.title), step.points, "not_run")
        for step in exercise.steps
    )
    status: Status = "not_attempted" if obstacle.cause in NOT_ATTEMPTED else "failed"
    return ExerciseResult(chapter.number, name, status, steps, obstacle)


def _best_of(result: ExerciseResult, other: ExerciseResult) -> ExerciseResult:
    """`result`, with a pass for each step that `other` passed.

    A subclass may need both: its own parent for a private hook, and the reference for the rest.
    """
    pairs = zip(result.steps, other.steps, strict=True)
    steps = [theirs if theirs.passed else ours for ours, theirs in pairs]
    failing = [number for number, step in enumerate(steps) if step.failure]
    for first in failing[:1]:
        steps[first] = replace(steps[first], state="failed")
    status: Status = "passed" if all(step.passed for step in steps) else "failed"
    return replace(result, status=status, steps=tuple(steps))


def _is_stale(result: ExerciseResult) -> bool:
    return result.obstacle is not None and result.obstacle.cause == "stale-parent"


def _left_out(name: str, statements: list[Statement], is_corrected: bool) -> str:
    firsts = {s.cell: s for s in reversed(statements)}.values()
    headings = dict.fromkeys(f"`{shorten(s.heading)}`" for s in statements if s in firsts)
    lines = " or ".join(list(headings)[:_MOST_NAMED])
    if is_corrected:
        return (
            f"This notebook differs from the lesson at {lines}, so {name} was checked with the "
            "lesson's version. If you did not change it, the lesson has been corrected since, "
            "and `cardbook update` brings the correction in."
        )
    return (
        f"Another cell changes something that {name} uses, at {lines}. {name} was checked without "
        "that, but may go wrong once that cell has run. Remove the line, or else use another name "
        "in one of the two places."
    )


class Judge:
    """Judges the answers in one namespace, which `script` is the source of."""

    def __init__(
        self,
        script: Script,
        loaded: Loaded,
        guard: Guard,
        explainer: Explaining | None = None,
        spoilers: Callable[[Script, str], Iterable[list[Statement]]] = in_a_file,
    ) -> None:
        self.script, self.loaded, self.guard = script, loaded, guard
        self.explainer = explainer
        self._spoilers = spoilers
        self.examinations: dict[str, Examination] = {}
        """For each exercise whose steps were run, the examination that its mark comes from."""
        self._marks: dict[str, ExerciseResult] = {}
        self._verdicts: dict[str, ExerciseResult] = {}
        self._rebuilt: dict[str, Loaded] = {}

    def mark(self, name: str) -> ExerciseResult:
        """Which steps of an exercise pass. Nothing is spent on finding out why one does not."""
        if name not in self._marks:
            self._marks[name] = self._follow_through(name)
        return self._marks[name]

    def verdict(self, name: str) -> ExerciseResult:
        """The mark of an exercise, with the cause of each failure and the lines to look at."""
        if name not in self._verdicts:
            result = self.mark(name)
            if self.explainer and result.failures and not result.obstacle:
                result = self.explainer.explain(self.examinations[name], result)
            lines = [failure.line for failure in result.failures[:1] if failure.line]
            quoted = any(failure.quotes for failure in result.failures[:1])
            self._verdicts[name] = result if quoted else replace(result, lines=tuple(lines))
        return self._verdicts[name]

    def namespace_of(self, name: str) -> dict[str, Any]:
        """The namespace in which an exercise earned its verdict."""
        self.mark(name)
        return self.loaded.namespace | self._rebuilt.get(name, self.loaded).namespace

    def examination(self, name: str, loaded: Loaded) -> Examination:
        """The steps of an exercise, ready to run on a namespace."""
        restart = restart_for(self.script, name, loaded.stand_ins)
        return Examination(self.script, name, loaded.namespace, self.guard, restart)

    def _examine(self, name: str, loaded: Loaded) -> tuple[ExerciseResult, Examination | None]:
        if obstacle := obstacle_to(name, self.script, loaded):
            return not_checked(self.script.owners[name], name, obstacle), None
        examination = self.examination(name, loaded)
        result = examination.result()
        if examination.restart and result.failures:
            whole = Restart(self.script, name, loaded.stand_ins, whole_cells=True)
            if whole.statements != examination.restart.statements:
                other = Examination(self.script, name, loaded.namespace, self.guard, whole)
                if (second := other.result()).points > result.points:
                    return second, other
        return result, examination

    def _without_leftovers(self, name: str, result: ExerciseResult) -> ExerciseResult:
        """How a failing answer goes without what the student's own calls have left in it."""
        if self.guard.stopped or not keeps_something(self.script.parts_of(name)):
            return result
        second, again = self._examine(name, fresh := load_for(self.script, self.guard, name))
        if not again or second.steps == result.steps or second.points < result.points:
            return result
        self._rebuilt[name], self.examinations[name] = fresh, again
        return second

    def _follow_through(self, name: str) -> ExerciseResult:
        result, first = self._examine(name, self.loaded)
        if first:
            self.examinations[name] = first
        if result.status != "failed" or name not in self.script.answers:
            return result
        is_live = self.loaded.namespace["__name__"] != MODULE
        if not (is_live and _is_stale(result)) and (apart := self._unspoilt(name, result)):
            return apart
        if first and not first.restart:
            result, first = self._without_leftovers(name, result), self.examinations[name]
        if _is_stale(result) or not result.failures:
            return result
        used = first.used if first else set()
        used.update(*(s.uses for s in self.script.needed_for(used | {name})))
        if first and first.restart:  # another answer may be reached through a registry
            shared = used & first.restart.given
            used.update(n for n, answer in self.script.answers.items() if answer.uses & shared)
        order = list(self.script.owners)
        faulty = [n for n in order[: order.index(name)] if n in used and self._is_faulty(n)]
        if not faulty:
            return result
        for other in map(self.mark, faulty) if is_live else ():
            if other.obstacle and _is_stale(other):  # it is finished, and has only to be run again
                return not_checked(self.script.owners[name], name, other.obstacle)
        if first:
            first.unfinished = faulty
        if replaced := [each for each in faulty if not self.script.owners[each].withheld]:
            rebuilt = load_only(self.script, self.guard, used | {name}, replaced)
            second, again = self._examine(name, rebuilt)
            if again and (second := _best_of(second, result)).points > result.points:
                again.unfinished = faulty
                self._rebuilt[name], self.examinations[name] = rebuilt, again
                names = " and ".join(replaced)
                note = f"Checked with the reference {names} in place of yours"
                return replace(second, notes=(*second.notes, f"{note}, still to be finished."))
        note = f"This builds on {' and '.join(faulty)}, still to be finished."
        return replace(result, notes=(*result.notes, note))

    def _unspoilt(self, name: str, result: ExerciseResult) -> ExerciseResult | None:
        """A better result, if it was only some other cell that spoilt this answer."""
        best, found = result.points, None
        for left_out in self._spoilers(self.script, name):
            script = self.script.without(left_out)
            other = Judge(script, load_for(script, self.guard, name), self.guard, None, none)
            second = other.mark(name)
            is_corrected = script.lost_from_the_lesson != self.script.lost_from_the_lesson
            # A line of the lesson must not get the blame for a slip, even if it cost no points.
            wins_a_tie = not found and (is_corrected or set(left_out).isdisjoint(self.script.own))
            is_better = second.points > best or (wins_a_tie and second.points == best)
            if is_better and name in other.examinations:
                self._rebuilt[name] = Loaded(other.namespace_of(name))
                self.examinations[name], best = other.examinations[name], second.points
                note = _left_out(name, left_out, is_corrected)
                found = replace(second, notes=(*second.notes, note))
                if second.status == "passed":
                    break
        return found

    def _is_faulty(self, name: str) -> bool:
        model = self.script.owners[name].reference.names[name]
        if name not in self.loaded.namespace:
            return name in self.script.stubbed or self.mark(name).status == "failed"
        if is_reference(self.loaded.namespace[name], model):
            return self.script.owners[name].withheld  # then it is only the stub that stands in
        return self.mark(name).status != "passed"
