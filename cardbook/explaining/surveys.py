"""What one version of an answer does on every step, and so where its fault is likely to be."""

import re
import traceback
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import isgenerator
from types import FrameType
from typing import Any

from cardbook.course.exercises import Step
from cardbook.explaining.drafts import Draft, Site, tokens
from cardbook.explaining.edits.scopes import Scope
from cardbook.explaining.meters import FILE, Exhausted
from cardbook.explaining.trials import ENDLESS, Workshop
from cardbook.explaining.values import is_error_class
from cardbook.running.iterators import GIVING_ITEMS
from cardbook.running.tracebacks import describe

FOLLOWED = 5000
"""For how many events a failing step is traced."""
_GLIMPSE, _GLIMPSES = 150, 4  # enough of the other steps to see which lines they run
_COSTLY, _FEW_TICKS = 25_000, 150
_COST_OF_A_CHARACTER = 1.2
_DEEP = 100  # calls: a trace may end before a recursion has reached the limit


class Unbuildable(Exception):
    """A version of the answer raises an error as it is defined, or has no step to fail."""


@dataclass
class Trace:
    """The lines that each of a step's tries ran, in order, and the variables that they left."""

    workshop: Workshop
    tries: dict[int, list[int]] = field(default_factory=dict)
    variables: dict[str, dict[str, Any]] = field(default_factory=dict)
    endings: list[int] = field(default_factory=list)
    """The line at which each call has ended since the last line began, innermost first."""

    def __call__(self, frame: FrameType, event: str, value: Any) -> None:
        code = frame.f_code
        if code.co_filename != FILE:
            return
        if event == "line":
            self.tries.setdefault(len(self.workshop.tried), []).append(frame.f_lineno)
            self.endings.clear()
        elif event == "return":
            self.endings.append(frame.f_lineno)
            self.variables.setdefault(code.co_qualname.split(".<")[0], {}).update(frame.f_locals)

    @cached_property
    def lines(self) -> set[int]:
        return {line for lines in self.tries.values() for line in lines}

    @property
    def last(self) -> list[int]:
        """The lines of the last try that ran any: the failing call, or what prepared for it."""
        return next(reversed(self.tries.values()), [])


