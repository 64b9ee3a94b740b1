"""One student's state in one running notebook."""

import difflib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.checking.judge import Judge
from cardbook.checking.obstacles import because
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.course.exercises import Exercise
from cardbook.explaining import Explainer
from cardbook.live.history import History
from cardbook.results.causes import Cause
from cardbook.results.exercises import ExerciseResult
from cardbook.running.guard import Guard
from cardbook.running.loading import Loaded
from cardbook.running.script import Script
from cardbook.running.shadows import shadow_warnings
from cardbook.running.tracebacks import describe


class Session:
    """Knows the chapter, what has been run, and which hints have been given."""

    def __init__(self) -> None:
        self.book = Book()
        self.chapter: Chapter | None = None
        self.history = History()
        self._hints_given = Counter[tuple[str, str]]()
        self._last_failed: dict[str, object] = {}

    def begin(self, key: int | str | Path) -> Chapter:
        """Settle on a chapter: one of ours, or a folder in or below the working folder."""
        self.history.follow()
        if not isinstance(key, int) and key not in [c.name for c in Book().chapters]:
            for folder in (Path(key), Path("chapters", key), Path("..", key)):
                if (folder / "chapter.toml").is_file():
                    self.book, key = Book([folder]), folder.resolve()
                    break
        self.chapter = self.book.chapter(key)
        return self.chapter

    def chapter_with(self, name: object) -> Chapter:
        """The chapter that has this exercise. Before `begin`, it is the first that does."""
        self.history.follow()
        if not isinstance(name, str):
            example = getattr(name, "__name__", "Card")
            raise CardbookError(f'Give the name of the exercise in quotes, like "{example}".')
        chapters = [self.chapter] if self.chapter else self.book.chapters
        for chapter in chapters:
            if name in chapter.lesson.names:
                return chapter
        names = [each for chapter in chapters for each in chapter.lesson.names]
        close = difflib.get_close_matches(name, names, n=1)
        advice = f'Did you mean "{close[0]}"?' if close else f"There are: {', '.join(names)}."
        raise CardbookError(f'No exercise here is called "{name}". {advice}')

    def judge(self, chapter: Chapter, namespace: dict[str, Any]) -> Judge:
        """A judge of the objects as they are now. Nothing is kept from one check to the next."""
        script = Script(self.history.cells(), self.book.owners(chapter), [chapter])
        loaded = Loaded(namespace)
        for name in script.owners.keys() & namespace.keys():
            is_old, error = self.history.left_over(name, namespace[name])
            if is_old:
                failure = because(Cause("out-of-date", name=name))
                loaded.failures[name] = replace(failure, raised=describe(error) if error else "")
            elif name in script.ends_on_stub:
                loaded.stand_ins.add(name)
        return Judge(script, loaded, Guard(), Explainer())

    def check(
        self, name: str, namespace: dict[str, Any], part: int | None = None
    ) -> ExerciseResult:
        """The verdict on an exercise, with what only a live notebook can know."""
        result = self.judge(self.chapter_with(name), namespace).verdict(name)
        if part is not None:
            result = _through(part, self.chapter_with(name).exercises[name], result)
        notes = [*result.notes, *shadow_warnings(Path().glob("*.py"))]
        if result.status == "failed" and not result.obstacle:
            if self._last_failed.get(name) is namespace[name]:
                notes.append(f"{name} is as it was at the last check. After an edit, run its cell.")
            self._last_failed[name] = namespace[name]
        return replace(result, notes=tuple(notes))

    def next_hint(self, chapter: Chapter, name: str, step_id: str) -> tuple[list[str], int]:
        """A step's hints up to the next one not yet given, and how many there are."""
        hints = chapter.hints(name, step_id)
        self._hints_given[name, step_id] += 1
        return hints[: self._hints_given[name, step_id]], len(hints)


def _through(part: int, exercise: Exercise, result: ExerciseResult) -> ExerciseResult:
    """The result of the steps up to the end of one part."""
    if part not in (parts := sorted({step.part for step in exercise.steps})):
        raise CardbookError(f"{exercise.name} has no part {part!r}; it has {parts}.")
    wanted = {step.id for step in exercise.steps if step.part <= part}
    steps = tuple(step for step in result.steps if step.id in wanted)
    if all(step.passed for step in steps) and steps != result.steps:
        return ExerciseResult(result.chapter, result.exercise, "passed", steps)
    return replace(result, steps=steps)
