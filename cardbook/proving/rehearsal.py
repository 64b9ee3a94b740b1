"""The steps run on the reference by a probe that takes note of every line and cause it is given.

That reaches the lines and causes which no sample happens to fail on.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from cardbook.checking.engine import names_for
from cardbook.checking.probe import NOTHING, Probe, Suspects
from cardbook.checking.transcripts import defined_by, free_names, imports_for
from cardbook.course.chapters import Chapter
from cardbook.results.causes import Cause
from cardbook.running.guard import Guard, Stopped


class Rehearsal:
    """The `causes` that an exercise's steps name, and the lines that could not be pasted."""

    def __init__(self, chapter: Chapter, name: str) -> None:
        self.chapter, self.name = chapter, name
        self.causes: set[str] = set()
        self.lent: set[str] = set()
        self._scenes: list[list[str]] = []
        self._names = names_for(chapter, {})
        exercise, source, memo = chapter.exercises[name], chapter.answer(name), dict[Any, Any]()
        for step in exercise.steps:
            probe = _NotingProbe(
                exercise, self._names, memo, source, chapter, partial(chapter.anew, name)
            )
            # A step that the reference fails is reported when the solution is judged.
            with suppress(Exception, Stopped), Guard().watch(step.id, 60):
                step.test(probe)
            self._scenes += probe.scenes
            self.causes |= probe.causes
            self.lent |= probe.lent

    def add(self, lines: Sequence[str]) -> None:
        """Take note of the lines that a real failure showed."""
        self._scenes.append(list(lines))

    def unpasteable(self) -> list[str]:
        """One complaint for each name that the lesson lacks, and for lines that are not Python."""
        # A variable that one of the lesson's examples has left is not the one that a step means.
        known = defined_by(self.chapter, self.name) & (self._names.keys() | self.lent)
        known |= _definitions_in(self.chapter) & defined_by(self.chapter, self.name)
        complaints: dict[str, str] = {}
        for lines in self._scenes:
            if not _is_python(lines[-1]) or "..." in lines:
                complaints.setdefault("", f"{lines[-1]!r} is not Python that a student can paste")
            elif any("asyncio.run(" in line for line in lines):
                told = (
                    "asyncio.run cannot be called in a notebook, so its step cannot be passed there"
                )
                complaints["asyncio"] = told
            elif missing := free_names(lines) - known:
                missing &= free_names([*imports_for(lines, self.chapter, self.name), *lines])
                for name in sorted(missing):
                    told = f"{lines[-1]!r} cannot be pasted: the lesson does not define {name}"
                    complaints.setdefault(name, told)
        return list(complaints.values())


class _NotingProbe(Probe):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.scenes: list[list[str]] = []
        self.causes: set[str] = set()
        self.lent: set[str] = set()

    def let(self, **values: object) -> None:
        super().let(**values)
        self.lent.update(name for name, value in values.items() if callable(value))

    def attempt(self, call: str) -> Any:
        count = len(self.scenes)
        result = super().attempt(call)
        del self.scenes[count:]  # it is never shown
        return result

    def _try(self, call: str, expected: str, cause: Suspects, wanted: object = NOTHING) -> Any:
        self.scenes.append([*self.setup, self.name(call)])
        self.causes.update(_ids_in(cause))
        return super()._try(call, expected, cause, wanted)


def _ids_in(cause: Suspects) -> Iterator[str]:
    for each in cause.values() if isinstance(cause, Mapping) else [cause]:
        if isinstance(each, str | Cause):
            yield each if isinstance(each, str) else each.id


def _definitions_in(chapter: Chapter) -> set[str]:
    statements = [s for cell in chapter.lesson.statements.values() for s in cell]
    return {name for s in statements if s.defines or s.is_import for name in s.binds}


def _is_python(line: str) -> bool:
    try:
        return bool(ast.parse(line))
    except SyntaxError:
        return False
