"""Where one function first does otherwise than the reference's would in its place."""

from types import FrameType
from typing import Any

from cardbook.checking.values import show
from cardbook.explaining.drafts import Edit
from cardbook.explaining.edits.pieces import whole_body
from cardbook.explaining.sightings import run_again
from cardbook.explaining.surveys import Survey


def first_wrong_line(survey: Survey, name: str) -> list[int]:
    """The line that gives a function's first wrong result, or leaves its object wrong."""
    scope = survey.scope(name)
    ours, theirs = (_endings(survey, name, edit) for edit in (None, whole_body(scope)))
    for (line, result, state), (_, wanted, right) in zip(ours, theirs, strict=False):
        if result != wanted:
            return [line]
        for key in (key for key in right if state.get(key, right[key]) != right[key]):
            setting = [s.line for s in scope.sites if f".{key}" in s.text]
            return [line for line in setting if line in survey.trace.lines][-1:]
    return []


def _endings(survey: Survey, name: str, edit: Edit | None) -> list[tuple[int, str, dict[str, str]]]:
    """The line, result and state of its object with which each call of a function ends."""
    found: list[tuple[int, str, dict[str, str]]] = []

    def watcher(frame: FrameType, event: str, value: Any) -> None:
        if event == "return" and frame.f_code.co_qualname == name and len(found) < 100:
            state = getattr(frame.f_locals.get("self"), "__dict__", {})
            found.append((frame.f_lineno, show(value), {k: show(v) for k, v in state.items()}))

    run_again(survey, watcher, edit)
    return found
