"""A chapter's steps as ordinary pytest tests of the reference answers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pytest

from cardbook.checking.engine import names_for
from cardbook.checking.probe import Probe
from cardbook.course.chapters import Chapter


class ChecksFile(pytest.File):
    """Collects each step of each exercise, with a probe of the reference as its argument."""

    def collect(self) -> Iterator[pytest.Item]:
        """One item for each exercise and step; none in the copy that students are given."""
        chapter = Chapter(self.path.parent)
        for exercise in () if chapter.handed_out else chapter.exercises.values():
            for step in exercise.steps:
                source, anew = chapter.answer(exercise.name), partial(chapter.anew, exercise.name)
                probe = Probe(exercise, names_for(chapter, {}), {}, source, chapter, anew)
                name = f"{step.id}[{exercise.name}]"
                yield pytest.Function.from_parent(self, name=name, callobj=_bound(step.test, probe))


def _bound(test: Any, probe: Probe) -> Any:
    return lambda: test(probe)
