"""The search for a small change with which an answer passes.

One queue holds everything that is left to do, cheapest first: edits to try, and work that would
make more of them. An edit that helps without being enough becomes the start of further ones. The
search ends when it has spent a fixed amount, counted in lines compiled and run, never in seconds.
"""

import ast
import heapq
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from typing import Any

from cardbook.checking.probe import Mismatch
from cardbook.course.exercises import Step
from cardbook.explaining import experiments
from cardbook.explaining.drafts import Draft, Edit, lines_changed, tokens, words_changed
from cardbook.explaining.edits.expressions import expression_edits
from cardbook.explaining.edits.members import class_edits, function_edits
from cardbook.explaining.edits.pieces import (
    expression_pieces,
    missing_pieces,
    statement_pieces,
    whole_body,
)
from cardbook.explaining.edits.scopes import Scope
from cardbook.explaining.edits.statements import ending_edits, statement_edits
from cardbook.explaining.experiments import Experiment, Raised, differences
from cardbook.explaining.meters import Exhausted
from cardbook.explaining.surveys import Survey, Unbuildable
from cardbook.explaining.trials import Outcome

BUDGET = 450_000
MOST_LINES = 3
_MOST_EDITS = 3
_SMALL = 2  # words
_COST_OF_AN_EDIT = 14
_PATIENCE = 40_000  # what may still be spent once there is a mend that is not beyond doubt


@dataclass(frozen=True)
class Change:
    """Edits of an answer, each with the draft that it was made to. `is_whole` if all steps pass."""

    edits: tuple[tuple[Draft, Edit], ...]
    cost: float
    is_whole: bool = False

    @property
    def source(self) -> str:
        draft, edit = self.edits[-1]
        return draft.after(edit)

    @property
    def size(self) -> int:
        """How many words it changes."""
        return sum(_size(draft, edit) for draft, edit in self.edits)

    @cached_property
    def draft(self) -> Draft:
        return Draft(self.source)


@dataclass(frozen=True)
class _Start:
    """A version from which edits are tried, and the change that led to it."""

    survey: Survey
    edits: tuple[tuple[Draft, Edit], ...] = ()
    cost: float = 0


