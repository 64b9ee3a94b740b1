"""The values that a quoted line saw, on the run through it that went wrong."""

import ast
import textwrap
from contextlib import suppress
from types import FrameType
from typing import Any

from cardbook.checking.engine import Run
from cardbook.checking.values import show
from cardbook.explaining.drafts import Edit, Site
from cardbook.explaining.mends import Change
from cardbook.explaining.meters import FILE, Watcher
from cardbook.explaining.surveys import FOLLOWED, Survey
from cardbook.explaining.trials import ENDLESS

_MOST_VALUES = 4
_LONGEST_VALUE = 48
_PLAIN = (bool, int, float, str, list)


def run_again(survey: Survey, watcher: Watcher, edit: Edit | None = None) -> Run | None:
    """Run the first failing step again, unless the answer cannot be defined."""
    if not survey.workshop.build(survey.draft, edit, ticks=False):
        return None
    return survey.workshop.traced(survey.step, watcher, FOLLOWED).run


def turn_that_differs(survey: Survey, change: Change, line: int) -> int:
    """Which run of a line in the failing call is the last before the mend makes a difference."""
    draft, edit = change.edits[0]
    has_raised = line in survey.error_lines[-1:] and not survey.is_endless
    if survey.trace.last.count(line) < 2 or not survey.is_followed or has_raised:
        return -1
    ours, theirs = (_course(survey, line, each) for each in (None, edit))
    events = list(enumerate(ours))
    if draft.after(edit).count("\n") != draft.source.count("\n"):  # only results can be compared
        events = [(at, event) for at, event in events if isinstance(event, str)]
        theirs = [event for event in theirs if isinstance(event, str)]
    pairs = zip(events, theirs, strict=False)
    fork = next((at for (at, event), other in pairs if event != other), len(ours))
    return -1 - min(ours[fork:].count(line), ours.count(line) - 1)


def _course(survey: Survey, line: int, edit: Edit | None) -> list[object]:
    """The lines of one line's function that the failing call runs.

    Among them are what it returns, and the values of its variables after each run of that line.
    """
    function = survey.draft.place(line)
    found: list[object] = []
    failing = max(survey.trace.tries)

    def watcher(frame: FrameType, event: str, value: Any) -> None:
        code = frame.f_code
        is_ours = code.co_filename == FILE and code.co_qualname.split(".<")[0] == function
        if is_ours and len(survey.workshop.tried) == failing and event in ("line", "return"):
            if found[-1:] == [line]:
                found.append([show(v) for v in frame.f_locals.values() if type(v) in _PLAIN])
            parts = [value, *getattr(value, "__dict__", {}).values()]
            plain = [each for each in parts if type(each) in (bool, int, float, str)]
            found.append(frame.f_lineno if event == "line" else show(plain))

    run_again(survey, watcher, edit)
    return found


def values_at(survey: Survey, site: Site, turn: int) -> str:
    """What a statement's variables held, if it ran for the failing call or in preparing for it."""
    tries = survey.trace.tries
    is_endless = isinstance(survey.workshop.examination.runs[survey.step.id].error, ENDLESS)
    runs = survey.scene_lines.count(site.line)
    # Of several runs in preparing for the call, nothing tells which one matters.
    # If the failing call ran that function and not the line, the values would be taken for its own.
    is_rerun = any(each.line in survey.trace.last for each in survey.draft.bodies[site.function])
    is_ambiguous = (runs > 1 or is_rerun) and site.line not in survey.trace.last
    if is_endless or not survey.is_followed or not runs or is_ambiguous:
        return ""
    texts, values = _readable(survey, site), dict[str, str]()
    left = sum(lines.count(site.line) for lines in tries.values()) + turn + 1

    def watcher(frame: FrameType, event: str, value: Any) -> None:
        nonlocal left
        if event == "line" and frame.f_lineno == site.line and frame.f_code.co_filename == FILE:
            left -= 1
            outer = frame.f_back if frame.f_code.co_name.startswith("<") else None
            variables = {**(outer.f_locals if outer else {}), **frame.f_locals}
            # A lambda may meet a list in mid-sort, when it seems to be empty.
            is_due = left >= 0 if "lambda" in site.words else left == 0
            is_due = is_due and not (site.line in survey.trace.last and _is_aside(survey))
            for text in texts if is_due and frame.f_code.co_name != "<lambda>" else ():
                with suppress(Exception):
                    found = eval(text, frame.f_globals, variables)
                    if not callable(found) and not _is_opaque(shown := show(found)):
                        values[text] = (
                            textwrap.shorten(shown, _LONGEST_VALUE, placeholder=" …")
                            if len(shown) > _LONGEST_VALUE
                            else shown
                        )

    if texts:
        run_again(survey, watcher)
    said = [f"{text} was {value}" for text, value in list(values.items())[:_MOST_VALUES]]
    return f"where {', '.join(said)}" if said else ""


def _is_aside(survey: Survey) -> bool:
    """Whether the step is at a call of its own, which the failure's example does not show."""
    probe, tried = survey.outcome.run.probe, survey.workshop.tried
    return 0 < len(tried) < max(survey.trace.tries) and probe.name(tried[-1][-1]) not in probe.setup


def _is_opaque(shown: str) -> bool:
    """Whether a value is shown as no more than the name of its class."""
    return shown.startswith("<") or " object>" in shown


def _readable(survey: Survey, site: Site) -> list[str]:
    """The parts of a statement whose values can be read with no effect."""
    names = set(survey.scope_at(site.line).names).difference(site.captures)
    subject = site.outer.slots if site.is_arm and site.outer else []
    texts = []
    for node, parent, field in [*subject, *site.slots]:
        is_set = isinstance(getattr(node, "ctx", None), ast.Store)
        if field == "func" or (is_set and not isinstance(parent, ast.AugAssign)):
            continue
        inner = field == "value" and isinstance(parent, ast.Attribute)
        is_receiver = inner and any(s.node is parent and s.field == "func" for s in site.slots)
        root = node
        while isinstance(root, ast.Attribute | ast.Subscript):
            root = root.value
        plain = not any(isinstance(each, ast.Call) for each in ast.walk(node))
        if plain and getattr(root, "id", None) in names and (is_receiver or not inner):
            texts.append(ast.unparse(node))
    return [text for text in dict.fromkeys(texts) if text not in ("self", "cls")]
