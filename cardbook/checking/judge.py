"""A verdict on each exercise, such that one broken answer does not cost those that build on it."""

from dataclasses import replace
from typing import Any

from cardbook.checking.engine import Examination, Explaining
from cardbook.checking.obstacles import NOT_ATTEMPTED, is_reference, obstacle_to
from cardbook.course.chapters import Chapter
from cardbook.results.exercises import ExerciseResult, Failure, Status, StepResult
from cardbook.running.guard import Guard
from cardbook.running.loading import Loaded, load_only
from cardbook.running.script import Script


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
    if result.obstacle:
        return other
    pairs = zip(result.steps, other.steps, strict=True)
    steps = [theirs if theirs.passed else ours for ours, theirs in pairs]
    failing = [number for number, step in enumerate(steps) if step.failure]
    for first in failing[:1]:
        steps[first] = replace(steps[first], state="failed")
    status: Status = "passed" if all(step.passed for step in steps) else "failed"
    return replace(result, status=status, steps=tuple(steps))


class Judge:
    """Judges the answers in one namespace, which `script` is the source of."""

    def __init__(self, script: Script, loaded: Loaded, guard: Guard, explainer: Explaining) -> None:
        self.script, self.loaded, self.guard = script, loaded, guard
        self.explainer = explainer
        self._verdicts: dict[str, ExerciseResult] = {}
        self._rebuilt: dict[str, Loaded] = {}

    def verdict(self, name: str) -> ExerciseResult:
        """The result of one exercise."""
        if name not in self._verdicts:
            self._verdicts[name] = self._follow_through(name)
        return self._verdicts[name]

    def namespace_of(self, name: str) -> dict[str, Any]:
        """The namespace in which an exercise earned its verdict."""
        self.verdict(name)
        return self.loaded.namespace | self._rebuilt.get(name, self.loaded).namespace

    def examination(self, name: str, loaded: Loaded) -> Examination:
        """The steps of an exercise, ready to run on a namespace."""
        namespace, owners = loaded.namespace, self.script.owners
        answers = {each: namespace[each] for each in owners if each in namespace}
        # The parent that it really has, should a later cell have given that name to another class.
        parents = getattr(answers[name], "__mro__", ())[:0:-1]
        answers |= {p.__name__: p for p in parents if p.__name__ in owners.keys() - {name}}
        if not self.script.lessons:  # a whole module has its own base classes, which a lesson gives
            shared = owners[name].reference.names.keys() & {s.defines for s in self.script.own}
            answers |= {n: namespace[n] for n in shared if isinstance(namespace.get(n), type)}
        source = self.script.source_of(name)
        return Examination(owners[name], name, answers, self.guard, self.explainer, source)

    def _examine(self, name: str, loaded: Loaded) -> tuple[ExerciseResult, set[str]]:
        if obstacle := obstacle_to(name, self.script, loaded):
            return not_checked(self.script.owners[name], name, obstacle), set()
        examination = self.examination(name, loaded)
        return examination.result(), examination.used

    def _follow_through(self, name: str) -> ExerciseResult:
        result, used = self._examine(name, self.loaded)
        stale = result.obstacle is not None and result.obstacle.cause == "stale-parent"
        if result.status != "failed" or stale or name not in self.script.answers:
            return result
        used.update(*(s.uses for s in self.script.needed_for(used | {name})))
        order = list(self.script.owners)
        faulty = [n for n in order[: order.index(name)] if n in used and self._is_faulty(n)]
        if not faulty:
            return result
        rebuilt = load_only(self.script, self.guard, used | {name}, faulty)
        second, _ = self._examine(name, rebuilt)
        names = " and ".join(faulty)
        if (second := _best_of(second, result)).points > result.points:
            self._rebuilt[name] = rebuilt
            note = f"Checked with the reference {names} in place of yours, still to be finished."
            return replace(second, notes=(*second.notes, note))
        note = f"This builds on {names}, still to be finished."
        return replace(result, notes=(*result.notes, note))

    def _is_faulty(self, name: str) -> bool:
        model = self.script.owners[name].reference.names[name]
        if name not in self.loaded.namespace:
            return name in self.script.stubbed
        if is_reference(self.loaded.namespace[name], model):
            return False

        return self.verdict(name).status != "passed"
