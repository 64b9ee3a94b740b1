"""The search for a small change with which an answer passes.

One queue holds everything that is left to do, cheapest first: edits to try, and plans that would
make more of them. An edit that helps without being enough becomes the start of further ones. The
search ends when it has spent a fixed amount, counted in code compiled and run, never in seconds.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from cardbook.checking.probe import Mismatch
from cardbook.checking.values import same
from cardbook.course.exercises import Step
from cardbook.explaining.comparing import Comparer
from cardbook.explaining.drafts import Edit, lines_changed
from cardbook.explaining.mends import MOST_LINES, Change
from cardbook.explaining.meters import Exhausted
from cardbook.explaining.naming import VAGUE, cause_of
from cardbook.explaining.plans import Plan, culprits_in, finer_plans, plans_for
from cardbook.explaining.surveys import Survey, Unbuildable
from cardbook.explaining.trials import Outcome

BUDGET = 450_000
_PATIENCE = 0.09  # of the budget: what may be spent on bettering a mend
_HOPELESS = 7.5  # an edit that costs more is not worth a trial
_MOST_EDITS = 3
_COST_OF_AN_EDIT = 14
_SLIPS = (NameError, AttributeError, TypeError)


@dataclass(frozen=True)
class _Start:
    """A version from which edits are tried, the change that led to it, and that change's cost."""

    survey: Survey
    change: Change = field(default_factory=Change)
    cost: float = 0


class Search:
    """Looks for a mend of the first failure in a survey. `suspects` are lines to try early."""

    def __init__(self, survey: Survey, suspects: Collection[int] = ()) -> None:
        self.survey, self.workshop, self.suspects = survey, survey.workshop, suspects
        self.mend: Change | None = None
        """A change with which every step passes."""
        self.partial: Change | None = None
        """A change with which the first failing step passes, and no step fails that did not."""
        self.rival: Change | None = None
        """Another mend, about as small, that is made to other lines."""
        self.culprits: dict[str, bool] = {}
        self.helped = Counter[int]()
        """For each line, how many edits of it made some headway."""
        self._comparer = Comparer(survey)
        self._queue: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()
        self._tried = {survey.draft.source}
        self._reached = Counter[object]()
        self._doubted: tuple[int, Change] | None = None
        self._limit = self._budget = 0.0

    def run(self, budget: float = BUDGET) -> None:
        """Search until there is a mend, or nothing is left to try or to spend."""
        self._limit = self._budget = budget
        if self.survey.is_costly:
            self._stop_after(1 / 4)
        else:
            self.culprits = culprits_in(self.survey)
        self._plan(_Start(self.survey))
        while self._queue and self.workshop.spent < self._limit:
            heapq.heappop(self._queue)[2]()
        if not self.mend and self._doubted:
            self.mend = self._doubted[1]

    def _stop_after(self, share: float) -> None:
        self._limit = min(self._limit, self.workshop.spent + share * self._budget)

    def _later(self, cost: float, work: Callable[[], None]) -> None:
        heapq.heappush(self._queue, (cost, next(self._order), work))

    def _plan(self, start: _Start) -> None:
        known = ({}, ()) if start.change.edits else (self.culprits, self.suspects)
        for plan in plans_for(start.survey, *known):
            self._later(start.cost + plan.cost + plan.least, partial(self._make, start, plan))

    def _make(self, start: _Start, plan: Plan) -> None:
        for edit in plan.make():
            self.workshop.spent += _COST_OF_AN_EDIT
            cost = plan.cost + edit.cost - plan.scope.promise(edit)
            if cost < _HOPELESS:
                self._later(start.cost + cost, partial(self._try, start, edit, max(cost, 0)))

    def _try(self, start: _Start, edit: Edit, cost: float) -> None:
        survey, workshop = start.survey, self.workshop
        change = start.change.then(survey.draft, edit)
        if (source := change.source) in self._tried or not self._is_worth_trying(change):
            return
        self._tried.add(source)
        if not workshop.build(survey.draft, edit):
            return
        for step in survey.failing:
            outcome = workshop.run(step, patiently=step is not survey.step)
            if not outcome.passed:
                if step is not survey.step or _is_headway(survey.outcome, outcome):
                    self._note_headway(start, change, start.cost + cost / 2, step, outcome)
                return
        if self._breaks_nothing(survey) and self._is_small(change):
            self._weigh(change)

    def _is_worth_trying(self, change: Change) -> bool:
        """Once there is a mend, only a smaller one is of interest, or a rival."""
        if not self.mend or change.size < self.mend.size:
            return True
        is_small = len(change.edits) == 1 and change.size <= min(self.mend.size + 1, 3)
        return is_small and not self.rival and change.line != self.mend.line

    def _breaks_nothing(self, survey: Survey) -> bool:
        """Whether the version at hand passes all that a surveyed one did."""
        broken = next((step for step in survey.passing if not self.workshop.passes(step)), None)
        survey.passing.sort(key=lambda step: step is not broken)  # it may well catch the next too
        return broken is None

    def _is_small(self, change: Change) -> bool:
        self.workshop.spent += len(change.source) / 8
        return lines_changed(self.survey.draft.source, change.source) <= MOST_LINES

    def _note_headway(
        self, start: _Start, change: Change, cost: float, step: Step, outcome: Outcome
    ) -> None:
        """Queue a version that gets further, unless others have got to the very same failure."""
        draft, edit = change.edits[-1]
        if not start.change.edits:
            self.helped.update(edit.at[:1] or [draft.line_at(edit.start)])
        self._reached[failure := (step.id, outcome.progress, outcome.run.outline)] += 1
        if self._reached[failure] > 3 or len(change.edits) >= _MOST_EDITS:
            return
        cost += 0.6 + 0.7 * (self._reached[failure] - 1)
        if step is start.survey.step:
            # Past an error of Python's own, an edit is needed whatever else is wrong.
            is_needed = isinstance(start.survey.outcome.run.error, NameError | AttributeError)
            cost -= 2 * _is_backwards(outcome.run.mismatch)
            cost += 1.2 * (not is_needed) + (
                1.5 * self._comparer.shortfall(change) if step is self.survey.step else 1
            )
        self._later(cost, partial(self._go_on, start.survey, change, cost))

    def _go_on(self, before: Survey, change: Change, cost: float) -> None:
        workshop = self.workshop
        if (self.mend and change.size + 1 >= self.mend.size) or not self._is_small(change):
            return
        if not workshop.build(*change.edits[-1]) or not self._breaks_nothing(before):
            return
        failing = [step for step in before.failing if not workshop.passes(step)]
        passing = [step for step in [*before.failing, *before.passing] if step not in failing]
        try:
            survey = Survey(workshop, change.draft, before.model, failing, passing)
        except Unbuildable:
            return
        mends_first = self.survey.step in passing and not self.partial
        if mends_first and self._comparer.disagreements(change, [self.survey.step]) == 0:
            self.partial = change
            is_unwritten = isinstance(survey.outcome.run.error, NotImplementedError)
            self._stop_after(0 if is_unwritten else 2 * _PATIENCE)
        self._plan(_Start(survey, change, cost))

    def _weigh(self, change: Change) -> None:
        """Accept a change that passes, unless it merely fools the steps."""
        alone = change.last_edit_alone() if len(change.edits) > 1 else None
        steps = [*self.survey.failing, *self.survey.passing]
        if alone and self.workshop.build(*alone.edits[0]) and all(map(self.workshop.passes, steps)):
            change = alone
        change = replace(change, is_whole=True)
        doubts = self._comparer.disagreements(change, self.survey.failing)
        if doubts == 0:
            self._accept(change)
        elif doubts is not None and (not self._doubted or doubts < self._doubted[0]):
            self._doubted = doubts, change
            self._stop_after(2 * _PATIENCE)

    def _accept(self, change: Change) -> None:
        """Keep a mend, and look on a little unless it gives the reference's own function."""
        if self.mend and change.size >= self.mend.size:
            self.rival = change
            return
        if self.mend and self.mend.line != change.line and self.mend.size <= 3:
            self.rival = self.mend
        self.mend = change = _with_its_kind(self.survey, change)
        # Much of a line from the reference may only get round the fault.
        is_vague = change.size > 1 and any(cause_of(*each).id in VAGUE for each in change.edits)
        if is_vague and not change.bypasses:
            for plan in finer_plans(self.survey, change.line):
                self._later(plan.cost, partial(self._make, _Start(self.survey), plan))
        if change.gives(self.survey.model):
            self._stop_after(_PATIENCE / 4 * is_vague)
        elif not change.bypasses:
            self._stop_after(_PATIENCE if is_vague else _PATIENCE / 3)


