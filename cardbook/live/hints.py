"""Hints, one at a time: the chapter's own, and last of all the change that mends the answer."""

import difflib
import textwrap
from collections import Counter

from cardbook.base.text import printable
from cardbook.checking.judge import Judge
from cardbook.course.chapters import Chapter
from cardbook.rendering.report import Line, quoted_lines
from cardbook.results.exercises import ExerciseResult, Failure, StepResult

_Hint = tuple[str, list[Line]]


class Hints:
    """Remembers how many hints each step has had."""

    def __init__(self) -> None:
        self._given = Counter[tuple[int, str, str]]()
        self._last: tuple[object, ExerciseResult] | None = None

    def verdict(self, judge: Judge, name: str) -> ExerciseResult:
        """The verdict, with no second search for an answer that is as it was at the last hint."""
        state = judge.mark(name), judge.script.source_of(name)
        if not self._last or self._last[0] != state:
            self._last = state, judge.verdict(name)
        return self._last[1]

    def next(self, chapter: Chapter, result: ExerciseResult, source: str) -> list[Line]:
        """The hints for the first step that does not pass, with one more than the last time."""
        name = result.exercise
        step = next(step for step in result.steps if result.obstacle or step.failure)
        hints: list[_Hint] = [(text, []) for text in chapter.hints(name, step.id)]
        hints = hints or [_by_hand(step.failure) if step.failure else _to_begin(step)]
        hints += [_change(source, result)] if result.improved else []
        self._given[key := (chapter.number, name, step.id)] += 1
        lines = [("headline", f"{name}: {step.title}")]
        for number, (text, code) in enumerate(hints[: self._given[key]], start=1):
            lines += [("note", f"Hint {number} of {len(hints)}: {text}"), *code]
        if self._given[key] < len(hints):
            shows = result.improved and self._given[key] == len(hints) - 1
            more = "the last hint, which shows what to change" if shows else "the next hint"
            return [*lines, ("note", f"Run this again for {more}.")]
        then = "" if chapter.withheld else f' solution("{name}") shows one way to write it.'
        return [*lines, ("note", f"That is the last hint.{then}")]


def _to_begin(step: StepResult) -> _Hint:
    return f"Start with just enough for the first step, “{step.title}”, and check again.", []


def _by_hand(failure: Failure) -> _Hint:
    """What helps with any failure, in an exercise that has no hints of its own."""
    places = [quote for quote in failure.quotes if quote.lines]
    text = "Work this out on paper as the brief says, and then follow your own code through it"
    text += ", line by line. Where do the two part?"
    lines = [("evidence", line) for line in f"{failure.setup}\n{failure.call}".strip().split("\n")]
    for quote in places[:1]:
        lines += [("evidence", quote.lead), *quoted_lines(quote)]
    return text, [(kind, printable(line)) for kind, line in lines]


def _change(source: str, result: ExerciseResult) -> _Hint:
    """The mend, with a line on either side to show where it goes."""
    before, after = source.split("\n"), result.improved.split("\n")
    rows = list(difflib.unified_diff(before, after, n=1, lineterm=""))[3:]
    code = textwrap.dedent("\n".join("" if row[0] == "@" else row[1:] for row in rows)).split("\n")
    lines = [
        ("evidence", "  ..." if row[0] == "@" else printable(f"{row[0]} {text}"))
        for row, text in zip(rows, code, strict=True)
        if row.strip()
    ]
    passes = "every step passes" if result.mended else "this failure goes away"
    return f"With this change, {passes}. A line marked - goes, and one marked + comes in.", lines