class Survey:
    """A draft, with the steps that it fails and passes, and a trace of the first that it fails."""

    def __init__(
        self,
        workshop: Workshop,
        draft: Draft,
        model: Draft | None,
        failing: Sequence[Step],
        passing: Sequence[Step] = (),
    ) -> None:
        self.workshop, self.draft, self.model = workshop, draft, model
        self.failing, self.passing = list(failing), list(passing)
        workshop.spent += _COST_OF_A_CHARACTER * len(draft.source)
        if not failing:
            raise Unbuildable
        self.step = failing[0]
        self._follow()
        self.is_costly = False
        """Whether the step takes so long that it can be run only a few times more."""
        self._scopes: dict[Any, Scope] = {}
        real = workshop.examination.runs.get(self.step.id)
        self.is_endless = not self.is_followed and bool(real and isinstance(real.error, ENDLESS))
        if not self.is_followed and not self.is_endless:
            self._run_to_the_end()
        elif self.is_endless and workshop.build(draft):
            workshop.run(self.step)  # and so learn how long a trial should be given
        self.last_tried = workshop.tried[-1] if workshop.tried else ()
        """The last line that the step tried, after those that prepared for it."""

    def _follow(self, *, anew: bool = False) -> None:
        workshop = self.workshop
        if not workshop.build(self.draft, ticks=False):
            raise Unbuildable
        self.namespace, self.trace = dict(workshop.namespace), Trace(workshop)
        self.outcome = workshop.traced(self.step, self.trace, FOLLOWED, anew=anew)
        self.error_lines: list[int] = []
        """The answer's lines in the traceback of the first failure, outermost first."""
        for frame, line in traceback.walk_tb(
            getattr(self.outcome.run.error, "__traceback__", None)
        ):
            self.trace(frame, "return", None)  # one that was stopped has not been seen to return
            self.error_lines += [line] * (frame.f_code.co_filename == FILE and bool(line))
        is_recursion = isinstance(self.outcome.run.error, RecursionError)
        if len(self.error_lines) > (0 if is_recursion else _DEEP):
            # The line at which the room ran out is a matter of chance.
            self.error_lines.append(Counter(self.error_lines).most_common(1)[0][0])
        self.is_followed = not isinstance(self.outcome.run.error, Exhausted)
        """Whether the trace goes as far as the failure."""

    def _run_to_the_end(self) -> None:
        """Run a step that was too long to follow.

        If the answer itself did little, the time may have gone on a table that other code has now
        kept. So the step is followed once more.
        """
        workshop = self.workshop
        workshop.build(self.draft)
        spent = workshop.spent
        outcome = workshop.run(self.step, patiently=True)
        is_costly, tried = workshop.spent - spent > _COSTLY, workshop.tried
        if outcome.ticks < _FEW_TICKS:
            self._follow(anew=True)
        if not self.is_followed:
            self.outcome, self.error_lines, self.is_costly = outcome, [], is_costly
            workshop.tried = tried

    @property
    def scene_start(self) -> int:
        """The first of the step's tries that prepared for the failing one."""
        return self.outcome.tries - len(self.outcome.run.probe.setup)

    @cached_property
    def scene_lines(self) -> list[int]:
        """The lines that ran from that try on, in order."""
        return [
            n for at, lines in self.trace.tries.items() if at >= self.scene_start for n in lines
        ]

    @property
    def failing_lines(self) -> list[int]:
        """The lines that the failing call itself ran, in order."""
        return self.trace.tries.get(self.outcome.tries, [])

    @property
    def lets_through(self) -> bool:
        """Whether the failing call ran to its end, where an error was expected."""
        run = self.outcome.run
        return run.error is run.mismatch and is_error_class(run.mismatch.wanted)

    @cached_property
    def lacking(self) -> str:
        """The variable or attribute for want of which the step stopped, if it did."""
        error = self.outcome.run.error
        is_lack = isinstance(error, AttributeError | NameError) and not self.outcome.passed
        return "".join(re.findall(r"'(\w+)'[^']*$", describe(error))) if error and is_lack else ""

    def scope(self, name: str | None) -> Scope:
        """The scope of one function; or for any other place, of what is outside them all."""
        name = name if name in self.draft.functions else None
        if name not in self._scopes:
            seen = self.trace.variables.get((name or "").rstrip("'"), {})
            self._scopes[name] = Scope(self.draft, name, self.model, seen, self.namespace)
        return self._scopes[name]

    def scope_at(self, line: int) -> Scope:
        """The scope that holds a line."""
        return self.scope(self.draft.holder(line))

    def ran(self, scope: Scope) -> bool:
        """Whether the first failing step runs any of a function."""
        is_seen = any(not self.trace.lines.isdisjoint(site.lines) for site in scope.sites)
        is_made = any(map(self._makes_a_generator, scope.sites))
        return is_seen or is_made or self._is_called_unseen(scope.name)

    def _makes_a_generator(self, site: Site) -> bool:
        """Whether a `yield`, just by being there, made the generator that the step failed on."""
        if not site.function or "yield" not in site.words:
            return False
        name, got = site.function.name, self.outcome.run.mismatch.got
        return name in GIVING_ITEMS or (isgenerator(got) and got.gi_code.co_name == name)

    def _is_called_unseen(self, function: str) -> bool:
        """Whether the failing call names a function, and the trace ended too soon to show it."""
        return not self.is_followed and function in tokens(self.outcome.run.mismatch.call)

    def missed(self, site: Site) -> bool:
        """Whether the first failing step is known never to reach a statement of a function."""
        is_known = (self.is_followed or self.is_endless) and site.function is not None
        return is_known and self.trace.lines.isdisjoint(site.lines)

    def doubt(self, site: Site) -> float:
        """A cost for editing a statement: 0 where only failing calls ran it, and more elsewhere."""
        lines = set(site.lines)
        if not site.function:  # a table or a constant counts by who reads it
            read = {
                word for line in {*self.trace.last} for word in tokens(self.draft.rows[line - 1])
            }
            return 0.3 if read.intersection(site.sets) else 1.2
        if self.trace.lines.isdisjoint(lines):
            if site.is_elif and site.outer:  # it may be just what should have been reached
                return self.doubt(site.outer)
            is_likely = site.is_cut_off or self._follows_an_endless_loop(site)
            is_likely = is_likely or self._makes_a_generator(site)
            return 0 if is_likely or self._is_called_unseen(site.function.name) else 1.8
        fine, failing = self._spectrum
        passes = sum(not lines.isdisjoint(ran) for ran in fine)
        cost = 0.8 * passes / (len(fine) or 1) + 0.25 * bool(passes)
        cost += 0.8 * sum(map(lines.isdisjoint, failing)) / (len(failing) + 1)
        cost += 0.5 * lines.isdisjoint(self.trace.last)
        return min(cost, 1.8) - 0.7 * bool(lines.intersection(self.error_lines[-1:]))

    def _follows_an_endless_loop(self, site: Site) -> bool:
        above = site.block[: site.block.index(site.node)]
        return self.is_endless and bool(above) and above[-1].lineno in self.trace.lines

    @cached_property
    def _spectrum(self) -> tuple[list[frozenset[int]], list[set[int]]]:
        """The lines of each try that went well, and those of each other step that fails."""
        fine, failing = list(self.trace.tries.values())[:-1], []
        if self.draft is self.workshop.original and self.workshop.build(self.draft, ticks=False):
            for step in [*self.passing[:_GLIMPSES], *self.failing[1:_GLIMPSES]]:
                outcome = self.workshop.traced(step, trace := Trace(self.workshop), _GLIMPSE)
                if step in self.passing:
                    fine += trace.tries.values()
                elif not isinstance(outcome.run.error, Exhausted):
                    failing.append(trace.lines)
        return list(dict.fromkeys(map(frozenset, fine))), failing
