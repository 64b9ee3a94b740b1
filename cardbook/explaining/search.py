"""The search for a small change with which an answer passes.

One queue holds everything that is left to do, cheapest first: edits to try, and plans that would
make more of them. An edit that helps without being enough becomes the start of further ones. The
search ends when it has spent a fixed amount, counted in code compiled and run, never in seconds.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from itertools import count

from cardbook.checking.values import show
from cardbook.course.exercises import Step
from cardbook.explaining.comparing import Comparer
from cardbook.explaining.cures import first_culprits_in, gets_past, is_a_cure, likeliest_cures
from cardbook.explaining.drafts import Edit
from cardbook.explaining.evasions import (
    crashes_instead,
    dodges,
    gives_up_an_input,
    happens_to_serve,
    is_idle,
    lines_lost,
    spoils_other_cases,
    starves_a_loop,
)
from cardbook.explaining.headway import is_headway, nearness, only_alters
from cardbook.explaining.mends import MOST_LINES, Change
from cardbook.explaining.meters import may_swell
from cardbook.explaining.plans import Plan, culprits_in, finer_plans, plans_for
from cardbook.explaining.starts import Start
from cardbook.explaining.surveys import Survey, Unbuildable
from cardbook.explaining.trials import Outcome
from cardbook.explaining.trimming import merged, rewritten_lines, trimmed

BUDGET = 420_000
_PATIENCE = 0.09  # of the budget: what may be spent on bettering a mend
_HOPELESS = 7.5  # an edit that costs more is not worth a trial
_BYPASSING, _GOING_THROUGH = 1.5, 2
_GETTING_ON = 2.7
_UNREHEARSED = 4  # many a search ends within so many trials
_MOST_EDITS = 3
_LARGE = 12  # words, of a piece that does a good part of the job over again
_COST_OF_AN_EDIT, _COST_OF_A_TRIAL = 16, 60


class Search:
    """Looks for a mend of the first failure in a survey. `suspects` are lines to try early."""

    def __init__(self, survey: Survey, suspects: Collection[int] = ()) -> None:
        self.survey, self.workshop, self.suspects = survey, survey.workshop, suspects
        self.mend: Change | None = None
        """A change with which every step passes."""
        self.partial: Change | None = None
        """A change that mends the first failure, and with which no step fails that did not."""
        self.is_only_a_cure = False
        """Whether `partial` mends no more than the failing call, and the step still fails."""
        self.rival: Change | None = None
        """Another mend, about as small, that is made to other lines."""
        self.culprits: dict[str, bool] = {}
        self.gains: list[tuple[Change, float]] = []
        """Each change that gets past a failing call of the first step, and how far it then gets."""
        self._first = Start(survey, Change(model=survey.model))
        self._comparer = Comparer(survey)
        self._queue: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()
        self._tried = {survey.draft.source}
        self._reached: dict[object, list[int]] = {}
        """For each failure that changes have got to, their sizes."""
        self._doubted: tuple[int, Change] | None = None
        self._may_swell = may_swell(survey.draft.source)
        self._limit = self._budget = 0.0
        self._reward = _GETTING_ON / (len(survey.failing) + len(survey.passing))
        """For getting further in a step. With few steps, nothing else shows a gain."""
        self._has_few_steps = self._may_be_hasty = self._reward > 1

    def run(self, budget: float, trials: float) -> None:
        """Search until there is a mend, or so much is spent, or so many `trials` are made."""
        self._limit = self._budget = budget
        if not self.survey.is_costly:
            self.culprits = culprits_in(self.survey)
        self._plan(self._first)
        while self._queue and self.workshop.spent < min(self._limit, self._most):
            if len(self._tried) > trials:
                break
            heapq.heappop(self._queue)[2]()
        if not self.mend and self._doubted:
            self.mend = self._doubted[1]
        if not self.mend and not self.partial and self.survey.is_followed:
            likeliest = likeliest_cures(self.gains)
            self.partial = next(filter(self._cures, likeliest), None)
            self.is_only_a_cure = self.partial is not None
            if not self.partial and not self.culprits:
                self.culprits = first_culprits_in(self.survey)

    def _cures(self, change: Change) -> bool:
        survey, workshop, before = self.survey, self.workshop, self._first.tally
        if not is_a_cure(survey, change) or not workshop.build(*change.edits[-1]):
            return False
        if not workshop.tally(survey.step).keeps(before) or not self._breaks_nothing(survey):
            return False
        return self._comparer.disagreements(change, [self.survey.step]) is not None

    @property
    def _most(self) -> float:
        """The budget, less what it will take to run the dearest step twice more."""
        return self._budget - 2 * self.workshop.dearest

    def _stop_after(self, share: float) -> None:
        self._limit = min(self._limit, self.workshop.spent + share * self._budget)

    def _later(self, cost: float, work: Callable[[], None]) -> None:
        heapq.heappush(self._queue, (cost, next(self._order), work))

    def _plan(self, start: Start) -> None:
        known = ({}, ()) if start.change.edits else (self.culprits, self.suspects)
        for plan in plans_for(start.survey, *known):
            self._later(start.cost + plan.cost + plan.least, partial(self._make, start, plan))

    def _make(self, start: Start, plan: Plan) -> None:
        for edit in plan.make():
            self.workshop.spent += _COST_OF_AN_EDIT
            if not start.allows(edit):
                continue
            cost = plan.cost + edit.cost - plan.scope.promise(edit) - start.promise(edit)
            if cost < _HOPELESS:
                self._later(start.cost + cost, partial(self._try, start, edit, max(cost, 0)))

    def _try(self, start: Start, edit: Edit, cost: float, is_put_off: bool = False) -> None:
        survey, workshop = start.survey, self.workshop
        change = start.change.then(survey.draft, edit)
        if (source := change.source) in self._tried or not self._is_worth_trying(change):
            return
        if is_idle(survey.draft, edit) or may_swell(source) > self._may_swell:
            return
        if len(change.bypassed) > len(start.change.bypassed) and not is_put_off:
            cost += _BYPASSING
            self._later(start.cost + cost, partial(self._try, start, edit, cost, True))
            return
        self._tried.add(source)
        workshop.spent += _COST_OF_A_TRIAL
        is_hopeful = (
            len(self._tried) <= _UNREHEARSED and survey.is_followed
        ) or start.rehearsal.is_hopeful(edit)
        if not is_hopeful or not workshop.build(survey.draft, edit):
            return
        for step in survey.failing:
            outcome = workshop.run(step, patiently=step is not survey.step)
            if not outcome.passed:
                if step is self.survey.step and gets_past(start.outcome, outcome):
                    self.gains.append((change, outcome.progress))
                is_due = self._undoes_a_trap(change)
                if step is not survey.step or is_due or is_headway(start.outcome, outcome, cost):
                    self._note_headway(start, change, start.cost + cost / 2, step, outcome)
                if (
                    step is survey.step
                    and self._has_few_steps
                    and only_alters(start.outcome, outcome)
                ):
                    later_cases = partial(self._try_later_cases, start, change, cost)
                    self._later(start.cost + cost + _GOING_THROUGH, later_cases)
                return
        if self._breaks_nothing(survey) and self._is_small(change):
            self._weigh(change)

    def _try_later_cases(self, start: Start, change: Change, cost: float) -> None:
        """Where the failing case meets two faults, a later case may meet only the one."""
        if self.mend or len(change.edits) >= _MOST_EDITS or not self._is_small(change):
            return
        before = start.tally
        self.workshop.build(*change.edits[-1])
        now = self.workshop.tally(start.survey.step)
        gain = len(now.right - before.right)
        if gain and now.keeps(before) and len(sizes := self._reached.setdefault(now, [])) < 2:
            cost = start.cost + cost / 2 + 1 + 0.7 * len(sizes) - 0.2 * min(4, gain)
            sizes.append(change.size)
            self._later(cost, partial(self._go_on, start.survey, change, cost))

    def _undoes_a_trap(self, change: Change) -> bool:
        """Such an edit is needed, even if another fault hides the gain."""
        (_, edit), *others = change.edits
        return not others and change.line in self.suspects and edit.cost < 1

    def _is_worth_trying(self, change: Change) -> bool:
        """Once there is a mend, only a smaller one is of interest, or a rival."""
        if not self.mend or change.is_within(self.mend.weight - 1):
            return True
        is_small = len(change.edits) == 1 and change.is_within(min(self.mend.size + 1, 3))
        is_rival = change.is_like(self.mend) or (is_small and change.line != self.mend.line)
        return is_rival and not self.rival

    def _breaks_nothing(self, survey: Survey) -> bool:
        """Whether the version at hand passes all that a surveyed one did."""
        broken = next((step for step in survey.passing if not self.workshop.passes(step)), None)
        survey.passing.sort(key=lambda step: step is not broken)  # it may well catch the next too
        return broken is None

    def _is_small(self, change: Change) -> bool:
        self.workshop.spent += len(change.source) / 8
        only_moves = Counter(self.survey.draft.source.split()) == Counter(change.source.split())
        return only_moves or not change.excess

    def _note_headway(
        self, start: Start, change: Change, cost: float, step: Step, outcome: Outcome
    ) -> None:
        """Queue a version that gets further, unless others as small have met the same failure."""
        edit = change.edits[-1][1]
        failure = step.id, outcome.progress, outcome.run.outline, show(outcome.run.mismatch.got)
        sizes = self._reached.setdefault(failure, [])
        before = sum(size <= change.size for size in sizes)
        if before >= 3 or len(change.edits) >= _MOST_EDITS:
            return
        sizes.append(change.size)
        cost += 0.6 + 0.7 * before
        if step is start.survey.step:
            cost -= 2 * nearness(outcome.run.mismatch) ** 2
            # Where Python itself stopped, an edit is needed whatever else is wrong.
            if not start.stopped_within(edit) and not self._undoes_a_trap(change):
                is_first = step is self.survey.step
                cost += 1.2 + (1.5 * self._comparer.shortfall(change) if is_first else 1)
                cost -= self._reward * (outcome.progress > start.outcome.progress)
        self._later(cost, partial(self._go_on, start.survey, change, cost))

    def _go_on(self, before: Survey, change: Change, cost: float) -> None:
        workshop = self.workshop
        if (self.mend and change.size + 1 >= self.mend.weight) or not self._is_small(change):
            return
        if not workshop.build(*change.edits[-1]) or not self._breaks_nothing(before):
            return
        failing = [step for step in before.failing if not workshop.passes(step)]
        passing = [step for step in [*before.failing, *before.passing] if step not in failing]
        try:
            survey = Survey(workshop, change.draft, before.model, failing, passing)
        except Unbuildable:
            return
        if survey.step is before.step and (lost := lines_lost(before, survey, change)) > 0:
            self._later(cost + lost, partial(self._plan, Start(survey, change, cost + lost)))
            return
        mends_first = self.survey.step in passing and not self.partial
        if (
            mends_first
            and not gives_up_an_input(self.survey, change)
            and not dodges(self.survey, change)
            and self._comparer.disagreements(change, [self.survey.step]) == 0
            and not spoils_other_cases(self.survey, change, failing)
        ):
            self.partial = change
            is_unwritten = isinstance(survey.outcome.run.error, NotImplementedError)
            self._stop_after(0 if is_unwritten else 2 * _PATIENCE)
        gets_on = survey.step is before.step and survey.outcome.progress > before.outcome.progress
        if gets_on and len(change.edits) == 1 and change.is_borrowed and self._may_be_hasty:
            self._may_be_hasty = False  # a plainer edit of that line may not have had its turn
            self._look_closer(change.line)
        self._plan(Start(survey, change, cost))

    def _look_closer(self, line: int) -> None:
        """Try the smallest edits of a line first, since a larger one has worked there."""
        for plan in finer_plans(self.survey, line):
            self._later(plan.cost, partial(self._make, self._first, plan))

    def _weigh(self, change: Change) -> None:
        """Accept a change that passes, unless it merely fools the steps."""
        alone = change.last_edit_alone() if len(change.edits) > 1 else None
        change = next(filter(self._passes, [alone] if alone else change.removals()), change)
        if len(change.edits) > 1 and starves_a_loop(self.survey, change):
            return
        if crashes_instead(self.survey, change):
            return
        change = replace(change, is_whole=True)
        doubts = self._comparer.disagreements(change, self.survey.failing)
        if doubts == 0 and happens_to_serve(self.survey, change):
            doubts = 1
        if doubts == 0:
            self._accept(trimmed(merged(change), self._is_as_good))
        elif doubts is not None and (not self._doubted or doubts < self._doubted[0]):
            self._doubted = doubts, change
            self._stop_after(2 * _PATIENCE)

    def _passes(self, change: Change) -> bool:
        steps = [*self.survey.failing, *self.survey.passing]
        return self.workshop.build(*change.edits[-1]) and all(map(self.workshop.passes, steps))

    def _is_as_good(self, change: Change) -> bool:
        if self.workshop.spent > self._most or not self._passes(change):
            return False
        return self._comparer.disagreements(change, self.survey.failing) == 0

    def _weight(self, change: Change) -> float:
        """Of two mends that are much alike, the one at a known trap is the likelier."""
        return change.weight - 2.5 * (change.line in self.suspects)

    def _accept(self, change: Change) -> None:
        """Keep the likeliest mend, and look on for as long as a likelier one may be found."""
        change, best = _with_its_kind(self.survey, change), self.mend
        if best and self._weight(change) >= self._weight(best):
            is_close = change.line != best.line and change.weight <= min(best.weight + 1, 3)
            self.rival = change if is_close or change.is_like(best) else self.rival
            return
        if best and best.line != change.line and best.weight <= 3:
            self.rival = best
        self.mend, lines = change, [site.line for site in change.bypassed]
        if change.is_borrowed or change.is_vague:  # a smaller edit may hit the fault itself
            lines += [site.line for site in change.duplicated] + self.survey.error_lines[-1:]
        lines += [change.line] * (
            change.is_vague or (change.size > 1 and not change.edits[0][1].kind)
        )
        if change.is_borrowed and change.size > _LARGE:  # or the result may just be put wrongly
            lines += self.survey.trace.last[-1:]
        lines += rewritten_lines(*change.edits[0])[:MOST_LINES]
        if change.is_borrowed:  # or it may only make up for a helper
            lines += _lines_of_helpers(self.survey, change)
        for line in dict.fromkeys(lines) if len(change.edits) == 1 else ():
            self._look_closer(line)
        is_trapped = change.line in self.suspects and not change.is_borrowed
        self._stop_after(_PATIENCE * (0.1 if is_trapped else _doubt_of(change)))


def _doubt_of(change: Change) -> float:
    """For how long it is worth looking for a likelier mend."""
    if change.gives_the_model:
        return change.is_vague / 4
    if change.bypassed or change.excess:
        return 3
    return 1.3 if change.is_vague else 1 if change.is_borrowed else 1 / 3


def _lines_of_helpers(survey: Survey, change: Change) -> list[int]:
    """The lines that set a variable in the student's own helpers, if the change is not in one."""
    if not survey.model:  # then nothing tells a helper from the rest
        return []
    helpers = [scope for scope in map(survey.scope, survey.draft.functions) if not scope.twin]
    sites = [site for scope in helpers for site in scope.sites if not survey.missed(site)]
    if survey.draft.site_at(change.line) in sites:
        return []
    return [site.line for site in sites if site.changes][:MOST_LINES]


def _with_its_kind(survey: Survey, change: Change) -> Change:
    """A piece of the reference may be just what a plainer edit gives, whose kind says more."""
    (draft, edit), *others = change.edits
    if others or edit.kind not in ("", "wrong-approach"):
        return change
    edits = (each for plan in finer_plans(survey, change.line)[1:] for each in plan.make())
    alike = next((e for e in edits if e.kind and draft.after(e) == change.source), edit)
    return replace(change, edits=((draft, alike),))
