"""Finding the student's own line in an error."""

import linecache
import re
import traceback
from collections import Counter
from types import CodeType, FrameType

from cardbook.base.text import shorten
from cardbook.results.causes import Cause
from cardbook.results.exercises import Failure
from cardbook.running.deadline import Stopped

STANDING_IN = "the reference"
"""The label of the reference's code where it runs among a student's. Its lines are never shown."""
_DECORATOR_ERRORS = {
    "__isabstractmethod__": "decorator-order",
    "has no type annotation": "field-without-type",
    "follows default argument": "field-order",
    "mutable default": "mutable-field-default",
    "frozen dataclass from a": "frozen-differs",
}
# While pytest itself is running, it refuses a misspelt `parametrize` as the test is defined.
_MISSPELT_MARK = re.compile(r"Unknown '(\w+)' mark, did you mean '(\w+)'")


def describe(error: BaseException) -> str:
    """An error in one line."""
    if isinstance(error, Stopped):
        return str(error)
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        message = ""
    return shorten(f"{type(error).__name__}: {message}" if message else type(error).__name__)


def is_generated(code: CodeType) -> bool:
    """Whether `@dataclass` wrote some code. That has the student's globals, but no lines."""
    return code.co_filename == "<string>"


def student_frames(error: BaseException, module: str) -> list[tuple[FrameType, int]]:
    """The frames of the student's `module`, outermost first, each with its line number.

    Those of a runaway recursion end at the call that repeats, since it is a matter of chance in
    which helper the room ran out.
    """
    frames = [
        (frame, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == module
        and not is_generated(frame.f_code)
        and not frame.f_code.co_filename.startswith(f"<{STANDING_IN}>")
    ]
    if isinstance(error, RecursionError) and frames:
        calls = [(frame.f_code, number) for frame, number in frames]
        repeated, times = Counter(calls).most_common(1)[0]
        if times > 1:
            return frames[: calls.index(repeated) + 1]
    return frames


def locate(error: BaseException, module: str) -> tuple[str, str]:
    """Where the student's code was when the error came, and the text of that line."""
    if isinstance(error, SyntaxError):
        text = error.text or linecache.getline(error.filename or "", error.lineno or 0)
        return f"line {error.lineno}", shorten(text.strip())
    if not (frames := student_frames(error, module)):
        return "", ""
    frame, number = frames[-1]
    code = frame.f_code
    number = _field_named(error, code.co_filename, number or 0) or number
    cell = re.match(r"<((?:cell \d+|.+\.py))>", code.co_filename)
    parts = [cell and cell[1], f"line {number}"]
    if (function := code.co_qualname.split(".<")[0]) != "<module>":
        parts.append(f"in {function}")
    line = linecache.getline(code.co_filename, number or 0).strip()
    return ", ".join(part for part in parts if part), shorten(line)


def _field_named(error: BaseException, file: str, number: int) -> int | None:
    """The line of the field that a decorator at line `number` complains of, if it names one."""
    decorator, *rest = linecache.getlines(file)[number - 1 :] or [""]
    named = re.search(r"'(\w+)' (?:is a field|follows)|for field (\w+)", describe(error))
    if not named or not decorator.startswith("@"):
        return None
    field = re.compile(rf"\s+{named[1] or named[2]}\s*[:=]")
    return next((at for at, row in enumerate(rest, number + 1) if field.match(row)), None)


def definition_failure(name: str, error: BaseException, module: str) -> Failure:
    """Why the `class` or `def` of an answer did not run to its end."""
    cause = Cause("definition-error", name=name)
    if isinstance(error, SyntaxError):
        cause = Cause("syntax-error", name=name)
    elif isinstance(error, NotImplementedError):
        cause = Cause("stub-left")
    elif isinstance(error, NameError) and error.name:
        cause = Cause("undefined-name", name=error.name)
    elif mark := _MISSPELT_MARK.search(describe(error)):
        cause = Cause("misspelt-method", found=mark[1], name=mark[2])
    elif isinstance(error, TypeError | ValueError | AttributeError):
        known = (id for words, id in _DECORATOR_ERRORS.items() if words in describe(error))
        cause = Cause(next(known, cause.id), name=name)
    place, line = locate(error, module)
    return Failure(
        raised=describe(error), place=place, line=line, cause=cause.id, explanation=cause.text()
    )
