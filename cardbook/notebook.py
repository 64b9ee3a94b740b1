"""What a student calls in a notebook."""

import inspect
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.live.display import show_code, show_lines
from cardbook.live.session import Session
from cardbook.rendering import report

_session = Session()
_LOADING = "__cardbook_loading__"  # set while a saved file is graded, when these do nothing


class NotYet(CardbookError):
    """A check did not pass. It stops Run All at the exercise to do next."""


def begin(chapter: int | str | Path) -> None:
    """Say which chapter this notebook is, since several have an exercise called `Card`."""
    if _LOADING not in _caller_namespace():
        _session.begin(chapter)


def check(name: str, *, part: int | None = None) -> None:
    """Show every step of an exercise, and the first failing one in detail.

    Raises `NotYet` unless the exercise passes. Where a lesson builds an answer in several parts,
    `part` leaves out the steps of the later ones.
    """
    if _LOADING in (namespace := _caller_namespace()):
        return
    result = _session.check(name, namespace, part)
    show_lines(report.lines_of(result), result.status)
    if result.failures:
        state = "not attempted" if result.status == "not_attempted" else "not passing"
        raise NotYet(f'{name} is {state} yet. hint("{name}") has more.')


def hint(name: str) -> None:
    """Show the next hint for the step that is failing."""
    if _LOADING in (namespace := _caller_namespace()):
        return
    chapter = _session.chapter_with(name)
    result = _session.judge(chapter, namespace).verdict(name)
    if not result.failures:
        show_lines([("headline", f"{name} passes: it needs no hint.")], "passed")
        return
    if result.obstacle and result.status == "failed":
        show_lines(report.lines_of(result))
        return
    step = next(step for step in result.steps if result.obstacle or step.failure)
    given, total = _session.next_hint(chapter, name, step.id)
    more = "Run this again for the next hint."
    last = f'That is the last hint. solution("{name}") shows one way to write it.'
    show_lines(
        [
            ("headline", f"{name}: {step.title}"),
            *(("note", f"Hint {n} of {total}: {text}") for n, text in enumerate(given, start=1)),
            ("note", more if len(given) < total else last),
        ]
    )


def solution(name: str) -> None:
    """Show the reference answer."""
    if _LOADING not in _caller_namespace():
        source = _session.chapter_with(name).answer(name)
        show_code({f"{name}, one way to write it": source})


def side_by_side(*names: str) -> None:
    """Show your own answers to these exercises in columns."""
    if _LOADING in (namespace := _caller_namespace()):
        return
    sources = {}
    for name in names:
        script = _session.judge(_session.chapter_with(name), namespace).script
        sources[name] = script.source_of(name) or "# Not written yet."
    show_code(sources)


def progress() -> None:
    """Show the chapter at a glance."""
    if _LOADING in (namespace := _caller_namespace()):
        return
    if (chapter := _session.chapter) is None:
        raise CardbookError("Run the notebook's first code cell, the one with begin(...), first.")
    judge = _session.judge(chapter, namespace)
    results = [judge.mark(name) for name in chapter.exercises]
    points, total = sum(r.points for r in results), sum(r.max_points for r in results)
    following = next((result.exercise for result in results if result.failures), None)
    show_lines(
        [
            ("headline", f"{chapter.lesson.title}: {points} of {total} points"),
            *report.summary_lines(results),
            ("note", f"Next: {following}." if following else "Every exercise is done."),
        ],
        "" if following else "passed",
    )


def _caller_namespace() -> dict[str, Any]:
    return inspect.currentframe().f_back.f_back.f_globals  # type: ignore[union-attr]