class Search:
    """Looks for a mend of the first failure in a survey. `suspects` are lines to try early."""

    def __init__(self, survey: Survey, suspects: Iterable[int] = ()) -> None:
        self.survey, self.workshop, self.suspects = survey, survey.workshop, set(suspects)
        self.steps = [*survey.failing, *survey.passing]
        self.mend: Change | None = None
        """A change with which every step passes."""
        self.partial: Change | None = None
        """A change with which the first failing step passes, and no step fails that did not."""
        self.culprits: dict[str, bool] = {}
        """Each function whose replacement mends the first failure, and whether it mends all."""
        self.helped = Counter[int]()
        """For each line, how many edits of it made some headway."""
        self._queue: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()
        self._tried = {survey.draft.source}
        self._headway = Counter[object]()
        self._doubted: tuple[int, Change] | None = None
        self._expected: dict[Experiment, Any] = {}
        self._limit = float(BUDGET)

    def run(self) -> None:
        """Search until there is a mend, or nothing is left to try or to spend."""
        if self.survey.is_costly:
            self._limit = self.workshop.spent + BUDGET / 4
        else:
            self._swap_functions()
        self._plan(_Start(self.survey))
        while self._queue and self.workshop.spent < self._limit:
            heapq.heappop(self._queue)[2]()
        if not self.mend and self._doubted:
            self.mend = self._doubted[1]

    def _later(self, cost: float, work: Callable[[], None]) -> None:
        heapq.heappush(self._queue, (cost, next(self._order), work))

    def _swap_functions(self) -> None:
        """Put in one function of the reference at a time, to see which one is at fault."""
        survey, ran = self.survey, self.survey.trace.lines
        for name in survey.draft.functions:
            scope = survey.scope(name)
            if not any(ran.intersection(each.lines) for each in scope.sites) or _is_copy(scope):
                continue
            if (edit := whole_body(scope)) and self.workshop.build(survey.draft, edit):
                if self.workshop.run(survey.step).passed:
                    self.culprits[name] = all(map(self.workshop.passes, survey.failing[1:3]))

    def _plan(self, start: _Start) -> None:
        """Queue the making of each sort of edit, for each place, by how likely it is to be wrong."""
        survey, ran = start.survey, start.survey.trace.lines

        def offer(
            cost: float, least: float, make: Callable[..., Any], scope: Scope, *at: Any
        ) -> None:
            cost += start.cost
            self._later(
                cost + least, partial(self._make, start, cost, scope, partial(make, scope, *at))
            )

        for name in [*survey.draft.functions, None]:
            scope = survey.scope(name)
            has_run = name is None or any(ran.intersection(site.lines) for site in scope.sites)
            cost = self._doubt_of(name, scope) if not start.edits else 0
            if scope.site:
                offer(cost + 1.5 * (not has_run), 0, function_edits, scope)
            if not has_run:
                continue
            doubts = {site: survey.doubt(site) if name else 0.8 for site in scope.sites}
            least = cost + min(doubts.values(), default=0) + 3 * _is_copy(scope)
            offer(least, 0, missing_pieces, scope) if name else None
            offer(least, 1, ending_edits, scope) if name else None
            if name and (body := whole_body(scope)):
                self._later(start.cost + least + body.cost, partial(self._try, start, body, least))
            for site, doubt in doubts.items():
                if isinstance(site.node, ast.ClassDef):
                    offer(0.4, 0, class_edits, scope, site)
                if isinstance(
                    site.node, ast.ClassDef | ast.FunctionDef | ast.Import | ast.ImportFrom
                ):
                    continue
                doubt = min(doubt, 1.8) + cost
                doubt -= 1.2 * (not start.edits and not self.suspects.isdisjoint(site.lines))
                offer(doubt + 0.8 * (site in scope.matched), 0.2, statement_edits, scope, site)
                doubt += 2 * (site in scope.matched)
                offer(doubt, 0, statement_pieces, scope, site)
                offer(doubt, 0.3, expression_edits, scope, site)
                offer(doubt, 1, expression_pieces, scope, site)

    def _doubt_of(self, name: str | None, scope: Scope) -> float:
        if not self.culprits or self.culprits.get(name or ""):
            return 0
        if name in self.culprits:
            return 0.8 * any(self.culprits.values())
        return 2.2 if scope.twin else 0.7

    def _make(self, start: _Start, base: float, scope: Scope, make: Callable[[], Any]) -> None:
        for edit in make():
            self.workshop.spent += _COST_OF_AN_EDIT
            cost = base + edit.cost - 0.3 * max(-2, min(scope.nearer(edit), 2))
            self._later(cost, partial(self._try, start, edit, cost - start.cost))

    def _try(self, start: _Start, edit: Edit, cost: float) -> None:
        survey = start.survey
        if (source := survey.draft.after(edit)) in self._tried:
            return
        change = Change((*start.edits, (survey.draft, edit)), start.cost + max(cost, 0))
        if self.mend and change.size >= self.mend.size:
            return
        self._tried.add(source)
        if not self.workshop.build(survey.draft, edit):
            return
        for step in survey.failing:
            if not (outcome := self.workshop.run(step, patiently=step is not survey.step)).passed:
                if step is not survey.step or _is_headway(survey.outcome, outcome):
                    self._note_headway(start, change, step, outcome)
                return
        for step in list(survey.passing):
            if not self.workshop.passes(step):
                survey.passing.sort(key=lambda each: each is not step)
                return
        if self._is_small(source):
            self._weigh(Change(change.edits, change.cost, is_whole=True))

    def _is_small(self, source: str) -> bool:
        self.workshop.spent += len(source) / 8
        return lines_changed(self.survey.draft.source, source) <= MOST_LINES

    def _note_headway(self, start: _Start, change: Change, step: Step, outcome: Outcome) -> None:
        """Queue a version that gets further, unless others have got to the very same failure."""
        draft, edit = change.edits[-1]
        if not start.edits:
            self.helped.update(edit.at[:1] or [draft.line_at(edit.start)])
        key = (step.id, outcome.progress, outcome.run.outline)
        self._headway[key] += 1
        if self._headway[key] > 3 or len(change.edits) >= _MOST_EDITS:
            return
        cost = start.cost + (change.cost - start.cost) / 2 + 0.7 * (self._headway[key] - 1)
        if step is start.survey.step:
            cost += 1.2 + self._shortfall(step, change)
        self._later(cost + 0.6, partial(self._go_on, start, change, cost + 0.6))

    def _shortfall(self, step: Step, change: Change) -> float:
        """How little a change has gained on a step, over all the lines that the step tries."""
        if step is not self.survey.step or not (wrong := self._wrong_at_first):
            return 1
        now = self._wrong(self._lines_of_first_step, *change.edits[-1])
        return 1.5 * len(now & wrong) / len(wrong) + 1.5 * bool(now - wrong)

    def _go_on(self, start: _Start, change: Change, cost: float) -> None:
        before, workshop = start.survey, self.workshop
        if self.mend and change.size + 1 >= self.mend.size:
            return
        if not self._is_small(change.source) or not workshop.build(*change.edits[-1]):
            return
        if not all(map(workshop.passes, before.passing)):
            return
        failing = [step for step in before.failing if not workshop.passes(step)]
        passing = [step for step in self.steps if step not in failing]
        try:
            survey = Survey(workshop, change.draft, before.model, failing, passing)
        except Unbuildable:
            return
        if self.survey.step not in failing and not self.partial:
            if self._disagreements([self.survey.step], change) == 0:
                self.partial = change
                self._limit = min(self._limit, workshop.spent + 3 * _PATIENCE)
                if isinstance(survey.outcome.run.error, NotImplementedError):
                    self._limit = 0  # the rest is not written yet
        self._plan(_Start(survey, change.edits, cost))

    def _weigh(self, change: Change) -> None:
        """Accept a change that passes, unless it merely fools the steps."""
        if len(change.edits) > 1:
            change = self._without_needless_edits(change)
        doubts = self._disagreements(self.survey.failing, change)
        if doubts == 0:
            # Much of a line from the reference may only get round the fault: look on for less.
            self.mend = change
            rewrites = any(edit.kind in ("", "wrong-approach") for _, edit in change.edits)
            is_sure = not rewrites or change.size <= _SMALL or self._is_the_reference(change)
            self._limit = 0 if is_sure else min(self._limit, self.workshop.spent + _PATIENCE)
        elif doubts is not None and (not self._doubted or doubts < self._doubted[0]):
            self._doubted = doubts, change
            self._limit = min(self._limit, self.workshop.spent + _PATIENCE)

    def _without_needless_edits(self, change: Change) -> Change:
        """The last edit by itself, if it stands clear of the others and passes without them."""
        first, (draft, edit) = self.survey.draft, change.edits[-1]
        shift = len(draft.source) - len(first.source)
        for by in (0, shift):
            moved = edit._replace(start=edit.start - by, end=edit.end - by, at=())
            same = (
                first.source.endswith(draft.source[edit.start :])
                if by
                else first.source.startswith(draft.source[: edit.end])
            )
            if same and self.workshop.build(first, moved):
                if all(map(self.workshop.passes, self.steps)):
                    return Change(((first, moved),), change.cost, is_whole=True)
        return change

    def _disagreements(self, steps: list[Step], change: Change) -> int | None:
        """On how many other inputs a change differs from the reference; None if that damns it.

        A brief may leave a result open, and then no right answer need agree with the reference. So
        a few differences are borne, if the answer had them before.
        """
        if not self.workshop.reference or self._is_the_reference(change):
            return 0
        tried = [lines for step in steps[:4] for lines in self.workshop.lines_tried(step)]
        tried = self._known(experiments.spread(list(dict.fromkeys(tried)), 20))
        unlike = self._wrong(tried, *change.edits[-1])
        others = experiments.variations([e for at, e in enumerate(tried) if at not in unlike], 30)
        others = [e for e in self._known(others) if not isinstance(self._expected[e], Raised)]
        if not (now := self._wrong(others, *change.edits[-1])):
            return 0
        before = self._wrong(others, self.survey.draft)
        return len(now) if now <= before and len(now) <= max(2, len(before) / 2) else None

    def _is_the_reference(self, change: Change) -> bool:
        """Whether every function that the change touches is now as the reference has it."""
        names = {draft.place(draft.line_at(edit.start)) for draft, edit in change.edits}
        mended = change.draft
        if any(_size(*each) > words_changed(*each) + 1 for each in change.edits):
            return False
        return names <= mended.functions.keys() and all(
            _is_copy(Scope(mended, name, self.survey.model, {}, {})) for name in names
        )

    def _wrong(self, tried: list[Experiment], draft: Draft, edit: Edit | None = None) -> set[int]:
        """The experiments on which a version differs from the reference."""
        expected = [self._expected[each] for each in tried]
        self.workshop.build(draft, edit)
        return differences(experiments.results(self.workshop, tried), expected)

    def _known(self, tried: list[Experiment]) -> list[Experiment]:
        """As many of the experiments as it is affordable to make on the reference."""
        new = [each for each in tried if each not in self._expected]
        if new and self.workshop.reference:
            self.workshop.build(self.workshop.reference, is_ours=True)
            results = experiments.results(self.workshop, new, experiments.AFFORDABLE)
            self._expected.update(zip(new, results, strict=False))
        return [each for each in tried if each in self._expected]

    @cached_property
    def _lines_of_first_step(self) -> list[Experiment]:
        return self._known(experiments.spread(self.workshop.lines_tried(self.survey.step), 16))

    @cached_property
    def _wrong_at_first(self) -> set[int]:
        return self._wrong(self._lines_of_first_step, self.survey.draft)


