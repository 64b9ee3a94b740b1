"""Putting a chapter's cause to the test: does the answer behave like a sample that has it?"""

from contextlib import suppress
from functools import lru_cache
from typing import Literal

from cardbook.base.errors import CardbookError
from cardbook.checking.values import show
from cardbook.course.chapters import Chapter
from cardbook.course.samples import Sample, samples_of
from cardbook.explaining import experiments
from cardbook.explaining.drafts import Draft, changes, resemblance, tokens
from cardbook.explaining.models import draft_of
from cardbook.explaining.surveys import Survey
from cardbook.explaining.trials import Outcome
from cardbook.running.tracebacks import describe

Likeness = Literal["no sample", "unlike", "fails alike", "behaves alike", "reads alike"]
_MOST_SAMPLES = 8


@lru_cache(maxsize=200)
def samples_with_causes(chapter: Chapter, name: str) -> list[Sample]:
    """An exercise's wrong samples that name a cause; none where they cannot be read."""
    with suppress(CardbookError):
        return [sample for sample in samples_of(chapter, name) if sample.cause]
    return []


def likeness(survey: Survey, cause: str, places: set[str], code: list[str]) -> Likeness:
    """How like the answer is to the nearest sample of a cause.

    Its fault lies in the functions called `places`, and in these lines of `code`, where known.
    """
    workshop, reference = survey.workshop, survey.workshop.reference
    chapter, name = workshop.examination.chapter, workshop.examination.exercise.name
    samples = [each for each in samples_with_causes(chapter, name) if each.cause == cause]
    if not samples or not reference:
        return "no sample"
    best: Likeness = "unlike"
    for sample in samples[:_MOST_SAMPLES]:
        try:
            draft = draft_of(sample.code)
        except SyntaxError:
            continue
        changed, rows = _departures(draft, reference)
        if places and changed | places <= draft.functions.keys() and changed.isdisjoint(places):
            continue
        is_built = workshop.build(draft, is_ours=True)
        if not is_built or _outline(workshop.run(survey.step)) != _outline(survey.outcome):
            continue
        if not _behaves_alike(survey, draft):
            best = "fails alike" if best == "unlike" else best
        elif any(resemblance(tokens(row), tokens(line)) >= 0.6 for row in rows for line in code):
            return "reads alike"
        else:
            best = "behaves alike"
    return best


def _departures(sample: Draft, reference: Draft) -> tuple[set[str], list[str]]:
    """The functions in which a sample differs from the reference, and the lines, of either."""
    places, rows = set[str](), []
    for old, new in changes(reference.source, sample.source):
        places.update(map(sample.place, [at + 1 for at in new] or [max(1, new.start)]))
        rows += [*reference.rows[old.start : old.stop], *sample.rows[new.start : new.stop]]
    return places, rows


def _behaves_alike(survey: Survey, sample: Draft) -> bool:
    workshop = survey.workshop
    tried = [line for step in survey.failing[:2] for line in workshop.lines_tried(step)]
    tried = experiments.spread(tried, 12)
    workshop.build(sample, is_ours=True)
    theirs = experiments.results(workshop, tried, experiments.AFFORDABLE)
    workshop.build(survey.draft)
    return not experiments.differences(experiments.results(workshop, tried[: len(theirs)]), theirs)


def _outline(outcome: Outcome) -> tuple[object, ...]:
    run = outcome.run
    if run.error is not None and run.error is not run.mismatch:
        return run.mismatch.call, describe(run.error)
    mismatch = run.mismatch if run.error else run.probe.slip
    return (mismatch.call, mismatch.gave or show(mismatch.got)) if mismatch else ()
