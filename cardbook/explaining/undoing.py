"""Calls that should have left their object as it was. Undoing them proves it, with no reference.

A method may store a value before it refuses, or change its object when it was only asked something.
"""

import inspect
import re
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

from cardbook.course.exercises import Step
from cardbook.explaining.cures import gets_past
from cardbook.explaining.drafts import CONSTRUCTORS, Site
from cardbook.explaining.mends import MOST_LINES
from cardbook.explaining.meters import FILE, Exhausted
from cardbook.explaining.surveys import FOLLOWED, Survey
from cardbook.explaining.traps import Trap
from cardbook.explaining.trials import Outcome
from cardbook.results.causes import Cause
from cardbook.running.contents import Contents

_MOST_ENDINGS, _COST_OF_A_VALUE = 3, 0.5
_ONLY_ASKS = re.compile(r"__(str|repr|len|bool|hash|eq|ne|[lg][te]|contains|getitem|r?add|r?sub)__")


class _Ending(NamedTuple):
    """A method, and the line at which a call of it returned: 0 if it raised an error."""

    method: str
    line: int


@dataclass
class _Call:
    """A call that is under way."""

    before: Contents | None
    stores: list[Site] = field(default_factory=list)
    is_raising: bool = False


class _Undoer:
    """Watches the calls that store something, and undoes those that have one ending."""

    def __init__(self, survey: Survey, undone: _Ending | None = None) -> None:
        self._survey, self._undone = survey, undone
        self._calls: dict[FrameType, _Call] = {}
        self.seen: dict[_Ending, list[Site]] = {}
        """The stores that came before each ending, in the failure's own lines."""

    def __call__(self, frame: FrameType, event: str, value: Any) -> None:
        code, survey = frame.f_code, self._survey
        if code.co_filename != FILE or code.co_flags & inspect.CO_GENERATOR:
            return
        call = self._calls.get(frame) or self._calls.setdefault(frame, self._begin(frame))
        if event != "return":
            call.is_raising = event == "exception" and value[0] is not StopIteration  # of a loop
            site = survey.draft.site_at(frame.f_lineno) if event == "line" else None
            call.stores += [site] if site and _stores(site) else []
            return
        del self._calls[frame]
        ending = _Ending(code.co_qualname, 0 if call.is_raising else frame.f_lineno)
        if call.before and ending == self._undone:
            call.before.restore()
        if call.stores and len(survey.workshop.tried) >= survey.scene_start:
            self.seen[ending] = [*self.seen.pop(ending, ()), *call.stores]

    def _begin(self, frame: FrameType) -> _Call:
        if not self._undone or frame.f_code.co_qualname != self._undone.method:
            return _Call(None)
        before = Contents([frame.f_locals.get("self")])
        self._survey.workshop.spent += _COST_OF_A_VALUE * before.size
        return _Call(before)

    def run(self, step: Step) -> Outcome:
        """How a step goes under this watch."""
        self._survey.workshop.build(self._survey.draft, ticks=False)
        return self._survey.workshop.traced(step, self, FOLLOWED)


def needless_change(survey: Survey) -> Trap | None:
    """The lines that change an object, if the failure goes away once that change is undone."""
    sites = map(survey.draft.site_at, set(survey.scene_lines))
    if not survey.is_followed or not any(site and _stores(site) for site in sites):
        return None
    (watch := _Undoer(survey)).run(survey.step)
    for ending, stores in list(watch.seen.items())[::-1][:_MOST_ENDINGS]:
        if _is_proven(survey, ending, stores[0]):
            return _trap(survey, ending, list(dict.fromkeys(stores)))
    return None


def _is_proven(survey: Survey, ending: _Ending, store: Site) -> bool:
    """Where no brief would want a change, it is enough to get past the failing call."""
    is_harmless = not ending.line or _only_asks(store)
    if not is_harmless and survey.draft.rows[ending.line - 1].strip() == "return self":
        return False  # it is there to change its object, and hands that on for the next call
    outcome = _Undoer(survey, ending).run(survey.step)
    if not outcome.passed and not (is_harmless and gets_past(survey.outcome, outcome)):
        return False
    errors = (_Undoer(survey, ending).run(step).run.error for step in survey.passing)
    return all(error is None or isinstance(error, Exhausted) for error in errors)


def _trap(survey: Survey, ending: _Ending, stores: list[Site]) -> Trap:
    part, name = f"self.{min(stores[0].stores)}", ending.method.rpartition(".")[2]
    lines = [site.line for site in stores[: MOST_LINES - 1]]
    if not ending.line:
        return Trap(lines[0], Cause("refused-too-late", name=name, part=part), tuple(lines[1:]))
    body = survey.draft.bodies[stores[0].function]
    returns = [site.line for site in body if site.text.startswith("return ")]
    if _only_asks(stores[0]) or returns == [ending.line]:
        return Trap(lines[0], Cause("asking-changes", name=name, part=part), tuple(lines[1:]))
    return Trap(lines[0], Cause("needless-change", name=name, part=part), (*lines[1:], ending.line))


def _stores(site: Site) -> bool:
    """Whether a statement of a method, other than a constructor, changes the method's object."""
    is_later = site.function is not None and site.function.name not in CONSTRUCTORS
    return is_later and any(f"self.{name}" in site.text for name in site.stores)


def _only_asks(site: Site) -> bool:
    """Whether a statement is in a property's getter, or in a special method that gives a result."""
    assert site.function
    decorators = [getattr(each, "id", "") for each in site.function.decorator_list]
    return "property" in decorators or bool(_ONLY_ASKS.fullmatch(site.function.name))
