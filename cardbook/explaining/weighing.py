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

Likeness = Literal["no sample", "unlike", "fails alike", "behaves alike"]
_MOST_SAMPLES = 8


@lru_cache(maxsize=200)
def samples_with_causes(chapter: Chapter, name: str) -> list[Sample]:
    """An exercise's wrong samples that name a cause; none where they cannot be read."""
    with suppress(CardbookError):
        return [sample for sample in samples_of(chapter, name) if sample.cause]
    return []


def likeness(survey: Survey, cause: str, places: set[str], slip: str = "") -> Likeness:
    """How like the answer is to the nearest sample of a cause. Its fault lies in `places`.

    Where its fault is a mere slip, `slip` has that code, which a sample must then resemble.
    """
    workshop = survey.workshop
    chapter, name = workshop.examination.chapter, workshop.examination.exercise.name
    samples = [each for each in samples_with_causes(chapter, name) if each.cause == cause]
    best: Likeness = "unlike" if samples else "no sample"
    for sample in samples[:_MOST_SAMPLES]:
        try:
            draft = draft_of(sample.code)
        except SyntaxError:
            continue
        if not _may_fit(draft, draft_of(chapter.answer(name)), places, slip):
            continue
        if not workshop.build(draft, is_ours=True):
            continue
        if _outline(workshop.run(survey.step)) == _outline(survey.outcome):
            if _behaves_alike(survey, draft):
                return "behaves alike"
            best = "fails alike"
    return best


def _may_fit(sample: Draft, reference: Draft, places: set[str], slip: str) -> bool:
    """Whether a sample departs from the reference where the answer's fault is, and like it."""
    spans = changes(reference.source, sample.source)
    changed = {
        sample.place(max(1, at))
        for _, new in spans
        for at in range(new.start + bool(new), new.stop + 1)
    }
    if places and changed | places <= sample.functions.keys() and changed.isdisjoint(places):
        return False
    rows = [
        row
        for old, new in spans
        for row in (*reference.rows[old.start : old.stop], *sample.rows[new.start : new.stop])
    ]
    return not slip or any(
        resemblance(tokens(row), tokens(line)) >= 0.6 for row in rows for line in slip.split("\n")
    )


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
