"""`watch`: an example, line by line."""

import ast
import textwrap
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.checking.judge import Judge
from cardbook.checking.probe import NOTHING
from cardbook.checking.values import same, show
from cardbook.explaining.replay import replay
from cardbook.explaining.scenes import with_whole_scenes
from cardbook.live.display import publish, show_lines
from cardbook.rendering.replays import replay_html, replay_text
from cardbook.rendering.report import lines_of
from cardbook.results.exercises import Failure
from cardbook.results.replays import Replay
from cardbook.running.deadline import Stopped
from cardbook.running.restarts import Restart
from cardbook.source.state import remembers


def replay_of(
    judge: Judge, name: str, code: str | None, quoted: Collection[str] = ()
) -> Replay | None:
    """The student's own `code`, or else the first failing example; None if there is neither.

    However long the run is, it shows the `quoted` lines.
    """
    result = judge.mark(name)
    if result.obstacle:
        return None
    examination = judge.examinations[name]
    if code is not None:
        code = textwrap.dedent(str(code)).strip()
        if not _is_code(code):
            raise CardbookError(f"{code!r} is not Python that can be watched.")
        return replay(examination, f"{name}, line by line", code, judge.loaded.namespace, quoted)
    for step in with_whole_scenes(examination, result).steps:
        if step.failure and _is_code(text := f"{step.failure.setup}\n{step.failure.call}".strip()):
            title = f"{name}, line by line: {step.title}"
            expected = f" (expected {step.failure.expected})" * bool(step.failure.expected)
            run = examination.runs[step.id]
            names = dict(run.probe._names) | examination.anew()
            if not examination.restart and (fresh := _afresh(judge, name)):
                if _goes_wrong(judge, step.failure, run.mismatch.wanted, names, fresh):
                    names |= _afresh(judge, name)
                else:
                    title += " (with what the check's other calls have left in your code)"
            shown = replay(examination, title, text, names, quoted)
            last = replace(shown.scenes[-1], outcome=(shown.scenes[-1].outcome + expected).strip())
            return replace(shown, scenes=(*shown.scenes[:-1], last))
    return None


def _afresh(judge: Judge, name: str) -> dict[str, Any]:
    """The answers defined anew, if this one holds what the steps have left in it.

    A replay would otherwise show values that its lines do not account for, or skip cached calls.
    """
    examination, script = judge.examinations[name], judge.script
    if name not in script.answers or not remembers(script.parts_of(name)):
        return {}
    with suppress(Stopped), judge.guard.watch(f"{name} anew", judge.guard.limits.step_seconds):
        restart = Restart(script, name, judge.loaded.stand_ins)
        return examination.names_in(restart.of(judge.namespace_of(name)))
    return {}


def _goes_wrong(
    judge: Judge, failure: Failure, wanted: object, names: dict[str, Any], fresh: dict[str, Any]
) -> bool:
    """Whether a failure's lines go wrong with the `fresh` answers too."""

    def result(names: dict[str, Any]) -> object:
        exec(failure.setup, names)
        return eval(failure.call, names)

    seconds = judge.guard.limits.step_seconds
    with suppress(Exception, Stopped, SystemExit), judge.guard.watch("watch", seconds):
        got = result(names | fresh)
        return (
            show(got) == show(result(dict(names))) if wanted is NOTHING else not same(got, wanted)
        )
    return True


def show_replay(judge: Judge, name: str, code: str | None, quoted: Collection[str]) -> None:
    """Show the replay, or say why there is none."""
    if shown := replay_of(judge, name, code, quoted):
        publish(replay_text(shown), replay_html(shown))
    elif (result := judge.mark(name)).obstacle:
        show_lines(lines_of(result), result.status)
    else:
        why = "has no failing example to replay" if result.failures else "passes"
        own = f'To watch lines of your own, give them as text: watch("{name}", "...").'
        show_lines([("note", f"{name} {why}. {own}")])


def _is_code(text: str) -> bool:
    try:
        return bool(ast.parse(text).body)
    except (SyntaxError, ValueError):
        return False
