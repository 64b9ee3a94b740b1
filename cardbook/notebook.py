"""What a student calls in a notebook."""

import inspect
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.live.display import nothing_printed, show_code, show_lines
from cardbook.live.hints import Hints
from cardbook.live.session import Session
from cardbook.live.watching import show_replay
from cardbook.rendering import report

_session, _hints = Session(), Hints()
_LOADING = "__cardbook_loading__"  # set while a saved file is graded, when these do nothing


class NotYet(CardbookError):
    """A check did not pass. It stops Run All at the exercise to do next."""


def begin(chapter: int | str | Path) -> None:
    """Say which chapter this notebook is, since several have an exercise called `Card`."""
    if _LOADING in (namespace := _caller_namespace()):
        return
    _session.begin(chapter)
    namespace.setdefault("watch", watch)  # a notebook begun with an earlier release lacks it
    if said := _session.resume(namespace):
        show_lines([("note", line) for line in said])


def check(name: str, *, part: int | None = None) -> None:
    """Show every step of an exercise, and the first failing one in detail.

    Raises `NotYet` unless the exercise passes. Where a lesson builds an answer in several parts,
    `part` leaves out the steps of the later ones.
    """
    if _LOADING in (namespace := _caller_namespace()):
        return
    result = _session.check(name, namespace, part)
    lines, is_exam = report.lines_of(result), _session.chapter_with(name).exam
    if is_exam and not result.failures:
        lines.append(("note", "These are the basic steps only. Grading runs more."))
    with nothing_printed() if _session.history.only_asks else nullcontext():
        show_lines(lines, result.status)
    if result.failures:
        state = "not attempted" if result.status == "not_attempted" else "not passing"
        more = f' hint("{name}") has more'
        if not result.obstacle and not name.lower().startswith("test"):
            more += f', and watch("{name}") replays it'
        raise NotYet(f"{name} is {state} yet." + ("" if is_exam else f"{more}."))


def hint(name: str) -> None:
    """Show the next hint for the step that is failing. The last one is the change to make."""
    if _LOADING in (namespace := _caller_namespace()):
        return
    chapter = _session.chapter_with(name)
    if chapter.exam:
        show_lines([("note", "An exam has no hints.")])
        return
    with _session.trying(name, namespace) as judge:
        result = _hints.verdict(judge, name)
    if not result.failures:
        show_lines([("headline", f"{name} passes: it needs no hint.")], "passed")
        return
    if result.obstacle and result.status == "failed":
        show_lines(report.lines_of(result))
        return
    show_lines(_hints.next(chapter, result, judge.script.source_of(name)))


def watch(name: str, code: str | None = None) -> None:
    """Replay the failing example through your own lines, and draw its objects.

    With `code`, those lines are run instead.
    """
    if _LOADING not in (namespace := _caller_namespace()):
        with _session.trying(name, namespace) as judge:
            show_replay(judge, name, code, _hints.verdict(judge, name).lines)


def solution(name: str) -> None:
    """Show the reference answer."""
    if _LOADING in _caller_namespace():
        return
    if (chapter := _session.chapter_with(name)).withheld:
        show_lines([("note", f"The answer to {name} is withheld: your instructor has it.")])
    else:
        show_code({f"{name}, one way to write it": chapter.answer(name)})


def source_of(name: str) -> str:
    """The text of your own answer to an exercise, with its helpers; empty if there is none yet."""
    if _LOADING in (namespace := _caller_namespace()):
        return ""
    return _session.judge(_session.chapter_with(name), namespace).script.source_of(name)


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
            *(("note", line) for line in (_session.unseen_work() if following else ())),
            *(("note", line) for name in chapter.exercises for line in _session.drift(judge, name)),
        ],
        "" if following else "passed",
    )


def _caller_namespace() -> dict[str, Any]:
    return inspect.currentframe().f_back.f_back.f_globals  # type: ignore[union-attr]
