"""`watch`: an example, line by line."""

import ast
import textwrap
from dataclasses import replace

from cardbook.base.errors import CardbookError
from cardbook.checking.judge import Judge
from cardbook.explaining.replay import replay
from cardbook.explaining.scenes import with_whole_scenes
from cardbook.live.display import publish, show_lines
from cardbook.rendering.replays import replay_html, replay_text
from cardbook.rendering.report import lines_of
from cardbook.results.replays import Replay


def replay_of(judge: Judge, name: str, code: str | None) -> Replay | None:
    """The student's own `code`, or else the first failing example; None if there is neither."""
    result = judge.mark(name)
    if result.obstacle:
        return None
    examination = judge.examinations[name]
    if code is not None:
        code = textwrap.dedent(str(code)).strip()
        if not _is_code(code):
            raise CardbookError(f"{code!r} is not Python that can be watched.")
        return replay(examination, f"{name}, line by line", code, judge.loaded.namespace)
    for step in with_whole_scenes(examination, result).steps:
        if step.failure and _is_code(text := f"{step.failure.setup}\n{step.failure.call}".strip()):
            title = f"{name}, line by line: {step.title}"
            expected = f" (expected {step.failure.expected})" * bool(step.failure.expected)
            names = dict(examination.runs[step.id].probe._names) | examination.anew()
            shown = replay(examination, title, text, names)
            last = replace(shown.scenes[-1], outcome=(shown.scenes[-1].outcome + expected).strip())
            return replace(shown, scenes=(*shown.scenes[:-1], last))
    return None


def show_replay(judge: Judge, name: str, code: str | None) -> None:
    """Show the replay, or say why there is none."""
    if shown := replay_of(judge, name, code):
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
