"""One student's state in one running notebook."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from cardbook.advising import advised, read_models
from cardbook.base.errors import CardbookError
from cardbook.checking.judge import Judge
from cardbook.checking.obstacles import because
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.course.exercises import Exercise
from cardbook.explaining import Explainer
from cardbook.live.agreement import differences, mend_annotation
from cardbook.live.drift import better_as_saved, made_too_early, worse_as_saved
from cardbook.live.history import History
from cardbook.live.saved import SavedWork, saved_cells
from cardbook.results.causes import Cause
from cardbook.results.exercises import ExerciseResult, Remark
from cardbook.running.contents import Contents
from cardbook.running.deadline import no_full_collections
from cardbook.running.guard import Guard
from cardbook.running.libraries import ALWAYS_REACHED, Snapshot, libraries
from cardbook.running.loading import Loaded
from cardbook.running.script import Script
from cardbook.running.shadows import shadows_here
from cardbook.running.spoilers import in_a_kernel
from cardbook.running.tracebacks import definition_failure, describe
from cardbook.source.cells import Cell


def _new_script(book: Book, chapter: Chapter, cells: tuple[Cell, ...]) -> Script:
    return Script(cells, _owners(book, chapter), [chapter])


_owners = lru_cache(maxsize=1)(Book.owners)
_kept_script = lru_cache(maxsize=4)(_new_script)


class Session:
    """Knows the chapter, what has been run, and what came back from the saved notebook."""

    def __init__(self) -> None:
        self.book = Book()
        self.chapter: Chapter | None = None
        self.history = History()
        self._last_failed: dict[str, object] = {}
        self._installed, self._undone = Snapshot(ALWAYS_REACHED), list[str]()
        self._saved: Script | None = None
        self._work = SavedWork()
        self._annotations: dict[str, tuple[object, str]] = {}
        self._advice: tuple[object, tuple[Remark, ...]] = None, ()
        self._first_seen: dict[str, tuple[object, object]] = {}
        """Each answer, and the cells that had been saved when it was first looked at."""

    def begin(self, key: int | str | Path) -> Chapter:
        """Settle on a chapter: one of ours, or a folder in or below the working folder."""
        self.history.follow()
        if not isinstance(key, int):
            is_ours = key in [chapter.name for chapter in Book().chapters]
            for folder in (Path(key), Path("chapters", key), Path("..", key)):
                if (folder / "chapter.toml").is_file() and (
                    not is_ours or Chapter(folder).handed_out
                ):
                    self.book, key = Book([folder]), folder.resolve()
                    break
            else:
                if not is_ours:
                    raise CardbookError(
                        f"There is no chapter {key} here. If it is your instructor's, its folder "
                        "must be beside this notebook: unzip the whole handout."
                    )
        chapter = self.book.chapter(key)
        if chapter is not self.chapter:
            self.chapter, self._work = chapter, SavedWork()
            self._installed.add(libraries(self._script(chapter, ()).packages))
            read_models(chapter)
        return chapter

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

    def resume(self, namespace: dict[str, Any]) -> list[str]:
        """Bring back the saved answers that this kernel has not run, and say what was done."""
        chapter = self.chapter
        cells = saved_cells(chapter, namespace) if chapter and self.history.is_kept else None
        self._saved = self._script(chapter, cells) if chapter and cells else None
        if not chapter or not self._saved:
            return []
        if not (names := self._work.bring_back(self._saved, self._so_far(chapter), namespace)):
            return []
        said = [f"Your saved work is back: {', '.join(names)}. progress() shows where you stopped."]
        if self._work.is_partial:
            said.append("If a cell says that a name is not defined, run the cells above it again.")
        return said

    def unseen_work(self) -> list[str]:
        """What progress() has to add where the saved notebook cannot be looked at."""
        said = (
            "This counts only the cells that you have run since Python started. Anything that you "
            "wrote earlier is still in the notebook: run each answer's cell, and then this again."
        )
        return [] if self._saved else [said]

    def judge(self, chapter: Chapter, namespace: dict[str, Any]) -> Judge:
        """A judge of the objects as they are now. No verdict is kept from one check to the next."""
        script, guard = self._so_far(chapter), Guard(notebook=namespace)
        guard.look_out_for(script)
        self._undone = guard.repair(self._installed)
        if self.resume(namespace):
            guard.look_out_for(script := self._so_far(chapter))
        self._work.rebuild(script, namespace)
        loaded = Loaded(namespace)
        for name in script.owners:
            if self._first_seen.get(name, (self,))[0] is not namespace.get(name):
                self._first_seen[name] = namespace.get(name), self._saved and self._saved.cells
            is_old, error = self.history.left_over(name, namespace.get(name))
            if is_old and (note := mend_annotation(name, error, script, namespace)):
                is_old, self._annotations[name] = False, (namespace[name], note)
            if name not in namespace:
                if is_old and error:
                    loaded.failures[name] = definition_failure(name, error, namespace["__name__"])
                elif name in self._work.failures:
                    loaded.failures[name] = self._work.failures[name]
            elif is_old:
                failure = because(Cause("out-of-date", name=name))
                loaded.failures[name] = replace(failure, raised=describe(error) if error else "")
            elif name in script.ends_on_stub:
                loaded.stand_ins.add(name)
        return Judge(script, loaded, guard, Explainer(), partial(in_a_kernel, self._saved))

    @contextmanager
    def trying(self, name: str, namespace: dict[str, Any]) -> Iterator[Judge]:
        """A judge, for a block after which the answer holds just what it did before.

        A list in its class, or in a default, could otherwise make each check go another way.
        """
        judge = self.judge(self.chapter_with(name), namespace)
        held = Contents(getattr(answer := namespace.get(name), "__mro__", [answer]))
        try:
            yield judge
        finally:
            held.restore()

    def _advised(self, judge: Judge, result: ExerciseResult) -> ExerciseResult:
        """Advice is read from the source, so it holds until another cell is run."""
        if self._advice[0] != (key := (judge.script, result.exercise, result.status)):
            self._advice = key, advised(judge, result).advice
        return replace(result, advice=self._advice[1]) if self._advice[1] else result

    def drift(self, judge: Judge, name: str) -> list[str]:
        """A warning, if an answer would earn another mark in the saved file."""
        cells = self._saved and self._saved.cells
        is_newer = name in self._first_seen and self._first_seen[name][1] != cells
        here = judge.mark(name), judge.script, self._saved
        return [*worse_as_saved(*here, is_newer), *better_as_saved(*here)]

    def _so_far(self, chapter: Chapter) -> Script:
        """What this kernel has run: the saved cells that were brought back, and then the rest."""
        return self._script(chapter, (*self._work.cells, *self.history.cells()))

    def _script(self, chapter: Chapter, cells: tuple[Cell, ...]) -> Script:
        """It is made anew only when some code has changed, or may have in a file that is `%run`."""
        kept = _kept_script(self.book, chapter, cells)
        return _new_script(self.book, chapter, cells) if kept.runs_files else kept

    def check(
        self, name: str, namespace: dict[str, Any], part: int | None = None
    ) -> ExerciseResult:
        """The verdict on an exercise, with what only a live notebook can know."""
        shadows = shadows_here()  # first, since the kernel's other threads work while it waits
        chapter = self.chapter_with(name)
        exercise, part = chapter.exercises[name], None if chapter.exam else part
        with no_full_collections(), self.trying(name, namespace) as judge:
            result = _through(part, exercise, judge.mark(name))
            if result.status != "passed" or part is None:
                result = _through(part, exercise, self._advised(judge, judge.verdict(name)))
        notes = [*result.notes, *shadows]
        undone = (each for each in self._undone if not each.startswith(("builtins.", "sys.")))
        notes += [f"Your code replaced {each}, which has been put back." for each in undone]
        notes += [
            note for answer, note in self._annotations.values() if answer is namespace.get(name)
        ]
        warnings = [*differences(name, judge.script, self._saved, self.history)]
        warnings += made_too_early(name, judge.script)
        notes += warnings or self.drift(judge, name)
        if result.status == "failed" and not result.obstacle:
            state = namespace[name], judge.script.source_of(name), part
            if self._work.holds(name, namespace):
                notes.append(f"This is {name} as it was last saved. After an edit, run its cell.")
            elif self._last_failed.get(name) == state:
                notes.append(f"{name} is as it was at the last check. After an edit, run its cell.")
            self._last_failed[name] = state
        return replace(result, notes=tuple(notes))


def _through(part: int | None, exercise: Exercise, result: ExerciseResult) -> ExerciseResult:
    """The result of the steps up to the end of one part."""
    if part is None:
        return result
    if part not in (parts := sorted({step.part for step in exercise.steps})):
        raise CardbookError(f"{exercise.name} has no part {part!r}; it has {parts}.")
    wanted = {step.id for step in exercise.steps if step.part <= part}
    steps = tuple(step for step in result.steps if step.id in wanted)
    if all(step.passed for step in steps) and steps != result.steps:
        return ExerciseResult(result.chapter, result.exercise, "passed", steps)
    return replace(result, steps=steps)
