"""The reference's side of `probe.agrees`: lines of Python in, what came of them out, as JSON."""

import builtins
import io
import re
import traceback
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import islice, takewhile
from random import Random, getstate, random, setstate  # bound now: an answer may replace them
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.checking.descriptions import described
from cardbook.checking.expressions import CALL, READ, compile_line
from cardbook.checking.likeness import expectation
from cardbook.checking.values import show
from cardbook.course.chapters import Chapter
from cardbook.running.printing import printed

# Python's words when an object refuses an operation on purpose, which a step may well be testing.
_REFUSAL = re.compile(
    r"has no (setter|deleter)|can't (set|delete) attribute|is read-only|unhashable type"
    r"|not supported between|unsupported operand|support item (assignment|deletion)"
    r"|instantiate abstract class|Protocols cannot be instantiated"
)
_AT_ONCE = 100
_SEEDED, _FIRST_DRAW = Random(0).getstate(), Random(0).random()


@cache
def results_of(chapter: Chapter) -> dict[str, dict[str, Any]]:
    """Every result that is known so far, by the text of its lines.

    The reference is run only for what is not here. A handout that withholds it carries what was
    here once the steps had run on it.
    """
    return dict(chapter.recorded)


def result_of(chapter: Chapter, lines: tuple[str, ...], exercise: str = "") -> dict[str, Any]:
    """What the last of these lines `gave` and `printed` in the reference, or what it `raised`.

    An error may come `at` an earlier line, counted from 1, like those that `printed earlier`.
    The result came `by chance` if the reference drew from `random`, which was seeded with 0.
    """
    known, text = results_of(chapter), "\n".join(lines)
    if text not in known:
        if chapter.withheld:
            raise CardbookError(f"{chapter.name}: no result was recorded for {text!r}")
        learn(chapter, [lines], exercise)
    return known[text]


def learn(chapter: Chapter, cases: Iterable[tuple[str, ...]], exercise: str) -> None:
    """Run the reference on the first cases, as long as they are new.

    Getting ready for it costs more than most cases do, so that is done once for several.
    """
    known = results_of(chapter)
    new = list(takewhile(lambda lines: "\n".join(lines) not in known, islice(cases, _AT_ONCE)))
    if not new or chapter.withheld:
        return
    names = {**chapter.reference.names, **getattr(chapter.checks, "GIVEN", {})}
    names |= {READ: getattr, CALL: getattr}  # so that it shares its compiled lines with the answer
    state = getstate()
    try:
        with printed() as output:
            for lines in new:
                setstate(_SEEDED)
                result = _run(chapter, lines, names | chapter.anew(exercise), output)
                by_chance = {"by chance": True} if random() != _FIRST_DRAW else {}
                known["\n".join(lines)] = result | by_chance
    finally:
        setstate(state)  # the answer's luck must not depend on what was known already


@lru_cache(maxsize=20_000)
def wanted_of(chapter: Chapter, lines: tuple[str, ...]) -> Any:
    """What the last of these lines gave, as something to compare an answer's value with."""
    return expectation(result_of(chapter, lines)["gave"])


def _run(
    chapter: Chapter, lines: tuple[str, ...], names: dict[str, Any], output: io.StringIO
) -> dict[str, Any]:
    names["__name__"] = "__main__"  # or a class in the lines would pass for one of Python's own
    result: dict[str, Any] = {}
    earlier: dict[str, str] = {}
    for at, line in enumerate(map(compile_line, lines), start=1):
        output.truncate(output.seek(0))
        try:
            value = eval(line, names)
            if at == len(lines):
                result = _outcome(value, output)
        except (Exception, SystemExit) as error:
            if _is_a_slip(error):
                text, problem = "\n".join(lines), f"{type(error).__name__}: {error}"
                message = f"{chapter.name}: the reference cannot run {text!r}: {problem}"
                message += f". {_remedy(error)}"
                raise CardbookError(message) from error
            # Of an error that has no name here, such as JSONDecodeError, its parent is expected.
            kinds = (cls.__name__ for cls in type(error).__mro__)
            raised = next(kind for kind in kinds if kind in names or hasattr(builtins, kind))
            result = {"raised": raised, "at": at, "printed": output.getvalue()}
        if result:
            break
        if text := output.getvalue():
            earlier[str(at)] = text
    return result | ({"printed earlier": earlier} if earlier else {})


def _outcome(value: object, output: io.StringIO) -> dict[str, Any]:
    result = {"gave": described(value), "printed": output.getvalue()}
    if type(value).__module__ != "builtins":
        result["shown"] = show(value)  # a subclass of list may print in its own way
    return result


def _remedy(error: BaseException) -> str:
    if isinstance(error, NameError):
        return "To give the lines a module or a helper, put it in a dict called GIVEN in checks.py"
    return "If the brief asks for that error, use probe.raises"


def _is_a_slip(error: BaseException) -> bool:
    """Whether the author has mistyped the step's own line, so that every answer would agree."""
    if "asyncio.run() cannot be called" in str(error):  # in a notebook, whose own loop is running
        return True
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_of_a_typo = isinstance(error, NameError | AttributeError | TypeError)
    return is_of_a_typo and frame.f_code.co_filename == "<step>" and not _REFUSAL.search(str(error))
