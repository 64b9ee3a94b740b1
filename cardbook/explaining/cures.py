"""A change that cures the failing call, though its step goes on to meet another method's fault.

An instructor's one step may try a whole class. With two faults in it no small change passes that
step, and yet the line of the first can be proven.
"""

from cardbook.explaining import evasions, experiments
from cardbook.explaining.mends import Change
from cardbook.explaining.plans import with_each_swapped
from cardbook.explaining.surveys import Survey, Unbuildable
from cardbook.explaining.trials import Outcome

_SMALL, _LARGEST = 3, 12  # words
_MOST_TRIED = 3
_EVASIONS = (
    evasions.gives_up_an_input,
    evasions.dodges,
    evasions.crashes_instead,
    evasions.happens_to_serve,
)


def gets_past(before: Outcome, after: Outcome) -> bool:
    """Whether a step that still fails no longer does so at the same call."""
    return before.run.error is not None and (after.run.error is None or after.tries > before.tries)


def first_culprits_in(survey: Survey) -> dict[str, bool]:
    """The method, if there is only one, for which the reference's gets past the failing call."""
    swaps = with_each_swapped(survey)
    names = [name for name, outcome in swaps if gets_past(survey.outcome, outcome)]
    return dict.fromkeys(names if len(names) == 1 else (), False)


def likeliest_cures(gains: list[tuple[Change, float]]) -> list[Change]:
    """The few single edits that are worth proving. Of the small ones, those that get furthest."""
    single = [(change, reach) for change, reach in gains if len(change.edits) == 1]
    single.sort(key=lambda each: (max(each[0].weight, _SMALL), -each[1], each[0].weight))
    return [change for change, _ in single[:_MOST_TRIED]]


def is_a_cure(survey: Survey, change: Change) -> bool:
    """Whether a change that `gets_past` the failing call has no part in what fails next."""
    is_rewrite = change.excess or change.bypassed or change.causes[0].id == "wrong-approach"
    if is_rewrite or change.size > _LARGEST or any(evades(survey, change) for evades in _EVASIONS):
        return False
    try:
        after = Survey(survey.workshop, change.draft, survey.model, [survey.step])
    except Unbuildable:
        return False
    if not after.is_followed:
        return False
    if after.outcome.run.error is None:  # all that is left is a method for a property, or the like
        return True
    places = set(map(after.draft.place, after.trace.last))
    was, now = (_result(each, after.last_tried) for each in (survey, after))
    return places != {survey.draft.place(change.line)} and experiments.is_alike(was, now)


def _result(survey: Survey, lines: experiments.Experiment) -> object:
    survey.workshop.build(survey.draft)
    return experiments.results(survey.workshop, [lines])[0]
