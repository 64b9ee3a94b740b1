"""Warnings for when a kernel no longer holds what the notebook's cells would make."""

from collections.abc import Iterator

from cardbook.base.text import shorten
from cardbook.checking.judge import Judge
from cardbook.results.exercises import ExerciseResult
from cardbook.running.guard import Guard
from cardbook.running.loading import load_for
from cardbook.running.script import Script
from cardbook.source.statements import Statement, setting
from cardbook.source.trees import evaluated

_RUN_IT = "Its cell was edited after it was run, so run that cell and check again."
_SAVE_IT = (
    "Run any cell that you have edited, save, and check again. If this note stays, restart the "
    "kernel and Run All, to see what the file does."
)


def made_too_early(name: str, live: Script) -> Iterator[str]:
    """A table or a subclass that still holds a helper as it was before the last edit."""
    parts = live.parts_of(name)
    if all(s.defines in (None, name) for s in parts):
        return
    needed = live.needed_for([name])
    latest = {each: s for s in needed for each in s.binds}
    edited: set[str] = set()  # the helpers that, at this point, are not yet as they are now
    for s in needed:
        held = edited.intersection(evaluated(s.node)) if edited and s in parts else ()
        if stale := [each for each in held if latest[each].cell is not s.cell]:
            yield (
                f"`{shorten(s.heading)}` was run before you last changed `{min(stale)}`, and still "
                "has the old version. Run that cell again, and the cells that build on it."
            )
            return
        if s.defines and s.defines not in live.owners:
            edited.discard(s.defines)
            if latest[s.defines].defines and latest[s.defines].source != s.source:
                edited.add(s.defines)


def worse_as_saved(
    result: ExerciseResult, live: Script, saved: Script | None, is_newer: bool
) -> Iterator[str]:
    """Try a passing answer as it was saved, if that was with other helpers than it has here.

    Another version of the answer itself matters only in a file that `is_newer` than its last run.
    """
    name = result.exercise
    if not saved or result.status != "passed" or name not in live.answers:
        return
    is_edited = name not in saved.answers or live.answers[name].source != saved.answers[name].source
    if is_edited and not (is_newer and name in saved.attempted):
        return
    here = live.needed_for([name])
    alike = setting({name}.union(*(s.uses for s in here)), saved.statements)
    if [s.source for s in here] == [s.source for s in alike]:  # then it needs no more there
        return
    there = saved.needed_for([name])
    if _own(here, live) == _own(there, saved) and _sources(here) <= _sources(there):
        return
    if (other := _as_saved(name, saved)).status != "passed":
        yield (
            f"{name} passes here, but the notebook as it was last saved earns {other.points} of "
            f"{other.max_points} for it. {_RUN_IT if is_edited else _SAVE_IT}"
        )


def better_as_saved(result: ExerciseResult, live: Script, saved: Script | None) -> Iterator[str]:
    """Try a failing answer as it was saved, if its cells have only been run in another order."""
    name = result.exercise
    if not saved or result.status != "failed" or name not in live.answers.keys() & saved.answers:
        return
    here, there = _own(live.needed_for([name]), live), _own(saved.needed_for([name]), saved)
    if here == there or not set(here) <= set(there) <= _sources(live.written):
        return
    if (other := _as_saved(name, saved)).points > result.points:
        yield (
            f"{name} earns {other.points} of {other.max_points} when the saved notebook is run "
            "from the top, since a lower cell adds to it or changes it. Run that cell again."
        )


def _as_saved(name: str, saved: Script) -> ExerciseResult:
    guard = Guard()
    return Judge(saved, load_for(saved, guard, name), guard).mark(name)


def _own(statements: list[Statement], script: Script) -> list[str]:
    own = set(script.own)
    return [s.source for s in statements if s in own]


def _sources(statements: list[Statement]) -> set[str]:
    return {s.source for s in statements}
