"""Running an exercise's steps. The notebook, the command line and pytest all come through here.

A step is a pytest test, but the engine calls it directly: a session of pytest costs several times
as much as all of a chapter's steps together.
"""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

from cardbook.base.names import Linked
from cardbook.base.text import shorten
from cardbook.checking.probe import NOTHING, Mismatch, Probe
from cardbook.checking.values import show
from cardbook.course.chapters import Chapter
from cardbook.course.exercises import Step
from cardbook.results.exercises import ExerciseResult, Failure, State, StepResult
from cardbook.running.deadline import IN_BROWSER, Stopped
from cardbook.running.guard import Guard
from cardbook.running.iterators import GIVING_ITEMS, yielding_iterators
from cardbook.running.restarts import Restart
from cardbook.running.script import Script
from cardbook.running.tracebacks import describe, locate, student_frames

_MOST_OUTLINED = 10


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
        parts = got[:_MOST_OUTLINED] if type(got) is tuple else [got]
        is_plain = all(type(each) in (str, int, bool) for each in parts)
        plain = shorten(" ".join(map(str, parts))) if is_plain else type(got).__name__
        return self.mismatch.call, type(self.error), plain


class Explaining(Protocol):
    """What is passed in to say why an answer failed."""

    def explain(self, examination: "Examination", result: ExerciseResult) -> ExerciseResult:
        """The result with its causes and lines. No step passes or fails that did not before."""


def names_for(chapter: Chapter, answers: Mapping[str, Any]) -> dict[str, Any]:
    """What a step's lines can see."""
    return {**chapter.reference.names, **getattr(chapter.checks, "GIVEN", {}), **answers}


class Examination:
    """The steps of one exercise, run on the answers in a namespace.

    `script` is the source of that namespace. `unfinished` are the earlier answers that this one
    builds on and that do not pass. An answer that keeps state is first defined anew, by `restart`.
    """

    def __init__(
        self,
        script: Script,
        name: str,
        namespace: dict[str, Any],
        guard: Guard,
        restart: Restart | None = None,
    ) -> None:
        self.script, self.guard = script, guard
        self.chapter = script.owners[name]
        self.exercise = self.chapter.exercises[name]
        self._namespace, self.restart = namespace, restart
        self.names = self.names_in(namespace)
        if self.restart:
            with suppress(Stopped), guard.watch(f"{name} anew", guard.limits.step_seconds):
                namespace = self.restart.of(namespace)
                self.names = self.names_in(namespace)
        self.answer, self.model = self.names[name], self.chapter.reference.names[name]
        self.unfinished: list[str] = []
        self._used: list[tuple[str, ...]] = []
        self.memo: dict[Any, Any] = {}
        self.runs: dict[str, Run] = {}
        """The run of each step that `result` found to fail, by its id."""
        if not script.words.isdisjoint(GIVING_ITEMS):
            guard.iterators |= yielding_iterators(namespace.values())

    @cached_property
    def source(self) -> str:
        """The answer as the student wrote it, with their own helpers."""
        return self.script.source_of(self.exercise.name)

    @cached_property
    def _own_classes(self) -> set[str]:
        """The classes that the reference has too, but of which the student has a copy."""
        if self.script.lessons:
            return self.chapter.given_classes
        return self.chapter.reference.names.keys() & {s.defines or "" for s in self.script.own}

    @property
    def used(self) -> set[str]:
        """Every name in the lines that the steps have tried."""
        return set[str]().union(*self._used)

    @property
    def taken(self) -> set[str]:
        """The names that the steps take from the student's namespace, where it has them."""
        return self._own_classes.union(self.script.owners, self._given)

    @property
    def _given(self) -> Collection[str]:
        return self.restart.given if self.restart else ()

    def anew(self) -> dict[str, Any]:
        """If the answer keeps state, what a step's lines see once it is defined again."""
        return self.names_in(self.restart.of(self._namespace)) if self.restart else {}

    def names_in(self, namespace: dict[str, Any]) -> dict[str, Any]:
        """What a step's lines can see, when the answers are those of this namespace."""
        name, owners = self.exercise.name, self.script.owners
        answers = {each: namespace[each] for each in (*self._given, *owners) if each in namespace}
        # The parent that it really has, should a later cell have given that name to another class.
        for parent in getattr(answers[name], "__mro__", ())[:0:-1]:
            if parent.__name__ != name and parent.__name__ in owners:
                answers[parent.__name__] = parent
        answers |= {
            n: namespace[n] for n in self._own_classes if isinstance(namespace.get(n), type)
        }
        names = names_for(self.chapter, answers)
        return Linked(names, namespace, self._given) if self.restart else names

    def passes(self) -> bool:
        """Whether every step passes. It stops at the first that does not, and explains nothing."""
        runs = map(self.run, self.exercise.steps)
        return all(run.error is None and run.probe.slip is None for run in runs)

    def result(self) -> ExerciseResult:
        """Every step's state, and what was seen of each failure. It looks for no causes."""
        with self.guard.series():
            return self._result()

    def _result(self) -> ExerciseResult:
        results, notes = [], dict[str, None]()
        slipped = False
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
            if run.error is None:
                results.append(StepResult(step.id, title, step.points, "passed"))
            else:
                self.runs[step.id] = run
                failure = self._failure(step, run)
                results.append(StepResult(step.id, title, step.points, "failed", failure))
        broken = next((each for each in results if each.failure and not each.max_points), None)
        if broken and (last := results[-1]).passed and self.chapter.settings.get("open"):
            results[-1] = replace(last, state="not_run")
            notes[f"“{last.title}” earns its points once “{broken.title}” passes."] = None
        passed = all(result.passed for result in results)
        number, name = self.chapter.number, self.exercise.name
        if self.restart and not passed:
            note = f"{name} keeps state, so it was checked as if it had only just been defined."
            notes[note] = None
        steps = self.each_cause_once(results)
        return ExerciseResult(
            number, name, "passed" if passed else "failed", steps, notes=tuple(notes)
        )

    def each_cause_once(self, results: Iterable[StepResult]) -> tuple[StepResult, ...]:
        """The results, with `same_cause` for each failure that an earlier one accounts for."""
        settled, seen, basics_fail = [], set[object](), False
        for step, result in zip(self.exercise.steps, results, strict=True):
            state: State = result.state
            if failure := result.failure:
                keys = {failure.explanation, failure.line and (failure.place, failure.line)} - {""}
                state = "same_cause" if basics_fail or keys & seen else "failed"
                seen |= keys
                run = self.runs[step.id]
                basics_fail = basics_fail or (step.basic and run.error is not run.probe.slip)
            settled.append(result if state == result.state else replace(result, state=state))
        return tuple(settled)

    def watch(self, step: Step, doing: str = "") -> Any:
        seconds = max(step.seconds or 0, self.guard.limits.step_seconds)
        return self.guard.watch(f"{self.exercise.name} {step.id}{doing}", seconds)

    def run(self, step: Step) -> Run:
        probe = Probe(self.exercise, self.names, self.memo, self.source, self.chapter, self.anew)
        output, error = None, None
        try:
            with self.watch(step) as output:
                step.test(probe)
        except KeyboardInterrupt:
            raise
        except BaseException as raised:
            error = raised
            for frame, _ in student_frames(raised, self.answer.__module__)[-1:]:
                self.guard.found_endless(raised, frame.f_code)
        self._used += probe.used
        return Run(probe, error, output.text if output else "")

    def _failure(self, step: Step, run: Run) -> Failure:
        assert run.error is not None
        mismatch = run.mismatch
        setup = run.probe.transcript(mismatch.call)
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
        return failure
