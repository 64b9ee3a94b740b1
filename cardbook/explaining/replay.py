"""Running a failing example again, through the student's own lines."""

import ast
import dis
import linecache
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from types import FrameType
from typing import Any

from cardbook.checking.engine import Examination
from cardbook.explaining.abridging import abridged
from cardbook.explaining.memory import boxes_of, brief, fields_of
from cardbook.results.replays import Box, Moment, Replay, Scene
from cardbook.running.deadline import Stopped
from cardbook.running.guard import Output
from cardbook.running.tracebacks import describe
from cardbook.source.trees import text_of

_FILE = "<watch>"
_RECORDED, _MOST_LINES = 3_000, 300_000
_SHOWN, _SHOWN_OF_A_CALL, _SHOWN_OF_SETUP = 30, 16, 8
_DEEPEST = 8  # or a recursion would run off the page
_NAMES = re.compile(r"(?<![\w.'\"])([A-Za-z_]\w*)(?:\.(\w+))?")
_ONLY_HANDS_OVER = re.compile(r"return self\.\w+")


def replay(
    examination: Examination, title: str, code: str, names: dict[str, Any], quoted: Collection[str]
) -> Replay:
    """Run `code`, which sees `names`, as if it had been pasted into a cell.

    Of a long run only a part is shown, which has the `quoted` lines.
    """
    namespace, statements = dict[str, Any]() | names, ast.parse(code).body
    namespace["__name__"] = _FILE
    module, scenes, variables = examination.answer.__module__, [], dict[str, object]()
    seconds = examination.guard.limits.step_seconds
    for statement in statements:
        recorder, outcome, is_last = _Recorder(module), "", statement is statements[-1]
        try:
            with examination.guard.watch("watch", seconds) as recorder.output:
                value = recorder.run(statement, namespace)
                if isinstance(statement, ast.Expr) and (is_last or value is not None):
                    outcome = f"gave {brief(value, 70)}"
                    is_named = re.fullmatch(r"[\w.]+", ast.unparse(statement))  # and so is drawn
                    variables |= {"result": value} if is_last and not is_named else {}
        except (Exception, Stopped, SystemExit) as error:
            outcome, is_last = f"raised {describe(error)}", True
        most = _SHOWN_OF_A_CALL if isinstance(statement, ast.Expr) else _SHOWN_OF_SETUP
        most, unseen = _SHOWN if is_last else most, max(0, recorder.lines - _RECORDED)
        moments = abridged(recorder.moments, unseen, most, quoted)
        scenes.append(Scene(text_of(statement, code), moments, outcome))
        if is_last:
            break
    stored = [n for n in ast.walk(ast.parse(code)) if isinstance(getattr(n, "ctx", 0), ast.Store)]
    named = {n.id: namespace[n.id] for n in stored if isinstance(n, ast.Name) and n.id in namespace}
    boxes: tuple[Box, ...] = ()
    with suppress(Stopped, Exception), examination.guard.watch("watch", seconds):
        boxes = boxes_of((named or recorder.arguments) | variables, module)
    return Replay(title, tuple(scenes), boxes)


class _Recorder:
    """A trace function that notes each of the student's lines, what it reads and changes."""

    def __init__(self, module: str) -> None:
        self.module, self.lines = module, 0
        self.moments: list[Moment] = []
        self.arguments: dict[str, object] = {}
        """What the last outermost call of the student's code was given."""
        self._open: dict[FrameType, tuple[int, dict[str, str]]] = {}
        self._depth, self._raising = 0, False
        self.output, self._printed = Output(0), 0

    def run(self, statement: ast.stmt, namespace: dict[str, Any]) -> object:
        if isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), _FILE, "eval")
        else:
            code = compile(ast.Module([statement], []), _FILE, "exec")
        previous = sys.gettrace()
        sys.settrace(self._called)
        try:
            return eval(code, namespace)
        finally:
            sys.settrace(previous)

    def _called(self, frame: FrameType, event: str, arg: object) -> Any:
        if frame.f_globals.get("__name__") != self.module or not _text(frame):
            return None
        if (
            frame.f_code.co_name.startswith("<")
            and frame.f_code.co_name != "<lambda>"
            and self._depth
        ):
            return None  # a comprehension is part of the line that holds it
        if not self._depth:
            self.arguments = dict(frame.f_locals)
        self._depth += 1
        return self._traced

    def _traced(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.lines += event == "line"
        if self.lines > _MOST_LINES:
            raise Stopped(f"still running after {_MOST_LINES:,} lines, so it was stopped")
        if self.lines <= _RECORDED:
            self._record(frame, event, arg)
        self._raising = event == "exception" or (self._raising and event == "return")
        self._depth -= event == "return"
        return self._traced

    def _record(self, frame: FrameType, event: str, arg: Any) -> None:
        values, name = _values(frame), frame.f_code.co_qualname.split(".<")[0]
        if frame in self._open:
            at, before = self._open.pop(frame)
            did = [f"{key} = {text}" for key, text in values.items() if before.get(key) != text]
            did = [each for each in did if not each.startswith("self =")]
            if printed := self.output.text[self._printed :].removesuffix("\n"):
                did.append(f"prints {brief(printed, 60)}")
            self._printed = len(self.output.text)
            is_plain = "init" not in frame.f_code.co_name and frame.f_code.co_name != "<genexpr>"
            if event == "exception" and arg[0] not in (StopIteration, GeneratorExit):
                did.append(f"raises {arg[0].__name__}")
            elif event == "return" and frame.f_code.co_code[frame.f_lasti] == dis.opmap["RERAISE"]:
                did.append("the error goes on")
            elif event == "return" and is_plain and not self._raising:
                did.append(f"{'yields' if 'yield' in _text(frame) else 'returns'} {brief(arg, 60)}")
            self.moments[at] = replace(self.moments[at], did=", ".join(did))
        text = _text(frame)
        if event == "line" and not (self._depth > 1 and _ONLY_HANDS_OVER.fullmatch(text)):
            read = re.sub(r"^for .*? in |^[\w., ]+ = |  # .*", "", text)
            keys = (f"{a}.{b}" if f"{a}.{b}" in values else a for a, b in _NAMES.findall(read))
            saw = [f"{key} is {values[key]}" for key in dict.fromkeys(keys) if key in values]
            self._open[frame] = len(self.moments), values
            self.moments.append(
                Moment(min(self._depth - 1, _DEEPEST), name, text, ", ".join(saw[:4]))
            )


def _text(frame: FrameType) -> str:
    return linecache.getline(frame.f_code.co_filename, frame.f_lineno or 0).strip()


def _values(frame: FrameType) -> dict[str, str]:
    """The variables, and the attributes of `self`. A half-made `self` is never asked to print."""
    variables = {name: value for name, value in frame.f_locals.items() if name.isidentifier()}
    me = variables.pop("self", None)
    variables |= {f"self.{name}": value for name, value in fields_of(me).items()}
    for name in frame.f_code.co_names:  # a list in the class, which looks like the object's own
        if isinstance(shared := getattr(type(me), name, None), list | dict | set):
            variables.setdefault(f"self.{name}", shared)
    variables.pop("__class__", None)
    values = {name: brief(value, 60) for name, value in variables.items()}
    if me is not None and "init" not in frame.f_code.co_name and not brief(me).startswith("<"):
        values["self"] = brief(me)
    return values
