"""What an answer lacks altogether, so that no line of it can be mended."""

import ast
import re
import sys
from collections.abc import Collection
from types import FrameType

from cardbook.explaining.causes import Claim
from cardbook.explaining.drafts import Site
from cardbook.explaining.meters import FILE
from cardbook.explaining.models import parameters
from cardbook.explaining.quoting import bare_quote, quote
from cardbook.explaining.surveys import FOLLOWED, Survey
from cardbook.explaining.values import is_error_class
from cardbook.results.causes import Cause
from cardbook.results.exercises import Quote


def only_inherited(survey: Survey) -> str | None:
    """A method that the failing call runs in the reference's class, and that this one lacks.

    Without the reference, only the want of `__eq__` can be told.
    """
    workshop, called = survey.workshop, list[str]()

    def watcher(frame: FrameType, event: str, value: object) -> None:
        is_called = frame.f_back and frame.f_back.f_code.co_filename != FILE
        if is_called and len(workshop.tried) == survey.outcome.tries:
            called.append(frame.f_code.co_qualname)

    if not workshop.reference or not workshop.build(workshop.reference, is_ours=True, ticks=False):
        return "__eq__" if _compares_by_identity(survey) else None
    workshop.traced(survey.step, watcher, FOLLOWED)
    lacking = workshop.reference.functions.keys() - survey.draft.functions.keys()
    names = (each.partition(".")[2] for each in reversed(called) if each in lacking)
    # An attribute can do the job of a property, and `str` falls back on `__repr__`.
    had = {site.changes.removeprefix("self.") for site in survey.draft.sites}
    had.update(
        ["", "__init__", "__post_init__"], ["__str__"] * ("__repr__" in survey.draft.setters)
    )
    return next((name for name in names if name not in had), None)


def _compares_by_identity(survey: Survey) -> bool:
    """Whether the failing call uses `==` on two objects of a class that leaves that to Python."""
    workshop, tries = survey.workshop, list[int]()

    def noting(ours: object, theirs: object) -> object:
        is_asked = sys._getframe(1).f_code.co_filename in (FILE, "<step>")
        if is_asked and type(ours) is type(theirs):
            tries.append(len(workshop.tried))
        return NotImplemented

    if not survey.is_followed or survey.error_lines or not workshop.build(survey.draft):
        return False
    cls = workshop.names[workshop.examination.exercise.name]
    if isinstance(cls, type) and not any("__eq__" in vars(each) for each in cls.__mro__[:-1]):
        setattr(cls, "__eq__", noting)  # noqa: B010
        workshop.run(survey.step)
    return survey.outcome.tries in tries


def assigned_over(survey: Survey) -> Claim | None:
    """A plain method that the failure's lines assign to, as they would to a property."""
    names = re.findall(r"(?m)^\w+\.(\w+) = ", "\n".join(survey.last_tried))
    for site in survey.draft.functions.values():
        match site.node:
            case ast.FunctionDef(name, decorator_list=[]) if site.owner and name in names:
                return Claim(Cause("assigned-over", name=name))
    return None


def not_refused(survey: Survey, culprits: Collection[str]) -> tuple[Cause, list[Quote]]:
    """Why a call that `lets_through` raised no error, and the line that shows it, if one does."""
    draft, mismatch = survey.draft, survey.outcome.run.mismatch
    ran = survey.failing_lines
    if found := re.match(r"""setattr\(\w+, ["'](\w+)|\w+\.(\w+) = """, mismatch.call):
        name = found[1] or found[2]
        setters = [site for key, site in draft.functions.items() if key.endswith(f".{name}'")]
        stores = setters or [site for site in draft.sites if site.changes == f"self.{name}"]
        is_fixed = mismatch.wanted is AttributeError
        if is_fixed or (stores and survey.is_followed and not ran and not setters):
            cause = Cause("not-read-only" if is_fixed else "unchecked-attribute", name=name)
            spans = (range(draft.line_at(site.rows[0]), site.line + 1) for site in stores[:1])
            return cause, [bare_quote(draft, lines) for lines in spans]  # with any decorator
    for site in filter(None, map(draft.site_at, ran)):
        if site.text.startswith("print(") and site.outer and isinstance(site.outer.node, ast.If):
            return Cause("not-an-error"), [quote(survey, [site.line])]
    tests = {n for n in refusals_passed(survey) if not culprits or draft.place(n) in culprits}
    quotes = [quote(survey, [*tests], "The call gets past {}")] if len(tests) == 1 else []
    if (line := _ending(survey, ran)) and (not culprits or draft.place(line) in culprits):
        lead = "It ends with a result at {}" if quotes else "The call ends with a result at {}"
        quotes.append(quote(survey, [line], lead))
    return Cause("not-refused"), quotes


def refusals_passed(survey: Survey) -> list[int]:
    """The tests that could have raised the error that was expected, and let the failing call by."""
    wanted, ran = survey.outcome.run.mismatch.wanted, survey.failing_lines
    words = ("raise", wanted.__name__) if is_error_class(wanted) else None
    guards = (site.outer for site in survey.draft.sites if site.words == words)
    return [site.line for site in guards if site and site.function and site.line in ran]


def _ending(survey: Survey, ran: list[int]) -> int | None:
    """The `return` that worked a result out, if only its function could have refused the call."""
    sites = [site for site in map(survey.draft.site_at, ran) if site and site.function]
    homes = {s.function for s in sites if s.function and parameters(s.function) != ["self"]}
    match sites[-1:]:
        case [Site(node=ast.Return(value)) as last] if value and not isinstance(value, ast.Name):
            return last.line if homes <= {last.function} else None
    return None
