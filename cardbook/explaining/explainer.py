"""Putting causes, lines and a mend into an exercise's result."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from cardbook.base.errors import CardbookError
from cardbook.base.text import shorten
from cardbook.checking.engine import Examination, Run
from cardbook.checking.transcripts import defined_by
from cardbook.course.chapters import Chapter
from cardbook.explaining.causes import Claim, claim_for
from cardbook.explaining.findings import Findings, findings_on
from cardbook.explaining.models import draft_of
from cardbook.explaining.scenes import with_whole_scenes
from cardbook.explaining.surveys import Unbuildable
from cardbook.explaining.weighing import samples_with_causes
from cardbook.results.causes import general_causes
from cardbook.results.exercises import ExerciseResult, Failure
from cardbook.running.deadline import Stopped

_NOTHING_TO_TRY = ("stub-left", "crashed", "asks-for-input", "shadowed-module", "faulty-step")
_THIS_LINE = re.compile(r"\bThis (line|statement)\b")
_LONGEST_ANSWER = 40_000
_CARRIED_OVER = "# after the check's earlier calls, which have left something in your code\n"


def prepare(chapter: Chapter) -> None:
    """Read what explaining a chapter's answers needs, before many processes each would."""
    general_causes()
    chapter.advice  # noqa: B018
    for name in chapter.exercises:
        samples_with_causes(chapter, name)
        defined_by(chapter, name)
        for site in () if chapter.withheld else draft_of(chapter.answer(name)).sites:
            site.slots, site.words, site.indent  # noqa: B018


class Explainer:
    """Says why an answer failed, and where.

    Without `search` it tries no changes, and only applies the rules. With `strict`, a slip in a
    chapter's own causes, or in the search itself, is raised; a student is never shown one.
    """

    def __init__(self, *, search: bool = True, strict: bool = False) -> None:
        self.search, self.strict = search, strict

    def explain(self, examination: Examination, result: ExerciseResult) -> ExerciseResult:
        """The result, with a cause for each failure that has one, and the lines of the first."""
        with examination.guard.series():
            return self._explained(examination, result)

    def _explained(self, examination: Examination, result: ExerciseResult) -> ExerciseResult:
        result = with_whole_scenes(examination, result)
        steps, claims = list(result.steps), {}
        for at, step in enumerate(examination.exercise.steps):
            if failure := steps[at].failure:
                slips: list[str] = []
                claims[at] = claim = claim_for(examination, step, slips)
                if slips and self.strict:
                    raise CardbookError(f"{result.exercise}, {step.id}: {slips[0]}")
                steps[at] = replace(steps[at], failure=_with(failure, [claim] if claim else []))
        steps = list(examination.each_cause_once(steps))
        first = min(claims)
        if not (found := self._findings(examination, result, first, claims[first])):
            return replace(result, steps=tuple(steps))
        lines = tuple(line.strip() for quote in found.quotes for line in quote.lines)
        failure = _with(result.steps[first].failure, found.claims, lines)
        setup = f"{_CARRIED_OVER * found.is_carried_over}{failure.setup}".rstrip()
        failure = replace(failure, setup=setup, quotes=found.quotes)
        steps[first], change = replace(steps[first], failure=failure), found.change
        if change and change.is_whole and len(change.edits) == 1:
            for at in list(claims)[1:]:
                steps[at] = replace(steps[at], state="same_cause")
        source = change.source.removesuffix("\n") if change else ""
        return replace(
            result,
            steps=tuple(steps),
            lines=lines,
            mended=source if change and change.is_whole else "",
            improved=source,
        )

    def _findings(
        self, examination: Examination, result: ExerciseResult, first: int, claim: Claim | None
    ) -> Findings | None:
        # Above an unfinished answer that nothing can stand in for, no line can be blamed.
        is_unsound = any(examination.script.owners[n].withheld for n in examination.unfinished)
        wanted = self.search and not examination.chapter.exam and not is_unsound
        if not wanted or not 0 < len(examination.source) < _LONGEST_ANSWER:
            return None
        if (claim and claim.cause.id in _NOTHING_TO_TRY) or _ended_a_process(
            examination.runs[result.steps[first].id]
        ):
            return None
        # A step that passed only beside the student's own parent class cannot be held to.
        steps = [
            step
            for step, mark in zip(examination.exercise.steps, result.steps, strict=True)
            if mark.failure or (mark.passed and step.id not in examination.runs)
        ]
        with suppress(Stopped, SyntaxError, Unbuildable if self.strict else Exception):
            return findings_on(examination, steps, claim)
        return None


def _ended_a_process(run: Run) -> bool:
    """Whether a step was failed unseen, because a supervisor had to end an earlier try at it."""
    return isinstance(run.error, Stopped | MemoryError) and not run.probe.used


def _with(failure: Failure | None, claims: Sequence[Claim], lines: Sequence[str] = ()) -> Failure:
    assert failure is not None
    if not claims:
        return failure
    words = " ".join(dict.fromkeys(_among(lines, claim) for claim in claims))
    return replace(failure, cause=claims[0].cause.id, explanation=words)


def _among(lines: Sequence[str], claim: Claim) -> str:
    """A claim's words, which under several quoted lines have to say which "this line" is."""
    if len(lines) < 2:
        return claim.words
    if lines.count(claim.line) == 1:
        return _THIS_LINE.sub(lambda _: f"`{shorten(claim.line.removesuffix(':'))}`", claim.words)
    return _THIS_LINE.sub(r"One of these \1s", claim.words)
