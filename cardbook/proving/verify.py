"""Trying a chapter's checks on answers whose verdicts are known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cardbook.base.errors import CardbookError
from cardbook.checking.judge import Judge
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.course.samples import Sample, equivalents_of, samples_of
from cardbook.explaining import Explainer
from cardbook.proving.form import known_causes
from cardbook.proving.mutations import mutants_of
from cardbook.proving.rehearsal import Rehearsal
from cardbook.rendering.report import as_text
from cardbook.results.causes import general_causes
from cardbook.results.exercises import ExerciseResult
from cardbook.running.guard import Guard, Limits
from cardbook.running.loading import load
from cardbook.running.script import Script
from cardbook.source.cells import Cell

_FAILS_AGAIN = (
    "passes once, and fails when it is checked again, since it keeps state that the kit does not "
    "see. Have each step put that state back before it starts."
)


@dataclass
class Evidence:
    """What was tried on one exercise. It is in order when there are no `faults`."""

    exercise: str
    right: int = 0
    wrong: int = 0
    mutants: int = 0
    survivors: dict[str, str | None] = field(default_factory=dict)
    """Each mutant that passed every step, with the reason why it is equivalent, if one is given."""
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """What makes the feedback worse, though no verdict is wrong."""


def judge_of(
    book: Book,
    chapter: Chapter,
    code: str,
    guard: Guard | None = None,
    explainer: Explainer | None = None,
) -> Judge:
    """The judge of a blank lesson to which a student has added one cell."""
    guard = guard or Guard()
    script = Script([*chapter.lesson.code, Cell("cell 0", code)], book.owners(chapter), [chapter])
    return Judge(script, load(script, guard), guard, explainer or Explainer())


def verify(book: Book, chapter: Chapter, name: str, *, mutate: bool = True) -> Evidence:
    """Try the stub, the solution, the samples and, if asked, the mutants of one exercise."""
    samples, rehearsal = samples_of(chapter, name), Rehearsal(chapter, name)
    right = sum(sample.right for sample in samples)
    evidence = try_mutants(book, chapter, name) if mutate else Evidence(name)
    evidence.right, evidence.wrong = right, len(samples) - right
    evidence.faults += _stub_faults(book, chapter, name)
    for sample in [solution := Sample(name, "the solution", chapter.answer(name)), *samples]:
        try:
            judge, result = judged(book, chapter, sample)
        except CardbookError as slip:
            evidence.faults.append(f"with {sample.name}, {slip}")
            continue
        if fault := sample_fault(sample, result):
            advice = _of_helpers(chapter, result) if sample.right else ""
            evidence.faults.append(f"{sample.name} {fault}:\n{as_text(result)}{advice}")
        elif (
            sample is solution
            and Judge(judge.script, judge.loaded, judge.guard).mark(name).failures
        ):
            evidence.faults.append(f"{sample.name} {_FAILS_AGAIN}")
        for run in judge.examinations[name].runs.values() if name in judge.examinations else ():
            rehearsal.add([*run.probe.setup, run.mismatch.call])
    for id in sorted(rehearsal.causes - known_causes(chapter)):
        evidence.faults.append(f"hints.toml has no cause {id!r}")
    evidence.warnings += rehearsal.unpasteable()
    return evidence


def judged(book: Book, chapter: Chapter, sample: Sample) -> tuple[Judge, ExerciseResult]:
    """A sample's result. The costly search for a mend is made only if its cause may need that."""
    for search in (False, True):
        judge = judge_of(book, chapter, sample.code, None, Explainer(search=search, strict=True))
        result = judge.verdict(sample.exercise)
        if sample.cause not in general_causes() or not sample_fault(sample, result):
            break
    return judge, result


def _of_helpers(chapter: Chapter, result: ExerciseResult) -> str:
    """What to do about an answer that fails for want of another name of its own file."""
    lacking = re.match(r"NameError: name '(\w+)'", (failure := result.failures[0]).raised)
    if not lacking or lacking[1] not in vars(chapter.reference.home(result.exercise)):
        return ""
    if not failure.line:
        return f"\nTo give a step's lines {lacking[1]}, put it in a dict called GIVEN in checks.py."
    return (
        f"\nThe answer is taken from its file without {lacking[1]}. Give that in the lesson too, "
        "or write it inside the answer, or put `open = true` in chapter.toml."
    )


def _stub_faults(book: Book, chapter: Chapter, name: str) -> Iterator[str]:
    if judge_of(book, chapter, "").mark(name).status != "not_attempted":
        yield "the blank lesson must leave it not attempted"
    # Indented under an `if`, the stub is not recognised, and has to fail on its merits.
    hidden = "if True:\n    " + chapter.lesson.stubs[name].source.replace("\n", "\n    ")
    result = judge_of(book, chapter, hidden).mark(name)
    is_bare = result.obstacle and result.obstacle.cause == "empty-class"
    works = chapter.settings.get("open") and "NotImplementedError" not in hidden
    if works and (result.status == "passed" or result.obstacle):
        yield f"the stub must run, and then fail a step:\n{as_text(result)}"
    elif not works and (result.points or (result.obstacle and not is_bare)):
        yield f"the stub must run, and then fail every step:\n{as_text(result)}"


def sample_fault(sample: Sample, result: ExerciseResult) -> str | None:
    """How a result is not what the sample must get, if it is not."""
    if sample.right:
        return None if result.status == "passed" else "must pass"
    if result.status != "failed":
        return "must fail"
    named = [failure.cause or "no cause" for failure in result.failures]
    if sample.cause and named[0] != sample.cause:
        return f"must get the cause {sample.cause}, but gets {named[0]}"
    lost = sum(not step.passed for step in result.steps)
    if sample.steps_lost not in (None, lost):
        return f"must lose {sample.steps_lost} steps, but loses {lost}"
    return None


def try_mutants(book: Book, chapter: Chapter, name: str) -> Evidence:
    """Try every mutant of one exercise's solution."""
    evidence, reasons = Evidence(name), equivalents_of(chapter, name)
    for mutant in mutants_of(chapter.answer(name)):
        evidence.mutants += 1
        judge = judge_of(book, chapter, mutant.code, Guard(Limits(cell_seconds=0.2)))
        if name not in judge.loaded.failures and judge.examination(name, judge.loaded).passes():
            evidence.survivors[mutant.name] = reasons.get(mutant.name)
    for survivor, reason in evidence.survivors.items():
        if not reason:
            evidence.faults.append(f"a mutant survives: {survivor}")
    for listed in reasons.keys() - evidence.survivors.keys():
        evidence.faults.append(f"listed as equivalent, but not a surviving mutant: {listed}")
    return evidence
