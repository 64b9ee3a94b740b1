"""Holding a change against the reference, since one may pass the steps and still be wrong."""

from functools import cached_property
from typing import Any

from cardbook.course.exercises import Step
from cardbook.explaining import experiments
from cardbook.explaining.drafts import Draft, Edit
from cardbook.explaining.experiments import Experiment, Raised, Shown
from cardbook.explaining.mends import Change
from cardbook.explaining.surveys import Survey
from cardbook.explaining.weighing import samples_with_causes

_ROUND = 30  # experiments
_ENOUGH_STEPS = 4


class Comparer:
    """Compares changes to a surveyed answer with the reference. With none, it finds no fault."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.workshop = survey, survey.workshop
        self._expected: dict[Experiment, Any] = {}
        self._latest: list[Any] = []
        chapter, exercise = self.workshop.examination.chapter, self.workshop.examination.exercise
        is_tested = bool(samples_with_causes(chapter, exercise.name))
        self._more_rounds = 0 if is_tested else max(0, _ENOUGH_STEPS - len(exercise.steps))
        """For a mend. A few steps, which no wrong sample has put to the test, are easily fooled."""

    def disagreements(self, change: Change, steps: list[Step]) -> int | None:
        """On how many new inputs a change differs from the reference; None if that damns it.

        A brief may leave a result open, and then no right answer need agree with the reference. So
        a few differences are borne, if the answer had them before; and a few more where the change
        raises an error, since a new input may well break a promise of the brief's.
        """
        if not self.workshop.reference or change.gives_the_model:
            return 0
        tried = [lines for step in steps[:4] for lines in self.workshop.lines_tried(step)]
        tried = self._known(experiments.spread(list(dict.fromkeys(tried)), 20))
        free = self._wrong(tried, *change.edits[-1])  # the steps ask less of these than equality
        fixed = [each for at, each in enumerate(tried) if at not in free]
        open_kinds = {Raised} | {Shown}.difference(type(self._expected[each]) for each in fixed)
        more = self._more_rounds * change.is_whole
        others = self._known(experiments.variations(fixed, _ROUND * (1 + more)), 1 + more)
        others += self._known(experiments.rearrangements(fixed, _ROUND * more), more)
        others = [each for each in others if type(self._expected[each]) not in open_kinds]
        if not (now := self._wrong(others, *change.edits[-1])):
            return 0
        raised = {at for at in now if isinstance(self._latest[at], Raised)}
        before = self._wrong(others, self.survey.draft)
        are_few = len(now - raised) <= max(1, len(before) / 8) and len(raised) <= len(others) / 3
        return len(now) if now <= before and are_few else None

    def shortfall(self, change: Change) -> float:
        """How little a change gains, from 0 to 2, on all the lines of the first failing step."""
        if not (before := self._wrong_at_first):
            return 0.7
        now = self._wrong(self._first_lines, *change.edits[-1])
        return len(now & before) / len(before) + bool(now - before)

    @cached_property
    def _first_lines(self) -> list[Experiment]:
        return self._known(experiments.spread(self.workshop.lines_tried(self.survey.step), 16))

    @cached_property
    def _wrong_at_first(self) -> set[int]:
        return self._wrong(self._first_lines, self.survey.draft)

    def _wrong(self, tried: list[Experiment], draft: Draft, edit: Edit | None = None) -> set[int]:
        """The experiments on which a version differs from the reference."""
        self.workshop.build(draft, edit)
        self._latest = experiments.results(self.workshop, tried)
        return experiments.differences(self._latest, [self._expected[each] for each in tried])

    def _known(self, tried: list[Experiment], rounds: int = 1) -> list[Experiment]:
        """As many of the experiments as it is affordable to make on the reference."""
        new = [each for each in tried if each not in self._expected]
        if new and self.workshop.reference:
            self.workshop.build(self.workshop.reference, is_ours=True)
            results = experiments.results(self.workshop, new, rounds * experiments.AFFORDABLE)
            self._expected.update(zip(new, results, strict=False))
        return [each for each in tried if each in self._expected]