def _size(draft: Draft, edit: Edit) -> int:
    """The words that an edit changes. Leaving one of the student's helpers unused counts a lot."""
    dropped = set(tokens(draft.source[edit.start : edit.end])).difference(tokens(edit.text))
    helpers = {getattr(site.node, "name", "") for site in draft.bodies.get(None, ())} & dropped
    orphans = [name for name in helpers if tokens(draft.source).count(name) == 2]
    return max(1, words_changed(draft, edit)) + 8 * len(orphans)


def _is_copy(scope: Scope) -> bool:
    """Whether a function has the reference's statements, in the same order and at its depths."""
    ours, theirs = (
        [(site.words, len(list(site.ancestors()))) for site in side]
        for side in (scope.sites, scope.theirs)
    )
    return bool(scope.twin) and ours == theirs


def _is_headway(before: Outcome, after: Outcome) -> bool:
    """Whether a step gets further, or at least past the error that stopped it."""
    old, new = before.run.error, after.run.error
    if isinstance(new, Exhausted) or after.progress < before.progress:
        return False
    if after.progress > before.progress:
        return after.run.mismatch.call != before.run.mismatch.call
    return not isinstance(old, Mismatch | None) and (
        isinstance(new, Mismatch)
        or isinstance(old, NameError | AttributeError | TypeError)
        and not isinstance(new, NameError | AttributeError | TypeError)
    )