def _with_its_kind(survey: Survey, change: Change) -> Change:
    """A piece of the reference may be just what a plainer edit gives, whose kind says more."""
    (draft, edit), *others = change.edits
    if others or edit.kind not in ("", "wrong-approach"):
        return change
    edits = (each for plan in finer_plans(survey, change.line)[1:] for each in plan.make())
    alike = next((each for each in edits if draft.after(each) == change.source), edit)
    return replace(change, edits=((draft, alike),))


def _is_backwards(mismatch: Mismatch) -> bool:
    """Whether a result is right but for its direction or its sign, and so one edit from right."""
    got, wanted = mismatch.got, mismatch.wanted
    if type(wanted) in (list, tuple, str):
        return same(got, wanted[::-1])
    return type(wanted) in (int, float) and same(got, -wanted)


def _is_headway(before: Outcome, after: Outcome) -> bool:
    """Whether a step gets further, or at least past the error or the None that stopped it."""
    old, new = before.run.error, after.run.error
    if old is None or isinstance(new, Exhausted) or after.progress < before.progress:
        return False
    if after.progress > before.progress:
        return after.run.mismatch.call != before.run.mismatch.call
    if isinstance(old, Mismatch):
        if not isinstance(new, Mismatch) or type(new.got) is not type(new.wanted):
            return False
        return old.got is None or (_is_backwards(new) and not _is_backwards(old))
    if isinstance(old, NameError | AttributeError) and not isinstance(new, AttributeError):
        return getattr(new, "name", None) != old.name
    return isinstance(new, Mismatch) or (isinstance(old, _SLIPS) and not isinstance(new, _SLIPS))
