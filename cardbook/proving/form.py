"""Whether a chapter has the form that every chapter has."""

from collections import Counter
from collections.abc import Iterator

from cardbook.course.chapters import Chapter
from cardbook.course.samples import samples_of


def faults_of_form(chapter: Chapter) -> Iterator[str]:
    """What is missing from a chapter, or is there in vain."""
    statements = [s for cell in chapter.lesson.statements.values() for s in cell]
    if not any(f'begin("{chapter.name}")' in s.source for s in statements):
        yield f'the first code cell must call begin("{chapter.name}")'
    imported = {name for s in statements if s.is_import for name in s.binds}
    defined = Counter(s.defines for s in statements if s.defines)
    assigned = {name for s in statements if not s.defines and not s.is_import for name in s.binds}
    for name, count in defined.items():
        if count > 1 or name in imported or (name in assigned and name in chapter.exercises):
            yield f"{name} means two things in the lesson"
    for name, count in Counter(stub.cell.label for stub in chapter.lesson.stubs.values()).items():
        if count > 1:
            yield f"{name} holds {count} stubs; give each its own cell"
    shown: set[str | None] = set()
    for name, exercise in chapter.exercises.items():
        steps = [step.id for step in exercise.steps]
        shown.update(sample.cause for sample in samples_of(chapter, name))
        if not steps or len(set(steps)) < len(steps):
            yield f"{name} needs at least one step, and a different function name for each"
        for id in chapter.advice["hints"].get(name, {}).keys() - set(steps):
            yield f"{name} has hints for {id}, which is not one of its steps"
    if any(shown):  # samples are optional, but those that prove causes must prove them all
        for cause in sorted(chapter.advice["causes"].keys() - shown):
            yield f"no wrong sample shows the cause {cause}"
