"""The reference's side of `probe.agrees`: lines of Python in, what came of them out, as JSON."""

import ast
import io
import traceback
from contextlib import redirect_stdout
from functools import cache, lru_cache
from random import getstate, seed, setstate  # bound now: an answer may replace them in `random`
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.checking.likeness import described, expectation
from cardbook.checking.values import show
from cardbook.course.chapters import Chapter

# Raised by the step's own line, these mean a slip of the author's, which every answer would share.
_SLIPS = (NameError, AttributeError, TypeError)


@cache
def results_of(chapter: Chapter) -> dict[str, dict[str, Any]]:
    """Every result that is known so far, by the text of its lines.

    The reference is run only for what is not here. A handout that withholds it carries what was
    here once the steps had run on it.
    """
    return dict(chapter.recorded)


def result_of(chapter: Chapter, lines: str) -> dict[str, Any]:
    """What the last of these lines `gave` and `printed` in the reference, or what it `raised`.

    It came `by chance` if the reference drew from the `random` module, which was seeded with 0.
    """
    known = results_of(chapter)
    if lines not in known:
        if chapter.withheld:
            raise CardbookError(f"{chapter.name}: no result was recorded for {lines!r}")
        state = getstate()
        seed(0)
        seeded = getstate()
        try:
            result = _run(chapter, lines)
            known[lines] = result | ({"by chance": True} if getstate() != seeded else {})
        finally:
            setstate(state)  # the answer's luck must not depend on what was known already
    return known[lines]


@lru_cache(maxsize=20_000)
def wanted_of(chapter: Chapter, lines: str) -> Any:
    """What the last of these lines gave, as something to compare an answer's value with."""
    return expectation(result_of(chapter, lines)["gave"])


def _run(chapter: Chapter, lines: str) -> dict[str, Any]:
    names = {**chapter.reference.names, **getattr(chapter.checks, "GIVEN", {})}
    *setup, last = ast.parse(lines).body
    try:
        with redirect_stdout(io.StringIO()):
            exec(compile(ast.Module(setup, []), "<step>", "exec"), names)
    except Exception as error:
        raise _unfit(chapter, lines, error) from error
    try:
        with redirect_stdout(io.StringIO()) as output:
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), "<step>", "eval"), names)
            else:
                value = exec(compile(ast.Module([last], []), "<step>", "exec"), names)  # type: ignore[func-returns-value]
            result = {"gave": described(value), "printed": output.getvalue()}
            if type(value).__module__ != "builtins" and " at 0x" not in show(value):
                result["shown"] = show(value)  # a subclass of list may print in its own way
            return result
    except Exception as error:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, _SLIPS) and frames[-1].f_code.co_filename == "<step>":
            raise _unfit(chapter, lines, error) from error
        return {"raised": type(error).__name__}


def _unfit(chapter: Chapter, lines: str, error: Exception) -> CardbookError:
    problem = f"{type(error).__name__}: {error}"
    return CardbookError(f"{chapter.name}: the reference cannot run {lines!r}: {problem}")
