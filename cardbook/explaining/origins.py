"""Which statement gave a wrong value. Finding that takes no reference, only the run."""

import ast
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from operator import is_
from types import FrameType
from typing import Any, NamedTuple

from cardbook.checking.engine import Run
from cardbook.checking.probe import NOTHING
from cardbook.checking.values import same, show
from cardbook.explaining.drafts import CONSTRUCTORS, Site, tokens
from cardbook.explaining.meters import FILE
from cardbook.explaining.sightings import run_again
from cardbook.explaining.surveys import Survey
from cardbook.explaining.values import kind_of, value_cause
from cardbook.results.causes import Cause


class Origin(NamedTuple):
    """The statement that gave the first wrong part of a result, or the attribute that held it.

    It has neither where that part is Python's own doing, as an object's class is.
    """

    got: object
    wanted: object
    site: Site | None = None
    attribute: str = ""
    call: "_Ending | None" = None
    """The call that gave it, if that can be told."""

    @property
    def falls_off(self) -> bool:
        """Whether a function came to its end without a result."""
        node = self.site and self.site.node
        is_returned = isinstance(node, ast.Return) and node.value is not None
        return self.got is None and node is not None and not is_returned

    @property
    def cause(self) -> Cause | None:
        """What the general rules make of this part of the result."""
        if self.got is None and not self.falls_off:
            return None
        if self.got is not None and self.wanted is NOTHING:
            return Cause("result-of-another-kind", found=kind_of(self.got))
        return value_cause(self.got, self.wanted, "")

    @property
    def is_out_of_order(self) -> bool:
        """Whether a list has the right items, and only their order is wrong."""
        if not isinstance(self.got, list) or not isinstance(self.wanted, list):
            return False
        return sorted(map(show, self.got)) == sorted(map(show, self.wanted))

    @property
    def is_of_another_kind(self) -> bool:
        """Whether the value is not even of the right type. Any two numbers are of one kind.

        None is of every kind, since it is so often the right result of another case.
        """
        are_numbers = {type(self.got), type(self.wanted)} <= {int, float, Decimal, Fraction}
        return not are_numbers and self.got is not None and type(self.got) is not type(self.wanted)


class _Ending(NamedTuple):
    """How one of the step's own calls ended."""

    name: str
    site: Site | None
    value: object
    is_in_the_failing_line: bool
    lines: list[int]
    later_lines: list[int]


def origin_of(survey: Survey) -> Origin | None:
    """Where the failing call's value came from, if that can be told."""
    if not survey.is_followed or survey.error_lines:
        return None
    run, endings = _endings_of(survey)
    if not run:
        return None
    got, wanted = run.mismatch.got, run.mismatch.wanted
    if (
        isinstance(run.error, AttributeError)
        and type(met := run.error.obj).__module__ == "builtins"
    ):
        # The step took the result of one call for an object of the student's, and went on with it.
        return _only([each for each in endings if each.value is met], met, NOTHING)
    if run.error is not run.mismatch or got is NOTHING or wanted is NOTHING:
        return None
    call = _expression(run.mismatch.call)
    match call, [each for each in endings if each.is_in_the_failing_line]:
        case ast.Call(ast.Name("isinstance")), [only] if wanted is True:
            is_plain = type(only.value).__module__ == "builtins"
            return _only([only], only.value, NOTHING) if is_plain else None
    return None if not call or isinstance(wanted, type) else _of(call, got, wanted, endings)


def turn_behind(survey: Survey, site: Site) -> int | None:
    """The last run of a statement that has a part in the wrong result, counted back from -1.

    It is not the very last where the example makes several calls, and a later one is right. It is
    None if only such calls ran the statement.
    """
    is_of_parts = type(survey.outcome.run.mismatch.got) in (list, tuple)
    origin = origin_of(survey) if is_of_parts and site.line in survey.trace.last else None
    if not origin or not (call := origin.call):
        return -1
    later = call.later_lines.count(site.line)
    is_entered = any(each.line in call.lines for each in survey.draft.bodies[site.function])
    if site.line not in call.lines and (is_entered or later == survey.scene_lines.count(site.line)):
        return None
    return -1 - later


def _endings_of(survey: Survey) -> tuple[Run | None, list[_Ending]]:
    """Another run of the step, and how each call in its failing scene ended."""
    lines, endings = list[int](), list[tuple[str, int, object, bool, int]]()

    def watcher(frame: FrameType, event: str, value: Any) -> None:
        code, tries = frame.f_code, len(survey.workshop.tried)
        if code.co_filename != FILE or tries < survey.scene_start:
            return
        is_outermost = frame.f_back is not None and frame.f_back.f_code.co_filename != FILE
        if event == "line":
            lines.append(frame.f_lineno)
        elif event == "return" and is_outermost and code.co_name not in CONSTRUCTORS:
            is_last = tries == survey.outcome.tries
            endings.append((code.co_name, frame.f_lineno, value, is_last, len(lines)))

    run, found, begun = run_again(survey, watcher), [], 0
    for name, line, value, is_last, done in endings:
        site, own = survey.draft.site_at(line), lines[begun:done]
        found.append(_Ending(name, site, value, is_last, own, lines[done:]))
        begun = done
    return run, found


def _expression(call: str) -> ast.expr | None:
    try:
        return ast.parse(call, mode="eval").body
    except SyntaxError:
        return None


def _of(node: ast.expr, got: Any, wanted: Any, endings: list[_Ending]) -> Origin | None:
    if (at := _first_difference(got, wanted)) is not None:
        calls = [each for each in endings if each.is_in_the_failing_line]
        if len(calls) == len(got) and all(map(is_, (each.value for each in calls), got)):
            endings = [each for each in endings if not each.is_in_the_failing_line] + [calls[at]]
        if isinstance(node, ast.Tuple | ast.List) and len(node.elts) == len(got):
            return _of(node.elts[at], got[at], wanted[at], endings)
        if isinstance(node, ast.ListComp):
            return _of(node.elt, got[at], wanted[at], endings)
    giving = [each for each in endings if each.value is got]
    match node:
        case ast.Name():
            giving = [each for each in giving if not each.is_in_the_failing_line]
            return _only(giving, got, wanted)
        case ast.Call(ast.Name("isinstance"), [ast.Name(), _]):
            is_only_made = all(each.is_in_the_failing_line for each in endings)
            return Origin(got, wanted) if is_only_made else None
        case ast.Attribute(_, name) if name not in {each.name for each in endings}:
            return Origin(got, wanted, attribute=name)
        case ast.Attribute(_, name) | ast.Call(ast.Attribute(_, name)):
            giving = [each for each in giving if each.name == name]
        case _:
            words = tokens(ast.unparse(node))
            giving = [each for each in giving if each.name in words or each.name.endswith("__")]
    return _only([each for each in giving if each.is_in_the_failing_line], got, wanted)


def _only(giving: Sequence[_Ending], got: object, wanted: object) -> Origin | None:
    """The origin, unless several lines gave the very same value."""
    if len({each.site for each in giving}) != 1 or not (site := giving[0].site):
        return None
    return Origin(got, wanted, site, call=giving[0] if len(giving) == 1 else None)


def _first_difference(got: Any, wanted: Any) -> int | None:
    if type(got) is type(wanted) and type(got) in (list, tuple) and len(got) == len(wanted):
        return next((at for at, each in enumerate(got) if not same(each, wanted[at])), None)
    return None
