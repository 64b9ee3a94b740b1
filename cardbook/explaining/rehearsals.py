"""Trying a change on the failing call alone, which may cost far less than the whole step."""

from cardbook.checking.probe import NOTHING
from cardbook.explaining import experiments
from cardbook.explaining.drafts import Edit
from cardbook.explaining.experiments import Raised
from cardbook.explaining.surveys import Survey

_SAVING = 3  # how many times as many lines the step must try, for this to be worth while


class Rehearsal:
    """The failing call of a survey, if it shows the failure when it is run by itself."""

    def __init__(self, survey: Survey) -> None:
        self._workshop = workshop = survey.workshop
        self._draft = survey.draft
        self._lines, mismatch = survey.last_tried, survey.outcome.run.mismatch
        self._results: list[object] = []
        self._is_exact = mismatch.wanted is not NOTHING
        is_late = survey.outcome.tries >= _SAVING * len(self._lines) or not survey.is_followed
        if workshop.reference and is_late and self._lines[-1:] == (mismatch.call,):
            workshop.build(workshop.reference, is_ours=True)
            right = experiments.results(workshop, [self._lines])
            workshop.build(survey.draft)
            wrong = experiments.results(workshop, [self._lines])
            if experiments.differences(wrong, right) and Raised("Exhausted") not in right:
                self._results = [*wrong, *right]

    def is_hopeful(self, edit: Edit) -> bool:
        """Whether the call goes better after an edit. If there is no telling, it may."""
        if not self._results or not self._workshop.build(self._draft, edit):
            return not self._results
        wrong, right = self._results
        (now,) = experiments.results(self._workshop, [self._lines])
        if experiments.is_alike(now, right):
            return True
        if experiments.is_alike(now, wrong):
            return False
        if isinstance(now, Raised):
            return isinstance(wrong, Raised)
        return not self._is_exact or wrong is None or isinstance(wrong, Raised)
